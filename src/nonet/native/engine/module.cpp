// The Python face of the engine, documented in _engine.pyi. All but the shortest searches run without the GIL.
#include "unroller.h"  // First, as Python.h must be.

#include "check.h"
#include "search.h"

namespace nonet::engine {
namespace {

template <class Held>
constexpr char kCapsule[] = "nonet.engine.Search";
template <>
constexpr char kCapsule<Checker>[] = "nonet.engine.Checker";
template <>
constexpr char kCapsule<Unroller>[] = "nonet.engine.Unroller";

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
    int style;
    if (!PyArg_ParseTuple(args, "iiiOOi", &model.digit_count, &model.cell_count, &model.grid_count, &houses,
                          &constraints, &style)) {
        return nullptr;
    }
    model.houses = read_lists(houses);
    model.constraints = ConstraintReader().read_all(constraints);
    return capsule_of(new_search(model, Style(style)));
}

PyObject* twin(PyObject* args) {
    PyObject* capsule;
    int style;
    return PyArg_ParseTuple(args, "Oi", &capsule, &style) ? capsule_of(search_in(capsule).twin(Style(style))) : nullptr;
}

PyObject* start(PyObject* args) {
    PyObject *capsule, *restrictions;
    Buffer givens;
    int holds;
    if (!PyArg_ParseTuple(args, "Oy*Op", &capsule, &givens, &restrictions, &holds)) return nullptr;
    AnySearch& search = search_in(capsule);
    require(givens.size() == std::size_t(search.cell_count()), "expected a given or 0 for each cell");
    search.start(givens.bytes());
    const Items listed(restrictions);
    for (Py_ssize_t at = 0; at < listed.size(); ++at) {
        const Items restriction(listed[at]);
        search.keep(read_cell(restriction[0]), read_mask(restriction[1]));
    }
    if (holds) search.hold();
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
    long long wanted;
    int work, keep, threads;
    if (!PyArg_ParseTuple(args, "OLipi", &capsule, &wanted, &work, &keep, &threads)) return nullptr;
    AnySearch& search = search_in(capsule);
    const Counters before = search.counters();
    Harvest harvest;
    if (!search.has_team()) harvest = search.advance(wanted, std::min(work, kWorkWithGil), keep, 1);
    if (harvest.count < wanted && !search.is_exhausted()) {
        WithoutGil gil;
        const Harvest more = search.advance(wanted - harvest.count, work, keep, threads);
        harvest.count += more.count, harvest.grids.insert(harvest.grids.end(), more.grids.begin(), more.grids.end());
    }
    const Counters after = search.counters();
    const char* bytes = harvest.grids.empty() ? "" : reinterpret_cast<const char*>(harvest.grids.data());
    using Long = long long;
    return Py_BuildValue("Ly#OLLLL", Long(harvest.count), bytes, Py_ssize_t(harvest.grids.size()),
                         search.is_exhausted() ? Py_True : Py_False, Long(after.guesses - before.guesses),
                         Long(after.conflicts - before.conflicts), Long(after.propagations - before.propagations),
                         Long(after.work - before.work));
}

// Writes the first solution, and counts up to `limit` of them. -1 if that takes more than `work`.
std::int64_t solve(AnySearch& search, const std::uint8_t* puzzle, std::uint8_t* answer, std::int64_t limit, int work) {
    search.forget(), search.start(puzzle);
    const std::int64_t work_limit = search.counters().work + work;
    const Harvest first = search.advance(std::min<std::int64_t>(limit, 1), work, true, 1);
    std::copy(first.grids.begin(), first.grids.end(), answer);
    std::int64_t count = first.count;
    if (count && count < limit) count += search.advance(limit - 1, work_limit - search.counters().work, false, 1).count;
    return count == limit || search.is_exhausted() ? count : -1;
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
        for (const std::int64_t stop = search.counters().work + work; done < size && search.counters().work < stop;
             ++done) {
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

PyObject* unroller(PyObject* args) {
    PyObject *start, *step, *accepts, *branches;
    if (!PyArg_ParseTuple(args, "OOOO", &start, &step, &accepts, &branches)) return nullptr;
    return capsule_of(std::make_unique<Unroller>(start, step, accepts, branches));
}

PyObject* unroll(PyObject* args) {
    PyObject *capsule, *masks, *check;
    if (!PyArg_ParseTuple(args, "OOO", &capsule, &masks, &check)) return nullptr;
    const std::vector<Edge> edges = held_in<Unroller>(capsule).unrolled(read_masks(masks), check);
    return PyBytes_FromStringAndSize(reinterpret_cast<const char*>(edges.data()), edges.size() * sizeof(Edge));
}

PyMethodDef methods[] = {
    method<build>("build"),         method<twin>("twin"),       method<start>("start"),
    method<prefer>("prefer"),       method<advance>("advance"), method<solve_one>("solve_one"),
    method<solve_run>("solve_run"), method<checker>("checker"), method<check_answers>("check"),
    method<unroller>("unroller"),   method<unroll>("unroll"),   {},
};

PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_engine", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace nonet::engine

PyMODINIT_FUNC PyInit__engine() { return PyModuleDef_Init(&nonet::engine::definition); }
