/* Plays out the whole game tree. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int wins(const int *bar, int n) {
    if (n == 0) return 1;
    int next[n];
    for (int i = n - 1; i >= 0; i--) {
        memcpy(next, bar, sizeof next);
        for (int j = bar[i] - 1; j >= 0; j--) {
            for (int k = i; k < n && next[k] > j; k++) next[k] = j;
            if (!wins(next, j == 0 ? i : n)) return 1;
        }
    }
    return 0;
}

int main(void) {
    static char line[8192];
    while (fgets(line, sizeof line, stdin)) {
        int bar[500], n = 0;
        for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n"))
            if (atoi(word) > 0) bar[n++] = atoi(word);
        puts(wins(bar, n) ? "N" : "P");
    }
    return 0;
}
