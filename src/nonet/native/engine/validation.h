// Refuses a malformed model, so that no propagator has to check an index or a size.
#pragma once

#include "model.h"

namespace nonet::engine {

class Validation {
  public:
    // Throws std::invalid_argument at the first fault.
    static void run(const Model& model) {
        require(model.digit_count >= 1 && model.digit_count <= kMostDigits, "too many digits");
        require(model.cell_count >= 1 && model.cell_count <= kMostCells, "too many cells");
        require(model.grid_count >= 1 && model.grid_count <= model.cell_count, "the grid is no part of the cells");
        const Validation validation(model);
        for (const Cells& house : model.houses) {
            require(house.size() <= std::size_t(model.digit_count), "a house has more cells than there are digits");
            validation.check_cells(house);
        }
        for (const Constraint& constraint : model.constraints) std::visit(validation, constraint);
    }

    void operator()(const Allowed& allowed) const { check_cell(allowed.cell); }

    void operator()(const Table& table) const {
        require(table.partners->size() == std::size_t(digit_count_), "a Table has partners for each digit");
        check_cell(table.first);
        check_cell(table.second);
    }

    void operator()(const DigitSet& digit_set) const {
        require(digit_set.cells.size() <= std::size_t(digit_count_), "a DigitSet has more cells than there are digits");
        check_cells(digit_set.cells);
    }

    void operator()(const AtLeast& at_least) const {
        check_cells(at_least.cells);
        std::int64_t previous = 0;
        for (const auto& [digit, times] : at_least.demands) {
            require(digit >= 1 && digit <= digit_count_, "a digit is out of range");
            require(digit > std::exchange(previous, digit), "the digits must rise");
            require(times > 0, "a count must be positive");
        }
    }

    void operator()(const Linear& linear) const {
        check_distinct_cells(linear.cells);
        require(linear.weights.size() == linear.cells.size(), "a Linear has a weight for each cell");
        require(linear.total >= -kLargestTotal && linear.total <= kLargestTotal, "a total is too large");
        for (std::int64_t weight : linear.weights) {
            require(weight && weight >= -kLargestWeight && weight <= kLargestWeight, "a weight is 0 or too large");
        }
    }

    void operator()(const Automaton& automaton) const {
        check_cells(automaton.cells);
        require(automaton.layers->depth == automaton.cells.size(), "an Automaton has a layer for each cell");
    }

    void operator()(const If& implication) const {
        require(implication.conditions.size() <= kMostCellsListed, "a constraint has too many cells");
        for (const Allowed& condition : implication.conditions) check_cell(condition.cell);
        std::visit(*this, *implication.then);
    }

    void operator()(const AnyOf& any_of) const {
        for (const auto& option : any_of.options) {
            for (const Constraint& part : option) std::visit(*this, part);
        }
    }

    void operator()(const Connected& connected) const {
        check_distinct_cells(connected.cells);
        check_neighbours(connected.neighbours, connected.cells);
    }

    void operator()(const Partition& partition) const {
        const std::int64_t members = partition.members.size(), size = partition.size;
        require(members && partition.labels.size() == partition.members.size(),
                "a Partition has a label for each member");
        require(size >= 1 && members % size == 0 && std::max(size, members / size) <= digit_count_,
                "the regions do not fit");
        check_distinct_cells(partition.cells());
        check_neighbours(partition.neighbours, partition.members);
    }

    void operator()(const Runs& runs) const {
        check_cell(runs.counter);
        check_cell(runs.origin);
        for (const Cells& arm : runs.arms) check_cells(arm);
    }

  private:
    static constexpr std::size_t kMostCellsListed = 8 * kMostCells;  // Some constraints may list a cell again.

    explicit Validation(const Model& model) : digit_count_(model.digit_count), cell_count_(model.cell_count) {}

    void check_cell(int cell) const { require(cell >= 0 && cell < cell_count_, "a cell is off the board"); }

    void check_cells(const Cells& cells) const {
        require(cells.size() <= kMostCellsListed, "a constraint has too many cells");
        for (int cell : cells) check_cell(cell);
    }

    void check_distinct_cells(Cells cells) const {
        check_cells(cells);
        std::sort(cells.begin(), cells.end());
        require(std::adjacent_find(cells.begin(), cells.end()) == cells.end(), "a cell is listed twice");
    }

    static void check_neighbours(const Neighbours& lists, const Cells& cells) {
        require(lists.size() == cells.size(), "each cell has a list of neighbours");
        for (int place = 0; place < int(lists.size()); ++place) {
            for (int other : lists[place]) {
                require(other >= 0 && other < int(lists.size()) && other != place, "a neighbour is not listed");
                require(std::count(lists[other].begin(), lists[other].end(), place) == 1, "neighbours must be mutual");
            }
        }
    }

    int digit_count_, cell_count_;
};

}  // namespace nonet::engine
