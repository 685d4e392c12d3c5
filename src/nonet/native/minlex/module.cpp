// The Python face of canonical forms and shuffling, documented in _minlex.pyi. Both run without the GIL.
#include "../python.h"

#include "minlex.h"
#include "shuffle.h"

namespace nonet::minlex {
namespace {

PyObject* minimize(PyObject* args) {
    Buffer grids, forms, automorphisms;
    long long work;
    int portable;
    if (!PyArg_ParseTuple(args, "y*w*w*Lp", &grids, &forms, &automorphisms, &work, &portable)) return nullptr;
    const Batch batch{grids.bytes(), forms.bytes(), automorphisms.bytes(), automorphisms.size() / sizeof(std::int64_t)};
    require(grids.size() == batch.size * kCells && forms.size() == grids.size(), "sizes differ");
    auto* run = run_portable;
#ifdef __x86_64__
    if (!portable && __builtin_cpu_supports("avx2")) run = run_avx2;
#endif
    std::size_t done;
    {
        WithoutGil gil;
        done = run(batch, work);
    }
    return PyLong_FromSize_t(done);
}

PyObject* shuffle_into(PyObject* args) {
    Buffer grids, moved;
    int height, width, can_transpose;
    unsigned long long key, first;
    if (!PyArg_ParseTuple(args, "y*w*(ii)pKK", &grids, &moved, &height, &width, &can_transpose, &key, &first))
        return nullptr;
    require(height > 0 && width > 0 && height <= 255 / width, "a side is from 1 to 255");
    const std::size_t cells = height * width * height * width, count = grids.size() / cells;
    require(grids.size() == count * cells && moved.size() == grids.size(), "sizes differ");
    {
        WithoutGil gil;
        if (height == 3 && width == 3) {  // Constants let the compiler unroll every loop.
            shuffle(grids.bytes(), moved.bytes(), count, {3, 3, bool(can_transpose)}, key, first);
        } else {
            shuffle(grids.bytes(), moved.bytes(), count, {height, width, bool(can_transpose)}, key, first);
        }
    }
    Py_RETURN_NONE;
}

PyMethodDef methods[] = {
    method<minimize>("minimize"),
    method<shuffle_into>("shuffle_into"),
    {},
};

PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_minlex", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace nonet::minlex

PyMODINIT_FUNC PyInit__minlex() { return PyModuleDef_Init(&nonet::minlex::definition); }
