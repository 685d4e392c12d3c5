// Judges finished grids by their givens and houses alone. It uses nothing that a search worked out.
#pragma once

#include <cstring>

#include "../require.h"
#include "bits.h"

namespace nonet::engine {

class Checker {
  public:
    // `houses` has 16-bit numbers: for each house its length, then its cells.
    Checker(int digit_count, std::size_t cell_count, const std::uint8_t* houses, std::size_t bytes)
        : digit_count_(digit_count), cell_count_(cell_count), houses_(bytes / 2) {
        require(digit_count >= 1 && digit_count <= kMostDigits && cell_count, "the layout is out of range");
        if (bytes > 1) std::memcpy(houses_.data(), houses, 2 * houses_.size());
        for (std::size_t at = 0; at < houses_.size();) {
            const std::size_t end = at + 1 + houses_[at];
            require(end <= houses_.size(), "a house is cut short");
            while (++at < end) require(houses_[at] < cell_count, "a cell is off the board");
        }
    }

    std::size_t cell_count() const { return cell_count_; }

    bool accepts(const std::uint8_t* answer, const std::uint8_t* puzzle) const {
        std::uint8_t wrong = 0;
        for (std::size_t cell = 0; cell < cell_count_; ++cell) {
            wrong |= (std::uint8_t(answer[cell] - 1) >= digit_count_) |
                     ((puzzle[cell] != 0) & (puzzle[cell] != answer[cell]));
        }
        if (wrong) return false;
        Word repeated = 0;
        for (auto at = houses_.begin(); at != houses_.end();) {
            Word seen = 0;
            for (int left = *at++; left; --left) {
                const Word digit = Word(1) << (answer[*at++] - 1);
                repeated |= seen & digit, seen |= digit;
            }
        }
        return !repeated;
    }

  private:
    int digit_count_;
    std::size_t cell_count_;
    std::vector<std::uint16_t> houses_;
};

}  // namespace nonet::engine
