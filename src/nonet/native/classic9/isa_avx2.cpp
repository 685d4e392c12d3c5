// Sixteen lanes. Only this file's functions use AVX2, so the module still loads on older processors.
#ifdef __x86_64__
#include <immintrin.h>

#include "node.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,popcnt")
#endif

namespace nonet {
namespace {

constexpr int kLanes = 16;
#include "vector_types.h"

INLINE Lanes zip_low(Lanes a, Lanes b) { return Lanes(_mm256_unpacklo_epi16(__m256i(a), __m256i(b))); }
INLINE Lanes zip_high(Lanes a, Lanes b) { return Lanes(_mm256_unpackhi_epi16(__m256i(a), __m256i(b))); }

INLINE Lanes load_pieces(const void* const* pieces) {
    return Lanes(_mm256_loadu2_m128i((const __m128i*)pieces[1], (const __m128i*)pieces[0]));
}

INLINE void store_pieces(void* const* pieces, Lanes lanes) {
    _mm256_storeu2_m128i((__m128i*)pieces[1], (__m128i*)pieces[0], __m256i(lanes));
}

INLINE Bytes look_up(const Table& table, Bytes index) {
    const __m256i entries = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i*)table));
    return Bytes(_mm256_shuffle_epi8(entries, __m256i(index)));
}

INLINE LaneSet lanes_where(Lanes truth) {
    const __m128i high = _mm256_extracti128_si256(__m256i(truth), 1);
    return _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(__m256i(truth)), high));
}

#include "steps.h"

}  // namespace

const Steps kAvx2Steps = {"avx2", kLanes, &kAvx2Steps, start, propagate, choose, finish, check};

}  // namespace nonet

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
