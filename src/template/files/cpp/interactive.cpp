#include <iostream>

int main() {
    int count, best = 0, largest = -1000000001;
    std::cin >> count;
    for (int position = 1; position <= count; position++) {
        std::cout << "? " << position << std::endl;
        int number;
        std::cin >> number;
        if (number > largest) {
            largest = number;
            best = position;
        }
    }
    std::cout << "! " << best << std::endl;
}
