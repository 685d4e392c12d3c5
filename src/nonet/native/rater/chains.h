// Alternating inference chains and loops. The twin of techniques/chains.py.
#pragma once

#include <algorithm>
#include <memory>
#include <tuple>
#include <vector>

#include "network.h"
#include "step.h"

namespace nonet {

// A chain's candidates, from a false one to a true one.
using Path = std::vector<Candidate>;

inline bool is_one_digit(const Candidate* first, const Candidate* last) {
    return std::all_of(first, last, [&](const Candidate& other) { return other.digit == first->digit; });
}

// Whether every strong link is inside a cell.
inline bool is_bivalue(const Path& path) {
    for (std::size_t place = 0; place < path.size(); place += 2) {
        if (path[place].cell != path[place + 1].cell) return false;
    }
    return true;
}

// The name of a chain of four in one digit.
inline Name turbot_name(const Grid& grid, const Path& path) {
    const auto shared = [&](int link) {
        return kGeometry.house_bits[path[link].cell] & kGeometry.house_bits[path[link + 1].cell];
    };
    const auto strong_kind = [&](int link) {
        int kind = 0;
        for (const int house : Each{shared(link)}) {
            if (count(grid.places_in[house][path[0].digit]) == 2) kind = house / 9;
        }
        return kind;
    };
    const int one = strong_kind(0), other = strong_kind(2);
    if (one && one == other && shared(1) & kLines) return kSkyscraper;
    return one && other && one != other && shared(1) & kBoxes ? kKite : kTurbotFish;
}

inline Name chain_name(const Grid& grid, const Path& path, bool is_loop) {
    const bool one_digit = is_one_digit(path.data(), path.data() + path.size());
    if (is_loop) return one_digit ? kXCycle : is_bivalue(path) ? kXYCycle : kContinuousLoop;
    const Mask pair = grid.masks[path[0].cell];
    const auto has_pair = [&](const Candidate& candidate) { return grid.masks[candidate.cell] == pair; };
    if (one_digit && count(pair) == 2 && std::all_of(path.begin(), path.end(), has_pair)) return kRemotePair;
    if (one_digit) return path.size() > 4 ? kXChain : turbot_name(grid, path);
    if (path.front().digit != path.back().digit) return kInferenceChain;
    if (is_bivalue(path)) return kXYChain;
    const bool is_w = path.size() == 6 && path[0].cell == path[1].cell && path[4].cell == path[5].cell;
    return is_w && is_one_digit(&path[1], &path[5]) ? kWWing : kInferenceChain;
}

// Either all of a loop's even candidates are true, or all of its odd ones.
inline Marks cleared_by_loop(const Grid& grid, const Path& path) {
    Marks seen[2], cleared;
    Cells outside = grid.unsolved;
    for (std::size_t place = 0; place < path.size(); ++place) {
        seen[place % 2].of[path[place].digit] |= peers(path[place].cell);
        outside.drop(path[place].cell);
    }
    for (int digit = 0; digit < 9; ++digit) {
        cleared.of[digit] = seen[0].of[digit] & seen[1].of[digit] & outside & grid.places[digit];
    }
    return cleared;
}

// `kWords` words hold a bit for each candidate.
template <int kWords>
class ChainSearch {
  public:
    ChainSearch(const Grid& grid, const Network& network) : grid_(grid), network_(network) {}

    Found easiest() {
        Set members[kChoices];
        std::fill_n(members, kChoices, Set{});
        for (int number = 0; number < network_.size; ++number) {
            for (const int choice : network_.candidates[number].choices) members[choice].add(number);
        }
        for (const Kind kind : {kOneDigit, kBivalue, kMixed}) {
            if (!(rank_of(kind, true, 4) < best_rank_)) continue;
            link(kind, members);
            Set later = linked_;
            for (const int start : linked_) {
                later.drop(start);
                search_from(kind, start, later);
            }
        }
        if (!best_) return {};
        best_->name = chain_name(grid_, best_path_, std::get<3>(best_rank_));
        if (const int first = best_path_.front().cell; best_->name == kRemotePair) {
            best_->marks.add(Patch{peers(first) & peers(best_path_.back().cell), grid_.masks[first]});
        }
        return best_;
    }

  private:
    using Set = Bits<kWords>;
    static constexpr int kMost = std::min(64 * kWords, kMostCandidates);
    enum Kind { kOneDigit, kBivalue, kMixed };
    using Rank = std::tuple<int, int, Kind, bool>;  // Surcharge, complexity, kind, and whether it is a loop.

    static Rank rank_of(Kind kind, bool is_loop, int length) {
        const int complexity = is_loop ? length : length + 2;
        return {(kind == kMixed ? 5 : !is_loop) + length_surcharge(complexity), complexity, kind, is_loop};
    }

    void link(Kind kind, const Set* members) {
        linked_ = {};
        for (int number = 0; number < network_.size; ++number) {
            Set weak{}, strong{};
            for (int way = 0; way < 4; ++way) {
                const int choice = network_.candidates[number].choices[way];
                if (way || kind == kMixed) weak |= members[choice];
                if (kind != (way ? kBivalue : kOneDigit))
                    strong |= members[choice].only_if(network_.choices[choice].size == 2);
            }
            const Set itself = Set::of(number);
            weak_[number] = weak - itself;
            strong_[number] = strong - itself;
            linked_ |= strong;
        }
    }

    // Breadth first from "start is false". The ends that come before it have had their turn.
    void search_from(Kind kind, int start, const Set& ends) {
        Set seen_false = levels_[0] = Set::of(start), seen_true{};
        for (int length = 2; rank_of(kind, true, length) < best_rank_; length += 2) {
            Set made_true{}, made_false{};
            for (const int number : levels_[length - 2]) made_true |= strong_[number];
            levels_[length - 1] = made_true -= seen_true;
            seen_true |= made_true;
            for (const int number : made_true) made_false |= weak_[number];
            if (length > 2) {
                try_loops(kind, length, made_true & ends & weak_[start]);
                if (kind != kBivalue && made_false & weak_[start]) try_chains(kind, length, start, made_true & ends);
            }
            levels_[length] = made_false = (made_false & linked_) - seen_false;
            if (!made_false) return;
            seen_false |= made_false;
        }
    }

    void try_loops(Kind kind, int length, const Set& ends) {
        for (const int end : ends) {
            trace(end, length, path_);
            if (const Marks cleared = cleared_by_loop(grid_, path_); cleared.cells()) {
                return keep(rank_of(kind, true, length), cleared);
            }
        }
    }

    void try_chains(Kind kind, int length, int start, const Set& ends) {
        const Rank rank = rank_of(kind, false, length);
        if (!(rank < best_rank_)) return;
        for (const int end : ends) {
            if (const Set victims = weak_[start] & weak_[end]) {
                Marks cleared;
                for (const int victim : victims) {
                    cleared.of[network_.candidates[victim].digit].add(network_.candidates[victim].cell);
                }
                trace(end, length, path_);
                return keep(rank, cleared);
            }
        }
    }

    void trace(int end, int length, Path& path) const {
        path.resize(length);
        for (int place = length - 1;; --place) {
            path[place] = network_.candidates[end];
            if (!place) return;
            end = (levels_[place - 1] & (place % 2 ? strong_ : weak_)[end]).first();
        }
    }

    void keep(const Rank& rank, const Marks& cleared) {
        best_rank_ = rank;
        best_ = Step::removing(cleared, std::get<0>(rank));
        best_path_.swap(path_);
    }

    const Grid& grid_;
    const Network& network_;
    Set weak_[kMost], strong_[kMost], linked_;  // `linked_` has those with a strong link.
    Set levels_[2 * kMost + 1];                 // What is first decided so many links from the start.
    Found best_;
    Rank best_rank_{100, 0, kMixed, false};
    Path path_, best_path_;
};

inline Found chain(const Grid& grid, const Changes&) {
    Network network;
    network.build(grid);
    if (network.size <= 128) return ChainSearch<2>(grid, network).easiest();
    if (network.size <= 256) return ChainSearch<4>(grid, network).easiest();
    return std::make_unique<ChainSearch<12>>(grid, network)->easiest();
}

}  // namespace nonet
