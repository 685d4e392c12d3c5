// Explaining why a weighted sum misses its total.
//
// One part at a time gets back all the candidates that it can: all but those with which it would reach a total that
// the other parts could complete.
#pragma once

#include "digit_set.h"

namespace nonet::engine {

// Cells of a sum that have one weight and distinct digits.
struct Part {
    std::int64_t weight;
    int size;
};

// A set of totals, which may have too many: it is exact only for the 64 from `least` up.
struct Totals {
    std::int64_t least = 0, most = 0;
    Word bits = 1;

    bool is_empty() const { return least > most; }
    bool has(std::int64_t total) const {
        return total >= least && total <= most && (total - least >= 64 || bits >> (total - least) & 1);
    }

    // From the bits of totals that start at `first`.
    static Totals of(Word bits, int first) {
        return bits ? Totals{first + lowest_place(bits), first + highest_place(bits), bits >> lowest_place(bits)}
                    : Totals{1, 0, 0};
    }

    Totals operator+(const Totals& other) const {
        Word sums = 0;
        for (int place : Places(other.bits)) sums |= bits << place;
        return {least + other.least, most + other.most, sums};
    }

    Totals operator*(std::int64_t weight) const {
        if (weight == 1) return *this;
        const std::int64_t step = std::abs(weight);
        Word scaled = 0;
        for (std::int64_t at = 0; at <= most - least && at * step < 64; ++at)
            scaled |= Word(has(weight > 0 ? least + at : most - at)) << at * step;
        return {weight * (weight > 0 ? least : most), weight * (weight > 0 ? most : least), scaled};
    }
};

template <class Mask>
class PartEvidence {
  public:
    PartEvidence(Evidence<Mask>& why, const int* cells, int size, const SetsByTotal* table)
        : cells_(why, cells, size), size_(size), table_(table) {}

    Totals totals_now() const {
        if (size_ == 1) return Totals::of(cells_.now[0], 1);
        const Totals range = bounds(cells_.now);
        if (!has_few_sets(range)) return range;
        Word reached = 0;
        for (const auto *set = first_set(range.least), *end = first_set(range.most + 1); set != end; ++set) {
            if (*set & ~cells_.all_now) continue;
            const Word bit = Word(1) << (table_->total(*set) - range.least);
            if (!(reached & bit) && Matching<Mask>(cells_.now, size_, *set).exists) reached |= bit;
        }
        return Totals::of(reached, int(range.least));
    }

    // Cites what keeps the part from each total that `is_barred`, and returns the totals that are left.
    template <class IsBarred>
    Totals avoid(IsBarred is_barred) {
        if (size_ == 1) {
            Mask barred = 0;
            for (int place : Places(Mask(cells_.wide[0]))) barred |= Mask(Word(is_barred(place + 1)) << place);
            cells_.cite(1, barred & cells_.now[0] ? Mask(~Word(0)) : barred);
            return Totals::of(cells_.wide[0], 1);
        }
        const Totals range = bounds(cells_.wide);
        if (!has_few_sets(range)) return avoid_by_bounds(range, is_barred);
        Word allowed = 0, left = 0;
        for (int total = int(range.least); total <= range.most; ++total) {
            if (!is_barred(total)) {
                allowed |= Word(1) << (total - range.least);
                continue;
            }
            for (const auto *set = first_set(total), *end = first_set(total + 1); set != end; ++set)
                cells_.rule_out(*set);
        }
        if (std::equal(cells_.now, cells_.now + size_, cells_.wide)) return totals_now();
        for (int place : Places(allowed)) {
            const auto may_fit = [&](Mask set) { return cells_.may_fit_wide(set); };
            left |= Word(std::any_of(first_set(range.least + place), first_set(range.least + place + 1), may_fit))
                    << place;
        }
        return Totals::of(left, int(range.least));
    }

  private:
    static constexpr int kMostSets = 130;

    const std::uint16_t* first_set(std::int64_t total) const { return table_->from(size_, int(total)); }

    bool has_few_sets(const Totals& range) const {
        return table_ && !range.is_empty() && range.most - range.least < 64 &&
               first_set(range.most + 1) - first_set(range.least) <= kMostSets;
    }

    // Each cell takes its lowest candidate, or else the next free digit. Likewise from the top.
    Totals bounds(const Mask* masks) const {
        Mask digits = 0, lowest = 0, highest = 0;
        for (int at = 0; at < size_; ++at) digits |= masks[at];
        int least = 0, most = 0;
        for (int at = 0; at < size_; ++at) {
            const Mask above = digits & ~lowest & Mask(-lowest_bit(masks[at]));
            const Mask below = digits & ~highest & Mask(~Word(0) >> (63 - highest_place(masks[at])));
            if (!above || !below) return Totals::of(0, 0);
            lowest |= lowest_bit(above), least += digit_of(above);
            highest |= Mask(Word(1) << highest_place(below)), most += highest_place(below) + 1;
        }
        return {least, most, low_bits(most - least + 1)};
    }

    template <class IsBarred>
    Totals avoid_by_bounds(const Totals& widest, IsBarred is_barred) {
        Mask kept[8 * sizeof(Mask)] = {};
        std::copy_n(cells_.now, size_, kept);
        Totals room = bounds(kept);
        bool is_clear = !room.is_empty();
        for (std::int64_t total = room.least; total <= room.most; ++total) is_clear &= !is_barred(total);
        while (is_clear && room.least > widest.least && !is_barred(room.least - 1)) --room.least;
        while (is_clear && room.most < widest.most && !is_barred(room.most + 1)) ++room.most;
        const auto give_back = [&](int at, Mask digits) {
            const Mask before = std::exchange(kept[at], kept[at] | digits);
            const Totals range = bounds(kept);
            if (range.least >= room.least && range.most <= room.most) return true;
            return kept[at] = before, false;
        };
        for (int at = 0; is_clear && at < size_; ++at) {
            if (give_back(at, cells_.wide[at])) continue;
            for (int place : Places(Mask(cells_.wide[at] & ~kept[at]))) give_back(at, Mask(Word(1) << place));
        }
        for (int at = 0; at < size_; ++at) cells_.cite(Word(1) << at, Mask(~kept[at]));
        return bounds(kept);
    }

    DistinctCells<Mask> cells_;
    int size_;
    const SetsByTotal* table_;
};

// The parts' cells follow one another in `cells`.
template <class Mask>
void explain_sum(Evidence<Mask>& why, const int* cells, const std::vector<Part>& parts, std::int64_t total,
                 const SetsByTotal* table) {
    // For each part, what those after it can add up to now.
    Totals* const later = why.template scratch<Totals>(parts.size());
    const int* start = cells;
    for (const Part& part : parts) start += part.size;
    Totals sum;
    for (std::size_t number = parts.size(); number--;) {
        later[number] = sum, start -= parts[number].size;
        if (!number) break;
        PartEvidence<Mask> part(why, start, parts[number].size, table);
        const Totals own = part.totals_now();
        if (own.is_empty()) return void(part.avoid([](std::int64_t) { return true; }));
        sum = sum + own * parts[number].weight;
    }
    Totals earlier;
    for (std::size_t number = 0; number < parts.size(); start += parts[number++].size) {
        const std::int64_t weight = parts[number].weight;
        const Totals others = later[number] + earlier;
        const Totals own =
            PartEvidence<Mask>(why, start, parts[number].size, table).avoid([&](std::int64_t part_total) {
                return others.has(total - weight * part_total);
            });
        if (own.is_empty()) return;
        earlier = earlier + own * weight;
        why.work += 60 * parts[number].size;
    }
}

}  // namespace nonet::engine
