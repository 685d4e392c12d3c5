// Blocks of masks that fill a 128-bit register. Compilers turn a loop over their lanes into vector code.
#pragma once

#include <cstring>

#include "bits.h"

// GCC unrolls a short loop before it thinks of vectors, unless it is told not to.
#define NONET_EACH_LANE(lane) _Pragma("GCC unroll 1") for (int lane = 0; lane < kLanes<Mask>; ++lane)

namespace nonet::engine {

template <class Mask>
constexpr int kLanes = 16 / sizeof(Mask);

template <class Mask>
using Block = std::array<Mask, kLanes<Mask>>;

template <class Mask>
constexpr Mask all_if(bool condition) {
    return Mask(-Mask(condition));
}

template <class Mask, std::size_t kCount>
Mask in_any_lane(const std::array<Mask, kCount>& block) {
    Word halves[2];
    std::memcpy(halves, block.data(), sizeof halves);
    Word bits = halves[0] | halves[1];
    if constexpr (sizeof(Mask) <= 4) bits |= bits >> 32;
    if constexpr (sizeof(Mask) <= 2) bits |= bits >> 16;
    return Mask(bits);
}

}  // namespace nonet::engine
