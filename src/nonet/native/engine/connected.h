// Connected: the cells that hold one of some digits are joined.
#pragma once

#include "model.h"
#include "propagator.h"

namespace nonet::engine {

// Walks depth first from a cell that is surely inside. A cell that the walk cannot reach is outside. A cell that is
// the only way to another sure one is inside; Tarjan's low points find those.
template <class Mask>
class ConnectedPropagator final : public Propagator<Mask> {
  public:
    explicit ConnectedPropagator(const Connected& connected)
        : Propagator<Mask>(connected.cells), neighbours_(connected.neighbours), digits_(Mask(connected.mask)) {
        this->cost *= 15;
    }

    bool propagate(Store<Mask>& store) const override {
        const Cells& cells = this->cells;
        const auto may_be_inside = [&](int cell) { return (store[cell] & digits_) != 0; };
        const auto is_inside = [&](int cell) { return !(store[cell] & ~digits_); };
        const auto root = std::find_if(cells.begin(), cells.end(), is_inside);
        if (root == cells.end()) return std::any_of(cells.begin(), cells.end(), may_be_inside);

        Visit* const visits = store.template scratch<Visit>(cells.size());
        std::fill_n(visits, cells.size(), Visit{});
        int clock = 1, place = int(root - cells.begin());
        visits[place] = {clock, clock, -1, 0, true};
        while (place >= 0) {
            Visit& visit = visits[place];
            if (visit.next_neighbour < int(neighbours_[place].size())) {
                const int other = neighbours_[place][visit.next_neighbour++];
                if (visits[other].time) {
                    visit.low = std::min(visit.low, visits[other].time);
                } else if (may_be_inside(cells[other])) {
                    ++clock;
                    visits[other] = {clock, clock, std::exchange(place, other), 0, is_inside(cells[other])};
                }
            } else if ((place = visit.parent) >= 0) {
                Visit& parent = visits[place];
                if (visit.leads_inside && visit.low >= parent.time) store.keep(cells[place], digits_);
                parent.low = std::min(parent.low, visit.low), parent.leads_inside |= visit.leads_inside;
            }
        }
        for (std::size_t at = 0; at < cells.size(); ++at) {
            if (!visits[at].time && !store.keep(cells[at], Mask(~digits_))) return false;
        }
        return true;
    }

  private:
    struct Visit {
        int time, low, parent, next_neighbour;
        bool leads_inside;
    };

    Neighbours neighbours_;
    Mask digits_;
};

}  // namespace nonet::engine
