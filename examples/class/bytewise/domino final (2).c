/* One straight chain: an Euler trail. */
#include <stdio.h>

int n, a[5000], b[5000], used[5000], degree[10000], trail[5000], length;

void walk(int at) {
    for (int i = 0; i < n; i++)
        if (!used[i] && (a[i] == at || b[i] == at)) {
            used[i] = 1;
            walk(a[i] + b[i] - at);
            trail[length++] = i;
        }
}

int main(void) {
    for (; scanf(" pedra(%d,%d).", &a[n], &b[n]) == 2; n++) degree[a[n]]++, degree[b[n]]++;
    int start = a[0], odd = 0;
    for (int number = 0; number < 10000; number++)
        if (degree[number] % 2) odd++, start = number;
    walk(start);
    if (odd > 2 || length < n) return !printf("false\n");
    printf("L = [");
    for (int i = 0; i < n; i++) printf("pedra(%d,%d)%s", a[trail[i]], b[trail[i]], i + 1 < n ? "," : "]\n");
}
