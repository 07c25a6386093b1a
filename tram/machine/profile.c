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
    const Mark *latest;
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
    const Mark *latest = profile->latest;
    if (latest && now != profile->since) {
        latest->own->seconds += now - profile->since;
        if (latest->whole != latest->own)
            latest->whole->seconds += now - profile->since;
    }
    profile->since = now;
    profile->latest = mark;
}

static Term service_mark(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)operands;
    const Mark *mark = instruction->data;
    pass_to(machine->profile, mark);
    touch(machine->profile, mark->own);
    touch(machine->profile, mark->whole);
    mark->own->count += mark->counts;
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

static void emit_mark(Compiler *compiler, const Symbol *symbol, const Axiom *axiom, bool counts)
{
    if (!compiler->plan->profiled || !compiler->reachable)
        return;
    Profile *profile = machine_of(compiler->plan->store)->profile;
    const Declaration *widest = LAST(symbol->overloads).declaration;
    Mark *mark = NEW(Mark, cost_of(profile, axiom, widest), cost_of(profile, NULL, widest), counts);
    emit_perform(compiler, service_mark, mark, NULL, 0);
}

void emit_call_mark(Compiler *compiler, const Symbol *symbol)
{
    emit_mark(compiler, symbol, NULL, true);
}

void emit_rule_mark(Compiler *compiler, const Rule *rule, bool applies)
{
    emit_mark(compiler, rule->left->symbol, rule->axiom, applies);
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
        if (cost->count || cost->seconds > 0)
            PUSH(costs, *cost);
        *cost = (Cost){cost->axiom, .declaration = cost->declaration};
    }
    profile->touched.count = 0;
    return costs;
}
