// The functions of `Steps`, compiled once for each instruction set.
#include "transpose.h"
// The rest build on transpose.h, and choose.h on propagate.h.
#include "check.h"
#include "propagate.h"
#include "choose.h"

// A given over 9 is read as an empty cell here, and no answer to it then passes `check`.
INLINE void place_givens(const std::uint8_t* const* puzzles, Nodes& nodes) {
    Lanes cells[kCells];
    load_grids(puzzles, cells);
    UNROLLED for (int box = 0; box < 9; ++box) {
        Lanes givens[6] = {};
        UNROLLED for (int i = 0; i < 9; ++i) {
            const Lanes given = cells[cell_at(box, i / 3, i % 3)];
            givens[i / 3] |= given, givens[3 + i % 3] |= given;
        }
        UNROLLED for (int i = 0; i < 6; ++i) {
            const Lanes* parallel = givens + i / 3 * 3;
            nodes.box(box)[i] = ~(parallel[kNext[i % 3]] | parallel[kLast[i % 3]]) & kEveryDigit;
        }
    }
    for (int field = kTriads; field < Nodes::kFields; ++field) nodes.fields[field] = Lanes{};
}

INLINE void write_answers(Nodes& nodes, std::uint8_t* const* answers) {
    Lanes cells[kCells];
    UNROLLED for (int box = 0; box < 9; ++box) {
        const Lanes* triads = nodes.box(box);
        UNROLLED for (int i = 0; i < 9; ++i) cells[cell_at(box, i / 3, i % 3)] = triads[i / 3] & triads[3 + i % 3];
    }
    store_grids(answers, cells);
}

Outcome start(const std::uint8_t* const* puzzles, std::uint8_t* const* answers, Node* const* roots) {
    Nodes nodes;
    place_givens(puzzles, nodes);
    // Sweeping in place saves two transposes a round, which pays while half of the lanes are busy.
    Outcome outcome;
    LaneSet dead = 0;
    do {
        outcome = sweep<false>(nodes, nullptr);
        dead |= outcome.dead;
    } while (__builtin_popcount(dead | outcome.solved | outcome.stalled) < kLanes / 2);

    if (outcome.solved) write_answers(nodes, answers);
    if (__builtin_popcount(dead | outcome.solved) < kLanes) nodes.store(roots);
    return {dead, outcome.solved, outcome.stalled & ~dead};
}

Outcome propagate(Node* const* changing, const Digits* pencilmarks) {
    Nodes nodes;
    nodes.load(changing);
    const Outcome outcome = pencilmarks ? sweep<true>(nodes, pencilmarks) : sweep<false>(nodes, nullptr);
    nodes.store(changing);
    return outcome;
}

void choose(const Node* const* stalled, const Digits* pencilmarks, Guesses& guesses) {
    Nodes nodes;
    nodes.load(stalled);
    pencilmarks ? pick<true>(nodes, pencilmarks, guesses) : pick<false>(nodes, nullptr, guesses);
}

void finish(const Node* const* solved, std::uint8_t* const* answers) {
    Nodes nodes;
    nodes.load(solved);
    write_answers(nodes, answers);
}
