// A libFuzzer target for the engine. Any model, well formed or not, is refused or searched without a fault;
// on a small one, the grids are those that a direct reading of the constraints gives.
// docs/engine.md has the command.
#include <cstdlib>
#include <numeric>
#include <set>
#include <stdexcept>

#include "search.h"

using namespace nonet::engine;
using Digits = std::vector<std::uint8_t>;

namespace {

void expect(bool holds) {
    if (!holds) std::abort();
}

class Draw {
  public:
    Draw(const std::uint8_t* data, std::size_t size) : data_(data), left_(size) {}

    Model model() {
        Model model;
        const bool is_large = below(4) == 3;
        model.digit_count = digit_count_ = is_large ? below(66) : 1 + below(4);
        model.cell_count = cell_count_ = is_large ? below(140) : 1 + below(8);
        model.grid_count = cell_count_ - below(2) * below(cell_count_ + 1);
        for (int count = below(4); count--;) model.houses.push_back(run_of_cells(below(digit_count_ + 1)));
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

    std::shared_ptr<const std::vector<Word>> masks(int count) {
        auto drawn = std::make_shared<std::vector<Word>>(count + is_damaged());
        std::generate(drawn->begin(), drawn->end(), [&] { return mask(); });
        return drawn;
    }

    std::vector<Cells> neighbours(int count) {
        std::vector<Cells> lists(count);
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
                    edges.push_back({first + node, is_damaged() ? std::uint32_t(below(256)) : first + nodes + next, mask()});
                }
            }
            first += std::exchange(nodes, following);
        }
        return std::make_shared<Layers>(edges, depth);
    }

    Constraint constraint(int depth) {
        Constraint drawn;
        const int count = below(std::min(cell_count_, 20) + 1);
        switch (drawn.kind = Kind(below(depth < 3 ? 11 : 6))) {
            case Kind::kRestriction:
                drawn.cells = any_cells(1), drawn.masks = masks(1);
                break;
            case Kind::kPair:
                drawn.cells = any_cells(2), drawn.masks = masks(digit_count_);
                break;
            case Kind::kDigitSets: {
                auto sets = std::make_shared<std::vector<Word>>(*masks(below(20)));
                const auto misfits = [&](Word set) { return count_bits(set) != count; };
                sets->erase(std::remove_if(sets->begin(), sets->end(), misfits), sets->end());
                drawn.cells = run_of_cells(count), drawn.masks = sets;
                break;
            }
            case Kind::kPresence:
                drawn.cells = any_cells(count);
                for (int place : Places(mask())) drawn.numbers.insert(drawn.numbers.end(), {place + 1, 1 + below(3)});
                break;
            case Kind::kEquation:
                drawn.cells = run_of_cells(count);
                for (int at = 0; at < count; ++at) {
                    const std::int64_t weights[] = {1, 1, 1, -1, 2, -10, 100, kLargestWeight, -kLargestWeight};
                    drawn.numbers.push_back(weights[below(9)]);
                    drawn.total += drawn.numbers.back() * (1 + below(digit_count_));
                }
                if (is_damaged()) drawn.total = (below(3) - 1) * kLargestTotal;
                break;
            case Kind::kDiagram:
                drawn.cells = any_cells(count), drawn.layers = layers(count);
                break;
            case Kind::kConditional:
                drawn.cells = any_cells(count % 3), drawn.masks = masks(count % 3), drawn.parts = {constraint(depth + 1)};
                break;
            case Kind::kChoice:
                drawn.options.resize(below(4));
                for (auto& option : drawn.options) {
                    for (int parts = below(3); parts--;) option.push_back(constraint(depth + 1));
                }
                break;
            case Kind::kArea:
                drawn.cells = run_of_cells(count), drawn.lists = neighbours(count), drawn.masks = masks(1);
                break;
            case Kind::kRegions: {
                const int members = below(cell_count_ / 2 + 1);
                drawn.cells = run_of_cells(2 * members), drawn.lists = neighbours(members), drawn.total = below(10);
                break;
            }
            case Kind::kRunLengths:
                drawn.cells = any_cells(2), drawn.total = is_damaged() ? -kLargestTotal : below(5) - 3;
                for (int arms = below(4); arms--;) drawn.lists.push_back(any_cells(below(4)));
        }
        return drawn;
    }

    const std::uint8_t* data_;
    std::size_t left_;
    int digit_count_ = 0, cell_count_ = 0;
};

template <class IsInside>
int size_if_connected(const std::vector<Cells>& neighbours, IsInside is_inside) {
    Cells inside, reached;
    for (int place = 0; place < int(neighbours.size()); ++place) {
        if (is_inside(place)) inside.push_back(place);
    }
    if (!inside.empty()) reached.push_back(inside[0]);
    for (std::size_t at = 0; at < reached.size(); ++at) {
        for (int other : neighbours[reached[at]]) {
            if (is_inside(other) && !std::count(reached.begin(), reached.end(), other)) reached.push_back(other);
        }
    }
    return reached.size() == inside.size() ? int(inside.size()) : 0;
}

bool holds(const Constraint& rule, const Digits& grid) {
    const int count = int(rule.cells.size());
    const auto digit = [&](int at) { return grid[rule.cells[at]]; };
    const auto bit = [&](int at) { return Word(1) << (digit(at) - 1); };
    std::int64_t total = 0;
    Word seen = 0;
    switch (rule.kind) {
        case Kind::kRestriction:
            return bit(0) & rule.masks->at(0);
        case Kind::kPair:
            return bit(1) & rule.masks->at(digit(0) - 1);
        case Kind::kDigitSets:
            for (int at = 0; at < count; ++at) seen |= bit(at);
            return count_bits(seen) == count && std::count(rule.masks->begin(), rule.masks->end(), seen);
        case Kind::kPresence:
            for (std::size_t at = 0; at < rule.numbers.size(); at += 2) {
                const auto has_it = [&](int cell) { return grid[cell] == rule.numbers[at]; };
                if (std::count_if(rule.cells.begin(), rule.cells.end(), has_it) < rule.numbers[at + 1]) return false;
            }
            return true;
        case Kind::kEquation:
            for (int at = 0; at < count; ++at) total += rule.numbers[at] * digit(at);
            return total == rule.total;
        case Kind::kDiagram: {
            std::set<std::uint32_t> nodes{0};
            for (int at = 0; at < count; ++at) {
                const std::set<std::uint32_t> before = std::exchange(nodes, {});
                for (const Edge& edge : rule.layers->edges) {
                    if (before.count(edge.before) && edge.digits & bit(at)) nodes.insert(edge.after);
                }
            }
            return nodes.count(std::uint32_t(rule.layers->exits.size() - 2));
        }
        case Kind::kConditional:
            for (int at = 0; at < count; ++at) total += !(bit(at) & rule.masks->at(at));
            return total || holds(rule.parts[0], grid);
        case Kind::kChoice:
            return std::any_of(rule.options.begin(), rule.options.end(), [&](const auto& option) {
                return std::all_of(option.begin(), option.end(), [&](const Constraint& part) { return holds(part, grid); });
            });
        case Kind::kArea:
            return size_if_connected(rule.lists, [&](int at) { return bit(at) & rule.masks->at(0); });
        case Kind::kRegions:
            for (int label = 1; label * rule.total <= count / 2; ++label, seen = 0) {
                const auto is_inside = [&](int at) { return digit(count / 2 + at) == label; };
                for (int at = 0; at < count / 2; ++at) seen |= is_inside(at) ? bit(at) : 0;
                if (size_if_connected(rule.lists, is_inside) != rule.total || count_bits(seen) != rule.total) return false;
            }
            return true;
        case Kind::kRunLengths:
            for (const Cells& arm : rule.lists) {
                total += std::find_if(arm.begin(), arm.end(), [&](int cell) { return grid[cell] != digit(1); }) - arm.begin();
            }
            return total == digit(0) + rule.total;
    }
    return false;
}

bool solves(const Model& model, const Digits& grid) {
    for (const Cells& house : model.houses) {
        std::set<int> digits;
        for (int cell : house) digits.insert(grid[cell]);
        if (digits.size() < house.size()) return false;
    }
    return std::all_of(model.constraints.begin(), model.constraints.end(), [&](const Constraint& rule) { return holds(rule, grid); });
}

std::set<Digits> by_brute_force(const Model& model) {
    std::set<Digits> grids;
    for (Digits digits(model.cell_count, 1);;) {
        if (solves(model, digits)) grids.emplace(digits.begin(), digits.begin() + model.grid_count);
        int cell = 0;
        while (cell < model.cell_count && digits[cell] == model.digit_count) digits[cell++] = 1;
        if (cell == model.cell_count) return grids;
        ++digits[cell];
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Model model;
    std::unique_ptr<AnySearch> search;
    try {
        search = new_search(model = Draw(data, size).model());
    } catch (const std::invalid_argument&) {
        return 0;
    }
    double assignments = 1;
    for (int cell = 0; cell < model.cell_count; ++cell) assignments *= model.digit_count;
    const bool is_small = assignments <= 1024;
    Digits digits(model.cell_count);
    std::set<Digits> grids;
    search->start(digits.data());
    while (search->run(is_small ? INT64_MAX : 40'000) == Pause::kSolution) {
        search->write_solution(digits.data());
        expect(solves(model, digits) && grids.emplace(digits.begin(), digits.begin() + model.grid_count).second);
    }
    expect(!is_small || grids == by_brute_force(model));
    return 0;
}
