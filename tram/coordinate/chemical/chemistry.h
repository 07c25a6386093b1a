/* A chemistry: one element of a HOCL file, lowered to a module, with what the primitives of that module need to know.
 *
 * Every pattern, condition and body becomes an equation, which the machine compiles like any other. The primitive
 * `settle` (settle.c) only chooses the atoms on which to call them. So a whole program is one pure reduction.
 *
 * Invariant: a molecule is never an atom, so the top symbol of a term says which it is. */
#pragma once
#include "tram/machine/machine.h"
#include "tram/syntax/hocl/element.h"

typedef struct Chemistry Chemistry;
typedef struct ChemicalRule ChemicalRule;

/* An operator that the lowering has declared. */
typedef struct {
    Declaration declaration; /* first, so that a pointer to it is one to the whole */
    const Symbol *symbol;
    Chemistry *chemistry;
    const ChemicalRule *rule; /* whose work it does, or NULL */
} Generated;

/* Those that every chemistry has. */
typedef enum {
    /* Atoms. */
    CORE_PAIR,
    CORE_RESOURCE, /* of a rank's number */
    CORE_SOLUTION, /* of a bag, and inert */
    /* Molecules. An atom by itself is one too. */
    CORE_NOTHING,
    CORE_ONE, /* a bag of one atom */
    CORE_BAG, /* assoc and comm, with `nothing` for its identity */
    CORE_BOTH,
    CORE_RANGE,
    CORE_TASK,    /* see tasks.h */
    CORE_FAILURE, /* what a task gives after an error: the message, and the rule's number or -1 */
    /* Functions. */
    CORE_PERFORM_ALL,
    CORE_MAIN,
    CORE_COUNT
} Core;

/* A rule takes an atom for each of its positions. The first is the rule itself, and the others are its patterns. */
enum { POSITION_RULE = 0 };

/* A facet is a value that an atom must share with a partner, such as the `u` of `At:u, Link:u:v`. */
typedef struct {
    unsigned position, facet;
} FacetAt;

typedef VECTOR(FacetAt) Facets;

/* How to find the partner for one position, given those that were found before. */
typedef struct {
    unsigned position;
    unsigned index;
    Facets key; /* of the earlier partners; it goes with the key of that index */
    /* With no key, the partner may yet share a value with a sub-solution of the one at `probed`, as in
     * `Feeds:<to, ?others>, to:x`. This lists those values, which are keys of `probe_index`. Else it is NULL. */
    const Generated *probe;
    unsigned probed, probe_index;
} JoinStep;

typedef struct {
    const Generated *filter; /* gives an atom's facets, or false if it cannot stand here; NULL if any can */
    unsigned facet_count;
    bool kept;       /* the body would only put its atom back */
    JoinStep *steps; /* for the other positions, when a new atom stands here */
} Position;

typedef struct {
    unsigned position;
    Facets key; /* all of that position */
} IndexPlan;

struct ChemicalRule {
    const Element *source;
    const char *name;
    bool is_named; /* by a `let`; if not, its name is `rule` */
    size_t number;
    VECTOR(Position) positions;
    VECTOR(IndexPlan) indexes;
    const Generated *test;      /* takes the atoms, and gives the values that the body needs, or false */
    const Generated *body;      /* takes those, and then the reactants if it `defers` */
    const Generated *reactants; /* a tuple of the atoms */
    bool defers;                /* the body makes tasks */
    bool has_choices;           /* the same atoms may match in several ways, within their sub-solutions */
    bool may_be_costly;         /* the condition calls a function or runs a solution */
    size_t trial;               /* then, the job that runs the test */
    uint64_t reactions;         /* on this rank */
};

/* What a task may ask for. */
typedef struct {
    const Generated *function;
    bool is_trial;
} ChemicalJob;

typedef enum {
    TROUBLE_NONE,
    TROUBLE_MISFIT,   /* an operation did not fit its operands, which makes a condition false */
    TROUBLE_FAILURE,  /* an error */
    TROUBLE_ELSEWHERE /* real work has turned up in a task that belongs on another rank */
} Trouble;

enum { MISFIT_TYPES_MOST = 4 };

typedef struct {
    const char *operation;
    const char *types[MISFIT_TYPES_MOST]; /* of its first operands */
    unsigned count;
} Misfit;

typedef struct {
    const char *message;
    const ChemicalRule *rule; /* NULL outside any */
} Failure;

typedef struct {
    const TramHost *host;
    Modules used;
    Module *truth; /* has `true` and `false`, in case none of those does */
    bool spreads;  /* other ranks may help */
    Text *trace;   /* where reactions are shown, or NULL */
} ChemistryOptions;

struct Chemistry {
    ChemistryOptions options;
    Module *module;
    const Pattern *input;
    const Generated *core[CORE_COUNT];
    VECTOR(ChemicalRule *) rules;
    ChemicalRule **rules_by_symbol; /* NULL but for their constructors */
    VECTOR(SymbolId) rule_runs;     /* the first of each run of those */
    VECTOR(ChemicalJob) jobs;
    bool has_grid;
    Machine *machine;

    /* The rest belongs to the attempt that is under way on this rank. An operation in trouble gives a stand-in, and
     * whoever called the routine looks here afterwards. Meanwhile no function is called and no solution runs. */
    Trouble trouble;
    Misfit misfit;
    Failure failure;
    bool tentative; /* real work is to stop with TROUBLE_ELSEWHERE */
    size_t skips;   /* matches that the test under way is still to pass over: see partners.c */
    uint64_t traced, loads_read;
    struct Grid *grid; /* NULL unless `has_grid` */
};

/* NULL, having reported why, if the element is wrong. Reduce `input` to run it. */
Chemistry *chemistry_of(const Element *element, ChemistryOptions options);
/* In place of machine_enter. It also lets the machine be a resource of another rank's grid. */
void chemistry_enter(Chemistry *chemistry, Machine *machine);
/* Whether the result of the reduction is an error, which is then in `failure`. */
bool chemistry_has_failed(Chemistry *chemistry, Term result);

/* In print.c. */

void print_molecule(Text *text, const Chemistry *chemistry, Term molecule);
/* Of a tuple of a rule and its atoms, only the atoms. */
void print_reactants(Text *text, const Chemistry *chemistry, Term reactants);
/* `Solution`, `Int`, and so on. */
const char *molecule_sort_name(const Chemistry *chemistry, Term molecule);

static inline bool is_core(const Chemistry *chemistry, Term term, Core core)
{
    return term_symbol(term) == chemistry->core[core]->symbol->id;
}

/* NULL if the atom is no rule. */
static inline ChemicalRule *rule_in_atom(const Chemistry *chemistry, Term atom)
{
    return chemistry->rules_by_symbol[term_symbol(atom)];
}

/* NULL if it is a declaration of a module that is used. */
static inline const Generated *generated_of(const Chemistry *chemistry, const Declaration *declaration)
{
    return declaration->owner == chemistry->module ? (const Generated *)declaration : NULL;
}
