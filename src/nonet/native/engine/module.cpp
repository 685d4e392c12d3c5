// The Python face of the engine, documented in _engine.pyi. All but the shortest searches run without the GIL.
#include "reader.h"  // First, as Python.h must be.

#include "check.h"
#include "search.h"

namespace nonet::engine {
namespace {

template <class Held>
constexpr char kCapsule[] = "nonet.engine.Search";
template <>
constexpr char kCapsule<Checker>[] = "nonet.engine.Checker";

template <class Held>
Held& held_in(PyObject* capsule) {
    void* held = PyCapsule_GetPointer(capsule, kCapsule<Held>);
    return held ? *static_cast<Held*>(held) : throw PythonError();
}

template <class Held>
PyObject* capsule_of(std::unique_ptr<Held> held) {
    PyObject* capsule =
        PyCapsule_New(held.get(), kCapsule<Held>, [](PyObject* owner) { delete &held_in<Held>(owner); });
    if (capsule) held.release();
    return capsule;
}

AnySearch& search_in(PyObject* capsule) { return held_in<AnySearch>(capsule); }

PyObject* build(PyObject* args) {
    Model model;
    PyObject *houses, *constraints;
    if (!PyArg_ParseTuple(args, "iiiOO", &model.digit_count, &model.cell_count, &model.grid_count, &houses,
                          &constraints)) {
        return nullptr;
    }
    model.houses = read_lists(houses);
    model.constraints = ConstraintReader().read_all(constraints);
    return capsule_of(new_search(model));
}

PyObject* twin(PyObject* args) {
    PyObject* capsule;
    return PyArg_ParseTuple(args, "O", &capsule) ? capsule_of(search_in(capsule).twin()) : nullptr;
}

PyObject* start(PyObject* args) {
    PyObject *capsule, *restrictions;
    Buffer givens;
    if (!PyArg_ParseTuple(args, "Oy*O", &capsule, &givens, &restrictions)) return nullptr;
    AnySearch& search = search_in(capsule);
    require(givens.size() == std::size_t(search.cell_count()), "expected a given or 0 for each cell");
    search.start(givens.bytes());
    const Items listed(restrictions);
    for (Py_ssize_t at = 0; at < listed.size(); ++at) {
        const Items restriction(listed[at]);
        search.keep(read_cell(restriction[0]), read_mask(restriction[1]));
    }
    Py_RETURN_NONE;
}

PyObject* prefer(PyObject* args) {
    PyObject *capsule, *masks;
    if (!PyArg_ParseTuple(args, "OO", &capsule, &masks)) return nullptr;
    int cell = 0;
    for (Word mask : Items(masks).each(read_mask)) search_in(capsule).prefer(cell++, mask);
    Py_RETURN_NONE;
}

// About 0.1 ms, which settles an easy puzzle. Getting the GIL back from a busy thread takes 5 ms.
constexpr int kWorkWithGil = 100'000;

PyObject* advance(PyObject* args) {
    PyObject* capsule;
    long long wanted, found = 0;
    int work, keep;
    if (!PyArg_ParseTuple(args, "OLip", &capsule, &wanted, &work, &keep)) return nullptr;
    AnySearch& search = search_in(capsule);
    const Counters before = search.counters;
    std::vector<std::uint8_t> grids;
    Pause pause = Pause::kOutOfWork;
    const auto search_for = [&](int most_work) {
        for (; found < wanted && (pause = search.run(before.work + most_work)) == Pause::kSolution; ++found) {
            if (!keep) continue;
            grids.resize(grids.size() + search.cell_count());
            search.write_solution(&grids[grids.size() - search.cell_count()]);
        }
    };
    search_for(std::min(work, kWorkWithGil));
    if (pause == Pause::kOutOfWork) {
        WithoutGil gil;
        search_for(work);
    }
    const char* bytes = grids.empty() ? "" : reinterpret_cast<const char*>(grids.data());
    const long long guesses = search.counters.guesses - before.guesses,
                    conflicts = search.counters.conflicts - before.conflicts;
    return Py_BuildValue("Ly#OLL", found, bytes, Py_ssize_t(grids.size()),
                         pause == Pause::kExhausted ? Py_True : Py_False, guesses, conflicts);
}

// Writes the first solution, and counts up to `limit` of them. -1 if that takes more than `work`.
std::int64_t solve(AnySearch& search, const std::uint8_t* puzzle, std::uint8_t* answer, std::int64_t limit, int work) {
    search.start(puzzle);
    const std::int64_t work_limit = search.counters.work + work;
    std::int64_t count = 0;
    Pause pause = Pause::kExhausted;
    while (count < limit && (pause = search.run(work_limit)) == Pause::kSolution) {
        if (!count++) search.write_solution(answer);
    }
    return pause == Pause::kOutOfWork ? -1 : count;
}

// It keeps the GIL, which takes longer to get back than this search lasts.
PyObject* solve_one(PyObject* args) {
    PyObject* capsule;
    Buffer puzzle;
    int limit, work;
    if (!PyArg_ParseTuple(args, "Oiy*i", &capsule, &work, &puzzle, &limit)) return nullptr;
    AnySearch& search = search_in(capsule);
    require(puzzle.size() == std::size_t(search.cell_count()), "expected a given or 0 for each cell");
    std::uint8_t answer[kMostCells];
    search.forget();
    if (solve(search, puzzle.bytes(), answer, limit, work) != 1) Py_RETURN_NONE;
    return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(answer), search.cell_count());
}

PyObject* solve_run(PyObject* args) {
    PyObject* capsule;
    Buffer puzzles, answers, counts;
    long long limit;
    int work;
    if (!PyArg_ParseTuple(args, "Oy*w*w*Li", &capsule, &puzzles, &answers, &counts, &limit, &work)) return nullptr;
    AnySearch& search = search_in(capsule);
    const std::size_t cells = search.cell_count(), size = counts.size() / sizeof(std::int64_t);
    require(puzzles.size() == size * cells && answers.size() == size * cells, "sizes differ");
    std::size_t done = 0;
    {
        WithoutGil gil;
        for (const std::int64_t stop = search.counters.work + work; done < size && search.counters.work < stop;
             ++done) {
            search.forget();
            const std::int64_t count =
                solve(search, puzzles.bytes() + done * cells, answers.bytes() + done * cells, limit, work);
            std::memcpy(counts.bytes() + done * sizeof count, &count, sizeof count);
        }
    }
    return PyLong_FromSize_t(done);
}

PyObject* checker(PyObject* args) {
    int digit_count, cell_count;
    Buffer houses;
    if (!PyArg_ParseTuple(args, "iiy*", &digit_count, &cell_count, &houses)) return nullptr;
    return capsule_of(std::make_unique<Checker>(digit_count, std::max(cell_count, 0), houses.bytes(), houses.size()));
}

PyObject* check_answers(PyObject* args) {
    PyObject* capsule;
    Buffer answers, puzzles;
    if (!PyArg_ParseTuple(args, "Oy*y*", &capsule, &answers, &puzzles)) return nullptr;
    const Checker& judge = held_in<Checker>(capsule);
    const std::size_t cells = judge.cell_count(), size = answers.size() / cells;
    require(answers.size() == size * cells && puzzles.size() == size * cells, "sizes differ");
    PyObject* verdicts = PyByteArray_FromStringAndSize(nullptr, Py_ssize_t(size));
    if (!verdicts) return nullptr;
    char* const verdict = PyByteArray_AsString(verdicts);
    for (std::size_t at = 0; at < size; ++at)
        verdict[at] = judge.accepts(answers.bytes() + at * cells, puzzles.bytes() + at * cells);
    return verdicts;
}

PyMethodDef methods[] = {
    method<build>("build"),         method<twin>("twin"),
    method<start>("start"),         method<prefer>("prefer"),
    method<advance>("advance"),     method<solve_one>("solve_one"),
    method<solve_run>("solve_run"), method<checker>("checker"),
    method<check_answers>("check"), {},
};

PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_engine", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace nonet::engine

PyMODINIT_FUNC PyInit__engine() { return PyModuleDef_Init(&nonet::engine::definition); }
