// Numbers are vertices, stones other than doubles are edges. We need a spanning tree, and to
// give every vertex v another need(v) - 1 of its edges. Start from any tree and add the other
// edges one by one along shortest augmenting paths; then lay the stones by an Euler tour.
#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>
using namespace std;

const int TREE = -1, UNUSED = -2;

int n;
vector<int> label, doubles, lack, up, depth;
vector<vector<int>> adj;
vector<int> eu, ev, owner;

int other(int e, int v) { return eu[e] ^ ev[e] ^ v; }

// Roots the tree at vertex 0, and returns how many vertices it has.
int hang(bool anyEdge) {
    up.assign(n, -1);
    depth.assign(n, -1);
    depth[0] = 0;
    vector<int> q{0};
    for (size_t i = 0; i < q.size(); i++)
        for (int e : adj[q[i]]) {
            int w = other(e, q[i]);
            if (depth[w] >= 0 || !(anyEdge || owner[e] == TREE)) continue;
            owner[e] = TREE;
            up[w] = e;
            depth[w] = depth[q[i]] + 1;
            q.push_back(w);
        }
    return q.size();
}

vector<int> from, top, opened;

int climb(int v) { return top[v] == v ? v : top[v] = climb(top[v]); }

void forget() {
    from.assign(eu.size(), -1);
    opened.assign(n, 0);
    top.resize(n);
    for (int v = 0; v < n; v++) top[v] = v;
}

// A failed search keeps its marks: nothing that it saw can help the next one.
void augment(int start) {
    vector<int> q{start};
    auto push = [&](int f, int e) {
        if (from[f] < 0) from[f] = e, q.push_back(f);
    };
    for (size_t i = 0; i < q.size(); i++) {
        int e = q[i];
        for (int v : {eu[e], ev[e]}) {
            if (lack[v] > 0) {
                lack[v]--;
                bool treeChanged = false;
                for (int role = v; role != UNUSED; e = from[e]) {
                    swap(role, owner[e]);
                    treeChanged |= role == TREE;
                }
                if (treeChanged) hang(false);
                return forget();
            }
            if (!opened[v]++)
                for (int f : adj[v])
                    if (owner[f] == v) push(f, e);
        }
        for (int a = climb(eu[e]), b = climb(ev[e]); a != b; a = climb(a)) {
            if (depth[a] < depth[b]) swap(a, b);
            push(up[a], e);
            top[a] = other(up[a], a);
        }
    }
}

void printOrder() {
    // The hub, vertex n, hands out the extra sides and takes back those left free.
    vector<vector<int>> into(n + 1);
    vector<int> out(n);
    for (int v = 0; v < n; v++) {
        if (v > 0) owner[up[v]] = v;
        into[v].push_back(v > 0 ? other(up[v], v) : n);
        into[v].insert(into[v].end(), doubles[v] + (v == 0), n);
    }
    for (int e = 0; e < (int)eu.size(); e++) {
        int v = owner[e] >= 0 ? owner[e] : ev[e];
        out[other(e, v)]++;
        if (up[v] != e) into[v].push_back(other(e, v));
    }
    for (int v = 0; v < n; v++) into[n].insert(into[n].end(), into[v].size() - out[v], v);

    vector<int> tour{n};
    while (!into[tour.back()].empty()) {
        int v = tour.back();
        tour.push_back(into[v].back());
        into[v].pop_back();
    }
    reverse(tour.begin(), tour.end());

    const char *comma = "";
    auto print = [&](int a, int b) {
        printf("%spedra(%d,%d)", comma, label[a], label[b]);
        comma = ",";
    };
    printf("L = [");
    for (size_t i = 1; i < tour.size(); i++) {
        int v = tour[i];
        if (v == n) continue;
        if (tour[i - 1] != n) print(tour[i - 1], v);
        for (; doubles[v] > 0; doubles[v]--) print(v, v);
    }
    puts("]");
}

int main() {
    map<int, int> ids;
    auto id = [&](int x) {
        if (ids.emplace(x, n).second) {
            n++;
            label.push_back(x);
            doubles.push_back(0);
            adj.emplace_back();
        }
        return ids[x];
    };
    for (int x, y; scanf(" pedra(%d,%d).", &x, &y) == 2;) {
        int a = id(x), b = id(y);
        if (a == b) {
            doubles[a]++;
            continue;
        }
        adj[a].push_back(eu.size());
        adj[b].push_back(eu.size());
        eu.push_back(a);
        ev.push_back(b);
        owner.push_back(UNUSED);
    }
    for (int v = 0; v < n; v++) lack.push_back(max(1, ((int)adj[v].size() - doubles[v] + 1) / 2) - 1);

    bool connected = hang(true) == n;
    forget();
    for (int e = 0; connected && e < (int)eu.size(); e++)
        if (owner[e] == UNUSED) augment(e);
    if (connected && *max_element(lack.begin(), lack.end()) == 0)
        printOrder();
    else
        puts("false");
}
