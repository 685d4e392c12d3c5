// Sets of small numbers as bits. A range-based `for` gives the members, rising.
#pragma once

#include <array>
#include <cstdint>

namespace nonet {

// Digits, or places in a house: nine bits.
using Mask = unsigned;
constexpr Mask kAllNine = 511;

inline constexpr auto kCounts = [] {
    std::array<std::uint8_t, kAllNine + 1> counts{};
    for (Mask mask = 1; mask <= kAllNine; ++mask) counts[mask] = counts[mask / 2] + mask % 2;
    return counts;
}();

inline int count(Mask mask) { return kCounts[mask]; }
inline int lowest(std::uint64_t bits) { return __builtin_ctzll(bits); }

// The members of one word: `for (int digit : Each{mask})`.
struct Each {
    std::uint64_t bits;

    Each begin() const { return *this; }
    Each end() const { return {0}; }
    bool operator!=(Each) const { return bits; }
    int operator*() const { return lowest(bits); }
    void operator++() { bits &= bits - 1; }
};

template <int kWords>
struct Bits {
    std::uint64_t words[kWords];

    static constexpr Bits of(int member) {
        Bits bits{};
        bits.add(member);
        return bits;
    }
    constexpr void add(unsigned member) { words[member / 64] |= std::uint64_t{1} << member % 64; }
    constexpr void drop(unsigned member) { words[member / 64] &= ~(std::uint64_t{1} << member % 64); }
    constexpr bool has(unsigned member) const { return words[member / 64] >> member % 64 & 1; }

    explicit operator bool() const {
        std::uint64_t any = 0;
        for (const auto word : words) any |= word;
        return any;
    }
    int first() const { return *begin(); }
    Bits only_if(bool condition) const {
        Bits kept = *this;
        for (auto& word : kept.words) word &= -std::uint64_t{condition};
        return kept;
    }

    constexpr Bits& operator|=(const Bits& other) {
        for (int word = 0; word < kWords; ++word) words[word] |= other.words[word];
        return *this;
    }
    constexpr Bits& operator&=(const Bits& other) {
        for (int word = 0; word < kWords; ++word) words[word] &= other.words[word];
        return *this;
    }
    constexpr Bits& operator-=(const Bits& other) {
        for (int word = 0; word < kWords; ++word) words[word] &= ~other.words[word];
        return *this;
    }
    friend constexpr Bits operator|(Bits left, const Bits& right) { return left |= right; }
    friend constexpr Bits operator&(Bits left, const Bits& right) { return left &= right; }
    friend constexpr Bits operator-(Bits left, const Bits& right) { return left -= right; }

    struct End {};
    struct Iterator {
        const std::uint64_t* words;
        std::uint64_t rest;
        int word;

        void skip_empty() {
            while (!rest && word + 1 < kWords) rest = words[++word];
        }
        bool operator!=(End) const { return rest; }
        int operator*() const { return 64 * word + lowest(rest); }
        void operator++() {
            rest &= rest - 1;
            skip_empty();
        }
    };
    Iterator begin() const {
        Iterator iterator{words, words[0], 0};
        iterator.skip_empty();
        return iterator;
    }
    End end() const { return {}; }
};

}  // namespace nonet
