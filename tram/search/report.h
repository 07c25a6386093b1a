/* What a search tells of itself: its solutions, its moves, how it ended, and the path to a state. */
#pragma once
#include "tram/machine/machine.h"

typedef struct {
    size_t search, state; /* the first tells the searches of one reduction apart, if their moves are listened to */
    size_t number;        /* of the solutions that this search found before */
    Term term, target;
    const Assignment *assignments;
    size_t assignment_count;
    Term remark; /* what `{_}` asked to be shown, or TERM_NONE */
} Solution;

typedef enum { SEARCH_EXHAUSTED, SEARCH_FOUND_ENOUGH, SEARCH_REACHED_DEPTH } SearchEnd;

/* How far a search has come. */
typedef struct {
    size_t states;
    size_t transitions;    /* those that were taken, whether to a new state or not */
    size_t depth;          /* of the farthest state */
    size_t complete_depth; /* every state this near has been seen */
} SearchTotals;

typedef struct {
    size_t state;
    Term term;
    const Axiom *transition; /* that led here; NULL for the first */
} PathStep;

typedef struct {
    const Signature *signature;
    VECTOR(PathStep) steps;
} Path;

/* A transition that was taken or, with none, the start. */
typedef struct {
    size_t search, origin;
    PathStep step;
    bool discovers; /* the state is new */
} SearchMove;

typedef struct {
    size_t search, origin, state;
    const Axiom *transition; /* NULL if the state has none, and so repeats */
    bool in_cycle;
} CounterexampleStep;

/* A zeroed one hears nothing. */
typedef struct {
    void *context;
    void (*found)(void *context, const Solution *solution);
    void (*ended)(void *context, SearchEnd end, size_t bound);
    void (*moved)(void *context, const SearchMove *move); /* may be NULL */
    /* May be NULL. A search that is inside no other begins, or goes on from where it had found so many solutions. */
    void (*began)(void *context, size_t found);
    void (*refuted)(void *context, const CounterexampleStep *step); /* may be NULL */
} SearchListener;
