// A link says whether two cells are equal.
#pragma once

#include "hidden_cells.h"
#include "propagator.h"

namespace nonet::engine {

template <class Mask>
class LinkPropagator final : public Propagator<Mask> {
  public:
    LinkPropagator(int first, int second, int link, bool must_differ)
        : Propagator<Mask>({first, second, link}), must_differ_(must_differ) {
        this->rerun = Rerun::kNever, this->explains_quickly = true;
    }

    bool propagate(Store<Mask>& store) const override {
        const int first = this->cells[0], second = this->cells[1], link = this->cells[2];
        const Mask one = store[first], other = store[second];
        if (first == second || (one == other && is_single(one))) return store.keep(link, kSame);
        if (must_differ_ || !(one & other)) return store.keep(link, kApart);
        if (store[link] == kSame) return store.keep(first, other) && store.keep(second, one);
        if (store[link] != kApart) return true;
        return (!is_single(one) || store.keep(second, Mask(~one))) &&
               (!is_single(other) || store.keep(first, Mask(~other)));
    }

    void explain(Evidence<Mask>& why) const override {
        const int first = this->cells[0], second = this->cells[1], link = this->cells[2];
        why.cite_all(link);
        if (first == second || (must_differ_ && why.now(link) == kSame)) return;
        if (why.now(link) != kSame) return why.cite_all(first), why.cite_all(second);
        const int struck = why.cell == first ? first : second, other = first + second - struck;
        why.cite(other, why.now(struck)), why.cite(struck, why.wide(other));
    }

  private:
    bool must_differ_;
};

}  // namespace nonet::engine
