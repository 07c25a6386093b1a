/* The chart: every reading of a phrase from a given token on, found top-down and remembered.
 *
 * A reading is kept only if the token after it could continue what encloses it,
 * which makes long chains linear. Of the readings with one extent, sort and
 * precedence only the cheapest stays, with a note if another was as cheap. */
#pragma once
#include "tram/module/pattern.h"
#include "tram/syntax/grammar.h"
#include "tram/syntax/scope.h"

typedef struct {
    size_t start;
    const Pattern *one, *other;
} Ambiguity;

/* An argument whose operator binds too loosely for its place. */
typedef struct {
    size_t start, end; /* of the argument */
    const Symbol *inner, *outer;
    int precedence, bound;
} Clash;

typedef struct Reading {
    struct Reading *next; /* by `end`, shortest first */
    const Pattern *pattern;
    const Ambiguity *ambiguity;
    const Clash *clash; /* only in PASS_ANY_PRECEDENCE */
    uint32_t end;
    int precedence;
    unsigned cost; /* the arguments whose sort is too wide */
    SortId sort;   /* as if none were */
} Reading;

/* An argument that its operator could not take. */
typedef struct {
    const Symbol *symbol; /* NULL if there was none */
    unsigned argument;
    size_t start, end;
    SortId sort, wanted;
} SortMismatch;

/* The last place at which a reading could not go on. */
typedef struct {
    size_t position;
    Name expected;        /* NULL for the end of the phrase */
    const Symbol *symbol; /* the operator that has that token next; NULL after a whole term */
    SortId sort;          /* of that term */
} Stop;

/* A phrase is read under ever weaker rules, until it has a reading. */
typedef enum {
    PASS_STRICT,
    PASS_ANY_SORT,      /* arguments need only be of the right kind */
    PASS_ANY_PRECEDENCE /* nor does precedence count. What this finds only serves to explain a failure. */
} Pass;

/* The tokens that a subterm was read from. */
typedef struct {
    size_t start, end;
} Extent;

#define SUSPECT_ALL SIZE_MAX

/* The greatest `n` in `f^n(t)`. */
enum { ITERATIONS_MOST = 1 << 20 };

typedef struct Chart {
    const Scope *scope;
    const Signature *signature;
    const Grammar *grammar;
    const Phrase *phrase;
    const Variable **declared; /* by token: the variable that the phrase itself declared; may be NULL */
    bool has_ambiguous_sort;   /* the name of such a variable's sort has several meanings */
    Pass pass;
    size_t suspect; /* in PASS_ANY_PRECEDENCE: the token at which precedence is ignored, or SUSPECT_ALL */

    Map *extents; /* by pattern, if the text's indexer wants them; else NULL */

    struct Memo **memos;
    Map contexts;
    size_t steps_left; /* 0 once the phrase has proved too ambiguous to finish */
    size_t furthest;   /* the last token that some reading came up to */
    SortMismatch mismatch;
    Stop stop;
} Chart;

/* The scope's module must have its signature. */
void chart_open(Chart *chart, const Scope *scope, const Phrase *phrase);
/* Forgets all readings. */
void chart_restart(Chart *chart, Pass pass);
/* The readings that start at `start`, and stop at the end or before `closer`, which may be NULL. */
const Reading *chart_readings(Chart *chart, size_t start, Name closer);
/* Tells the text's indexer, if it wants to know, what the phrase was read as. Any of the three may be NULL. */
void chart_index(const Chart *chart, const Pattern *left, const Pattern *right, const Pattern *condition);
/* Whether the token means anything at all. */
bool chart_knows(Chart *chart, size_t position);

static inline Name chart_token(const Chart *chart, size_t position)
{
    return position < chart->phrase->tokens.count ? chart->phrase->tokens.items[position].name : NULL;
}

static inline const TermRules *chart_rules(const Chart *chart)
{
    return &chart->scope->module->language->terms;
}

static inline bool chart_is_lenient(const Chart *chart)
{
    return chart->pass != PASS_STRICT;
}

static inline const char *chart_sort_name(const Chart *chart, SortId sort)
{
    return chart->signature->sorts.items[sort].name;
}
