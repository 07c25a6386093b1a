/* Watching a reduction: each step is told to a watcher as it is taken.
 *
 * A watched reduction has a plan of its own, whose routines leave every rule to
 * this file. No other plan holds any of it, so watching costs nothing when off. */
#pragma once
#include "tram/machine/machine.h"
#include "tram/program/rule.h"

typedef VECTOR(Assignment) Assignments;

typedef enum {
    TRACE_REWRITE,
    TRACE_MATCH,     /* a left side has matched, and the condition comes next */
    TRACE_BINDING,   /* a `:=` in the condition has its term */
    TRACE_REFUSAL,   /* a part of the condition is not true */
    TRACE_TRANSITION /* one that a search or a `rewrite` takes */
} TraceEventKind;

typedef struct {
    TraceEventKind kind;
    unsigned depth;     /* the conditions under way around it */
    const Axiom *axiom; /* NULL for a primitive */
    Assignments assignments;
    Term before, after; /* of a binding, the pattern and the term; a refusal has only the value, in `after` */
    Term whole;         /* the input, or the innermost condition, after a rewrite; TERM_NONE unless asked for */
} TraceEvent;

typedef struct {
    void *context;
    void (*see)(void *context, const TraceEvent *event);
    bool whole, sees_transitions;
    bool sees_only_rewriter; /* the transitions that `rewrite` takes. The reduction then runs at full speed. */
} Watcher;

/* Holds for the reductions that follow. A watcher with no `see` ends it. */
void machine_watch(Machine *machine, Watcher watcher);
/* Tells the watcher, if there is one and it wants to know. */
void watch_transition(Machine *machine, const Rule *rule, const Term *slots, Term before, Term after);
/* The variables of the rule that have a value in `slots`. */
Assignments rule_assignments(const Rule *rule, const Term *slots);
