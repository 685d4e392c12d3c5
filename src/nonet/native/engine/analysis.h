// From a conflict to a clause.
//
// A conflict is a set of struck candidates that cannot all stay struck. The latest is replaced by its reasons, until
// only one cell has any from the last guess. The clause then says that one of those candidates is true.
#pragma once

#include "clauses.h"
#include "network.h"

namespace nonet::engine {

template <class Mask>
class Analysis {
  public:
    using Lit = Literal<Mask>;

    Analysis(const Network<Mask>& network, Store<Mask>& store, Clauses<Mask>& clauses)
        : network_(network),
          store_(store),
          clauses_(clauses),
          why_(store, network.wiring.cell_count),
          root_(network.wiring.cell_count),
          newest_(root_.size(), kUnseen),
          is_needed_(root_.size() * network.wiring.digit_count) {}

    // The results. The clause's first literal is the one that it implies at `level`, and the second is from there.
    std::vector<Lit> clause;
    int level = 0, glue = 0;
    std::vector<Lit> involved;  // All that was cited on the way.
    std::int64_t steps = 0,
                 clause_steps = 0;  // In all: the events that were replaced, and those of them due to clauses.

    // Takes note of the store's candidates while no guess is in force.
    void set_root() { std::copy_n(store_.masks.begin(), root_.size(), root_.begin()), why_.uncited = root_; }

    // Analyses the store's failure, and rewinds some of the trail. False if the conflict rests on no level above
    // `floor`. `starts` has the time at which each level above 0 began.
    bool run(const std::vector<int>& starts, int floor, std::int64_t conflict) {
        conflict_ = conflict;
        why_.cited.clear(), start_ = store_.time(), open_count_ = 0;
        const int emptied = store_.emptied;
        if (emptied >= 0) why_.uncited[emptied] = 0;
        resolve({0, 0, emptied, -1, 0, store_.cause}, store_.time());
        const int last = find_last_cell(starts, floor);
        involved = why_.cited;
        if (last >= 0) write_clause(last);
        for (const Lit& literal : why_.cited) why_.uncited[literal.cell] = root_[literal.cell];
        if (emptied >= 0) why_.uncited[emptied] = root_[emptied];
        for (int cell : cells_) newest_[cell] = kUnseen;
        cells_.clear();
        store_.work += 40 * why_.cited.size();
        return last >= 0;
    }

    // Cites the reasons why the event's cell holds none of `digits`. Some of those may be cited as gone before.
    void explain(const Event<Mask>& event, int time, Mask digits) {
        const int cell = event.cell;
        why_.look_back_to(time), why_.cell = cell, why_.detail = event.cause.detail;
        Mask uncited = 0;
        if (cell >= 0) uncited = std::exchange(why_.uncited[cell], digits), why_.suppose_gone(cell, Mask(~digits));
        explain(event.cause, cell);
        if (cell >= 0) why_.uncited[cell] |= uncited, why_.suppose_gone(cell, 0);
    }

    Mask root(int cell) const { return root_[cell]; }
    Evidence<Mask>& evidence() { return why_; }

  private:
    static constexpr int kUnseen = -2, kDeepest = 30;

    void explain(const Cause& cause, int cell) {
        if (cause.kind == Cause::kPeer) {
            why_.cite_all(cause.source), why_.cite_all(cell);
        } else if (cause.kind == Cause::kClause) {
            for (const Lit *literal = clauses_.begin(cause.source), *end = clauses_.end(cause.source); literal != end;
                 ++literal)
                why_.cite(literal->cell, literal->digits);
        } else if (cause.kind == Cause::kLock) {
            explain_lock(*network_.propagators[cause.source], cell);
        } else {
            network_.propagators[cause.source]->explain(why_);
        }
    }

    // If the cell held the locked digit, its peers would not, and then the propagator would fail.
    void explain_lock(const Propagator<Mask>& propagator, int cell) {
        const Mask bit = why_.now(cell);
        why_.cite_all(cell);
        for (int other : propagator.cells) {
            if (store_.sees(cell, other) && why_.now(other) == bit) return why_.cite_all(other);
        }
        for (int other : propagator.cells) {
            if (store_.sees(cell, other)) why_.suppose_gone(other, bit);
        }
        propagator.explain(why_);
        for (int other : propagator.cells) why_.suppose_gone(other, 0);
    }

    // The time of the cell's last event, from `time` back, that struck one of the digits. -1 if there is none.
    int last_to_strike(int time, Mask digits) const {
        while (time >= 0 && !(store_.event(time).before & digits)) time = store_.event(time).previous;
        return time;
    }

    void set_newest(int cell, int time) {
        if (newest_[cell] == kUnseen) cells_.push_back(cell);
        open_count_ += (time >= start_) - (newest_[cell] >= start_);
        newest_[cell] = time;
    }

    void resolve(const Event<Mask>& event, int time) {
        std::size_t next = why_.cited.size();
        if (event.cell >= 0) set_newest(event.cell, -1);
        if (event.cause.kind == Cause::kClause) ++clause_steps, clauses_[event.cause.source].last_use = conflict_;
        ++steps;
        explain(event, time, event.cell < 0 ? 0 : root_[event.cell] & ~why_.uncited[event.cell]);
        for (; next < why_.cited.size(); ++next) {
            const Lit literal = why_.cited[next];
            const int struck = last_to_strike(store_.latest_event(literal.cell), literal.digits);
            if (struck > newest_[literal.cell]) set_newest(literal.cell, struck);
        }
    }

    // Resolves until one cell alone has cited events at the highest level, and returns it. -1 if that is `floor`.
    int find_last_cell(const std::vector<int>& starts, int floor) {
        for (int time = store_.time() - 1; time >= 0; --time) {
            const Event<Mask> event = store_.event(time);
            if (newest_[event.cell] != time) continue;
            if (event.level <= floor) break;
            if (!open_count_) {
                start_ = starts[event.level - 1];
                for (int cell : cells_) open_count_ += newest_[cell] >= start_;
            }
            if (open_count_ == 1) return event.cell;
            store_.rewind(time);
            resolve(event, time);
        }
        return -1;
    }

    void write_clause(int last) {
        clause.assign(1, Lit(root_[last] & ~why_.uncited[last], last));
        levels_ = 0;
        for (int cell : cells_) {
            if (cell == last || newest_[cell] < 0) continue;
            clause.emplace_back(root_[cell] & ~why_.uncited[cell], cell);
            levels_ |= Word(1) << store_.event(newest_[cell]).level % 64;
        }
        std::size_t kept = 1;
        for (std::size_t at = 1; at < clause.size(); ++at) {
            if (shorten(clause[at])) clause[kept++] = clause[at];
        }
        clause.resize(kept);
        for (int time : needed_) is_needed_[time] = false;
        needed_.clear();
        level = 0, levels_ = 0;
        for (std::size_t at = 1; at < clause.size(); ++at) {
            const int own = store_.event(newest_[clause[at].cell]).level;
            levels_ |= Word(1) << own % 64;
            if (own > level) level = own, std::swap(clause[1], clause[at]);
        }
        glue = count_bits(levels_) + 1;
    }

    // Drops the literal's digits, latest first, while the rest of the clause implies them. False if none is left.
    bool shorten(Lit& literal) {
        for (int& time = newest_[literal.cell]; time >= 0;
             time = last_to_strike(store_.event(time).previous, literal.digits)) {
            const Mask struck = literal.digits & store_.event(time).before;
            if (!is_implied(time, struck, 0)) return true;
            literal.digits ^= struck;
        }
        return false;
    }

    // Whether earlier candidates of the clause imply that these, struck at this time, are gone.
    bool is_implied(int time, Mask digits, int depth) {
        const Event<Mask>& event = store_.event(time);
        if (is_needed_[time] || event.cause.kind == Cause::kGuess || depth > kDeepest ||
            !(levels_ >> event.level % 64 & 1))
            return false;
        if (event.cause.kind >= Cause::kPropagator && !network_.propagators[event.cause.source]->explains_quickly)
            return false;
        const std::size_t first = why_.cited.size();
        const Mask uncited = why_.uncited[event.cell];
        explain(event, time, digits);
        why_.uncited[event.cell] = uncited;
        const std::size_t last = why_.cited.size();
        for (std::size_t at = first; at < last; ++at) why_.uncited[why_.cited[at].cell] |= why_.cited[at].digits;
        for (std::size_t at = first; at < last; ++at) {
            const Lit reason = why_.cited[at];
            for (int earlier = store_.latest_event(reason.cell);
                 const Mask left = reason.digits & why_.uncited[reason.cell];) {
                earlier = last_to_strike(earlier, left);
                const Mask struck = left & store_.event(earlier).before;
                if (!is_implied(earlier, struck, depth + 1))
                    return needed_.push_back(time), is_needed_[time] = true, false;
                why_.uncited[reason.cell] &= ~struck;
            }
        }
        return true;
    }

    const Network<Mask>& network_;
    Store<Mask>& store_;
    Clauses<Mask>& clauses_;
    Evidence<Mask> why_;
    std::vector<Mask> root_;
    Cells cells_;                  // Those that have been part of the conflict.
    std::vector<int> newest_;      // For each of them, the time of its last cited event, or -1.
    int start_ = 0;                // The time at which the conflict's level began.
    int open_count_ = 0;           // How many cells have cited events since then.
    Word levels_ = 0;              // The clause's levels, modulo 64.
    std::vector<char> is_needed_;  // For each event, whether it is known not to be implied.
    std::vector<int> needed_;
    std::int64_t conflict_ = 0;
};

}  // namespace nonet::engine
