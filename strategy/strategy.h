/* Strategy lists: the order in which an operator reduces its arguments and tries its equations.
 *
 * Invariant: a finished list has at least one try at the top. Nothing here
 * allocates or knows of terms; the caller supplies room for the steps. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    STEP_TOP,      /* 0: try the equations */
    STEP_ARGUMENT, /* n: reduce the argument */
    STEP_ON_DEMAND /* -n: reduce it when a pattern has to look inside */
} StepKind;

typedef struct {
    StepKind kind;
    unsigned argument; /* from 0 */
    unsigned group;    /* neighbours that share a group other than 0 may be reduced in parallel */
} Step;

typedef struct {
    Step *steps;
    size_t count;
} Strategy;

/* Steps that a default list needs at most. */
#define STRATEGY_DEFAULT_ROOM(arity) ((arity) + 2)

/* `needed[i]` says that some equation looks at argument i. NULL means that all do. */
Strategy strategy_default(unsigned arity, const bool *needed, Step *room);
/* Appends a try at the top to a written list that has none, so there must be room for one more step. */
void strategy_finish(Strategy *strategy);
bool strategy_equal(Strategy left, Strategy right);

/* The index of the first try at the top. */
size_t strategy_first_top(Strategy strategy);
/* The index after the parallel group that starts at `start`, or after that step if it is in none. */
size_t strategy_group_end(Strategy strategy, size_t start);
/* Whether the argument is certain to be reduced once the steps before `end` are done. */
bool strategy_reduces(Strategy strategy, size_t end, unsigned argument);
bool strategy_demands(Strategy strategy, unsigned argument);
