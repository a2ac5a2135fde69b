#include <iostream>
#include <random>
#include <string>

int main(int, char** argv) {
    long long count = std::stoll(argv[1]), least = std::stoll(argv[2]), most = std::stoll(argv[3]);
    // The engine gives the same numbers everywhere; the standard distributions do not.
    std::mt19937_64 random(std::stoull(argv[4]));
    std::cout << count << '\n';
    for (long long i = 1; i <= count; i++) {
        long long offset = random() % (most - least + 1);
        std::cout << least + offset << (i < count ? ' ' : '\n');
    }
}
