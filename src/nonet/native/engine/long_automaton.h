// An Automaton that is long and narrow, where a change seldom reaches far.
#pragma once

#include "automaton.h"

namespace nonet::engine {

// A diagram with at most 64 nodes between any two cells, so that a set of them is one word.
template <class Mask>
struct NarrowLayers {
    struct Step {
        Mask digits;
        std::uint8_t before, after;  // Nodes are numbered within their layer.
    };

    // Null if the diagram is short or wide.
    static std::shared_ptr<const NarrowLayers> of(const Layers& layers) {
        constexpr std::size_t kFewestLayers = 12, kMostStepsALayer = 128;
        if (layers.depth < kFewestLayers || layers.edges.size() > kMostStepsALayer * layers.depth) return nullptr;
        auto narrow = std::make_shared<NarrowLayers>();
        const Edge *edge = layers.edges.data(), *const last = edge + layers.edges.size();
        for (std::uint32_t first = 0, following = 1; edge != last; narrow->steps.end_cell()) {
            std::uint32_t end = following;
            for (; edge != last && edge->before < following; ++edge) {
                if (edge->after - following >= 64) return nullptr;
                narrow->steps.add(
                    {Mask(edge->digits), std::uint8_t(edge->before - first), std::uint8_t(edge->after - following)});
                end = std::max(end, edge->after + 1);
            }
            first = std::exchange(following, end);
        }
        return narrow;
    }

    ListsByCell<Step> steps;
};

// It remembers its last run in the store, and redoes only the layers that differ. What it remembers follows from the
// masks that it saw, so backtracking need not restore it.
template <class Mask>
class LongAutomatonPropagator final : public AutomatonPropagator<Mask> {
  public:
    LongAutomatonPropagator(const Automaton& automaton, std::shared_ptr<const NarrowLayers<Mask>> narrow,
                            Wiring& wiring)
        : AutomatonPropagator<Mask>(automaton), narrow_(std::move(narrow)), place_(wiring.memory_size) {
        wiring.memory_size += (this->cells.size() + 1) * sizeof(Layer);
    }

    bool propagate(Store<Mask>& store) const override {
        const int *const cells = this->cells.data(), depth = int(this->cells.size());
        Layer* const layers = store.template memory<Layer>(place_);
        layers[0].reached = layers[depth].reaching_end = 1;
        std::int64_t steps = 0;
        bool is_stale = false;
        for (int at = 0; at < depth; ++at) {
            const Mask mask = store[cells[at]];
            if (!is_stale && mask == layers[at].mask) continue;
            const Word before = layers[at].reached;
            Word after = 0;
            for (const auto step : narrow_->steps[at])
                after |= (before >> step.before & Word((step.digits & mask) != 0)) << step.after, ++steps;
            layers[at].mask = mask, layers[at].is_stale = true;
            is_stale = std::exchange(layers[at + 1].reached, after) != after;
        }
        is_stale = false;
        const bool has_path = layers[depth].reached;
        for (int at = has_path ? depth : 0; at--;) {
            Layer& layer = layers[at];
            if (is_stale || layer.is_stale) {
                const Word after = layers[at + 1].reaching_end;
                Word before = 0, on_paths = 0;
                for (const auto step : narrow_->steps[at]) {
                    const Word digits = step.digits & layer.mask & -(after >> step.after & 1);
                    before |= Word(digits != 0) << step.before,
                        on_paths |= digits & -(layer.reached >> step.before & 1);
                    steps += 2;
                }
                layer.on_paths = Mask(on_paths), layer.is_stale = false;
                is_stale = std::exchange(layer.reaching_end, before) != before;
            }
        }
        store.work += steps;
        for (int at = 0; has_path && at < depth; ++at) {
            if (layers[at].on_paths != layers[at].mask && !store.keep(cells[at], layers[at].on_paths)) return false;
        }
        return has_path;
    }

  private:
    // All zeros are right for masks that are empty.
    struct Layer {
        Word reached, reaching_end;  // Among the nodes before the cell.
        Mask mask, on_paths;
        bool is_stale;  // `reaching_end` and `on_paths` are older than `mask` or `reached`.
    };

    std::shared_ptr<const NarrowLayers<Mask>> narrow_;
    std::size_t place_;
};

}  // namespace nonet::engine
