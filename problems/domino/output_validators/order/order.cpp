// Output validator for Domino: accepts every legal order and nothing else.
//
//     order INPUT ANSWER FEEDBACK_FOLDER < OUTPUT
//
// Exits with 42 to accept, 43 to reject, and 1 if the jury's files are at fault.

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

constexpr int ACCEPTED = 42, REJECTED = 43, JURY_ERROR = 1;
constexpr long long MAX_NUMBER = 1'000'000'000;

using Stone = std::pair<int, int>;
using Stones = std::vector<Stone>;

// Something is wrong with a text; whose text it is decides the verdict.
struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Reader {
public:
    explicit Reader(std::istream &stream) : text(std::istreambuf_iterator<char>(stream), {}) {}

    Stones facts() {
        Stones set;
        while (!at_end()) {
            set.push_back(stone());
            require(".");
        }
        return set;
    }

    // Nothing stands for `false`. An overlong list is cut after one stone too many.
    std::optional<Stones> answer(size_t set_size) {
        std::optional<Stones> order;
        if (!take("false") && !take("no")) {
            if (take("L")) require("=");
            require("[");
            order.emplace();
            while (!take("]")) {
                if (!order->empty()) require(",");
                order->push_back(stone());
                if (order->size() > set_size) return order;
            }
        }
        take(".");
        if (!at_end()) throw expected("nothing more");
        return order;
    }

private:
    std::string text;
    size_t at = 0;

    Stone stone() {
        require("pedra");
        require("(");
        int left = number();
        require(",");
        int right = number();
        require(")");
        return {left, right};
    }

    int number() {
        skip_space();
        size_t start = at;
        long long value = 0;
        while (value <= MAX_NUMBER && text[at] >= '0' && text[at] <= '9')
            value = 10 * value + (text[at++] - '0');
        if (at == start || value > MAX_NUMBER) throw expected("the number of a stone");
        return static_cast<int>(value);
    }

    void require(const std::string &token) {
        if (!take(token)) throw expected("`" + token + "`");
    }

    bool take(std::string_view token) {
        skip_space();
        return take_here(token);
    }

    bool take_here(std::string_view token) {
        if (text.compare(at, token.size(), token) != 0) return false;
        at += token.size();
        return true;
    }

    void skip_space() {
        const std::string_view no_break_space = "\xc2\xa0";
        do {
            at = std::min(text.find_first_not_of(" \t\n\v\f\r", at), text.size());
        } while (take_here(no_break_space));
    }

    bool at_end() {
        skip_space();
        return at == text.size();
    }

    Fault expected(const std::string &wanted) const {
        return Fault("expected " + wanted + " at byte " + std::to_string(at + 1));
    }
};

// Which number a stone attaches by matters later, so laying an order is a matching.
//
// Count the sides that each number would have if every stone brought both of its numbers.
// Attaching takes two off that count, so every second side opens a slot that one stone, then or
// later, may take. A double needs a side to be left over, which an odd count guarantees; on an
// even count it takes a slot and opens a new one.
class Table {
public:
    bool lay(Stone stone) {
        auto [a, b] = stone;
        if (choices.empty()) {
            choices.push_back({NONE, NONE});
            add_side(a);
            add_side(b);
            if (a == b) add_side(a);
            return true;
        }
        if (a != b) {
            add_side(a);
            add_side(b);
            return seat({numbers[a].latest_slot, numbers[b].latest_slot});
        }
        Number before = numbers[a];
        add_side(a);
        if (before.has_odd_count) return true;
        open_slot(numbers[a]);
        return seat({before.latest_slot, NONE});
    }

private:
    static constexpr int NONE = -1;

    struct Number {
        int latest_slot = NONE;
        bool has_odd_count = false;
    };
    struct Slot {
        int earlier;  // The slot of the same number that opened before this one.
        int holder = NONE;
        int seen_by = NONE;      // The last stone whose search came here.
        int wanted_from = NONE;  // The slot whose holder would move in.
    };

    std::map<int, Number> numbers;
    std::vector<Slot> slots;
    // For each seated stone, the latest slot that it may take at each of its numbers.
    std::vector<std::array<int, 2>> choices;

    void add_side(int value) {
        Number &number = numbers[value];
        if (number.has_odd_count) open_slot(number);
        number.has_odd_count = !number.has_odd_count;
    }

    void open_slot(Number &number) {
        slots.push_back({number.latest_slot});
        number.latest_slot = static_cast<int>(slots.size()) - 1;
    }

    // Searches breadth first for an empty slot, and moves the stones on the way up by one.
    bool seat(std::array<int, 2> latest) {
        const int stone = static_cast<int>(choices.size());
        choices.push_back(latest);
        std::vector<int> queue;
        auto want = [&](int slot, int from) {
            if (slot == NONE || slots[slot].seen_by == stone) return;
            slots[slot].seen_by = stone;
            slots[slot].wanted_from = from;
            queue.push_back(slot);
        };
        for (int slot : latest) want(slot, NONE);
        for (size_t next = 0; next < queue.size(); next++) {
            int slot = queue[next];
            if (slots[slot].holder == NONE) {
                for (int from; slot != NONE; slot = from) {
                    from = slots[slot].wanted_from;
                    slots[slot].holder = from == NONE ? stone : slots[from].holder;
                }
                return true;
            }
            want(slots[slot].earlier, slots[slot].wanted_from);
            for (int other : choices[slots[slot].holder]) want(other, slot);
        }
        return false;
    }
};

std::string show(Stone stone) {
    return "pedra(" + std::to_string(stone.first) + "," + std::to_string(stone.second) + ")";
}

Stone low_first(Stone stone) { return std::minmax(stone.first, stone.second); }

void verify(const Stones &set, const Stones &order) {
    auto fault_at = [&](size_t index, const std::string &cause) {
        return Fault("stone " + std::to_string(index + 1) + " of the list, " + show(order[index]) +
                     ", " + cause);
    };
    std::map<Stone, int> in_hand;
    for (Stone stone : set) in_hand[low_first(stone)]++;
    for (size_t index = 0; index < order.size(); index++) {
        auto copies = in_hand.find(low_first(order[index]));
        if (copies == in_hand.end()) throw fault_at(index, "is not in the set");
        if (copies->second-- == 0) throw fault_at(index, "is repeated");
    }
    for (Stone stone : set)
        if (in_hand[low_first(stone)] > 0) throw Fault(show(stone) + " is missing from the list");
    Table table;
    for (size_t index = 0; index < order.size(); index++)
        if (!table.lay(order[index])) throw fault_at(index, "has no free side to attach to");
}

Reader open_file(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Fault("cannot read " + path);
    return Reader(file);
}

// Returns the cause of a rejection, if any. Throws only what is the jury's fault.
std::optional<std::string> judge(const char *input_path, const char *answer_path) {
    const Stones set = open_file(input_path).facts();
    const std::optional<Stones> jury = open_file(answer_path).answer(set.size());
    std::optional<Stones> team;
    try {
        team = Reader(std::cin).answer(set.size());
        if (team) verify(set, *team);
    } catch (const Fault &fault) {
        return fault.what();
    }
    if (team && !jury) throw Fault("the answer is `false`, but the output is a legal order");
    if (!team && jury) {
        verify(set, *jury);
        return "the answer is `false`, but the stones can be laid";
    }
    return std::nullopt;
}

}  // namespace

int main(int argc, char **argv) {
    if (argc < 4) {
        std::fputs("usage: order INPUT ANSWER FEEDBACK_FOLDER < OUTPUT\n", stderr);
        return JURY_ERROR;
    }
    std::ios::sync_with_stdio(false);
    std::ofstream message(std::string(argv[3]) + "/judgemessage.txt");
    try {
        const auto cause = judge(argv[1], argv[2]);
        if (cause) message << *cause << '\n';
        return cause ? REJECTED : ACCEPTED;
    } catch (const Fault &fault) {
        message << "the jury's files are at fault: " << fault.what() << '\n';
        return JURY_ERROR;
    }
}
