// Locked candidates, sets and fish. The twin of techniques/intersections.py and subsets.py.
//
// Each `for_each_*` calls `visit` on every instance until it returns true, and says whether it did.
#pragma once

#include "step.h"

namespace nonet {

// Because the `absent` candidates are gone, the `cleared` ones go too.
struct Pattern {
    Patch absent, cleared;
    int house;  // The first in which the pattern lies.
};

// A locked set is some members (cells, digits or lines) with only as many options between them. `options` has a mask
// for each of nine members. This adds `missing` of the `usable` to those `chosen`, whose options are `all`, in each
// way that gives `size` options.
template <class Visit>
bool extend_set(const std::uint16_t* options, Mask usable, int size, int missing, Mask chosen, Mask all, Visit& visit) {
    if (!missing) return count(all) == size && visit(chosen, all);
    while (count(usable) >= missing) {
        const int next = lowest(usable);
        usable &= usable - 1;
        const Mask more = all | options[next];
        if (count(more) <= size && extend_set(options, usable, size, missing - 1, chosen | 1 << next, more, visit)) {
            return true;
        }
    }
    return false;
}

// The members that have from two to `size` options.
inline Mask usable_in_set(const std::uint16_t* options, int size) {
    Mask usable = 0;
    for (int member = 0; member < 9; ++member) usable |= (count(options[member]) - 2u <= size - 2u) << member;
    return usable;
}

// Each locked set of this size.
template <class Visit>
bool for_each_locked_set(const std::uint16_t* options, int size, Visit visit) {
    return extend_set(options, usable_in_set(options, size), size, size, 0, 0, visit);
}

// For the places of a digit in a house: 1 if there are several and all in one run of three, as in a box's row;
// 2 if they are all three apart, as in a box's column.
inline constexpr auto kAlignments = [] {
    std::array<std::uint8_t, kAllNine + 1> alignments{};
    for (Mask places = 0; places <= kAllNine; ++places) {
        for (int third = 0; third < 3 && kCounts[places] > 1; ++third) {
            if (!(places & ~(0007 << 3 * third))) alignments[places] = 1;
            if (!(places & ~(0111 << third))) alignments[places] = 2;
        }
    }
    return alignments;
}();

template <unsigned kBases, class Visit>
bool for_each_lock(const Grid& grid, const Changes& changes, Visit visit) {
    for (const int base : Each{kBases}) {
        Mask aligned = 0;
        for (int digit = 0; digit < 9; ++digit) {
            aligned |= Mask{(kAlignments[grid.places_in[base][digit]] & (kBases == kBoxes ? 3 : 1)) != 0} << digit;
        }
        for (const int digit : Each{aligned & changes.digits}) {
            const Mask places = grid.places_in[base][digit];
            const int kind = kBases == kBoxes ? 3 - kAlignments[places] : 0;
            const Cells& cover = house_cells(kGeometry.houses_of[cell_at(base, lowest(places))][kind]);
            const Cells cleared = (grid.places[digit] & cover) - house_cells(base);
            if (cleared && visit(Pattern{{house_cells(base) - cover, 1u << digit}, {cleared, 1u << digit}, base})) {
                return true;
            }
        }
    }
    return false;
}

template <int kSize, class Visit>
bool for_each_naked_set(const Grid& grid, const Changes& changes, Visit visit) {
    for (const int house : Each{changes.houses}) {
        std::uint16_t options[9];
        for (int place = 0; place < 9; ++place) options[place] = grid.masks[cell_at(house, place)];
        const auto visit_useful = [&](Mask places, Mask digits) {
            Mask holders = 0;
            for (const int digit : Each{digits}) holders |= grid.places_in[house][digit];
            if (holders == places) return false;
            const Cells cells = cells_at(house, places);
            return visit(Pattern{{cells, kAllNine ^ digits}, {grid.seeing(cells), digits}, house});
        };
        if (for_each_locked_set(options, kSize, visit_useful)) return true;
    }
    return false;
}

template <int kSize, class Visit>
bool for_each_hidden_set(const Grid& grid, const Changes& changes, Visit visit) {
    for (const int house : Each{changes.houses}) {
        const auto visit_useful = [&](Mask digits, Mask places) {
            Mask held = 0;
            for (const int place : Each{places}) held |= grid.masks[cell_at(house, place)];
            if (held == digits) return false;
            const Cells cells = cells_at(house, places);
            return visit(Pattern{{house_cells(house) - cells, digits}, {cells, kAllNine ^ digits}, house});
        };
        if (for_each_locked_set(grid.places_in[house], kSize, visit_useful)) return true;
    }
    return false;
}

template <int kSize, class Visit>
bool for_each_fish(const Grid& grid, const Changes& changes, Visit visit) {
    for (const int first : {kFirstColumn, kFirstRow}) {
        for (const int digit : Each{changes.digits}) {
            std::uint16_t options[9];
            for (int line = 0; line < 9; ++line) options[line] = grid.places_in[first + line][digit];
            const auto visit_useful = [&](Mask lines, Mask crossing) {
                Cells bases{}, covers{};
                for (const int line : Each{lines}) bases |= house_cells(first + line);
                for (const int line : Each{crossing}) covers |= house_cells(kFirstColumn + kFirstRow - first + line);
                const Cells cleared = (grid.places[digit] & covers) - bases;
                return cleared &&
                       visit(Pattern{{bases - covers, 1u << digit}, {cleared, 1u << digit}, first + lowest(lines)});
            };
            if (for_each_locked_set(options, kSize, visit_useful)) return true;
        }
    }
    return false;
}

// A visitor that stops at the first pattern.
struct TakeFirst {
    Found& found;
    bool operator()(const Pattern& pattern) const {
        found = Step::removing(pattern.cleared);
        return true;
    }
};

template <bool (*for_each)(const Grid&, const Changes&, TakeFirst)>
Found first_of(const Grid& grid, const Changes& changes) {
    Found found;
    for_each(grid, changes, {found});
    return found;
}

// The lock leaves a hidden single in another house of the same kind.
template <unsigned kBases>
Found direct_lock(const Grid& grid, const Changes& changes) {
    Found found;
    for_each_lock<kBases>(grid, changes, [&](const Pattern& lock) {
        const int digit = lowest(lock.cleared.digits), kind = lock.house / 9;
        Mask lost[9]{};
        for (const int cell : lock.cleared.cells) {
            lost[kGeometry.houses_of[cell][kind] % 9] |= 1 << kGeometry.place_in[cell][kind];
        }
        for (int other = 0; other < 9 && !found; ++other) {
            const Mask left = grid.places_in[9 * kind + other][digit] & ~lost[other];
            if (lost[other] && count(left) == 1) found = Step::placing(cell_at(9 * kind + other, lowest(left)), digit);
        }
        return found.has_value();
    });
    return found;
}

// The set leaves a hidden single in its own house.
template <int kSize>
Found direct_hidden_set(const Grid& grid, const Changes& changes) {
    Found found;
    for_each_hidden_set<kSize>(grid, changes, [&](const Pattern& set) {
        for (const int digit : Each{set.cleared.digits}) {
            Cells left = grid.places[digit] & set.absent.cells;
            if (!left || !(grid.places[digit] & set.cleared.cells)) continue;
            const int cell = left.first();
            left.drop(cell);
            if (left) continue;
            found = Step::placing(cell, digit);
            return true;
        }
        return false;
    });
    return found;
}

}  // namespace nonet
