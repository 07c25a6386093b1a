/* A CITP proof: a tree of subgoals, each a goal with the sentences that are to be shown in it.
 *
 * Invariant: the sentences of a subgoal hold if those of all its children do, given what the subgoal and its
 * children took on trust. Children are attached all at once, so a limit that stops a tactic cannot lose a case. */
#pragma once
#include "tram/elaborate/layer.h"
#include "tram/prove/doubt.h"

/* What a step took for granted, in words that follow its place. */
typedef struct {
    Place place;
    const char *text;
} Trust;

typedef VECTOR(Trust) Trusts;
typedef struct Subgoal Subgoal;
typedef VECTOR(Subgoal *) Subgoals;

struct Subgoal {
    Subgoal *parent;
    size_t number;      /* among its siblings, from 1 */
    const char *tactic; /* that made it */
    Goal goal;
    Axioms sentences;
    Subgoals children;
    bool discharged; /* by itself, as a leaf */
    Trusts trusts;

    bool as_written; /* RD acts as RD- */

    /* A child starts with its parent's. */
    Patterns induction_variables;
    const struct Definition *definitions;
};

typedef struct {
    bool spoiler;
    bool leaves_values, leaves_left_side; /* what `:init` does not reduce */
} ProofSwitches;

typedef struct {
    Subgoal *root;
    Subgoal *selected; /* may be NULL */
    Axioms claims;     /* the sentences as they were stated */
    Place place;       /* of the command under way */
    size_t *doubts;    /* how many it has noted */
    ProofSwitches switches;
    VECTOR(Name) order; /* of constructors, with `*` for the rest */

    /* What the module's own axioms hold, which is looked for once. */
    const Axiom *absurdity; /* an equation between true and false, or NULL */
    const Hazards *hazards;
} Proof;

Proof *proof_new(Goal goal, Axioms claims, Place place);
/* The selected subgoal, or else the first open one. NULL if there is neither. */
Subgoal *proof_target(const Proof *proof);
/* NULL if none has the name. */
Subgoal *proof_find(const Proof *proof, const char *name);
/* The leaves that are not discharged, depth first. */
Subgoals proof_open_subgoals(const Proof *proof);
/* Of the whole tree, each once. */
Trusts proof_trusts(const Proof *proof);

/* A copy of the parent, which is not yet its child. */
Subgoal *subgoal_case(Subgoal *parent, const char *tactic);
/* The same, with this one sentence. */
Subgoal *subgoal_of_sentence(Subgoal *parent, const char *tactic, Axiom sentence);
/* Makes these its children, in place of any others. */
void subgoal_split(Subgoal *parent, Subgoals children);
/* `root`, or a path such as `1-2`. */
const char *subgoal_name(const Subgoal *subgoal);
/* By itself, or through all its children. */
bool subgoal_is_discharged(const Subgoal *subgoal);
void subgoal_trust(Subgoal *subgoal, Trust trust);
