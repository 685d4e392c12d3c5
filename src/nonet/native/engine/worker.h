// One thread's search. The descent keeps the list of branches. Where it stalls, the learner and the relaxation work on
// the branch that it is in, each for as long as it has lately been worth.
#pragma once

#include "descent.h"
#include "learner.h"
#include "relaxation.h"

namespace nonet::engine {

// A search mixes its methods. The other styles are references for tests: the descent alone, or help from the first
// guess.
enum class Style { kMixed, kPlain, kLearning };

template <class Mask>
class Worker {
  public:
    Worker(const Network<Mask>& network, const std::vector<Mask>& facts, Style style)
        : descent(network, counters), network_(network), facts_(facts), style_(style) {}

    Counters counters;
    Descent<Mask> descent;
    std::unique_ptr<Learner<Mask>> learner;  // Made when it is first needed.

    // Begins on the cells' masks in the descent's store.
    void start() { descent.start(), reset_patience(), is_learning_ = false, weighed_ = 0; }

    void start(const std::vector<Mask>& branch) {
        std::copy(branch.begin(), branch.end(), descent.store.masks.begin());
        start();
    }

    void forget() {
        descent.forget(), learner.reset(), odds_ = kFirstOdds, credit_ = 0, learner_work_ = 0,
                                           work_before_weighing_ = kFirstWorkBeforeWeighing;
    }

    // Searches until the next solution, or until `counters.work` reaches the limit.
    Pause run(std::int64_t work_limit) {
        using Step = typename Descent<Mask>::Step;
        while (counters.work < work_limit) {
            if (is_learning_) {
                if (learn(work_limit)) return Pause::kSolution;
                continue;
            }
            const Step step = descent.step(work_limit);
            if (step == Step::kExhausted) return Pause::kExhausted;
            if (step == Step::kSolved) return found(descent.store.masks.data(), first_outside_grid()), Pause::kSolution;
            if (step == Step::kFailed) weighed_ = std::min(weighed_, descent.guesses.size() - !descent.guesses.empty());
            if (step == Step::kGuessed && is_stalled()) get_help();
        }
        return Pause::kOutOfWork;
    }

    // Runs on, and adds each solution to `count` and to any `grids`, until the count is as wanted.
    Pause collect(std::int64_t& count, std::int64_t wanted, std::int64_t work_limit, std::vector<std::uint8_t>* grids) {
        Pause pause = Pause::kOutOfWork;
        for (; count < wanted && (pause = run(work_limit)) == Pause::kSolution; ++count) {
            if (!grids) continue;
            grids->resize(grids->size() + solution_.size());
            std::transform(solution_.begin(), solution_.end(), grids->end() - solution_.size(), digit_of);
        }
        return pause;
    }

    // Whether it has a branch to spare. Two branches that differ only outside the grid may `overlap` in their grids.
    bool can_split(bool may_overlap) const {
        return !descent.guesses.empty() && (may_overlap || descent.guesses[0].cell < network_.grid_count);
    }

    std::vector<Mask> split() { return is_learning_ = false, weighed_ -= weighed_ > 0, descent.split(); }

  private:
    // The descent is stalled after this much work and this many conflicts without a solution.
    static constexpr int kPatience = 1'200'000, kPatienceInConflicts = 16;
    static constexpr int kShortestTurn = 100'000;
    static constexpr double kFirstOdds = 0.3, kLeastOdds = 1. / 16, kMostOdds = 12, kLongSearch = 2e9;
    static constexpr double kFirstWorkBeforeWeighing = 300'000, kLeastWorkBeforeWeighing = 2000;

    bool is_stalled() const {
        if (style_ != Style::kMixed) return style_ == Style::kLearning;
        return descent.work - work_at_solution_ >= kPatience &&
               descent.conflicts - conflicts_at_solution_ >= kPatienceInConflicts;
    }

    void reset_patience() { paid_work_ = work_at_solution_ = descent.work, conflicts_at_solution_ = descent.conflicts; }

    std::size_t first_outside_grid() const {
        std::size_t first = descent.first_fresh;
        while (first < descent.guesses.size() && descent.guesses[first].cell < network_.grid_count) ++first;
        return first;
    }

    void found(const Mask* solution, std::size_t first_replaced) {
        solution_.assign(solution, solution + network_.cell_count);
        descent.pass(solution_.data(), first_replaced);
        reset_patience();
    }

    void get_help() {
        if (weigh()) return;
        const std::int64_t unpaid = descent.work - std::max<std::int64_t>(paid_work_, work_at_solution_ + kPatience);
        credit_ += odds_ * std::max<std::int64_t>(unpaid, 0), paid_work_ = descent.work;
        if (style_ == Style::kLearning) credit_ = kShortestTurn;
        if (credit_ < kShortestTurn) return;
        if (!learner)
            learner = std::make_unique<Learner<Mask>>(network_, facts_, counters), learner->suggest(descent.activity);
        learner->start(descent.before(descent.first_fresh)), is_learning_ = true;
    }

    // The learner's turn. True if it finds a solution.
    bool learn(std::int64_t work_limit) {
        const std::int64_t before = counters.work;
        const Pause pause = learner->run(std::min(work_limit, before + std::int64_t(credit_) + 1));
        credit_ -= counters.work - before, learner_work_ += counters.work - before;
        is_learning_ = pause == Pause::kOutOfWork && credit_ > 0;
        if (!is_learning_) odds_ = odds();
        if (pause == Pause::kExhausted) descent.abandon(weighed_ = descent.first_fresh);
        if (pause != Pause::kSolution) return false;
        for (int cell = 0; cell < network_.grid_count; ++cell)
            descent.add_activity(cell, odds_ * learner->activity(cell));
        return found(learner->solution(), descent.first_fresh), true;
    }

    // How much work the learner gets for each unit of the descent's. Learning pays where conflicts have short
    // derivations, where those use earlier clauses, and where propagation costs so much that analysis adds little.
    double odds() const {
        const double conflicts = learner->conflicts() + 1., prior = 30;  // In conflicts, with typical figures.
        const double steps = (learner->analysis().steps + 15 * prior) / (conflicts + prior);
        const double reuses = (learner->analysis().clause_steps + 2 * prior) / (conflicts + prior);
        const double cheapness = std::min((descent.work / (descent.conflicts + 1.)) / (learner_work_ / conflicts), 1.);
        const double merit = 500 * cheapness * reuses / (steps * steps);
        // Where it pays, it usually does so soon. In a long search the descent gets half.
        return std::clamp(merit * merit, kLeastOdds, std::clamp(kLongSearch / learner_work_, 1., kMostOdds));
    }

    // Gives the relaxation the first branch that has lasted long enough. True if that changes the guesses.
    bool weigh() {
        if constexpr (sizeof(Mask) == sizeof(Relaxation::Mask)) {
            const std::size_t guess = weighed_ = std::max(weighed_, descent.first_fresh);
            if (guess >= descent.guesses.size()) return false;
            if (style_ == Style::kMixed && descent.work - descent.guesses[guess].work < work_before_weighing_)
                return false;
            if (!relaxation_)
                relaxation_ = std::make_unique<Relaxation>(network_.full, network_.sums, network_.cell_count,
                                                           network_.digit_count);
            std::vector<Mask> masks(descent.before(guess), descent.before(guess) + network_.cell_count);
            if (!relaxation_->narrow(masks.data(), counters.work)) {
                work_before_weighing_ = std::max(kLeastWorkBeforeWeighing, work_before_weighing_ * 0.85);
                return descent.abandon(guess), weighed_ -= weighed_ > 0, true;
            }
            if (!std::equal(masks.begin(), masks.end(), descent.before(guess))) {
                descent.return_to(guess);
                for (int cell = 0; cell < network_.cell_count; ++cell) descent.store.keep(cell, masks[cell]);
                return true;
            }
            ++weighed_, work_before_weighing_ *= 1.03;
        }
        return false;
    }

    const Network<Mask>& network_;
    const std::vector<Mask>& facts_;
    Style style_;
    std::vector<Mask> solution_;
    std::int64_t work_at_solution_ = 0, conflicts_at_solution_ = 0;

    bool is_learning_ = false;
    double odds_ = kFirstOdds, credit_ = 0;  // The learner's turn lasts until its credit, in work, is spent.
    std::int64_t paid_work_ = 0;             // The descent's work that has earned it credit.
    std::int64_t learner_work_ = 0;

    std::unique_ptr<Relaxation> relaxation_;
    std::size_t weighed_ = 0;  // The branches before this guess have been through the relaxation.
    double work_before_weighing_ = kFirstWorkBeforeWeighing;
};

}  // namespace nonet::engine
