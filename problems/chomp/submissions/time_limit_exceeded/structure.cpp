// Closed forms for two rows and hooks, a table for three rows, and a memoised
// search for the rest.
#include <algorithm>
#include <array>
#include <bitset>
#include <iostream>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

// Goes through the bars (a, b, c) in order, noting what a bite can reach.
bool threeRowsWin(int top, int middle, int bottom) {
    static bitset<501> byTop[501];  // [b][c]: some shorter first row is P
    for (auto& row : byTop) row.reset();
    vector<int> square(top + 1, -1);  // [b]: the c that makes (b, b, c) P
    for (int a = 1; a <= top; a++) {
        bitset<501> byMiddle;
        int longest = a;  // a longer last row can be cut along with the middle one
        for (int b = 0; b <= a; b++) {
            if (square[b] >= 0) byMiddle[square[b]] = true;
            int c = 0;
            while (c <= min(b, longest) && (byTop[b][c] || byMiddle[c])) c++;
            if (c > min(b, longest)) continue;
            if (a == top && b == middle && c == bottom) return false;
            byTop[b][c] = byMiddle[c] = true;
            if (c == b) longest = c;
            if (b == a) square[b] = c;
        }
    }
    return true;
}

using Bar = array<int, 14>;
unordered_map<long long, bool> memo;

bool wins(const Bar& bar) {
    if (bar[0] == 0) return true;
    long long key = 0;
    for (int length : bar) key = key * 16 + length;
    auto known = memo.find(key);
    if (known != memo.end()) return known->second;
    for (int i = 0; i < 14; i++) {
        for (int j = 0; j < bar[i]; j++) {
            Bar next = bar;
            for (int k = i; k < 14; k++) next[k] = min(next[k], j);
            if (!wins(next)) return memo[key] = true;
        }
    }
    return memo[key] = false;
}

bool moverWins(const vector<int>& rows) {
    int n = rows.size();
    if (n == 0) return true;
    if (n <= 2) return rows[0] != (n == 2 ? rows[1] : 0) + 1;
    if (rows[1] == 1) return rows[0] != n;
    if (n == 3) return threeRowsWin(rows[0], rows[1], rows[2]);
    if (rows[0] <= 3) {
        int columns[3] = {};
        for (int length : rows)
            for (int j = 0; j < length; j++) columns[j]++;
        return threeRowsWin(columns[0], columns[1], columns[2]);
    }
    Bar bar{};
    copy(rows.begin(), rows.end(), bar.begin());
    return wins(bar);
}

int main() {
    string line;
    while (getline(cin, line)) {
        istringstream in(line);
        vector<int> rows;
        for (int length; in >> length && length > 0;) rows.push_back(length);
        cout << (moverWins(rows) ? "N" : "P") << "\n";
    }
}
