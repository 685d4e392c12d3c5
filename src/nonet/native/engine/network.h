// A model as propagators, wired to their cells. It never changes, so any number of searches can share it.
#pragma once

#include <map>

#include "at_least.h"
#include "connected.h"
#include "houses.h"
#include "implied_sums.h"
#include "linear.h"
#include "logic.h"
#include "long_automaton.h"
#include "partition.h"
#include "runs.h"
#include "table.h"

namespace nonet::engine {

struct Counters {
    std::int64_t work = 0, guesses = 0, conflicts = 0, propagations = 0;
};

enum class Outcome { kSettled, kConflict, kUnfinished };

template <class Mask>
class Network {
  public:
    explicit Network(const Model& model)
        : hidden(model),
          wiring(hidden.cell_count(), std::max(model.digit_count, 2)),
          digit_count(model.digit_count),
          cell_count(model.cell_count),
          grid_count(model.grid_count),
          appeal(hidden.cell_count(), 1),
          full(model) {
        propagators.reserve(model.constraints.size() + 2);
        connect_peers(model);
        for (const auto& [first, second, link] : hidden.ties)
            propagators.push_back(
                std::make_unique<LinkPropagator<Mask>>(first, second, link, wiring.sees.has(first, second)));
        for (const Constraint& constraint : model.constraints) propagators.push_back(propagator_for(constraint));
        for (const Constraint& constraint : model.constraints) {
            if (const auto* sum = std::get_if<Linear>(&constraint)) sums.push_back(*sum);
            if (const auto* at_least = std::get_if<AtLeast>(&constraint)) {
                if (const auto rest = outside_of(*at_least, full.houses, full.size)) propagators.push_back(make(*rest));
            }
        }
        for (const AtLeast& house : full.others) propagators.push_back(make(house));
        ImpliedSums(model, full).for_each([&](const Linear& sum) { propagators.push_back(make(sum)); });
        add_houses(model);
        std::stable_sort(propagators.begin(), propagators.end(),
                         [](auto& one, auto& other) { return one->cost + one->delay < other->cost + other->delay; });
        connect_watchers();
    }

    // Propagates until nothing is left to do, or the work is spent. `first` runs before each propagator: it returns
    // false on a conflict. After a conflict, the store's `cause` is what failed.
    template <class First>
    Outcome settle(Store<Mask>& store, Counters& counters, std::int64_t work_limit, First first) const {
        while (counters.work < work_limit) {
            if (!store.clear_peers() || !first()) return Outcome::kConflict;
            if (store.has_newly_fixed()) continue;
            const int number = store.next_awake();
            if (number < 0) return Outcome::kSettled;
            const Propagator<Mask>& propagator = *propagators[number];
            counters.work += propagator.cost + 15, ++counters.propagations;
            store.cause = {Cause::kPropagator, number}, store.emptied = -1;
            if (!propagator.propagate(store)) return Outcome::kConflict;
            if (store.is_awake(number) && !propagator.must_rerun(store)) store.put_to_sleep(number);
        }
        return Outcome::kUnfinished;
    }

    HiddenCells hidden;
    Wiring wiring;
    int digit_count, cell_count, grid_count;  // The model's, without the hidden cells.
    // A factor on each cell as a guess. It is tiny for the labels of a Partition, since the links decide those.
    std::vector<float> appeal;
    FullHouses full;
    std::vector<Linear> sums;
    std::vector<PropagatorPtr<Mask>> propagators;

  private:
    void connect_peers(const Model& model) {
        BitMatrix& sees = wiring.sees;
        std::vector<Word> members(sees.words());
        for (const Cells& house : model.houses) {
            for (int cell : house) {
                require(!(members[cell / 64] >> cell % 64 & 1), "a cell is listed twice");
                members[cell / 64] |= Word(1) << cell % 64;
            }
            for (int cell : house) {
                for (int word = 0; word < sees.words(); ++word) sees[cell][word] |= members[word];
            }
            for (int cell : house) members[cell / 64] = 0;
        }
        wiring.peers.reserve(model.cell_count, 3 * digit_count * model.cell_count);
        for (int cell = 0; cell < wiring.cell_count; ++cell) {
            sees.clear(cell, cell);
            for (int word = 0; word < sees.words(); ++word) {
                for (int place : Places(sees[cell][word])) wiring.peers.add(64 * word + place);
            }
            wiring.peers.end_cell();
        }
    }

    void add_houses(const Model& model) {
        propagators.push_back(std::make_unique<LockedCandidates<Mask>>(full.houses, model.cell_count));
        auto singles = std::make_unique<HiddenSingles<Mask>>(full.houses, model.cell_count, full.digits, wiring);
        // On a smaller board, hidden pairs save no more than they cost.
        if (digit_count > 9 && full.size == digit_count)
            propagators.push_back(std::make_unique<HiddenPairs<Mask>>(*singles));
        propagators.push_back(std::move(singles));
    }

    void connect_watchers() {
        wiring.propagator_count = int(propagators.size());
        BitMatrix watching(wiring.cell_count, wiring.propagator_count);
        for (int number = 0; number < wiring.propagator_count; ++number) {
            for (int cell : propagators[number]->cells) watching.set(cell, number);
        }
        for (int cell = 0; cell < wiring.cell_count; ++cell) {
            for (int word = 0; word < watching.words(); ++word) {
                if (word < Wiring::kWholeWords) {
                    wiring.first_watchers[cell][word] = watching[cell][word];
                } else if (watching[cell][word]) {
                    wiring.more_watchers.add({word, watching[cell][word]});
                }
            }
            wiring.more_watchers.end_cell();
        }
    }

    PropagatorPtr<Mask> propagator_for(const Constraint& constraint) {
        return std::visit([&](const auto& kind) { return make(kind); }, constraint);
    }

    PropagatorPtr<Mask> make(const Allowed& allowed) { return std::make_unique<AllowedPropagator<Mask>>(allowed); }

    PropagatorPtr<Mask> make(const Table& table) {
        const bool differ = wiring.sees.has(table.first, table.second);
        auto& relation = relations_[{table.partners, differ}];
        if (!relation) relation = Relation<Mask>::of(*table.partners, differ);
        return std::make_unique<TablePropagator<Mask>>(table, relation);
    }

    PropagatorPtr<Mask> make(const DigitSet& digit_set) {
        const Word* const first = digit_set.sets.data();
        return std::make_unique<DigitSetPropagator<Mask>>(digit_set.cells, first, first + digit_set.sets.size());
    }

    PropagatorPtr<Mask> make(const AtLeast& at_least) {
        return std::make_unique<AtLeastPropagator<Mask>>(at_least, full.houses);
    }

    PropagatorPtr<Mask> make(const Automaton& stated) {
        const auto local = hidden.on_local_labels.find(&stated);
        const Automaton& automaton = local == hidden.on_local_labels.end() ? stated : local->second;
        const auto [narrow, is_new] = narrow_layers_.try_emplace(automaton.layers.get());
        if (is_new) narrow->second = NarrowLayers<Mask>::of(*automaton.layers);
        if (!narrow->second) return std::make_unique<AutomatonPropagator<Mask>>(automaton);
        return std::make_unique<LongAutomatonPropagator<Mask>>(automaton, narrow->second, wiring);
    }

    PropagatorPtr<Mask> make(const If& implication) {
        return std::make_unique<IfPropagator<Mask>>(implication.conditions, propagator_for(*implication.then));
    }

    PropagatorPtr<Mask> make(const AnyOf& any_of) {
        std::vector<typename AnyOfPropagator<Mask>::Parts> options(any_of.options.size());
        for (std::size_t at = 0; at < options.size(); ++at) {
            for (const Constraint& part : any_of.options[at]) options[at].push_back(propagator_for(part));
        }
        const auto flags = hidden.flags.find(&any_of);
        return std::make_unique<AnyOfPropagator<Mask>>(std::move(options),
                                                       flags == hidden.flags.end() ? -1 : flags->second);
    }

    PropagatorPtr<Mask> make(const Connected& connected) {
        return std::make_unique<ConnectedPropagator<Mask>>(connected);
    }

    PropagatorPtr<Mask> make(const Partition& partition) {
        for (int cell : partition.labels) appeal[cell] = 1e-6f;
        return std::make_unique<PartitionPropagator<Mask>>(Regions<Mask>(partition, hidden, digit_count, wiring.sees));
    }

    PropagatorPtr<Mask> make(const Runs& runs) { return std::make_unique<RunsPropagator<Mask>>(runs, hidden); }

    PropagatorPtr<Mask> make(const Linear& linear) {
        return int(linear.cells.size()) > full.size ? make_sum(without_houses(linear, full)) : make_sum(linear);
    }

    // A plain cage needs only its sets of digits, unless those are many.
    PropagatorPtr<Mask> make_sum(const Linear& linear) {
        constexpr int kMostSets = 64;
        const Cells& cells = linear.cells;
        const int size = int(cells.size());
        bool is_cage = digit_count <= SetsByTotal::kDigits && size <= digit_count && size > 0;
        is_cage = is_cage && linear.total >= 0 && linear.total < SetsByTotal::kTotals;
        for (int at = 0; is_cage && at < size; ++at) {
            const auto is_seen = [&](int other) { return wiring.sees.has(cells[at], other); };
            is_cage = linear.weights[at] == 1 && std::all_of(cells.begin(), cells.begin() + at, is_seen);
        }
        if (is_cage) {
            const SetsByTotal& table = SetsByTotal::of(digit_count);
            const auto *first = table.from(size, int(linear.total)), *last = table.from(size, int(linear.total) + 1);
            if (last - first <= kMostSets) return std::make_unique<DigitSetPropagator<Mask>>(cells, first, last);
        }
        return std::make_unique<LinearPropagator<Mask>>(linear, digit_count, wiring.sees);
    }

    std::map<std::pair<std::shared_ptr<const Masks>, bool>, std::shared_ptr<const Relation<Mask>>> relations_;
    std::map<const Layers*, std::shared_ptr<const NarrowLayers<Mask>>> narrow_layers_;
};

}  // namespace nonet::engine
