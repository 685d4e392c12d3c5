#include "search.h"

#include <algorithm>
#include <utility>

#include "matching.h"

namespace nonet {

constexpr int kFruitlessRounds = 2048;

Search::Search(const Steps& steps, Stack stack, std::vector<Digits> pencilmarks)
    : steps_(*steps.narrow), stack_(std::move(stack)), pencilmarks_(std::move(pencilmarks)) {}

bool Search::next(int& rounds, Node& solution) {
    for (; !stack_.empty() && rounds > 0; --rounds) {
        if (stack_.back().state == State::kSolved) {
            solution = stack_.back();
            stack_.pop_back();
            fruitless_rounds_ = 0;
            return true;
        }
        ++fruitless_rounds_ == kFruitlessRounds ? drop_overcrowded() : run_round();
    }
    return false;
}

void Search::drop_overcrowded() {
    const auto is_hopeless = [&](const Node& node) { return is_overcrowded(node, pencilmarks()); };
    stack_.erase(std::remove_if(stack_.begin(), stack_.end(), is_hopeless), stack_.end());
    fruitless_rounds_ = 0;
}

void Search::run_round() {
    Node *changing[kMaxLanes], *stalled[kMaxLanes];
    int changing_count = 0, stalled_count = 0;
    // Looking no deeper keeps the stack small when solutions pile up under a slow branch.
    const std::size_t window = std::min<std::size_t>(stack_.size(), 4 * steps_.lanes);
    for (std::size_t depth = 1; depth <= window; ++depth) {
        Node* node = &stack_[stack_.size() - depth];
        changing[changing_count] = stalled[stalled_count] = node;
        changing_count += node->state == State::kChanging;
        stalled_count += node->state == State::kStalled;
        if (changing_count == steps_.lanes || stalled_count == steps_.lanes) break;
    }
    // Choosing costs about three sweeps, so it waits until most of the nodes need it.
    if (stalled_count == steps_.lanes || stalled_count > 3 * changing_count) {
        branch(stalled, stalled_count);
    } else {
        propagate(changing, changing_count);
    }
}

void Search::propagate(Node** nodes, int count) {
    pad_lanes(nodes, count, steps_);
    const Outcome outcome = steps_.propagate(nodes, pencilmarks());
    for (int lane = 0; lane < count; ++lane) nodes[lane]->state = outcome.of(lane);
    if (outcome.dead) {
        const auto deepest = stack_.begin() + (nodes[count - 1] - stack_.data());
        const auto is_dead = [](const Node& node) { return node.state == State::kDead; };
        stack_.erase(std::remove_if(deepest, stack_.end(), is_dead), stack_.end());
    }
}

void Search::branch(Node** nodes, int count) {
    pad_lanes(nodes, count, steps_);
    Guesses guesses;
    steps_.choose(nodes, pencilmarks(), guesses);

    const auto deepest = stack_.begin() + (nodes[count - 1] - stack_.data());
    top_of_stack_.assign(deepest, stack_.end());
    stack_.erase(deepest, stack_.end());
    int lane = count;
    for (const Node& node : top_of_stack_) {
        stack_.push_back(node);
        if (node.state == State::kStalled) {
            --lane;
            guesses_ += guesses.digits[lane] != 0;
            split_top(stack_, guesses.cell[lane], guesses.digits[lane]);
        }
    }
}

std::vector<std::uint8_t> Search::grids_of(const Stack& solved) const {
    std::vector<std::uint8_t> grids(kCells * solved.size());
    for (std::size_t first = 0; first < solved.size(); first += steps_.lanes) {
        const Node* nodes[kMaxLanes];
        std::uint8_t* answers[kMaxLanes];
        for (int lane = 0; lane < steps_.lanes; ++lane) {
            const std::size_t index = std::min(first + lane, solved.size() - 1);
            nodes[lane] = &solved[index];
            answers[lane] = &grids[kCells * index];
        }
        steps_.finish(nodes, answers);
    }
    return grids;
}

}  // namespace nonet
