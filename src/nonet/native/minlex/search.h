// The form a row at a time, keeping every arrangement that gives the lowest rows so far. No line may repeat a digit.

#include "lines.h"
#include "ties.h"
#include "full_grids.h"

// An arrangement of which the first rows are chosen.
struct Arrangement {
    Bytes columns;    // For each position in the form, the grid's column.
    Bytes labels;     // For each digit, what the form calls it, or kNew.
    unsigned unused;  // A bit for each line that it may still take.
    unsigned band;    // A bit for each line in the band of its last row.
};

struct Extension {
    const Arrangement* arrangement;
    int line;
};

// Grows, and never shrinks or clears, so that most grids allocate nothing.
template <class Item>
INLINE Item* room_for(std::size_t count, std::vector<Item>& items) {
    if (items.size() < count) items.resize(2 * count);
    return items.data();
}

class Search {
  public:
    std::int64_t work = 0;

    // Writes the form, and returns the number of arrangements that give it.
    std::int64_t minimize(const std::uint8_t* grid, std::uint8_t* form) {
        const Lines lines(grid);
        require(lines.holds_only_digits(), "a cell holds 0 to 9");
        if (lines.repeats_a_digit()) {
            const Exhaustive exhaustive(grid);
            exhaustive.write(form);
            work += exhaustive.work;
            return exhaustive.automorphisms;
        }
        free_ = {};
        labelled_ = Bytes{};
        int depth = lines.is_full() && start_solved(lines);
        if (!depth)
            *room_for(count_ = 1, pools_[0]) = {by_position([](int at) { return at; }), kUnlabelled, 0777777, 0};
        for (; depth < 9 && free_.has_free_stacks(); ++depth) add_row<kStacks>(lines, depth);
        for (; depth < 9 && free_.has_free_columns(); ++depth) add_row<kColumns>(lines, depth);
        for (; depth < 9; ++depth) add_row<kNone>(lines, depth);
        std::memcpy(form, form_, kCells);
        return count_ * free_.orders();
    }

  private:
    static constexpr Bytes kUnlabelled = {0, kNew, kNew, kNew, kNew, kNew, kNew, kNew, kNew, kNew};

    // For each row of the form: any of the 18 lines, then the rest of its band, then any line of the other bands.
    static constexpr std::uint8_t kLinesToChooseFrom[9] = {18, 2, 1, 6, 2, 1, 3, 2, 1};

    static unsigned lines_beside(int line) { return (line < 9 ? 0777 : 0777000) ^ 1 << line; }
    static unsigned band_of(int line) { return 7 << line / 3 * 3; }

    bool start_solved(const Lines& lines) {
        const SecondRows second_rows(lines);
        if (!second_rows.is_solved) return false;
        constexpr Bytes kRow = by_position([](int at) { return at + 1; }, 0);
        Arrangement *const first = room_for(36 * 18, pools_[1]), *next = first;
        second_rows.for_each([&](int line, Bytes columns) {
            *next++ = {columns, relabelled(kUnlabelled, pick(lines.at[line], columns), kRow), lines_beside(line),
                       band_of(line)};
        });
        count_ = next - first;
        free_.note(kRow);
        write_row(0, kRow);
        return true;
    }

    enum Moving { kNone, kColumns, kStacks };

    template <Moving kMoving>
    INLINE void add_row(const Lines& lines, int depth) {
        const int line_count = kLinesToChooseFrom[depth];
        const FreeColumns free = free_;
        const auto cells_of = [&](const Arrangement& arrangement, int line) {
            return pick(arrangement.labels, pick(lines.at[line], arrangement.columns));
        };
        const auto lowest = [&](Bytes cells) {
            return kMoving == kNone ? cells : free.lowest<kMoving == kStacks>(cells);
        };

        Extension* const best = room_for(count_ * line_count, extensions_);
        std::size_t kept = 0;
        Key best_key = ~Key(0);
        work += count_ * line_count;
        for (const Arrangement *arrangement = pools_[depth % 2].data(), *end = arrangement + count_; arrangement < end;
             ++arrangement) {
            unsigned choices = depth % 3 ? arrangement->unused & arrangement->band : arrangement->unused;
            for (int choice = 0; choice < line_count; ++choice, choices &= choices - 1) {
                const int line = __builtin_ctz(choices);
                const Key key = key_of(lowest(cells_of(*arrangement, line)));
                kept &= -std::size_t(key >= best_key);  // A lower key empties the list. A branch would be mispredicted.
                best[kept] = {arrangement, line};
                kept += key <= best_key;
                best_key = std::min(key, best_key);
            }
        }

        const Bytes unlabelled_row = lowest(cells_of(*best->arrangement, best->line)),
                    row = with_new_labels(unlabelled_row);
        const std::vector<Bytes>& shuffles =
            TiedOrders::of(kMoving == kNone ? 0 : free.ties_in(unlabelled_row, best_key)).shuffles;
        count_ = kMoving == kNone ? kept : kept * shuffles.size();
        write_row(depth, row);
        if (kMoving != kNone) free_.note(row);
        if (depth == 8) return;

        const bool adds_labels = bytes_where(Bytes(unlabelled_row == kNew));
        Arrangement* next = room_for(count_, pools_[(depth + 1) % 2]);
        for (const Extension* extension = best; extension < best + kept; ++extension) {
            const Arrangement parent = *extension->arrangement;
            const int line = extension->line;
            const auto add = [&](Bytes columns) {
                const Bytes labels =
                    adds_labels ? relabelled(parent.labels, pick(lines.at[line], columns), row) : parent.labels;
                *next++ = {columns, labels, parent.unused & lines_beside(line), band_of(line)};
            };
            if (kMoving == kNone) {
                add(parent.columns);
                continue;
            }
            const Bytes sorted =
                padded(pick(parent.columns, free.shuffle_to_lowest<kMoving == kStacks>(cells_of(parent, line))));
            for (Bytes shuffle : shuffles) add(padded(pick(sorted, shuffle)));
        }
    }

    INLINE static Bytes padded(Bytes columns) {
        return columns | by_position([](int) { return 0; });
    }

    // The row with each kNew replaced by the next label.
    INLINE Bytes with_new_labels(Bytes row) {
        const Bytes is_new = Bytes(row == kNew);
        Lanes so_far = Lanes(is_new & 1);
        so_far += (so_far >> 8) + (so_far >> 16);
        const Bytes in_stack = Bytes(so_far);
        const Bytes labels = labelled_ + in_stack +
                             pick(in_stack, by_position([](int at) { return at < 3 ? kNothing : byte_of(2); })) +
                             pick(in_stack, by_position([](int at) { return at < 6 ? kNothing : byte_of(5); }));
        labelled_ = pick(labels, Bytes{} + byte_of(8));
        return (labels & is_new) | (row & ~is_new);
    }

    // The labels once these digits have been written as this row.
    INLINE static Bytes relabelled(Bytes labels, Bytes digits, Bytes row) {
        UNROLLED for (int at = 0; at < 9; ++at) {
            const Bytes here = Bytes{} + std::uint8_t(byte_of(at));
            labels = lower(labels, pick(row, here) | Bytes(pick(digits, here) != kCounting));
        }
        return labels;
    }

    INLINE void write_row(int depth, Bytes row) {
        const Bytes cells = pick(row, Bytes{10, 9, 8, 6, 5, 4, 2, 1, 0});
        std::memcpy(form_ + 9 * depth, &cells, sizeof cells);
    }

    std::vector<Arrangement> pools_[2];  // Those for even depths, and those for odd ones.
    std::vector<Extension> extensions_;
    std::size_t count_;
    FreeColumns free_;
    Bytes labelled_;  // How many digits have a label, in every byte.
    std::uint8_t form_[72 + sizeof(Bytes)];
};

std::size_t run(const Batch& batch, std::int64_t work) {
    Search search;
    std::size_t done = 0;
    for (; done < batch.size && search.work < work; ++done) {
        const std::int64_t automorphisms = search.minimize(batch.grids + done * kCells, batch.forms + done * kCells);
        std::memcpy(batch.automorphisms + done * sizeof automorphisms, &automorphisms, sizeof automorphisms);
    }
    return done;
}
