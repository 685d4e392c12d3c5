// A libFuzzer target for the kernel: its line reader, and every instruction set against the portable one.
#include <cstdlib>
#include <string>
#include <vector>

#include "batch.h"
#include "lines.h"
#include "search.h"
#include "clue_removal.h"

using namespace nonet;
using Grids = std::vector<std::uint8_t>;

namespace {

void expect(bool holds) {
    if (!holds) std::abort();
}

std::vector<const Steps*> builds() {
    std::vector<const Steps*> found{&kPortableSteps};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) found.push_back(&kAvx2Steps);
    if (__builtin_cpu_supports("avx512bw")) found.push_back(&kAvx512Steps);
#endif
    return found;
}

void fuzz_reader(const char* text, std::size_t size) {
    const std::string all(text, size);
    const bool ends = size > kCells && (all[kCells] == '\n' || all.compare(kCells, 2, "\r\n") == 0);
    const bool plain = ends && all.find_first_not_of(".0123456789") == kCells;
    Grids cells(kCells);
    expect((read_line(text, size, cells.data()) != 0) == plain);
    for (int cell = 0; plain && cell < kCells; ++cell) expect(cells[cell] == (all[cell] == '.' ? 0 : all[cell] - '0'));
}

// Each pair of bytes places a digit, and 255 starts the next grid, so that most grids are worth searching.
Grids grids_from(const std::uint8_t* data, std::size_t size) {
    Grids grids(kCells);
    for (std::size_t i = 0; i + 1 < size; i += 2) {
        if (data[i] == 255) grids.resize(grids.size() + kCells);
        grids[grids.size() - 1 - data[i] % kCells] = data[i + 1] % 10;
    }
    return grids;
}

void fuzz_clue_removal(const Steps& steps, const std::uint8_t* answer, const std::uint8_t* order, std::size_t length) {
    Grid grid, again;
    std::copy_n(answer, kCells, grid.begin());
    const Grid puzzle = with_clues_removed(steps, grid, order, length, 0);
    std::int64_t count;
    solve_batch(steps, {puzzle.data(), again.data(), &count, 1, 2}, 1, [] { return false; });
    expect(count == 1 && again == grid);
}

void fuzz_search(const std::uint8_t* data, std::size_t length) {
    const Grids puzzles = grids_from(data, length);
    const std::size_t size = puzzles.size() / kCells;
    Grids first_answers;
    std::vector<std::int64_t> first_counts;
    for (const Steps* steps : builds()) {
        Grids answers(puzzles.size()), verdicts(size);
        std::vector<std::int64_t> counts(size);
        const Batch batch{puzzles.data(), answers.data(), counts.data(), size, 3};
        const Ending ending = solve_batch(*steps, batch, 2, [polls = 0]() mutable { return ++polls > 20; });
        if (ending == Ending::kInterrupted) return;
        expect(ending == Ending::kFinished);
        check_batch(*steps, answers.data(), puzzles.data(), size, verdicts.data());
        for (std::size_t i = 0; i < size; ++i) expect(verdicts[i] == (counts[i] > 0));
        if (steps == &kPortableSteps) first_answers = answers, first_counts = counts;
        expect(answers == first_answers && counts == first_counts);
        if (counts[0]) fuzz_clue_removal(*steps, answers.data(), data, length);
    }
}

// Bytes that are not digits at all may give any verdict, but no stray read or write.
void fuzz_raw_bytes(const std::uint8_t* data, std::size_t size) {
    const Grids grids(data, data + size / kCells * kCells);
    Grids answers(grids.size());
    std::vector<std::int64_t> counts(size / kCells);
    for (const Steps* steps : builds()) {
        solve_batch(*steps, {grids.data(), answers.data(), counts.data(), counts.size(), 2}, 1, [] { return true; });
        check_batch(*steps, grids.data(), grids.data(), counts.size(), answers.data());
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz_reader(reinterpret_cast<const char*>(data), size);
    fuzz_search(data, size);
    fuzz_raw_bytes(data, size);
    return 0;
}
