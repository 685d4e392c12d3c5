// Regions that the solver has to find, as in a chaos construction.
//
// Links that say "same" join neighbouring members into *pieces*. With the other links and the labels they join
// pieces into *clans*, each of which lies in one region. A piece can grow only into clans that fit its own.
#pragma once

#include <numeric>

#include "links.h"

namespace nonet::engine {

// Two members, and the link between their labels, or -1 if there is none.
struct Bond {
    int first, second, link;
};

// A Partition, by members.
template <class Mask>
struct Regions {
    Regions(const Partition& partition, const HiddenCells& hidden, int digit_count, const BitMatrix& sees)
        : cells(partition.cells()),
          count(int(partition.members.size())),
          size(int(partition.size)),
          needed_digits(size == digit_count ? Mask(low_bits(size)) : 0),
          every_label(Mask(low_bits(count / size))),
          are_labels_alike(partition.are_labels_alike),
          bonds_of(count) {
        std::map<int, int> member_of;
        for (int member = 0; member < count; ++member) member_of[label_cell(member)] = member;
        for (const auto& [pair, cell] : hidden.links) {
            if (!member_of.count(pair.first) || !member_of.count(pair.second)) continue;
            const Bond bond{member_of[pair.first], member_of[pair.second], cell};
            const Cells& beside = partition.neighbours[bond.first];
            (std::count(beside.begin(), beside.end(), bond.second) ? borders : far_links).push_back(bond);
            bonds_of[bond.first].push_back(bond), bonds_of[bond.second].push_back({bond.second, bond.first, cell});
            cells.push_back(cell);
        }
        for (int first = 0; first < count; ++first) {
            for (int second = 0; second < first; ++second) {
                if (sees.has(label_cell(first), label_cell(second))) unequal_labels.push_back({first, second, -1});
            }
        }
    }

    int label_cell(int member) const { return cells[count + member]; }

    Cells cells;  // The members, their labels, and the links.
    int count, size;
    Mask needed_digits, every_label;
    bool are_labels_alike;
    std::vector<Bond> borders, far_links;     // Links between neighbours, and between other members.
    std::vector<Bond> unequal_labels;         // Members whose labels share a house.
    std::vector<std::vector<Bond>> bonds_of;  // Each member's links, with that member first.
};

// One run of the propagator, with its working memory.
template <class Mask>
class RegionPass {
  public:
    RegionPass(const Regions<Mask>& regions, Store<Mask>& store)
        : regions_(regions), store_(store), count_(regions.count), words_((count_ + 63) / 64) {
        const std::size_t borders = regions.borders.size();
        const std::size_t bytes =
            count_ * (words_ * sizeof(Word) + sizeof(Entry) + sizeof(int)) + 2 * borders * sizeof(Exit);
        apart_ = store.template scratch<Word>(bytes / sizeof(Word) + 1);
        entries_ = reinterpret_cast<Entry*>(apart_ + count_ * words_);
        exits_ = reinterpret_cast<Exit*>(entries_ + count_);
        reached_ = reinterpret_cast<int*>(exits_ + 2 * borders);
        store.suspects.clear();
    }

    bool run() {
        join();
        if (!(sum_up_clans() && mark_clans_apart() && narrow_members() && decide_links())) return false;
        if (has_narrowed_) return true;  // Cheaper propagators go first, and then this one runs again.
        list_exits();
        for (int piece = 0; piece < count_; ++piece) {
            if (entries_[piece].piece == piece && !grow(piece)) return blame(piece);
        }
        return has_narrowed_ || (check_components() && check_labels());
    }

  protected:
    // One for each member. Pieces and clans are named by one of their members, whose entry describes them.
    struct Entry {
        int piece, clan, next_in_piece;
        int piece_size, clan_size, piece_count;
        Mask fixed, labels;         // The digits that are placed in the clan, and the labels that it may take.
        Mask digits, digits_twice;  // The candidates of the piece's cells.
        int first_exit, exit_count;
        int visitor, distance;  // The last piece whose growth reached this one, and how many cells that took.
        int component;          // Pieces that undecided links could join have one root here.
    };

    // An undecided link from a piece to a neighbouring one.
    struct Exit {
        int piece, link;
    };

    // What lies within reach of a piece. The pieces are the first `count` of `reached_`.
    struct Reach {
        int count = 0, area = 0, own_pieces = 0;
        Mask once = 0, twice = 0;  // The digits with a place, and with two.
        bool is_ample = false;     // The walk ended early, since nothing could follow from it.
    };

    int root(int member, int Entry::* parent) {
        while (entries_[member].*parent != member)
            member = entries_[member].*parent = entries_[entries_[member].*parent].*parent;
        return member;
    }

    void unite(int first, int second, int Entry::* parent) {
        entries_[root(first, parent)].*parent = root(second, parent);
    }
    Mask label(int member) const { return store_[regions_.label_cell(member)]; }
    Mask digits(int member) const { return store_[regions_.cells[member]]; }
    Entry& clan_of(int member) { return entries_[entries_[member].clan]; }

    bool keep(int cell, Mask allowed) {
        has_narrowed_ |= (store_[cell] & ~allowed) != 0;
        return store_.keep(cell, allowed);
    }

    void join() {
        for (int member = 0; member < count_; ++member) {
            entries_[member] = {member, member, -1, 0, 0, 0, 0, regions_.every_label, 0, 0, 0, 0, -1, 0, member};
        }
        for (const Bond& border : regions_.borders) {
            if (store_[border.link] == kSame) unite(border.first, border.second, &Entry::piece);
        }
        for (int member = 0; member < count_; ++member)
            entries_[member].clan = entries_[member].piece = root(member, &Entry::piece);
        for (const Bond& bond : regions_.far_links) {
            if (store_[bond.link] == kSame) unite(bond.first, bond.second, &Entry::clan);
        }
        for (int member = 0; member < count_; ++member) {
            if (!is_single(label(member))) continue;
            int& holder = holders_[lowest_place(label(member))];
            if (used_labels_ & label(member)) unite(member, holder, &Entry::clan);
            used_labels_ |= label(member), holder = member;
        }
        for (int member = 0; member < count_; ++member) entries_[member].clan = root(member, &Entry::clan);
    }

    bool sum_up_clans() {
        int faulty = -1;
        for (int member = 0; member < count_; ++member) {
            Entry &piece = entries_[entries_[member].piece], &clan = clan_of(member);
            if (entries_[member].piece != member)
                entries_[member].next_in_piece = std::exchange(piece.next_in_piece, member);
            const Mask mask = digits(member), fixed = is_single(mask) ? mask : 0;
            clan.piece_count += !piece.piece_size++;
            piece.digits_twice |= piece.digits & mask, piece.digits |= mask;
            if (++clan.clan_size > regions_.size || clan.fixed & fixed || !(clan.labels &= label(member)))
                faulty = member;
            clan.fixed |= fixed;
        }
        return faulty < 0 || blame(faulty);
    }

    bool mark_clans_apart() {
        std::fill_n(apart_, count_ * words_, 0);
        for (const auto* bonds : {&regions_.borders, &regions_.far_links, &regions_.unequal_labels}) {
            for (const Bond& bond : *bonds) {
                if (bond.link >= 0 && store_[bond.link] != kApart) continue;
                const int first = entries_[bond.first].clan, second = entries_[bond.second].clan;
                if (first == second) return blame(first);
                apart_[first * words_ + second / 64] |= Word(1) << second % 64;
                apart_[second * words_ + first / 64] |= Word(1) << first % 64;
            }
        }
        return true;
    }

    // Whether two different clans could lie in one region.
    bool fit(int first, int second) const {
        const Entry &one = entries_[first], &other = entries_[second];
        return one.labels & other.labels && !(one.fixed & other.fixed) &&
               one.clan_size + other.clan_size <= regions_.size &&
               !(apart_[first * words_ + second / 64] >> second % 64 & 1);
    }

    bool narrow_members() {
        for (int member = 0; member < count_; ++member) {
            const Entry& clan = clan_of(member);
            if (!keep(regions_.label_cell(member), clan.labels)) return blame(member);
            if (!is_single(digits(member)) && !keep(regions_.cells[member], Mask(~clan.fixed))) return blame(member);
        }
        return true;
    }

    bool decide_links() {
        for (const auto* bonds : {&regions_.borders, &regions_.far_links}) {
            for (const Bond& bond : *bonds) {
                if (store_[bond.link] != kUndecided) continue;
                const int first = entries_[bond.first].clan, second = entries_[bond.second].clan;
                keep(bond.link, first == second ? kSame : fit(first, second) ? kUndecided : kApart);
            }
        }
        return true;
    }

    void list_exits() {
        for (const Bond& border : regions_.borders) {
            if (store_[border.link] != kUndecided) continue;
            ++entries_[entries_[border.first].piece].exit_count, ++entries_[entries_[border.second].piece].exit_count;
        }
        for (int member = 0, start = 0; member < count_; ++member) {
            entries_[member].first_exit = start, start += std::exchange(entries_[member].exit_count, 0);
        }
        for (const Bond& border : regions_.borders) {
            if (store_[border.link] != kUndecided) continue;
            const int first = entries_[border.first].piece, second = entries_[border.second].piece;
            add_exit(entries_[first], {second, border.link}), add_exit(entries_[second], {first, border.link});
            unite(first, second, &Entry::component);
        }
    }

    void add_exit(Entry& piece, Exit exit) {
        Exit *const first = exits_ + piece.first_exit, *const last = first + piece.exit_count;
        if (std::none_of(first, last, [&](Exit known) { return known.piece == exit.piece; }))
            *last = exit, ++piece.exit_count;
    }

    // Breadth first, by the number of other clans' cells on the way. A shorter way puts a piece in line again.
    Reach reach_of(int start) {
        const int clan = entries_[start].clan, room = regions_.size - entries_[clan].clan_size;
        const bool has_label = is_single(entries_[clan].labels);
        Reach reach;
        auto& [count, area, own_pieces, once, twice, is_ample] = reach;
        reached_[count++] = start, entries_[start].visitor = start, entries_[start].distance = 0;
        for (int next = 0; next < count && !is_ample; ++next) {
            const Entry& here = entries_[reached_[next]];
            area += here.piece_size, own_pieces += here.clan == clan;
            const Mask offered = here.clan == clan ? here.digits : Mask(here.digits & ~entries_[clan].fixed);
            twice |= (once & offered) | here.digits_twice, once |= offered;
            is_ample = area > regions_.size && !(regions_.needed_digits & ~twice & ~entries_[clan].fixed) &&
                       !has_label && own_pieces == entries_[clan].piece_count;
            if (!is_ample) spread(reached_[next], start, room, count);
        }
        return reach;
    }

    // Finds the pieces that this one's region could reach, and what follows if those are few.
    bool grow(int start) {
        const Entry& piece = entries_[start];
        const int clan = piece.clan, size = regions_.size;
        store_.cause.detail = start;
        if (piece.exit_count == 1 && piece.piece_size < size && !keep(exits_[piece.first_exit].link, kSame))
            return false;
        const bool has_label = is_single(entries_[clan].labels);
        const auto [count, area, own_pieces, once, twice, is_ample] = reach_of(start);
        if (is_ample) return true;
        if (area < size || own_pieces < entries_[clan].piece_count || regions_.needed_digits & ~once) return false;
        const Mask hidden = regions_.needed_digits & ~twice & ~entries_[clan].fixed;
        for (int next = 0; next < count; ++next) {
            if (!claim(reached_[next], start, hidden, area == size)) return false;
        }
        for (int member = 0; has_label && member < count_; ++member) {
            if (entries_[entries_[member].piece].visitor != start &&
                !keep(regions_.label_cell(member), Mask(~entries_[clan].labels)))
                return false;
        }
        return true;
    }

    void spread(int from, int start, int room, int& count) {
        const Entry& here = entries_[from];
        const int clan = entries_[start].clan;
        for (const Exit* exit = exits_ + here.first_exit; exit != exits_ + here.first_exit + here.exit_count; ++exit) {
            Entry& there = entries_[exit->piece];
            const int distance = here.distance + (there.clan == clan ? 0 : there.piece_size);
            const bool is_known = there.visitor == start;
            if (distance > room ||
                (is_known ? there.distance <= distance : there.clan != clan && !fit(clan, there.clan)))
                continue;
            there.visitor = start, there.distance = distance;
            if (is_known) {
                spread(exit->piece, start, room, count);
            } else {
                reached_[count++] = exit->piece;
            }
        }
    }

    // A piece within reach joins the region if it has the only place for a digit, or if the region needs
    // every piece within reach.
    bool claim(int piece, int start, Mask hidden, bool is_needed) {
        for (int member = piece; entries_[piece].digits & hidden && member >= 0;
             member = entries_[member].next_in_piece) {
            const Mask only = digits(member) & hidden;
            if (only && !(is_single(only) && keep(regions_.cells[member], only))) return false;
            is_needed |= only != 0;
        }
        if (!is_needed || entries_[piece].clan == entries_[start].clan) return true;
        for (int at = 0; at < entries_[piece].exit_count; ++at) {
            const Exit& exit = exits_[entries_[piece].first_exit + at];
            if (entries_[exit.piece].clan == entries_[start].clan && !keep(exit.link, kSame)) return false;
        }
        return keep(regions_.label_cell(piece), clan_of(start).labels) &&
               keep(regions_.label_cell(start), clan_of(piece).labels);
    }

    // What is walled off has to hold whole regions.
    bool check_components() {
        std::fill_n(reached_, count_, 0);
        for (int member = 0; member < count_; ++member) ++reached_[root(entries_[member].piece, &Entry::component)];
        int smallest = -1;
        for (int member = 0; member < count_; ++member) {
            if (reached_[member] % regions_.size && (smallest < 0 || reached_[member] < reached_[smallest]))
                smallest = member;
        }
        return smallest < 0 || blame(smallest);
    }

    bool check_labels() {
        int unlabelled = -1, unclaimed = 0;
        for (int member = 0; member < count_; ++member) {
            if (label(member) & used_labels_) continue;
            ++unclaimed;
            if (unlabelled < 0 || clan_of(member).clan_size > clan_of(unlabelled).clan_size) unlabelled = member;
        }
        if (unclaimed > count_ - count_bits(used_labels_) * regions_.size) return blame(unlabelled);
        // Labels that are not in use are all alike, so a region that has none of the others takes the first.
        // That is a choice and no deduction, so no clause may rest on it.
        if (unlabelled >= 0 && regions_.are_labels_alike && store_.is_plain())
            return keep(regions_.label_cell(unlabelled), lowest_bit(label(unlabelled)));
        return true;
    }

    // Records the clan's cells, and the links in and around it, as the culprits of a failure. Returns false.
    bool blame(int culprit) {
        culprit_ = culprit;
        const auto is_guilty = [&](int member) { return entries_[member].clan == entries_[culprit].clan; };
        for (int member = 0; member < count_; ++member) {
            if (is_guilty(member)) store_.suspects.push_back(regions_.cells[member]);
        }
        for (const Bond& border : regions_.borders) {
            if (is_guilty(border.first) || is_guilty(border.second)) store_.suspects.push_back(border.link);
        }
        return false;
    }

    const Regions<Mask>& regions_;
    Store<Mask>& store_;
    const int count_, words_;
    Word* apart_;  // For each clan, the clans that are known to lie in other regions.
    Entry* entries_;
    Exit* exits_;
    int* reached_;
    int holders_[kMostDigits];  // For each label in use, a member that has it.
    Mask used_labels_ = 0;
    bool has_narrowed_ = false;
    int culprit_ = -1;
};

}  // namespace nonet::engine
