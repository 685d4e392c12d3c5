// A libFuzzer target for the engine. Any model, well formed or not, is refused or searched without a fault;
// on a small one, the grids are those that a direct reading of the constraints gives.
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
            case 5: return Automaton{any_cells(count), layers(count)};
            case 6: return implication(count % 3, depth);
            case 7: return any_of(depth);
            case 8: return Connected{run_of_cells(count), mask(), neighbours(count)};
            case 9: return partition();
            default: return runs();
        }
    }

    DigitSet digit_set(int count) {
        Masks sets = masks(below(20));
        const auto misfits = [&](Word set) { return count_bits(set) != count; };
        sets.erase(std::remove_if(sets.begin(), sets.end(), misfits), sets.end());
        return {run_of_cells(count), sets};
    }

    AtLeast at_least(int count) {
        AtLeast drawn{any_cells(count), {}};
        for (int place : Places(mask())) drawn.demands.push_back({place + 1, 1 + below(3)});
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

template <class IsInside>
int size_if_connected(const Neighbours& neighbours, IsInside is_inside) {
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

// Judges a full grid straight from each constraint's meaning.
struct Judge {
    const Digits& grid;

    Word bit(int cell) const { return Word(1) << (grid[cell] - 1); }

    bool all_hold(const std::vector<Constraint>& constraints) const {
        return std::all_of(constraints.begin(), constraints.end(),
                           [&](const Constraint& one) { return std::visit(*this, one); });
    }

    bool operator()(const Allowed& allowed) const { return bit(allowed.cell) & allowed.mask; }
    bool operator()(const Table& table) const { return bit(table.second) & table.partners->at(grid[table.first] - 1); }

    bool operator()(const DigitSet& digit_set) const {
        Word seen = 0;
        for (int cell : digit_set.cells) seen |= bit(cell);
        return count_bits(seen) == int(digit_set.cells.size()) &&
               std::count(digit_set.sets.begin(), digit_set.sets.end(), seen);
    }

    bool operator()(const AtLeast& at_least) const {
        for (const AtLeast::Demand& demand : at_least.demands) {
            const auto has_it = [&](int cell) { return grid[cell] == demand.digit; };
            if (std::count_if(at_least.cells.begin(), at_least.cells.end(), has_it) < demand.times) return false;
        }
        return true;
    }

    bool operator()(const Linear& linear) const {
        std::int64_t total = 0;
        for (std::size_t at = 0; at < linear.cells.size(); ++at) total += linear.weights[at] * grid[linear.cells[at]];
        return total == linear.total;
    }

    bool operator()(const Automaton& automaton) const {
        std::set<std::uint32_t> nodes{0};
        for (int cell : automaton.cells) {
            const std::set<std::uint32_t> before = std::exchange(nodes, {});
            for (const Edge& edge : automaton.layers->edges) {
                if (before.count(edge.before) && edge.digits & bit(cell)) nodes.insert(edge.after);
            }
        }
        return nodes.count(std::uint32_t(automaton.layers->exits.size() - 2));
    }

    bool operator()(const If& implication) const {
        return !std::all_of(implication.conditions.begin(), implication.conditions.end(), *this) ||
               std::visit(*this, *implication.then);
    }

    bool operator()(const AnyOf& any_of) const {
        return std::any_of(any_of.options.begin(), any_of.options.end(),
                           [&](const auto& option) { return all_hold(option); });
    }

    bool operator()(const Connected& connected) const {
        return size_if_connected(connected.neighbours,
                                 [&](int at) { return bit(connected.cells[at]) & connected.mask; });
    }

    bool operator()(const Partition& partition) const {
        const int members = int(partition.members.size());
        for (int label = 1; label * partition.size <= members; ++label) {
            const auto is_inside = [&](int at) { return grid[partition.labels[at]] == label; };
            Word seen = 0;
            for (int at = 0; at < members; ++at) seen |= is_inside(at) ? bit(partition.members[at]) : 0;
            if (size_if_connected(partition.neighbours, is_inside) != partition.size ||
                count_bits(seen) != partition.size)
                return false;
        }
        return true;
    }

    bool operator()(const Runs& runs) const {
        std::int64_t total = 0;
        for (const Cells& arm : runs.arms) {
            total += std::find_if(arm.begin(), arm.end(), [&](int cell) { return grid[cell] != grid[runs.origin]; }) -
                     arm.begin();
        }
        return total == grid[runs.counter] + runs.offset;
    }
};

bool solves(const Model& model, const Digits& grid) {
    for (const Cells& house : model.houses) {
        std::set<int> digits;
        for (int cell : house) digits.insert(grid[cell]);
        if (digits.size() < house.size()) return false;
    }
    return Judge{grid}.all_hold(model.constraints);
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
