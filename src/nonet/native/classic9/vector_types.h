// Vectors of `kLanes` 16-bit lanes. Each isa_*.cpp includes this, defines six primitives, then includes steps.h:
//
//   zip_low, zip_high           interleave the lanes of two vectors, within each 16-byte piece
//   load_pieces, store_pieces   move each 16-byte piece of a vector from or to an address of its own
//   look_up                     replace each byte, which must be under 16, by that entry of a table
//   lanes_where                 the lanes in which a comparison holds

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the kernel reads two cells as one lane");

typedef std::int16_t Lanes __attribute__((vector_size(2 * kLanes)));
typedef std::uint16_t Unsigned __attribute__((vector_size(2 * kLanes)));
typedef std::uint8_t Bytes __attribute__((vector_size(2 * kLanes)));
using Table = std::uint8_t[16];

#define INLINE inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
