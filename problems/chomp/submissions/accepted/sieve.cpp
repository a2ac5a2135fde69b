// Walk through all the bars inside the given one in lexicographic order. A bar
// that nobody has marked is P, so mark every bar that can be bitten down to it.
#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

int n;
vector<int> limit, cur;
vector<vector<int>> before;  // before[i][v]: ways to fill rows i.. with row i < v
vector<bool> winning;

// Row i was cut to cur[i]; try every longer row that it could have been.
void grow(int i, int above, int index) {
    int cut = cur[i];
    bool nextWasCut = i + 1 < n && cur[i + 1] == cut;
    for (int v = cut + 1; v <= min(above, limit[i]); v++) {
        int parent = index + before[i][v] - before[i][cut];
        winning[parent] = true;
        if (nextWasCut) grow(i + 1, v, parent);
    }
}

bool sieve(const vector<int>& bar) {
    n = bar.size();
    limit = bar;
    cur.assign(n, 0);
    before.assign(n + 1, vector<int>(bar[0] + 2, 1));
    for (int i = n - 1; i >= 0; i--) {
        before[i][0] = 0;
        for (int v = 0; v <= bar[0]; v++)
            before[i][v + 1] = before[i][v] + (v <= bar[i] ? before[i + 1][v + 1] : 0);
    }
    int total = before[0][bar[0] + 1];
    winning.assign(total, false);
    for (int index = 1; index < total; index++) {
        if (winning[index]) continue;
        for (int i = 0, rest = index; i < n; i++) {
            cur[i] = upper_bound(before[i].begin(), before[i].end(), rest) - before[i].begin() - 1;
            rest -= before[i][cur[i]];
        }
        for (int i = 0; i < n; i++) grow(i, i ? cur[i - 1] : bar[0], index);
    }
    return winning[total - 1];
}

bool moverWins(vector<int> bar) {
    if (bar.empty()) return true;
    if (bar.size() <= 2) return bar[0] != (bar.size() == 2 ? bar[1] : 0) + 1;
    if (bar[1] == 1) return bar[0] != (int)bar.size();
    if ((int)bar.size() > bar[0]) {
        vector<int> columns(bar[0], 0);
        for (int length : bar)
            for (int j = 0; j < length; j++) columns[j]++;
        bar = columns;
    }
    return sieve(bar);
}

int main() {
    string line;
    while (getline(cin, line)) {
        istringstream in(line);
        vector<int> bar;
        for (int length; in >> length && length > 0;) bar.push_back(length);
        cout << (moverWins(bar) ? "N" : "P") << "\n";
    }
}
