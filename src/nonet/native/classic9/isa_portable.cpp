// Eight lanes, in what every processor of the platform has: SSE2 on x86-64, NEON on ARM.
#include <cstring>

#ifdef __aarch64__
#include <arm_neon.h>
#endif

#include "node.h"

namespace nonet {
namespace {

constexpr int kLanes = 8;
#include "vector_types.h"

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, Lanes{__VA_ARGS__})
#endif

INLINE Lanes zip_low(Lanes a, Lanes b) { return SHUFFLE(a, b, 0, 8, 1, 9, 2, 10, 3, 11); }
INLINE Lanes zip_high(Lanes a, Lanes b) { return SHUFFLE(a, b, 4, 12, 5, 13, 6, 14, 7, 15); }

INLINE Lanes load_pieces(const void* const* pieces) {
    Lanes lanes;
    std::memcpy(&lanes, pieces[0], sizeof lanes);
    return lanes;
}

INLINE void store_pieces(void* const* pieces, Lanes lanes) { std::memcpy(pieces[0], &lanes, sizeof lanes); }

INLINE Bytes look_up(const Table& table, Bytes index) {
#ifdef __aarch64__
    return Bytes(vqtbl1q_u8(vld1q_u8(table), uint8x16_t(index)));
#else
    Bytes entries{};
    UNROLLED for (std::uint8_t entry = 0; entry < 16; ++entry) entries |= Bytes(index == entry) & table[entry];
    return entries;
#endif
}

INLINE LaneSet lanes_where(Lanes truth) {
    const Lanes bits = truth & Lanes{1, 2, 4, 8, 16, 32, 64, 128};
    LaneSet lanes = 0;
    for (int lane = 0; lane < kLanes; ++lane) lanes |= bits[lane];
    return lanes;
}

#include "steps.h"

}  // namespace

const Steps kPortableSteps = {"portable", kLanes, &kPortableSteps, start, propagate, choose, finish, check};

}  // namespace nonet
