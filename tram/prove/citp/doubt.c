#include "tram/prove/citp/doubt.h"

#include "tram/machine/watch.h"
#include "tram/prove/terms.h"
#include "tram/stepper/describe.h"
#include "tram/theory/primitive.h"
#include "tram/theory/value.h"

static bool has_test(const Pattern *term)
{
    if (!term || term->kind != PATTERN_APPLICATION)
        return false;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (has_test(term->arguments[i]))
            return true;
    return term->symbol->primitive && primitive_is_test(term->symbol->primitive);
}

bool axiom_has_test(const Axiom *axiom)
{
    return axiom->otherwise || has_test(axiom->right) || has_test(axiom->condition);
}

typedef struct {
    Goal goal;
    const char *doubt;
} Doubter;

static bool is_free_constructor(const Pattern *term)
{
    return term->kind == PATTERN_APPLICATION && term->declaration->attributes.constructor && !term->symbol->theory;
}

/* As `s(n)` and `0` are, whatever n is. */
static bool are_apart(const Pattern *one, const Pattern *other)
{
    if (!is_free_constructor(one) || !is_free_constructor(other))
        return false;
    stack_check();
    for (size_t i = 0; one->symbol == other->symbol && i < one->count; i++)
        if (are_apart(one->arguments[i], other->arguments[i]))
            return true;
    return one->symbol != other->symbol;
}

/* That two terms are the same, that a term has a sort, or that a state is reached, stays so for every value. A `:=`
 * that fails only holds its equation back. */
static bool may_mislead(const Symbol *symbol, Term result)
{
    return symbol && symbol->primitive && primitive_is_test(symbol->primitive) &&
           !symbol_has_role(symbol, ROLE_MATCH) &&
           result != (symbol_has_role(symbol, ROLE_UNEQUAL) ? TERM_FALSE : TERM_TRUE);
}

static void see(void *context, const TraceEvent *event)
{
    Doubter *doubter = context;
    Store *store = machine_store(doubter->goal.library->machine);
    if (doubter->doubt || event->kind != TRACE_REWRITE)
        return;
    const Symbol *symbol = store_symbol(store, event->before);
    if (event->axiom ? !event->axiom->otherwise : !may_mislead(symbol, event->after))
        return;
    const Pattern *redex = value_export(store, &doubter->goal.library->names, event->before);
    bool searches = symbol_has_role(symbol, ROLE_SEARCH);
    const Pattern *subject = searches ? redex->arguments[0] : redex;
    if (!has_variable(subject) && !goal_has_unknown(doubter->goal, subject))
        return;
    bool compares = symbol_has_role(symbol, ROLE_EQUAL) || symbol_has_role(symbol, ROLE_UNEQUAL);
    if (compares && are_apart(redex->arguments[0], redex->arguments[1]))
        return;
    const char *shown = describe_term(store->signature, term_of_pattern(subject));
    if (event->axiom)
        doubter->doubt = format_string("that only an 'owise' equation applies to %s", shown);
    else if (searches)
        doubter->doubt = format_string("that a search from %s misses no transition", shown);
    else
        doubter->doubt =
            format_string("that %s is %s for all values", shown, describe_term(store->signature, event->after));
}

static bool may_doubt(const Proof *proof, Goal goal, const Pattern *term)
{
    bool has_tests = proof->has_tests || has_test(term);
    bool has_constants = goal.constants->base != goal.origin;
    for (size_t i = 0; !has_tests && i < goal.assumptions.count; i++)
        has_tests = axiom_has_test(goal.assumptions.items[i]);
    return has_tests && (has_constants || has_variable(term));
}

const char *doubt_of(const Proof *proof, Goal goal, const Pattern *term, Mode mode)
{
    if (!may_doubt(proof, goal, term))
        return NULL;
    Machine *machine = goal.library->machine;
    Doubter doubter = {.goal = goal};
    machine_enter(machine, goal.module, mode);
    machine_clear_memo(machine);
    machine_watch(machine, (Watcher){.context = &doubter, .see = see});
    machine_reduce(machine, goal_import(goal, term));
    machine_watch(machine, (Watcher){0});
    return doubter.doubt;
}

void note_doubt(const Proof *proof, Goal goal, const Pattern *term, Mode mode, Subgoal *trusting)
{
    if (term)
        subgoal_trust(trusting, (Trust){proof->place, doubt_of(proof, goal, term, mode)});
}
