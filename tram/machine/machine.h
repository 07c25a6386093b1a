/* The machine: reduces terms by a module's equations, in the interpreter or in native code.
 *
 * Every call but machine_free is made inside stack_run, and may raise a fault.
 * A term that a call returns stays where it is until the machine next reduces something. */
#pragma once
#include "tram/program/mode.h"
#include "tram/program/speculation.h"
#include "tram/theory/store.h"

typedef struct Machine Machine;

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
/* The same from within a reduction, for a term that a primitive has come up with. */
Term machine_reduce_supplied(Machine *machine, const Pattern *term);
/* Since the machine was made. */
uint64_t machine_rewrites(const Machine *machine);
/* Adds rewrites that other ranks did for this one. */
void machine_credit(Machine *machine, uint64_t rewrites);
/* Frees what `memo` has remembered. So does a change of module. */
void machine_clear_memo(Machine *machine);
/* Drops what a fault left unfinished. */
void machine_recover(Machine *machine);

/* For tests: optimise every program at once, or that and wait for its native code. */
typedef enum { HASTE_NONE, HASTE_OPTIMISE, HASTE_NATIVE } Haste;
void machine_hurry(Machine *machine, Haste haste);

/* A variable is a literal here; see store_leaf. */
typedef struct {
    Term variable, value;
} Assignment;

/* Forks. Without a scheduler the machine keeps no record of them. */

/* Each callback is made at a safe point, and may raise a fault. */
typedef struct {
    void *context;
    void (*heartbeat)(void *context);
    void (*forked)(void *context); /* just after each fork that is recorded; may be NULL */
    /* The result of a fork that left is needed. Waits for it, and returns it. */
    Term (*join)(void *context, uint32_t entry);
    void (*restart)(void *context); /* the reduction begins again, and its forks are forgotten */
    bool automatic;                 /* fork wherever it is safe, not only where a strategy says so */
} Scheduler;

/* In steps. */
typedef struct {
    uint64_t beat;  /* until the next heartbeat, though never less than some thousands */
    uint64_t grain; /* a call that takes this many is worth splitting; not 0 */
} Pace;

/* Call it before the first machine_enter. */
void machine_schedule(Machine *machine, Scheduler scheduler);
void machine_pace(Machine *machine, Pace pace);
/* Entries to routines, since the machine was made: a measure of work that never goes back. */
uint64_t machine_steps(const Machine *machine);

/* The scheduler's opinion of a place in a rule that forks. It starts as zeros. */
typedef struct Standing {
    double rests_until, losses;
} Standing;

/* A fork that has not been joined and has not left. It is good until the machine next reduces something. */
typedef struct {
    size_t number;
    uint64_t age; /* in steps */
    Standing *standing;
    const Term *operands; /* what its term shares with the rest of the reduction */
    size_t operand_count;
} ForkView;

/* Moves to the next younger fork, or from a zeroed view to the oldest. False if there is none. */
bool machine_next_fork(Machine *machine, ForkView *view);
Term machine_fork_term(Machine *machine, ForkView view);
/* Puts a join that names `entry` in the fork's place. Its operands must reach no suspension. */
void machine_fork_leaves(Machine *machine, ForkView view, uint32_t entry);
/* Hides the fork until it is twice as old. */
void machine_fork_stays(Machine *machine, ForkView view);

/* Machines that share a reduction must have the same. */
Speculations machine_failed_speculations(const Machine *machine);
/* Takes effect when a plan is next chosen. */
void machine_set_failed_speculations(Machine *machine, Speculations failed);
/* Readies the machine for what another forks from this term. */
void machine_prepare(Machine *machine, const Pattern *input, Speculations failed);
/* The normal form of another machine's fork. It may be called from a Scheduler's `join`. */
Term machine_run_fork(Machine *machine, Term term);

/* Stacks on which work can pause while the machine does something else. */
typedef struct Strand Strand;

/* NULL if there is no address space for one. */
Strand *strand_new(Machine *machine);
/* Begins `body`, or with NULL goes on from its stack_pause. Returns whether it has ended. Not from a strand. */
bool strand_run(Machine *machine, Strand *strand, void (*body)(void *), void *argument);
/* Frees all of the machine's, with whatever has paused on them. */
void strands_free(Machine *machine);
