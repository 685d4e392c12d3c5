// The candidates of each cell, and what their changes leave to be done.
#pragma once

#include <algorithm>
#include <cstddef>

#include "bits.h"

namespace nonet::engine {

// A list for each cell, all in one array.
template <class Item>
class ListsByCell {
  public:
    struct List {
        const Item *first, *last;
        const Item* begin() const { return first; }
        const Item* end() const { return last; }
    };

    List operator[](int cell) const { return {items_.data() + starts_[cell], items_.data() + starts_[cell + 1]}; }
    Item& item(int cell, int at) { return items_[starts_[cell] + at]; }
    void make_room(const std::vector<int>& counts) {
        for (int count : counts) starts_.push_back(starts_.back() + count);
        items_.resize(starts_.back());
    }
    void add(Item item) { items_.push_back(item); }
    void end_cell() { starts_.push_back(int(items_.size())); }
    void reserve(int cells, int items) { starts_.reserve(cells + 1), items_.reserve(items); }

  private:
    std::vector<Item> items_;
    std::vector<int> starts_{0};
};

// What a change in each cell affects: its peers, its copies and the propagators that watch it.
struct Wiring {
    struct Watchers {
        int word;
        Word propagators;
    };

    // A cell's watchers are a bit set of propagators. Its first words are stored even if zero, so that waking them
    // needs no branch; of later words, only those with a bit. Most boards have no later ones.
    static constexpr int kWholeWords = 4;

    Wiring(int cells, int digits) : cell_count(cells), digit_count(digits), sees(cells, cells), first_watchers(cells) {}

    int cell_count, digit_count;
    int propagator_count = 0;
    std::size_t memory_size = 0;  // The bytes that propagators keep in each store.
    BitMatrix sees;               // Whether two cells share a house.
    ListsByCell<int> peers;
    // Each mask is copied to a place for each of its full houses, laid out so that vector code can read them all.
    // The first three stand apart, as most cells have just those. One with fewer has its own place for the rest.
    std::vector<std::array<int, 3>> first_copies;
    ListsByCell<int> more_copies;
    bool has_more_copies = false;
    int copy_count = 0;
    std::vector<std::array<Word, kWholeWords>> first_watchers;
    ListsByCell<Watchers> more_watchers;
};

// "This cell holds one of these digits."
template <class Mask>
struct Literal {
    Mask digits;
    std::uint16_t cell;

    Literal() = default;
    Literal(Mask digits, int cell) : digits(digits), cell(std::uint16_t(cell)) {}
};

// Why candidates were struck out.
struct Cause {
    enum Kind : std::uint8_t { kGuess, kPeer, kClause, kPropagator, kLock };

    Kind kind = kGuess;
    int source = 0;  // The fixed peer, the clause or the propagator. A lock is a propagator's too.
    int detail = 0;  // What a propagator notes for its explanation, such as a house.
};

// One narrowing of one cell.
template <class Mask>
struct Event {
    Mask before, after;
    int cell;
    int previous;  // The cell's last event before this one, or -1.
    int level;     // How many guesses were in force.
    Cause cause;
};

template <class Mask>
class Store {
  public:
    // A recording store keeps a trail of events. A trial is a scrap copy of a few cells, in which nothing follows.
    enum class Mode : std::uint8_t { kPlain, kRecording, kTrial };

    Store(const Wiring& wiring, std::int64_t& work_done, Mode mode = Mode::kPlain)
        : masks(wiring.cell_count + wiring.copy_count, Mask(low_bits(wiring.digit_count))),
          work(work_done),
          mode_(mode),
          wiring_(wiring),
          awake_(std::max(wiring.propagator_count / 64 + 1, Wiring::kWholeWords)),
          newly_fixed_(wiring.cell_count + 1),
          peers_with_digit_(wiring.cell_count + 1) {
        if (mode == Mode::kRecording)
            trail_.resize(wiring.cell_count * wiring.digit_count), latest_.assign(wiring.cell_count, -1);
    }

    std::vector<Mask> masks;  // One for each cell, then the copies.
    std::int64_t& work;       // The search's measure of effort, roughly in nanoseconds.
    Cells suspects;           // Where a propagator over many cells may note which ones made it fail.
    Cause cause;              // Of the changes that are being made.
    int level = 0;
    int emptied = -1;  // The cell that the last failed change would have left with nothing.

    Mask operator[](int cell) const { return masks[cell]; }
    bool sees(int cell, int other) const { return wiring_.sees.has(cell, other); }

    bool is_plain() const { return mode_ == Mode::kPlain; }
    int time() const { return time_; }
    const Event<Mask>& event(int time) const { return trail_[time]; }
    int latest_event(int cell) const { return latest_[cell]; }

    // The cell's candidates just before the event at this time.
    Mask before(int cell, int time) const {
        Mask mask = masks[cell];
        for (int at = latest_[cell]; at >= time; at = trail_[at].previous) mask = trail_[at].before;
        return mask;
    }

    // Takes back the events from this time on, and whatever they left to be done.
    void rewind(int time) {
        while (time_ > time) {
            const Event<Mask>& last = trail_[--time_];
            write(last.cell, last.before), latest_[last.cell] = last.previous;
        }
    }

    void calm() { std::fill(awake_.begin(), awake_.end(), 0), fixed_count_ = 0; }

    // Makes the events so far permanent.
    void clear_trail() {
        while (time_) latest_[trail_[--time_].cell] = -1;
    }

    // Keeps only these candidates. False if that leaves none.
    bool keep(int cell, Mask allowed) { return !(masks[cell] & ~allowed) || narrow(cell, masks[cell] & allowed); }

    // A digit that must be in one of the cells is in no cell that sees all of its places.
    bool lock(const int* cells, int count, Mask bit) {
        if (mode_ == Mode::kTrial) return true;
        cause.kind = Cause::kLock;
        for (int word = 0; word < wiring_.sees.words(); ++word) {
            Word common = ~Word(0);
            for (int at = 0; at < count; ++at)
                common &= masks[cells[at]] & bit ? wiring_.sees[cells[at]][word] : ~Word(0);
            if (common == ~Word(0) && std::none_of(cells, cells + count, [&](int cell) { return masks[cell] & bit; })) {
                return cause.kind = Cause::kPropagator, false;
            }
            for (int place : Places(common)) {
                if (!keep(64 * word + place, Mask(~bit))) return false;
            }
        }
        cause.kind = Cause::kPropagator;
        return true;
    }

    // Strikes each newly fixed digit from its peers.
    bool clear_peers() {
        while (fixed_count_) {
            const int cell = newly_fixed_[--fixed_count_];
            const Mask bit = masks[cell];
            // Few peers hold the digit, and no branch predictor can tell which. So they are listed first.
            int *const first = peers_with_digit_.data(), *last = first;
            for (int peer : wiring_.peers[cell]) *last = peer, last += (masks[peer] & bit) != 0;
            cause = {Cause::kPeer, cell};
            work += 30 + 10 * (last - first);
            for (const int* peer = first; peer != last; ++peer) {
                if (!narrow(*peer, masks[*peer] ^ bit)) return false;
            }
        }
        return true;
    }

    bool has_newly_fixed() const { return fixed_count_; }

    // The cheapest propagator whose cells have changed, or -1.
    int next_awake() {
        for (std::size_t word = 0; word < awake_.size(); ++word) {
            if (const Word bits = awake_[word]) {
                awake_[word] = bits & (bits - 1);
                return int(64 * word) + lowest_place(bits);
            }
        }
        return -1;
    }

    bool is_awake(int propagator) const { return awake_[propagator / 64u] >> propagator % 64u & 1; }
    void put_to_sleep(int propagator) { awake_[propagator / 64u] &= ~(Word(1) << propagator % 64u); }

    // Takes over a state in which everything has been propagated.
    void load(const Mask* settled) {
        std::copy_n(settled, masks.size(), masks.data());
        calm();
    }

    // Marks everything as changed, once the cells' own masks have been written.
    void wake_all() {
        for (std::size_t word = 0; word < awake_.size(); ++word) {
            awake_[word] = low_bits(wiring_.propagator_count - 64 * std::int64_t(word));
        }
        fixed_count_ = 0;
        for (int cell = 0; cell < wiring_.cell_count; ++cell) {
            write(cell, masks[cell]);
            if (is_single(masks[cell])) newly_fixed_[fixed_count_++] = cell;
        }
    }

    // A store in which a propagator can be tried out. The caller fills in the cells that it needs.
    Store& trial() {
        if (trial_.empty()) trial_.emplace_back(wiring_, work, Mode::kTrial);
        return trial_[0];
    }

    Store& trial_of(const Cells& cells) {
        Store& copy = trial();
        for (int cell : cells) copy.masks[cell] = masks[cell];
        return copy;
    }

    // Working memory for the propagator that is running.
    template <class Item>
    Item* scratch(std::size_t count) {
        if (scratch_.size() < count * sizeof(Item)) scratch_.resize(count * sizeof(Item));
        return reinterpret_cast<Item*>(scratch_.data());
    }

    // A propagator's memory from one run to the next. It starts as zeros.
    template <class Item>
    Item* memory(std::size_t place) {
        if (memory_.empty()) memory_.resize(wiring_.memory_size);
        return reinterpret_cast<Item*>(memory_.data() + place);
    }

  private:
    void write(int cell, Mask mask) {
        masks[cell] = mask;
        for (int copy : wiring_.first_copies[cell]) masks[copy] = mask;
        if (!wiring_.has_more_copies) return;
        for (int copy : wiring_.more_copies[cell]) masks[copy] = mask;
    }

    bool narrow(int cell, Mask left) {
        if (!left) return emptied = cell, false;
        if (mode_ != Mode::kPlain) {
            if (mode_ == Mode::kTrial) return masks[cell] = left, true;
            trail_[time_] = {masks[cell], left, cell, latest_[cell], level, cause};
            latest_[cell] = time_++;
        }
        write(cell, left);
        newly_fixed_[fixed_count_] = cell;
        fixed_count_ += is_single(left);
        const auto first = wiring_.first_watchers[cell];
        for (int word = 0; word < Wiring::kWholeWords; ++word) awake_[word] |= first[word];
        if (wiring_.propagator_count <= 64 * Wiring::kWholeWords) return true;
        for (const auto& watchers : wiring_.more_watchers[cell]) awake_[watchers.word] |= watchers.propagators;
        return true;
    }

    Mode mode_;
    const Wiring& wiring_;
    std::vector<Event<Mask>> trail_;
    std::vector<int> latest_;
    int time_ = 0;
    std::vector<Word> awake_;
    std::vector<std::byte> scratch_, memory_;
    std::vector<int> newly_fixed_, peers_with_digit_;
    std::size_t fixed_count_ = 0;
    std::vector<Store> trial_;
};

}  // namespace nonet::engine
