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
    explicit Items(PyObject* sequence) : tuple_(PyTuple_Check(sequence) ? Py_NewRef(sequence) : PySequence_Tuple(sequence)) {}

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

// Numbers beyond the bound are cut down to it.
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

class ConstraintReader {
  public:
    // `kinds` has the Python class of each Kind, in order.
    explicit ConstraintReader(PyObject* kinds) : kinds_(Items(kinds).each([](PyObject* kind) { return kind; })) {}

    Constraint operator()(PyObject* object, int depth = 0) {
        require(depth < kDeepestNesting, "constraints are nested too deeply");
        const auto kind = std::find(kinds_.begin(), kinds_.end(), reinterpret_cast<PyObject*>(Py_TYPE(object)));
        require(kind != kinds_.end(), "unknown kind of constraint");
        const Items fields(object);
        Constraint constraint;
        switch (constraint.kind = Kind(kind - kinds_.begin())) {
            case Kind::kRestriction:
                constraint.cells = {read_cell(fields[0])};
                constraint.masks = std::make_shared<Masks>(1, read_mask(fields[1]));
                return constraint;
            case Kind::kConditional: {
                const Items conditions(fields[0]);
                constraint.cells = conditions.each([](PyObject* condition) { return read_cell(Items(condition)[0]); });
                constraint.masks = std::make_shared<Masks>(conditions.each([](PyObject* condition) { return read_mask(Items(condition)[1]); }));
                constraint.parts.push_back((*this)(fields[1], depth + 1));
                return constraint;
            }
            case Kind::kChoice:
                constraint.options = Items(fields[1]).each([&](PyObject* option) {
                    return Items(option).each([&](PyObject* part) { return (*this)(part, depth + 1); });
                });
                return constraint;
            case Kind::kRunLengths:
                constraint.cells = {read_cell(fields[0]), read_cell(fields[1])};
                constraint.lists = Items(fields[2]).each(read_cells);
                constraint.total = read_number(fields[3]);
                return constraint;
            case Kind::kRegions:
                constraint.cells = read_cells(fields[0]);
                for (int label : read_cells(fields[2])) constraint.cells.push_back(label);
                constraint.lists = Items(fields[1]).each(read_cells);
                constraint.total = read_number(fields[3]);
                constraint.are_labels_alike = read_number(fields[4]);
                return constraint;
            case Kind::kArea:
                constraint.lists = Items(fields[1]).each(read_cells);
                constraint.masks = std::make_shared<Masks>(1, read_mask(fields[2]));
                break;
            case Kind::kPair:
                if (!(constraint.masks = relations_[fields[1]])) constraint.masks = relations_[fields[1]] = read_masks(fields[1]);
                break;
            case Kind::kDigitSets:
                constraint.masks = read_masks(fields[1]);
                break;
            case Kind::kPresence:
                for (const auto& demand : Items(fields[1]).each([](PyObject* pair) { return Items(pair).each(read_number); })) {
                    constraint.numbers.insert(constraint.numbers.end(), demand.begin(), demand.end());
                }
                break;
            case Kind::kEquation:
                constraint.numbers = Items(fields[1]).each(read_number);
                constraint.total = read_number(fields[2]);
                break;
            case Kind::kDiagram:
                if (!(constraint.layers = diagrams_[fields[1]])) constraint.layers = diagrams_[fields[1]] = read_layers(fields[1]);
                break;
        }
        constraint.cells = read_cells(fields[0]);
        return constraint;
    }

  private:
    using Masks = std::vector<Word>;

    static std::shared_ptr<const Masks> read_masks(PyObject* sequence) { return std::make_shared<Masks>(Items(sequence).each(read_mask)); }

    template <class Item>
    static std::vector<Item> read_array(PyObject* bytes) {
        char* data;
        Py_ssize_t length;
        if (PyBytes_AsStringAndSize(bytes, &data, &length) < 0) throw PythonError();
        std::vector<Item> items(length / sizeof(Item));
        if (!items.empty()) std::memcpy(items.data(), data, items.size() * sizeof(Item));
        return items;
    }

    static std::shared_ptr<const Layers> read_layers(PyObject* layers) {
        const Owned packed(PyObject_GetAttrString(layers, "packed"));
        return std::make_shared<Layers>(read_array<Edge>(packed), Items(layers).size());
    }

    std::vector<PyObject*> kinds_;
    // Many constraints share one Python object, and then share what is made of it.
    std::map<PyObject*, std::shared_ptr<const Masks>> relations_;
    std::map<PyObject*, std::shared_ptr<const Layers>> diagrams_;
};

}  // namespace nonet::engine
