// The houses that must hold every digit that their cells allow.
#pragma once

#include <algorithm>
#include <map>

#include "model.h"

namespace nonet::engine {

// A row is full even if only extra cells may take some of the board's digits. Most reasoning about houses needs them
// all to hold the same digits, so it gets the family that covers most cells.
struct FullHouses {
    explicit FullHouses(const Model& model) : digits(low_bits(model.digit_count)) {
        Masks allowed(model.cell_count, digits);
        for (const Constraint& constraint : model.constraints) {
            if (const auto* only = std::get_if<Allowed>(&constraint)) allowed[only->cell] &= only->mask;
        }
        std::map<Word, std::vector<Cells>> families{{digits, {}}};
        for (const Cells& house : model.houses) {
            Word held = int(house.size()) == model.digit_count ? digits : 0;
            for (int cell : house) held |= allowed[cell];
            if (held && count_bits(held) == int(house.size())) families[held].push_back(house);
        }
        const auto cover = [&](Word held) { return families[held].size() * count_bits(held); };
        for (const auto& family : families) digits = cover(family.first) > cover(digits) ? family.first : digits;
        houses = std::move(families.extract(digits).mapped());
        for (const auto& [held, family] : families) {
            for (const Cells& house : family) {
                AtLeast& each = others.emplace_back(AtLeast{house, {}});
                for (int place : Places(held)) each.demands.push_back({place + 1, 1});
            }
        }
        for (int place : Places(digits)) ++size, total += place + 1;
    }

    std::vector<Cells> houses;
    Word digits;
    int size = 0, total = 0;      // How many those digits are, and their sum.
    std::vector<AtLeast> others;  // What the other families must hold.
};

}  // namespace nonet::engine
