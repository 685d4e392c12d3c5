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

    // Two cells are inside, and a wall of cells that are outside lies between them.
    void explain(Evidence<Mask>& why) const override {
        const Cells& cells = this->cells;
        const int count = int(cells.size());
        enum : int { kOutside, kOpen, kInside, kState = 3, kNear = 4, kFar = 8 };
        int *const states = why.template scratch<int>(2 * count), *const queue = states + count, start = -1;
        for (int at = 0; at < count; ++at) {
            const Mask mask = why.now(cells[at]);
            states[at] = !(mask & digits_) ? kOutside : mask & ~digits_ ? kOpen : kInside;
            if (states[at] == kInside && (start < 0 || cells[at] == why.cell)) start = at;
        }
        // Marks all that can be reached from a place, going on from those that `is_passable`.
        const auto flood = [&](int from, int mark, auto is_passable) {
            states[queue[0] = from] |= mark;
            for (int next = 0, size = 1; next < size; ++next) {
                for (int other : neighbours_[queue[next]]) {
                    if (states[other] & mark) continue;
                    states[other] |= mark;
                    if (is_passable(other)) queue[size++] = other;
                }
            }
        };
        if (start < 0) return why.cite_all(cells);
        flood(start, kNear, [&](int at) { return states[at] & kState; });
        int end = -1;
        for (int at = 0; at < count; ++at) {
            if (states[at] == kInside && (end < 0 || !(why.wide(cells[at]) & ~digits_))) end = at;
        }
        if (end < 0) return why.cite_all(cells);
        flood(end, kFar, [&](int at) { return !(states[at] & kNear) && why.wide(cells[at]) & digits_; });
        for (int at = 0; at < count; ++at) {
            if (states[at] == (kNear | kFar)) why.cite(cells[at], digits_);
        }
        why.cite(cells[start], Mask(~digits_)), why.cite(cells[end], Mask(~digits_));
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
