// A search that learns a clause from each conflict. It looks for one solution within a branch.
#pragma once

#include "analysis.h"

namespace nonet::engine {

enum class Pause { kSolution, kExhausted, kOutOfWork };

// Level 0 has the facts, which hold in every branch, and level 1 the branch. So clauses outlive their branch.
template <class Mask>
class Learner {
  public:
    using Lit = Literal<Mask>;

    Learner(const Network<Mask>& network, const std::vector<Mask>& facts, Counters& counters)
        : network_(network),
          cells_(network.wiring.cell_count),
          digits_(network.wiring.digit_count),
          counters_(counters),
          store_(network.wiring, counters.work, Store<Mask>::Mode::kRecording),
          clauses_(cells_),
          analysis_(network, store_, clauses_),
          activity_(cells_ * digits_),
          top_activity_(cells_),
          at_conflict_(cells_) {
        std::copy(facts.begin(), facts.end(), store_.masks.begin());
        store_.wake_all();
    }

    // Short clauses for other learners on the same facts, and theirs for this one. Each ends with an empty literal.
    std::vector<Lit> outbox, inbox;
    bool is_sharing = false;

    // Until there are conflicts to go by, guesses go to the cells with the highest of these.
    void suggest(const std::vector<float>& by_cell) {
        const float top = *std::max_element(by_cell.begin(), by_cell.end());
        for (int cell = 0; cell < cells_; ++cell)
            std::fill_n(&activity_[cell * digits_], digits_, top_activity_[cell] = by_cell[cell] / top + 1e-9f);
    }

    void add_facts(const std::vector<Mask>& facts) {
        jump_to(0);
        for (int cell = 0; cell < cells_; ++cell) is_hopeless_ |= !store_.keep(cell, facts[cell]);
    }

    // Goes on where it was if the branch is the same.
    void start(const Mask* branch) {
        if (!branch_.empty() && std::equal(branch_.begin(), branch_.end(), branch)) return;
        branch_.assign(branch, branch + cells_);
        jump_to(0);
    }

    Pause run(std::int64_t work_limit) {
        const auto by_clauses = [&] { return clauses_.propagate(store_); };
        while (!is_hopeless_) {
            const Outcome outcome = network_.settle(store_, counters_, work_limit, by_clauses);
            if (outcome == Outcome::kUnfinished) return Pause::kOutOfWork;
            if (outcome == Outcome::kConflict) {
                if (!learn()) break;
            } else if (!store_.level) {
                if (!enter_branch()) break;
            } else if (clauses_.are_too_many()) {
                jump_to(0);
                is_hopeless_ = !clauses_.reduce(store_, conflicts_);
            } else if (is_time_to_restart()) {
                restart();
            } else if (!guess()) {
                return Pause::kSolution;
            }
        }
        return jump_to(0), Pause::kExhausted;
    }

    const Mask* solution() const { return store_.masks.data(); }
    std::int64_t conflicts() const { return conflicts_; }
    const Analysis<Mask>& analysis() const { return analysis_; }

    float activity(int cell) const { return top_activity_[cell] / increment_; }

  private:
    static constexpr int kFewestConflictsARestart = 20, kMostGlueShared = 5;
    static constexpr float kFading = 1.04f;

    void open_level() { starts_.push_back(store_.time()), ++store_.level, store_.cause = {}; }

    void jump_to(int level) {
        if (level >= store_.level) return;
        store_.rewind(starts_[level]), store_.calm(), clauses_.rewind(starts_[level]);
        starts_.resize(store_.level = level);
    }

    bool enter_branch() {
        store_.clear_trail(), clauses_.rewind(0), analysis_.set_root();
        open_level();
        for (int cell = 0; cell < cells_; ++cell) {
            if (!store_.keep(cell, branch_[cell])) return false;
        }
        return true;
    }

    // When the latest clauses are worse than usual, the guesses have gone astray.
    bool is_time_to_restart() const {
        const std::int64_t since = conflicts_ - last_restart_;
        return since >= kFewestConflictsARestart && (recent_glue_ > usual_glue_ || !inbox.empty());
    }

    void restart() {
        last_restart_ = conflicts_;
        jump_to(inbox.empty());
        for (const Lit *first = inbox.data(), *last = first; last != inbox.data() + inbox.size(); ++last) {
            if (last->digits) continue;
            is_hopeless_ |= !clauses_.adopt(store_, std::exchange(first, last + 1), last, last->cell + 1, conflicts_);
        }
        inbox.clear();
    }

    // False if the conflict refutes the branch.
    bool learn() {
        ++counters_.conflicts, ++conflicts_;
        is_hopeless_ = !store_.level;
        if (store_.level <= 1) return false;
        std::copy_n(store_.masks.begin(), cells_, at_conflict_.begin());
        if (!analysis_.run(starts_, 1, conflicts_)) return false;
        const std::vector<Lit>& clause = analysis_.clause;
        const int glue = analysis_.glue;
        bump();
        recent_glue_ += (glue - recent_glue_) / 32;
        usual_glue_ += (glue - usual_glue_) / std::min<std::int64_t>(conflicts_, 4096);
        if (is_sharing && glue <= kMostGlueShared)
            outbox.insert(outbox.end(), clause.begin(), clause.end()), outbox.emplace_back(0, glue);
        jump_to(analysis_.level);
        if (clause.size() > 1)
            store_.cause = {Cause::kClause,
                            clauses_.add(clause.data(), clause.data() + clause.size(), glue, conflicts_)};
        return store_.keep(clause[0].cell, clause[0].digits);
    }

    // Each conflict weighs a little more than the one before, so that old ones fade.
    void bump() {
        for (const Lit& cited : analysis_.involved) {
            // If all of a cell's other digits are cited, it is the one digit that matters.
            const Mask held = at_conflict_[cited.cell];
            const bool is_held = is_single(held) && cited.digits == (analysis_.root(cited.cell) ^ held);
            float& top = top_activity_[cited.cell];
            for (int place : Places(is_held ? held : cited.digits))
                top = std::max(top, activity_[cited.cell * digits_ + place] += increment_);
        }
        if ((increment_ *= kFading) < 1e20f) return;
        for (auto* activities : {&activity_, &top_activity_}) {
            for (float& activity : *activities) activity = std::max(activity / 1e20f, 1e-10f);
        }
        increment_ /= 1e20f;
    }

    // Fixes the candidate that has had most to do with recent conflicts. False if every cell is fixed already.
    bool guess() {
        int chosen = -1, digit = 0;
        float best = 0;
        for (int cell = 0; cell < cells_; ++cell) {
            const float appeal = is_single(store_[cell]) ? 0 : network_.appeal[cell];
            if (top_activity_[cell] * appeal <= best) continue;
            for (int place : Places(store_[cell])) {
                const float score = activity_[cell * digits_ + place] * appeal;
                if (score > best) best = score, chosen = cell, digit = place;
            }
        }
        counters_.work += 4 * cells_;
        if (chosen < 0) return false;
        ++counters_.guesses;
        open_level();
        return store_.keep(chosen, Mask(Word(1) << digit));
    }

    const Network<Mask>& network_;
    int cells_, digits_;
    Counters& counters_;
    Store<Mask> store_;
    Clauses<Mask> clauses_;
    Analysis<Mask> analysis_;
    std::vector<Mask> branch_;
    std::vector<int> starts_;                     // The time at which each level above 0 began.
    std::vector<float> activity_, top_activity_;  // Of each candidate, and the highest in each cell.
    std::vector<Mask> at_conflict_;
    float increment_ = 1;
    double recent_glue_ = 0, usual_glue_ = 0;
    std::int64_t conflicts_ = 0, last_restart_ = 0;
    bool is_hopeless_ = false;  // The facts have no solution.
};

}  // namespace nonet::engine
