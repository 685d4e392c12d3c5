// The column orders that a row cannot tell apart.
//
// Columns that have been blank in every row so far are *free*, and so are stacks of three such columns. Blanks sort
// first, so free columns begin their stack and free stacks begin the row. They stay in any order until a row has a
// digit in them. That row sorts them, and only digits that are new in it can tie.

constexpr std::uint8_t kNew = 15;  // Stands for a digit with no label yet, which will get a higher one than any.

INLINE Bytes sorted_in_stacks(Bytes cells) {
    constexpr Bytes kOnce = by_position([](int at) { return byte_of(at / 3 * 3 + (at + 1) % 3); });
    constexpr Bytes kTwice = by_position([](int at) { return byte_of(at / 3 * 3 + (at + 2) % 3); });
    constexpr Bytes kFirst = by_position([](int at) { return at % 3 == 0 ? 255 : 0; }, 0);
    const Bytes once = pick(cells, kOnce), twice = pick(cells, kTwice);
    constexpr Bytes kLast = by_position([](int at) { return at % 3 == 2 ? 255 : 0; }, 0);
    const Bytes low = lower(once, twice), high = higher(once, twice);
    return (lower(cells, low) & kFirst) | (higher(cells, high) & kLast) |
           (higher(low, lower(cells, high)) & ~(kFirst | kLast));
}

INLINE Bytes sorted_stacks(Bytes cells) {
    const Lanes own = Lanes(cells);
    const Lanes once = {own[1], own[2], own[0], own[3]}, twice = {own[2], own[0], own[1], own[3]};
    const Lanes low = lower(once, twice), high = higher(once, twice);
    return Bytes(Lanes{higher(own, high)[0], higher(low, lower(own, high))[1], lower(own, low)[2], 0});
}

// Shuffles that put tied columns and stacks in every order.
class TiedOrders {
  public:
    // Bit 2 * lane + byte ties that byte to the next. Bits 6 and 7 tie lanes 0 and 1 to the next.
    static const TiedOrders& of(unsigned ties) {
        static const std::vector<TiedOrders> all = [] {
            std::vector<TiedOrders> lists(256);
            for (const Order& order : column_orders()) {
                const unsigned needed = ties_needed(order);
                for (unsigned ties = needed; ties < 256; ties = (ties + 1) | needed) {
                    lists[ties].shuffles.push_back(by_position([&](int at) { return byte_of(order[at]); }));
                }
            }
            return lists;
        }();
        return all[ties];
    }

    std::vector<Bytes> shuffles;

  private:
    static unsigned ties_needed(const Order& order) {
        unsigned ties = 0;
        for (int at = 0; at < 9; ++at) {
            const int from = byte_of(order[at]), to = byte_of(at);
            ties |= std::abs((1 << from % 4) - (1 << to % 4)) << to / 4 * 2;
            ties |= std::abs((1 << from / 4) - (1 << to / 4)) << 6;
        }
        return ties;
    }
};

// Which columns are free. That follows from the form so far, so it is the same in every arrangement that is kept.
class FreeColumns {
  public:
    // Takes account of one more row of the form.
    INLINE void note(Bytes row) {
        constexpr Bytes kPins = by_position([](int at) { return (at % 3 + 1) << 6; }, 0);
        pins_ |= Bytes(row != 0) & kPins;
        stack_pins_ = Bytes((Lanes(pins_) != 0) & Lanes{3u << 30, 2u << 30, 1u << 30, 0});
        free_ = bytes_where(Bytes(pins_ == 0)) & 0x777;
    }

    bool has_free_columns() const { return free_ & 0x222; }
    bool has_free_stacks() const { return free_ & 0x010; }

    // The lowest row that the free columns can make of these cells.
    template <bool kStacksMove>
    INLINE Bytes lowest(Bytes cells) const {
        cells = sorted_in_stacks(cells | pins_);
        return (kStacksMove ? sorted_stacks(cells | stack_pins_) : cells) & 15;
    }

    // A shuffle that gives the lowest row. Each cell carries its place through the sort in its lowest two bits.
    template <bool kStacksMove>
    INLINE Bytes shuffle_to_lowest(Bytes cells) const {
        constexpr Bytes kStackStarts = by_position([](int at) { return byte_of(at) & 12; });
        const Bytes sorted = sorted_in_stacks(Bytes(Lanes(cells) << 2) | pins_ | (kCounting & 3));
        const Bytes shuffle = (sorted & 3) | kStackStarts;
        if (!kStacksMove) return shuffle;
        const Bytes stacks = sorted_stacks((sorted & 0xFC) | stack_pins_ | Bytes(Lanes{0, 1, 2, 0}));
        const Bytes starts = pick(Bytes((Lanes(stacks) & 3) << 2), kStackStarts);
        return pick(shuffle, starts | by_position([](int at) { return byte_of(at) & 3; }));
    }

    // The ties that the next row of the form leaves, for TiedOrders.
    INLINE unsigned ties_in(Bytes row, Key key) const {
        const unsigned fresh = bytes_where(Bytes(row == kNew)) & free_, pairs = fresh & fresh >> 1;
        const unsigned last = key & 0xFFFF, middle = key >> 16 & 0xFFFF, first = key >> 32;
        const unsigned stacks =
            (free_ & 1 & (last == middle) & (last != 0)) | (free_ >> 4 & (middle == first) & (middle != 0)) << 1;
        return (pairs & 3) | (pairs >> 2 & 12) | (pairs >> 4 & 48) | stacks << 6;
    }

    // In how many orders the free columns and stacks can stand.
    int orders() const {
        constexpr int kFactorials[] = {1, 1, 2, 6};
        int count = kFactorials[__builtin_popcount(free_ & 0x111)];
        for (unsigned stack : {0x007, 0x070, 0x700}) count *= kFactorials[__builtin_popcount(free_ & stack)];
        return count;
    }

  private:
    // High bits that rise from left to right in what is not free, so that a sort leaves it in place.
    Bytes pins_{}, stack_pins_{};
    unsigned free_ = 0x777;  // A bit for each byte.
};
