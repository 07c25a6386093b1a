#include "tram/machine/profile.h"

#include "tram/machine/probe.h"

#include <time.h>

typedef struct {
    Cost *own, *whole; /* for an equation, the second is its operator's; else they are one */
    bool counts;
} Mark;

struct Profile {
    Map costs; /* by axiom or declaration */
    VECTOR(Cost *) touched;
    Mark latest; /* zeroed while nothing is being charged */
    double since;
};

/* This clock is several times cheaper to read than the fine one. It moves every few milliseconds, so it samples. */
static double coarse_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void machine_profile(Machine *machine)
{
    if (!machine->profile)
        machine->profile = NEW_ARRAY(Profile, 1);
}

static void touch(Profile *profile, Cost *cost)
{
    if (!cost->touched)
        PUSH(profile->touched, cost);
    cost->touched = true;
}

static void pass_to(Profile *profile, const Mark *mark)
{
    double now = coarse_seconds();
    const Mark *latest = &profile->latest;
    if (latest->own && now != profile->since) {
        latest->own->seconds += now - profile->since;
        if (latest->whole != latest->own)
            latest->whole->seconds += now - profile->since;
    }
    profile->since = now;
    profile->latest = mark ? *mark : (Mark){0};
}

static void reach(Profile *profile, const Mark *mark)
{
    pass_to(profile, mark);
    touch(profile, mark->own);
    touch(profile, mark->whole);
    mark->own->count += mark->counts;
}

static Term service_mark(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)operands;
    reach(machine->profile, instruction->data);
    return TERM_NONE;
}

static Cost *cost_of(Profile *profile, const Axiom *axiom, const Declaration *declaration)
{
    const void *key = axiom ? (const void *)axiom : declaration;
    Cost *cost = map_get(&profile->costs, key);
    if (!cost)
        map_put(&profile->costs, key, cost = NEW(Cost, axiom, .declaration = declaration));
    return cost;
}

static Mark mark_of(Profile *profile, const Symbol *symbol, const Axiom *axiom, bool counts)
{
    const Declaration *widest = LAST(symbol->overloads).declaration;
    return (Mark){cost_of(profile, axiom, widest), cost_of(profile, NULL, widest), counts};
}

static void emit_mark(Compiler *compiler, const Symbol *symbol, const Axiom *axiom, bool counts)
{
    if (!compiler->plan->profiled || !compiler->reachable)
        return;
    Mark mark = mark_of(machine_of(compiler->plan->store)->profile, symbol, axiom, counts);
    emit_perform(compiler, service_mark, duplicate(&mark, sizeof mark), NULL, 0);
}

void emit_call_mark(Compiler *compiler, const Symbol *symbol)
{
    emit_mark(compiler, symbol, NULL, true);
}

void emit_rule_mark(Compiler *compiler, const Rule *rule, bool applies)
{
    emit_mark(compiler, rule->left->symbol, rule->axiom, applies);
}

void profile_transitions(Machine *machine)
{
    const Signature *signature = machine->store.signature;
    for (size_t id = SYMBOL_FALSE; machine->profile && id < signature->symbol_count; id++) {
        EACH (rule, plan_operator(machine->plan, signature->symbols[id])->transitions) {
            Cost *cost = mark_of(machine->profile, rule->left->symbol, rule->axiom, false).own;
            cost->searched = !rule->standard;
            touch(machine->profile, cost);
        }
    }
}

void profile_charge(Machine *machine, const Rule *transition, bool fires)
{
    Mark mark = mark_of(machine->profile, transition->left->symbol, transition->axiom, fires);
    reach(machine->profile, &mark);
}

void profile_begin(Machine *machine)
{
    if (!machine->profile)
        return;
    pass_to(machine->profile, NULL);
    EACH (cost, machine->profile->touched)
        cost->count = 0;
}

Costs machine_take_costs(Machine *machine)
{
    Profile *profile = machine->profile;
    Costs costs = {0};
    if (!profile)
        return costs;
    pass_to(profile, NULL);
    EACH (cost, profile->touched) {
        if (cost->count || cost->seconds > 0 || cost->searched)
            PUSH(costs, *cost);
        *cost = (Cost){cost->axiom, .declaration = cost->declaration};
    }
    profile->touched.count = 0;
    return costs;
}
