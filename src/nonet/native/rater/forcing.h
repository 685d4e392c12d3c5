// Forcing chains: an assumption that fails, or some that cover every case and agree.
// The twin of techniques/forcing.py.
#pragma once

#include <functional>
#include <memory>
#include <tuple>
#include <utility>

#include "branch.h"
#include "subsets.h"

namespace nonet {

// Called often. It may throw to stop the work.
using Poll = std::function<void()>;

// From `kPlus` on, a branch that stalls looks for patterns, and then for the inner chains that the name gives.
enum class Level {
    kStatic,
    kNishio,
    kMultiple,
    kDynamic,
    kPlus,
    kWithStatic,
    kWithMultiple,
    kWithDynamic,
    kWithNested
};

// The finalizer of Vigna's SplitMix64. A sum of scrambled numbers is a hash of their set.
inline std::uint64_t scrambled(std::uint64_t number) {
    number += 0x9e3779b97f4a7c15;
    number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
    number = (number ^ number >> 27) * 0x94d049bb133111eb;
    return number ^ number >> 31;
}

class ForcingSearch {
  public:
    explicit ForcingSearch(const Poll& poll) : poll_(poll) {}

    Found easiest(const Grid& grid, Level level, const Changes& changes) {
        search(grid, level, level == Level::kNishio ? changes.digits : kAllNine, false);
        const Proof& proof = proofs_[0];
        if (proof.complexity == kNoProof) return {};
        Step step = Step::placing(candidate(proof.conclusion).cell, candidate(proof.conclusion).digit);
        step.places = proof.conclusion % 2 == 0;
        step.surcharge = length_surcharge(proof.complexity);
        if (level == Level::kMultiple && proof.kind == kHouse) step.name = kHouseForcing;
        return step;
    }

  private:
    enum Kind { kDouble, kCell, kHouse, kContradiction };  // Of two equally complex proofs, the earlier kind wins.
    static constexpr int kNoProof = 1 << 30;

    struct Proof {
        int complexity = kNoProof;
        Kind kind = kContradiction;
        int conclusion = 0;
        int source = 0;  // Breaks ties by the order in which the search met the proofs.
        int choice = 0;  // The cell or house whose cases it covers.
        int size = 0;
        std::uint16_t assumptions[9]{};

        auto rank() const { return std::tuple(complexity, kind, source, conclusion % 2, conclusion); }

        // The literal that its branch with this number leads to.
        int end(int part, const Branch& branch) const {
            return kind == kContradiction ? branch.contradiction ^ part : conclusion;
        }
    };

    const Network& network() const { return grower_.network; }
    const Candidate& candidate(int literal) const { return network().candidates[literal / 2]; }

    // Leaves in `proofs_` the best proof of all, or with `for_each_literal` the best of each.
    void search(const Grid& grid, Level level, Mask digits, bool for_each_literal) {
        poll_();
        grid_ = &grid, level_ = level, for_each_literal_ = for_each_literal;
        const bool is_dynamic = level != Level::kStatic && level != Level::kMultiple;
        grower_.prepare(grid, digits, is_dynamic, level != Level::kNishio);
        const int size = network().size;
        if (int(branches_.size()) < 2 * size) branches_.resize(2 * size);
        for (Branch& branch : branches_) branch.is_grown = false;
        proofs_.assign(for_each_literal ? 2 * size : 1, {});

        for (int literal = 0; literal < 2 * size && level != Level::kMultiple; literal += is_dynamic ? 1 : 2) {
            try_contradiction(literal);
        }
        for (int number = 0; number < size && level >= Level::kMultiple; ++number) {
            const auto& choices = network().candidates[number].choices;
            const bool is_crowded = network().choices[choices[0]].size > 2;
            if (is_dynamic && is_crowded)
                try_cases({0, kDouble, 0, number, 0, 2, {std::uint16_t(on(number)), std::uint16_t(off(number))}});
            for (int way = 0; way < 4 && (is_dynamic || is_crowded); ++way) {
                const Choice& choice = network().choices[choices[way]];
                if (choice.members[0] != number) continue;
                Proof cases{0, way ? kHouse : kCell, 0, 4 * number + way, choices[way]};
                for (const int member : choice) cases.assumptions[cases.size++] = on(member);
                try_cases(cases);
            }
        }
    }

    Proof& best_for(int conclusion) { return proofs_[for_each_literal_ ? conclusion : 0]; }

    // The complexity from which a proof of this kind is no better than the one that is known.
    int limit_for(Kind kind, int conclusion) {
        const Proof& best = best_for(conclusion);
        return best.complexity + (kind < best.kind);
    }

    void try_contradiction(int literal) {
        const Branch& branch = grown(literal);
        if (branch.contradiction < 0) return;
        const std::uint16_t assumption = literal;
        offer({0, kContradiction, literal ^ 1, literal, 0, 2, {assumption, assumption}},
              branch.weights[branch.contradiction ^ 1]);
    }

    void try_cases(Proof cases) {
        const int literals = 2 * network().size;
        std::int16_t totals[2 * kMostCandidates];
        std::copy_n(grown(cases.assumptions[0]).weights.data(), literals, totals);
        const int limit = std::min<int>(for_each_literal_ ? kNoProof : limit_for(cases.kind, 0), Branch::kUnreached);
        for (int part = 1; part < cases.size; ++part) {
            const std::int16_t* weights = grown(cases.assumptions[part]).weights.data();
            std::int16_t least = Branch::kUnreached;
            for (int literal = 0; literal < literals; ++literal)
                least = std::min(least, totals[literal] += weights[literal]);
            if (least + cases.size - 1 - part >= limit) return;
        }
        for (const int first : {0, 1}) {
            for (cases.conclusion = first; cases.conclusion < literals; cases.conclusion += 2) {
                if (totals[cases.conclusion] < limit) offer(cases, totals[cases.conclusion]);
            }
        }
    }

    // Keeps the proof if it is the best so far. It has at least `weight` nodes.
    void offer(Proof proof, int weight) {
        const int limit = limit_for(proof.kind, proof.conclusion);
        if (weight >= limit) return;
        if (proof.kind == kContradiction) weight = 0;
        counted_.clear();
        for (int part = 0; part < proof.size; ++part) {
            Branch& branch = branches_[proof.assumptions[part]];
            const int end = proof.end(part, branch);
            int nodes = 0;
            ancestry_.walk(network(), branch, end, [&](int, int cause) {
                ++nodes;
                if (cause < Branch::kFirstLemma || cause == Branch::kAssumed) return;
                const Lemma& lemma = branch.lemmas[cause - Branch::kFirstLemma];
                if (!lemma.complexity || std::count(counted_.begin(), counted_.end(), lemma.identity)) return;
                counted_.push_back(lemma.identity);
                weight += lemma.complexity;
            });
            weight += nodes;
            if (proof.kind != kContradiction) weight -= std::exchange(branch.weights[end], nodes);
            if (weight >= limit) return;
        }
        proof.complexity = weight;
        best_for(proof.conclusion) = proof;
    }

    const Branch& grown(int literal) {
        Branch& branch = branches_[literal];
        if (branch.is_grown) return branch;
        grower_.start(branch, literal);
        // Without lemmas, weights only rise, so a branch can stop at the weight of the best proof so far.
        grower_.run(branch, for_each_literal_ || level_ >= Level::kPlus ? kNoProof : proofs_[0].complexity);
        if (level_ < Level::kPlus) return branch;
        Grid now = *grid_;
        now.changes = {};
        for (int removed = 0; branch.contradiction < 0; grower_.run(branch, kNoProof)) {
            for (; removed < grower_.false_count(); ++removed) {
                now.remove(grower_.false_candidate(removed).cell, grower_.false_candidate(removed).digit);
            }
            if (!add_patterns(branch, now) && !add_inner_chains(branch, now)) break;
        }
        return branch;
    }

    // Uses every instance of the first kind of pattern that has one.
    bool add_patterns(Branch& branch, const Grid& now) {
        const auto add = [&](const Pattern& pattern) {
            add_lemma(branch, now, {pattern.absent, 0, 0, {}}, pattern.cleared);
            return false;
        };
        const std::size_t before = branch.lemmas.size();
        for_each_lock<kBoxes>(now, now.changes, add);
        for_each_lock<kLines>(now, now.changes, add);
        if (branch.lemmas.size() == before) for_each_hidden_set<2>(now, now.changes, add);
        if (branch.lemmas.size() == before) for_each_naked_set<2>(now, now.changes, add);
        if (branch.lemmas.size() == before) for_each_fish<2>(now, now.changes, add);
        return branch.lemmas.size() > before;
    }

    bool add_inner_chains(Branch& branch, const Grid& now) {
        const auto add = [&](Level inner) { return add_chains_of(inner, branch, now); };
        switch (level_) {
            case Level::kWithStatic: return add(Level::kStatic);
            case Level::kWithMultiple: return add(Level::kStatic) || add(Level::kMultiple);
            case Level::kWithDynamic: return add(Level::kDynamic);
            case Level::kWithNested: return add(Level::kDynamic) || add(Level::kWithStatic);
            default: return false;
        }
    }

    // Uses everything that chains of this level prove, the simplest first.
    bool add_chains_of(Level level, Branch& branch, const Grid& now) {
        if (!inner_) inner_ = std::make_unique<ForcingSearch>(poll_);
        inner_->search(now, level, kAllNine, true);
        std::vector<Proof>& proofs = inner_->proofs_;
        const auto is_missing = [](const Proof& proof) { return proof.complexity == kNoProof; };
        proofs.erase(std::remove_if(proofs.begin(), proofs.end(), is_missing), proofs.end());
        std::sort(proofs.begin(), proofs.end(), [](const Proof& a, const Proof& b) { return a.rank() < b.rank(); });
        for (const Proof& proof : proofs) {
            const Candidate& decided = inner_->candidate(proof.conclusion);
            const Mask digit = 1 << decided.digit;
            const Patch cleared{Cells::of(decided.cell), proof.conclusion % 2 ? digit : kAllNine ^ digit};
            add_lemma(branch, now, inner_->as_lemma(proof), cleared);
        }
        return !proofs.empty();
    }

    Lemma as_lemma(const Proof& proof) {
        // The two halves of a static contradiction join into one chain, and share the node where they meet.
        Lemma lemma{{}, proof.complexity - (level_ == Level::kStatic), 0, {}};
        for (int part = 0; part < proof.size; ++part) {
            const Branch& branch = branches_[proof.assumptions[part]];
            ancestry_.walk(network(), branch, proof.end(part, branch), [&](int node, int cause) {
                const Candidate& own = candidate(node);
                lemma.identity += scrambled(((part * kCells + own.cell) * 9 + own.digit) * 2 + node % 2);
                if (cause == Branch::kAssumed) return;
                if (node % 2 == 0) lemma.absent.add(Network::patch_of(cause));
                if (cause >= Branch::kFirstLemma) lemma.absent.add(branch.lemmas[cause - Branch::kFirstLemma].absent);
            });
        }
        if (proof.kind == kCell || proof.kind == kHouse) lemma.absent.add(Network::patch_of(proof.choice));
        return lemma;
    }

    void add_lemma(Branch& branch, const Grid& now, Lemma lemma, const Patch& cleared) {
        int weight = 0;
        for (int digit = 0; digit < 9; ++digit) {
            for (const int cell : (lemma.absent.of[digit] -= now.places[digit]) & grid_->places[digit]) {
                lemma.parents.push_back(network().number_of[cell][digit]);
                weight = std::max<int>(weight, branch.weights[off(lemma.parents.back())]);
            }
        }
        const int before = grower_.false_count(), cause = Branch::kFirstLemma + branch.lemmas.size();
        for (const int cell : now.holding(cleared)) {
            for (const int digit : Each{now.masks[cell] & cleared.digits}) {
                const int number = network().number_of[cell][digit];
                if (!branch.reached(off(number))) grower_.add_false(branch, number, cause, weight + 1);
            }
        }
        if (grower_.false_count() > before) branch.lemmas.push_back(std::move(lemma));
    }

    const Poll& poll_;
    const Grid* grid_ = nullptr;
    Level level_ = Level::kStatic;
    bool for_each_literal_ = false;
    BranchGrower grower_;
    Ancestry ancestry_;
    std::vector<Branch> branches_;  // By the literal that each assumes.
    std::vector<Proof> proofs_;
    std::vector<std::uint64_t> counted_;
    std::unique_ptr<ForcingSearch> inner_;
};

}  // namespace nonet
