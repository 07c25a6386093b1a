/* What the calls of tram.h share.
 *
 * A host's term is a Pattern, which never changes or moves, so a walk over it needs neither the engine's stack nor
 * the collector. Invariant: a term's pattern is in the signature of its handle's module. */
#pragma once
#include "tram/command/handles.h"
#include "tram/syntax/reader.h"

struct TramModule {
    Handle handle; /* its object is a Listing, once one is asked for */
};

struct TramTerm {
    Handle handle; /* its object is a Pattern */
};

struct TramSolutions {
    Handle handle;
};

static inline const Pattern *pattern_held(const TramTerm *term)
{
    return term->handle.object;
}

/* A term's handle starts with what a module's holds. */
static inline const TramModule *module_of(const TramTerm *term)
{
    return (const TramModule *)term;
}

/* The arguments of a call, whichever of them it has. */
typedef struct {
    Tram *tram;
    Module *module;
    const char *text, *sort;
    const TramTerm *const *terms;
    size_t count;
    const void *extra;
} Call;

/* Runs `body` as a call of the engine, and returns what it does. NULL if it, or an earlier call, failed. */
const void *call_engine(const TramModule *module, Call call, const void *(*body)(const Call *call));
/* The same for a body that makes a Pattern. */
TramTerm *call_for_term(const TramModule *module, Call call, const void *(*body)(const Call *call));
/* Reports an error that has no place. Returns NULL. */
__attribute__((format(printf, 2, 3))) void *call_fail(const Call *call, const char *format, ...);
/* One of the call's terms, in the call's module. NULL, after a report, if it has no meaning there. */
const Pattern *call_pattern(const Call *call, size_t index);
/* A reader of a copy of `text`, in the language of the call's module or in the one that is given. */
Reader call_reader(const Call *call, const char *name, const char *text);
Reader call_reader_in(const Call *call, const Language *language, const char *name, const char *text);
/* All the tokens that are left. */
Phrase call_read_rest(Reader *reader);
/* How a signature knows the operator that a host spells so. NULL, after a report, if that is no name. */
Name call_operator_name(const Call *call, const char *spelling);
