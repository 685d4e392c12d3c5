// Links: cells of the engine's own that say whether two others are equal.
//
// A guess that two cells share a region does not have to say which, and so is not repeated for each name.
#pragma once

#include <map>

#include "model.h"
#include "store.h"

namespace nonet::engine {

constexpr int kSame = 1, kApart = 2, kUndecided = kSame | kApart;

class Links {
  public:
    explicit Links(const Model& model) : cell_count(model.cell_count) {
        for (const Constraint& constraint : model.constraints) add_those_of(constraint);
        require(cell_count <= 2 * kMostCells, "too many cells are compared");
    }

    int between(int first, int second) const { return of_pair.at(std::minmax(first, second)); }

    int cell_count;  // With the links, which come last.
    std::map<std::pair<int, int>, int> of_pair;

  private:
    void add(int first, int second) { cell_count += of_pair.emplace(std::minmax(first, second), cell_count).second; }

    void add_those_of(const Constraint& constraint) {
        for (const Constraint& part : constraint.parts) add_those_of(part);
        for (const auto& option : constraint.options) {
            for (const Constraint& part : option) add_those_of(part);
        }
        const std::size_t count = constraint.lists.size();
        for (std::size_t at = 0; constraint.kind == Kind::kRegions && at < count; ++at) {
            for (int other : constraint.lists[at]) add(constraint.cells[count + at], constraint.cells[count + other]);
        }
        for (std::size_t at = 0; constraint.kind == Kind::kRunLengths && at < count; ++at) {
            int previous = constraint.cells[1];
            for (int cell : constraint.lists[at]) add(std::exchange(previous, cell), cell);
        }
    }
};

template <class Mask>
class Link final : public Propagator<Mask> {
  public:
    Link(int first, int second, int link, bool must_differ) : Propagator<Mask>({first, second, link}), must_differ_(must_differ) {
        this->rerun = Rerun::kNever;
    }

    bool propagate(Store<Mask>& store) const override {
        const int first = this->cells[0], second = this->cells[1], link = this->cells[2];
        const Mask one = store[first], other = store[second];
        if (first == second || (one == other && is_single(one))) return store.keep(link, kSame);
        if (must_differ_ || !(one & other)) return store.keep(link, kApart);
        if (store[link] == kSame) return store.keep(first, other) && store.keep(second, one);
        if (store[link] != kApart) return true;
        return (!is_single(one) || store.keep(second, Mask(~one))) && (!is_single(other) || store.keep(first, Mask(~other)));
    }

  private:
    bool must_differ_;
};

// The cells are the counter, then the links along each arm. A run lasts while they say "same".
template <class Mask>
class RunLengths final : public Propagator<Mask> {
  public:
    RunLengths(const Constraint& runs, const Links& links) : Propagator<Mask>({runs.cells[0]}), offset_(runs.total) {
        for (const Cells& arm : runs.lists) {
            int previous = runs.cells[1];
            const int start = int(this->cells.size());
            for (int cell : arm) this->cells.push_back(links.between(std::exchange(previous, cell), cell));
            arms_.push_back({start, int(arm.size())});
        }
        this->cost = 4 * int(this->cells.size());
    }

    bool propagate(Store<Mask>& store) const override {
        Bounds* const bounds = store.template scratch<Bounds>(arms_.size());
        std::int64_t least = -offset_, most = -offset_;
        for (std::size_t at = 0; at < arms_.size(); ++at) {
            bounds[at] = {run(store, arms_[at], 0, kApart, false), run(store, arms_[at], 0, kSame, true)};
            least += bounds[at].least, most += bounds[at].most;
        }
        const int counter = this->cells[0];
        if (!store.keep(counter, Mask(digits_between(least, most)))) return false;
        const std::int64_t spare_below = most - digit_of(store[counter]), spare_above = highest_place(store[counter]) + 1 - least;
        for (std::size_t at = 0; at < arms_.size(); ++at) {
            const auto [sure, possible] = bounds[at];
            const int* const links = this->cells.data() + arms_[at].start;
            for (int step = sure; step < possible - spare_below; ++step) {
                if (!store.keep(links[step], kSame)) return false;
            }
            const bool would_overshoot = sure < possible && run(store, arms_[at], sure + 1, kApart, false) - sure > spare_above;
            if (would_overshoot && !store.keep(links[sure], kApart)) return false;
        }
        return true;
    }

  private:
    struct Arm {
        int start, length;
    };
    struct Bounds {
        int least, most;
    };

    // The first step from `step` on whose link does not have, or does not lack, this candidate.
    int run(const Store<Mask>& store, Arm arm, int step, int candidate, bool has) const {
        while (step < arm.length && bool(store[this->cells[arm.start + step]] & candidate) == has) ++step;
        return step;
    }

    std::int64_t offset_;
    std::vector<Arm> arms_;
};

}  // namespace nonet::engine
