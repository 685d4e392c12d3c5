// The solve that always takes the easiest step. The twin of techniques/table.py.
#pragma once

#include <iterator>

#include "chains.h"
#include "forcing.h"
#include "singles.h"
#include "uniqueness.h"
#include "wings.h"

namespace nonet {

// Ratings are in tenths.
struct Rating {
    static constexpr int kAboveCeiling = 254, kStuck = 255;

    int value = 0;
    Name hardest = kFullHouse;
    std::uint64_t names = 0;  // A bit for each Name that the solve used.
};

struct Technique {
    int rating;
    Name name;
    Found (*find)(const Grid&, const Changes&);  // Null for a forcing chain, which has a level.
    Level level = Level::kStatic;
};

inline constexpr Technique kTechniques[] = {
    {10, kFullHouse, full_house},
    {12, kHiddenSingle, hidden_single<kBoxes>},
    {15, kHiddenSingle, hidden_single<kLines>},
    {17, kDirectPointing, direct_lock<kBoxes>},
    {19, kDirectClaiming, direct_lock<kLines>},
    {20, kDirectHiddenPair, direct_hidden_set<2>},
    {23, kNakedSingle, naked_single},
    {25, kDirectHiddenTriple, direct_hidden_set<3>},
    {26, kPointing, first_of<for_each_lock<kBoxes>>},
    {28, kClaiming, first_of<for_each_lock<kLines>>},
    {30, kNakedPair, first_of<for_each_naked_set<2>>},
    {32, kXWing, first_of<for_each_fish<2>>},
    {34, kHiddenPair, first_of<for_each_hidden_set<2>>},
    {36, kNakedTriple, first_of<for_each_naked_set<3>>},
    {38, kSwordfish, first_of<for_each_fish<3>>},
    {40, kHiddenTriple, first_of<for_each_hidden_set<3>>},
    {42, kXYWing, wing<2>},
    {44, kXYZWing, wing<3>},
    {45, kUniqueRectangle, unique_loop},
    {50, kNakedQuad, first_of<for_each_naked_set<4>>},
    {52, kJellyfish, first_of<for_each_fish<4>>},
    {54, kHiddenQuad, first_of<for_each_hidden_set<4>>},
    {56, kBug, bug},
    {62, kAlignedPair, aligned_exclusion<2>},
    {65, kXCycle, chain},
    {75, kAlignedTriple, aligned_exclusion<3>},
    {75, kNishio, nullptr, Level::kNishio},
    {80, kCellForcing, nullptr, Level::kMultiple},
    {85, kDynamicForcing, nullptr, Level::kDynamic},
    {90, kForcingPlus, nullptr, Level::kPlus},
    {95, kNestedForcing, nullptr, Level::kWithStatic},
    {100, kNestedForcing, nullptr, Level::kWithMultiple},
    {105, kNestedForcing, nullptr, Level::kWithDynamic},
    {110, kNestedForcing, nullptr, Level::kWithNested},
};

// The candidates that the givens (0 for none) and any pencilmarks leave.
inline Grid grid_of(const std::uint8_t* givens, const std::uint16_t* pencilmarks) {
    Mask held[kHouses]{};
    for (int cell = 0; cell < kCells; ++cell) {
        for (const int house : kGeometry.houses_of[cell]) held[house] |= 1 << givens[cell] >> 1;
    }
    Grid grid;
    for (int cell = 0; cell < kCells; ++cell) {
        Mask digits = pencilmarks ? pencilmarks[cell] & kAllNine : kAllNine;
        for (const int house : kGeometry.houses_of[cell]) digits &= ~held[house];
        if (!givens[cell]) grid.add(cell, digits);
    }
    return grid;
}

// For one thread. It keeps its memory from puzzle to puzzle.
class Rater {
  public:
    explicit Rater(const Poll& poll) : poll_(poll) {}

    // The grid must have one solution. With none or several it gets a meaningless rating, or is stuck.
    Rating rate(Grid grid, int ceiling) {
        poll_();
        Rating rating;
        std::fill_n(unseen_, kCount, Changes::everywhere());
        grid.changes = Changes::everywhere();
        while (grid.unsolved) {
            // Once hidden singles can change neither the value nor the names, their order does not matter.
            const bool in_bulk = rating.value >= 15 && rating.names >> kHiddenSingle & 1;
            if (in_bulk) {
                place_hidden_singles(grid, grid.changes.houses | unseen_[1].houses | unseen_[2].houses);
                unseen_[1] = unseen_[2] = {};
                if (!grid.unsolved) rating.names |= 1 << kFullHouse;  // The last cell always is one.
                if (!grid.unsolved) break;
            }
            const int first = in_bulk ? 3 : 0;
            for (int number = first; number < kCount; ++number) unseen_[number].add(grid.changes);
            grid.changes = {};
            take_step(grid, first, ceiling, rating);
            if (rating.value > ceiling || rating.value == Rating::kStuck) {
                return {rating.value == Rating::kStuck ? Rating::kStuck : Rating::kAboveCeiling};
            }
        }
        return rating;
    }

  private:
    static constexpr int kCount = std::size(kTechniques);

    void take_step(Grid& grid, int first, int ceiling, Rating& rating) {
        for (int number = first; number < kCount; ++number) {
            const Technique& technique = kTechniques[number];
            if (technique.rating > ceiling) {
                rating.value = technique.rating;
                return;
            }
            if (const Found step = find(technique, grid, unseen_[number])) {
                const Name name = step->name.value_or(technique.name);
                const int value = technique.rating + step->surcharge;
                if (value > rating.value) rating.value = value, rating.hardest = name;
                rating.names |= std::uint64_t{1} << name;
                return step->apply(grid);
            }
            unseen_[number] = {};
        }
        rating.value = Rating::kStuck;
    }

    Found find(const Technique& technique, const Grid& grid, const Changes& changes) {
        if (technique.find) return technique.find(grid, changes);
        if (!forcing_) forcing_ = std::make_unique<ForcingSearch>(poll_);
        return forcing_->easiest(grid, technique.level, changes);
    }

    const Poll& poll_;
    Changes unseen_[kCount];  // For each technique, what has changed since it last found nothing.
    std::unique_ptr<ForcingSearch> forcing_;
};

}  // namespace nonet
