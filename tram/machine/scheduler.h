/* What a scheduler needs of a machine, to send its forks to other machines and to run theirs.
 *
 * Without a scheduler the machine keeps no record of forks. fork.h has the machine's own side of them. */
#pragma once
#include "tram/machine/exchange.h"
#include "tram/program/speculation.h"

/* Each callback is made at a safe point, and may raise a fault. */
typedef struct {
    void *context;
    void (*heartbeat)(void *context);
    void (*forked)(void *context); /* just after each fork that is recorded; may be NULL */
    /* The result of a fork that left is needed. Waits for it, and returns it, or TERM_NONE if it is lost and the
     * machine is to reduce the fork itself. */
    Term (*join)(void *context, uint32_t fork_id);
    void (*restart)(void *context); /* the reduction begins again, and its forks are forgotten */
    Exchange *(*open_exchange)(void *context, DriverKind kind); /* may be NULL: see exchange_open */
    bool automatic; /* fork wherever it is safe, not only where a strategy says so */
    unsigned ranks; /* in the job */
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
/* False if the current plan has no forks. */
bool machine_makes_forks(const Machine *machine);

/* The scheduler's opinion of a place in a rule that forks. It starts as zeros. */
typedef struct Backoff {
    double rests_until, losses;
} Backoff;

/* A fork that has not been joined and has not left. It is good until the machine next reduces something. */
typedef struct {
    size_t number;
    uint64_t age; /* in steps */
    Backoff *backoff;
    const Term *operands; /* what its term shares with the rest of the reduction */
    size_t operand_count;
} ForkView;

/* Moves to the next younger fork, or from a zeroed view to the oldest. False if there is none. */
bool machine_next_fork(Machine *machine, ForkView *view);
Term machine_fork_term(Machine *machine, ForkView view);
/* Its join will then call the Scheduler's, with `fork_id`. Its operands must reach no suspension. */
void machine_fork_leaves(Machine *machine, ForkView view, uint32_t fork_id);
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
