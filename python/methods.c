/* The calls of tram.h, as methods of an engine. tram/_core.pyi has their types. Those that may take long release the
 * GIL. The rest keep it, since to get it back from a busy thread takes thousands of times as long as they do. */
#include "python/call.h"

/* Engines. */

static PyObject *close_engine(Engine *engine, PyObject *nothing)
{
    (void)nothing;
    Call call;
    if (!engine->tram)
        Py_RETURN_NONE;
    if (!call_begin_work(&call, engine, Py_None, Py_None))
        return NULL;
    if (call.outer)
        return call_end(&call, PyErr_Format(PyExc_RuntimeError, "an engine cannot be closed from within"));
    tram_free(engine->tram);
    engine->tram = NULL;
    return call_end(&call, Py_NewRef(Py_None));
}

static PyObject *cancel(Engine *engine, PyObject *nothing)
{
    (void)nothing;
    if (engine->tram)
        tram_cancel(engine->tram);
    Py_RETURN_NONE;
}

static PyObject *rewrites(Engine *engine, PyObject *nothing)
{
    (void)nothing;
    Call call;
    if (!call_begin(&call, engine))
        return NULL;
    return call_end(&call, PyLong_FromUnsignedLongLong(tram_rewrites(engine->tram)));
}

/* Replaces a function by its result. */
static void call_function(void *object)
{
    *(PyObject **)object = PyObject_CallNoArgs(*(PyObject **)object);
}

static PyObject *within(Engine *engine, PyObject *function)
{
    Call call;
    if (!call_begin_work(&call, engine, Py_None, Py_None))
        return NULL;
    call.within = true;
    PyObject *outcome = function;
    return call_end(&call, tram_within(engine->tram, call_function, &outcome) ? outcome : NULL);
}

static PyObject *run(Engine *engine, PyObject *arguments)
{
    PyObject *host, *max_rewrites, *timeout;
    const char *name, *text;
    Py_ssize_t length;
    unsigned events;
    Call call;
    if (!PyArg_ParseTuple(arguments, "yz#OIOO", &name, &text, &length, &host, &events, &max_rewrites, &timeout) ||
        !call_begin_work(&call, engine, max_rewrites, timeout))
        return NULL;
    call.host = host;
    call_release_gil(&call);
    tram_set_events(engine->tram, events);
    bool good = text ? tram_run_text(engine->tram, name, text, (size_t)length) : tram_run_file(engine->tram, name);
    tram_set_events(engine->tram, 0);
    call_retake_gil(&call);
    return call_end(&call, good ? Py_NewRef(Py_None) : NULL);
}

static PyObject *define(Engine *engine, PyObject *arguments)
{
    const char *module, *name;
    PyObject *function;
    Call call;
    if (!PyArg_ParseTuple(arguments, "ssO", &module, &name, &function) || !call_begin(&call, engine))
        return NULL;
    Definition *definition = PyMem_Malloc(sizeof *definition);
    if (!definition)
        return call_end(&call, PyErr_NoMemory());
    *definition = (Definition){engine->definitions, engine, Py_NewRef(function)};
    engine->definitions = definition;
    bool good = tram_define(engine->tram, module, name, compute_in_python, definition);
    return call_end(&call, good ? Py_NewRef(Py_None) : NULL);
}

/* Modules. */

static PyObject *find_module(Engine *engine, PyObject *arguments)
{
    const char *expression;
    Call call;
    if (!PyArg_ParseTuple(arguments, "z", &expression) || !call_begin(&call, engine))
        return NULL;
    return call_end(&call, wrap_handle(engine, tram_module(engine->tram, expression), HANDLE_MODULE));
}

static PyObject *open_passage(Engine *engine, PyObject *arguments)
{
    PyObject *module;
    const char *text;
    Call call;
    if (!PyArg_ParseTuple(arguments, "Oy", &module, &text) || !call_begin(&call, engine))
        return NULL;
    return call_end(&call,
                    wrap_handle(engine, tram_open(call_held(&call, module, HANDLE_MODULE), text), HANDLE_MODULE));
}

static PyObject *module_name(Engine *engine, PyObject *module)
{
    Call call;
    if (!call_begin(&call, engine))
        return NULL;
    return call_end(&call, Py_BuildValue("s", tram_module_name(call_held(&call, module, HANDLE_MODULE))));
}

static PyObject *tuple_of_names(const char *const *names, size_t count)
{
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++)
        fill_tuple(&tuple, i, PyUnicode_FromString(names[i]));
    return tuple;
}

static PyObject *sort_at(Engine *engine, PyObject *arguments)
{
    PyObject *module;
    Py_ssize_t index;
    Call call;
    if (!PyArg_ParseTuple(arguments, "On", &module, &index) || !call_begin(&call, engine))
        return NULL;
    const TramSort *sort = tram_sort_at(call_held(&call, module, HANDLE_MODULE), (size_t)index);
    if (!sort)
        return call_end(&call, Py_NewRef(Py_None));
    PyObject *above = tuple_of_names(sort->supersorts, sort->supersort_count);
    return call_end(&call, Py_BuildValue("ssN", sort->name, sort->module, above));
}

static PyObject *operator_at(Engine *engine, PyObject *arguments)
{
    PyObject *module;
    Py_ssize_t index;
    Call call;
    if (!PyArg_ParseTuple(arguments, "On", &module, &index) || !call_begin(&call, engine))
        return NULL;
    const TramOperator *found = tram_operator_at(call_held(&call, module, HANDLE_MODULE), (size_t)index);
    if (!found)
        return call_end(&call, Py_NewRef(Py_None));
    PyObject *sorts = tuple_of_names(found->arguments, found->arity);
    return call_end(&call, Py_BuildValue("ssNsI", found->name, found->module, sorts, found->result, found->attributes));
}

/* Making terms. */

static PyObject *end_with_term(Call *call, TramTerm *term)
{
    return call_end(call, wrap_handle(call->engine, term, HANDLE_TERM));
}

static PyObject *parse(Engine *engine, PyObject *arguments)
{
    PyObject *module;
    const char *text;
    Call call;
    if (!PyArg_ParseTuple(arguments, "Oy", &module, &text) || !call_begin(&call, engine))
        return NULL;
    return end_with_term(&call, tram_parse(call_held(&call, module, HANDLE_MODULE), text));
}

static PyObject *apply(Engine *engine, PyObject *arguments)
{
    PyObject *module, *list;
    const char *name, *sort;
    Call call;
    if (!PyArg_ParseTuple(arguments, "OszO!", &module, &name, &sort, &PyTuple_Type, &list) ||
        !call_begin(&call, engine))
        return NULL;
    size_t count = (size_t)PyTuple_GET_SIZE(list);
    TramTerm **terms = PyMem_New(TramTerm *, count);
    if (!terms)
        return call_end(&call, PyErr_NoMemory());
    for (size_t i = 0; i < count; i++)
        terms[i] = call_held(&call, PyTuple_GET_ITEM(list, i), HANDLE_TERM);
    TramTerm *term = tram_apply(call_held(&call, module, HANDLE_MODULE), name, sort, count, terms);
    PyMem_Free(terms);
    return end_with_term(&call, term);
}

static PyObject *variable(Engine *engine, PyObject *arguments)
{
    PyObject *module;
    const char *name, *sort;
    Call call;
    if (!PyArg_ParseTuple(arguments, "Oss", &module, &name, &sort) || !call_begin(&call, engine))
        return NULL;
    return end_with_term(&call, tram_variable(call_held(&call, module, HANDLE_MODULE), name, sort));
}

/* Of bytes, a float or an integer of 64 bits. */
static PyObject *literal(Engine *engine, PyObject *arguments)
{
    PyObject *module, *value;
    Call call;
    if (!PyArg_ParseTuple(arguments, "OO", &module, &value) || !call_begin(&call, engine))
        return NULL;
    const TramModule *held = call_held(&call, module, HANDLE_MODULE);
    if (PyBytes_Check(value))
        return end_with_term(&call, tram_string(held, PyBytes_AS_STRING(value), (size_t)PyBytes_GET_SIZE(value)));
    if (PyFloat_Check(value))
        return end_with_term(&call, tram_float(held, PyFloat_AS_DOUBLE(value)));
    long long integer = PyLong_AsLongLong(value);
    return end_with_term(&call, PyErr_Occurred() ? NULL : tram_integer(held, integer));
}

/* Looking at terms. */

/* Its kind, name and sort. */
static PyObject *describe(Engine *engine, PyObject *object)
{
    Call call;
    if (!call_begin(&call, engine))
        return NULL;
    const TramTerm *term = call_held(&call, object, HANDLE_TERM);
    const char *name = tram_name(term);
    if (!name && tram_kind(term) == TRAM_APPLICATION)
        return call_end(&call, NULL);
    return call_end(&call, Py_BuildValue("iss", (int)tram_kind(term), name, tram_sort(term)));
}

static PyObject *arguments_of(Engine *engine, PyObject *object)
{
    Call call;
    if (!call_begin(&call, engine))
        return NULL;
    const TramTerm *term = call_held(&call, object, HANDLE_TERM);
    PyObject *tuple = PyTuple_New((Py_ssize_t)tram_arity(term));
    for (size_t i = 0; tuple && i < tram_arity(term); i++)
        fill_tuple(&tuple, i, wrap_handle(engine, tram_argument(term, i), HANDLE_TERM));
    return call_end(&call, tuple);
}

/* The inverse of `literal`, and None for any other term. */
static PyObject *value_of(Engine *engine, PyObject *object)
{
    Call call;
    if (!call_begin(&call, engine))
        return NULL;
    const TramTerm *term = call_held(&call, object, HANDLE_TERM);
    int64_t integer;
    double real;
    size_t length = 0;
    if (tram_to_integer(term, &integer))
        return call_end(&call, PyLong_FromLongLong(integer));
    if (tram_to_float(term, &real))
        return call_end(&call, PyFloat_FromDouble(real));
    const char *bytes = tram_to_string(term, &length);
    return call_end(&call, Py_BuildValue("y#", bytes, (Py_ssize_t)length));
}

static PyObject *print(Engine *engine, PyObject *term)
{
    Call call;
    if (!call_begin(&call, engine))
        return NULL;
    char *text = tram_print(call_held(&call, term, HANDLE_TERM));
    PyObject *bytes = text ? PyBytes_FromString(text) : NULL;
    free(text);
    return call_end(&call, bytes);
}

static PyObject *compare(Engine *engine, PyObject *arguments)
{
    PyObject *module, *left, *right;
    Call call;
    int order;
    if (!PyArg_ParseTuple(arguments, "OOO", &module, &left, &right) || !call_begin(&call, engine))
        return NULL;
    bool good = tram_compare(call_held(&call, module, HANDLE_MODULE), call_held(&call, left, HANDLE_TERM),
                             call_held(&call, right, HANDLE_TERM), &order);
    return call_end(&call, good ? PyLong_FromLong(order) : NULL);
}

static PyObject *equal(Engine *engine, PyObject *arguments)
{
    PyObject *left, *right;
    Call call;
    bool same;
    if (!PyArg_ParseTuple(arguments, "OO", &left, &right) || !call_begin(&call, engine))
        return NULL;
    bool good = tram_equal(call_held(&call, left, HANDLE_TERM), call_held(&call, right, HANDLE_TERM), &same);
    return call_end(&call, good ? PyBool_FromLong(same) : NULL);
}

static PyObject *hash(Engine *engine, PyObject *term)
{
    Call call;
    uint64_t number;
    if (!call_begin(&call, engine))
        return NULL;
    bool good = tram_hash(call_held(&call, term, HANDLE_TERM), &number);
    return call_end(&call, good ? PyLong_FromUnsignedLongLong(number) : NULL);
}

/* Rewriting. */

static PyObject *reduce(Engine *engine, PyObject *arguments)
{
    PyObject *module, *term, *max_rewrites, *timeout;
    int executes;
    Call call;
    if (!PyArg_ParseTuple(arguments, "OOpOO", &module, &term, &executes, &max_rewrites, &timeout) ||
        !call_begin_work(&call, engine, max_rewrites, timeout))
        return NULL;
    const TramModule *held = call_held(&call, module, HANDLE_MODULE);
    const TramTerm *input = call_held(&call, term, HANDLE_TERM);
    call_release_gil(&call);
    TramTerm *result = executes ? tram_execute(held, input) : tram_reduce(held, input);
    call_retake_gil(&call);
    return end_with_term(&call, result);
}

static PyObject *match(Engine *engine, PyObject *arguments)
{
    PyObject *module, *pattern, *subject;
    Call call;
    if (!PyArg_ParseTuple(arguments, "OOO", &module, &pattern, &subject) || !call_begin(&call, engine))
        return NULL;
    TramSolutions *solutions =
        tram_match(call_held(&call, module, HANDLE_MODULE), call_held(&call, pattern, HANDLE_TERM),
                   call_held(&call, subject, HANDLE_TERM));
    return call_end(&call, wrap_handle(engine, solutions, HANDLE_SOLUTIONS));
}

static PyObject *search(Engine *engine, PyObject *arguments)
{
    PyObject *module, *start, *pattern, *condition;
    int reach;
    Py_ssize_t depth;
    Call call;
    if (!PyArg_ParseTuple(arguments, "OOinOO", &module, &start, &reach, &depth, &pattern, &condition) ||
        !call_begin(&call, engine))
        return NULL;
    TramSolutions *solutions =
        tram_search(call_held(&call, module, HANDLE_MODULE), call_held(&call, start, HANDLE_TERM), (TramReach)reach,
                    (size_t)depth, call_held(&call, pattern, HANDLE_TERM), call_held(&call, condition, HANDLE_TERM));
    return call_end(&call, wrap_handle(engine, solutions, HANDLE_SOLUTIONS));
}

static bool append_term(Engine *engine, PyObject *list, TramTerm *term)
{
    PyObject *handle = wrap_handle(engine, term, HANDLE_TERM);
    bool good = handle && !PyList_Append(list, handle);
    Py_XDECREF(handle);
    return good;
}

/* The state, and then each variable and its value. An empty list if there are no more solutions. */
static PyObject *next(Engine *engine, PyObject *arguments)
{
    PyObject *object, *host, *max_rewrites, *timeout;
    unsigned events;
    Call call;
    if (!PyArg_ParseTuple(arguments, "OOIOO", &object, &host, &events, &max_rewrites, &timeout) ||
        !call_begin_work(&call, engine, max_rewrites, timeout))
        return NULL;
    TramSolutions *solutions = call_held(&call, object, HANDLE_SOLUTIONS);
    call.host = host == Py_None ? call.host : host;
    call_release_gil(&call);
    tram_set_events(engine->tram, events);
    bool found = tram_next(solutions);
    tram_set_events(engine->tram, 0);
    call_retake_gil(&call);
    if (!found)
        return call_end(&call, tram_status(engine->tram) ? NULL : PyList_New(0));

    PyObject *list = PyList_New(0);
    bool good = list && append_term(engine, list, tram_solution_state(solutions));
    TramTerm *name;
    for (size_t i = 0; good && (name = tram_solution_variable(solutions, i)); i++)
        good = append_term(engine, list, name) && append_term(engine, list, tram_solution_value(solutions, i));
    if (!good)
        Py_CLEAR(list);
    return call_end(&call, list);
}

#define METHOD(name, function, flags)                                                                                  \
    {                                                                                                                  \
        name, (PyCFunction)(function), flags, NULL                                                                     \
    }

PyMethodDef engine_methods[] = {METHOD("close", close_engine, METH_NOARGS),
                                METHOD("cancel", cancel, METH_NOARGS),
                                METHOD("rewrites", rewrites, METH_NOARGS),
                                METHOD("within", within, METH_O),
                                METHOD("run", run, METH_VARARGS),
                                METHOD("define", define, METH_VARARGS),
                                METHOD("module", find_module, METH_VARARGS),
                                METHOD("open", open_passage, METH_VARARGS),
                                METHOD("module_name", module_name, METH_O),
                                METHOD("sort_at", sort_at, METH_VARARGS),
                                METHOD("operator_at", operator_at, METH_VARARGS),
                                METHOD("parse", parse, METH_VARARGS),
                                METHOD("apply", apply, METH_VARARGS),
                                METHOD("variable", variable, METH_VARARGS),
                                METHOD("literal", literal, METH_VARARGS),
                                METHOD("describe", describe, METH_O),
                                METHOD("arguments", arguments_of, METH_O),
                                METHOD("value", value_of, METH_O),
                                METHOD("print", print, METH_O),
                                METHOD("compare", compare, METH_VARARGS),
                                METHOD("equal", equal, METH_VARARGS),
                                METHOD("hash", hash, METH_O),
                                METHOD("reduce", reduce, METH_VARARGS),
                                METHOD("match", match, METH_VARARGS),
                                METHOD("search", search, METH_VARARGS),
                                METHOD("next", next, METH_VARARGS),
                                {0}};
