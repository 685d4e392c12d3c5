// One puzzle, with the lanes filled by different nodes of its search tree.
#pragma once

#include <vector>

#include "node.h"

namespace nonet {

// The nodes left to explore, the next one last.
using Stack = std::vector<Node>;

// Replaces the top node by a child for each digit of a cell, the lowest digit on top.
inline void split_top(Stack& stack, int cell, Digits digits) {
    if (!digits) return stack.pop_back();
    stack.back().state = State::kChanging;
    while (digits & (digits - 1)) {
        const Digits highest = Digits(1u << (31 - __builtin_clz(digits)));
        digits ^= highest;
        stack.push_back(stack.back());
        stack.end()[-2].place(cell, highest);
    }
    stack.back().place(cell, digits);
}

// Nodes near the top of the stack are worked on together, but a solution leaves only from the very top.
// So solutions come in plain depth-first order, whatever the number of lanes.
class Search {
  public:
    // `pencilmarks` is empty, or has the allowed digits of each cell.
    Search(const Steps& steps, Stack stack, std::vector<Digits> pencilmarks = {});

    // Works for up to `rounds` rounds, counting them down. True, with `solution` set, if it finds the next one.
    bool next(int& rounds, Node& solution);

    // Solutions as grids, 81 bytes each.
    std::vector<std::uint8_t> grids_of(const Stack& solved) const;

    bool exhausted() const { return stack_.empty(); }
    std::uint64_t guesses() const { return guesses_; }

  private:
    void drop_overcrowded();
    void run_round();
    void propagate(Node** nodes, int count);
    void branch(Node** nodes, int count);
    const Digits* pencilmarks() const { return pencilmarks_.empty() ? nullptr : pencilmarks_.data(); }

    const Steps& steps_;
    Stack stack_, top_of_stack_;
    std::vector<Digits> pencilmarks_;
    std::uint64_t guesses_ = 0;
    int fruitless_rounds_ = 0;
};

}  // namespace nonet
