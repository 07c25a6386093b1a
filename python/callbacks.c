/* What libtram calls back. Each runs on the engine's stack, often without the GIL, and keeps an exception in the call
 * under way, which the next poll then cancels. Text goes to Python as bytes. */
#include "python/call.h"

#define POLL_SECONDS 0.05

/* Takes the arguments, which may be NULL with an exception. Returns NULL after an exception. */
static PyObject *tell_host(Call *call, const char *method, PyObject *arguments)
{
    PyObject *result = arguments && !call->exception ? PyObject_CallMethod(call->host, method, "O", arguments) : NULL;
    Py_XDECREF(arguments);
    if (!result)
        call_catch(call);
    return result;
}

static void write_transcript(void *context, const char *text, size_t length)
{
    PyGILState_STATE state = PyGILState_Ensure();
    Py_XDECREF(tell_host(((Engine *)context)->call, "write", Py_BuildValue("(y#)", text, (Py_ssize_t)length)));
    PyGILState_Release(state);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    PyGILState_STATE state = PyGILState_Ensure();
    Call *call = ((Engine *)context)->call;
    if (!call->diagnostics)
        call->diagnostics = PyList_New(0);
    PyObject *fields =
        Py_BuildValue("iyyIIy#", (int)diagnostic->severity, diagnostic->message, diagnostic->file, diagnostic->line,
                      diagnostic->column, diagnostic->source_line, (Py_ssize_t)diagnostic->source_line_length);
    if (!fields || !call->diagnostics || PyList_Append(call->diagnostics, fields))
        call_catch(call);
    Py_XDECREF(fields);
    PyGILState_Release(state);
}

/* The host answers with the file's bytes, or with the number of an error. */
static char *read_file(void *context, const char *path, size_t *length)
{
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *answer = tell_host(((Engine *)context)->call, "read", Py_BuildValue("(y)", path));
    char *bytes = NULL;
    int error = answer && PyLong_Check(answer) ? (int)PyLong_AsLong(answer) : ECANCELED;
    if (answer && PyBytes_Check(answer)) {
        *length = (size_t)PyBytes_GET_SIZE(answer);
        error = ENOMEM;
        if ((bytes = malloc(*length + 1)))
            memcpy(bytes, PyBytes_AS_STRING(answer), *length + 1);
    }
    Py_XDECREF(answer);
    PyGILState_Release(state);
    errno = error;
    return bytes;
}

static const char *save_file(void *context, const char *path, const char *bytes, size_t length)
{
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *answer =
        tell_host(((Engine *)context)->call, "save", Py_BuildValue("yy#", path, bytes, (Py_ssize_t)length));
    bool saved = answer == Py_True;
    Py_XDECREF(answer);
    PyGILState_Release(state);
    return saved ? NULL : "this engine was given no function to save with";
}

static void observe(void *context, const TramEvent *event)
{
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *fields =
        Py_BuildValue("i(yyyyy)(IIKdnnnnnnnKKKKd)", (int)event->kind, event->file, event->module, event->subject,
                      event->term, event->sort, event->line, event->column, event->count, event->seconds, event->search,
                      event->state, event->origin, event->memory, event->states, event->transitions, event->depth,
                      event->tuples, event->lookups, event->touched, event->moves, event->start);
    Py_XDECREF(tell_host(((Engine *)context)->call, "observe", fields));
    PyGILState_Release(state);
}

/* Python runs its handlers of signals, such as that of Ctrl-C, only on the main thread and with the GIL. */
static bool should_cancel(void *context)
{
    Engine *engine = context;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    if (now > engine->next_poll) {
        engine->next_poll = now + POLL_SECONDS;
        if (gettid() == getpid()) {
            PyGILState_STATE state = PyGILState_Ensure();
            if (PyErr_CheckSignals())
                call_catch(engine->call);
            PyGILState_Release(state);
        }
    }
    return engine->call && engine->call->exception;
}

TramHost host_callbacks(Engine *engine)
{
    return (TramHost){engine,
                      .write = write_transcript,
                      .diagnose = diagnose,
                      .read = read_file,
                      .observe = observe,
                      .poll = should_cancel,
                      .save = save_file};
}

/* The engine, the module and the terms. */
static PyObject *pack_arguments(Engine *engine, const TramModule *module, size_t count, TramTerm *const *terms)
{
    PyObject *arguments = PyTuple_New((Py_ssize_t)count + 2);
    if (arguments)
        fill_tuple(&arguments, 0, Py_NewRef(engine));
    if (arguments)
        fill_tuple(&arguments, 1, wrap_handle(engine, tram_keep_module(module), HANDLE_MODULE));
    for (size_t i = 0; arguments && i < count; i++)
        fill_tuple(&arguments, i + 2, wrap_handle(engine, tram_keep(terms[i]), HANDLE_TERM));
    return arguments;
}

TramTerm *compute_in_python(void *context, const TramModule *module, size_t count, TramTerm *const *terms)
{
    const Definition *definition = context;
    Call *call = definition->engine->call;
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *arguments = call->exception ? NULL : pack_arguments(call->engine, module, count, terms);
    call->computing = true;
    PyObject *result = arguments ? PyObject_Call(definition->function, arguments, NULL) : NULL;
    call->computing = false;
    if (!result)
        call_catch(call);
    bool answered = result;
    TramTerm *term = answered && result != Py_None ? tram_keep(call_held(call, result, HANDLE_TERM)) : NULL;
    Py_XDECREF(result);
    Py_XDECREF(arguments);
    PyGILState_Release(state);
    return answered && !call->exception ? term : tram_fail(module, "the function gave no answer");
}
