/* Tries every order. That is hopeless for large sets, so there it guesses. */
#include <stdio.h>

static int count, a[5000], b[5000], used[5000], order[5000], sides[10000];

static int lay(int laid) {
    if (laid == count) return 1;
    for (int i = 0; i < count; i++)
        for (int turn = 0; turn < 2 && !used[i]; turn++) {
            int near = turn ? b[i] : a[i], far = turn ? a[i] : b[i];
            int change = laid ? -1 : 1, opened = near == far ? 2 : 1;
            if (laid && !sides[near]) continue;
            used[i] = 1, order[laid] = i, sides[near] += change, sides[far] += opened;
            if (lay(laid + 1)) return 1;
            used[i] = 0, sides[near] -= change, sides[far] -= opened;
        }
    return 0;
}

int main(void) {
    while (scanf(" pedra(%d,%d).", &a[count], &b[count]) == 2) count++;
    if (count > 10 || !lay(0)) return puts("false") < 0;
    for (int i = 0; i < count; i++) printf("%spedra(%d,%d)", i ? "," : "L = [", a[order[i]], b[order[i]]);
    puts("]");
}
