// The "rule of 45": some full houses have a known total, so the cages in them leave a sum on a few other cells.
#pragma once

#include <set>

#include "model.h"

namespace nonet::engine {

class ImpliedSums {
  public:
    explicit ImpliedSums(const Model& model)
        : model_(model), cage_of_(model.cell_count, -1), is_inside_(model.cell_count) {
        for (const Constraint& constraint : model.constraints) add_cage(constraint);
        if (cages_.empty()) return;
        for (const Cells& house : model.houses) {
            if (int(house.size()) == model.digit_count) houses_.push_back(&house);
        }
        // Runs of houses that share no cell: neighbouring rows, columns or boxes.
        for (std::size_t first = 0; first < houses_.size(); ++first) {
            for (std::size_t last = first; last < houses_.size() && enter(*houses_[last]); ++last) {
                for (int way = 0; way < kWays; ++way) {
                    if (cells_left_[way] <= kMostCellsLeft[way]) derive(way);
                }
            }
            leave_all();
        }
    }

    std::vector<Constraint> equations;

  private:
    // A cage that straddles the region's edge leaves its innies, or is subtracted and leaves its outies.
    enum Way { kInnies, kOuties, kWhicheverFewer, kWays };
    static constexpr int kMostCellsLeft[kWays] = {6, 4, 4};  // Longer sums cost more than they strike out.

    struct Cage {
        const Constraint* equation;
        int size, inside = 0;

        bool is_subtracted(int way) const { return way == kInnies ? inside == size : way == kOuties ? inside > 0 : 2 * inside > size; }
        int cells_left(int way) const { return is_subtracted(way) ? size - inside : inside; }
    };

    // Any plain sum will do, as long as it shares no cell with an earlier one.
    void add_cage(const Constraint& sum) {
        if (sum.kind != Kind::kEquation || sum.total < 0 || sum.total > kMostCells * kMostDigits) return;
        if (std::any_of(sum.numbers.begin(), sum.numbers.end(), [](std::int64_t weight) { return weight != 1; })) return;
        if (std::any_of(sum.cells.begin(), sum.cells.end(), [&](int cell) { return cage_of_[cell] >= 0; })) return;
        for (int cell : sum.cells) cage_of_[cell] = int(cages_.size());
        cages_.push_back({&sum, int(sum.cells.size())});
    }

    bool enter(const Cells& house) {
        if (std::any_of(house.begin(), house.end(), [&](int cell) { return is_inside_[cell]; })) return false;
        for (int cell : house) {
            is_inside_[cell] = true;
            region_.push_back(cell);
            if (cage_of_[cell] < 0) {
                for (int& cells : cells_left_) ++cells;
                continue;
            }
            Cage& cage = cages_[cage_of_[cell]];
            for (int way = 0; way < kWays; ++way) cells_left_[way] -= cage.cells_left(way);
            ++cage.inside;
            for (int way = 0; way < kWays; ++way) cells_left_[way] += cage.cells_left(way);
        }
        return true;
    }

    void leave_all() {
        for (int cell : region_) is_inside_[cell] = false;
        for (Cage& cage : cages_) cage.inside = 0;
        region_.clear();
        cells_left_ = {};
    }

    void derive(int way) {
        const auto takes = [&](const Cage& cage) { return cage.inside && cage.is_subtracted(way); };
        if (std::none_of(cages_.begin(), cages_.end(), takes)) return;
        std::int64_t total = std::int64_t(region_.size()) * (model_.digit_count + 1) / 2;
        terms_.clear();
        for (int cell : region_) {
            if (cage_of_[cell] < 0 || !takes(cages_[cage_of_[cell]])) terms_.push_back({cell, 1});
        }
        for (const Cage& cage : cages_) {
            if (!takes(cage)) continue;
            total -= cage.equation->total;
            for (int cell : cage.equation->cells) {
                if (!is_inside_[cell]) terms_.push_back({cell, -1});
            }
        }
        std::sort(terms_.begin(), terms_.end());
        const int sign = terms_.empty() ? 1 : terms_[0].second;
        for (auto& [cell, weight] : terms_) weight *= sign;
        if ((!total && terms_.empty()) || !known_.insert(terms_).second) return;
        Constraint& equation = equations.emplace_back();
        equation.kind = Kind::kEquation, equation.total = sign * total;
        equation.cells.reserve(terms_.size()), equation.numbers.reserve(terms_.size());
        for (const auto& [cell, weight] : terms_) equation.cells.push_back(cell), equation.numbers.push_back(weight);
    }

    const Model& model_;
    std::vector<const Cells*> houses_;
    std::vector<Cage> cages_;
    Cells cage_of_, region_;
    std::vector<char> is_inside_;
    std::array<int, kWays> cells_left_{};
    std::vector<std::pair<int, int>> terms_;  // Cells and their weights.
    std::set<std::vector<std::pair<int, int>>> known_;
};

}  // namespace nonet::engine
