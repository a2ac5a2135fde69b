// Exits with 42 if the input is valid.
#include <cstdlib>
#include <iostream>

long long read(long long least, long long most, char end) {
    long long number;
    if (!(std::cin >> std::noskipws >> number) || number < least || number > most || std::cin.get() != end) {
        std::cerr << "expected an integer from " << least << " to " << most << '\n';
        std::exit(43);
    }
    return number;
}

int main() {
    long long count = read(1, 1000, '\n');
    for (long long i = 1; i <= count; i++) read(-1000000000, 1000000000, i < count ? ' ' : '\n');
    return std::cin.get() == EOF ? 42 : 43;
}
