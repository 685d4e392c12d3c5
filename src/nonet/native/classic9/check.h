// Judges finished answers by the rules alone, from their bytes. It uses nothing that the search worked out.

INLINE bool keeps_givens(const std::uint8_t* answer, const std::uint8_t* puzzle) {
    typedef std::uint8_t Piece __attribute__((vector_size(16), aligned(1), may_alias));
    typedef std::uint64_t Halves __attribute__((vector_size(16)));
    Halves changed{};
    UNROLLED for (int start : {0, 16, 32, 48, 64, kCells - 16}) {
        const Piece given = *(const Piece*)(puzzle + start), digit = *(const Piece*)(answer + start);
        changed |= Halves(given & ~Piece(given == digit));
    }
    return !(changed[0] | changed[1]);
}

LaneSet check(const std::uint8_t* const* answers, const std::uint8_t* const* puzzles) {
    Lanes cells[kCells];
    load_grids(answers, cells);

    // Nine cells that show all nine digits, and nothing else, show each once.
    Lanes wrong{};
    UNROLLED for (int unit = 0; unit < 9; ++unit) {
        Lanes row{}, column{}, box{};
        UNROLLED for (int i = 0; i < 9; ++i) {
            row |= cells[9 * unit + i];
            column |= cells[9 * i + unit];
            box |= cells[cell_at(unit, i / 3, i % 3)];
        }
        wrong |= (row ^ kEveryDigit) | (column ^ kEveryDigit) | (box ^ kEveryDigit);
    }
    LaneSet faithful = 0;
    for (int lane = 0; lane < kLanes; ++lane) faithful |= LaneSet(keeps_givens(answers[lane], puzzles[lane])) << lane;
    return lanes_where(wrong == 0) & faithful;
}
