// Automaton: the digits spell a path through a decision diagram.
#pragma once

#include "model.h"
#include "propagator.h"

namespace nonet::engine {

template <class Mask>
class AutomatonPropagator : public Propagator<Mask> {
  public:
    explicit AutomatonPropagator(const Automaton& automaton)
        : Propagator<Mask>(automaton.cells), layers_(automaton.layers) {
        const Cells& cells = automaton.cells;
        this->cost += 4 * int(cells.size());
        this->delay = int(std::min<std::size_t>(layers_->edges.size(), 1 << 24));
        Cells sorted = cells;
        std::sort(sorted.begin(), sorted.end());
        if (std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end()) this->rerun = Rerun::kNever;
    }

    // Depth first, as in Cheng and Yap's mddc: once every candidate from some cell on lies on a path, one way to the
    // end is enough for a node there. So a loose automaton is settled after a few paths.
    bool propagate(Store<Mask>& store) const override {
        const auto& [edges, exits, depth] = *layers_;
        const std::size_t nodes = exits.size() - 1;
        enum : std::uint8_t { kUnseen, kDeadEnd, kReachesEnd };
        struct Level {
            Mask candidates, doubtful;  // The cell's candidates, and those on no path yet.
            const Edge* edge;
        };
        Level* const levels = store.template scratch<Level>(depth + 1 + nodes / sizeof(Level) + 1);
        auto* const marks = reinterpret_cast<std::uint8_t*>(levels + depth + 1);
        std::fill_n(marks, nodes, kUnseen), marks[nodes - 1] = kReachesEnd, marks[0] = kDeadEnd;
        for (std::size_t at = 0; at < depth; ++at) levels[at].candidates = levels[at].doubtful = store[this->cells[at]];
        Level *level = levels, *settled = levels + depth;  // No level from `settled` on has a doubt.
        const Edge *const first = edges.data(), *edge = first, *end = first + exits[1];
        std::int64_t steps = 0;
        for (std::uint32_t node = 0;; ++steps) {
            while (edge != end && !(edge->digits & level->candidates)) ++edge;
            if (edge == end) {
                if (level == levels) break;
                edge = (--level)->edge, node = edge->before, end = first + exits[node + 1];
            } else if (marks[edge->after] == kUnseen) {
                if (level + 1 >= settled && marks[node] == kReachesEnd && !(edge->digits & level->doubtful)) {
                    ++edge;
                    continue;
                }
                level++->edge = edge, marks[node = edge->after] = kDeadEnd;
                edge = first + exits[node], end = first + exits[node + 1];
                continue;
            }
            if (marks[edge->after] == kReachesEnd) {
                marks[node] = kReachesEnd, level->doubtful &= ~edge->digits;
                while (settled != levels && !settled[-1].doubtful) --settled;
                if (level >= settled) edge = end - 1;
            }
            ++edge;
        }
        store.work += 3 * steps + nodes / 32;
        for (Level* open = levels; open != settled; ++open) {
            if (!store.keep(this->cells[open - levels], Mask(~open->doubtful))) return false;
        }
        return true;
    }

    // Walks forward over every digit that is not cited, and cites those that lead to a node with a way to the end.
    void explain(Evidence<Mask>& why) const override {
        const auto& [edges, exits, depth] = *layers_;
        const std::size_t nodes = exits.size() - 1;
        enum : std::uint8_t { kMayBeReached = 1, kReachesEnd = 2, kReached = 4 };
        auto* const reached = why.template scratch<std::uint32_t>(2 * nodes + depth + edges.size() + 3);
        auto *const live_starts = reached + nodes + 1, *const live = live_starts + depth + 1;
        auto* const marks = reinterpret_cast<std::uint8_t*>(live + edges.size() + 1);
        std::fill_n(marks, nodes, 0);
        std::uint32_t count = 0, node_count = 1;
        reached[0] = 0;
        for (std::size_t layer = 0; layer < depth; ++layer) {
            const Word mask = why.wide(this->cells[layer]);
            live_starts[layer] = count;
            for (std::uint32_t at = 0; at < node_count; ++at) {
                for (std::uint32_t number = exits[reached[at]], end = exits[reached[at] + 1]; number < end; ++number) {
                    live[count] = number, count += (edges[number].digits & mask) != 0;
                }
            }
            node_count = 0;
            for (std::uint32_t at = live_starts[layer]; at < count; ++at) {
                const std::uint32_t node = reached[node_count] = edges[live[at]].after;
                node_count += !std::exchange(marks[node], kMayBeReached);
            }
        }
        live_starts[depth] = count, why.work += 5 * count;
        marks[nodes - 1] |= kReachesEnd, marks[0] |= kReached;
        for (std::size_t layer = depth; layer--;) {
            const Word mask = why.now(this->cells[layer]);
            for (std::uint32_t at = live_starts[layer]; at < live_starts[layer + 1]; ++at) {
                const Edge& edge = edges[live[at]];
                marks[edge.before] |= edge.digits & mask ? marks[edge.after] & kReachesEnd : 0;
            }
        }
        if (marks[0] & kReachesEnd) return why.cite_all(this->cells);
        for (std::size_t layer = 0; layer < depth; ++layer) {
            const std::uint32_t *const first = live + live_starts[layer], *const last = live + live_starts[layer + 1];
            Word cited = 0;
            for (const std::uint32_t* number = first; number != last; ++number) {
                const Edge& edge = edges[*number];
                cited |= marks[edge.before] & kReached && marks[edge.after] & kReachesEnd ? edge.digits : 0;
            }
            why.cite(this->cells[layer], Mask(cited));
            const Word mask = why.wide(this->cells[layer]);
            for (const std::uint32_t* number = first; number != last; ++number) {
                const Edge& edge = edges[*number];
                marks[edge.after] |= edge.digits & mask ? marks[edge.before] & kReached : 0;
            }
        }
    }

  private:
    std::shared_ptr<const Layers> layers_;
};

}  // namespace nonet::engine
