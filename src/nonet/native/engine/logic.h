// If and AnyOf: the constraints that hold other constraints.
#pragma once

#include "model.h"
#include "propagator.h"

namespace nonet::engine {

// With one condition left in doubt, the consequence is tried on a copy. If it fails, that condition is false.
template <class Mask>
class IfPropagator final : public Propagator<Mask> {
  public:
    IfPropagator(const std::vector<Allowed>& conditions, PropagatorPtr<Mask> then)
        : Propagator<Mask>({}), then_(std::move(then)) {
        for (const Allowed& condition : conditions) {
            this->cells.push_back(condition.cell);
            conditions_.push_back(Mask(condition.mask));
        }
        this->cells.insert(this->cells.end(), then_->cells.begin(), then_->cells.end());
        this->cost += int(conditions.size()) + then_->cost + 20;
    }

    bool propagate(Store<Mask>& store) const override {
        int doubtful = -1;
        for (int at = 0; at < int(conditions_.size()); ++at) {
            const Mask mask = store[this->cells[at]];
            if (!(mask & conditions_[at])) return true;
            if (mask & ~conditions_[at] && std::exchange(doubtful, at) >= 0) return true;
        }
        if (doubtful < 0) return then_->propagate(store);
        return then_->propagate(store.trial()) || store.keep(this->cells[doubtful], Mask(~conditions_[doubtful]));
    }

  private:
    std::vector<Mask> conditions_;
    PropagatorPtr<Mask> then_;
};

// Each option is tried on a copy of the candidates. A digit stays if some option leaves it.
template <class Mask>
class AnyOfPropagator final : public Propagator<Mask> {
  public:
    using Option = std::vector<PropagatorPtr<Mask>>;

    explicit AnyOfPropagator(std::vector<Option> options) : Propagator<Mask>({}), options_(std::move(options)) {
        Cells& cells = this->cells;
        std::int64_t cost = 0;
        for (const Option& option : options_) {
            cost += 60;
            for (const auto& part : option)
                cells.insert(cells.end(), part->cells.begin(), part->cells.end()), cost += part->cost;
        }
        this->cost = int(std::min<std::int64_t>(cost, 1 << 26));
        std::sort(cells.begin(), cells.end());
        cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    }

    bool propagate(Store<Mask>& store) const override {
        const Cells& cells = this->cells;
        Mask* const left = store.template scratch<Mask>(cells.size());
        std::fill_n(left, cells.size(), 0);
        bool is_possible = false;
        for (const Option& option : options_) {
            Store<Mask>& trial = store.trial();
            if (!holds(option, trial)) continue;
            Mask unsupported = 0;
            for (std::size_t at = 0; at < cells.size(); ++at)
                unsupported |= store[cells[at]] & ~(left[at] |= trial[cells[at]]);
            if (!unsupported) return true;
            is_possible = true;
        }
        for (std::size_t at = 0; is_possible && at < cells.size(); ++at) is_possible = store.keep(cells[at], left[at]);
        return is_possible;
    }

  private:
    static bool holds(const Option& option, Store<Mask>& trial) {
        std::array<int, 2> clash;
        std::int64_t work = 0;
        return std::all_of(option.begin(), option.end(),
                           [&](auto& part) { return part->propagate(trial) && trial.clear_peers(clash, work); });
    }

    std::vector<Option> options_;
};

}  // namespace nonet::engine
