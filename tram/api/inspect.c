/* The ways in which a host looks at a term. */
#include "tram/api/call.h"
#include "tram/command/handles.h"
#include "tram/syntax/printer.h"
#include "tram/theory/value.h"

#include <stdlib.h>

static SymbolId literal_symbol(const TramTerm *term)
{
    const Pattern *pattern = term ? pattern_held(term) : NULL;
    return pattern && pattern->kind == PATTERN_LITERAL ? term_symbol(pattern->literal) : SYMBOL_FIRST_FREE;
}

TramKind tram_kind(const TramTerm *term)
{
    if (!term)
        return TRAM_NO_TERM;
    switch (literal_symbol(term)) {
    case SYMBOL_BIG_INTEGER: return TRAM_INTEGER;
    case SYMBOL_FLOAT: return TRAM_FLOAT;
    case SYMBOL_STRING: return TRAM_STRING;
    default: break;
    }
    PatternKind kind = pattern_held(term)->kind;
    return kind == PATTERN_APPLICATION ? TRAM_APPLICATION : kind == PATTERN_VARIABLE ? TRAM_VARIABLE : TRAM_LITERAL;
}

static const void *spell(const Call *call)
{
    const Notation *notation = call->extra;
    const char *spelling = notation_spelling(notation);
    map_put(&call->tram->handles->spellings, notation->name, spelling);
    return spelling;
}

const char *tram_name(const TramTerm *term)
{
    if (tram_kind(term) != TRAM_APPLICATION)
        return tram_kind(term) == TRAM_VARIABLE ? pattern_held(term)->variable->name : NULL;
    const Notation *notation = pattern_held(term)->symbol->notation;
    const char *spelling = map_get(&term->handle.tram->handles->spellings, notation->name);
    return spelling ? spelling : call_engine(module_of(term), (Call){.extra = notation}, spell);
}

const char *tram_sort(const TramTerm *term)
{
    if (!term)
        return NULL;
    SortId sort = term->handle.sort ? term->handle.sort : pattern_held(term)->sort;
    return term->handle.module->signature->sorts.items[sort].name;
}

size_t tram_arity(const TramTerm *term)
{
    return term ? pattern_held(term)->count : 0;
}

TramTerm *tram_argument(const TramTerm *term, size_t index)
{
    if (index >= tram_arity(term))
        return NULL;
    return handle_new(term->handle.tram, term->handle.module, pattern_held(term)->arguments[index]);
}

TramTerm *tram_keep(const TramTerm *term)
{
    TramTerm *kept = term ? handle_new(term->handle.tram, term->handle.module, pattern_held(term)) : NULL;
    if (kept)
        kept->handle.sort = term->handle.sort;
    return kept;
}

bool tram_to_integer(const TramTerm *term, int64_t *value)
{
    if (literal_symbol(term) != SYMBOL_BIG_INTEGER)
        return false;
    RationalView view;
    mpz_srcptr integer = mpq_numref(literal_rational(pattern_held(term)->literal, &view));
    if (mpz_fits_slong_p(integer))
        *value = mpz_get_si(integer);
    return mpz_fits_slong_p(integer);
}

bool tram_to_float(const TramTerm *term, double *value)
{
    if (literal_symbol(term) == SYMBOL_FLOAT)
        *value = literal_float(pattern_held(term)->literal);
    return literal_symbol(term) == SYMBOL_FLOAT;
}

const char *tram_to_string(const TramTerm *term, size_t *length)
{
    if (literal_symbol(term) != SYMBOL_STRING)
        return NULL;
    const Literal *string = term_literal(pattern_held(term)->literal);
    if (length)
        *length = string->length;
    return string->bytes;
}

static const void *print(const Call *call)
{
    Text text = {0};
    print_styled(&text, call->module->signature, term_of_pattern(pattern_held(call->terms[0])),
                 (Style){.parentheses = true, .variable_sorts = true, .no_retracts = true});
    char *copy = strdup(text_for_host(&text));
    if (!copy)
        fault_raise(FAULT_MEMORY);
    return copy;
}

char *tram_print(const TramTerm *term)
{
    return (char *)call_engine(module_of(term), (Call){.terms = &term, .count = 1}, print);
}
