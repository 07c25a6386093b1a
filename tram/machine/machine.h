/* The machine: reduces terms by a module's equations, in the interpreter or in native code.
 *
 * Every call but machine_free is made inside stack_run, and may raise a fault.
 * A term that a call returns stays where it is until the machine next reduces something. */
#pragma once
#include "tram/program/mode.h"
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
/* The same, by a careful plan. TERM_NONE if that takes more than about so many calls, or runs out of stack.
 * Unless `outlined` is NULL, a very wide formula comes back as the `xor` of its atoms, and that is then set. */
Term machine_reduce_within(Machine *machine, const Pattern *input, uint64_t steps, bool *outlined);
/* The same from within a reduction, for a term that a primitive has come up with. */
Term machine_reduce_supplied(Machine *machine, const Pattern *term);
/* Since the machine was made. */
uint64_t machine_rewrites(const Machine *machine);
/* Adds rewrites that other ranks did for this one. */
void machine_credit(Machine *machine, uint64_t rewrites);
/* Frees what `memo` has remembered. So does a change of module. */
void machine_clear_memo(Machine *machine);
/* What the work that has just run out of memory says of that, for the end of the message. It may be empty. */
const char *machine_remark(const Machine *machine);
/* Drops what a fault left unfinished. */
void machine_recover(Machine *machine);

/* For tests: optimise no program, or every one at once, or that and wait for its native code. */
typedef enum { FORCED_NONE, FORCED_CAREFUL, FORCED_OPTIMISED, FORCED_NATIVE } ForcedTier;
void machine_force_tier(Machine *machine, ForcedTier forced_tier);

/* A variable is a literal here; see store_leaf. */
typedef struct {
    Term variable, value;
} Assignment;
