// Thirty-two lanes. Only this file's functions use AVX-512, so the module still loads on older processors.
#ifdef __x86_64__
#ifndef __clang__  // GCC 12 finds fault with its own header.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>

#include "node.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw,popcnt")
#endif

namespace nonet {
namespace {

constexpr int kLanes = 32;
#include "vector_types.h"

INLINE Lanes zip_low(Lanes a, Lanes b) { return Lanes(_mm512_unpacklo_epi16(__m512i(a), __m512i(b))); }
INLINE Lanes zip_high(Lanes a, Lanes b) { return Lanes(_mm512_unpackhi_epi16(__m512i(a), __m512i(b))); }

INLINE Lanes load_pieces(const void* const* pieces) {
    __m512i lanes = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i*)pieces[0]));
    lanes = _mm512_inserti32x4(lanes, _mm_loadu_si128((const __m128i*)pieces[1]), 1);
    lanes = _mm512_inserti32x4(lanes, _mm_loadu_si128((const __m128i*)pieces[2]), 2);
    return Lanes(_mm512_inserti32x4(lanes, _mm_loadu_si128((const __m128i*)pieces[3]), 3));
}

INLINE void store_pieces(void* const* pieces, Lanes lanes) {
    _mm_storeu_si128((__m128i*)pieces[0], _mm512_extracti32x4_epi32(__m512i(lanes), 0));
    _mm_storeu_si128((__m128i*)pieces[1], _mm512_extracti32x4_epi32(__m512i(lanes), 1));
    _mm_storeu_si128((__m128i*)pieces[2], _mm512_extracti32x4_epi32(__m512i(lanes), 2));
    _mm_storeu_si128((__m128i*)pieces[3], _mm512_extracti32x4_epi32(__m512i(lanes), 3));
}

INLINE Bytes look_up(const Table& table, Bytes index) {
    const __m512i entries = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i*)table));
    return Bytes(_mm512_shuffle_epi8(entries, __m512i(index)));
}

INLINE LaneSet lanes_where(Lanes truth) { return _mm512_movepi16_mask(__m512i(truth)); }

#include "steps.h"

}  // namespace

const Steps kAvx512Steps = {"avx512", kLanes, &kAvx2Steps, start, propagate, choose, finish, check};

}  // namespace nonet

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
