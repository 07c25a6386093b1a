/* The machine's state, and the calls that its parts and native code make on one another. */
#pragma once
#include "tram/machine/fork.h"
#include "tram/program/table.h"

/* Rewrites between two polls. Native code relies on it to bound how far it overruns the stacks and the nursery. */
enum { QUANTUM = 4096 };

typedef struct Profile Profile;
typedef struct Watch Watch;

/* A faster tier. It is asked at each poll of an optimised plan, and answers by setting Routine.native. */
typedef struct {
    void *context;
    void (*poll)(void *context, Machine *machine, bool wait);
    void (*abandon)(void *context); /* after a fault */
    void (*close)(void *context);
} Accelerator;

/* What computes the search predicates and `modelCheck`. */
typedef struct {
    void *context;
    /* The arguments are in root slots. Returns a normal form, or TERM_NONE to leave the predicate as it is. */
    Term (*decide)(void *context, const Symbol *predicate, Term *arguments);
    void (*begin)(void *context, bool again); /* before each attempt at a reduction */
    void (*forget)(void *context);            /* after a fault, which loses every term that may move */
    bool is_spread;                           /* a search is under way on several ranks */
    bool (*match_reachable)(Matcher *matcher, const CompiledPattern *pattern, Term start, const Continuation *next);
} SearchHook;

struct Machine {
    Store store;
    int64_t fuel;       /* rewrites until the next poll */
    uint64_t refunds;   /* entries to routines that were no rewrite */
    uint64_t calls;     /* as of the last poll */
    uint64_t credit;    /* rewrites that other ranks did for this one, or that recall saved */
    uint64_t last_call; /* after which machine_reduce_within gives up; 0 outside that */
    Routine **routines;
    void *const *addresses; /* the addresses that the plan's native code needs */

    Program *program;
    Plan *plan;
    bool restartable; /* a reduction may be abandoned, and begun again under another plan */
    bool observed;    /* the term being reduced is under a behavioural observation */
    TermTable memo;
    const Plan *memo_plan; /* the last to use that */
    ForcedTier forced_tier;
    Accelerator accelerator;

    Scheduler scheduler;
    Pace pace;
    uint64_t next_beat; /* in entries */
    Deque deque;
    struct Fiber *fibers;
    Driver drivers[DRIVER_COUNT];

    SearchHook search;
    size_t reports, reports_made; /* by this attempt at a reduction, and by any */

    char remark[192]; /* see machine_remark */

    Watch *watch;          /* each is NULL unless it was asked for */
    Watch *rewriter_watch; /* hears only of the steps of `rewrite`, which needs no plan of its own */
    Profile *profile;
};

/* A safe point: collects, beats the heart, and changes tier, as each is due. */
void machine_poll(Machine *machine);
/* Starts the reduction again if its plan made one of them. */
void machine_speculation_fails(Machine *machine, Speculations failed);
/* What OP_ABANDON does. */
_Noreturn void machine_abandon(Machine *machine);
/* Call it before each report that a reduction makes on its way. False if an abandoned attempt has made that one. */
bool machine_report_is_new(Machine *machine);
/* Runs a routine on the arguments that lie just above the roots. */
Term machine_run(Machine *machine, const Routine *routine);
Term machine_call(Machine *machine, const Routine *routine, const Term *arguments);
/* Reduces a suspension, or follows an indirection. */
Term machine_force_node(Machine *machine, Term suspension);
/* A template with its slots filled, unreduced. */
Term machine_instantiate(Machine *machine, const Pattern *template, const Term *slots);
/* A suspension of a binary symbol. If one argument is TERM_NONE, the other. */
Term suspend_pair(Store *store, const Symbol *symbol, Term left, Term right);

/* A rule's right side as a suspension, between what its match left over. Those two terms follow the rule's slots. */
Term machine_instantiate_rule(Machine *machine, const Rule *rule, const Term *slots);

/* In compile.c. */
Routine *plan_compile(Plan *plan, const Symbol *symbol);
/* The routine that yields the successors at the top of a term: see yield.h. NULL if the plan has none for the symbol.
 */
Routine *plan_compile_transitions(Plan *plan, const Symbol *symbol);
/* A routine that takes a reduced term, and gives false only if it has no match that meets the condition, which may be
 * NULL. NULL if the plan can have none. */
const Routine *plan_compile_filter(Plan *plan, const CompiledPattern *pattern, const Pattern *condition,
                                   size_t slot_count);
const Routine *plan_compile_fragment(Plan *plan, const Fragment *fragment);

static inline const Routine *machine_routine(Machine *machine, const Symbol *symbol)
{
    const Routine *routine = machine->routines[symbol->id];
    if (routine)
        return routine;
    return machine->routines == machine->plan->forking ? forks_compile(machine, symbol)
                                                       : plan_compile(machine->plan, symbol);
}

static inline Term machine_value(Machine *machine, Term term)
{
    return term_is_unreduced(term) ? machine_force_node(machine, term) : term;
}

static inline Term machine_evaluate(Machine *machine, const Pattern *template, const Term *slots)
{
    return machine_value(machine, machine_instantiate(machine, template, slots));
}

/* A machine starts with its store. */
static inline Machine *machine_of(Store *store)
{
    return (Machine *)store;
}
