// A few cells that cannot all be filled unless some candidate goes. The twin of techniques/wings.py.
#pragma once

#include "step.h"

namespace nonet {

template <int kPivotSize>
Found wing(const Grid& grid, const Changes&) {
    const Cells pairs = grid.with_exactly(2);
    for (const int pivot : grid.with_exactly(kPivotSize)) {
        const Mask held = grid.masks[pivot];
        const Cells nearby = pairs & peers(pivot);
        Cells wings = kPivotSize == 2 ? grid.holding({nearby, held}) : nearby - grid.holding({nearby, kAllNine ^ held});
        for (const int first : Cells(wings)) {
            wings.drop(first);
            for (const int second : wings) {
                const Mask shared = grid.masks[first] & grid.masks[second];
                const Mask either = grid.masks[first] | grid.masks[second];
                if (held != (kPivotSize == 3 ? either : either ^ shared) || count(shared) != 1) continue;
                Cells cleared = grid.places[lowest(shared)] & peers(first) & peers(second);
                if (kPivotSize == 3) cleared &= peers(pivot);
                if (cleared) return Step::removing(Patch{cleared, shared});
            }
        }
    }
    return {};
}

// Two or three cells, and the masks of their excluders: cells with few candidates that see them all.
template <int kSize>
struct Alignment {
    int cells[kSize];
    Mask needs[20];
    int excluders = 0;

    // Adds to `possible` what each cell takes in the fillings that repeat no digit and empty no excluder.
    template <int kNext = 0>
    bool fill(const Mask* options, Mask used, Mask* possible) const {
        if constexpr (kNext == kSize - 1) {
            Mask left = options[kNext];
            for (int excluder = 0; excluder < excluders; ++excluder) {
                const Mask spare = needs[excluder] & ~used;
                left &= spare & (spare - 1) ? kAllNine : spare ? ~spare : 0;
            }
            possible[kNext] |= left;
            return left;
        } else {
            bool any = false;
            for (const int digit : Each{options[kNext]}) {
                Mask later[kSize];
                for (int other = kNext + 1; other < kSize; ++other) {
                    later[other] = options[other] & ~(peers(cells[kNext]).has(cells[other]) << digit);
                }
                const bool fits = fill<kNext + 1>(later, used | 1 << digit, possible);
                possible[kNext] |= fits << digit;
                any |= fits;
            }
            return any;
        }
    }

    Found exclusion(const Grid& grid, const Cells& around) {
        Mask options[kSize], possible[kSize]{}, all = 0;
        for (int member = 0; member < kSize; ++member) all |= options[member] = grid.masks[cells[member]];
        excluders = 0;
        for (const int cell : around) {
            needs[excluders] = grid.masks[cell];
            excluders += !(grid.masks[cell] & ~all);  // Otherwise it cannot be emptied.
        }
        // Without an excluder, only a naked set could rule a candidate out, and those are gone.
        if (!excluders) return {};
        fill(options, 0, possible);
        Found found;
        for (int member = 0; member < kSize; ++member) {
            if (const Mask lost = options[member] ^ possible[member]) {
                if (!found) found.emplace();
                found->marks.add(Patch{Cells::of(cells[member]), lost});
            }
        }
        return found;
    }
};

// The cells that see two or more of these.
inline Cells seeing_several(const Cells& cells) {
    Cells once{}, twice{};
    for (const int cell : cells) {
        twice |= once & peers(cell);
        once |= peers(cell);
    }
    return twice;
}

template <int kSize>
Found aligned_exclusion(const Grid& grid, const Changes& changes) {
    const Cells small = grid.with_more_than(1) - grid.with_more_than(kSize);
    Alignment<kSize> alignment;
    Cells after_first = grid.unsolved;
    for (const int first : grid.unsolved) {
        after_first.drop(first);
        alignment.cells[0] = first;
        const Cells around_first = small & peers(first);
        Cells after_second = after_first & seeing_several(around_first);
        for (const int second : Cells(after_second)) {
            after_second.drop(second);
            alignment.cells[1] = second;
            const Cells around = around_first & peers(second);
            const bool is_changed = changes.cells.has(first) || changes.cells.has(second);
            if constexpr (kSize == 2) {
                if (!is_changed && !(around & changes.cells)) continue;
                if (Found found = alignment.exclusion(grid, around)) return found;
            } else {
                // One of the three must be small and see another.
                Cells thirds = after_second & seeing_several(around);
                if (!(peers(first).has(second) && (small.has(first) || small.has(second)))) {
                    thirds &= (small.has(first) ? peers(first) : peers(first) & small) |
                              (small.has(second) ? peers(second) : peers(second) & small);
                }
                for (const int third : thirds) {
                    const Cells around_all = around & peers(third);
                    if (!is_changed && !changes.cells.has(third) && !(around_all & changes.cells)) continue;
                    alignment.cells[2] = third;
                    if (Found found = alignment.exclusion(grid, around_all)) return found;
                }
            }
        }
    }
    return {};
}

}  // namespace nonet
