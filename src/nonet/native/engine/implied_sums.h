// The "rule of 45": some full houses have a known total, so the cages in them leave a sum on a few other cells.
#pragma once

#include <map>

#include "full_houses.h"

namespace nonet::engine {

// The same sum with fewer cells: each full house that it mostly covers with one weight is subtracted.
inline Linear without_houses(const Linear& sum, const FullHouses& full) {
    std::map<int, std::int64_t> weights;
    for (std::size_t at = 0; at < sum.cells.size(); ++at) {
        if (std::abs(weights[sum.cells[at]] = sum.weights[at]) > kMostCells) return sum;
    }
    Linear rest{{}, sum.total, {}};
    for (const int least_gain : {kMostDigits, 4, 1}) {
        for (const Cells& house : full.houses) {
            const int size = int(house.size());
            const auto weight_of = [&](int cell) { return weights.count(cell) ? weights[cell] : 0; };
            const auto count = [&](std::int64_t weight) {
                return std::count_if(house.begin(), house.end(), [&](int cell) { return weight_of(cell) == weight; });
            };
            const std::int64_t common = weight_of(house[size / 2]);
            if (count(common) - count(0) < std::min(least_gain, size) || std::abs(common) > kMostCells) continue;
            for (int cell : house) weights[cell] -= common;
            rest.total -= common * full.total;
        }
    }
    for (const auto& [cell, weight] : weights) {
        if (weight) rest.cells.push_back(cell), rest.weights.push_back(weight);
    }
    return rest;
}

class ImpliedSums {
  public:
    ImpliedSums(const Model& model, const FullHouses& full)
        : full_(full), cage_of_(model.cell_count, -1), is_inside_(model.cell_count) {
        cages_.reserve(model.constraints.size());
        for (const Constraint& constraint : model.constraints) {
            if (const auto* linear = std::get_if<Linear>(&constraint)) add_cage(*linear);
        }
        is_covered_ = !std::count(cage_of_.begin(), cage_of_.end(), -1);
    }

    // Calls `take` with each implied sum, which lasts only until the next.
    template <class Take>
    void for_each(Take take) {
        if (cages_.empty()) return;
        // Runs of houses that share no cell: neighbouring rows, columns or boxes.
        for (std::size_t first = 0; first < full_.houses.size(); ++first) {
            for (std::size_t last = first; last < full_.houses.size() && enter(full_.houses[last]); ++last) {
                const std::array<Rest, kWays> left = rests();
                for (int way = 0; way < kWays; ++way) {
                    if (is_worth_stating(left[way], way)) take(stated(left[way], way));
                }
            }
            leave_all();
        }
    }

  private:
    // A cage that straddles the region's edge is kept, which leaves its cells inside (the innies) in the sum, or is
    // subtracted, which leaves those outside (the outies).
    enum Way { kInnies, kOuties, kWhicheverFewer, kWays };
    // Longer sums cost more than they strike out. Where cages cover the board, short ones are plenty.
    static constexpr int kMostCellsLeft[kWays] = {6, 4, 4}, kMostIfCovered[kWays] = {4, 3, 3};

    struct Cage {
        const Linear* sum;
        int size, inside = 0;
        Word key = 0;  // A hash of its cells: the sum of their `key_of`.

        bool is_subtracted(int way) const { return way == kOuties || (way == kWhicheverFewer && 2 * inside > size); }
    };

    // What is left of the region once some cages are subtracted.
    struct Rest {
        int cells, cages_subtracted;
        std::int64_t total;
        Word key;  // Many regions leave the same cells. If two keys collide, only an implied sum is lost.
    };

    static Word key_of(int cell) {
        const Word spread = (cell + 1) * 0x9e3779b97f4a7c15;
        return (spread ^ spread >> 29) * 0xbf58476d1ce4e5b9;
    }

    // Any plain sum will do, as long as it shares no cell with an earlier one.
    void add_cage(const Linear& sum) {
        if (sum.total < 0 || sum.total > kMostCells * kMostDigits) return;
        if (std::any_of(sum.weights.begin(), sum.weights.end(), [](std::int64_t weight) { return weight != 1; }))
            return;
        if (std::any_of(sum.cells.begin(), sum.cells.end(), [&](int cell) { return cage_of_[cell] >= 0; })) return;
        Cage cage{&sum, int(sum.cells.size())};
        for (int cell : sum.cells) cage_of_[cell] = int(cages_.size()), cage.key += key_of(cell);
        cages_.push_back(cage);
    }

    bool enter(const Cells& house) {
        if (std::any_of(house.begin(), house.end(), [&](int cell) { return is_inside_[cell]; })) return false;
        for (int cell : house) {
            is_inside_[cell] = true;
            whole_.key += key_of(cell);
            if (cage_of_[cell] < 0) {
                uncaged_.push_back(cell), ++whole_.cells;
                continue;
            }
            Cage& cage = cages_[cage_of_[cell]];
            if (!cage.inside++) straddling_.push_back(&cage);
        }
        whole_.total += full_.total;
        const auto is_swallowed = [&](const Cage* cage) {
            if (cage->inside == cage->size)
                ++whole_.cages_subtracted, whole_.total -= cage->sum->total, whole_.key -= cage->key;
            return cage->inside == cage->size;
        };
        straddling_.erase(std::remove_if(straddling_.begin(), straddling_.end(), is_swallowed), straddling_.end());
        return true;
    }

    void leave_all() {
        std::fill(is_inside_.begin(), is_inside_.end(), false);
        for (Cage& cage : cages_) cage.inside = 0;
        straddling_.clear(), uncaged_.clear();
        whole_ = {};
    }

    std::array<Rest, kWays> rests() const {
        std::array<Rest, kWays> left{whole_, whole_, whole_};
        for (const Cage* cage : straddling_) {
            for (int way = 0; way < kWays; ++way) {
                // Multiplying by it saves a branch that cannot be predicted.
                const int times = cage->is_subtracted(way);
                left[way].cells += cage->inside + times * (cage->size - 2 * cage->inside);
                left[way].cages_subtracted += times;
                left[way].total -= times * cage->sum->total;
                left[way].key -= times * cage->key;
            }
        }
        return left;
    }

    // With no cell left, a total other than 0 is a contradiction that a search would be slow to find.
    bool is_worth_stating(const Rest& rest, int way) {
        if (!rest.cages_subtracted || rest.cells > (is_covered_ ? kMostIfCovered : kMostCellsLeft)[way]) return false;
        if (!rest.cells) return rest.total != 0;
        const Word key = std::min(rest.key, -rest.key);
        const auto place = std::lower_bound(known_.begin(), known_.end(), key);
        if (place != known_.end() && *place == key) return false;
        known_.insert(place, key);
        return true;
    }

    const Linear& stated(const Rest& rest, int way) {
        terms_.clear();
        for (int cell : uncaged_) terms_.push_back({cell, 1});
        for (const Cage* cage : straddling_) {
            const bool is_subtracted = cage->is_subtracted(way);
            for (int cell : cage->sum->cells) {
                if (bool(is_inside_[cell]) != is_subtracted) terms_.push_back({cell, is_subtracted ? -1 : 1});
            }
        }
        std::sort(terms_.begin(), terms_.end());
        const int sign = terms_.empty() ? 1 : terms_[0].second;
        implied_.total = sign * rest.total;
        implied_.cells.clear(), implied_.weights.clear();
        for (const auto& [cell, weight] : terms_)
            implied_.cells.push_back(cell), implied_.weights.push_back(sign * weight);
        return implied_;
    }

    const FullHouses& full_;
    std::vector<Cage> cages_;
    Cells cage_of_;
    bool is_covered_;
    // The region: a run of houses.
    std::vector<char> is_inside_;
    std::vector<Cage*> straddling_;
    Cells uncaged_;
    Rest whole_{};  // The region less the cages that lie wholly inside. `cells` counts only the uncaged.
    std::vector<std::pair<int, int>> terms_;  // Cells and their weights.
    Linear implied_{};
    std::vector<Word> known_;  // Sorted keys.
};

}  // namespace nonet::engine
