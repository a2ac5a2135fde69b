// Closed forms for two rows and hooks, and a memoised search for the rest.
#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

map<vector<int>, bool> memo;

bool wins(const vector<int>& bar) {
    int n = bar.size();
    if (n == 0) return true;
    if (n <= 2) return bar[0] != (n == 2 ? bar[1] : 0) + 1;
    if (bar[1] == 1) return bar[0] != n;
    auto known = memo.find(bar);
    if (known != memo.end()) return known->second;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < bar[i]; j++) {
            vector<int> next(bar.begin(), j == 0 ? bar.begin() + i : bar.end());
            for (size_t k = i; k < next.size(); k++) next[k] = min(next[k], j);
            if (!wins(next)) return memo[bar] = true;
        }
    }
    return memo[bar] = false;
}

int main() {
    string line;
    while (getline(cin, line)) {
        istringstream in(line);
        vector<int> bar;
        for (int length; in >> length && length > 0;) bar.push_back(length);
        cout << (wins(bar) ? "N" : "P") << "\n";
    }
}
