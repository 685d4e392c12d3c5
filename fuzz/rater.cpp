// A libFuzzer target for the rater.
//
// The input chooses the candidates that a fixed solution keeps beside its own. Such a grid may have other
// solutions, so only the steps that do not assume uniqueness must keep this one. If the first byte is odd,
// the solution is dropped too, and the rater need only stay within its memory.
#include <cstdint>
#include <cstdlib>

#include "rater.h"

using namespace nonet;

namespace {

constexpr char kSolution[] = "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

struct Enough {};

void check_keeps_solution(const Grid& grid, const Found& step) {
    if (!step) return;
    for (int cell = 0; cell < kCells; ++cell) {
        for (const int digit : Each{grid.masks[cell]}) {
            const bool is_right = digit == kSolution[cell] - '1';
            if (step->marks.of[digit].has(cell) && is_right != step->places) std::abort();
        }
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (!size) return 0;
    const bool is_solvable = data[0] % 2 == 0;
    std::uint8_t givens[kCells];
    std::uint16_t pencilmarks[kCells]{};
    for (std::size_t cell = 0; cell < kCells; ++cell) {
        const bool is_open = 2 * cell + 2 < size && data[2 * cell + 1] & 128;
        const int digit = kSolution[cell] - '0';
        givens[cell] = is_open ? 0 : digit;
        if (is_open) pencilmarks[cell] = data[2 * cell + 1] << 8 | data[2 * cell + 2] | is_solvable << (digit - 1);
    }
    int polls = 0;
    const Poll poll = [&] {
        if (++polls > 12) throw Enough{};
    };
    try {
        Grid grid = grid_of(givens, pencilmarks);
        if (data[0] & 2) Rater(poll).rate(grid, 250);
        if (!is_solvable) return 0;
        for (Found step; (step = naked_single(grid, {}));) step->apply(grid);
        const Technique& technique = kTechniques[data[0] / 4 % std::size(kTechniques)];
        if (!technique.find) {
            check_keeps_solution(
                grid, std::make_unique<ForcingSearch>(poll)->easiest(grid, technique.level, Changes::everywhere()));
        } else if (technique.name != kUniqueRectangle && technique.name != kBug) {
            check_keeps_solution(grid, technique.find(grid, Changes::everywhere()));
        }
    } catch (const Enough&) {
    }
    return 0;
}
