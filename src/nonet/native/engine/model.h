// The engine's input: the plain data of nonet.model, and the check that it is well formed.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "../require.h"
#include "bits.h"

namespace nonet::engine {

constexpr int kMostCells = 8192, kDeepestNesting = 40;
constexpr std::int64_t kLargestWeight = std::int64_t(1) << 40;
// No equation within the other limits reaches this total, so any larger one may be cut down to it.
constexpr std::int64_t kLargestTotal = std::int64_t(1) << 60;

struct Edge {
    std::uint32_t before, after;
    Word digits;
};

// Nodes are numbered through all layers: 0 is the start, and the last is the end.
struct Layers {
    // The edges come in the order of the nodes that they leave, and each leads to a later node.
    Layers(std::vector<Edge> listed, std::size_t cell_count) : edges(std::move(listed)), depth(cell_count) {
        std::uint32_t last = 0;
        for (std::size_t number = 0; number < edges.size(); ++number) {
            const Edge& edge = edges[number];
            if (edge.before == exits.size()) exits.push_back(std::uint32_t(number));
            require(edge.before + std::size_t(1) == exits.size() && edge.after > edge.before, "a diagram's edges are out of order");
            last = std::max(last, edge.after);
        }
        require(last && last == exits.size(), "a diagram's edge leads nowhere");
        exits.resize(last + 2, std::uint32_t(edges.size()));
    }

    std::vector<Edge> edges;
    std::vector<std::uint32_t> exits;  // Each node's first edge.
    std::size_t depth;
};

enum class Kind { kRestriction, kPair, kDigitSets, kPresence, kEquation, kDiagram, kConditional, kChoice, kArea, kRegions, kRunLengths };

struct Constraint {
    Kind kind{};
    Cells cells;  // Regions: the members, then their labels. RunLengths: the counter and the origin.
    // Restriction and Conditional: one for each cell. Pair: the partners. DigitSets: the sets. Area: its digits.
    std::shared_ptr<const std::vector<Word>> masks;
    // Equation: a weight for each cell. Presence: a digit and its count, in turn.
    std::vector<std::int64_t> numbers;
    std::int64_t total = 0;  // Regions: their size. RunLengths: the offset.
    std::shared_ptr<const Layers> layers;
    std::vector<Constraint> parts;                  // Conditional: its consequence.
    std::vector<std::vector<Constraint>> options;  // Choice.
    std::vector<Cells> lists;                       // Area and Regions: each cell's neighbours. RunLengths: the arms.
    bool are_labels_alike = false;
};

struct Model {
    int digit_count = 0, cell_count = 0;
    int grid_count = 0;         // Solutions that agree in this many first cells count as one.
    std::vector<Cells> houses;  // The layout's, then the groups of rules.
    std::vector<Constraint> constraints;
};

inline void check_cells(const Cells& cells, const Model& model) {
    require(cells.size() <= 8 * kMostCells, "a constraint has too many cells");
    for (int cell : cells) require(cell >= 0 && cell < model.cell_count, "a cell is off the board");
}

inline void check_distinct(Cells cells) {
    std::sort(cells.begin(), cells.end());
    require(std::adjacent_find(cells.begin(), cells.end()) == cells.end(), "a cell is listed twice");
}

inline void check_neighbours(const std::vector<Cells>& lists) {
    for (int place = 0; place < int(lists.size()); ++place) {
        for (int other : lists[place]) {
            require(other >= 0 && other < int(lists.size()) && other != place, "a neighbour is not listed");
            require(std::count(lists[other].begin(), lists[other].end(), place) == 1, "neighbours must be mutual");
        }
    }
}

inline void check(const Constraint& constraint, const Model& model) {
    check_cells(constraint.cells, model);
    const std::size_t cells = constraint.cells.size();
    const auto masks = [&] { return constraint.masks ? constraint.masks->size() : SIZE_MAX; };
    switch (constraint.kind) {
        case Kind::kRestriction:
            return require(cells == 1 && masks() == 1, "a restriction has one cell and one mask");
        case Kind::kPair:
            return require(cells == 2 && masks() == std::size_t(model.digit_count), "a pair has a mask for each digit");
        case Kind::kDigitSets:
            return require(constraint.masks && cells <= std::size_t(model.digit_count), "too many cells for a set");
        case Kind::kPresence:
            require(constraint.numbers.size() % 2 == 0, "each digit needs a count");
            for (std::size_t at = 0; at < constraint.numbers.size(); at += 2) {
                const std::int64_t digit = constraint.numbers[at];
                require(digit >= 1 && digit <= model.digit_count, "a digit is out of range");
                require(!at || digit > constraint.numbers[at - 2], "the digits must rise");
                require(constraint.numbers[at + 1] > 0, "a count must be positive");
            }
            return;
        case Kind::kEquation:
            require(constraint.numbers.size() == cells, "an equation has a weight for each cell");
            require(constraint.total >= -kLargestTotal && constraint.total <= kLargestTotal, "a total is too large");
            for (std::int64_t weight : constraint.numbers) {
                require(weight && weight >= -kLargestWeight && weight <= kLargestWeight, "a weight is 0 or too large");
            }
            return check_distinct(constraint.cells);
        case Kind::kDiagram:
            return require(constraint.layers && constraint.layers->depth == cells, "a diagram has a layer for each cell");
        case Kind::kConditional:
            require(masks() == cells && constraint.parts.size() == 1, "a conditional has masks and one consequence");
            return check(constraint.parts[0], model);
        case Kind::kChoice:
            for (const auto& option : constraint.options) {
                for (const Constraint& part : option) check(part, model);
            }
            return;
        case Kind::kArea:
            require(masks() == 1 && constraint.lists.size() == cells, "an area has a mask, and neighbours for each cell");
            check_distinct(constraint.cells);
            return check_neighbours(constraint.lists);
        case Kind::kRegions: {
            const std::int64_t members = constraint.lists.size(), size = constraint.total;
            require(members && std::size_t(2 * members) == cells, "each member of a region has a label and neighbours");
            require(size >= 1 && members % size == 0 && std::max(size, members / size) <= model.digit_count, "the regions do not fit");
            check_distinct(constraint.cells);
            return check_neighbours(constraint.lists);
        }
        case Kind::kRunLengths:
            require(cells == 2, "runs have a counter and an origin");
            for (const Cells& arm : constraint.lists) check_cells(arm, model);
            return;
    }
    require(false, "unknown kind of constraint");
}

inline void check(const Model& model) {
    require(model.digit_count >= 1 && model.digit_count <= kMostDigits, "too many digits");
    require(model.cell_count >= 1 && model.cell_count <= kMostCells, "too many cells");
    require(model.grid_count >= 1 && model.grid_count <= model.cell_count, "the grid is no part of the cells");
    for (const Cells& house : model.houses) {
        require(house.size() <= std::size_t(model.digit_count), "a house has more cells than there are digits");
        check_cells(house, model);
    }
    for (const Constraint& constraint : model.constraints) check(constraint, model);
}

}  // namespace nonet::engine
