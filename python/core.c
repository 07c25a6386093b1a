/* The module tram._core, and the life of its engines. */
#include "python/call.h"

#include <gmp.h>

static PyObject *new_engine(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *host, *max_rewrites, *timeout, *language;
    int interpret, quiet, trace;
    Py_ssize_t memory_limit;
    TramBudget budget = {0};
    if (!PyArg_ParseTuple(arguments, "OSpppnOO", &host, &language, &interpret, &quiet, &trace, &memory_limit,
                          &max_rewrites, &timeout) ||
        !read_budget(&budget, max_rewrites, timeout))
        return NULL;
    if (!tram_reads_language(PyBytes_AS_STRING(language)))
        return PyErr_Format(PyExc_ValueError, "tram reads no language named '%s'", PyBytes_AS_STRING(language));
    Engine *engine = (Engine *)type->tp_alloc(type, 0);
    if (!engine)
        return NULL;
    engine->host = Py_NewRef(host);
    engine->language = Py_NewRef(language);
    engine->budget = budget;
    TramHost settings = host_callbacks(engine);
    settings.language = PyBytes_AS_STRING(language);
    settings.interpret = interpret;
    settings.quiet = quiet;
    settings.trace = trace;
    settings.memory_limit = (size_t)memory_limit;
    engine->turn = PyThread_allocate_lock();
    engine->tram = engine->turn ? tram_new(&settings) : NULL;
    if (engine->tram)
        return (PyObject *)engine;
    Py_DECREF(engine);
    return PyErr_NoMemory();
}

/* An engine needs no tp_clear, since any cycle through it also passes through an object of Python's that has one. */
static int traverse_engine(PyObject *self, visitproc visit, void *argument)
{
    const Engine *engine = (const Engine *)self;
    int outcome = engine->host ? visit(engine->host, argument) : 0;
    for (const Definition *definition = engine->definitions; definition && !outcome; definition = definition->older)
        outcome = visit(definition->function, argument);
    return outcome;
}

static void free_engine(PyObject *self)
{
    Engine *engine = (Engine *)self;
    PyObject_GC_UnTrack(self);
    tram_free(engine->tram);
    for (Definition *definition; (definition = engine->definitions);) {
        engine->definitions = definition->older;
        Py_DECREF(definition->function);
        PyMem_Free(definition);
    }
    if (engine->turn)
        PyThread_free_lock(engine->turn);
    PyMem_Free(engine->dropped);
    Py_DECREF(engine->host);
    Py_DECREF(engine->language);
    PyObject_GC_Del(self);
}

PyTypeObject engine_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "tram._core.Core",
    .tp_basicsize = sizeof(Engine),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_new = new_engine,
    .tp_dealloc = free_engine,
    .tp_traverse = traverse_engine,
    .tp_methods = engine_methods,
};

/* Python refuses to convert an integer of more than 4,300 decimal digits, but takes any in hexadecimal. */
static PyObject *change_base(PyObject *self, PyObject *arguments)
{
    (void)self;
    const char *digits;
    int from, to;
    if (!PyArg_ParseTuple(arguments, "sii", &digits, &from, &to))
        return NULL;
    mpz_t number;
    char *text = mpz_init_set_str(number, digits, from) ? NULL : mpz_get_str(NULL, to, number);
    PyObject *result = text ? PyUnicode_FromString(text) : PyErr_Format(PyExc_ValueError, "no integer: %s", digits);
    free(text);
    mpz_clear(number);
    return result;
}

static PyMethodDef functions[] = {{"change_base", change_base, METH_VARARGS, NULL}, {0}};

static PyModuleDef core_module = {PyModuleDef_HEAD_INIT, "tram._core", .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&core_module);
    if (module && (PyModule_AddType(module, &engine_type) || PyModule_AddType(module, &handle_type) ||
                   PyModule_AddStringConstant(module, "version", tram_version())))
        Py_CLEAR(module);
    return module;
}
