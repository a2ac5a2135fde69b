#include <stdio.h>

int main(void) {
    int left, right;
    while (scanf(" pedra(%d,%d).", &left, &right) == 2) stones++
    puts("false");
}
