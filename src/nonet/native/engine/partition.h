// Partition: the propagator of regions that the solver has to find, and its explanations.
#pragma once

#include "regions.h"

namespace nonet::engine {

// Finds the failure again, in a trial that has the candidates of the evidence, and cites what it rests on.
template <class Mask>
class RegionEvidence : RegionPass<Mask> {
    using Pass = RegionPass<Mask>;
    using Pass::count_, Pass::culprit_, Pass::digits, Pass::entries_, Pass::label, Pass::regions_, Pass::store_;

  public:
    RegionEvidence(const Regions<Mask>& regions, Evidence<Mask>& why)
        : Pass(regions, why.trial_of(regions.cells)),
          why_(why),
          came_by_(why.template scratch<Bond>(2 * count_)),
          line_(came_by_ + count_) {}

    // False if it finds no failure.
    bool cite() {
        this->join();
        const bool are_clans_sound = this->sum_up_clans();
        for (int member = 0; member < count_; ++member) {
            if (regions_.cells[member] == why_.cell && cite_taken_digits(member)) return true;
        }
        if (!are_clans_sound) return cite_faulty_clan(culprit_), true;
        if (!this->mark_clans_apart()) return cite_apart(culprit_, culprit_, true), true;
        this->list_exits();
        if (cite_stunted(entries_[why_.detail % count_].piece)) return true;
        if (this->check_components()) return false;
        const auto is_inside = [&](int member) {
            return this->root(entries_[member].piece, &Pass::Entry::component) == culprit_;
        };
        for (const Bond& border : regions_.borders) {
            if (is_inside(border.first) != is_inside(border.second)) why_.cite_all(border.link);
        }
        return true;
    }

  private:
    int clan(int member) const { return entries_[member].clan; }

    // Walks over a clan from a member, by links before labels. Returns how many members are in `line_`.
    int walk(int from) {
        for (int member = 0; member < count_; ++member) came_by_[member].first = -1;
        int count = 0;
        const auto visit = [&](Bond bond) {
            if (came_by_[bond.second].first < 0) line_[count++] = came_by_[bond.second] = bond;
        };
        visit({from, from, -1});
        for (int next = 0, labelled = 0; labelled < count;) {
            if (next < count) {
                for (const Bond& bond : regions_.bonds_of[line_[next++].second]) {
                    if (store_[bond.link] == kSame) visit(bond);
                }
            } else if (const int holder = line_[labelled++].second;
                       count < entries_[clan(from)].clan_size && is_single(label(holder))) {
                for (int member = 0; member < count_; ++member) {
                    if (label(member) == label(holder)) visit({holder, member, -1});
                }
            }
        }
        return count;
    }

    void cite_join(const Bond& bond) {
        if (bond.link >= 0) return why_.cite_all(bond.link);
        why_.cite_all(regions_.label_cell(bond.first)), why_.cite_all(regions_.label_cell(bond.second));
    }

    // Why two members of a clan lie in one region.
    void cite_way(int from, int to) {
        if (from != to) walk(from);
        for (; to != from; to = came_by_[to].first) cite_join(came_by_[to]);
    }

    void cite_clan(int member) {
        std::for_each(line_ + 1, line_ + walk(member), [&](const Bond& bond) { cite_join(bond); });
    }

    void cite_labels(int of_clan) {
        for (int member = 0; member < count_; ++member) {
            if (clan(member) == of_clan) why_.cite_all(regions_.label_cell(member));
        }
    }

    // A member of the clan, other than `but`, that is fixed to this digit. -1 if there is none.
    int holder_of(Mask digit, int of_clan, int but = -1) const {
        for (int member = 0; member < count_; ++member) {
            if (member != but && clan(member) == of_clan && digits(member) == digit) return member;
        }
        return -1;
    }

    // If others of its clan hold all of a member's candidates.
    bool cite_taken_digits(int member) {
        const auto holder = [&](int place) { return holder_of(Mask(Word(1) << place), clan(member), member); };
        for (int place : Places(digits(member))) {
            if (holder(place) < 0) return false;
        }
        why_.cite_all(regions_.cells[member]);
        for (int place : Places(digits(member)))
            why_.cite_all(regions_.cells[holder(place)]), cite_way(member, holder(place));
        return true;
    }

    void cite_faulty_clan(int culprit) {
        for (int member = 0; member < count_; ++member) {
            if (clan(member) == clan(culprit) && cite_taken_digits(member)) return;
        }
        cite_clan(culprit);
        if (entries_[clan(culprit)].clan_size <= regions_.size) cite_labels(clan(culprit));
    }

    // Cites a link or house that parts the clans of two members, and the way to it from the second. False if none does.
    bool cite_apart(int one, int other, bool is_one_clan) {
        for (const auto* bonds : {&regions_.borders, &regions_.far_links, &regions_.unequal_labels}) {
            for (Bond bond : *bonds) {
                if (clan(bond.first) != clan(one)) std::swap(bond.first, bond.second);
                if (clan(bond.first) != clan(one) || clan(bond.second) != clan(other)) continue;
                if (bond.link >= 0 && store_[bond.link] != kApart) continue;
                if (bond.link >= 0) why_.cite_all(bond.link);
                return cite_way(is_one_clan ? bond.first : other, bond.second), true;
            }
        }
        return false;
    }

    // Why a member cannot join the clan of `start`, which has been cited.
    void cite_misfit(int start, int member) {
        const auto &own = entries_[clan(start)], &other = entries_[clan(member)];
        if (const Mask both = own.fixed & other.fixed) {
            const Mask digit = is_single(digits(member)) && digits(member) & both ? digits(member) : lowest_bit(both);
            const int holder = holder_of(digit, clan(member));
            why_.cite_all(regions_.cells[holder_of(digit, clan(start))]), why_.cite_all(regions_.cells[holder]);
            cite_way(member, holder);
        } else if (!cite_apart(start, member, false)) {
            cite_clan(member);
            if (own.clan_size + other.clan_size <= regions_.size) cite_labels(clan(start)), cite_labels(clan(member));
        }
    }

    // If a piece cannot reach enough: cites what bounds its reach.
    bool cite_stunted(int start) {
        const auto reach = this->reach_of(start);
        const bool is_cut_off = reach.area < regions_.size || reach.own_pieces < entries_[clan(start)].piece_count;
        const Mask missing = is_cut_off ? 0 : lowest_bit(Mask(regions_.needed_digits & ~reach.once));
        if (reach.is_ample || !(is_cut_off || missing)) return false;
        const auto is_reached = [&](int member) { return entries_[entries_[member].piece].visitor == start; };
        cite_clan(start);
        for (int member = 0; member < count_; ++member) {
            if (is_reached(member)) why_.cite(regions_.cells[member], missing);
        }
        bool does_distance_count = false;
        for (Bond border : regions_.borders) {
            if (is_reached(border.first) == is_reached(border.second)) continue;
            const int outside = is_reached(border.first) ? border.second : border.first;
            if (store_[border.link] == kApart) {
                why_.cite_all(border.link);
            } else if (clan(outside) != clan(start) && !this->fit(clan(start), clan(outside))) {
                cite_misfit(start, outside);
            } else {
                does_distance_count = true, cite_clan(outside);
            }
        }
        for (const Bond& border : regions_.borders) {
            if (does_distance_count && is_reached(border.first) && is_reached(border.second))
                why_.cite_all(border.link);
        }
        return true;
    }

    Evidence<Mask>& why_;
    Bond *came_by_, *line_;  // Of the last walk: how it reached each member, and the same in order.
};

template <class Mask>
class PartitionPropagator final : public Propagator<Mask> {
  public:
    explicit PartitionPropagator(Regions<Mask> regions)
        : Propagator<Mask>(regions.cells), regions_(std::move(regions)) {
        this->cost = 150 * regions_.count, this->is_house_rule = true;
    }

    bool propagate(Store<Mask>& store) const override { return RegionPass<Mask>(regions_, store).run(); }
    const Cells& culprits(Store<Mask>& store) const override { return store.suspects; }

    void explain(Evidence<Mask>& why) const override {
        why.work += this->cost / 3;
        if (!RegionEvidence<Mask>(regions_, why).cite()) why.cite_all(this->cells);
    }

  private:
    Regions<Mask> regions_;
};

}  // namespace nonet::engine
