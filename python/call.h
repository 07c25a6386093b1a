/* The objects of tram._core, and the frame around each call of libtram. The classes that users see are in tram/.
 *
 * Invariant: a handle holds a reference to its engine, so the engine is freed last in any order of collection. Only
 * the thread that has an engine's turn uses its Tram; what other threads drop meanwhile is released when that ends. */
#pragma once
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "tram/tram.h"

typedef struct Call Call;

/* An operator that a Python function computes. */
typedef struct Definition {
    struct Definition *older;
    struct Engine *engine;
    PyObject *function;
} Definition;

typedef struct Engine {
    PyObject ob_base;
    Tram *tram;     /* NULL once it is closed */
    PyObject *host; /* a tram._host.Host */
    PyObject *language;
    TramBudget budget;
    Definition *definitions;
    double next_poll;

    PyThread_type_lock turn;
    unsigned long thread; /* that has the turn, while there is a call */
    Call *call;           /* the innermost */
    void **dropped;
    size_t dropped_count, dropped_capacity;
} Engine;

typedef enum { HANDLE_MODULE, HANDLE_TERM, HANDLE_SOLUTIONS } HandleKind;

typedef struct {
    PyObject ob_base;
    Engine *engine;
    void *held;
    HandleKind kind;
} Handle;

extern PyTypeObject engine_type, handle_type;
extern PyMethodDef engine_methods[];

struct Call {
    Engine *engine;
    Call *outer;
    PyObject *host;        /* borrowed */
    PyObject *diagnostics; /* a list, or NULL */
    PyObject *exception;   /* the first that was raised during the call, which cancels it */
    bool within;           /* a Python function is running on the engine's stack, and may make any call */
    bool computing;        /* a Python function is at work on an operator, and may make terms */
    PyThreadState *paused;
};

/* Waits for the engine's turn. False, with an exception, if the engine cannot be used. */
bool call_begin(Call *call, Engine *engine);
/* The same for a call that rewrites, with the budget's two limits, each a number or None. */
bool call_begin_work(Call *call, Engine *engine, PyObject *max_rewrites, PyObject *timeout);
/* Takes `result`, which is NULL if the call failed, and returns it unless there is something to raise. */
PyObject *call_end(Call *call, PyObject *result);
/* Moves the exception that is set into the call. */
void call_catch(Call *call);
/* Other threads may run Python between these two. */
void call_release_gil(Call *call);
void call_retake_gil(Call *call);

/* What a Handle holds. For any other object, NULL, on which libtram fails without harm, and the call raises. */
void *call_held(Call *call, PyObject *object, HandleKind kind);
/* Takes a handle of libtram's, or NULL, which it returns. */
PyObject *wrap_handle(Engine *engine, void *held, HandleKind kind);

/* Takes over the item. If that is NULL, the tuple is let go and becomes NULL. */
static inline void fill_tuple(PyObject **tuple, size_t index, PyObject *item)
{
    if (item)
        PyTuple_SET_ITEM(*tuple, index, item);
    else
        Py_CLEAR(*tuple);
}

/* Replaces each limit that is not None. */
bool read_budget(TramBudget *budget, PyObject *max_rewrites, PyObject *timeout);

/* The callbacks that pass a call's events to its host. */
TramHost host_callbacks(Engine *engine);
TramFunction compute_in_python;
