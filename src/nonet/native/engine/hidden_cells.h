// Cells of the engine's own, which come after the model's. They give guesses and clauses more to speak of.
//
// - A *link* says whether two cells are equal. Guessing that two cells share a region then needs no label for it.
// - A *flag* says whether an option of an AnyOf is in force.
// - Where the labels of regions are mere names, an automaton that reads them gets *local labels*: it numbers the
//   regions in the order that it meets them. Links settle those long before any region has its real label.
#pragma once

#include <map>
#include <set>

#include "model.h"

namespace nonet::engine {

// The candidates of a link, and of a flag.
constexpr int kSame = 1, kApart = 2, kUndecided = kSame | kApart;
constexpr int kOn = 1, kOff = 2;

// The runs of a diagram in which each label is at most one above the highest so far.
inline std::shared_ptr<const Layers> in_order_of_appearance(const Layers& layers, const std::vector<bool>& is_label) {
    using State = std::pair<std::uint32_t, int>;  // A node, and the highest label on the way to it.
    std::vector<State> states{{0, 0}};
    std::map<State, std::uint32_t> number_of;
    std::vector<Edge> edges;
    for (std::uint32_t layer = 0, next = 0; layer < layers.depth; ++layer) {
        for (const std::size_t end = states.size(); next < end; ++next) {
            const auto [node, highest] = states[next];
            const auto add = [&](const Edge& edge, Word digits, int then_highest) {
                if (!(digits &= edge.digits)) return;
                const State after{edge.after, layer + 1 == layers.depth ? 0 : then_highest};
                const auto [known, is_new] = number_of.emplace(after, std::uint32_t(states.size()));
                if (is_new) states.push_back(after);
                edges.push_back({next, known->second, digits});
            };
            // Every node needs an exit, even one that no digit takes.
            const Edge* const first = &layers.edges[layers.exits[node]];
            const std::size_t count = edges.size();
            for (const Edge* edge = first; edge != layers.edges.data() + layers.exits[node + 1]; ++edge) {
                add(*edge, is_label[layer] ? low_bits(highest) : ~Word(0), highest);
                if (is_label[layer]) add(*edge, digits_between(highest + 1, highest + 1), highest + 1);
            }
            if (edges.size() == count) add({0, first->after, 1}, 1, highest), edges.back().digits = 0;
        }
    }
    return std::make_shared<Layers>(std::move(edges), layers.depth);
}

class HiddenCells {
  public:
    struct Tie {
        int first, second, link;
    };

    explicit HiddenCells(const Model& model) : blank(model.cell_count, low_bits(model.digit_count)) {
        for (const Constraint& constraint : model.constraints) add_links_of(constraint);
        require(cell_count() <= 2 * kMostCells, "too many cells are compared");
        for (const Constraint& constraint : model.constraints) {
            const auto* partition = std::get_if<Partition>(&constraint);
            if (partition && partition->are_labels_alike) add_local_labels(model, *partition);
        }
        first_flag = cell_count();
        for (const Constraint& constraint : model.constraints) {
            if (const auto* any_of = std::get_if<AnyOf>(&constraint)) add_flags(*any_of);
        }
    }

    int cell_count() const { return int(blank.size()); }
    int link_between(int first, int second) const { return links.at(std::minmax(first, second)); }

    Masks blank;  // The candidates with which each cell starts, the model's included.
    std::map<std::pair<int, int>, int> links;
    std::vector<Tie> ties;  // Each link, with each pair of cells that it is about.
    std::map<const Automaton*, Automaton> on_local_labels;
    std::map<const AnyOf*, int> flags;  // The first of them, if it has any.
    int first_flag;                     // They are the last cells.

  private:
    // Beyond these, more cells slow every step of a search.
    static constexpr int kMostLocalLabels = 12, kMostOfEachKind = 1000;

    int add_cell(Word candidates) { return blank.push_back(candidates), cell_count() - 1; }

    int add_link(int first, int second) {
        const auto [known, is_new] = links.emplace(std::minmax(first, second), cell_count());
        if (is_new) ties.push_back({first, second, add_cell(kUndecided)});
        return known->second;
    }

    void add_links_of(const Constraint& constraint) {
        if (const auto* implication = std::get_if<If>(&constraint)) {
            add_links_of(*implication->then);
        } else if (const auto* any_of = std::get_if<AnyOf>(&constraint)) {
            for (const auto& option : any_of->options) {
                for (const Constraint& part : option) add_links_of(part);
            }
        } else if (const auto* partition = std::get_if<Partition>(&constraint)) {
            for (std::size_t member = 0; member < partition->labels.size(); ++member) {
                for (int other : partition->neighbours[member])
                    add_link(partition->labels[member], partition->labels[other]);
            }
        } else if (const auto* runs = std::get_if<Runs>(&constraint)) {
            for (const Cells& arm : runs->arms) {
                int previous = runs->origin;
                for (int cell : arm) add_link(std::exchange(previous, cell), cell);
            }
        }
    }

    void add_local_labels(const Model& model, const Partition& partition) {
        const std::set<int> labels(partition.labels.begin(), partition.labels.end());
        const int last_cell = cell_count() + kMostOfEachKind;
        for (const Constraint& constraint : model.constraints) {
            const auto* automaton = std::get_if<Automaton>(&constraint);
            if (!automaton || cell_count() > last_cell) continue;
            std::vector<bool> is_label;
            for (int cell : automaton->cells) is_label.push_back(labels.count(cell));
            const auto count = std::count(is_label.begin(), is_label.end(), true);
            if (!count || count > kMostLocalLabels) continue;
            Automaton local{automaton->cells, in_order_of_appearance(*automaton->layers, is_label)};
            std::map<int, int> local_of;
            for (int& cell : local.cells) {
                if (labels.count(cell) && !local_of.count(cell)) {
                    const int own = add_cell(low_bits(partition.labels.size() / partition.size));
                    for (const auto& [other, others] : local_of) {
                        const int link = add_link(cell, other);
                        ties.push_back({own, others, link});
                    }
                    local_of[cell] = own;
                }
                if (labels.count(cell)) cell = local_of[cell];
            }
            on_local_labels.emplace(automaton, std::move(local));
        }
    }

    // An option that only restricts single cells needs no flag: their candidates say as much.
    void add_flags(const AnyOf& any_of) {
        const auto is_simple = [](const Constraint& part) { return std::holds_alternative<Allowed>(part); };
        const auto is_plain = [&](const auto& option) { return std::all_of(option.begin(), option.end(), is_simple); };
        if (std::all_of(any_of.options.begin(), any_of.options.end(), is_plain)) return;
        if (cell_count() + any_of.options.size() > std::size_t(first_flag + kMostOfEachKind)) return;
        flags[&any_of] = cell_count();
        blank.resize(blank.size() + any_of.options.size(), kOn | kOff);
    }
};

}  // namespace nonet::engine
