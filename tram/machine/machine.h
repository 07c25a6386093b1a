/* The machine: reduces terms by a module's equations, in the interpreter or in native code.
 *
 * Every call but machine_new and machine_free is made inside stack_run, and may raise a fault.
 * A term that a call returns stays where it is until the machine next reduces something. */
#pragma once
#include "tram/theory/store.h"

typedef struct Machine Machine;

typedef enum { MODE_REDUCE, MODE_EXECUTE, MODE_BEHAVIOURAL } Mode;

/* Of the host's memory limit, which must not be 0, these shares go to the C stack and to the collector's heap. */
#define STACK_SHARE 0.3
#define COLLECTOR_SHARE 0.45

/* Call collector_start first. Keep the result where the collector sees it. NULL if there is no memory. */
Machine *machine_new(const TramHost *host);
void machine_free(Machine *machine);
Store *machine_store(Machine *machine);

/* Chooses the equations for what follows. The module must have its signature. */
void machine_enter(Machine *machine, Module *module, Mode mode);
/* The normal form of a term that was read in the module. */
Term machine_reduce(Machine *machine, const Pattern *input);
/* Readies the machine to reduce, with machine_force, what another machine forks from this term. */
void machine_prepare(Machine *machine, const Pattern *input);
/* The normal form of a term in the machine's heap. It may be called from a Scheduler's callbacks. */
Term machine_force(Machine *machine, Term term);
/* Since the machine was made. */
uint64_t machine_rewrites(const Machine *machine);
/* Adds rewrites that other ranks did for this one. */
void machine_credit(Machine *machine, uint64_t rewrites);
/* Drops what a fault left unfinished. */
void machine_recover(Machine *machine);

/* For tests: optimise every program at once, or that and wait for its native code. */
typedef enum { HASTE_NONE, HASTE_OPTIMISE, HASTE_NATIVE } Haste;
void machine_hurry(Machine *machine, Haste haste);

/* Whether a rule can be made of the axiom: the variable that nothing binds, or NULL if there is none. */
const Variable *axiom_unbound_variable(const Axiom *axiom);

/* Searches. A variable is a literal here; see store_leaf. */

typedef struct {
    Term variable, value;
} Assignment;

typedef struct {
    size_t search, state; /* the first tells the searches of one reduction apart, if their moves are observed */
    Term term, target;
    const Assignment *assignments;
    size_t assignment_count;
    Term remark; /* what `{_}` asked to be shown, or TERM_NONE */
} Solution;

typedef enum { SEARCH_EXHAUSTED, SEARCH_FOUND_ENOUGH, SEARCH_REACHED_DEPTH } SearchEnd;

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
    void *context;
    void (*found)(void *context, const Solution *solution);
    void (*ended)(void *context, SearchEnd end, size_t bound);
    void (*moved)(void *context, const SearchMove *move); /* may be NULL */
} SearchObserver;

void machine_observe(Machine *machine, SearchObserver observer);
/* How the latest search reached a state. No steps if it has no such state. */
Path machine_path(Machine *machine, size_t state);

/* Forks. Without a scheduler the machine keeps no record of them. */

typedef struct {
    void *context;
    /* Called at a safe point, every few thousand rewrites. It may raise a fault. */
    void (*heartbeat)(void *context);
    /* Called when the result of a fork that left is needed. Waits for it, and returns it. */
    Term (*join)(void *context, uint32_t entry);
    bool automatic; /* fork wherever it is safe, not only where a strategy says so */
} Scheduler;

/* Call it before the first machine_enter. */
void machine_schedule(Machine *machine, Scheduler scheduler);
/* Whether machine_take_fork would give a term. */
bool machine_has_fork(Machine *machine);
/* Takes the oldest fork that may leave the rank, and puts a join that names `entry` in its place.
 * Returns the term to reduce, whose suspensions nothing else reaches, or TERM_NONE. */
Term machine_take_fork(Machine *machine, uint32_t entry);
