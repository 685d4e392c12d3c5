// The engine's input. Each struct is the class of the same name in nonet.model.constraints, which gives its meaning.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <variant>

#include "../require.h"
#include "bits.h"

namespace nonet::engine {

constexpr int kMostCells = 8192, kDeepestNesting = 40;
constexpr std::int64_t kLargestWeight = std::int64_t(1) << 40;
// No Linear within the other limits reaches this total, so any larger one may be cut down to it.
constexpr std::int64_t kLargestTotal = std::int64_t(1) << 60;

using Masks = std::vector<Word>;
// For each cell of a list, the places in that list of the cells beside it.
using Neighbours = std::vector<std::vector<int>>;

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
            require(edge.before + std::size_t(1) == exits.size() && edge.after > edge.before,
                    "an automaton's edges are out of order");
            last = std::max(last, edge.after);
        }
        require(last && last == exits.size(), "an automaton's edge leads nowhere");
        exits.resize(last + 2, std::uint32_t(edges.size()));
        std::vector<std::size_t> layer_of(last + 1);
        for (const Edge& edge : edges) {
            const std::size_t earlier = std::exchange(layer_of[edge.after], layer_of[edge.before] + 1);
            require((!earlier || earlier == layer_of[edge.after]) && (!edge.before || layer_of[edge.before]),
                    "an automaton's edge skips a cell");
        }
        require(std::is_sorted(layer_of.begin(), layer_of.end()), "an automaton's nodes are out of order");
        require(layer_of[last] == depth, "an automaton has a layer for each cell");
    }

    std::vector<Edge> edges;
    std::vector<std::uint32_t> exits;  // Each node's first edge.
    std::size_t depth;
};

struct Allowed {
    int cell;
    Word mask;
};

struct Table {
    int first, second;
    std::shared_ptr<const Masks> partners;  // For each digit of the first cell, those of the second.
};

struct DigitSet {
    Cells cells;
    Masks sets;
};

struct AtLeast {
    struct Demand {
        std::int64_t digit, times;
    };

    Cells cells;
    std::vector<Demand> demands;
};

struct Linear {
    Cells cells;
    std::int64_t total;
    std::vector<std::int64_t> weights;
};

struct Automaton {
    Cells cells;
    std::shared_ptr<const Layers> layers;
};

struct Connected {
    Cells cells;
    Word mask;
    Neighbours neighbours;
};

struct Partition {
    Cells members, labels;
    std::int64_t size;
    Neighbours neighbours;
    bool are_labels_alike;

    Cells cells() const {
        Cells all = members;
        all.insert(all.end(), labels.begin(), labels.end());
        return all;
    }
};

struct Runs {
    int counter, origin;
    std::vector<Cells> arms;
    std::int64_t offset;
};

struct If;
struct AnyOf;
using Constraint =
    std::variant<Allowed, Table, DigitSet, AtLeast, Linear, Automaton, If, AnyOf, Connected, Partition, Runs>;

struct If {
    std::vector<Allowed> conditions;
    std::shared_ptr<const Constraint> then;
};

struct AnyOf {
    std::vector<std::vector<Constraint>> options;
};

struct Model {
    int digit_count = 0, cell_count = 0;
    int grid_count = 0;         // The grid's cells come first. Solutions that differ only in later ones count as one.
    std::vector<Cells> houses;  // The layout's, then the groups of rules.
    std::vector<Constraint> constraints;
};

}  // namespace nonet::engine
