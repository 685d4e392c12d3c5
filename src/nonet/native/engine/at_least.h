// AtLeast: each of some digits is in so many of the cells, or more.
#pragma once

#include <optional>
#include <set>

#include "model.h"
#include "propagator.h"

namespace nonet::engine {

// If the demands use up all the cells, they are exact. The full houses through those cells then have the other copies
// of each digit outside them. For fewer cells than a house has, that says too little to be worth its time.
inline std::optional<AtLeast> outside_of(const AtLeast& inside, const std::vector<Cells>& full_houses,
                                         int digit_count) {
    std::int64_t room = inside.cells.size(), house_count = 0;
    for (const auto& demand : inside.demands) room -= std::min<std::int64_t>(demand.times, room + 1);
    if (room || int(inside.cells.size()) <= digit_count) return {};
    std::multiset<int> left(inside.cells.begin(), inside.cells.end());
    std::set<int> covered;
    AtLeast outside;
    for (const Cells& house : full_houses) {
        const auto meets = [&](const auto& cells) {
            return std::any_of(house.begin(), house.end(), [&](int cell) { return cells.count(cell); });
        };
        if (!meets(left) || meets(covered)) continue;
        covered.insert(house.begin(), house.end()), ++house_count;
        for (int cell : house) {
            if (left.count(cell) == 1)
                left.erase(cell);
            else
                outside.cells.push_back(cell);
        }
    }
    if (!left.empty()) return {};
    for (const auto& [digit, times] : inside.demands) {
        if (times < house_count) outside.demands.push_back({digit, house_count - times});
    }
    return outside;
}

template <class Mask>
class AtLeastPropagator final : public Propagator<Mask> {
  public:
    AtLeastPropagator(const AtLeast& at_least, const std::vector<Cells>& houses) : Propagator<Mask>(at_least.cells) {
        const std::int64_t out_of_reach = at_least.cells.size() + 1;
        for (const auto& [digit, times] : at_least.demands) {
            demands_.push_back({Mask(Word(1) << (digit - 1)), int(std::min(times, out_of_reach))});
        }
        if (std::any_of(demands_.begin(), demands_.end(), [](Demand demand) { return demand.times > 2; }))
            split_by_houses(houses);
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
        int open_places = 0;
        for (int cell : cells) open_places += store[cell] & unmet && !is_single(store[cell]);
        if (open_places <= missing && !(open_places == missing && keep_where_possible(store, unmet))) return false;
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

    // One digit has too few places, or else the digits that are asked for cannot all be had.
    void explain(Evidence<Mask>& why) const override {
        Mask cited = 0;
        for (const auto [bit, times] : demands_) {
            const auto has_it = [&, bit = bit](int cell) { return why.now(cell) & bit; };
            const auto may_hold_it = [&](const Cells& part) { return std::any_of(part.begin(), part.end(), has_it); };
            auto places = std::count_if(this->cells.begin(), this->cells.end(), has_it);
            for (const auto& split : splits_)
                places = std::min(places, std::count_if(split.begin(), split.end(), may_hold_it));
            cited |= bit;
            if (places >= times) continue;
            cited = bit;
            break;
        }
        for (int cell : this->cells) why.cite(cell, cited);
    }

  private:
    struct Demand {
        Mask bit;
        int times;
    };

    // Splits the cells among houses that share none of them: by rows, by columns and by boxes, on most boards.
    void split_by_houses(const std::vector<Cells>& houses) {
        constexpr std::size_t kMostSplits = 4;
        const std::set<int> cells(this->cells.begin(), this->cells.end());
        if (cells.size() < this->cells.size()) return;
        std::set<int> left;
        const auto close = [&] {
            for (int cell : left) splits_.back().push_back({cell});
        };
        for (const Cells& house : houses) {
            Cells part;
            std::copy_if(house.begin(), house.end(), std::back_inserter(part),
                         [&](int cell) { return cells.count(cell); });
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
        const auto places = [&](const Cells& part) {
            return std::count_if(part.begin(), part.end(), [&](int cell) { return store[cell] & bit; });
        };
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

}  // namespace nonet::engine
