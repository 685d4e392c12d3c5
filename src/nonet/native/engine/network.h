// A model as propagators, wired to their cells. It never changes, so any number of searches can share it.
#pragma once

#include <map>

#include "area.h"
#include "houses.h"
#include "implied.h"
#include "logic.h"
#include "regions.h"
#include "sum.h"
#include "tables.h"

namespace nonet::engine {

template <class Mask>
class Network {
  public:
    explicit Network(const Model& model)
        : links(model), wiring(links.cell_count), digit_count(model.digit_count), cell_count(model.cell_count), grid_count(model.grid_count) {
        full_houses.reserve(model.houses.size()), propagators.reserve(model.constraints.size() + 2);
        const auto is_full = [&](const Cells& house) { return int(house.size()) == digit_count; };
        std::copy_if(model.houses.begin(), model.houses.end(), std::back_inserter(full_houses), is_full);
        connect_peers(model);
        for (const auto& [pair, link] : links.of_pair) {
            propagators.push_back(std::make_unique<Link<Mask>>(pair.first, pair.second, link, wiring.sees.has(pair.first, pair.second)));
        }
        for (const Constraint& constraint : model.constraints) propagators.push_back(propagator_for(constraint));
        ImpliedSums(model).for_each(full_houses, [&](const Constraint& sum) { propagators.push_back(sum_for(sum)); });
        add_houses(model);
        std::stable_sort(propagators.begin(), propagators.end(), [](auto& one, auto& other) { return one->cost + one->delay < other->cost + other->delay; });
        connect_watchers();
    }

    Links links;
    Wiring wiring;
    int digit_count, cell_count, grid_count;  // The model's, without the links.
    Cells labels;                             // They follow from the links, and so make poor guesses.
    std::vector<Cells> full_houses;
    std::vector<std::unique_ptr<Propagator<Mask>>> propagators;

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
        propagators.push_back(std::make_unique<LockedCandidates<Mask>>(full_houses, model.cell_count));
        auto singles = std::make_unique<HiddenSingles<Mask>>(full_houses, digit_count, wiring);
        // On a smaller board they save no more than they cost.
        if (digit_count > 9) propagators.push_back(std::make_unique<HiddenPairs<Mask>>(*singles));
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

    std::unique_ptr<Propagator<Mask>> propagator_for(const Constraint& constraint) {
        const Cells& cells = constraint.cells;
        switch (constraint.kind) {
            case Kind::kRestriction:
                return std::make_unique<Restriction<Mask>>(cells[0], constraint.masks->at(0));
            case Kind::kPair: {
                const bool differ = wiring.sees.has(cells[0], cells[1]);
                auto& relation = relations_[{constraint.masks, differ}];
                if (!relation) relation = Relation<Mask>::of(*constraint.masks, differ);
                return std::make_unique<Pair<Mask>>(cells, relation);
            }
            case Kind::kDigitSets:
                return std::make_unique<DigitSets<Mask>>(cells, constraint.masks->data(), constraint.masks->data() + constraint.masks->size());
            case Kind::kPresence:
                return std::make_unique<Presence<Mask>>(constraint, full_houses);
            case Kind::kEquation:
                return sum_for(constraint);
            case Kind::kDiagram:
                return std::make_unique<Diagram<Mask>>(cells, constraint.layers);
            case Kind::kChoice:
                return choice_for(constraint);
            case Kind::kArea:
                return std::make_unique<Area<Mask>>(constraint);
            case Kind::kRegions:
                labels.insert(labels.end(), cells.begin() + cells.size() / 2, cells.end());
                return std::make_unique<Regions<Mask>>(constraint, links, digit_count, wiring.sees);
            case Kind::kRunLengths:
                return std::make_unique<RunLengths<Mask>>(constraint, links);
            default:
                return std::make_unique<Conditional<Mask>>(constraint, propagator_for(constraint.parts[0]));
        }
    }

    std::unique_ptr<Propagator<Mask>> choice_for(const Constraint& choice) {
        std::vector<typename Choice<Mask>::Option> options(choice.options.size());
        for (std::size_t at = 0; at < options.size(); ++at) {
            for (const Constraint& part : choice.options[at]) options[at].push_back(propagator_for(part));
        }
        return std::make_unique<Choice<Mask>>(std::move(options));
    }

    // A plain cage needs only its sets of digits, unless those are many.
    std::unique_ptr<Propagator<Mask>> sum_for(const Constraint& equation) {
        constexpr int kMostSets = 64;
        const Cells& cells = equation.cells;
        const int size = int(cells.size());
        bool is_cage = digit_count <= SetsByTotal::kDigits && size <= digit_count && size > 0;
        is_cage = is_cage && equation.total >= 0 && equation.total < SetsByTotal::kTotals;
        for (int at = 0; is_cage && at < size; ++at) {
            const auto is_seen = [&](int other) { return wiring.sees.has(cells[at], other); };
            is_cage = equation.numbers[at] == 1 && std::all_of(cells.begin(), cells.begin() + at, is_seen);
        }
        if (is_cage) {
            const SetsByTotal& table = SetsByTotal::of(digit_count);
            const auto *first = table.from(size, int(equation.total)), *last = table.from(size, int(equation.total) + 1);
            if (last - first <= kMostSets) return std::make_unique<DigitSets<Mask>>(cells, first, last);
        }
        return std::make_unique<Sum<Mask>>(equation, digit_count, wiring.sees);
    }

    std::map<std::pair<std::shared_ptr<const std::vector<Word>>, bool>, std::shared_ptr<const Relation<Mask>>> relations_;
};

}  // namespace nonet::engine
