// The Python face of the kernel, documented in _classic9.pyi. Searches and checks run without the GIL.
#include "../python.h"

#include <algorithm>
#include <vector>

#include "batch.h"
#include "lines.h"
#include "search.h"
#include "clue_removal.h"

namespace nonet {
namespace {

// The builds that this processor can run, best first.
const std::vector<const Steps*>& runnable() {
    static const std::vector<const Steps*> builds = [] {
        std::vector<const Steps*> found;
#ifdef __x86_64__
        const bool avx2 = __builtin_cpu_supports("avx2");
        if (avx2 && __builtin_cpu_supports("avx512bw")) found.push_back(&kAvx512Steps);
        if (avx2) found.push_back(&kAvx2Steps);
#endif
        found.push_back(&kPortableSteps);
        return found;
    }();
    return builds;
}

struct GridBuffer : Buffer {
    std::size_t grids() const {
        require(size() % kCells == 0, "a grid is 81 bytes");
        return size() / kCells;
    }
    Grid one_grid() const {
        require(grids() == 1, "expected one grid");
        Grid grid;
        std::copy_n(bytes(), kCells, grid.begin());
        require(*std::max_element(grid.begin(), grid.end()) <= 9, "a cell holds 0 to 9");
        return grid;
    }
};

// False, with a Python error set, unless the batch ran to its end.
bool run_batch(int isa, const Batch& batch, int threads, PyObject* poll) {
    require(batch.limit > 0 && threads > 0, "limit and threads must be positive");
    Ending ending;
    {
        WithoutGil gil;
        ending = solve_batch(*runnable().at(isa), batch, threads, [&] { return gil.raises(poll); });
    }
    if (ending == Ending::kWrongAnswer && !PyErr_Occurred()) {
        PyErr_SetString(PyExc_ArithmeticError, "an answer failed its check");
    }
    return ending == Ending::kFinished;
}

PyObject* isas(PyObject*) {
    PyObject* names = PyTuple_New(runnable().size());
    for (std::size_t isa = 0; names && isa < runnable().size(); ++isa) {
        PyObject* name = PyUnicode_FromString(runnable()[isa]->name);
        if (!name || PyTuple_SetItem(names, isa, name) < 0) Py_CLEAR(names);
    }
    return names;
}

PyObject* solve(PyObject* args) {
    int isa, threads;
    GridBuffer puzzles, answers, counts;
    long long limit;
    PyObject* poll;
    if (!PyArg_ParseTuple(args, "iy*w*w*LiO", &isa, &puzzles, &answers, &counts, &limit, &threads, &poll)) {
        return nullptr;
    }
    const Batch batch{puzzles.bytes(), answers.bytes(), static_cast<std::int64_t*>(counts.buf), puzzles.grids(), limit};
    require(answers.grids() == batch.size && counts.size() == batch.size * sizeof *batch.counts, "sizes differ");
    return run_batch(isa, batch, threads, poll) ? Py_NewRef(Py_None) : nullptr;
}

// It reads and writes a line itself, since converting one in Python adds a fifth to an easy puzzle's search.
PyObject* solve_one(PyObject* args) {
    int isa, limit;
    GridBuffer given;
    PyObject* poll;
    if (!PyArg_ParseTuple(args, "is*iO", &isa, &given, &limit, &poll)) return nullptr;
    const bool is_line = PyUnicode_Check(given.obj);
    Grid puzzle, answer;
    if (!is_line) {
        puzzle = given.one_grid();
    } else if (given.size() != kCells || !read_cells(static_cast<const char*>(given.buf), puzzle.data())) {
        Py_RETURN_NONE;
    }
    std::int64_t count;
    if (!run_batch(isa, {puzzle.data(), answer.data(), &count, 1, limit}, 1, poll)) return nullptr;
    if (count != 1) Py_RETURN_NONE;
    if (!is_line) return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(answer.data()), kCells);
    char line[kCells];
    write_cells(answer.data(), line);
    return PyUnicode_FromStringAndSize(line, kCells);
}

PyObject* check(PyObject* args) {
    int isa;
    GridBuffer answers, puzzles, verdicts;
    if (!PyArg_ParseTuple(args, "iy*y*w*", &isa, &answers, &puzzles, &verdicts)) return nullptr;
    require(answers.grids() == verdicts.size() && puzzles.grids() == verdicts.size(), "sizes differ");
    {
        WithoutGil gil;
        check_batch(*runnable().at(isa), answers.bytes(), puzzles.bytes(), verdicts.size(), verdicts.bytes());
    }
    Py_RETURN_NONE;
}

constexpr char kSearchCapsule[] = "nonet.Search";

Search* search_in(PyObject* capsule) { return static_cast<Search*>(PyCapsule_GetPointer(capsule, kSearchCapsule)); }

PyObject* new_search(PyObject* args) {
    int isa;
    GridBuffer cells, marks;
    if (!PyArg_ParseTuple(args, "iy*y*", &isa, &cells, &marks)) return nullptr;
    require(marks.size() == 0 || marks.size() == kCells * sizeof(Digits), "pencilmarks are 81 16-bit masks");
    const Node root = Node::with_givens(cells.one_grid().data());
    std::vector<Digits> pencilmarks(marks.size() / sizeof(Digits));
    if (marks.size()) std::memcpy(pencilmarks.data(), marks.buf, marks.size());

    Search* search = new Search(*runnable().at(isa), {root}, std::move(pencilmarks));
    PyObject* capsule = PyCapsule_New(search, kSearchCapsule, [](PyObject* owner) { delete search_in(owner); });
    if (!capsule) delete search;
    return capsule;
}

PyObject* advance(PyObject* args) {
    PyObject* capsule;
    long long wanted;
    int rounds, keep;
    if (!PyArg_ParseTuple(args, "OLip", &capsule, &wanted, &rounds, &keep)) return nullptr;
    Search* search = search_in(capsule);
    if (!search) return nullptr;
    long long found = 0;
    std::vector<std::uint8_t> grids;
    {
        WithoutGil gil;
        Stack solved;
        for (Node solution; found < wanted && search->next(rounds, solution); ++found) {
            if (keep) solved.push_back(solution);
        }
        grids = search->grids_of(solved);
    }
    const char* bytes = grids.empty() ? "" : reinterpret_cast<const char*>(grids.data());
    return Py_BuildValue("Ly#KO", found, bytes, Py_ssize_t(grids.size()), (unsigned long long)search->guesses(),
                         search->exhausted() ? Py_True : Py_False);
}

PyObject* remove_clues(PyObject* args) {
    int isa, floor;
    GridBuffer cells, order;
    if (!PyArg_ParseTuple(args, "iy*y*i", &isa, &cells, &order, &floor)) return nullptr;
    Grid puzzle = cells.one_grid();
    {
        WithoutGil gil;
        puzzle = with_clues_removed(*runnable().at(isa), puzzle, order.bytes(), order.size(), floor);
    }
    return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(puzzle.data()), kCells);
}

PyObject* scan_lines(PyObject* args) {
    GridBuffer data;
    Py_ssize_t start;
    if (!PyArg_ParseTuple(args, "y*n", &data, &start)) return nullptr;
    require(start >= 0 && start <= data.len, "start lies outside the data");
    const char* text = static_cast<const char*>(data.buf);

    // Measured first, so that a short run in a long buffer allocates little.
    std::uint8_t scratch[kCells];
    std::size_t lines = 0, end = start;
    for (std::size_t length; (length = read_line(text + end, data.size() - end, scratch)); end += length) ++lines;

    PyObject* cells = PyBytes_FromStringAndSize(nullptr, lines * kCells);
    if (!cells) return nullptr;
    auto* grid = reinterpret_cast<std::uint8_t*>(PyBytes_AsString(cells));
    for (std::size_t line = 0, offset = start; line < lines; ++line) {
        offset += read_line(text + offset, end - offset, grid + kCells * line);
    }
    return Py_BuildValue("Nn", cells, Py_ssize_t(end));
}

PyObject* format_lines(PyObject* args) {
    GridBuffer cells;
    if (!PyArg_ParseTuple(args, "y*", &cells)) return nullptr;
    const std::size_t grids = cells.grids();
    PyObject* lines = PyBytes_FromStringAndSize(nullptr, grids * kShortestLine);
    if (!lines) return nullptr;
    char* line = PyBytes_AsString(lines);
    for (std::size_t grid = 0; grid < grids; ++grid, line += kShortestLine) {
        write_cells(cells.bytes() + kCells * grid, line);
        line[kCells] = '\n';
    }
    return lines;
}

PyObject* model_digits(PyObject* args) {
    PyObject* model;
    int size;
    if (!PyArg_ParseTuple(args, "O!i", &PyList_Type, &model, &size)) return nullptr;
    require(size >= 1 && size <= 9, "the side is from 1 to 9");
    require(PyList_Size(model) >= size * size * size, "a model has a literal for each cell and digit");
    char digits[kCells] = {};
    for (int cell = 0; cell < size * size; ++cell) {
        for (int digit = 1; digit <= size && !digits[cell]; ++digit) {
            PyObject* literal = PyList_GetItem(model, size * cell + digit - 1);
            require(PyLong_CheckExact(literal), "a literal is an int");
            int overflow;
            if (PyLong_AsLongAndOverflow(literal, &overflow) > 0) digits[cell] = digit;
        }
    }
    return PyBytes_FromStringAndSize(digits, size * size);
}

PyMethodDef methods[] = {
    method<isas>("isas"),
    method<solve>("solve"),
    method<solve_one>("solve_one"),
    method<check>("check"),
    method<new_search>("new_search"),
    method<advance>("advance"),
    method<remove_clues>("remove_clues"),
    method<scan_lines>("scan_lines"),
    method<format_lines>("format_lines"),
    method<model_digits>("model_digits"),
    {},
};

PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_classic9", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace nonet

PyMODINIT_FUNC PyInit__classic9() { return PyModuleDef_Init(&nonet::definition); }
