/* Solves two rows by a table, and hopes that other bars behave alike. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long first = 0, second = 0;
    scanf("%ld %ld", &first, &second);
    long *losing_first_row = malloc((second + 1) * sizeof(long));
    for (long row = 0; row <= second; row++)
        losing_first_row[row] = row ? losing_first_row[row - 1] + 1 : 1;
    puts(first == losing_first_row[second] ? "P" : "N");
}
