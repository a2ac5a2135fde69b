// Talks to a program, and exits with 42 to accept it or 43 to reject it.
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

    std::cout << count << std::endl;
    for (int turn = 0; turn <= count; turn++) {
        std::string kind;
        if (!(std::cin >> kind >> position) || (kind != "?" && kind != "!") || position < 1 || position > count)
            return reject("expected `? i` or `! i`, with i from 1 to n");
        if (kind == "!") return numbers[position - 1] == largest ? 42 : reject("there is a larger number");
        std::cout << numbers[position - 1] << std::endl;
    }
    return reject("too many questions");
}
