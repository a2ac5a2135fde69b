// A chain has two ends and each double adds one, so surely the stones can be laid exactly when
// they are connected and at most 2 + doubles numbers have odd degree. Then lay them at random
// until it works out.
#include <cstdio>
#include <map>
#include <random>
#include <set>
#include <vector>
using namespace std;

vector<pair<int, int>> stones;
map<int, vector<int>> touching;
set<int> doubles, seen;
mt19937 rng(1);

int across(int s, int v) { return stones[s].first + stones[s].second - v; }

void visit(int v) {
    if (seen.insert(v).second)
        for (int s : touching[v]) visit(across(s, v));
}

// Lays what it can, and lists the other stones after that.
bool attempt(vector<pair<int, int>> &order) {
    order.clear();
    vector<bool> used(stones.size());
    set<int> doublesLeft = doubles;
    vector<int> sides(2, stones[rng() % stones.size()].first);
    while (!sides.empty()) {
        int v = sides.back();
        if (doublesLeft.erase(v)) order.push_back({v, v}), sides.push_back(v);
        sides.pop_back();
        vector<int> fitting;
        for (int s : touching[v])
            if (!used[s]) fitting.push_back(s);
        if (fitting.empty()) continue;
        int s = fitting[rng() % fitting.size()];
        used[s] = true;
        order.push_back(stones[s]);
        sides.push_back(across(s, v));
    }
    if (order.size() == stones.size()) return true;
    for (size_t s = 0; s < stones.size(); s++)
        if (!used[s] && stones[s].first != stones[s].second) order.push_back(stones[s]);
    for (int v : doublesLeft) order.push_back({v, v});
    return false;
}

int main() {
    for (int a, b; scanf(" pedra(%d,%d).", &a, &b) == 2; stones.push_back({a, b})) {
        touching[a];
        if (a == b) {
            doubles.insert(a);
        } else {
            touching[a].push_back(stones.size());
            touching[b].push_back(stones.size());
        }
    }
    size_t odd = 0;
    for (auto &[v, list] : touching) odd += list.size() % 2;
    visit(stones[0].first);
    if (seen.size() < touching.size() || odd > 2 + doubles.size()) return puts("false"), 0;

    vector<pair<int, int>> order;
    for (size_t work = 0; work < 100000 && !attempt(order);) work += stones.size();
    for (size_t i = 0; i < order.size(); i++)
        printf("%spedra(%d,%d)", i ? "," : "L = [", order[i].first, order[i].second);
    puts("]");
}
