/* Services: the work that compiled code leaves to C. */
#pragma once
#include "tram/machine/state.h"

/* A rule for the general matcher, with a routine for the term of each conjunct. */
typedef struct {
    const Rule *rule;
    const Routine **conjuncts; /* NULL if they are fragments */
    size_t number;             /* of the rule, among those of its operator */
} CompiledRule;

typedef struct {
    const Routine *body;
    Notes *verdicts; /* by sort */
} MemberTest;

/* After each is what its instruction's `data` is. */

/* The primitive's result, or TERM_NONE. Symbol. */
Service service_apply;
/* The canonical form of an application. Operator. */
Service service_combine;
/* The same, as a normal form. Symbol. */
Service service_normal_form;
/* A node that holds the rule's slots and what is left before and after the match, or TERM_NONE. CompiledRule.
 * The operands are the arguments and then, if the symbol combines them, their canonical form. */
Service service_match;
/* A node that holds the slots of the first rule that applies and then its right side, or TERM_NONE. Sieve. */
Service service_lookup;
/* Whether any rule allows the arguments. Sieve. */
Service service_sift;
/* A suspension of an `if` or the like. Pattern. The operands are the value of its test, and then the slots. */
Service service_stuck_branch;
/* The index of the declaration that the arguments pick. Symbol. */
Service service_overload;
/* Reduces a hidden argument. Symbol, of the operator above it. */
Service service_observe;
/* Calls the routine unless its result is known. Routine. */
Service service_memo;
/* The same for `*member*`, whose results are known only while their terms stay where they are. MemberTest. */
Service service_member;
/* Notes that a test was neither true nor false. */
Service service_undecided;
/* Notes that a rule applies which the plan had ruled out. */
Service service_symbolic;

/* A search predicate, or `modelCheck`. Symbol. */
Service service_search;
/* A `:=` that is no part of a condition, and so binds nothing. */
Service service_matches;

/* For a primitive that does not branch. */
static inline Service *service_for(Role role)
{
    if (role == ROLE_SEARCH || role == ROLE_MODEL_CHECK || role == ROLE_REWRITE)
        return service_search;
    return role == ROLE_MATCH ? service_matches : service_apply;
}

Matcher machine_matcher(Machine *machine, size_t slot_count);

/* The continuation of a match: the conjuncts of a rule from `index` on, and then `then` if that is not NULL. */
typedef struct {
    Continuation next;
    const CompiledRule *compiled_rule;
    size_t index;
    const Continuation *then;
} Guard;

/* The same one for as long as the plan lasts. */
const CompiledRule *compile_transition(Plan *plan, const Rule *rule);
/* For a guard that belongs to no rule: see rule_of_condition. */
const CompiledRule *compile_condition(Plan *plan, const Pattern *condition, size_t slot_count);

Guard guard_of(const CompiledRule *compiled_rule, const Continuation *then);
