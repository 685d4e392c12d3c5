// The Python face of the rater, documented in _rater.pyi. It works without the GIL.
#include "../python.h"

#include <cstring>

#include "rater.h"

namespace nonet {
namespace {

constexpr auto kPollEvery = std::chrono::milliseconds(20);

PyObject* names(PyObject*) {
    PyObject* all = PyTuple_New(kNameCount);
    for (int number = 0; all && number < kNameCount; ++number) {
        PyObject* name = PyUnicode_FromString(kNames[number]);
        if (!name || PyTuple_SetItem(all, number, name) < 0) Py_CLEAR(all);
    }
    return all;
}

PyObject* rate(PyObject* args) {
    Buffer grids, pencilmarks, values, hardest, used;
    int ceiling;
    PyObject* check;
    if (!PyArg_ParseTuple(args, "y*y*iw*w*w*O", &grids, &pencilmarks, &ceiling, &values, &hardest, &used, &check)) {
        return nullptr;
    }
    const std::size_t size = values.size();
    std::uint16_t masks[kCells];
    require(grids.size() == size * kCells && hardest.size() == size && used.size() == size * sizeof(Rating::names),
            "sizes differ");
    require(!pencilmarks.size() || pencilmarks.size() == sizeof masks, "pencilmarks are 81 16-bit masks");
    require(ceiling < Rating::kAboveCeiling, "the ceiling is too high");
    if (pencilmarks.size()) std::memcpy(masks, pencilmarks.buf, sizeof masks);
    {
        WithoutGil gil;
        auto next_poll = std::chrono::steady_clock::now() + kPollEvery;
        const Poll poll = [&] {
            if (std::chrono::steady_clock::now() < next_poll) return;
            if (gil.raises(check)) throw PythonError{};
            next_poll = std::chrono::steady_clock::now() + kPollEvery;
        };
        Rater rater(poll);
        for (std::size_t number = 0; number < size; ++number) {
            std::uint8_t givens[kCells];
            std::memcpy(givens, grids.bytes() + kCells * number, kCells);
            require(*std::max_element(givens, givens + kCells) <= 9, "a cell holds 0 to 9");
            const Rating rating = rater.rate(grid_of(givens, pencilmarks.size() ? masks : nullptr), ceiling);
            values.bytes()[number] = rating.value;
            hardest.bytes()[number] = rating.hardest;
            std::memcpy(used.bytes() + number * sizeof rating.names, &rating.names, sizeof rating.names);
        }
    }
    Py_RETURN_NONE;
}

PyMethodDef methods[] = {method<names>("names"), method<rate>("rate"), {}};

PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_rater", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace nonet

PyMODINIT_FUNC PyInit__rater() { return PyModuleDef_Init(&nonet::definition); }
