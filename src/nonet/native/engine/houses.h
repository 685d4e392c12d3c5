// What follows from full houses. That no digit repeats is the Store's own job.
#pragma once

#include <numeric>

#include "distinct_cells.h"
#include "lanes.h"
#include "propagator.h"

namespace nonet::engine {

// In a full house every digit has a place, and a digit with one place goes there. Each lane takes one house.
template <class Mask>
class HiddenSingles final : public Propagator<Mask> {
  public:
    // Lays out `Wiring::copies` so that a vector reads one cell of each house in a block: all their first cells, then
    // all their second, and so on.
    // The houses must outlive it.
    HiddenSingles(const std::vector<Cells>& houses, int cell_count, Word digits, Wiring& wiring)
        : Propagator<Mask>(Cells(cell_count)),
          first_copy(wiring.cell_count),
          size_(count_bits(digits)),
          digits_(Mask(digits)) {
        std::iota(this->cells.begin(), this->cells.end(), 0);
        houses_.reserve(houses.size() + kLanes<Mask>);
        for (const Cells& house : houses) houses_.push_back(&house);
        std::vector<int> counts(wiring.cell_count);
        for (const Cells& house : houses) {
            for (int cell : house) ++counts[cell];
        }
        wiring.first_copies.reserve(counts.size());
        std::vector<int> more(counts.size());
        for (int cell = 0; cell < wiring.cell_count; ++cell) {
            wiring.first_copies.push_back({cell, cell, cell});
            wiring.has_more_copies |= (more[cell] = std::max(counts[cell] - 3, 0)) > 0;
        }
        wiring.more_copies.make_room(more);
        for (int number = 0; number < int(houses.size()); ++number) {
            int copy = first_copy + number / kLanes<Mask> * kLanes<Mask> * size_ + number % kLanes<Mask>;
            for (int cell : houses[number]) {
                const int at = --counts[cell];
                (at < 3 ? wiring.first_copies[cell][at] : wiring.more_copies.item(cell, at - 3)) = copy;
                copy += kLanes<Mask>;
            }
        }
        // The lanes that are left over keep every digit in every cell, from which nothing follows.
        while (houses_.size() % kLanes<Mask>) houses_.push_back(houses_.back());
        wiring.copy_count = int(houses_.size()) * size_;
        this->cost = wiring.copy_count / 6, this->is_house_rule = this->explains_quickly = true;
        this->delay = 10 - this->cost;
    }

    bool propagate(Store<Mask>& store) const override { return place_all(store); }

    // The detail is a house, and the digit that has no other place in it.
    void explain(Evidence<Mask>& why) const override {
        const Mask bit = Mask(Word(1) << why.detail % kMostDigits);
        for (int cell : *houses_[why.detail / kMostDigits]) why.cite(cell, bit);
    }

    const int first_copy;

    // In the order of the copies, and padded to whole blocks.
    const std::vector<const Cells*>& houses() const { return houses_; }

    const Cells& culprits(Store<Mask>& store) const override { return *houses_[store.cause.detail / kMostDigits]; }

  private:
    bool place_all(Store<Mask>& store) const {
        const Mask every_digit = digits_, *copies = store.masks.data() + first_copy;
        for (std::size_t first = 0; first < houses_.size(); first += kLanes<Mask>) {
            // `not_hidden` has the digits that are fixed or have two places.
            Block<Mask> once{}, not_hidden{}, unplaced;
            for (int at = 0; at < size_; ++at, copies += kLanes<Mask>) {
                NONET_EACH_LANE(lane) {
                    not_hidden[lane] |= copies[lane] & (once[lane] | all_if<Mask>(is_single(copies[lane])));
                    once[lane] |= copies[lane];
                }
            }
            NONET_EACH_LANE(lane) unplaced[lane] = every_digit & ~not_hidden[lane];
            if (!in_any_lane(unplaced)) continue;
            unsigned lanes = 0;
            for (int lane = 0; lane < kLanes<Mask>; ++lane) lanes |= unsigned(unplaced[lane] != 0) << lane;
            for (int lane : Places(lanes)) {
                const int house = int(first) + lane;
                if (const Mask missing = every_digit & ~once[lane]) return note(store, house, missing), false;
                if (!place(store, house, unplaced[lane])) return false;
            }
        }
        return true;
    }

    static void note(Store<Mask>& store, int house, Mask digits) {
        store.cause.detail = house * kMostDigits + lowest_place(digits);
    }

    bool place(Store<Mask>& store, int number, Mask hidden) const {
        const Cells& house = *houses_[number];
        Word holders = 0;
        for (std::size_t at = 0; at < house.size(); ++at) holders |= Word((store[house[at]] & hidden) != 0) << at;
        for (int at : Places(holders)) {
            for (Mask only = store[house[at]] & hidden; only; only &= only - 1) {
                if (note(store, number, only), !store.keep(house[at], lowest_bit(only))) return false;
            }
        }
        return true;
    }

    std::vector<const Cells*> houses_;
    int size_;
    Mask digits_;
};

// Two digits with the same two places in a full house fill both. It reads the copies of HiddenSingles.
template <class Mask>
class HiddenPairs final : public Propagator<Mask> {
  public:
    explicit HiddenPairs(const HiddenSingles<Mask>& singles)
        : Propagator<Mask>(singles.cells), houses_(singles.houses()), first_copy_(singles.first_copy) {
        this->cost = 3 * singles.cost, this->is_house_rule = this->explains_quickly = true;
        this->delay = 200 - this->cost;  // Before locked candidates.
        this->rerun = Rerun::kNever;
    }

    bool propagate(Store<Mask>& store) const override {
        const Mask* copies = store.masks.data() + first_copy_;
        for (std::size_t first = 0; first < houses_.size(); first += kLanes<Mask>) {
            const Mask* const end = copies + houses_[first]->size() * kLanes<Mask>;
            Block<Mask> once{}, twice{}, more{}, paired{}, paired_twice{}, crowded{};
            for (const Mask* masks = copies; masks != end; masks += kLanes<Mask>) {
                NONET_EACH_LANE(lane)
                    more[lane] |= twice[lane] & masks[lane], twice[lane] |= once[lane] & masks[lane],
                        once[lane] |= masks[lane];
            }
            // A pair is worth filling if its digits have two places each, share both (`paired_twice`), and one of
            // those cells still has a third candidate (`crowded`).
            for (; copies != end; copies += kLanes<Mask>) {
                NONET_EACH_LANE(lane) {
                    const Mask rare = copies[lane] & twice[lane] & ~more[lane],
                               together = rare & ~all_if<Mask>(is_single(rare));
                    paired_twice[lane] |= paired[lane] & together, paired[lane] |= together;
                    crowded[lane] |= together & ~all_if<Mask>(is_single(Mask(copies[lane] & (copies[lane] - 1))));
                }
            }
            for (int lane = 0; lane < kLanes<Mask>; ++lane) {
                const Mask digits = paired_twice[lane] & crowded[lane];
                store.cause.detail = int(first) + lane;
                if (!is_single(digits) && !fill(store, *houses_[first + lane], digits)) return false;
            }
        }
        return true;
    }

    const Cells& culprits(Store<Mask>& store) const override { return *houses_[store.cause.detail]; }

    void explain(Evidence<Mask>& why) const override {
        const Cells& house = *houses_[why.detail];
        DistinctCells<Mask>(why, house.data(), int(house.size())).rule_out(Mask(low_bits(house.size())));
    }

  private:
    // None of the `digits` has more than two places.
    static bool fill(Store<Mask>& store, const Cells& house, Mask digits) {
        int holders[kMostDigits + 1], count = 0;
        for (int cell : house) holders[count] = cell, count += !is_single(Mask(store[cell] & digits));
        for (int one = 0; one < count; ++one) {
            for (int other = 0; other < one; ++other) {
                const Mask both = store[holders[one]] & store[holders[other]] & digits;
                if (is_single(both)) continue;
                if (count_bits(both) > 2 || !store.keep(holders[one], both) || !store.keep(holders[other], both))
                    return false;
            }
        }
        return true;
    }

    std::vector<const Cells*> houses_;
    int first_copy_;
};

// Where two full houses cross, the rest of one holds the same digits as the rest of the other.
template <class Mask>
class LockedCandidates final : public Propagator<Mask> {
  public:
    LockedCandidates(const std::vector<Cells>& houses, int cell_count) : Propagator<Mask>(Cells(cell_count)) {
        std::iota(this->cells.begin(), this->cells.end(), 0);
        BitMatrix holds(int(houses.size()), cell_count);
        for (std::size_t number = 0; number < houses.size(); ++number) {
            for (int cell : houses[number]) holds.set(int(number), cell);
        }
        rests_.reserve(8 * cell_count);
        for (int first = 0; first < int(houses.size()); ++first) {
            for (int second = 0; second < first; ++second) {
                if (!cross(holds[first], holds[second], holds.words())) continue;
                const std::size_t start = rests_.size();
                rests_.push_back(0);
                add_rest(houses[first], holds, second), add_rest(houses[second], holds, first);
                rests_[start] = int(rests_.size() - start) / 2;
            }
        }
        this->cost = int(rests_.size()) / 2 + 1;
        this->delay = 300 - this->cost;  // It seldom finds what others would not.
        this->is_house_rule = this->explains_quickly = true;
    }

    bool propagate(Store<Mask>& store) const override {
        for (const int *rest = rests_.data(), *const last = rest + rests_.size(); rest != last;) {
            const int length = *rest++;
            Mask first = 0, second = 0;
            for (int at = 0; at < length; ++at) first |= store[rest[at]], second |= store[rest[length + at]];
            const int *const start = rest, *const end = rest += 2 * length;
            if (first == second) continue;
            store.cause.detail = int(start - rests_.data());
            if (!std::all_of(start, end, [&](int cell) { return store.keep(cell, first & second); })) return false;
        }
        return true;
    }

    const Cells& culprits(Store<Mask>& store) const override {
        const int* const start = &rests_[store.cause.detail];
        store.suspects.assign(start, start + 2 * start[-1]);
        return store.suspects;
    }

    // The other rest lacks the digits that were struck.
    void explain(Evidence<Mask>& why) const override {
        const int *rest = &rests_[why.detail], length = rest[-1];
        if (std::count(rest, rest + length, why.cell)) rest += length;
        const Mask struck = why.now(why.cell);
        for (int at = 0; at < length; ++at) why.cite(rest[at], struck);
        why.cite_all(why.cell);
    }

  private:
    // Whether they share two cells or more.
    static bool cross(const Word* first, const Word* second, int words) {
        int shared = 0;
        for (int word = 0; word < words; ++word) {
            const Word both = first[word] & second[word];
            shared += (both != 0) + !is_single(both);
        }
        return shared > 1;
    }

    void add_rest(const Cells& house, const BitMatrix& holds, int other) {
        for (int cell : house) {
            if (!holds.has(other, cell)) rests_.push_back(cell);
        }
    }

    Cells rests_;  // For each crossing: how many cells each house has outside the other, and then those cells.
};

}  // namespace nonet::engine
