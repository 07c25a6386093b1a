/* The general matcher: matching modulo theories, with backtracking.
 *
 * A matcher calls a continuation with each match it finds, and undoes its
 * bindings if that answers false. A continuation may reduce terms, so whatever
 * a matcher needs after calling one is kept in a root slot. */
#pragma once
#include "tram/theory/theory.h"

typedef enum { SHAPE_VARIABLE, SHAPE_LITERAL, SHAPE_APPLICATION } ShapeKind;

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
struct Shape {
    ShapeKind kind;
    bool simple;    /* it matches in at most one way, and reduces nothing */
    bool on_demand; /* the subject is reduced if it does not match as it stands */

    unsigned slot;
    SortId sort; /* universal, unless it is a variable */
    /* These describe a variable right under an assoc symbol, or an application that identities may collapse to one. */
    bool takes_several, takes_none;
    bool deferred;         /* any part will do, and nothing looks at it until the match is accepted */
    const Collapses *collapses; /* if they restrict this variable */
    unsigned multiplicity; /* of one that collects, under an AC symbol */

    Term literal;
    const Symbol *symbol;
    size_t count;
    size_t single_count; /* under an AC symbol, the arguments that take one element each come first */
    Shape **arguments;
};

static inline bool shape_collects(const Shape *shape)
{
    return shape->takes_several || shape->takes_none;
}

/* For a pattern that is to match a whole term. */
const Shape *shape_of(Store *store, const Pattern *pattern);
/* The same, for one whose every binding is needed before a match is accepted, as with `:=` in a condition. */
const Shape *shape_of_condition(Store *store, const Pattern *pattern);
/* For one that may match a part of an assoc term too. `condition` is whatever else looks at the bindings before a
 * match is accepted. It and `collapses` may be NULL. */
const Shape *shape_of_left_side(Store *store, const Pattern *pattern, const Pattern *condition, const Collapses *collapses);

struct Next {
    bool (*resume)(Matcher *matcher, const Next *self);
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
    bool settled;         /* the subject itself is a normal form */
    Term *before, *after; /* root slots that get the rest, or TERM_NONE where there is none */
    size_t rule;          /* the pattern's number in the subject's agenda, if that has one */
};

/* Pushes the bindings as roots, all unbound. The caller pops them. */
static inline Matcher matcher_open(Store *store, size_t slot_count)
{
    Term *bindings = store->heap.top;
    for (size_t i = 0; i < 2 * slot_count; i++)
        heap_root(&store->heap, TERM_NONE);
    return (Matcher){.store = store, .bindings = bindings, .trail = bindings + slot_count};
}

bool match(Matcher *matcher, const Shape *shape, Term subject, const Next *next);
/* Matches the arguments of `shape` with terms in root slots. */
bool match_arguments(Matcher *matcher, const Shape *shape, const Term *arguments, const Next *next);
/* Matches a normal form or, under an assoc symbol, a part of it. Two root slots, from `rest` on, get what is left. */
bool match_anywhere(Matcher *matcher, const Shape *shape, Term subject, Term *rest, const Next *next);
/* Takes the first match, and keeps its bindings. */
bool match_once(Matcher *matcher, const Shape *shape, Term subject);
/* Forgets the bindings that were made since the trail had this length. */
void match_undo(Matcher *matcher, size_t trail_length);

/* The rest is for the theories. */

static inline bool resume(Matcher *matcher, const Next *next)
{
    return next->resume(matcher, next);
}

static inline Term match_binding(const Matcher *matcher, const Shape *shape)
{
    return shape->kind == SHAPE_VARIABLE ? matcher->bindings[shape->slot] : TERM_NONE;
}

/* How a part of an assoc subject is to be handed on. */
typedef enum {
    RIPENESS_SETTLED,   /* as it is */
    RIPENESS_UNSETTLED, /* its elements are reduced, but an equation may apply to several of them */
    RIPENESS_RAW        /* its elements may be suspensions */
} Ripeness;

/* Pushes the subject, made a sequence, as a root. */
Term *match_sequence(Matcher *matcher, const Symbol *symbol, Term subject, const Extension *extension,
                     Ripeness *ripeness);
/* A part as the value of a variable. */
Term match_part(Store *store, const Symbol *symbol, Term part, Ripeness ripeness);
/* Records a part as what an extension leaves over. */
void match_leave(Store *store, const Symbol *symbol, Term part, Ripeness ripeness, Term *slot);
/* Whether `extension` names two normal forms. */
bool match_has_junction(const Symbol *symbol, const Extension *extension, Ripeness ripeness);
