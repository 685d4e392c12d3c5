// If and AnyOf: the constraints that hold other constraints.
#pragma once

#include "hidden_cells.h"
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
        this->cost += int(conditions.size()) + then_->cost + 20, this->delay = then_->delay;
    }

    bool propagate(Store<Mask>& store) const override {
        int doubtful = -1;
        for (int at = 0; at < int(conditions_.size()); ++at) {
            const Mask mask = store[this->cells[at]];
            if (!(mask & conditions_[at])) return true;
            if (mask & ~conditions_[at] && std::exchange(doubtful, at) >= 0) return true;
        }
        if (doubtful < 0) return then_->propagate(store);
        return then_->propagate(store.trial_of(then_->cells)) ||
               store.keep(this->cells[doubtful], Mask(~conditions_[doubtful]));
    }

    void explain(Evidence<Mask>& why) const override {
        for (std::size_t at = 0; at < conditions_.size(); ++at) why.cite(this->cells[at], Mask(~conditions_[at]));
        then_->explain(why);
    }

  private:
    std::vector<Mask> conditions_;
    PropagatorPtr<Mask> then_;
};

// Each option is tried on a copy of its cells. A digit stays if some option leaves it.
// With flags, an option that is on must hold, one that is off does not count, and one that fails is turned off.
template <class Mask>
class AnyOfPropagator final : public Propagator<Mask> {
  public:
    using Parts = std::vector<PropagatorPtr<Mask>>;

    // The flags follow one another. -1 if there are none.
    AnyOfPropagator(std::vector<Parts> options, int first_flag) : Propagator<Mask>({}) {
        std::int64_t cost = 0;
        for (Parts& parts : options) {
            Cells cells;
            cost += 20;
            for (const auto& part : parts)
                cells.insert(cells.end(), part->cells.begin(), part->cells.end()), cost += part->cost + part->delay;
            options_.push_back(
                {std::move(parts), without_repeats(std::move(cells)), first_flag < 0 ? -1 : first_flag++});
            if (first_flag >= 0) this->cells.push_back(options_.back().flag);
            this->cells.insert(this->cells.end(), options_.back().cells.begin(), options_.back().cells.end());
        }
        this->cells = without_repeats(std::move(this->cells));
        this->cost = 10 + int(this->cells.size()), this->delay = int(std::min<std::int64_t>(cost, 1 << 26));
    }

    bool propagate(Store<Mask>& store) const override {
        Store<Mask>& trial = store.trial_of(this->cells);
        bool is_any_on = false;
        for (const Option& option : options_) {
            if (option.flag < 0 || store[option.flag] != kOn) continue;
            is_any_on = true, store.cause.detail = int(&option - options_.data()) + 1;
            const auto copy_back = [&](int cell) { return store.keep(cell, trial[cell]); };
            if (!holds(option, trial) || !std::all_of(option.cells.begin(), option.cells.end(), copy_back))
                return false;
        }
        return is_any_on || narrow_to_options(store, trial);
    }

    // The detail is 1 more than the option that failed, or 0 if all that are not off did.
    void explain(Evidence<Mask>& why) const override {
        if (options_.empty()) return;
        if (options_[0].flag >= 0 && why.detail) {
            const Option& option = options_[why.detail - 1];
            return why.cite_all(option.flag), explain(option, why);
        }
        for (const Option& option : options_) {
            if (option.flag >= 0 && why.now(option.flag) == kOff) {
                why.cite_all(option.flag);
                continue;
            }
            Store<Mask>& trial = why.trial();
            for (int cell : option.cells) trial.masks[cell] = why.wide(cell);
            if (holds(option, trial)) explain(option, why);
        }
    }

  private:
    struct Option {
        Parts parts;
        Cells cells;
        int flag;
    };

    bool narrow_to_options(Store<Mask>& store, Store<Mask>& trial) const {
        // The candidates that no option has left so far.
        Literal<Mask>*const doubts = store.template scratch<Literal<Mask>>(this->cells.size()), *last = nullptr;
        for (const Option& option : options_) {
            if (option.flag >= 0 && store[option.flag] == kOff) continue;
            if (holds(option, trial)) {
                if (!last) {
                    last = doubts;
                    for (int cell : option.cells) *last++ = {store[cell], cell};
                    if (option.flag >= 0) *last++ = {kOff, option.flag};
                }
                Literal<Mask>* kept = doubts;
                for (Literal<Mask>* doubt = doubts; doubt != last; ++doubt) {
                    *kept = *doubt, kept->digits &= doubt->cell == option.flag ? kOff : ~trial[doubt->cell];
                    kept += kept->digits != 0;
                }
                if ((last = kept) == doubts) return true;
            } else if (option.flag >= 0) {
                store.cause.detail = int(&option - options_.data()) + 1, store.keep(option.flag, kOff);
            }
            for (int cell : option.cells) trial.masks[cell] = store[cell];
        }
        store.cause.detail = 0;
        return last && std::all_of(doubts, last,
                                   [&](Literal<Mask> doubt) { return store.keep(doubt.cell, Mask(~doubt.digits)); });
    }

    static Cells without_repeats(Cells cells) {
        std::sort(cells.begin(), cells.end());
        cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
        return cells;
    }

    static bool holds(const Option& option, Store<Mask>& trial) {
        return std::all_of(option.parts.begin(), option.parts.end(),
                           [&](auto& part) { return trial.work += part->cost + 10, part->propagate(trial); });
    }

    static void explain(const Option& option, Evidence<Mask>& why) {
        if (option.parts.size() == 1) return option.parts[0]->explain(why);
        for (const auto& part : option.parts) {
            Store<Mask>& trial = why.trial_of(part->cells);
            if (!part->propagate(trial)) return part->explain(why);
        }
        why.cite_needed(option.cells, [&](Store<Mask>& trial) { return !holds(option, trial); });
    }

    std::vector<Option> options_;
};

}  // namespace nonet::engine
