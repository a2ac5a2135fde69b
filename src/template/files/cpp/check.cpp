// Reads a program's output, and exits with 42 to accept it or 43 to reject it.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

// The arguments: the input, the jury's answer, and a folder for feedback.
int main(int, char** argv) {
    auto reject = [&](const char* reason) {
        std::ofstream(std::string(argv[3]) + "/teammessage.txt") << reason;
        return 43;
    };
    std::ifstream input(argv[1]);
    int count, position;
    input >> count;
    std::vector<long long> numbers(count);
    for (auto& number : numbers) input >> number;
    long long largest = *std::max_element(numbers.begin(), numbers.end());

    std::string rest;
    if (!(std::cin >> position) || std::cin >> rest) return reject("expected one integer");
    if (position < 1 || position > count) return reject("there is no such position");
    return numbers[position - 1] == largest ? 42 : reject("there is a larger number");
}
