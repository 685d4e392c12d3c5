// The inner loops of nonet.model.diagrams.Unroller: from an automaton's Python functions to a decision diagram.
#pragma once

#include "reader.h"  // First, as Python.h must be.

#include <string_view>
#include <unordered_map>

namespace nonet::engine {

class Unroller {
  public:
    // `branches` is the type of a step that has several outcomes.
    Unroller(PyObject* start, PyObject* step, PyObject* accepts, PyObject* branches)
        : step_(Py_NewRef(step)), accepts_(Py_NewRef(accepts)), branches_(Py_NewRef(branches)) {
        number_of(start);
    }

    // The edges of the smallest diagram of the accepted runs within these masks, or none if there is no run.
    // `check` is told of each few states that are visited, and may raise.
    std::vector<Edge> unrolled(const Masks& masks, PyObject* check) {
        std::vector<Numbers> reached{{0}};
        std::size_t unreported = 0;
        for (Word mask : masks) {
            Numbers next;
            ++visit_;
            for (std::uint32_t number : reached.back()) {
                if (++unreported == kStatesACheck) report(check, std::exchange(unreported, 0));
                find_moves(number, mask);
                for (const Move& move : states_[number].moves) {
                    if (move.digits & mask && std::exchange(states_[move.to].visit, visit_) != visit_)
                        next.push_back(move.to);
                }
            }
            reached.push_back(std::move(next));
        }
        report(check, unreported);
        return merged(reached, masks, check);
    }

  private:
    static constexpr std::size_t kStatesACheck = 256;
    static constexpr std::uint32_t kDeadEnd = UINT32_MAX;
    using Numbers = std::vector<std::uint32_t>;

    // It has no padding, so that lists of them can be hashed as bytes.
    struct Move {
        Word to, digits;
    };

    struct State {
        PyObject* object;  // `numbers_` keeps it alive.
        Word tried = 0;    // The digits whose moves are known.
        std::vector<Move> moves = {};
        std::size_t visit = 0;  // The last layer that it was in.
    };

    template <class... Arguments>
    static Owned call(PyObject* function, Arguments... arguments) {
        PyObject* result;
        parked_at_shutdown([&] { result = PyObject_CallFunctionObjArgs(function, arguments..., nullptr); });
        return Owned(result);
    }

    static void report(PyObject* check, std::size_t states) {
        call<PyObject*>(check, Owned(PyLong_FromSize_t(states)));
    }

    std::uint32_t number_of(PyObject* state) {
        if (PyObject* known = PyDict_GetItemWithError(numbers_, state)) return std::uint32_t(PyLong_AsSize_t(known));
        if (PyErr_Occurred() || PyDict_SetItem(numbers_, state, Owned(PyLong_FromSize_t(states_.size()))) < 0)
            throw PythonError();
        return states_.push_back({state}), std::uint32_t(states_.size() - 1);
    }

    void find_moves(std::uint32_t number, Word mask) {
        if (!(mask &= ~states_[number].tried)) return;
        found_ = states_[number].moves;
        for (int place : Places(mask)) {
            const Owned digit(PyLong_FromLong(place + 1));
            const Owned outcome = call<PyObject*, PyObject*>(step_, states_[number].object, digit);
            const auto add = [&](PyObject* state) { found_.push_back({number_of(state), Word(1) << place}); };
            if (reinterpret_cast<PyObject*>(Py_TYPE(outcome)) == branches_) {
                const Items several(outcome);
                for (Py_ssize_t at = 0; at < several.size(); ++at) add(several[at]);
            } else if (outcome != Py_None) {
                add(outcome);
            }
        }
        join_alike(found_, 0);
        states_[number].moves = found_, states_[number].tried |= mask;
    }

    // Sorts the moves from `first` on, and leaves one for each target.
    static void join_alike(std::vector<Move>& moves, std::size_t first) {
        std::sort(moves.begin() + first, moves.end(), [](Move one, Move other) { return one.to < other.to; });
        std::size_t kept = first;
        for (std::size_t at = first; at < moves.size(); ++at) {
            if (kept == first || moves[kept - 1].to != moves[at].to) moves[kept++] = moves[at];
            moves[kept - 1].digits |= moves[at].digits;
        }
        moves.resize(kept);
    }

    // Backwards, so that dead ends drop out and states with the same future become one node.
    // Nodes are numbered from the end at first.
    std::vector<Edge> merged(const std::vector<Numbers>& reached, const Masks& masks, PyObject* check) {
        Numbers node_of(states_.size()), following(states_.size());
        for (std::uint32_t number : reached.back()) {
            const int accepts = PyObject_IsTrue(call(accepts_, states_[number].object));
            if (accepts < 0) throw PythonError();
            node_of[number] = accepts ? 0 : kDeadEnd;
        }
        std::vector<Edge> edges;
        std::vector<Move> futures;
        std::uint32_t last = 0;
        for (std::size_t layer = masks.size(); layer--;) {
            if (reached[layer].size() >= kStatesACheck) report(check, 0);
            std::size_t room = 0;
            for (std::uint32_t number : reached[layer]) room += states_[number].moves.size();
            futures.clear(), futures.reserve(room), std::swap(node_of, following);
            std::unordered_map<std::string_view, std::uint32_t> nodes;
            for (std::uint32_t number : reached[layer]) {
                const std::size_t first = futures.size();
                for (const Move& move : states_[number].moves) {
                    if (move.digits & masks[layer] && following[move.to] != kDeadEnd)
                        futures.push_back({following[move.to], move.digits & masks[layer]});
                }
                node_of[number] = kDeadEnd;
                if (futures.size() == first) continue;
                join_alike(futures, first);
                const std::string_view future(reinterpret_cast<char*>(&futures[first]),
                                              (futures.size() - first) * sizeof(Move));
                const auto [known, is_new] = nodes.try_emplace(future, last + 1);
                node_of[number] = known->second, last += is_new;
                if (!is_new) futures.resize(first);
                for (std::size_t at = first; at < futures.size(); ++at)
                    edges.push_back({last, std::uint32_t(futures[at].to), futures[at].digits});
            }
        }
        for (Edge& edge : edges) edge.before = last - edge.before, edge.after = last - edge.after;
        return {edges.rbegin(), edges.rend()};
    }

    const Owned step_, accepts_, branches_, numbers_{PyDict_New()};
    std::vector<State> states_;
    std::vector<Move> found_;
    std::size_t visit_ = 0;
};

}  // namespace nonet::engine
