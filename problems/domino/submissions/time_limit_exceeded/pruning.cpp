// Backtracking that lays doubles at once, and gives up as soon as the remaining stones are out
// of reach or too few to bring the sides that are still wanted. Fine with ten numbers.
#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>
using namespace std;

struct Number {
    int label, freeSides = 0, stonesLeft = 0;
    bool doubleLeft = false;
    vector<pair<int, int>> stones;  // (other number, stone)
};

vector<Number> num;
vector<bool> used;
vector<pair<int, int>> order;
size_t total;

// Could the rest be laid, if any number that wants a side could get it from any stone?
bool hopeful() {
    int n = num.size(), wanted = 0, ends = 0;
    vector<bool> seen(n);
    vector<int> q;
    for (int v = 0; v < n; v++)
        if (num[v].freeSides) seen[v] = true, q.push_back(v);
    for (size_t i = 0; i < q.size(); i++)
        for (auto [w, s] : num[q[i]].stones)
            if (!used[s] && !seen[w]) seen[w] = true, q.push_back(w);
    for (int v = 0; v < n; v++) {
        const Number &x = num[v];
        if (!x.stonesLeft && !x.doubleLeft) continue;
        if (!seen[v]) return false;
        wanted += max(x.freeSides ? 0 : 1, (x.stonesLeft - x.freeSides - x.doubleLeft + 1) / 2);
        ends += x.stonesLeft;
    }
    return 2 * wanted <= ends;
}

bool search();

bool arrive(int v) {
    bool withDouble = num[v].doubleLeft;
    if (withDouble) order.push_back({v, v});
    num[v].doubleLeft = false;
    num[v].freeSides += 1 + withDouble;
    if (search()) return true;
    num[v].freeSides -= 1 + withDouble;
    num[v].doubleLeft = withDouble;
    if (withDouble) order.pop_back();
    return false;
}

bool search() {
    if (order.size() == total) return true;
    if (!hopeful()) return false;
    // Some stone will take a side of v, or might as well, so it can be the next one.
    int v = -1;
    for (int w = 0; w < (int)num.size(); w++)
        if (num[w].freeSides && num[w].stonesLeft && (v < 0 || num[w].stonesLeft < num[v].stonesLeft))
            v = w;
    // Busy numbers first, so that none is left behind.
    auto stones = num[v].stones;
    stable_sort(stones.begin(), stones.end(),
                [](auto a, auto b) { return num[a.first].stonesLeft > num[b.first].stonesLeft; });
    for (auto [w, s] : stones) {
        if (used[s]) continue;
        used[s] = true;
        num[v].freeSides--, num[v].stonesLeft--, num[w].stonesLeft--;
        order.push_back({v, w});
        if (arrive(w)) return true;
        order.pop_back();
        num[v].freeSides++, num[v].stonesLeft++, num[w].stonesLeft++;
        used[s] = false;
    }
    return false;
}

int main() {
    map<int, int> ids;
    auto id = [&](int x) {
        if (ids.emplace(x, num.size()).second) num.emplace_back().label = x;
        return ids[x];
    };
    for (int x, y; scanf(" pedra(%d,%d).", &x, &y) == 2; total++) {
        int a = id(x), b = id(y);
        if (a == b) {
            num[a].doubleLeft = true;
            continue;
        }
        num[a].stones.push_back({b, total}), num[a].stonesLeft++;
        num[b].stones.push_back({a, total}), num[b].stonesLeft++;
    }
    used.resize(total);

    // A layout can be grown from any of its joints, so start with two sides of any number.
    num[0].freeSides = 1;
    if (!arrive(0)) return puts("false"), 0;
    for (size_t i = 0; i < total; i++)
        printf("%spedra(%d,%d)", i ? "," : "L = [", num[order[i].first].label, num[order[i].second].label);
    puts("]");
}
