/* Programs: the rules and the strategy of each operator that a module sees, found when first needed.
 *
 * A passage that only adds operators and axioms has a program that overlays the
 * one below: it shares every operator to which it gives no axiom. */
#pragma once
#include "tram/program/mode.h"
#include "tram/program/rule.h"
#include "tram/program/speculation.h"
#include "tram/theory/primitive.h"

typedef struct Plan Plan;

/* A passage's rule, and the index among the rules of an outline of the gap that it is in. */
typedef struct {
    const Rule *rule;
    size_t gap;
} Patch;

typedef struct Operator {
    const Symbol *symbol;
    Rules rules, transitions; /* in the order in which they are tried; a search takes the transitions */
    size_t primitive_place;   /* the primitive is tried before the rule of this index */
    const Primitive *primitive;

    Strategy *strategies; /* by overload */
    Strategy eager_steps; /* the steps that a caller takes itself */
    bool varies;          /* the overloads do not all have one strategy */
    bool observes;        /* whether its hidden arguments are under an observation matters */
    bool inert;           /* it only builds a term */
    bool inlined;         /* its primitive is all that a caller needs to know */
    Variants variants;

    /* See patch.h. */
    const struct Operator *outline; /* may be NULL */
    VECTOR(Patch) patches;
    VECTOR(const struct Operator *) outlines; /* those that passages have made of it */
} Operator;

/* What takes the place of a program's reductions, as a run of processes does. It is called for each attempt at one. */
struct Machine;
typedef struct {
    const void *context;
    Term (*conduct)(const void *context, struct Machine *machine); /* NULL for none */
    /* Only the conductor ever looks at the lazy arguments of the operators that C knows by name. */
    bool hides_suspensions;
} Conductor;

typedef struct Program {
    const Module *module;
    Mode mode;
    struct Program *base;
    Map axioms;      /* Symbol to its axioms, less those of the base */
    Map repeated[2]; /* left side to Rule, for the passages that share its parse cache; by `behavioural` */
    bool behavioural;
    const Symbol *conjunction, *exclusive_or;
    bool redefines_connectives; /* BOOL's equations must then stand in for its primitives */
    const Symbol *equivalence;  /* `=*=`, if it has an equation that a passage might not share: see derived.h */
    const Symbol *anywhere;     /* `*anywhere*`, if a transition is filed under that */
    const struct Memberships *memberships; /* NULL if there are none */
    const Operator **operators;
    Conductor conductor;

    Plan *careful, *optimised;
    uint64_t careful_plans;           /* that were made for it, and for the programs above it */
    uint64_t work;                    /* rewrites since it was last optimised */
    VECTOR(const Pattern *) supplied; /* terms of the host's that took a plan by surprise */
    Speculations failed_speculations;
    struct Compiler *spare; /* holds only arrays to use again */
} Program;

Program *program_of(Module *module, Mode mode);
const Operator *program_operator(Program *program, Store *store, const Symbol *symbol);

static inline Program *program_root(Program *program)
{
    while (program->base)
        program = program->base;
    return program;
}

/* Whether its rules can be tried one by one on its arguments as they stand. */
bool operator_suits_a_sieve(const Operator *callee);
/* Whether code that was compiled for calls to one serves for the other. */
bool operators_alike(const Operator *one, const Operator *other);
/* Whether every strategy of the operator reduces the argument: before the first try, or by its end. */
bool operator_reduces_first(const Operator *callee, unsigned argument);
bool operator_reduces(const Operator *callee, unsigned argument);

static inline bool operator_has_role(const Operator *callee, Role role)
{
    return callee->primitive && callee->primitive->role == role;
}

/* Its `owise` equations are the last of its rules. */
static inline bool operator_has_otherwise(const Operator *callee)
{
    return callee->rules.count && LAST(callee->rules) && LAST(callee->rules)->axiom->otherwise;
}

/* Whether it follows transitions. */
static inline bool operator_searches(const Operator *callee)
{
    return operator_has_role(callee, ROLE_SEARCH) || operator_has_role(callee, ROLE_MODEL_CHECK) ||
           operator_has_role(callee, ROLE_REWRITE);
}

static inline bool operator_only_builds(const Operator *callee)
{
    return callee->inert && !symbol_has_theory(callee->symbol);
}

/* It takes one of its other arguments according to the first. */
static inline bool operator_branches(const Operator *callee)
{
    return operator_has_role(callee, ROLE_IF) || operator_has_role(callee, ROLE_AND_ALSO) ||
           operator_has_role(callee, ROLE_OR_ELSE);
}

/* The argument that is the result of such an operator, given the truth of its first. `false and-also P` gives the
 * first. */
static inline unsigned branch_taken(Role role, bool truth)
{
    if (role == ROLE_IF)
        return truth ? 1 : 2;
    bool decides_alone = role == ROLE_AND_ALSO ? !truth : truth;
    return decides_alone ? 0 : 1;
}

/* Whether an application is certain to give true or false. */
typedef enum { DECIDES_NOT, DECIDES_IF_ARGUMENTS_DO, DECIDES_ALWAYS } Decides;

Decides operator_decides(const Operator *callee);
