// Where to start on a solved grid. Any line in any column order makes the first row 123456789, so the second decides.
//
// Each digit of a second row lies in another stack in the first: that *links* its column to another. The lowest
// second row follows links wherever it can, so the first three columns settle the rest. It begins 456 if all three
// link to one stack. Otherwise it begins 457, and goes on with 1 if the first column's link leads straight back.

class SecondRows {
  public:
    explicit SecondRows(const Lines& lines) {
        constexpr Bytes kStackOf = {0, 0, 0, 1, 1, 1, 2, 2, 2}, kNextInStack = {1, 2, 0, 4, 5, 3, 7, 8, 6};
        alignas(16) std::uint8_t column_of[18][16] = {};
        for (int line = 0; line < 18; ++line) {
            UNROLLED for (int column = 0; column < 9; ++column) column_of[line][lines.at[line][column]] = column;
        }
        std::uint16_t back[36], whole[36];
        unsigned any_back = 0, any_whole = 0, in_own_box = 0;
        for (int pair = 0; pair < 36; ++pair) {
            const int first = pair / 2, second = first / 3 * 3 + (first + 1 + pair % 2) % 3;
            const Bytes links = links_[pair] = pick(load(column_of[first]), lines.at[second]);
            const Bytes stacks = pick(kStackOf, links);
            const Bytes with_next = Bytes(stacks == pick(stacks, kNextInStack));
            const Bytes with_previous = Bytes(stacks == pick(pick(stacks, kNextInStack), kNextInStack));
            in_own_box |= bytes_where(Bytes(stacks == kStackOf));
            any_whole |= whole[pair] = bytes_where(with_next & with_previous) & kNineBytes;
            starts_[pair] = bytes_where(with_next | with_previous) & kNineBytes;
            any_back |= back[pair] = starts_[pair] & bytes_where(Bytes(pick(links, links) == kCounting));
        }
        is_solved = !(in_own_box & kNineBytes);
        if (any_whole | any_back) std::copy_n(any_whole ? whole : back, 36, starts_);
    }

    // Calls `visit(first line, column order)` for each arrangement that may give the lowest second row, once.
    template <class Visit>
    INLINE void for_each(Visit visit) const {
        std::uint64_t pairs = 0;
        for (int pair = 0; pair < 36; ++pair) pairs |= std::uint64_t(starts_[pair] != 0) << pair;
        for (; pairs; pairs &= pairs - 1) {
            const int pair = __builtin_ctzll(pairs);
            const Bytes& links = links_[pair];
            for (unsigned starts = starts_[pair]; starts; starts &= starts - 1) {
                const int a = __builtin_ctz(starts), next = a / 3 * 3 + (a + 1) % 3, other = third(a, next);
                const bool next_follows = links[next] / 3 == links[a] / 3;
                visit(pair / 2, order_from(links, a, next_follows ? next : other));
                if (next_follows & (links[other] / 3 == links[a] / 3)) visit(pair / 2, order_from(links, a, other));
            }
        }
    }

    bool is_solved;

  private:
    static int third(int a, int b) { return 9 * (a / 3) + 3 - a - b; }

    static Bytes order_from(const Bytes& links, int a, int b) {
        int order[9] = {a, b, third(a, b), links[a], links[b], third(links[a], links[b])};
        const int last_stack = 3 - a / 3 - links[a] / 3;
        // The last stack's columns go in the order in which the row links to them.
        order[6] = links[order[links[order[2]] / 3 == last_stack ? 2 : 3]];
        order[7] = links[order[links[order[2]] / 3 == last_stack && links[order[3]] / 3 == last_stack ? 3 : 4]];
        order[8] = third(order[6], order[7]);
        return by_position([&](int at) { return order[at]; });
    }

    Bytes links_[36];           // By ordered pair of lines in one band, and then by column.
    std::uint16_t starts_[36];  // The columns that may come first.
};
