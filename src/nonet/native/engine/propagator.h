// What the search asks of each constraint.
#pragma once

#include <memory>
#include <utility>

#include "evidence.h"

namespace nonet::engine {

// Whether a propagator's own changes wake it again. A second run seldom finds enough to pay for itself. But a
// propagator that overlooks things must run once its cells are all fixed, even if it fixed the last one itself.
enum class Rerun { kNever, kOnceFilled, kAlways };

// Strikes out candidates that cannot work. It may overlook some, but must fail a wrong complete assignment.
template <class Mask>
struct Propagator {
    explicit Propagator(Cells watched) : cells(std::move(watched)), cost(int(cells.size()) + 1) {}
    virtual ~Propagator() = default;

    // False if the constraint cannot hold.
    virtual bool propagate(Store<Mask>& store) const = 0;
    // After a failure, the cells that had to do with it.
    virtual const Cells& culprits(Store<Mask>&) const { return cells; }

    // Cites enough of the struck candidates to show that the constraint cannot hold.
    virtual void explain(Evidence<Mask>& why) const {
        why.cite_needed(cells, [&](Store<Mask>& trial) { return why.work += cost, !propagate(trial); });
    }

    bool must_rerun(const Store<Mask>& store) const {
        if (rerun != Rerun::kOnceFilled) return rerun == Rerun::kAlways;
        return std::all_of(cells.begin(), cells.end(), [&](int cell) { return is_single(store[cell]); });
    }

    Cells cells;
    int cost;       // Roughly the nanoseconds of a run. Cheap propagators run first.
    int delay = 0;  // It takes its turn as if it cost this much more.
    Rerun rerun = Rerun::kAlways;
    bool explains_quickly = false;  // Only then is an explanation worth asking for just to shorten a clause.
    bool is_house_rule = false;     // It treats all cells alike, and so says nothing of where to guess.
};

template <class Mask>
using PropagatorPtr = std::unique_ptr<Propagator<Mask>>;

}  // namespace nonet::engine
