// A libFuzzer target for the engine. Any model, well formed or not, is refused or searched without a fault.
// Every style of search, on one thread or two, finds the same grids, and no explanation rules out a solution.
// Small models are held to brute force, and larger ones to the search that learns nothing.
#include <cmath>
#include <cstdlib>
#include <optional>
#include <random>
#include <stdexcept>

#include "engine_judge.h"
#include "engine_models.h"
#include "search.h"

using namespace nonet::engine;

namespace {

using Solutions = std::optional<std::vector<Digits>>;  // All of them, if brute force can list them.

void expect(bool holds) {
    if (!holds) std::abort();
}

// The grids that a search finds, unless it does not end within this many slices.
std::optional<std::set<Digits>> grids_of(AnySearch& search, const Model& model, int threads, int slices) {
    std::set<Digits> grids;
    search.start(Digits(model.cell_count).data());
    // Short slices at first, so that a team takes over in the middle.
    for (int slice = 0; slice < slices && !search.is_exhausted(); ++slice) {
        const Harvest found = search.advance(1 << slice % 10, 500 << std::min(slice, 10), true, slice ? threads : 1);
        expect(found.grids.size() == std::size_t(found.count * model.cell_count));
        for (auto grid = found.grids.begin(); grid != found.grids.end(); grid += model.cell_count) {
            expect(solves(model, {grid, grid + model.cell_count}));
            expect(grids.emplace(grid, grid + model.grid_count).second);
        }
    }
    return search.is_exhausted() ? std::optional(grids) : std::nullopt;
}

void check_searches(const AnySearch& search, const Model& model, const Solutions& solutions) {
    std::optional<std::set<Digits>> expected;
    if (solutions) {
        expected.emplace();
        for (const Digits& digits : *solutions) expected->emplace(digits.begin(), digits.begin() + model.grid_count);
    }
    for (const Style style : {Style::kPlain, Style::kLearning}) {
        const auto twin = search.twin(style);
        for (const int threads : {1, 2}) {
            const auto grids = grids_of(*twin, model, threads, solutions ? INT32_MAX : 9);
            if (!expected) expected = grids;
            expect(!grids || grids == expected);
        }
    }
}

// Strikes out random candidates, and has each deduction that follows explained, and the failure at the end.
template <class Mask>
class ExplanationCheck {
  public:
    ExplanationCheck(const Model& model, const Solutions& solutions)
        : model_(model),
          solutions_(solutions),
          network_(model),
          blank_(network_.hidden.blank.begin(), network_.hidden.blank.end()) {}

    void run(std::mt19937_64& random) {
        Counters counters;
        Store<Mask> store(network_.wiring, counters.work, Store<Mask>::Mode::kRecording);
        Clauses<Mask> clauses(int(blank_.size()));
        Analysis<Mask> analysis(network_, store, clauses);
        std::copy(blank_.begin(), blank_.end(), store.masks.begin());
        store.wake_all(), analysis.set_root();
        Outcome outcome = Outcome::kSettled;
        for (std::size_t round = 0; round < 2 * blank_.size() && outcome == Outcome::kSettled; ++round) {
            // Many changes at once reach states that propagation would have steered clear of.
            for (int strikes = random() % 2 ? 1 : random() % blank_.size(); strikes--;) {
                const int cell = random() % blank_.size();
                const Mask left = store[cell] & Mask(random());
                store.cause = {}, store.keep(cell, random() % 2 ? left : lowest_bit(left));
            }
            outcome = network_.settle(store, counters, 200'000, [] { return true; });
        }
        Evidence<Mask>& why = analysis.evidence();
        const auto check = [&](const Event<Mask>& event, int time, Mask digits) {
            // Often the last explanation stays cited, as in one conflict, so that the next may lean on it.
            if (random() % 2) why.uncited = blank_, why.cited.clear();
            if (event.cell >= 0) why.uncited[event.cell] = blank_[event.cell] & ~digits;
            analysis.explain(event, time, digits);
            std::vector<Mask> masks = why.uncited;
            if (event.cell >= 0) masks[event.cell] &= digits;
            expect(!has_solution(masks));
        };
        if (outcome == Outcome::kConflict) {
            const int cell = store.emptied;
            check({0, 0, cell, -1, 0, store.cause}, store.time(), cell < 0 ? 0 : blank_[cell]);
        }
        for (int time = store.time(), left = 40; time-- && left;) {
            const Event<Mask> event = store.event(time);
            // Only what was gone by then may stay cited.
            for (std::size_t cell = 0; cell < blank_.size(); ++cell) why.uncited[cell] |= store.before(int(cell), time);
            if (event.cause.kind == Cause::kGuess) continue;
            --left, check(event, time,
                          (event.before ^ event.after) | (blank_[event.cell] & ~event.before & Mask(random())));
        }
    }

  private:
    bool has_solution(const std::vector<Mask>& masks) const {
        if (std::count(masks.begin(), masks.end(), 0)) return false;
        if (solutions_)
            return std::any_of(solutions_->begin(), solutions_->end(),
                               [&](auto& digits) { return fits(digits, masks); });
        Worker<Mask> reference(network_, blank_, Style::kPlain);
        return reference.start(masks), reference.run(50'000) == Pause::kSolution;
    }

    // Whether the masks allow a solution, with the hidden cells that go with it.
    bool fits(const Digits& digits, const std::vector<Mask>& masks) const {
        const Judge judge{digits};
        bool is_allowed = true;
        for (int cell = 0; cell < model_.cell_count; ++cell) is_allowed &= (masks[cell] & judge.bit(cell)) != 0;
        if (!is_allowed) return false;
        for (const auto& [first, second, link] : network_.hidden.ties)
            is_allowed &= (masks[link] & (digits[first] == digits[second] ? kSame : kApart)) != 0;
        for (auto [any_of, flag] : network_.hidden.flags) {
            bool is_any_on = false;
            for (const auto& option : any_of->options) {
                const Mask states = masks[flag++] & (judge.all_hold(option) ? kOn | kOff : kOff);
                is_allowed &= states != 0, is_any_on |= (states & kOn) != 0;
            }
            is_allowed &= is_any_on;
        }
        return is_allowed;
    }

    const Model& model_;
    const Solutions& solutions_;
    const Network<Mask> network_;
    const std::vector<Mask> blank_;
};

template <class Mask>
void check_explanations(const Model& model, const Solutions& solutions, std::mt19937_64 random) {
    ExplanationCheck<Mask> check(model, solutions);
    for (int turn = 0; turn < 4; ++turn) check.run(random);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Model model;
    std::unique_ptr<AnySearch> search;
    try {
        search = new_search(model = Draw(data, size).model(), Style::kMixed);
    } catch (const std::invalid_argument&) {
        return 0;
    }
    Solutions solutions;
    if (std::pow(model.digit_count, model.cell_count) <= 1024) solutions = by_brute_force(model);
    check_searches(*search, model, solutions);
    std::seed_seq seed(data, data + size);
    const auto check = model.digit_count <= 16 ? check_explanations<std::uint16_t> : check_explanations<Word>;
    check(model, solutions, std::mt19937_64(seed));
    return 0;
}
