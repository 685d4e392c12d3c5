// In what every processor of the platform has: SSE2 on x86-64, NEON on ARM.
#ifdef __aarch64__
#include <arm_neon.h>
#endif

#include "exhaustive.h"

namespace nonet::minlex {
namespace {

#include "vectors.h"

Bytes pick(Bytes table, Bytes indices) {
#ifdef __aarch64__
    return Bytes(vqtbl1q_u8(uint8x16_t(table), uint8x16_t(indices)));
#else
    Bytes picked{};
    UNROLLED for (std::uint8_t at = 0; at < 16; ++at) picked |= Bytes(indices == at) & table[at];
    return picked;
#endif
}

INLINE unsigned bytes_where(Bytes truth) {
    std::uint64_t halves[2];
    std::memcpy(halves, &truth, sizeof halves);
    const auto gathered = [](std::uint64_t half) {
        return unsigned((half & 0x8040201008040201) * 0x0101010101010101 >> 56);
    };
    return gathered(halves[0]) | gathered(halves[1]) << 8;
}

INLINE Key key_of(Bytes digits) {
    typedef std::uint16_t Pairs __attribute__((vector_size(16)));
    typedef std::uint8_t Packed __attribute__((vector_size(8)));
    return Key(__builtin_convertvector(Pairs(digits) | Pairs(digits) >> 4, Packed));
}

#include "search.h"

}  // namespace

std::size_t run_portable(const Batch& batch, std::int64_t work) { return run(batch, work); }

}  // namespace nonet::minlex
