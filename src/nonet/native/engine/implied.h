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
            for (std::size_t last = first; last < houses_.size() && enter(*houses_[last]); ++last) derive();
            leave_all();
        }
    }

    std::vector<Constraint> equations;

  private:
    // Longer sums cost more than they save.
    static constexpr int kMostInnies = 6, kMostOuties = 4, kMostMixed = 4;

    struct Cage {
        const Constraint* equation;
        int inside = 0;
    };

    // Any plain sum will do, as long as it shares no cell with an earlier one.
    void add_cage(const Constraint& sum) {
        if (sum.kind != Kind::kEquation || sum.total < 0 || sum.total > kMostCells * kMostDigits) return;
        if (std::any_of(sum.numbers.begin(), sum.numbers.end(), [](std::int64_t weight) { return weight != 1; })) return;
        if (std::any_of(sum.cells.begin(), sum.cells.end(), [&](int cell) { return cage_of_[cell] >= 0; })) return;
        for (int cell : sum.cells) cage_of_[cell] = int(cages_.size());
        cages_.push_back({&sum});
    }

    bool enter(const Cells& house) {
        if (std::any_of(house.begin(), house.end(), [&](int cell) { return is_inside_[cell]; })) return false;
        for (int cell : house) {
            is_inside_[cell] = true;
            region_.push_back(cell);
            if (cage_of_[cell] >= 0) ++cages_[cage_of_[cell]].inside; else ++uncaged_;
        }
        return true;
    }

    void leave_all() {
        for (int cell : region_) is_inside_[cell] = false;
        for (Cage& cage : cages_) cage.inside = 0;
        region_.clear();
        uncaged_ = 0;
    }

    // The innies alone, the outies alone, and whichever is fewer for each cage.
    void derive() {
        derive(kMostInnies, [](int inside, int size) { return inside == size; });
        derive(kMostOuties, [](int inside, int) { return inside > 0; });
        derive(kMostMixed, [](int inside, int size) { return 2 * inside > size; });
    }

    template <class Choice>
    void derive(int most_cells, Choice is_subtracted) {
        const auto takes = [&](const Cage& cage) { return cage.inside && is_subtracted(cage.inside, int(cage.equation->cells.size())); };
        int cells = uncaged_, taken = 0;
        for (const Cage& cage : cages_) {
            cells += takes(cage) ? int(cage.equation->cells.size()) - cage.inside : cage.inside;
            taken += takes(cage);
        }
        if (!taken || cells > most_cells) return;

        std::int64_t total = std::int64_t(region_.size()) * (model_.digit_count + 1) / 2;
        std::vector<std::pair<int, int>> terms;
        for (int cell : region_) {
            if (cage_of_[cell] < 0 || !takes(cages_[cage_of_[cell]])) terms.push_back({cell, 1});
        }
        for (const Cage& cage : cages_) {
            if (!takes(cage)) continue;
            total -= cage.equation->total;
            for (int cell : cage.equation->cells) {
                if (!is_inside_[cell]) terms.push_back({cell, -1});
            }
        }
        std::sort(terms.begin(), terms.end());
        const int sign = terms.empty() ? 1 : terms[0].second;
        Constraint equation;
        equation.kind = Kind::kEquation, equation.total = sign * total;
        for (auto& [cell, weight] : terms) equation.cells.push_back(cell), equation.numbers.push_back(weight *= sign);
        if ((total || !terms.empty()) && known_.insert(terms).second) equations.push_back(std::move(equation));
    }

    const Model& model_;
    std::vector<const Cells*> houses_;
    std::vector<Cage> cages_;
    Cells cage_of_, region_;
    std::vector<char> is_inside_;
    int uncaged_ = 0;
    std::set<std::vector<std::pair<int, int>>> known_;
};

}  // namespace nonet::engine
