// A row of the form as one vector. Each isa_*.cpp includes this, defines three primitives, then includes search.h:
//
//   pick         for each index, that byte of a table, or 0 for kNothing
//   bytes_where  a bit for each byte in which a comparison holds
//   key_of       the bytes, each under 16, as the hexadecimal digits of one number
//
// A stack fills three bytes of a 32-bit lane, and the first position is in the highest byte. So bytes, lanes
// and keys all compare as the text of the form does.

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "three cells are compared as one lane");

typedef std::uint8_t Bytes __attribute__((vector_size(16)));
typedef std::uint32_t Lanes __attribute__((vector_size(16)));
using Key = std::uint64_t;

#define INLINE inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 18")

constexpr std::uint8_t kNothing = 0x80;
constexpr Bytes kCounting = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

constexpr int byte_of(int position) { return 4 * (2 - position / 3) + 2 - position % 3; }

// The vector with `value(position)` at each of the nine positions.
template <class Value>
constexpr Bytes by_position(Value value, std::uint8_t rest = kNothing) {
    const auto at = [&](int position) { return std::uint8_t(value(position)); };
    return Bytes{at(8), at(7), at(6), rest, at(5), at(4), at(3), rest,
                 at(2), at(1), at(0), rest, rest,  rest,  rest,  rest};
}

INLINE Bytes load(const void* from) {
    Bytes bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

template <class Vector>
INLINE Vector lower(Vector a, Vector b) {
    return a < b ? a : b;
}

template <class Vector>
INLINE Vector higher(Vector a, Vector b) {
    return a > b ? a : b;
}
