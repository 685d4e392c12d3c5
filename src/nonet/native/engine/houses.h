// What follows from full houses. That no digit repeats is the Store's own job.
#pragma once

#include <numeric>

#include "lanes.h"
#include "store.h"

namespace nonet::engine {

// In a full house every digit has a place, and a digit with one place goes there. Each lane takes one house.
template <class Mask>
class HiddenSingles final : public Propagator<Mask> {
  public:
    // Lays out the wiring's copies: for each block of houses, their first cells, then their second, and so on.
    HiddenSingles(std::vector<Cells> houses, int digit_count, Wiring& wiring)
        : Propagator<Mask>(Cells(wiring.cell_count)), houses_(std::move(houses)), size_(digit_count) {
        std::iota(this->cells.begin(), this->cells.end(), 0);
        while (houses_.size() % kLanes<Mask>) houses_.push_back(houses_.back());
        std::vector<int> counts(wiring.cell_count);
        for (const Cells& house : houses_) {
            for (int cell : house) ++counts[cell];
        }
        wiring.copies.make_room(counts);
        for (std::size_t first = 0; first < houses_.size(); first += kLanes<Mask>) {
            for (int at = 0; at < size_ * kLanes<Mask>; ++at) {
                const int cell = houses_[first + at % kLanes<Mask>][at / kLanes<Mask>];
                wiring.copies.item(cell, --counts[cell]) = wiring.cell_count + wiring.copy_count++;
            }
        }
        this->cost = wiring.copy_count / 6, this->is_house_rule = true;
        this->delay = 10 - this->cost;
    }

    bool propagate(Store<Mask>& store) const override { return !failing_house(store); }

    const Cells& culprits(Store<Mask>& store) const override {
        const Cells* house = failing_house(store);
        return house ? *house : this->cells;
    }

  private:
    const Cells* failing_house(Store<Mask>& store) const {
        const Mask every_digit = Mask(low_bits(size_)), *copies = store.masks.data() + this->cells.size();
        for (std::size_t first = 0; first < houses_.size(); first += kLanes<Mask>) {
            Block<Mask> once{}, not_hidden{}, news;  // `not_hidden` has the digits that are fixed or have two places.
            for (int at = 0; at < size_; ++at, copies += kLanes<Mask>) {
                NONET_EACH_LANE(lane) {
                    not_hidden[lane] |= copies[lane] & (once[lane] | all_if<Mask>(is_single(copies[lane])));
                    once[lane] |= copies[lane];
                }
            }
            NONET_EACH_LANE(lane) news[lane] = every_digit & ~not_hidden[lane];
            if (!in_any_lane(news)) continue;
            unsigned lanes = 0;
            for (int lane = 0; lane < kLanes<Mask>; ++lane) lanes |= unsigned(news[lane] != 0) << lane;
            for (int lane : Places(lanes)) {
                const Cells& house = houses_[first + lane];
                if (once[lane] != every_digit || !place(store, house, news[lane])) return &house;
            }
        }
        return nullptr;
    }

    static bool place(Store<Mask>& store, const Cells& house, Mask hidden) {
        Word holders = 0;
        for (std::size_t at = 0; at < house.size(); ++at) holders |= Word((store[house[at]] & hidden) != 0) << at;
        for (int at : Places(holders)) {
            const Mask only = store[house[at]] & hidden;
            if (!is_single(only) || !store.keep(house[at], only)) return false;
        }
        return true;
    }

    std::vector<Cells> houses_;
    int size_;
};

// Two lists of cells hold the same digits. For the rest of two crossing houses, that gives locked candidates.
template <class Mask>
class LockedCandidates final : public Propagator<Mask> {
  public:
    // The first half of the cells is one list, and the second half the other.
    explicit LockedCandidates(Cells cells) : Propagator<Mask>(std::move(cells)) {
        this->delay = 290;  // It seldom finds what others would not.
        this->rerun = Rerun::kNever, this->is_house_rule = true;
    }

    bool propagate(Store<Mask>& store) const override {
        const std::size_t half = this->cells.size() / 2;
        Mask first = 0, second = 0;
        for (std::size_t at = 0; at < half; ++at) first |= store[this->cells[at]], second |= store[this->cells[half + at]];
        if (first == second) return true;
        return std::all_of(this->cells.begin(), this->cells.end(), [&](int cell) { return store.keep(cell, first & second); });
    }
};

}  // namespace nonet::engine
