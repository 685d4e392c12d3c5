// DigitSet: cells with distinct digits that together hold one of some sets.
#pragma once

#include <memory>
#include <mutex>

#include "distinct_cells.h"
#include "lanes.h"
#include "propagator.h"

namespace nonet::engine {

// Narrows the cells to what the sets allow, and locks each digit that all of those share.
// The sets are read a block at a time, so `sets` needs a block of padding after its end.
template <class Mask>
bool keep_sets(Store<Mask>& store, const int* cells, int count, const Mask* sets, int set_count) {
    constexpr int kMostCells = 8 * sizeof(Mask);
    Mask masks[kMostCells], once = 0, twice = 0, settled = 0;
    Block<Mask> allowed[kMostCells], within[kMostCells], unused{}, fitting{};
    for (int at = 0; at < count; ++at) {
        const Mask mask = masks[at] = store[cells[at]];
        allowed[at] = {};
        twice |= once & mask;
        once |= mask;
        settled |= is_single(mask) ? mask : 0;
    }
    const Mask hidden = once & ~twice;
    for (int first = 0; first < set_count; first += kLanes<Mask>) {
        Block<Mask> set, placed{}, fault;
        NONET_EACH_LANE(lane) set[lane] = sets[first + lane];
        NONET_EACH_LANE(lane)
            fault[lane] =
                (set[lane] & ~once) | all_if<Mask>(Mask(lane) >= Mask(std::min(set_count - first, kLanes<Mask>)));
        // One round of hidden and naked singles within each set.
        for (int at = 0; at < count; ++at) {
            NONET_EACH_LANE(lane) {
                const Mask choices = masks[at] & set[lane], only = choices & hidden;
                const Mask left = within[at][lane] = only | (choices & all_if<Mask>(!only));
                const Mask single = left & all_if<Mask>(is_single(left));
                fault[lane] |= (only & ~single) | (placed[lane] & single) | all_if<Mask>(!left);
                placed[lane] |= single;
            }
        }
        Block<Mask> fits;
        NONET_EACH_LANE(lane) fits[lane] = all_if<Mask>(!fault[lane]);
        NONET_EACH_LANE(lane) fitting[lane] |= fits[lane], unused[lane] |= fits[lane] & ~set[lane];
        for (int at = 0; at < count; ++at) {
            NONET_EACH_LANE(lane) {
                const Mask left = within[at][lane];
                allowed[at][lane] |= left & fits[lane] & (all_if<Mask>(is_single(left)) | ~placed[lane]);
            }
        }
    }
    if (!in_any_lane(fitting)) return false;
    for (int at = 0; at < count; ++at) {
        if (!store.keep(cells[at], in_any_lane(allowed[at]))) return false;
    }
    for (int place : Places(Mask(twice & ~settled & ~in_any_lane(unused)))) {
        if (!store.lock(cells, count, Mask(Word(1) << place))) return false;
    }
    return true;
}

template <class Mask>
class DigitSetPropagator final : public Propagator<Mask> {
  public:
    template <class Set>
    DigitSetPropagator(const Cells& cells, const Set* first, const Set* last)
        : Propagator<Mask>(cells), set_count_(int(last - first)), sets_(set_count_ + kLanes<Mask>) {
        std::copy(first, last, sets_.begin());
        this->cost *= 5 + std::min(set_count_, 1 << 16) / 3;
        this->rerun = Rerun::kOnceFilled;
    }

    bool propagate(Store<Mask>& store) const override {
        return keep_sets(store, this->cells.data(), int(this->cells.size()), sets_.data(), set_count_);
    }

    void explain(Evidence<Mask>& why) const override {
        DistinctCells<Mask> cells(why, this->cells.data(), int(this->cells.size()));
        for (int number = 0; number < set_count_; ++number) cells.rule_out(sets_[number]);
    }

  private:
    int set_count_;
    std::vector<Mask> sets_;
};

// Every set of up to 16 digits, sorted by size and then by total.
class SetsByTotal {
  public:
    static constexpr int kDigits = 16, kTotals = kDigits * (kDigits + 1) / 2 + 1;

    static const SetsByTotal& of(int digit_count) {
        static std::once_flag built[kDigits + 1];
        static const SetsByTotal* tables[kDigits + 1];  // Never freed, as a daemon thread may search past the exit.
        std::call_once(built[digit_count], [&] { tables[digit_count] = new SetsByTotal(digit_count); });
        return *tables[digit_count];
    }

    // The first set of this size with at least this total.
    const std::uint16_t* from(int size, int total) const { return sets_.data() + starts_[size * kTotals + total]; }
    int total(std::uint16_t set) const { return totals_[set]; }

  private:
    explicit SetsByTotal(int digit_count)
        : sets_(1 << digit_count), totals_(sets_.size()), starts_((digit_count + 1) * kTotals + 2) {
        const auto key = [&](std::uint16_t set) { return count_bits(set) * kTotals + totals_[set]; };
        for (std::size_t set = 0; set < sets_.size(); ++set) {
            if (set) totals_[set] = std::uint8_t(totals_[set & (set - 1)] + digit_of(set));
            ++starts_[key(std::uint16_t(set)) + 2];
        }
        for (std::size_t at = 1; at < starts_.size(); ++at) starts_[at] += starts_[at - 1];
        for (std::size_t set = 0; set < sets_.size(); ++set)
            sets_[starts_[key(std::uint16_t(set)) + 1]++] = std::uint16_t(set);
    }

    std::vector<std::uint16_t> sets_;
    std::vector<std::uint8_t> totals_;
    std::vector<int> starts_;
};

}  // namespace nonet::engine
