#include "python/call.h"

/* Raises tram.Error. */
static bool refuse(Engine *engine, const char *reason)
{
    Py_XDECREF(PyObject_CallMethod(engine->host, "refuse", "s", reason));
    return false;
}

static bool is_in_call(const Engine *engine)
{
    return engine->call && engine->thread == PyThread_get_thread_ident();
}

static bool wait_for_turn(Engine *engine)
{
    PyLockStatus status = PyThread_acquire_lock_timed(engine->turn, 0, false);
    while (status != PY_LOCK_ACQUIRED) {
        if (PyErr_CheckSignals())
            return false;
        PyThreadState *paused = PyEval_SaveThread();
        status = PyThread_acquire_lock_timed(engine->turn, -1, true);
        PyEval_RestoreThread(paused);
    }
    return true;
}

bool call_begin(Call *call, Engine *engine)
{
    if (is_in_call(engine)) {
        if (!engine->call->computing && !engine->call->within)
            return refuse(engine, "a callback may not use the engine that called it");
    } else {
        if (!wait_for_turn(engine))
            return false;
        if (!engine->tram) {
            PyThread_release_lock(engine->turn);
            return refuse(engine, "this engine is closed");
        }
        engine->thread = PyThread_get_thread_ident();
    }
    if (!engine->call || engine->call->within)
        tram_set_budget(engine->tram, engine->budget);
    *call = (Call){engine, engine->call, .host = engine->host};
    engine->call = call;
    return true;
}

bool read_budget(TramBudget *budget, PyObject *max_rewrites, PyObject *timeout)
{
    int overflow = 0;
    long long rewrites = max_rewrites == Py_None ? 1 : PyLong_AsLongLongAndOverflow(max_rewrites, &overflow);
    double seconds = timeout == Py_None || PyErr_Occurred() ? 1 : PyFloat_AsDouble(timeout);
    if (PyErr_Occurred())
        return false;
    if ((rewrites <= 0 && overflow <= 0) || !(seconds > 0)) {
        PyErr_SetString(PyExc_ValueError, "max_rewrites and timeout must each be more than 0, or None");
        return false;
    }
    if (max_rewrites != Py_None)
        budget->rewrites = overflow ? UINT64_MAX : (uint64_t)rewrites;
    if (timeout != Py_None)
        budget->seconds = seconds;
    return true;
}

bool call_begin_work(Call *call, Engine *engine, PyObject *max_rewrites, PyObject *timeout)
{
    TramBudget budget = engine->budget;
    if (is_in_call(engine) && engine->call->computing)
        return refuse(engine, "a function that computes an operator may only make terms and look at them");
    if (!read_budget(&budget, max_rewrites, timeout) || !call_begin(call, engine))
        return false;
    tram_set_budget(engine->tram, budget);
    return true;
}

void call_catch(Call *call)
{
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    if (!call->exception)
        call->exception = Py_XNewRef(exception);
    Py_XDECREF(type);
    Py_XDECREF(exception);
    Py_XDECREF(traceback);
}

PyObject *call_end(Call *call, PyObject *result)
{
    Engine *engine = call->engine;
    if (PyErr_Occurred())
        call_catch(call);
    TramStatus status = result ? TRAM_OK : tram_status(engine->tram);
    if (!result && status == TRAM_OK)
        status = TRAM_FAILED;
    engine->call = call->outer;
    if (!call->outer) {
        while (engine->dropped_count && engine->tram)
            tram_release(engine->dropped[--engine->dropped_count]);
        PyThread_release_lock(engine->turn);
    }
    if (result && !call->diagnostics && !call->exception)
        return result;

    PyObject *concluded =
        PyObject_CallMethod(call->host, "conclude", "iOO", (int)status, call->diagnostics ? call->diagnostics : Py_None,
                            call->exception ? call->exception : Py_None);
    if (!concluded)
        Py_CLEAR(result);
    Py_XDECREF(concluded);
    Py_XDECREF(call->diagnostics);
    Py_XDECREF(call->exception);
    return result;
}

void call_release_gil(Call *call)
{
    call->paused = PyEval_SaveThread();
}

void call_retake_gil(Call *call)
{
    PyEval_RestoreThread(call->paused);
}

/* Handles. */

void *call_held(Call *call, PyObject *object, HandleKind kind)
{
    const Handle *handle = (const Handle *)object;
    if (object == Py_None)
        refuse(call->engine, kind == HANDLE_MODULE ? "this passage is closed" : "these solutions are closed");
    else if (!Py_IS_TYPE(object, &handle_type) || handle->kind != kind)
        PyErr_SetString(PyExc_TypeError, "expected a handle of another kind");
    else if (handle->engine != call->engine)
        refuse(call->engine, "this term belongs to another engine");
    else
        return handle->held;
    call_catch(call);
    return NULL;
}

PyObject *wrap_handle(Engine *engine, void *held, HandleKind kind)
{
    Handle *handle = held ? PyObject_GC_New(Handle, &handle_type) : NULL;
    if (!handle) {
        tram_release(held);
        return NULL;
    }
    handle->engine = (Engine *)Py_NewRef(engine);
    handle->held = held;
    handle->kind = kind;
    PyObject_GC_Track(handle);
    return (PyObject *)handle;
}

/* Without memory for the list, the handle lasts as long as its engine. */
static void release_later(Engine *engine, void *held)
{
    if (engine->dropped_count == engine->dropped_capacity) {
        size_t capacity = 2 * engine->dropped_capacity + 16;
        void **dropped = PyMem_Realloc(engine->dropped, capacity * sizeof *dropped);
        if (!dropped)
            return;
        engine->dropped = dropped;
        engine->dropped_capacity = capacity;
    }
    engine->dropped[engine->dropped_count++] = held;
}

static void free_handle(PyObject *self)
{
    Handle *handle = (Handle *)self;
    Engine *engine = handle->engine;
    PyObject_GC_UnTrack(self);
    if (engine->call && !is_in_call(engine))
        release_later(engine, handle->held);
    else if (engine->tram)
        tram_release(handle->held);
    PyObject_GC_Del(self);
    Py_DECREF(engine);
}

static int traverse_handle(PyObject *self, visitproc visit, void *argument)
{
    return visit((PyObject *)((Handle *)self)->engine, argument);
}

PyTypeObject handle_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tram._core.Handle",
    .tp_basicsize = sizeof(Handle),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = free_handle,
    .tp_traverse = traverse_handle,
};
