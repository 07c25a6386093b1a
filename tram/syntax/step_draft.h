/* One step of a proof by hand, as `apply` describes it. */
#pragma once
#include "tram/syntax/reader.h"

/* What `match` and `find` take for the axioms whose left side, right side or either side matches. */
#define RULE_WORDS "+rule +rules -rule -rules rule rules"

typedef enum {
    ACTION_RULE,
    ACTION_REDUCE,
    ACTION_PRINT,
    ACTION_DROP_RETRACT,
    ACTION_ADD_RETRACT,
    ACTION_CHOOSE
} StepAction;

/* `(2 1)` is a path of arguments; `[2 .. 4]` and `{1, 3}` pick elements of an assoc chain; `subterm` is what
 * `choose` chose. */
typedef enum { PICK_PATH, PICK_RUN, PICK_SET, PICK_CHOSEN } PickKind;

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
    bool executes, behavioural; /* how it reduces */
    VECTOR(Given) givens;
    Word sort; /* from which to retract */
    bool within;
    VECTOR(Pick) picks; /* innermost first */
} StepDraft;

typedef Word SortReader(Reader *reader, const char *what);

/* What follows `apply`, and what follows `choose`. `read_sort` reads the sort of a retract, and is NULL for CafeOBJ,
 * which has no retracts, but has `exec`, `bred` and `subterm`. */
const StepDraft *read_step(Reader *reader, SortReader *read_sort);
const StepDraft *read_choice(Reader *reader);
