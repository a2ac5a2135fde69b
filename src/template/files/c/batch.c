#include <stdio.h>

int main(void) {
    int count, number, best = 0, largest = -1000000001;
    if (scanf("%d", &count) != 1) return 1;
    for (int position = 1; position <= count; position++) {
        if (scanf("%d", &number) != 1) return 1;
        if (number > largest) {
            largest = number;
            best = position;
        }
    }
    printf("%d\n", best);
}
