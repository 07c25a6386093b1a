/* The general matcher: matching modulo theories, with backtracking.
 *
 * A matcher calls a continuation with each match it finds, and undoes its
 * bindings if that answers false. A continuation may reduce terms, so whatever
 * a matcher needs after calling one is kept in a root slot.
 *
 * To match `f(X ; Y, Z ; W)`, the first argument is matched with a continuation that matches the second, whose own
 * continuation tests the rule's condition. To backtrack is only to return.
 * These are success continuations (Carlsson, 1984). */
#pragma once
#include "tram/theory/theory.h"

typedef enum { COMPILED_VARIABLE, COMPILED_LITERAL, COMPILED_APPLICATION } CompiledKind;

/* A variable that stands under an `id:` operator, and so could take its identity. */
typedef struct {
    uint32_t slot;
    const Symbol *symbol;
    size_t bit; /* in a set of such variables */
} Collapse;

/* Which of them may: see program/collapse.h. */
typedef struct {
    VECTOR(Collapse) never, joint;
    const bool *allowed; /* by the set of the joint ones that take their identities */
} Collapses;

/* A pattern, prepared for matching. Under an assoc symbol its arguments are flattened. */
struct CompiledPattern {
    CompiledKind kind;
    const Pattern *source;
    bool simple;    /* it matches in at most one way, and reduces nothing */
    bool on_demand; /* the subject is reduced if it does not match as it stands */

    unsigned slot;
    SortId sort; /* universal, unless it is a variable */
    /* These describe a variable right under an assoc symbol, or an application that identities may collapse to one. */
    bool takes_several, takes_none;
    bool deferred;              /* any part will do, and nothing looks at it until the match is accepted */
    const Collapses *collapses; /* if they restrict this variable */
    unsigned multiplicity;      /* of a variadic one, under an AC symbol */

    Term literal;
    const Symbol *symbol;
    size_t count;
    size_t single_count; /* under an AC symbol, the arguments that take one element each come first */
    CompiledPattern **arguments;
};

/* Whether an argument of an assoc pattern may take other than one element. */
static inline bool is_variadic(const CompiledPattern *pattern)
{
    return pattern->takes_several || pattern->takes_none;
}

static inline bool has_variadic(const CompiledPattern *pattern)
{
    for (size_t i = 0; i < pattern->count; i++)
        if (is_variadic(pattern->arguments[i]))
            return true;
    return false;
}

/* Whether every part of an assoc term of that sort has the sort too. */
bool sort_takes_parts(const Signature *signature, const Symbol *symbol, SortId sort);
/* The operator whose identity the variable may never take, or NULL. `collapses` may be NULL. */
const Symbol *never_collapses(const Collapses *collapses, uint32_t slot);

/* For a pattern that is to match a whole term. */
const CompiledPattern *compile_pattern(Store *store, const Pattern *pattern);
/* The same, for one whose every binding is needed before a match is accepted, as with `:=` in a condition. */
const CompiledPattern *compile_binding_pattern(Store *store, const Pattern *pattern);
/* For one that may match a part of an assoc term too. `condition` is whatever else looks at the bindings before a
 * match is accepted. It and `collapses` may be NULL. With `one_match`, any match will do and others may be missed. */
const CompiledPattern *compile_left_side(Store *store, const Pattern *pattern, const Pattern *condition,
                                         const Collapses *collapses, bool one_match);

struct Continuation {
    bool (*resume)(Matcher *matcher, const Continuation *self);
};

struct Matcher {
    Store *store;
    Term *bindings;  /* root slots; TERM_NONE while unbound */
    bool exhaustive; /* the continuation needs every binding, and the extension, before it answers */
    Term (*force)(Store *store, Term suspension); /* NULL if nothing is to be reduced on demand */
    Term *trail;                                  /* root slots: those that were bound, in order, as small integers */
    size_t trail_length;
};

/* Lets a pattern with an assoc symbol on top match a part of the subject. */
struct Extension {
    /* The subject was just combined from these two normal forms, so a match must take something of each.
     * They are TERM_NONE if that is not known, and are read before any continuation runs. */
    Term left, right;
    bool normal;          /* the subject itself is a normal form */
    Term *before, *after; /* root slots that get the rest, or TERM_NONE where there is none */
    size_t rule;          /* the pattern's number in the subject's agenda, if that has one */
};

/* Pushes the bindings as roots, all unbound. The caller pops them. */
static inline Matcher matcher_open(Store *store, size_t slot_count)
{
    Term *bindings = store->heap.top;
    if (bindings + 2 * slot_count > store->heap.roots_end)
        fault_raise(FAULT_DEPTH);
    for (size_t i = 0; i < 2 * slot_count; i++)
        bindings[i] = TERM_NONE;
    store->heap.top += 2 * slot_count;
    return (Matcher){.store = store, .bindings = bindings, .trail = bindings + slot_count};
}

bool match(Matcher *matcher, const CompiledPattern *pattern, Term subject, const Continuation *next);
/* Matches the arguments of `pattern` with terms in root slots. */
bool match_arguments(Matcher *matcher, const CompiledPattern *pattern, const Term *arguments, const Continuation *next);
/* Matches a normal form or, under an assoc symbol, a part of it. Two root slots, from `rest` on, get what is left. */
bool match_anywhere(Matcher *matcher, const CompiledPattern *pattern, Term subject, Term *rest,
                    const Continuation *next);
/* Takes the first match, and keeps its bindings. */
bool match_once(Matcher *matcher, const CompiledPattern *pattern, Term subject);
/* Forgets the bindings that were made since the trail had this length. */
void match_undo(Matcher *matcher, size_t trail_length);

/* The rest is for the theories. */

static inline bool resume(Matcher *matcher, const Continuation *next)
{
    return next->resume(matcher, next);
}

static inline Term match_binding(const Matcher *matcher, const CompiledPattern *pattern)
{
    return pattern->kind == COMPILED_VARIABLE ? matcher->bindings[pattern->slot] : TERM_NONE;
}

/* How a part of an assoc subject is to be handed on. */
typedef enum {
    STAGE_NORMAL,  /* as it is */
    STAGE_UNTRIED, /* its elements are reduced, but an equation may apply to several of them */
    STAGE_RAW      /* its elements may be suspensions */
} Stage;

/* Pushes the subject, made a sequence, as a root. */
Term *match_sequence(Matcher *matcher, const Symbol *symbol, Term subject, const Extension *extension, Stage *stage);
/* A part as the value of a variable. */
Term match_part(Store *store, const Symbol *symbol, Term part, Stage stage);
/* Records a part as what an extension leaves over. */
void match_leave(Store *store, const Symbol *symbol, Term part, Stage stage, Term *slot);
/* Whether `extension` names two normal forms. */
bool match_has_junction(const Symbol *symbol, const Extension *extension, Stage stage);
/* The one element that was just added to an AC normal form, and that any match must therefore use; or TERM_NONE. */
Term match_newcomer(const Symbol *symbol, const Extension *extension, Stage stage);

/* The indexes at which an assoc pattern of fixed length may start, and the stage of what a match there leaves. */
typedef struct {
    size_t first, end;
    Stage rest_stage;
} Window;

/* Where two normal forms were just joined, a match must span the junction. */
Window match_window(const CompiledPattern *pattern, Term subject, const Extension *extension, Stage stage);
