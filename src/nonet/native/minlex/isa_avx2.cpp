// Only this file's functions use AVX2, so the module still loads on older processors.
#ifdef __x86_64__
#include <immintrin.h>

#include "exhaustive.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,popcnt")
#endif

namespace nonet::minlex {
namespace {

#include "vectors.h"

INLINE Bytes pick(Bytes table, Bytes indices) { return Bytes(_mm_shuffle_epi8(__m128i(table), __m128i(indices))); }

INLINE unsigned bytes_where(Bytes truth) { return _mm_movemask_epi8(__m128i(truth)); }

INLINE Key key_of(Bytes digits) {
    const __m128i pairs = _mm_maddubs_epi16(__m128i(digits), _mm_set1_epi16(0x1001));
    return _mm_cvtsi128_si64(_mm_packus_epi16(pairs, pairs));
}

#include "search.h"

}  // namespace

std::size_t run_avx2(const Batch& batch, std::int64_t work) { return run(batch, work); }

}  // namespace nonet::minlex

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
