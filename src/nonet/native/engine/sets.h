// Cells with distinct digits that together hold one of some sets.
#pragma once

#include <memory>
#include <mutex>

#include "store.h"

namespace nonet::engine {

// Narrows the cells to what the sets allow, and locks each digit that all of those share.
template <class Mask>
bool keep_sets(Store<Mask>& store, const int* cells, int count, const Mask* sets, int set_count) {
    Mask masks[kMostDigits], allowed[kMostDigits], within[kMostDigits];
    Mask once = 0, twice = 0, fixed = 0;
    for (int at = 0; at < count; ++at) {
        const Mask mask = masks[at] = store[cells[at]];
        allowed[at] = 0;
        twice |= once & mask;
        once |= mask;
        fixed |= is_single(mask) ? mask : 0;
    }
    const Mask hidden = once & ~twice;
    Mask needed = Mask(~0);
    bool some_fit = false;
    for (const Mask* set = sets; set != sets + set_count; ++set) {
        // One round of hidden and naked singles within the set.
        Mask placed = 0, fault = *set & ~once;
        for (int at = 0; at < count; ++at) {
            const Mask choices = masks[at] & *set, only = choices & hidden;
            const Mask left = within[at] = only ? only : choices, single = is_single(left) ? left : 0;
            fault |= (only & (only - 1)) | (placed & single) | !left;
            placed |= single;
        }
        if (fault) continue;
        for (int at = 0; at < count; ++at) allowed[at] |= within[at] & (is_single(within[at]) ? *set : ~placed);
        needed &= *set;
        some_fit = true;
    }
    if (!some_fit) return false;
    for (int at = 0; at < count; ++at) {
        if (!store.keep(cells[at], allowed[at])) return false;
    }
    for (int place : Places(Mask(needed & ~fixed & twice))) {
        if (!store.lock(cells, count, Mask(Word(1) << place))) return false;
    }
    return true;
}

template <class Mask>
class DigitSets final : public Propagator<Mask> {
  public:
    DigitSets(const Cells& cells, const std::vector<Word>& sets) : Propagator<Mask>(cells), sets_(sets.begin(), sets.end()) {
        this->cost *= 4 + int(std::min<std::size_t>(sets.size(), 1 << 16));
    }

    bool propagate(Store<Mask>& store) const override {
        return keep_sets(store, this->cells.data(), int(this->cells.size()), sets_.data(), int(sets_.size()));
    }

  private:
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
        for (std::size_t set = 0; set < sets_.size(); ++set) sets_[starts_[key(std::uint16_t(set)) + 1]++] = std::uint16_t(set);
    }

    std::vector<std::uint16_t> sets_;
    std::vector<std::uint8_t> totals_;
    std::vector<int> starts_;
};

}  // namespace nonet::engine
