// What the engine's constraints mean, with nothing of its propagators.
#pragma once

#include <set>

#include "model.h"

namespace nonet::engine {

using Digits = std::vector<std::uint8_t>;

template <class IsInside>
int size_if_connected(const Neighbours& neighbours, IsInside is_inside) {
    Cells inside, reached;
    for (int place = 0; place < int(neighbours.size()); ++place) {
        if (is_inside(place)) inside.push_back(place);
    }
    if (!inside.empty()) reached.push_back(inside[0]);
    for (std::size_t at = 0; at < reached.size(); ++at) {
        for (int other : neighbours[reached[at]]) {
            if (is_inside(other) && !std::count(reached.begin(), reached.end(), other)) reached.push_back(other);
        }
    }
    return reached.size() == inside.size() ? int(inside.size()) : 0;
}

// Judges a full grid straight from each constraint's meaning.
struct Judge {
    const Digits& grid;

    Word bit(int cell) const { return Word(1) << (grid[cell] - 1); }

    bool all_hold(const std::vector<Constraint>& constraints) const {
        return std::all_of(constraints.begin(), constraints.end(),
                           [&](const Constraint& one) { return std::visit(*this, one); });
    }

    bool operator()(const Allowed& allowed) const { return bit(allowed.cell) & allowed.mask; }
    bool operator()(const Table& table) const { return bit(table.second) & table.partners->at(grid[table.first] - 1); }

    bool operator()(const DigitSet& digit_set) const {
        Word seen = 0;
        for (int cell : digit_set.cells) seen |= bit(cell);
        return count_bits(seen) == int(digit_set.cells.size()) &&
               std::count(digit_set.sets.begin(), digit_set.sets.end(), seen);
    }

    bool operator()(const AtLeast& at_least) const {
        for (const AtLeast::Demand& demand : at_least.demands) {
            const auto has_it = [&](int cell) { return grid[cell] == demand.digit; };
            if (std::count_if(at_least.cells.begin(), at_least.cells.end(), has_it) < demand.times) return false;
        }
        return true;
    }

    bool operator()(const Linear& linear) const {
        std::int64_t total = 0;
        for (std::size_t at = 0; at < linear.cells.size(); ++at) total += linear.weights[at] * grid[linear.cells[at]];
        return total == linear.total;
    }

    bool operator()(const Automaton& automaton) const {
        std::set<std::uint32_t> nodes{0};
        for (int cell : automaton.cells) {
            const std::set<std::uint32_t> before = std::exchange(nodes, {});
            for (const Edge& edge : automaton.layers->edges) {
                if (before.count(edge.before) && edge.digits & bit(cell)) nodes.insert(edge.after);
            }
        }
        return nodes.count(std::uint32_t(automaton.layers->exits.size() - 2));
    }

    bool operator()(const If& implication) const {
        return !std::all_of(implication.conditions.begin(), implication.conditions.end(), *this) ||
               std::visit(*this, *implication.then);
    }

    bool operator()(const AnyOf& any_of) const {
        return std::any_of(any_of.options.begin(), any_of.options.end(),
                           [&](const auto& option) { return all_hold(option); });
    }

    bool operator()(const Connected& connected) const {
        return size_if_connected(connected.neighbours,
                                 [&](int at) { return bit(connected.cells[at]) & connected.mask; });
    }

    bool operator()(const Partition& partition) const {
        const int members = int(partition.members.size());
        for (int label = 1; label * partition.size <= members; ++label) {
            const auto is_inside = [&](int at) { return grid[partition.labels[at]] == label; };
            Word seen = 0;
            for (int at = 0; at < members; ++at) seen |= is_inside(at) ? bit(partition.members[at]) : 0;
            if (size_if_connected(partition.neighbours, is_inside) != partition.size ||
                count_bits(seen) != partition.size)
                return false;
        }
        return true;
    }

    bool operator()(const Runs& runs) const {
        std::int64_t total = 0;
        for (const Cells& arm : runs.arms) {
            total += std::find_if(arm.begin(), arm.end(), [&](int cell) { return grid[cell] != grid[runs.origin]; }) -
                     arm.begin();
        }
        return total == grid[runs.counter] + runs.offset;
    }
};

inline bool solves(const Model& model, const Digits& grid) {
    for (const Cells& house : model.houses) {
        std::set<int> digits;
        for (int cell : house) digits.insert(grid[cell]);
        if (digits.size() < house.size()) return false;
    }
    return Judge{grid}.all_hold(model.constraints);
}

inline std::vector<Digits> by_brute_force(const Model& model) {
    std::vector<Digits> solutions;
    for (Digits digits(model.cell_count, 1);;) {
        if (solves(model, digits)) solutions.push_back(digits);
        int cell = 0;
        while (cell < model.cell_count && digits[cell] == model.digit_count) digits[cell++] = 1;
        if (cell == model.cell_count) return solutions;
        ++digits[cell];
    }
}

}  // namespace nonet::engine
