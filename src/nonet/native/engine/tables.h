// Constraints that list what is allowed: a cell's digits, pairs of digits, and the paths of a diagram.
#pragma once

#include "model.h"
#include "store.h"

namespace nonet::engine {

template <class Mask>
class Restriction final : public Propagator<Mask> {
  public:
    Restriction(int cell, Word mask) : Propagator<Mask>({cell}), mask_(Mask(mask)) { this->rerun = Rerun::kNever; }

    bool propagate(Store<Mask>& store) const override { return store.keep(this->cells[0], mask_); }

  private:
    Mask mask_;
};

// For any candidates of one cell, the digits that they allow in the other. It is looked up a byte at a time.
template <class Mask>
class Partners {
  public:
    explicit Partners(const std::vector<Word>& of_digit) {
        for (std::size_t place = 0; place < of_digit.size(); ++place) {
            Mask* const unions = by_byte_[place / 8];
            const int bit = 1 << place % 8;
            for (int lower = 0; lower < bit; ++lower) unions[bit + lower] = unions[lower] | Mask(of_digit[place]);
        }
    }

    Mask operator()(Mask mask) const {
        Mask partners = 0;
        for (std::size_t byte = 0; byte < sizeof mask; ++byte) partners |= by_byte_[byte][mask >> 8 * byte & 255];
        return partners;
    }

  private:
    Mask by_byte_[sizeof(Mask)][256] = {};
};

template <class Mask>
struct Relation {
    // If the two cells `differ`, no digit is its own partner.
    static std::shared_ptr<const Relation> of(std::vector<Word> forward, bool differ) {
        std::vector<Word> backward(forward.size());
        for (std::size_t first = 0; first < forward.size(); ++first) {
            forward[first] &= low_bits(forward.size()) & ~(Word(differ) << first);
            for (int second : Places(forward[first])) backward[second] |= Word(1) << first;
        }
        return std::make_shared<Relation>(Relation{Partners<Mask>(forward), Partners<Mask>(backward)});
    }

    Partners<Mask> forward, backward;
};

template <class Mask>
class Pair final : public Propagator<Mask> {
  public:
    Pair(const Cells& cells, std::shared_ptr<const Relation<Mask>> relation)
        : Propagator<Mask>(cells), first_(cells[0]), second_(cells[1]), relation_(std::move(relation)) {
        if (first_ != second_) this->rerun = Rerun::kNever;
    }

    bool propagate(Store<Mask>& store) const override {
        return store.keep(first_, relation_->backward(store[second_])) && store.keep(second_, relation_->forward(store[first_]));
    }

  private:
    int first_, second_;
    std::shared_ptr<const Relation<Mask>> relation_;
};

// One pass forward finds the edges that can be reached, and one back those of them that reach the end.
template <class Mask>
class Diagram final : public Propagator<Mask> {
  public:
    Diagram(const Cells& cells, std::shared_ptr<const Layers> layers) : Propagator<Mask>(cells), layers_(std::move(layers)) {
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
