/* Linda (Gelernter, 1985): processes that coordinate only through bags of terms. docs/linda.md has the language.
 *
 * A process is a term, and a step of it is a pure reduction that gives an action and a term to go on with. To run one:
 *
 *     const Linda *linda = linda_lower(module, input, audience);
 *     machine_enter(machine, linda->module, MODE_EXECUTE);
 *     const Pattern *answer = linda_restore(linda, store, machine_reduce(machine, linda->input));
 *
 * Invariant: every rank lowers a module in the same way, so the lowered symbols mean the same to all. */
#pragma once
#include "tram/machine/machine.h"

/* Who is told of a run. */
typedef struct {
    const TramHost *host;
    Place place;   /* of the command's term, or nowhere */
    Text *trace;   /* gets a line for each action; may be NULL */
    bool observes; /* the host gets the events that it has asked for */
} LindaAudience;

typedef struct {
    Module *module;
    const Pattern *input;
} Linda;

/* Lets the machine take part in the runs that other ranks lead. */
void linda_attach(Machine *machine);

/* Whether `exec` is to run the term as a process. */
bool linda_runs(const Signature *signature, const Pattern *input);
/* Whether the axiom uses LINDA on its right or in its condition. Its variables may then be formals. */
bool linda_in_axiom(const Signature *signature, const Axiom *axiom);
/* For such an axiom: false, after a report, if a formal or an action stands where none can. */
bool linda_check_axiom(const TramHost *host, const Signature *signature, const Axiom *axiom);

/* A module whose reduction of `input` is a run of that process. NULL, after a report, if there is a mistake. */
const Linda *linda_lower(Module *module, const Pattern *input, LindaAudience audience);
/* A term of the lowered module, as one of the original. */
const Pattern *linda_restore(const Linda *linda, Store *store, Term term);
