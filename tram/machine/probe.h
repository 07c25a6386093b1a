/* Probes: the code by which a plan is watched (watch.c) or profiled (profile.c), for the rest of the machine. */
#pragma once
#include "tram/machine/compiler.h"

/* A new plan for the machine's program. Its routines reduce all their own arguments. */
Plan *plan_watched(Machine *machine);
Term watch_force(Machine *machine, Term term);

/* In a watched plan, each of these stands in for the usual code. */

/* `observer` is as for service_observe, or NULL. */
Register emit_watched_argument(Compiler *compiler, Register argument, const Symbol *observer);
void emit_watched_try(Compiler *compiler, const Operator *callee, Expression *const *arguments, Expression *combined);
void emit_watched_primitive(Compiler *compiler, const Operator *callee, Expression *const *arguments);
const CompiledRule *compile_watched_rule(Plan *plan, const Rule *rule, size_t number);

/* Each emits nothing unless the plan is profiled. */
void emit_call_mark(Compiler *compiler, const Symbol *symbol);
/* `applies` is false where work on the rule only resumes, or may come to nothing. */
void emit_rule_mark(Compiler *compiler, const Rule *rule, bool applies);
/* An attempt at a reduction begins. What an abandoned one counted is dropped. */
void profile_begin(Machine *machine);
