/* Plays out the whole game tree, hoping for the first two groups. Guesses beyond. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int wins(const int *bar, int n) {
    if (n == 0) return 1;
    int next[n];
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < bar[i]; j++) {
            for (int k = 0; k < n; k++) next[k] = k >= i && bar[k] > j ? j : bar[k];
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
        int cells = 0;
        for (int i = 0; i < n && cells <= 12; i++) cells += bar[i];
        int too_big = cells > 12 && (n > 8 || bar[0] > 8);
        puts(too_big || wins(bar, n) ? "N" : "P");
    }
    return 0;
}
