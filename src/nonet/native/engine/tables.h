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
        this->cost += int(std::min<std::size_t>(2 * layers_->edges.size(), 1 << 24));
        Cells sorted = cells;
        std::sort(sorted.begin(), sorted.end());
        if (std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end()) this->rerun = Rerun::kNever;
    }

    bool propagate(Store<Mask>& store) const override {
        const auto& [edges, ends, nodes] = *layers_;
        enum : std::uint32_t { kReached = 1, kReachesEnd = 2 };
        std::uint32_t* const marks = store.template scratch<std::uint32_t>(nodes + ends.size() + edges.size() + 1);
        std::uint32_t *const live_starts = marks + nodes, *const live = live_starts + ends.size(), count = 0;
        std::fill_n(marks, nodes, 0);
        marks[0] = kReached;
        for (std::uint32_t layer = 0, number = 0; layer < ends.size(); ++layer) {
            const Word mask = store[this->cells[layer]];
            live_starts[layer] = count;
            for (const std::uint32_t end = ends[layer]; number < end; ++number) {
                live[count] = number;
                count += marks[edges[number].before] & ((edges[number].digits & mask) != 0);
            }
            if (count == live_starts[layer]) return false;
            for (std::uint32_t at = live_starts[layer]; at < count; ++at) marks[edges[live[at]].after] = kReached;
        }
        marks[nodes - 1] |= kReachesEnd;
        for (std::size_t layer = ends.size(); layer--;) {
            Word allowed = 0;
            for (const std::uint32_t start = live_starts[layer]; count > start;) {
                const Edge& edge = edges[live[--count]];
                const std::uint32_t onward = marks[edge.after] & kReachesEnd;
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
