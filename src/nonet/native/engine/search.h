// A search as callers see it, whatever the width of its masks. It can pause at any moment.
#pragma once

#include "team.h"
#include "validation.h"

namespace nonet::engine {

// One caller uses it at a time.
class AnySearch {
  public:
    virtual ~AnySearch() = default;
    virtual int cell_count() const = 0;
    // A new search on the same constraints.
    virtual std::unique_ptr<AnySearch> twin(Style style) const = 0;
    // Begins on a new puzzle: a digit or 0 for each cell. What was learned from earlier ones is kept.
    virtual void start(const std::uint8_t* givens) = 0;
    // Between `start` and the first `advance`, restricts a cell.
    virtual void keep(int cell, Word digits) = 0;
    // At that time too, promises that every later puzzle will have these restrictions, so that clauses may rest on
    // them.
    virtual void hold() = 0;
    // Drops all that was learned, so that the next search goes as a first one would.
    virtual void forget() = 0;
    // Guesses will try these digits first.
    virtual void prefer(int cell, Word digits) = 0;
    // Searches for about this much work, or until it has the solutions that are wanted, and returns those that it
    // found. If it is to `keep` their grids, that holds for the whole puzzle. Once it has used threads, it goes on
    // doing so.
    virtual Harvest advance(std::int64_t wanted, std::int64_t work, bool keep, int threads) = 0;
    virtual bool has_team() const = 0;
    virtual bool is_exhausted() const = 0;
    virtual Counters counters() const = 0;
};

template <class Mask>
class Search final : public AnySearch {
  public:
    Search(std::shared_ptr<const Network<Mask>> network, Style style)
        : network_(std::move(network)),
          style_(style),
          facts_(network_->hidden.blank.begin(), network_->hidden.blank.end()),
          leader_(*network_, facts_, style) {}

    int cell_count() const override { return network_->cell_count; }
    std::unique_ptr<AnySearch> twin(Style style) const override { return std::make_unique<Search>(network_, style); }

    void start(const std::uint8_t* givens) override {
        std::vector<Mask>& masks = leader_.descent.store.masks;
        std::copy(facts_.begin(), facts_.end(), masks.begin());
        bool is_possible = true;
        for (int cell = 0, count = cell_count(); cell < count; ++cell) {
            require(givens[cell] <= network_->digit_count, "a given is out of range");
            const Mask allowed = givens[cell] ? Mask(Word(1) << (givens[cell] - 1)) : masks[cell];
            is_possible &= (masks[cell] & allowed) != 0, masks[cell] = allowed;
        }
        leader_.start(), leader_.descent.must_backtrack = !is_possible;
        team_.reset(), surplus_ = {}, first_grids_.clear(), found_ = 0, is_over_ = has_begun_ = false;
    }

    void keep(int cell, Word digits) override {
        require(cell >= 0 && cell < cell_count() && !has_begun_, "expected a cell of a search that has not begun");
        leader_.descent.must_backtrack |= !leader_.descent.store.keep(cell, Mask(digits));
    }

    void hold() override {
        require(!has_begun_, "expected a search that has not begun");
        if (leader_.descent.must_backtrack) return;
        std::copy_n(leader_.descent.store.masks.begin(), facts_.size(), facts_.begin());
        if (leader_.learner) leader_.learner->add_facts(facts_);
        for (Worker<Mask>& helper : helpers_) {
            if (helper.learner) helper.learner->add_facts(facts_);
        }
    }

    void forget() override { leader_.forget(); }
    void prefer(int cell, Word digits) override { leader_.descent.preferred.at(cell) = Mask(digits); }

    Harvest advance(std::int64_t wanted, std::int64_t work, bool keep, int threads) override {
        const bool has_extra_cells = network_->grid_count < cell_count();
        if (!std::exchange(has_begun_, true) && has_extra_cells)
            puzzle_.assign(leader_.descent.store.masks.begin(), leader_.descent.store.masks.begin() + facts_.size());
        if (threads > 1 && !team_ && !is_over_) form_team(threads, has_extra_cells && found_ < Team<Mask>::kMostKnown);
        if (team_) return advance_together(wanted, work, keep);
        Harvest harvest;
        const bool remembers = has_extra_cells && found_ < Team<Mask>::kMostKnown;
        is_over_ = leader_.collect(harvest.count, wanted, leader_.counters.work + work,
                                   keep || remembers ? &harvest.grids : nullptr) == Pause::kExhausted;
        found_ += harvest.count;
        if (remembers) first_grids_.insert(first_grids_.end(), harvest.grids.begin(), harvest.grids.end());
        if (!keep) harvest.grids.clear();
        return harvest;
    }

    bool has_team() const override { return team_ != nullptr; }
    bool is_exhausted() const override { return is_over_ && !surplus_.count; }

    Counters counters() const override {
        Counters sum = leader_.counters;
        for (const Worker<Mask>& helper : helpers_) {
            sum.guesses += helper.counters.guesses, sum.conflicts += helper.counters.conflicts;
            sum.work += helper.counters.work, sum.propagations += helper.counters.propagations;
        }
        return sum;
    }

  private:
    void form_team(int threads, bool may_overlap) {
        // A worker may need a copy of the masks for each cell, and room for clauses.
        constexpr std::size_t kMostBytes = 400 << 20, kBytesForClauses = 8 << 20;
        const std::size_t bytes = facts_.size() * leader_.descent.store.masks.size() * sizeof(Mask) + kBytesForClauses;
        threads = int(std::min<std::size_t>(threads, kMostBytes / bytes));
        team_ = std::make_unique<Team<Mask>>(*network_, leader_, puzzle_);
        while (int(helpers_.size()) + 1 < threads) helpers_.emplace_back(*network_, facts_, style_);
        for (int at = 0; at + 1 < threads; ++at)
            helpers_[at].descent.preferred = leader_.descent.preferred, team_->add(helpers_[at]);
        if (may_overlap) team_->allow_overlap(first_grids_);
    }

    // Threads may find more than is wanted. The rest waits for the next call.
    Harvest advance_together(std::int64_t wanted, std::int64_t work, bool keep) {
        if (surplus_.count < wanted && !is_over_) is_over_ = !team_->run(surplus_, wanted, work, keep);
        const std::int64_t count = std::min(surplus_.count, wanted);
        const auto end = surplus_.grids.begin() + std::min<std::size_t>(count * cell_count(), surplus_.grids.size());
        Harvest harvest{count, {surplus_.grids.begin(), end}};
        surplus_.count -= count, surplus_.grids.erase(surplus_.grids.begin(), end);
        return harvest;
    }

    std::shared_ptr<const Network<Mask>> network_;
    Style style_;
    std::vector<Mask> facts_;
    Worker<Mask> leader_;
    std::deque<Worker<Mask>> helpers_;  // They keep their clauses from one puzzle to the next.
    std::unique_ptr<Team<Mask>> team_;
    Harvest surplus_;
    // What a team needs if there are extra cells: the masks at the start, and the first few solutions.
    std::vector<Mask> puzzle_;
    std::vector<std::uint8_t> first_grids_;
    std::size_t found_ = 0;
    bool has_begun_ = false, is_over_ = false;
};

// Narrow masks make a search quicker, and let sums use tables of digit sets.
inline std::unique_ptr<AnySearch> new_search(const Model& model, Style style) {
    Validation::run(model);
    const auto with = [&](auto mask) -> std::unique_ptr<AnySearch> {
        using Mask = decltype(mask);
        return std::make_unique<Search<Mask>>(std::make_shared<Network<Mask>>(model), style);
    };
    return model.digit_count <= 16 ? with(std::uint16_t()) : with(Word());
}

}  // namespace nonet::engine
