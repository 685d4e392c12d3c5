// Between records in memory, one a lane, and vectors that hold the same field of every record.

constexpr int kPieces = kLanes / 8;

INLINE void transpose_8x8(Lanes* block) {
    UNROLLED for (int round = 0; round < 3; ++round) {
        Lanes zipped[8];
        UNROLLED for (int i = 0; i < 4; ++i) {
            zipped[2 * i] = zip_low(block[i], block[i + 4]);
            zipped[2 * i + 1] = zip_high(block[i], block[i + 4]);
        }
        UNROLLED for (int i = 0; i < 8; ++i) block[i] = zipped[i];
    }
}

// Reads the eight 16-bit fields at `offset` bytes into each record.
template <class Record>
INLINE void load_fields(Record* const* records, int offset, Lanes* fields) {
    Lanes block[8];
    UNROLLED for (int i = 0; i < 8; ++i) {
        const void* pieces[kPieces];
        UNROLLED for (int p = 0; p < kPieces; ++p) pieces[p] = (const char*)records[8 * p + i] + offset;
        block[i] = load_pieces(pieces);
    }
    transpose_8x8(block);
    UNROLLED for (int i = 0; i < 8; ++i) fields[i] = block[i];
}

template <class Record>
INLINE void store_fields(Record* const* records, int offset, const Lanes* fields) {
    Lanes block[8];
    UNROLLED for (int i = 0; i < 8; ++i) block[i] = fields[i];
    transpose_8x8(block);
    UNROLLED for (int i = 0; i < 8; ++i) {
        void* pieces[kPieces];
        UNROLLED for (int p = 0; p < kPieces; ++p) pieces[p] = (char*)records[8 * p + i] + offset;
        store_pieces(pieces, block[i]);
    }
}

// A Node in each lane.
struct Nodes {
    static constexpr int kFields = sizeof(Node) / 2;
    Lanes fields[kFields];

    INLINE Lanes* box(int number) { return fields + 6 * number; }
    INLINE Lanes& total() { return fields[kTriads]; }

    INLINE void load(const Node* const* nodes) {
        for (int field = 0; field < kFields; field += 8) load_fields(nodes, 2 * field, fields + field);
    }

    INLINE void store(Node* const* nodes) const {
        for (int field = 0; field < kFields; field += 8) store_fields(nodes, 2 * field, fields + field);
    }
};

// Two neighbouring cells' digits as masks: none for 0, and a bit outside kEveryDigit for anything over 9.
INLINE void to_masks(Lanes pair, Lanes* masks) {
    static constexpr Table kLowByte = {0, 1, 2, 4, 8, 16, 32, 64, 128};
    static constexpr Table kHighByte = {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2};
    const Bytes cap = Bytes{} + 10, digits = Bytes(pair) < cap ? Bytes(pair) : cap;
    const Unsigned low = Unsigned(look_up(kLowByte, digits)), high = Unsigned(look_up(kHighByte, digits));
    masks[0] = Lanes((low & 0x00FF) | high << 8);
    masks[1] = Lanes(low >> 8 | (high & 0xFF00));
}

// A grid in each lane, as one mask a cell.
INLINE void load_grids(const std::uint8_t* const* grids, Lanes (&cells)[kCells]) {
    Lanes pairs[8];
    for (int cell = 0; cell < kCells - 1; cell += 16) {
        load_fields(grids, cell, pairs);
        UNROLLED for (int i = 0; i < 8; ++i) to_masks(pairs[i], cells + cell + 2 * i);
    }
    load_fields(grids, kCells - 16, pairs);  // Overlaps, so as not to read past the 81st byte.
    to_masks(pairs[7], cells + kCells - 2);
}

// The digits of two one-bit masks, side by side. The top four bits of a shifted de Bruijn number name the shift.
INLINE Lanes to_digits(Lanes first, Lanes second) {
    constexpr std::uint16_t kDeBruijn = 0x09AF;
    static constexpr Table kDigit = {1, 2, 3, 6, 4, 0, 7, 0, 0, 5, 9, 0, 0, 8};
    const Unsigned index = Unsigned(first) * kDeBruijn >> 12 | (Unsigned(second) * kDeBruijn >> 4 & 0x0F00);
    return Lanes(look_up(kDigit, Bytes(index)));
}

INLINE void store_grids(std::uint8_t* const* grids, const Lanes (&cells)[kCells]) {
    for (int cell = 0; cell < kCells - 1; cell += 16) {
        Lanes pairs[8];
        UNROLLED for (int i = 0; i < 8; ++i) pairs[i] = to_digits(cells[cell + 2 * i], cells[cell + 2 * i + 1]);
        store_fields(grids, cell, pairs);
    }
    const Lanes last = to_digits(cells[kCells - 1], Lanes{});
    UNROLLED for (int lane = 0; lane < kLanes; ++lane) grids[lane][kCells - 1] = std::uint8_t(last[lane]);
}
