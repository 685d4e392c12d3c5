// What a technique finds. The names are those of techniques/table.py.
#pragma once

#include <optional>

#include "grid.h"

namespace nonet {

// clang-format off: each row of the enum has its row of names.
enum Name : std::uint8_t {
    kFullHouse, kHiddenSingle, kDirectPointing, kDirectClaiming, kDirectHiddenPair, kNakedSingle,
    kDirectHiddenTriple, kPointing, kClaiming, kNakedPair, kXWing, kHiddenPair,
    kNakedTriple, kSwordfish, kHiddenTriple, kXYWing, kXYZWing, kUniqueRectangle,
    kUniqueLoop, kNakedQuad, kJellyfish, kHiddenQuad, kBug, kAlignedPair,
    kXCycle, kXYCycle, kSkyscraper, kKite, kTurbotFish, kXChain,
    kContinuousLoop, kWWing, kRemotePair, kXYChain, kInferenceChain, kAlignedTriple,
    kNishio, kCellForcing, kHouseForcing, kDynamicForcing,
    kForcingPlus, kNestedForcing, kNameCount,
};

inline constexpr const char* kNames[kNameCount] = {
    "full house", "hidden single", "direct pointing", "direct claiming", "direct hidden pair", "naked single",
    "direct hidden triple", "pointing", "claiming", "naked pair", "X-wing", "hidden pair",
    "naked triple", "swordfish", "hidden triple", "XY-wing", "XYZ-wing", "unique rectangle",
    "unique loop", "naked quad", "jellyfish", "hidden quad", "BUG", "aligned pair exclusion",
    "X-cycle", "XY-cycle", "skyscraper", "two-string kite", "turbot fish", "X-chain",
    "continuous loop", "W-wing", "remote pair", "XY-chain", "alternating inference chain", "aligned triple exclusion",
    "Nishio", "cell forcing chain", "house forcing chain", "dynamic forcing chain",
    "dynamic forcing chain plus", "nested forcing chain",
};
// clang-format on

struct Step {
    Marks marks;
    bool places = false;       // Whether the marks are placed, or else removed.
    int surcharge = 0;         // The tenths by which it is harder than the technique's easiest instance.
    std::optional<Name> name;  // Which of the technique's names applies, if not the first.

    static Step removing(const Marks& marks, int surcharge = 0) { return {marks, false, surcharge, {}}; }
    static Step placing(int cell, int digit) { return {Patch{Cells::of(cell), 1u << digit}, true, 0, {}}; }

    void apply(Grid& grid) const {
        for (int digit = 0; digit < 9; ++digit) {
            for (const int cell : marks.of[digit] & grid.places[digit]) {
                places ? grid.place(cell, digit) : grid.remove(cell, digit);
            }
        }
    }
};

using Found = std::optional<Step>;

// The tenths that Sudoku Explainer adds for a chain's length: one for each of the thresholds 4, 6, 8, 12, 16, 24 and
// so on that `length - 2` exceeds.
inline int length_surcharge(int length) {
    int tenths = 0;
    while (length - 2 > (tenths % 2 ? 6 : 4) << tenths / 2) ++tenths;
    return tenths;
}

}  // namespace nonet
