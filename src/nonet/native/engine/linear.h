// Linear: a weighted sum has a given total.
//
// The cells are split into parts of equal weight and distinct digits. Bounds give each part a range of totals.
// Where that range has few sets of digits, the part's totals are those of the sets that fit; the totals that
// the other parts can complete then decide which sets stay.
#pragma once

#include <numeric>

#include "model.h"
#include "digit_set.h"
#include "sum_evidence.h"

namespace nonet::engine {

template <class Mask>
class LinearPropagator final : public Propagator<Mask> {
  public:
    LinearPropagator(const Linear& linear, int digit_count, const BitMatrix& sees)
        : Propagator<Mask>({}), total_(linear.total) {
        if constexpr (kHasSets) table_ = &SetsByTotal::of(digit_count);
        split_into_parts(linear, sees);
        this->cost = 8 * int(this->cells.size()) + 20 * int(parts_.size());
        this->rerun = Rerun::kOnceFilled;
    }

    bool propagate(Store<Mask>& store) const override {
        OpenPart* const parts = store.template scratch<OpenPart>(parts_.size());
        int count = 0, start = 0;
        std::int64_t rise = total_, fall = -total_;  // How far the sum must be above its least, and below its most.
        for (const Part& part : parts_) {
            OpenPart& open = parts[count];
            int fixed = 0;
            if (!open.gather(store, &this->cells[start], part.size, fixed)) return false;
            start += part.size;
            open.weight = part.weight;
            rise -= part.weight * (fixed + (part.weight > 0 ? open.least : open.most));
            fall += part.weight * (fixed + (part.weight > 0 ? open.most : open.least));
            count += open.size > 0;
        }
        if (rise < 0 || fall < 0) return false;
        for (OpenPart* open = parts; open != parts + count; ++open) {
            if (!open->find_totals(store, rise, fall, table_)) return false;
        }
        if (count > 1 && rise < 64 && !keep_completable(parts, count, int(rise))) return false;
        return std::all_of(parts, parts + count, [&](OpenPart& open) { return open.narrow(store, table_); });
    }

    void explain(Evidence<Mask>& why) const override { explain_sum(why, this->cells.data(), parts_, total_, table_); }

  private:
    static constexpr bool kHasSets = sizeof(Mask) == 2;
    static constexpr int kMostSets = 24, kMostSetsScanned = 100;

    // The open cells of a part.
    struct OpenPart {
        std::int64_t weight;
        int size, cells[8 * sizeof(Mask)];
        Mask digits, lowest_set, highest_set;
        int least, most;  // What the cells can add up to.
        int low, high;    // What the rest of the sum lets them add up to.
        Word totals;      // Bit k is the total low + k. Beyond 64 totals, only the bounds count.
        int set_count;    // -1 if there are too many to list.
        Mask sets[kHasSets ? kMostSets + kLanes<Mask> : 1];
        Word before;  // Bit k: the parts before this one can together be k above their least.

        bool gather(const Store<Mask>& store, const int* all, int count, int& fixed) {
            size = least = most = digits = lowest_set = highest_set = 0;
            for (int at = 0; at < count; ++at) {
                const Mask mask = store[all[at]];
                const bool is_open = !is_single(mask);
                cells[size] = all[at];
                size += is_open;
                digits |= is_open ? mask : 0;
                fixed += is_open ? 0 : digit_of(mask);
            }
            // Each cell takes its lowest candidate, or else the next free digit. Likewise from the top.
            for (int at = 0; at < size; ++at) {
                const Mask mask = store[cells[at]];
                const Mask above = digits & ~lowest_set & Mask(-lowest_bit(mask));
                const Mask below = digits & ~highest_set & Mask(~Word(0) >> (63 - highest_place(mask)));
                if (!above || !below) return false;
                lowest_set |= lowest_bit(above), least += digit_of(above);
                highest_set |= Mask(Word(1) << highest_place(below)), most += highest_place(below) + 1;
            }
            return true;
        }

        bool find_totals(const Store<Mask>& store, std::int64_t rise, std::int64_t fall, const SetsByTotal* table) {
            if (weight < 0) std::swap(rise, fall);
            if (const std::int64_t step = std::abs(weight); step > 1) rise /= step, fall /= step;
            low = int(std::max<std::int64_t>(least, most - fall));
            high = int(std::min<std::int64_t>(most, least + rise));
            if (low > high) return false;
            totals = low_bits(high - low + 1);
            set_count = -1;
            if (size == 1) return (totals &= Word(digits) >> (low - 1));
            if constexpr (kHasSets) {
                const Mask *set = table->from(size, low), *const end = table->from(size, high + 1);
                if (end - set > kMostSetsScanned || high - low >= 64) return true;
                int within = 0;
                for (; set != end && within < kMostSets; ++set) sets[within] = *set, within += !(*set & ~digits);
                if (set != end) return true;
                set_count = 0, totals = 0;
                for (int number = 0; number < within; ++number) {
                    bool fits = true;
                    for (int at = 0; at < size; ++at) fits &= (store[cells[at]] & sets[number]) != 0;
                    totals |= Word(fits) << (table->total(sets[number]) - low);
                    sets[set_count] = sets[number], set_count += fits;
                }
            }
            return totals;
        }

        // How far above its least the part's weighted total is, at this bit of `totals`.
        int rise_at(int place) const {
            return int(weight > 0 ? weight * (low + place - least) : weight * (low + place - most));
        }

        bool narrow(Store<Mask>& store, const SetsByTotal* table) {
            if (size == 1) return store.keep(cells[0], Mask(totals << (low - 1)));
            if (set_count >= 0) {
                int kept = 0;
                for (int number = 0; number < set_count; ++number) {
                    sets[kept] = sets[number], kept += totals >> (table->total(std::uint16_t(sets[number])) - low) & 1;
                }
                return keep_sets(store, cells, size, sets, kept);
            }
            // One digit can be no higher than the others, at their lowest, leave room for.
            const int top = highest_place(lowest_set) + 1 + high - least, bottom = digit_of(highest_set) - (most - low);
            const Mask allowed = Mask(digits_between(bottom, top));
            return std::all_of(cells, cells + size, [&](int cell) { return store.keep(cell, allowed); });
        }
    };

    // Keeps those totals of each part with which all the parts can be exactly `rise` above their least.
    static bool keep_completable(OpenPart* parts, int count, int rise) {
        Word reached = 1;
        for (OpenPart* open = parts; open != parts + count - 1; ++open) {
            open->before = std::exchange(reached, 0);
            for (int place : Places(open->totals)) reached |= open->before << open->rise_at(place);
        }
        parts[count - 1].before = reached;
        Word wanted = Word(1) << rise;
        for (OpenPart* open = parts + count; open-- != parts;) {
            Word earlier = 0, kept = 0;
            for (int place : Places(open->totals)) {
                const Word starts = open->before & wanted >> open->rise_at(place);
                earlier |= starts, kept |= Word(starts != 0) << place;
            }
            open->totals = kept, wanted = earlier;
        }
        return wanted;
    }

    // Greedily: each part starts from the first cell left, and grows by the candidate that sees most of the others.
    void split_into_parts(const Linear& linear, const BitMatrix& sees) {
        const Cells& all = linear.cells;
        this->cells.reserve(all.size());
        parts_.reserve(all.size());
        // The places in `all` that no part has yet, of which the first `joinable` could join the part in hand.
        Cells left(all.size());
        std::iota(left.begin(), left.end(), 0);
        while (!left.empty()) {
            auto chosen = std::min_element(left.begin(), left.end());
            parts_.push_back({linear.weights[*chosen], 0});
            for (auto joinable = left.end(); joinable != left.begin();) {
                const int cell = all[*chosen];
                this->cells.push_back(cell);
                const auto count = joinable - left.begin() - 1;
                left.erase(chosen);
                if (++parts_.back().size == 8 * sizeof(Mask)) break;
                const auto can_join = [&](int other) {
                    return linear.weights[other] == parts_.back().weight && sees.has(cell, all[other]);
                };
                joinable = std::partition(left.begin(), left.begin() + count, can_join);
                std::sort(left.begin(), joinable);
                std::ptrdiff_t most_seen = -1;
                for (auto other = left.begin(); other != joinable && most_seen + 1 < joinable - left.begin(); ++other) {
                    const auto seen = std::count_if(left.begin(), joinable,
                                                    [&](int third) { return sees.has(all[*other], all[third]); });
                    if (seen > most_seen) most_seen = seen, chosen = other;
                }
            }
        }
    }

    std::int64_t total_;
    std::vector<Part> parts_;  // Their cells follow one another in `cells`.
    const SetsByTotal* table_ = nullptr;
};

}  // namespace nonet::engine
