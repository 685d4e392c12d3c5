// From the Python objects of a nonet.model.Model to the engine's own.
#pragma once

#include "../python.h"

#include <cstring>
#include <map>

#include "model.h"

namespace nonet::engine {

// A reference that this code owns.
class Owned {
  public:
    explicit Owned(PyObject* object) : object_(object) {
        if (!object) throw PythonError();
    }
    Owned(const Owned&) = delete;
    ~Owned() { Py_DECREF(object_); }
    operator PyObject*() const { return object_; }

  private:
    PyObject* object_;
};

// The items of any sequence. They are held in a tuple, so no Python code can take them away.
class Items {
  public:
    explicit Items(PyObject* sequence)
        : tuple_(PyTuple_Check(sequence) ? Py_NewRef(sequence) : PySequence_Tuple(sequence)) {}

    Py_ssize_t size() const { return PyTuple_Size(tuple_); }
    PyObject* operator[](Py_ssize_t at) const {
        PyObject* item = PyTuple_GetItem(tuple_, at);
        return item ? item : throw PythonError();
    }

    template <class Read>
    auto each(Read read) const {
        std::vector<decltype(read(nullptr))> values;
        const Py_ssize_t count = size();
        values.reserve(count);
        for (Py_ssize_t at = 0; at < count; ++at) values.push_back(read((*this)[at]));
        return values;
    }

  private:
    Owned tuple_;
};

// A number beyond kLargestTotal, in either direction, is cut down to that.
inline std::int64_t read_number(PyObject* object) {
    int overflow;
    const std::int64_t number = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (number == -1 && !overflow && PyErr_Occurred()) throw PythonError();
    return overflow ? overflow * kLargestTotal : std::clamp(number, -kLargestTotal, kLargestTotal);
}

inline int read_cell(PyObject* object) { return int(std::clamp<std::int64_t>(read_number(object), -1, kMostCells)); }

inline Word read_mask(PyObject* object) {
    const Word mask = PyLong_AsUnsignedLongLongMask(object);
    return mask == ~Word(0) && PyErr_Occurred() ? throw PythonError() : mask;
}

inline Cells read_cells(PyObject* sequence) { return Items(sequence).each(read_cell); }

inline std::vector<Cells> read_lists(PyObject* sequence) { return Items(sequence).each(read_cells); }
inline Masks read_masks(PyObject* sequence) { return Items(sequence).each(read_mask); }

// Reads the classes of nonet.model.constraints, by their names and those of their fields.
class ConstraintReader {
  public:
    std::vector<Constraint> read_all(PyObject* sequence) {
        return Items(sequence).each([&](PyObject* object) { return read(object); });
    }

  private:
    using Read = Constraint (*)(ConstraintReader&, PyObject*);

    template <auto read_kind>
    static Constraint as_constraint(ConstraintReader& reader, PyObject* object) {
        return (reader.*read_kind)(object);
    }

    static Read reader_for(PyTypeObject* type) {
        static constexpr std::pair<const char*, Read> kReaders[] = {
            {"Allowed", as_constraint<&ConstraintReader::allowed>},
            {"Table", as_constraint<&ConstraintReader::table>},
            {"DigitSet", as_constraint<&ConstraintReader::digit_set>},
            {"AtLeast", as_constraint<&ConstraintReader::at_least>},
            {"Linear", as_constraint<&ConstraintReader::linear>},
            {"Automaton", as_constraint<&ConstraintReader::automaton>},
            {"If", as_constraint<&ConstraintReader::implication>},
            {"AnyOf", as_constraint<&ConstraintReader::any_of>},
            {"Connected", as_constraint<&ConstraintReader::connected>},
            {"Partition", as_constraint<&ConstraintReader::partition>},
            {"Runs", as_constraint<&ConstraintReader::runs>},
        };
        const Owned type_name(PyType_GetName(type));
        for (const auto& [name, read] : kReaders) {
            if (PyUnicode_CompareWithASCIIString(type_name, name) == 0) return read;
        }
        throw std::invalid_argument("unknown kind of constraint");
    }

    Constraint read(PyObject* object) {
        require(++depth_ <= kDeepestNesting, "constraints are nested too deeply");
        Read& read_kind = readers_[Py_TYPE(object)];
        if (!read_kind) read_kind = reader_for(Py_TYPE(object));
        Constraint constraint = read_kind(*this, object);
        --depth_;
        return constraint;
    }

    // Python finds an attribute quickest by an interned name, so each literal is interned once.
    Owned field(PyObject* object, const char* name) {
        auto known = names_.find(name);
        if (known == names_.end()) known = names_.emplace(name, PyUnicode_InternFromString(name)).first;
        return Owned(PyObject_GetAttr(object, known->second));
    }

    Cells cells(PyObject* object) { return read_cells(field(object, "cells")); }

    Allowed allowed(PyObject* object) { return {read_cell(field(object, "cell")), read_mask(field(object, "mask"))}; }

    Table table(PyObject* object) {
        const Owned partners = field(object, "partners");
        auto& shared = partners_[partners];
        if (!shared) shared = std::make_shared<Masks>(read_masks(partners));
        const Items pair(field(object, "cells"));
        require(pair.size() == 2, "a Table has two cells");
        return {read_cell(pair[0]), read_cell(pair[1]), shared};
    }

    DigitSet digit_set(PyObject* object) { return {cells(object), read_masks(field(object, "sets"))}; }

    AtLeast at_least(PyObject* object) {
        const auto read_demand = [](PyObject* demand) {
            const Items digit_and_times(demand);
            return AtLeast::Demand{read_number(digit_and_times[0]), read_number(digit_and_times[1])};
        };
        return {cells(object), Items(field(object, "demands")).each(read_demand)};
    }

    Linear linear(PyObject* object) {
        return {cells(object), read_number(field(object, "total")), Items(field(object, "weights")).each(read_number)};
    }

    Automaton automaton(PyObject* object) {
        const Owned layers = field(object, "layers");
        auto& shared = layers_[layers];
        Cells read = cells(object);
        if (!shared) shared = std::make_shared<Layers>(read_edges(field(layers, "packed")), read.size());
        return {std::move(read), shared};
    }

    If implication(PyObject* object) {
        return {Items(field(object, "conditions")).each([&](PyObject* condition) { return allowed(condition); }),
                std::make_shared<Constraint>(read(field(object, "then")))};
    }

    AnyOf any_of(PyObject* object) {
        return {Items(field(object, "options")).each([&](PyObject* option) { return read_all(option); })};
    }

    Connected connected(PyObject* object) {
        return {cells(object), read_mask(field(object, "mask")), read_lists(field(object, "neighbours"))};
    }

    Partition partition(PyObject* object) {
        return {read_cells(field(object, "members")), read_cells(field(object, "labels")),
                read_number(field(object, "size")), read_lists(field(object, "neighbours")),
                read_number(field(object, "are_labels_alike")) != 0};
    }

    Runs runs(PyObject* object) {
        return {read_cell(field(object, "counter")), read_cell(field(object, "origin")),
                read_lists(field(object, "arms")), read_number(field(object, "offset"))};
    }

    static std::vector<Edge> read_edges(PyObject* bytes) {
        char* data;
        Py_ssize_t length;
        if (PyBytes_AsStringAndSize(bytes, &data, &length) < 0) throw PythonError();
        std::vector<Edge> edges(length / sizeof(Edge));
        if (!edges.empty()) std::memcpy(edges.data(), data, edges.size() * sizeof(Edge));
        return edges;
    }

    int depth_ = 0;
    std::map<PyTypeObject*, Read> readers_;
    std::map<const char*, Owned> names_;
    // Many constraints share one Python object, and then share what is made of it.
    std::map<PyObject*, std::shared_ptr<const Masks>> partners_;
    std::map<PyObject*, std::shared_ptr<const Layers>> layers_;
};

}  // namespace nonet::engine
