/* One step of a proof by hand, as OBJ3's `apply` describes it. */
#pragma once
#include "tram/syntax/lexer.h"

typedef enum { ACTION_RULE, ACTION_REDUCE, ACTION_PRINT, ACTION_DROP_RETRACT, ACTION_ADD_RETRACT } StepAction;

/* `(2 1)` is a path of arguments; `[2 .. 4]` and `{1, 3}` pick elements of an assoc chain. */
typedef enum { PICK_PATH, PICK_RUN, PICK_SET } PickKind;

typedef struct {
    PickKind kind;
    VECTOR(size_t) numbers; /* from 1; of a run, the first and the last */
    Place place;
} Pick;

typedef struct {
    Word variable;
    Phrase value;
} Given;

typedef struct StepDraft {
    StepAction action;
    Word rule;   /* its number or label */
    Word module; /* that states the rule; without a name for the current one */
    bool backwards;
    VECTOR(Given) givens;
    Word sort; /* from which to retract */
    bool within;
    VECTOR(Pick) picks; /* innermost first */
} StepDraft;
