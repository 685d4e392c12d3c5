// Automaton: the digits spell a path through a decision diagram.
#pragma once

#include "model.h"
#include "propagator.h"

namespace nonet::engine {

// One pass forward finds the edges that can be reached, and one back those of them that reach the end.
template <class Mask>
class AutomatonPropagator final : public Propagator<Mask> {
  public:
    explicit AutomatonPropagator(const Automaton& automaton)
        : Propagator<Mask>(automaton.cells), layers_(automaton.layers) {
        const Cells& cells = automaton.cells;
        this->cost += 4 * int(cells.size()) + int(std::min<std::size_t>(layers_->edges.size(), 1 << 24));
        Cells sorted = cells;
        std::sort(sorted.begin(), sorted.end());
        if (std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end()) this->rerun = Rerun::kNever;
    }

    bool propagate(Store<Mask>& store) const override {
        const auto& [edges, exits, depth] = *layers_;
        const std::size_t nodes = exits.size() - 1;
        enum : std::uint8_t { kReached = 1, kReachesEnd = 2 };
        auto* const reached = store.template scratch<std::uint32_t>(2 * nodes + depth + edges.size() + 2);
        auto *const live_starts = reached + nodes + 1, *const live = live_starts + depth;
        auto* const marks = reinterpret_cast<std::uint8_t*>(live + edges.size() + 1);
        std::fill_n(marks, nodes, 0);
        std::uint32_t count = 0, node_count = 1;
        reached[0] = 0;
        for (std::size_t layer = 0; layer < depth; ++layer) {
            const Word mask = store[this->cells[layer]];
            live_starts[layer] = count;
            for (std::uint32_t at = 0; at < node_count; ++at) {
                for (std::uint32_t number = exits[reached[at]], end = exits[reached[at] + 1]; number < end; ++number) {
                    live[count] = number, count += (edges[number].digits & mask) != 0;
                }
            }
            node_count = 0;
            for (std::uint32_t at = live_starts[layer]; at < count; ++at) {
                const std::uint32_t node = reached[node_count] = edges[live[at]].after;
                node_count += !std::exchange(marks[node], kReached);
            }
            if (!node_count) return false;
        }
        marks[nodes - 1] |= kReachesEnd;
        for (std::size_t layer = depth; layer--;) {
            Word allowed = 0;
            for (const std::uint32_t start = live_starts[layer]; count > start;) {
                const Edge& edge = edges[live[--count]];
                const std::uint8_t onward = marks[edge.after] & kReachesEnd;
                marks[edge.before] |= onward;
                allowed |= onward ? edge.digits : 0;
            }
            if (!store.keep(this->cells[layer], Mask(allowed))) return false;
        }
        return true;
    }

  private:
    std::shared_ptr<const Layers> layers_;
};

}  // namespace nonet::engine
