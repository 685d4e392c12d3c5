// Plain lines: 81 of `0`-`9` and `.`, then LF or CRLF. Any other text is left to the readers in Python.
#pragma once

#include <cstring>

#include "node.h"

namespace nonet {

typedef std::uint8_t Piece __attribute__((vector_size(16)));
constexpr int kPieceStarts[] = {0, 16, 32, 48, 64, kCells - 16};
constexpr std::size_t kShortestLine = kCells + 1;

// Turns 81 characters into cells. False if one of them is not a cell.
inline bool read_cells(const char* text, std::uint8_t* cells) {
    Piece strays{};
    for (int start : kPieceStarts) {
        Piece piece;
        std::memcpy(&piece, text + start, sizeof piece);
        piece = (piece - '0') & Piece(piece != '.');
        strays |= Piece(piece > 9);
        std::memcpy(cells + start, &piece, sizeof piece);
    }
    std::uint64_t halves[2];
    std::memcpy(halves, &strays, sizeof halves);
    return !(halves[0] | halves[1]);
}

inline void write_cells(const std::uint8_t* cells, char* text) {
    for (int start : kPieceStarts) {
        Piece piece;
        std::memcpy(&piece, cells + start, sizeof piece);
        piece = piece + '0' - (Piece(piece == 0) & ('0' - '.'));
        std::memcpy(text + start, &piece, sizeof piece);
    }
}

// Reads the plain line at `text`, and returns its length with the line end; or 0 if there is none.
inline std::size_t read_line(const char* text, std::size_t available, std::uint8_t* cells) {
    if (available < kShortestLine) return 0;
    const std::size_t length = kShortestLine + (text[kCells] == '\r');
    return length <= available && text[length - 1] == '\n' && read_cells(text, cells) ? length : 0;
}

}  // namespace nonet
