// Allowed and Table: the digits that one cell, or a pair of cells, may hold.
#pragma once

#include "model.h"
#include "propagator.h"

namespace nonet::engine {

template <class Mask>
class AllowedPropagator final : public Propagator<Mask> {
  public:
    explicit AllowedPropagator(const Allowed& allowed) : Propagator<Mask>({allowed.cell}), mask_(Mask(allowed.mask)) {
        this->rerun = Rerun::kNever;
    }

    bool propagate(Store<Mask>& store) const override { return store.keep(this->cells[0], mask_); }
    void explain(Evidence<Mask>& why) const override { why.cite(this->cells[0], mask_); }

  private:
    Mask mask_;
};

// For any candidates of one cell, the digits that they allow in the other. It is looked up a byte at a time.
template <class Mask>
class Partners {
  public:
    explicit Partners(const Masks& of_digit) {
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
    static std::shared_ptr<const Relation> of(Masks forward, bool differ) {
        Masks backward(forward.size());
        for (std::size_t first = 0; first < forward.size(); ++first) {
            forward[first] &= low_bits(forward.size()) & ~(Word(differ) << first);
            for (int second : Places(forward[first])) backward[second] |= Word(1) << first;
        }
        return std::make_shared<Relation>(Relation{Partners<Mask>(forward), Partners<Mask>(backward)});
    }

    Partners<Mask> forward, backward;
};

template <class Mask>
class TablePropagator final : public Propagator<Mask> {
  public:
    TablePropagator(const Table& table, std::shared_ptr<const Relation<Mask>> relation)
        : Propagator<Mask>({table.first, table.second}),
          first_(table.first),
          second_(table.second),
          relation_(std::move(relation)) {
        this->explains_quickly = true;
        if (first_ != second_) this->rerun = Rerun::kNever;
    }

    bool propagate(Store<Mask>& store) const override {
        return store.keep(first_, relation_->backward(store[second_])) &&
               store.keep(second_, relation_->forward(store[first_]));
    }

    // One cell has lost the partners of the other's digits.
    void explain(Evidence<Mask>& why) const override {
        if (first_ == second_) return why.cite_all(first_);
        if (why.cell == first_) {
            why.cite(second_, relation_->forward(why.now(first_)));
            why.cite(first_, relation_->backward(why.wide(second_)));
        } else {
            why.cite(first_, relation_->backward(why.now(second_)));
            why.cite(second_, relation_->forward(why.wide(first_)));
        }
    }

  private:
    int first_, second_;
    std::shared_ptr<const Relation<Mask>> relation_;
};

}  // namespace nonet::engine
