// Many puzzles, each in a lane of its own.
#pragma once

#include <functional>

#include "node.h"

namespace nonet {

struct Batch {
    const std::uint8_t* puzzles;  // 81 bytes each, none over 9.
    std::uint8_t* answers;        // The first solution of each, or zeros.
    std::int64_t* counts;
    std::size_t size;
    std::int64_t limit;  // At least 1.
};

enum class Ending { kFinished, kInterrupted, kWrongAnswer };

// Every answer is checked. `interrupted` is asked about every 20 ms, on the calling thread only.
Ending solve_batch(const Steps& widest, const Batch& batch, int threads, const std::function<bool()>& interrupted);

// Sets each verdict to 1 if the answer solves its puzzle, else to 0.
void check_batch(const Steps& widest, const std::uint8_t* answers, const std::uint8_t* puzzles, std::size_t size,
                 std::uint8_t* verdicts);

}  // namespace nonet
