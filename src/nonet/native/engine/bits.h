// Sets of digits, with digit 1 in the lowest bit, and sets of cells.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace nonet::engine {

using Word = std::uint64_t;
using Cells = std::vector<int>;

constexpr int kMostDigits = 64;

template <class Mask>
constexpr Mask lowest_bit(Mask mask) {
    return mask & Mask(-mask);
}

// Whether at most one bit is set.
template <class Mask>
constexpr bool is_single(Mask mask) {
    return !Mask(mask & Mask(mask - 1));
}

inline int lowest_place(Word mask) { return __builtin_ctzll(mask); }
inline int highest_place(Word mask) { return 63 - __builtin_clzll(mask); }
inline int digit_of(Word single) { return lowest_place(single) + 1; }

// The lowest `count` bits, for any count.
constexpr Word low_bits(std::int64_t count) { return count <= 0 ? 0 : count >= 64 ? ~Word(0) : (Word(1) << count) - 1; }

constexpr Word digits_between(std::int64_t least, std::int64_t most) { return low_bits(most) & ~low_bits(least - 1); }

// A table, since the baseline x86-64 has no instruction for this.
inline constexpr auto kBitsInByte = [] {
    std::array<std::uint8_t, 256> counts{};
    for (int byte = 1; byte < 256; ++byte) counts[byte] = counts[byte / 2] + byte % 2;
    return counts;
}();

template <class Mask>
int count_bits(Mask mask) {
    if constexpr (sizeof mask <= 2) return kBitsInByte[mask & 255] + kBitsInByte[mask >> 8];
    Word pairs = mask - (Word(mask) >> 1 & 0x5555555555555555);
    pairs = (pairs & 0x3333333333333333) + (pairs >> 2 & 0x3333333333333333);
    return int(((pairs + (pairs >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

// Eight bytes, each 0 or 1, as the bits of one.
inline Word lowest_bits_of_bytes(const std::uint8_t* bytes) {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word * (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x0102040810204080 : 0x8040201008040201) >> 56;
}

// `for (int place : Places(mask))` visits each set bit, lowest first.
struct Places {
    explicit Places(Word mask) : rest(mask) {}
    Places begin() const { return *this; }
    Places end() const { return Places(0); }
    bool operator!=(Places) const { return rest; }
    int operator*() const { return lowest_place(rest); }
    void operator++() { rest &= rest - 1; }

    Word rest;
};

// Equally long rows of bits, such as the peers of each cell.
class BitMatrix {
  public:
    BitMatrix(int rows, int columns) : words_((columns + 63) / 64), bits_(std::size_t(rows) * words_) {}

    int words() const { return words_; }
    Word* operator[](int row) { return bits_.data() + std::size_t(row) * words_; }
    const Word* operator[](int row) const { return bits_.data() + std::size_t(row) * words_; }
    bool has(int row, int column) const { return (*this)[row][column / 64u] >> column % 64u & 1; }
    void set(int row, int column) { (*this)[row][column / 64u] |= Word(1) << column % 64u; }
    void clear(int row, int column) { (*this)[row][column / 64u] &= ~(Word(1) << column % 64u); }

  private:
    int words_;
    std::vector<Word> bits_;
};

}  // namespace nonet::engine
