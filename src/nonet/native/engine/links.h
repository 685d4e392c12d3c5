// Links: cells of the engine's own that say whether two others are equal.
//
// Guessing that two cells share a region needs no label for it, so the guess is not repeated for each label.
#pragma once

#include <map>

#include "model.h"
#include "propagator.h"

namespace nonet::engine {

// The candidates of a link.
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
        if (const auto* implication = std::get_if<If>(&constraint)) {
            add_those_of(*implication->then);
        } else if (const auto* any_of = std::get_if<AnyOf>(&constraint)) {
            for (const auto& option : any_of->options) {
                for (const Constraint& part : option) add_those_of(part);
            }
        } else if (const auto* partition = std::get_if<Partition>(&constraint)) {
            for (std::size_t member = 0; member < partition->labels.size(); ++member) {
                for (int other : partition->neighbours[member])
                    add(partition->labels[member], partition->labels[other]);
            }
        } else if (const auto* runs = std::get_if<Runs>(&constraint)) {
            for (const Cells& arm : runs->arms) {
                int previous = runs->origin;
                for (int cell : arm) add(std::exchange(previous, cell), cell);
            }
        }
    }
};

template <class Mask>
class LinkPropagator final : public Propagator<Mask> {
  public:
    LinkPropagator(int first, int second, int link, bool must_differ)
        : Propagator<Mask>({first, second, link}), must_differ_(must_differ) {
        this->rerun = Rerun::kNever;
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

  private:
    bool must_differ_;
};

}  // namespace nonet::engine
