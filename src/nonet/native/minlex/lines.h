// A grid as its eighteen lines. Only the first nine bytes of each mean anything.

constexpr unsigned kNineBytes = 0777;

// Where the sixteen bytes of a grid from `start` on hold the cells of a column.
template <int... row>
constexpr Bytes column_in_piece(int column, int start, std::integer_sequence<int, row...>) {
    return Bytes{std::uint8_t(unsigned(9 * row + column - start) < 16 ? 9 * row + column - start : kNothing)...};
}

struct Lines {
    explicit Lines(const std::uint8_t* grid) {
        constexpr int kStarts[6] = {0, 16, 32, 48, 64, kCells - 16};
        UNROLLED for (int row = 0; row < 8; ++row) at[row] = load(grid + 9 * row);
        at[8] = pick(load(grid + kCells - 16), (kCounting + 7) & 15);
        UNROLLED for (int column = 0; column < 9; ++column) {
            Bytes cells{};
            UNROLLED for (int piece = 0; piece < 6; ++piece) {
                cells |= pick(load(grid + kStarts[piece]),
                              column_in_piece(column, kStarts[piece], std::make_integer_sequence<int, 16>()));
            }
            at[9 + column] = cells;
        }
    }

    bool holds_only_digits() const {
        Bytes highest{};
        UNROLLED for (int row = 0; row < 9; ++row) highest = higher(highest, at[row]);
        return !bytes_where(Bytes(highest > 9));
    }

    bool is_full() const {
        Bytes lowest = at[0];
        UNROLLED for (int row = 1; row < 9; ++row) lowest = lower(lowest, at[row]);
        return !(bytes_where(Bytes(lowest == 0)) & kNineBytes);
    }

    // Byte k of the rows runs down column k, and byte k of the columns runs along row k.
    bool repeats_a_digit() const {
        constexpr Bytes kBits = {0, 1, 2, 4, 8, 16, 32, 64, 128};  // A byte has no bit left for 9.
        Bytes repeated{};
        for (int first : {0, 9}) {
            Bytes seen{}, nines{};
            UNROLLED for (int line = 0; line < 9; ++line) {
                const Bytes bit = pick(kBits, at[first + line]);
                repeated |= seen & bit;
                seen |= bit;
                nines -= Bytes(at[first + line] == 9);
            }
            repeated |= nines & 0xFE;
        }
        return bytes_where(Bytes(repeated != 0)) & kNineBytes;
    }

    Bytes at[18];
};
