// The learned clauses. A clause says that one of its literals holds, and has at most one for each cell.
#pragma once

#include <utility>

#include "store.h"

namespace nonet::engine {

template <class Mask>
class Clauses {
  public:
    using Lit = Literal<Mask>;

    struct Clause {
        std::uint32_t start;
        std::uint16_t size;
        std::uint16_t glue;  // How many levels its literals were from. Clauses with little glue are the useful ones.
        std::int64_t last_use;
    };

    explicit Clauses(int cell_count) : watches_(cell_count) {}

    bool are_too_many() const { return clauses_.size() >= most_clauses_ || literals_.size() >= kMostLiterals; }
    Clause& operator[](int number) { return clauses_[number]; }
    const Lit* begin(int number) const { return &literals_[clauses_[number].start]; }
    const Lit* end(int number) const { return begin(number) + clauses_[number].size; }

    // It has two literals or more, and watches the first two.
    int add(const Lit* first, const Lit* last, int glue, std::int64_t now) {
        const int number = int(clauses_.size());
        clauses_.push_back({std::uint32_t(literals_.size()), std::uint16_t(last - first), std::uint16_t(glue), now});
        literals_.insert(literals_.end(), first, last);
        watch(first[0], first[1], number), watch(first[1], first[0], number);
        return number;
    }

    void rewind(int time) { head_ = std::min(head_, time); }

    // Follows up the store's new events, until one fixes a cell. False on a conflict.
    bool propagate(Store<Mask>& store) {
        while (head_ < store.time() && !store.has_newly_fixed()) {
            const int cell = store.event(head_).cell;
            if (store.latest_event(cell) == head_++ && !visit(store, cell)) return false;
        }
        return true;
    }

    // With no guess in force: drops the worse half, and what the store has settled. False if a clause has failed.
    bool reduce(Store<Mask>& store, std::int64_t now) {
        most_clauses_ = std::min<std::size_t>(most_clauses_ + 100, kMostClauses);
        std::vector<Clause> old = std::exchange(clauses_, {});
        const std::vector<Lit> old_literals = std::exchange(literals_, {});
        for (Watches& watches : watches_) watches.digits.clear(), watches.rest.clear();
        const auto badness = [&](const Clause& clause) {
            return clause.glue <= 2 ? 0 : (now - clause.last_use + 1000) * clause.glue * clause.glue;
        };
        const auto middle = old.begin() + old.size() / 2;
        std::nth_element(old.begin(), middle, old.end(),
                         [&](auto& one, auto& other) { return badness(one) < badness(other); });
        return std::all_of(old.begin(), middle, [&](const Clause& clause) {
            const Lit* const first = &old_literals[clause.start];
            return adopt(store, first, first + clause.size, clause.glue, clause.last_use);
        });
    }

    // With no guess in force: adds what is left of a clause. False if that is nothing.
    bool adopt(Store<Mask>& store, const Lit* first, const Lit* last, int glue, std::int64_t last_use) {
        left_.clear();
        for (; first != last; ++first) {
            const Mask mask = store[first->cell];
            if (!(mask & ~first->digits)) return true;
            if (mask & first->digits) left_.push_back(*first);
        }
        if (left_.size() < 2) return !left_.empty() && store.keep(left_[0].cell, left_[0].digits);
        return add(left_.data(), left_.data() + left_.size(), glue, last_use), true;
    }

  private:
    // These bound the memory of a search of any length.
    static constexpr std::size_t kMostClauses = 30'000, kMostLiterals = (8 << 20) / sizeof(Lit);

    struct Watch {
        Lit blocker;  // Another literal of the clause. While it holds, the clause need not be read.
        int clause;
    };

    // The watched literals of a cell. Their digits stand apart, to be scanned quickly.
    struct Watches {
        std::vector<Mask> digits;
        std::vector<Watch> rest;
    };

    void watch(Lit literal, Lit blocker, int clause) {
        Watches& watches = watches_[literal.cell];
        watches.digits.push_back(literal.digits), watches.rest.push_back({blocker, clause});
    }

    bool visit(Store<Mask>& store, int cell) {
        Watches& watches = watches_[cell];
        const Mask* const masks = store.masks.data();
        const Mask mask = masks[cell];
        const int size = int(watches.digits.size());
        if (int(failed_.size()) <= size) failed_.resize(2 * size + 1), is_lost_.resize(2 * size + 64);
        int *const failed = failed_.data(), count = 0;
        const Mask* const digits = watches.digits.data();
        // A byte for each watch, which vector code can write, and which is then read eight at a time.
        std::uint8_t* const is_lost = is_lost_.data();
        for (int at = 0; at < size; ++at) is_lost[at] = !(digits[at] & mask);
        std::fill_n(is_lost + size, 64, 0);
        for (int first = 0; first < size; first += 64) {
            Word lost = 0;
            for (int at = 0; at < 64; at += 8) lost |= lowest_bits_of_bytes(is_lost + first + at) << at;
            for (int place : Places(lost)) failed[count++] = first + place;
        }
        int open = 0;
        for (int at = 0; at < count; ++at) {
            const Lit blocker = watches.rest[failed[at]].blocker;
            failed[open] = failed[at], open += (masks[blocker.cell] & ~blocker.digits) != 0;
        }
        store.work += 10 + size / 2 + count + 20 * open;
        // From the back, so that the last watch can take the place of one that leaves.
        while (open--) {
            const int at = failed[open];
            Watch& watch = watches.rest[at];
            const Clause& clause = clauses_[watch.clause];
            Lit *const literals = &literals_[clause.start], *const end = literals + clause.size;
            const int own = literals[1].cell == cell;
            const Lit other = watch.blocker = literals[!own];
            if (!(masks[other.cell] & ~other.digits)) continue;
            Lit* next = literals + 2;
            while (next != end && !(masks[next->cell] & next->digits)) ++next;
            if (next == end) {
                store.cause = {Cause::kClause, watch.clause};
                if (!store.keep(other.cell, other.digits)) return false;
            } else if (!(masks[next->cell] & ~next->digits)) {
                watch.blocker = *next;
            } else {
                std::swap(literals[own], *next);
                this->watch(literals[own], other, watch.clause);
                watches.digits[at] = watches.digits.back(), watches.digits.pop_back();
                watch = watches.rest.back(), watches.rest.pop_back();
            }
        }
        return true;
    }

    std::vector<Clause> clauses_;
    std::vector<Lit> literals_, left_;
    std::vector<Watches> watches_;
    std::vector<int> failed_;
    std::vector<std::uint8_t> is_lost_;
    std::size_t most_clauses_ = 2000;
    int head_ = 0;  // The first event that has not been followed up.
};

}  // namespace nonet::engine
