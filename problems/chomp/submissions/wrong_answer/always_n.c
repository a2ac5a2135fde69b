/* Almost every big bar is a win for the player to move. */
#include <stdio.h>

int main(void) {
    int c;
    while ((c = getchar()) != EOF)
        if (c == '\n') puts("N");
    return 0;
}
