// Digits that must be present, constraints that hold only under conditions, and choices among constraints.
#pragma once

#include <set>

#include "model.h"
#include "store.h"

namespace nonet::engine {

template <class Mask>
class Presence final : public Propagator<Mask> {
  public:
    Presence(const Constraint& presence, const std::vector<Cells>& houses) : Propagator<Mask>(presence.cells) {
        for (std::size_t at = 0; at < presence.numbers.size(); at += 2) {
            const Mask bit = Mask(Word(1) << (presence.numbers[at] - 1));
            const int times = int(std::min<std::int64_t>(presence.numbers[at + 1], presence.cells.size() + 1));
            demands_.push_back({bit, times});
        }
        if (std::any_of(demands_.begin(), demands_.end(), [](Demand demand) { return demand.times > 2; })) split_by(houses);
        this->cost *= (4 + int(splits_.size())) * int(demands_.size()) + 1;
    }

    bool propagate(Store<Mask>& store) const override {
        const Cells& cells = this->cells;
        Mask unmet = 0, absent = 0;
        int missing = 0;
        for (const auto [bit, times] : demands_) {
            int places = 0, held = 0;
            for (int cell : cells) places += (store[cell] & bit) != 0, held += store[cell] == bit;
            if (held >= times) continue;
            if (places <= times) return places == times && keep_where_possible(store, bit);
            unmet |= bit, missing += times - held;
            absent |= held ? 0 : bit;
        }
        int helpers = 0;
        for (int cell : cells) helpers += store[cell] & unmet && !is_single(store[cell]);
        if (helpers <= missing && !(helpers == missing && keep_where_possible(store, unmet))) return false;
        for (const auto& split : splits_) {
            for (const Demand demand : demands_) {
                if (demand.bit & unmet && !fits(store, split, demand.bit, demand.times)) return false;
            }
        }
        for (int place : Places(absent)) {
            if (!store.lock(cells.data(), int(cells.size()), Mask(Word(1) << place))) return false;
        }
        return true;
    }

  private:
    struct Demand {
        Mask bit;
        int times;
    };

    // Splits the cells among houses that share none of them: by rows, by columns and by boxes, on most boards.
    void split_by(const std::vector<Cells>& houses) {
        constexpr std::size_t kMostSplits = 4;
        const std::set<int> cells(this->cells.begin(), this->cells.end());
        if (cells.size() < this->cells.size()) return;
        std::set<int> left;
        const auto close = [&] {
            for (int cell : left) splits_.back().push_back({cell});
        };
        for (const Cells& house : houses) {
            Cells part;
            std::copy_if(house.begin(), house.end(), std::back_inserter(part), [&](int cell) { return cells.count(cell); });
            if (!std::all_of(part.begin(), part.end(), [&](int cell) { return left.count(cell); })) {
                if (splits_.size() == kMostSplits) break;
                close(), splits_.emplace_back(), left = cells;
            }
            for (int cell : part) left.erase(cell);
            if (!part.empty()) splits_.back().push_back(part);
        }
        close();
    }

    // Each part holds the digit at most once. If just enough of them can, each of those does.
    static bool fits(Store<Mask>& store, const std::vector<Cells>& split, Mask bit, int times) {
        const auto places = [&](const Cells& part) { return std::count_if(part.begin(), part.end(), [&](int cell) { return store[cell] & bit; }); };
        const auto possible = std::count_if(split.begin(), split.end(), places);
        if (possible != times) return possible > times;
        for (const Cells& part : split) {
            const auto count = places(part);
            if (count > 1 && !store.lock(part.data(), int(part.size()), bit)) return false;
            for (int cell : part) {
                if (count == 1 && store[cell] & bit) store.keep(cell, bit);
            }
        }
        return true;
    }

    bool keep_where_possible(Store<Mask>& store, Mask digits) const {
        const auto keep = [&](int cell) { return !(store[cell] & digits) || store.keep(cell, digits); };
        return std::all_of(this->cells.begin(), this->cells.end(), keep);
    }

    std::vector<Demand> demands_;
    std::vector<std::vector<Cells>> splits_;
};

template <class Mask>
class Conditional final : public Propagator<Mask> {
  public:
    Conditional(const Constraint& conditional, std::unique_ptr<Propagator<Mask>> then)
        : Propagator<Mask>(conditional.cells), conditions_(conditional.masks->begin(), conditional.masks->end()), then_(std::move(then)) {
        this->cells.insert(this->cells.end(), then_->cells.begin(), then_->cells.end());
        this->cost += then_->cost + 20;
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
    std::unique_ptr<Propagator<Mask>> then_;
};

// Each option is tried on a copy of the candidates. A digit stays if some option leaves it.
template <class Mask>
class Choice final : public Propagator<Mask> {
  public:
    using Option = std::vector<std::unique_ptr<Propagator<Mask>>>;

    explicit Choice(std::vector<Option> options) : Propagator<Mask>({}), options_(std::move(options)) {
        Cells& cells = this->cells;
        std::int64_t cost = 0;
        for (const Option& option : options_) {
            cost += 60;
            for (const auto& part : option) cells.insert(cells.end(), part->cells.begin(), part->cells.end()), cost += part->cost;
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
            for (std::size_t at = 0; at < cells.size(); ++at) unsupported |= store[cells[at]] & ~(left[at] |= trial[cells[at]]);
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
        return std::all_of(option.begin(), option.end(), [&](auto& part) { return part->propagate(trial) && trial.clear_peers(clash, work); });
    }

    std::vector<Option> options_;
};

}  // namespace nonet::engine
