// Naked singles, hidden singles and locked candidates, box by box and without a branch.

constexpr int kNext[3] = {1, 2, 0}, kLast[3] = {2, 0, 1};  // For each of 0, 1 and 2: the other two.

INLINE Lanes without_lowest(Lanes digits) { return digits & (digits - 1); }

// The six triads of a box, and what they say about its cells.
template <bool kPencilmarks>
struct BoxView {
    Lanes may[6], must[6];
    const Digits* pencilmarks;

    INLINE BoxView(const Lanes* triads, int box, const Digits* marks) {
        UNROLLED for (int i = 0; i < 6; ++i) {
            const Lanes* parallel = triads + i / 3 * 3;
            may[i] = triads[i];
            must[i] = triads[i] & ~(parallel[kNext[i % 3]] | parallel[kLast[i % 3]]);
        }
        pencilmarks = kPencilmarks ? marks + cell_at(box, 0, 0) : nullptr;
    }

    // The digits that have no other place in the box.
    INLINE Lanes taken_by(int row, int column) const { return must[row] & must[3 + column]; }

    INLINE Lanes candidates(int row, int column) const {
        const Lanes taken = taken_by(row, column);
        const Lanes digits = taken == 0 ? may[row] & may[3 + column] : taken;
        return kPencilmarks ? digits & std::int16_t(pencilmarks[9 * row + column]) : digits;
    }
};

// A digit may lie in one line of a box only if the band's other two boxes can share out its other two lines.
INLINE void fit_with_band(const Lanes* own, const Lanes* one, const Lanes* other, Lanes* fitted) {
    UNROLLED for (int i = 0; i < 3; ++i) {
        fitted[i] = own[i] & ((one[kNext[i]] & other[kLast[i]]) | (one[kLast[i]] & other[kNext[i]]));
    }
}

// Updates each box in turn. A box is fitted to the others before it is judged complete, so a grid
// whose boxes are all complete in one sweep has had every pair of them compared.
template <bool kPencilmarks>
INLINE Outcome sweep(Nodes& nodes, const Digits* pencilmarks) {
    static constexpr struct {
        std::uint8_t box, band[2], stack[2];
    } kOrder[9] = {{0, {1, 2}, {3, 6}}, {4, {3, 5}, {1, 7}}, {8, {6, 7}, {2, 5}},
                   {1, {0, 2}, {4, 7}}, {5, {3, 4}, {2, 8}}, {6, {7, 8}, {0, 3}},
                   {2, {0, 1}, {5, 8}}, {3, {4, 5}, {0, 6}}, {7, {6, 8}, {1, 4}}};

    const Lanes every_digit = Lanes{} + kEveryDigit;
    Lanes possible = every_digit, placed = every_digit, smallest_cell = every_digit, total{};
    for (const auto& [box, band, stack] : kOrder) {
        Lanes* triads = nodes.box(box);
        Lanes fitted[6];
        fit_with_band(triads, nodes.box(band[0]), nodes.box(band[1]), fitted);
        fit_with_band(triads + 3, nodes.box(stack[0]) + 3, nodes.box(stack[1]) + 3, fitted + 3);

        const BoxView<kPencilmarks> view(fitted, box, pencilmarks);
        Lanes may[6] = {}, singles[6] = {};
        UNROLLED for (int row = 0; row < 3; ++row) {
            UNROLLED for (int column = 0; column < 3; ++column) {
                const Lanes cell = view.candidates(row, column);
                const Lanes single = cell & (without_lowest(cell) == 0);
                may[row] |= cell, may[3 + column] |= cell;
                singles[row] |= single, singles[3 + column] |= single;
                smallest_cell = cell < smallest_cell ? cell : smallest_cell;
            }
        }
        UNROLLED for (int i = 0; i < 6; ++i) {
            const Lanes* parallel = singles + i / 3 * 3;
            total += triads[i] = may[i] & ~(parallel[kNext[i % 3]] | parallel[kLast[i % 3]]);
        }
        possible &= may[0] | may[1] | may[2];
        placed &= singles[0] | singles[1] | singles[2];
    }

    const LaneSet dead = lanes_where((possible != every_digit) | (smallest_cell == 0));
    const LaneSet solved = lanes_where(placed == every_digit);
    const LaneSet stalled = lanes_where(total == nodes.total()) & ~dead & ~solved;
    nodes.total() = total;
    return {dead, solved, stalled};
}
