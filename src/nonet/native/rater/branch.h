// What follows from one assumption. The twin of techniques/branches.py.
#pragma once

#include <algorithm>
#include <vector>

#include "network.h"

namespace nonet {

// A literal says of a candidate that it is true (twice its number) or false (one more).
inline int on(int number) { return 2 * number; }
inline int off(int number) { return 2 * number + 1; }

// Why a branch removed a candidate that no true one sees: a pattern, or an inner chain.
struct Lemma {
    Marks absent;                        // The missing candidates that it relies on, whoever removed them.
    int complexity;                      // That of an inner chain, or 0.
    std::uint64_t identity;              // The same for the same inner chain in another branch.
    std::vector<std::uint16_t> parents;  // The absent candidates that this branch itself removed.
};

struct Branch {
    static constexpr std::uint16_t kUnreached = 3000, kAssumed = 0xffff, kFirstLemma = 0x1000;

    // For each literal, a lower bound on the nodes that it rests on, itself included. kUnreached is small enough
    // that the weights of nine branches add up without overflow.
    std::vector<std::int16_t> weights;
    // For a true literal, its choice. For a false one, the true candidate that sees it, or its lemma.
    std::vector<std::uint16_t> causes;
    std::vector<Lemma> lemmas;
    int assumption = 0;
    int contradiction = -1;  // The literal that was reached after its opposite, if any. It is not `reached`.
    bool is_grown = false;

    bool reached(int literal) const { return weights[literal] != kUnreached; }
};

// Grows branches on one network, breadth first.
class BranchGrower {
  public:
    Network network;

    // Without `uses_cells`, no link joins two digits of one cell, as for Nishio.
    void prepare(const Grid& grid, Mask digits, bool is_dynamic, bool uses_cells) {
        network.build(grid, digits);
        is_dynamic_ = is_dynamic;
        std::fill_n(first_tallies_, kChoices, 0);
        int listed = 0;
        for (int number = 0; number < network.size; ++number) {
            const Candidate& candidate = network.candidates[number];
            first_rival_[number] = listed;
            for (int way = uses_cells ? 0 : 1; way < 4; ++way) {
                first_tallies_[candidate.choices[way]] += tally(number);
                for (const int rival : network.choices[candidate.choices[way]]) {
                    rivals_[listed] = rival;
                    listed += way < 2 ? rival != number : network.candidates[rival].choices[1] != candidate.choices[1];
                }
            }
        }
        first_rival_[network.size] = listed;
    }

    void start(Branch& branch, int literal) {
        branch.weights.assign(2 * network.size, Branch::kUnreached);
        branch.causes.resize(2 * network.size);
        branch.lemmas.clear();
        branch.assumption = literal;
        branch.contradiction = -1;
        branch.is_grown = true;
        if (is_dynamic_) std::copy_n(first_tallies_, kChoices, tallies_);
        taken_ = queued_ = 0;
        if (literal % 2) return add_false(branch, literal / 2, Branch::kAssumed, 1);
        branch.weights[literal] = 1;
        branch.causes[literal] = Branch::kAssumed;
        clear_rivals(branch, literal / 2);
    }

    void add_false(Branch& branch, int number, int cause, int weight) {
        branch.weights[off(number)] = weight;
        branch.causes[off(number)] = cause;
        queue_[queued_++] = number;
    }

    // Goes on until nothing more follows, a contradiction does, or the weights reach the limit.
    void run(Branch& branch, int limit) { is_dynamic_ ? run<true>(branch, limit) : run<false>(branch, limit); }

    // The candidates found false, in order.
    int false_count() const { return queued_; }
    const Candidate& false_candidate(int place) const { return network.candidates[queue_[place]]; }

  private:
    // A choice's tally is the sum of this over the members that are left. Its low four bits count them, and the rest
    // is the sum of their numbers. So when one is left, the tally names it.
    static std::uint16_t tally(int number) { return number << 4 | 1; }

    template <bool kIsDynamic>
    void run(Branch& branch, int limit) {
        while (taken_ < queued_ && branch.contradiction < 0) {
            const int number = queue_[taken_++], weight = branch.weights[off(number)] + 1;
            if (weight >= limit) return;
            int made_true[4], made = 0;
            for (const int choice : network.candidates[number].choices) {
                const std::uint16_t rest = (kIsDynamic ? tallies_ : first_tallies_)[choice] - tally(number);
                if (kIsDynamic) tallies_[choice] = rest;
                const int last = rest >> 4;
                if (rest % 16 != 1 || branch.reached(on(last))) continue;
                branch.causes[on(last)] = choice;
                if (branch.reached(off(last))) {
                    branch.contradiction = on(last);
                    return;
                }
                branch.weights[on(last)] = weight;
                made_true[made++] = last;
            }
            for (int next = 0; next < made && branch.contradiction < 0; ++next) clear_rivals(branch, made_true[next]);
        }
    }

    void clear_rivals(Branch& branch, int number) {
        const int weight = branch.weights[on(number)] + 1;
        for (int place = first_rival_[number]; place < first_rival_[number + 1]; ++place) {
            const int rival = rivals_[place];
            if (branch.reached(on(rival))) {
                branch.causes[branch.contradiction = off(rival)] = number;
                return;
            }
            if (!branch.reached(off(rival))) add_false(branch, rival, number, weight);
        }
    }

    bool is_dynamic_ = false;
    std::uint16_t rivals_[28 * kMostCandidates + 1], first_rival_[kMostCandidates + 1];
    std::uint16_t first_tallies_[kChoices], tallies_[kChoices];
    std::uint16_t queue_[kMostCandidates + 1];
    int taken_ = 0, queued_ = 0;
};

// Visits each node that a literal rests on, once.
class Ancestry {
  public:
    template <class Visit>
    void walk(const Network& network, const Branch& branch, int literal, Visit visit) {
        if (!++stamp_) std::fill_n(stamps_, 2 * kMostCandidates, stamp_++);
        int size = 0;
        const auto push = [&](int parent) {
            found_[size] = parent;
            size += stamps_[parent] != stamp_;
            stamps_[parent] = stamp_;
        };
        push(literal);
        for (int next = 0; next < size; ++next) {
            const int node = found_[next], cause = branch.causes[node];
            visit(node, cause);
            if (cause == Branch::kAssumed) continue;
            if (node % 2 == 0) {
                for (const int other : network.choices[cause]) push(other == node / 2 ? node : off(other));
            } else if (cause < Branch::kFirstLemma) {
                push(on(cause));
            } else {
                for (const int parent : branch.lemmas[cause - Branch::kFirstLemma].parents) push(off(parent));
            }
        }
    }

  private:
    std::uint16_t found_[2 * kMostCandidates + 1];
    std::uint32_t stamps_[2 * kMostCandidates]{}, stamp_ = 0;
};

}  // namespace nonet
