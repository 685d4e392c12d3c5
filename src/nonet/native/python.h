// What the extension modules share: buffers, the GIL, and exceptions on their way to Python.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <chrono>
#include <cstdint>
#include <exception>
#include <new>
#include <thread>

#include "require.h"

namespace nonet {

// Thrown when a call into Python has failed and set its own error.
struct PythonError {};

struct Buffer : Py_buffer {
    Buffer() : Py_buffer{} {}
    Buffer(const Buffer&) = delete;
    ~Buffer() { PyBuffer_Release(this); }

    std::uint8_t* bytes() const { return static_cast<std::uint8_t*>(buf); }
    std::size_t size() const { return len; }
};

// Before 3.14, Python ends a daemon thread that wants the GIL during shutdown by unwinding its stack.
// That aborts the process if it meets a destructor, so the thread waits here for the exit instead.
// Any Python code may give the GIL up and want it again, so calls to it come through here too.
template <class Call>
void parked_at_shutdown(Call call) {
    try {
        call();
    } catch (...) {
        for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
}

class WithoutGil {
  public:
    ~WithoutGil() {
        parked_at_shutdown([&] { PyEval_RestoreThread(state_); });
    }

    // Takes the GIL back just long enough to run signal handlers and `poll`. True if one of them raised.
    bool raises(PyObject* poll) {
        parked_at_shutdown([&] {
            PyEval_RestoreThread(state_);
            if (PyErr_CheckSignals() == 0 && poll != Py_None) Py_XDECREF(PyObject_CallNoArgs(poll));
        });
        const bool raised = PyErr_Occurred();
        state_ = PyEval_SaveThread();
        return raised;
    }

  private:
    PyThreadState* state_ = PyEval_SaveThread();
};

// No C++ exception may cross into the interpreter.
template <PyObject* (*function)(PyObject*)>
constexpr PyMethodDef method(const char* name) {
    const PyCFunction guarded = [](PyObject*, PyObject* args) -> PyObject* {
        try {
            return function(args);
        } catch (const PythonError&) {
            return nullptr;
        } catch (const std::bad_alloc&) {
            return PyErr_NoMemory();
        } catch (const std::exception& error) {
            return PyErr_Format(PyExc_ValueError, "%s", error.what());
        }
    };
    return {name, guarded, METH_VARARGS, nullptr};
}

}  // namespace nonet
