/* Number the bars inside the given one. Going upwards, an unmarked bar is P,
   and marks every bar that can be bitten down to it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rows, bar[512], now[512], ways[512][512];
static char *wins;

static void mark(int row, int above, int number) {
    for (int length = now[row] + 1; length <= above && length <= bar[row]; length++) {
        int parent = number + ways[row][length] - ways[row][now[row]];
        wins[parent] = 1;
        if (row + 1 < rows && now[row + 1] == now[row]) mark(row + 1, length, parent);
    }
}

static void transpose(void) {
    int columns[512] = {0}, count = bar[0];
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < bar[row]; column++) columns[column]++;
    for (rows = 0; rows < count; rows++) bar[rows] = columns[rows];
}

static int mover_wins(void) {
    if (rows <= 2) return rows == 0 || bar[0] != bar[1] + 1;
    if (bar[1] == 1) return bar[0] != rows;
    if (rows > bar[0]) transpose();
    for (int length = 0; length < 512; length++) ways[rows][length] = 1;
    for (int row = rows - 1; row >= 0; row--) {
        ways[row][0] = 0;
        for (int length = 0; length <= bar[0]; length++)
            ways[row][length + 1] =
                ways[row][length] + (length <= bar[row] ? ways[row + 1][length + 1] : 0);
    }
    int total = ways[0][bar[0] + 1];
    wins = calloc(total, 1);
    for (int number = 1; number < total; number++) {
        if (wins[number]) continue;
        for (int row = 0, rest = number; row < rows; rest -= ways[row][now[row]], row++)
            for (now[row] = 0; ways[row][now[row] + 1] <= rest;) now[row]++;
        for (int row = 0; row < rows; row++) mark(row, row ? now[row - 1] : bar[0], number);
    }
    return wins[total - 1];
}

int main(void) {
    for (char line[8192], *rest; (rest = fgets(line, sizeof line, stdin));) {
        memset(bar, 0, sizeof bar);
        for (rows = 0; (bar[rows] = strtol(rest, &rest, 10)) > 0;) rows++;
        puts(mover_wins() ? "N" : "P");
    }
}
