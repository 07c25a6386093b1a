/* One reduction with a constant n in place of a variable proves a goal for all n only if each of its steps would be
 * taken for any value. Some steps would not: `n == 0` is false merely because n is not spelt `0`, and `f(n)` passes
 * over `eq f(0) = ...` for the same reason. So the reduction is watched.
 *
 * If it met a test such as `n == 0`, or a condition that stayed neither true nor false, the goal is proved twice more:
 * in a goal that says the test is true, and in one that says it is false. If it passed over an equation that some
 * value would have matched, there is no proof. */
#include "tram/prove/cases.h"

#include "tram/machine/watch.h"
#include "tram/program/program.h"
#include "tram/prove/doubt.h"
#include "tram/prove/terms.h"
#include "tram/term/literal.h"
#include "tram/theory/value.h"

/* Work is counted in the nodes of the terms that are looked at, so the bound is the same on every machine. */
enum { WORK_LIMIT = 100 * 1000, WORK_PER_CASE = 200 };

typedef struct {
    const Pattern *claim;
    const Hazards *hazards;
    size_t work;

    /* Of the reduction under way. */
    Goal goal;
    const Pattern *open_test; /* the first that the unknowns leave open, or NULL */
} Prover;

static _Noreturn void give_up(void)
{
    fault_raise(FAULT_ENOUGH);
}

static void spend(Prover *prover, size_t work)
{
    prover->work += work;
    if (prover->work > WORK_LIMIT)
        give_up();
}

static const Pattern *pattern_seen(const Prover *prover, Term term)
{
    return value_export(machine_store(prover->goal.library->machine), &prover->goal.library->names, term);
}

/* A variable that stands for itself is an unknown too, and so is a term that the module leaves unspecified. */
static size_t count_unknowns(Prover *prover, const Pattern *term, bool only_variables)
{
    stack_check();
    bool is_large = term->kind == PATTERN_LITERAL && !term_is_small(term->literal);
    spend(prover, is_large ? 1 + term_literal(term->literal)->length : 1);
    if (term->kind == PATTERN_VARIABLE)
        return 1;
    size_t count = !only_variables && (goal_is_unknown(prover->goal, term) || is_unspecified(prover->hazards, term));
    for (size_t i = 0; i < term->count; i++)
        count += count_unknowns(prover, term->arguments[i], only_variables);
    return count;
}

static bool has_unknown(Prover *prover, const Pattern *term)
{
    return count_unknowns(prover, term, false) > 0;
}

/* Equations that were passed over. */

typedef enum { MATCH_NEVER, MATCH_SOMETIMES, MATCH_ALWAYS } Chance;

/* Whether the term has this operator on top whatever the unknowns are. */
static bool keeps_its_top(const Prover *prover, const Pattern *term)
{
    if (!term->count || term->symbol->primitive)
        return false;
    if (prover->goal.module->signature->sorts.items[term->sort].hidden)
        return true;
    return !term->symbol->behavioural && operator_only_builds(goal_operator(prover->goal, term->symbol));
}

static Chance chance_unless_known(Prover *prover, const Pattern *term)
{
    return has_unknown(prover, term) ? MATCH_SOMETIMES : MATCH_NEVER;
}

/* For which values of the unknowns the left side of an equation matches the term. It errs towards MATCH_SOMETIMES. */
static Chance chance_of_match(Prover *prover, const Pattern *left, const Pattern *term, Map *bound)
{
    stack_check();
    if (left->kind == PATTERN_VARIABLE) {
        const Pattern *earlier = map_get(bound, left->variable);
        map_put(bound, left->variable, term);
        if (earlier && !pattern_equal(earlier, term))
            return has_unknown(prover, earlier) ? MATCH_SOMETIMES : chance_unless_known(prover, term);
        bool fits = sort_at_most(prover->goal.module->signature, term->sort, left->sort);
        return fits ? MATCH_ALWAYS : chance_unless_known(prover, term);
    }
    if (!left->count && pattern_equal(left, term))
        return MATCH_ALWAYS;
    if (left->symbol && symbol_has_theory(left->symbol))
        return chance_unless_known(prover, term);
    if (!left->count || left->symbol != term->symbol)
        return keeps_its_top(prover, term) ? MATCH_NEVER : chance_unless_known(prover, term);
    Chance least = MATCH_ALWAYS;
    for (size_t i = 0; i < left->count; i++) {
        Chance chance = chance_of_match(prover, left->arguments[i], term->arguments[i], bound);
        least = chance < least ? chance : least;
    }
    return least;
}

/* An earlier equation that always matches was refused by its condition, which is watched in its turn. The equations of
 * cases mention the unknowns themselves, and so apply to no other value. */
static void check_earlier_equations(Prover *prover, const Axiom *applied, const Pattern *redex)
{
    /* It would give way to any equation that an importing module or a passage adds. */
    if (applied->otherwise)
        give_up();
    if (!redex->symbol || redex->symbol->primitive)
        return;
    EACH (rule, goal_operator(prover->goal, redex->symbol)->rules) {
        if (rule->axiom == applied)
            return;
        bool is_assumption = !rule->axiom->place.source;
        if (!is_assumption && chance_of_match(prover, rule->left, redex, &(Map){0}) == MATCH_SOMETIMES)
            give_up();
    }
}

/* Tests that were left open. */

static bool is_comparison(const Pattern *test)
{
    return is_standard(test, "_ == _") || is_standard(test, "_ =/= _");
}

static void note_open_test(Prover *prover, const Pattern *test)
{
    /* An equation cannot speak of one value of a variable. */
    if (count_unknowns(prover, test, true))
        give_up();
    if (!prover->open_test)
        prover->open_test = test;
}

static void see_primitive(Prover *prover, const Pattern *call, Term result)
{
    if (!call->symbol->primitive || !primitive_is_test(call->symbol->primitive))
        return;
    /* That two terms are the same, or that a term has a sort, stays so for every value. */
    if (result == (symbol_has_role(call->symbol, ROLE_UNEQUAL) ? TERM_FALSE : TERM_TRUE))
        return;
    if (!is_comparison(call))
        give_up();
    note_open_test(prover, call);
}

static void see(void *context, const TraceEvent *sight)
{
    Prover *prover = context;
    spend(prover, 1);
    if (sight->kind == TRACE_MATCH)
        return;
    const Pattern *term = pattern_seen(prover, sight->kind == TRACE_REWRITE ? sight->before : sight->after);
    if (!has_unknown(prover, term))
        return;
    if (sight->kind == TRACE_REFUSAL)
        note_open_test(prover, term);
    else if (sight->kind == TRACE_REWRITE && sight->axiom)
        check_earlier_equations(prover, sight->axiom, term);
    else if (sight->kind == TRACE_REWRITE)
        see_primitive(prover, term, sight->after);
    else if (term_symbol(sight->before) != SYMBOL_VARIABLE)
        give_up();
}

/* Cases. */

/* That the test holds or does not. To say that `a == b` does also settles `b == a`, `a =/= b` and `b =/= a`. */
static Goal case_of(Goal goal, const Pattern *test, bool truth)
{
    if (!is_comparison(test))
        return goal_assume_equal(goal, test, goal_truth(goal, truth));
    for (int first = 0; first < 2; first++) {
        const Pattern *sides[] = {test->arguments[first], test->arguments[1 - first]};
        goal = goal_assume_equal(goal, goal_apply(goal, "_ == _", sides), goal_truth(goal, truth));
        goal = goal_assume_equal(goal, goal_apply(goal, "_ =/= _", sides), goal_truth(goal, !truth));
    }
    return goal;
}

static void prove_in(Prover *prover, Goal goal)
{
    Machine *machine = goal.library->machine;
    stack_check();
    spend(prover, WORK_PER_CASE);
    prover->goal = goal;
    prover->open_test = NULL;
    machine_enter(machine, goal.module, MODE_REDUCE);
    if (machine_reduce(machine, goal_import(goal, prover->claim)) != TERM_TRUE)
        give_up();
    const Pattern *test = prover->open_test;
    if (!test)
        return;
    prove_in(prover, case_of(goal, test, true));
    prove_in(prover, case_of(goal, test, false));
}

static void prove(void *argument)
{
    Prover *prover = argument;
    prove_in(prover, prover->goal);
}

bool holds_in_all_cases(Goal goal, const Pattern *claim)
{
    Library *library = goal.library;
    Prover prover = {claim, hazards_of(goal), .goal = goal};
    machine_watch(library->machine, (Watcher){.context = &prover, .see = see});
    Fault fault = fault_catch(prove, &prover);
    machine_watch(library->machine, (Watcher){0});
    if (fault == FAULT_ENOUGH || fault == FAULT_DEPTH)
        machine_recover(library->machine);
    else if (fault)
        fault_raise(fault);
    return !fault;
}
