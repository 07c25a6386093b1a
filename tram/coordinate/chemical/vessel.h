/* A vessel holds a solution while it reacts: its atoms in the order of their coming, and a reactor for each rule.
 *
 * Invariant: a reactor has tried every combination of the atoms before its cursor, or has it among its candidates. The
 * atoms are the topmost roots, except while a routine runs. */
#pragma once
#include "tram/coordinate/chemical/index.h"
#include "tram/machine/state.h"

/* One rule of the text in one vessel. It serves all the atoms that were made of that rule. */
typedef struct {
    ChemicalRule *rule;
    size_t instances; /* those atoms */
    bool is_listed;   /* among the vessel's `active` ones */
    bool reads_load;  /* so a test that failed may yet succeed */
    AtomId cursor;
    Roster *rosters; /* by position */
    PartnerIndex *indexes;
    size_t unstirred; /* reactions since partners were last chosen at random */

    /* See trials.c. */
    Numbers candidates; /* an AtomId for each position of each */
    bool postpones;     /* its tests go there */
    AtomId window_start, window;
    bool old_has_won, old_has_lost; /* in this window, a reaction has kept an old atom, or used one up */
    bool doubts_old;
    double test_steps, debt;
} Reactor;

typedef struct {
    Chemistry *chemistry;
    Machine *machine;

    /* Root slots. A list is `both(first, rest)`, and ends with TERM_FALSE. */
    Term *ranges; /* a list of those that have yet to be poured, a part at a time */
    Term *tasks;  /* a list of those that have yet to be performed */
    Term *spare;  /* a list for whoever needs one between two turns */
    Term *aside;  /* a bag that need not be taken apart unless a rule comes; or TERM_NONE */
    Term *atoms;  /* TERM_NONE for one that is gone */
    AtomId count, live;
    AtomId inert; /* the atoms before this one are known not to react with one another */
    uint64_t reactions, random;
    Numbers new_ids; /* room for vessel_compact */

    Map reactors;             /* by rule */
    VECTOR(Reactor *) active; /* all that have instances, and perhaps some others */
    struct Claim *claims;     /* by atom: see trials.c */
    size_t claim_count;
    VECTOR(struct Errand *) errands; /* its tasks that other ranks have */
    unsigned delays;                 /* times in a row that its own have been put off */
} Vessel;

/* In vessel.c. None of these is a safe point. */

void vessel_open(Vessel *vessel, Chemistry *chemistry, Machine *machine, Term molecule);
void vessel_pour(Vessel *vessel, Term molecule);
/* Pours the next part of each range. */
void vessel_pour_ranges(Vessel *vessel);
void vessel_remove(Vessel *vessel, AtomId atom);
/* Numbers the atoms anew, if most are gone. No reactor may be at work. */
void vessel_compact(Vessel *vessel);
/* Its atoms as a solution. The caller pops the roots. */
Term vessel_close(Vessel *vessel);
/* It will try every combination again. */
void reactor_reset(Reactor *reactor);

/* In partners.c. */

/* Tries the atom at the cursor with all those before it, and makes the reactions that it finds. */
void reactor_advance(Vessel *vessel, Reactor *reactor);
/* A tuple of these atoms, of which there is one for each position. */
Term reactants_of(Vessel *vessel, const ChemicalRule *rule, const AtomId *chosen);
/* `values` is what the rule's test gave for them. */
void reactor_react(Vessel *vessel, Reactor *reactor, const AtomId *chosen, Term values);

/* In trials.c. */

/* Whether the reactor's tests cost enough to be spread over the ranks. */
bool trials_are_worthwhile(const Vessel *vessel, const Reactor *reactor);
/* Notes what a test cost that was made at once. */
void trials_learn(Reactor *reactor, uint64_t steps);
void trials_add(Vessel *vessel, Reactor *reactor, const AtomId *chosen);
/* Gathers the candidates of the next atoms, tests them, and makes the reactions. */
void trials_take_turn(Vessel *vessel, Reactor *reactor);

static inline bool reactor_has_work(const Vessel *vessel, const Reactor *reactor)
{
    return reactor->instances && reactor->cursor < vessel->count && !vessel->chemistry->trouble;
}

/* A number below `bound`. Each vessel draws the same ones, so a run on one rank can be repeated. */
static inline uint32_t vessel_random(Vessel *vessel, uint32_t bound)
{
    /* Knuth's multiplier for 64 bits. Only the high bits of such a generator are good. */
    vessel->random = vessel->random * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((vessel->random >> 32) * bound >> 32);
}

static inline Term call_generated(Machine *machine, const Generated *function, const Term *arguments)
{
    return machine_call(machine, machine_routine(machine, function->symbol), arguments);
}

static inline Term build_core(const Chemistry *chemistry, Store *store, Core core, const Term *arguments)
{
    const Symbol *symbol = chemistry->core[core]->symbol;
    Node *node = heap_node(&store->heap, symbol->id, symbol->overloads.items[0].result, symbol->arity);
    memcpy(node->arguments, arguments, symbol->arity * sizeof(Term));
    return (Term)node;
}

static inline void list_push(Vessel *vessel, Term *list, Term first)
{
    *list = build_core(vessel->chemistry, &vessel->machine->store, CORE_BOTH, (Term[]){first, *list});
}

static inline Term list_pop(Term *list)
{
    const Term *parts = term_node(*list)->arguments;
    *list = parts[1];
    return parts[0];
}
