// Where to guess: a cell with few candidates, whose digits would each cut most from its peers.
//
// A peer that shares a candidate counts for more the closer it is to being forced. Peers in the cell's
// own triads are left out, since counting them was measured to make more guesses.

// Two digits at a time, one in each byte of a lane: digits 1-5 in the low byte, 6-9 in the high.
constexpr int kDigitPairs = 5;
INLINE Bytes split_digits(Lanes digits) { return Bytes((digits & 0x1F) | (digits << 3 & 0x0F00)); }

struct OpenCell {
    Lanes digits;  // None if the cell is taken.
    Bytes split, weight;

    INLINE OpenCell() = default;
    INLINE explicit OpenCell(Lanes candidates) : digits(candidates), split(split_digits(candidates)) {
        const Lanes beyond_two = without_lowest(without_lowest(digits));
        weight = Bytes(((beyond_two == 0) & 0x0202) + ((without_lowest(beyond_two) == 0) & 0x0101) + 0x0101);
    }

    INLINE Bytes has(Bytes pair) const { return Bytes((split & pair) == pair); }
};

// Adds to each cell's score the weight of its peers that share one of this pair of digits.
INLINE void score_pair(const OpenCell (&cells)[9][9], Bytes pair, Bytes (&scores)[9][9]) {
    Bytes has[9][9], triads[9][6];
    for (int box = 0; box < 9; ++box) {
        Bytes sums[6] = {};
        UNROLLED for (int i = 0; i < 9; ++i) {
            const Bytes weight = cells[box][i].weight & (has[box][i] = cells[box][i].has(pair));
            sums[i / 3] += weight, sums[3 + i % 3] += weight;
        }
        UNROLLED for (int i = 0; i < 6; ++i) triads[box][i] = sums[i];
    }
    for (int band = 0; band < 3; ++band) {
        UNROLLED for (int stack = 0; stack < 3; ++stack) {
            const int box = 3 * band + stack;
            const Bytes* own = triads[box];
            Bytes peers[6];
            UNROLLED for (int i = 0; i < 3; ++i) {
                // A cell's peers within its box are the other two rows less its own column. That column
                // includes the cell itself, whose weight `pick` adds back.
                peers[i] = triads[3 * band + kNext[stack]][i] + triads[3 * band + kLast[stack]][i] + own[kNext[i]] +
                           own[kLast[i]];
                peers[3 + i] =
                    triads[3 * kNext[band] + stack][3 + i] + triads[3 * kLast[band] + stack][3 + i] - own[3 + i];
            }
            UNROLLED for (int i = 0; i < 9; ++i) scores[box][i] += has[box][i] & (peers[i / 3] + peers[3 + i % 3]);
        }
    }
}

template <bool kPencilmarks>
INLINE void pick(Nodes& nodes, const Digits* pencilmarks, Guesses& guesses) {
    OpenCell cells[9][9];
    Bytes scores[9][9];
    Lanes crowded{};  // Not zero if two digits need the same cell.
    for (int box = 0; box < 9; ++box) {
        const BoxView<kPencilmarks> view(nodes.box(box), box, pencilmarks);
        UNROLLED for (int i = 0; i < 9; ++i) {
            const Lanes taken = view.taken_by(i / 3, i % 3);
            cells[box][i] = OpenCell(view.candidates(i / 3, i % 3) & (taken == 0));
            // score_pair takes off the cell's own weight.
            scores[box][i] = cells[box][i].weight + cells[box][i].weight;
            crowded |= without_lowest(taken);
        }
    }
    for (int pair = 0; pair < kDigitPairs; ++pair) score_pair(cells, Bytes{} + std::uint8_t(1 << pair), scores);

    Lanes best_rank{}, best_cell{}, best_digits{};
    for (int box = 0; box < 9; ++box) {
        const Lanes corner = Lanes{} + std::int16_t(cell_at(box, 0, 0));
        UNROLLED for (int i = 0; i < 9; ++i) {
            const OpenCell& cell = cells[box][i];
            const Unsigned score = Unsigned(scores[box][i]);
            const Lanes rank = Lanes(Unsigned(cell.weight) << 9) + Lanes((score + (score >> 8)) & 0xFF);
            const Lanes open_rank = rank & (cell.digits != 0), better = open_rank > best_rank;
            best_rank = open_rank > best_rank ? open_rank : best_rank;
            best_cell = better ? corner + std::int16_t(i / 3 * 9 + i % 3) : best_cell;
            best_digits = better ? cell.digits : best_digits;
        }
    }
    best_digits &= crowded == 0;
    __builtin_memcpy(guesses.cell, &best_cell, sizeof best_cell);
    __builtin_memcpy(guesses.digits, &best_digits, sizeof best_digits);
}
