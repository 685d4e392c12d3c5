// Models for the engine, well formed or not, from a fuzzer's bytes.
#pragma once

#include <numeric>

#include "model.h"

namespace nonet::engine {

class Draw {
  public:
    Draw(const std::uint8_t* data, std::size_t size) : data_(data), left_(size) {}

    Model model() {
        Model model;
        const bool is_large = below(4) == 3;
        model.digit_count = digit_count_ = is_large ? below(66) : 1 + below(below(2) ? 4 : 12);
        model.cell_count = cell_count_ = is_large ? below(140) : 1 + below(below(2) ? 8 : 32);
        model.grid_count = cell_count_ - below(2) * below(cell_count_ + 1);
        for (int count = below(4); count--;) model.houses.push_back(run_of_cells(below(digit_count_ + 1)));
        if (below(4) == 3) add_short_full_houses(model);
        for (int count = below(6); count--;) model.constraints.push_back(constraint(0));
        return model;
    }

  private:
    int below(int bound) { return left_ && bound > 0 ? (--left_, *data_++ % bound) : 0; }
    bool is_damaged() { return below(256) == 255; }
    int cell() { return is_damaged() ? below(256) - 50 : below(cell_count_); }

    Word mask() {
        Word bits = 0;
        for (int byte = 0; 8 * byte < std::min(digit_count_, 64); ++byte) bits |= Word(below(256)) << 8 * byte;
        return bits & low_bits(digit_count_);
    }

    Cells any_cells(int count) {
        Cells cells(count + is_damaged());
        std::generate(cells.begin(), cells.end(), [&] { return cell(); });
        return cells;
    }

    Cells run_of_cells(int count) {
        Cells cells(count);
        std::iota(cells.begin(), cells.end(), below(std::max(cell_count_ - count + 1, 1)));
        return is_damaged() ? any_cells(count) : cells;
    }

    void add_short_full_houses(Model& model) {
        const Word digits = mask();
        for (int count = 1 + below(3); count--;) {
            model.houses.push_back(run_of_cells(count_bits(digits)));
            for (int cell : model.houses.back()) model.constraints.push_back(Allowed{cell, digits});
        }
    }

    Masks masks(int count) {
        Masks drawn(count + is_damaged());
        std::generate(drawn.begin(), drawn.end(), [&] { return mask(); });
        return drawn;
    }

    Neighbours neighbours(int count) {
        Neighbours lists(count);
        const int width = 1 + below(9);
        for (int at = 0; at < count; ++at) {
            if (at % width) lists[at].push_back(at - 1), lists[at - 1].push_back(at);
            if (at >= width) lists[at].push_back(at - width), lists[at - width].push_back(at);
        }
        if (count && is_damaged()) lists[0].push_back(below(256) - 9);
        return lists;
    }

    std::shared_ptr<const Layers> layers(int depth) {
        std::vector<Edge> edges;
        for (std::uint32_t layer = 0, first = 0, nodes = 1; int(layer) < depth; ++layer) {
            const std::uint32_t following = int(layer) + 1 == depth ? 1 : 1 + below(3);
            for (std::uint32_t node = 0; node < nodes; ++node) {
                for (std::uint32_t next = 0; next < following; ++next) {
                    edges.push_back(
                        {first + node, is_damaged() ? std::uint32_t(below(256)) : first + nodes + next, mask()});
                }
            }
            first += std::exchange(nodes, following);
        }
        return std::make_shared<Layers>(edges, depth);
    }

    Constraint constraint(int depth) {
        const int count = below(std::min(cell_count_, 20) + 1);
        switch (below(depth < 3 ? 11 : 6)) {
            case 0: return Allowed{cell(), mask()};
            case 1: return Table{cell(), cell(), std::make_shared<Masks>(masks(digit_count_))};
            case 2: return digit_set(count);
            case 3: return at_least(count);
            case 4: return linear(count);
            case 5: return automaton(count + 11 * (below(4) == 3));
            case 6: return implication(count % 3, depth);
            case 7: return any_of(depth);
            case 8: return Connected{run_of_cells(count), mask(), neighbours(count)};
            case 9: return partition();
            default: return runs();
        }
    }

    Automaton automaton(int count) { return {any_cells(count), layers(count)}; }

    DigitSet digit_set(int count) {
        Masks sets = masks(below(20));
        const auto misfits = [&](Word set) { return count_bits(set) != count; };
        sets.erase(std::remove_if(sets.begin(), sets.end(), misfits), sets.end());
        return {run_of_cells(count), sets};
    }

    AtLeast at_least(int count) {
        AtLeast drawn{any_cells(count), {}};
        for (int place : Places(mask())) drawn.demands.push_back({place + 1, 1 + below(3)});
        if (below(2)) {
            int total = 0;
            for (const AtLeast::Demand& demand : drawn.demands) total += int(demand.times);
            drawn.cells = run_of_cells(std::min(total, cell_count_));
        }
        return drawn;
    }

    Linear linear(int count) {
        constexpr std::int64_t kWeights[] = {1, 1, 1, -1, 2, -10, 100, kLargestWeight, -kLargestWeight};
        Linear drawn{run_of_cells(count), 0, {}};
        for (int at = 0; at < count; ++at) {
            drawn.weights.push_back(kWeights[below(9)]);
            drawn.total += drawn.weights.back() * (1 + below(digit_count_));
        }
        if (is_damaged()) drawn.total = (below(3) - 1) * kLargestTotal;
        return drawn;
    }

    If implication(int count, int depth) {
        If drawn{{}, std::make_shared<Constraint>(constraint(depth + 1))};
        while (count--) drawn.conditions.push_back({cell(), mask()});
        return drawn;
    }

    AnyOf any_of(int depth) {
        AnyOf drawn;
        drawn.options.resize(below(4));
        for (auto& option : drawn.options) {
            for (int parts = below(3); parts--;) option.push_back(constraint(depth + 1));
        }
        return drawn;
    }

    Partition partition() {
        const int members = below(cell_count_ / 2 + 1);
        const Cells cells = run_of_cells(2 * members);
        const auto labels = cells.begin() + members;
        return {{cells.begin(), labels}, {labels, cells.end()}, below(10), neighbours(members), false};
    }

    Runs runs() {
        Runs drawn{cell(), cell(), {}, is_damaged() ? -kLargestTotal : below(5) - 3};
        for (int arms = below(4); arms--;) drawn.arms.push_back(any_cells(below(4)));
        return drawn;
    }

    const std::uint8_t* data_;
    std::size_t left_;
    int digit_count_ = 0, cell_count_ = 0;
};

}  // namespace nonet::engine
