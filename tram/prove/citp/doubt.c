#include "tram/prove/citp/doubt.h"

#include "tram/machine/watch.h"
#include "tram/prove/terms.h"
#include "tram/stepper/describe.h"
#include "tram/theory/primitive.h"
#include "tram/theory/value.h"

typedef struct {
    Goal goal;
    const Pattern *term;
    const char *doubt;
} Doubter;

static bool is_free_constructor(Goal goal, const Pattern *term)
{
    if (term->kind != PATTERN_APPLICATION || !term->declaration->attributes.constructor || term->symbol->theory)
        return false;
    EACH (member, goal.origin->closure)
        EACH (axiom, member->axioms)
            if (!axiom->transition && axiom->left->kind == PATTERN_APPLICATION &&
                axiom->left->declaration->notation.name == term->declaration->notation.name)
                return false;
    return true;
}

/* As `s(n)` and `0` are, whatever n is, unless there is an equation such as `s(p(N)) = N`. */
static bool are_apart(Goal goal, const Pattern *one, const Pattern *other)
{
    if (!is_free_constructor(goal, one) || !is_free_constructor(goal, other))
        return false;
    stack_check();
    for (size_t i = 0; one->symbol == other->symbol && i < one->count; i++)
        if (are_apart(goal, one->arguments[i], other->arguments[i]))
            return true;
    return one->symbol != other->symbol;
}

/* Whether the answer of a `:=` in the term is used as a value. `is_required` says that the term is a condition, or a
 * conjunct of one. */
static bool uses_match(const Pattern *term, bool is_required)
{
    if (!term)
        return false;
    stack_check();
    bool joins = is_standard(term, "_ and _") || is_standard(term, "_ /\\ _") || is_standard(term, "_ and-also _");
    for (size_t i = 0; i < term->count; i++)
        if (uses_match(term->arguments[i], is_required && joins))
            return true;
    return !is_required && symbol_has_role(term->symbol, ROLE_MATCH);
}

/* Otherwise a `:=` that fails only holds its equation back. */
static bool matches_matter(const Doubter *doubter)
{
    EACH (member, doubter->goal.module->closure)
        EACH (axiom, member->axioms)
            if (uses_match(axiom->right, false) || uses_match(axiom->condition, true))
                return true;
    return uses_match(doubter->term, false);
}

/* That two terms are the same, that a term has a sort, or that a state is reached, stays so for every value. That a
 * state is final, or that every run has some property, does not. */
static bool may_mislead(const Doubter *doubter, const Symbol *symbol, Term result)
{
    if (!symbol || !symbol->primitive || !primitive_is_test(symbol->primitive))
        return false;
    if (symbol_has_role(symbol, ROLE_MODEL_CHECK) || strstr(symbol->notation->name, "=>!"))
        return true;
    if (symbol_has_role(symbol, ROLE_MATCH))
        return result == TERM_FALSE && matches_matter(doubter);
    return result != (symbol_has_role(symbol, ROLE_UNEQUAL) ? TERM_FALSE : TERM_TRUE);
}

/* The last equations of `===` and `=/==` are defaults in all but name. */
static bool is_default(const Axiom *axiom)
{
    const Pattern *left = axiom->left;
    return axiom->otherwise ||
           (left->count == 2 && is_test(left->declaration) && !pattern_equal(left->arguments[0], left->arguments[1]));
}

static void see(void *context, const TraceEvent *event)
{
    Doubter *doubter = context;
    Store *store = machine_store(doubter->goal.library->machine);
    if (doubter->doubt || event->kind != TRACE_REWRITE)
        return;
    const Symbol *symbol = store_symbol(store, event->before);
    if (event->axiom ? !is_default(event->axiom) : !may_mislead(doubter, symbol, event->after))
        return;
    const Pattern *redex = value_export(store, &doubter->goal.library->names, event->before);
    bool searches = symbol_has_role(symbol, ROLE_SEARCH) || symbol_has_role(symbol, ROLE_MODEL_CHECK);
    const Pattern *subject = searches ? redex->arguments[0] : redex;
    if (!has_variable(subject) && !goal_has_unknown(doubter->goal, subject))
        return;
    bool compares = symbol_has_role(symbol, ROLE_EQUAL) || symbol_has_role(symbol, ROLE_UNEQUAL);
    if (compares && are_apart(doubter->goal, redex->arguments[0], redex->arguments[1]))
        return;
    const char *shown = describe_term(store->signature, term_of_pattern(subject));
    if (event->axiom && event->axiom->otherwise)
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
    Doubter doubter = {goal, .term = term};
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
