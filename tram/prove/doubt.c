#include "tram/prove/doubt.h"

#include "tram/machine/watch.h"
#include "tram/program/hazard.h"
#include "tram/program/program.h"
#include "tram/prove/terms.h"
#include "tram/stepper/describe.h"
#include "tram/theory/value.h"

/* Hazards. */

/* An equation that is an exception to an earlier default is never reached, so it counts as one too. */
static void find_defaults(const Signature *signature, Rules rules, Map *defaults)
{
    EACH (rule, rules) {
        const Axiom *axiom = rule->axiom;
        bool is_default = axiom->otherwise;
        for (size_t i = 0; !is_default && !rule->standard && i < rule_index; i++) {
            const Axiom *earlier = rules.items[i]->axiom;
            is_default = is_exception(signature, earlier, axiom) ||
                         (map_get(defaults, earlier) && is_exception(signature, axiom, earlier));
        }
        if (is_default)
            map_put(defaults, axiom, axiom);
    }
}

static void find_generated(const Module *module, Map *generated)
{
    const Signature *signature = module->signature;
    Map results = {0};
    Sorts constructed = {0};
    EACH (member, module->closure) {
        EACH (declaration, member->declarations) {
            if (declaration->attributes.constructor && !map_get(&results, declaration->result)) {
                map_put(&results, declaration->result, declaration);
                PUSH(constructed, declaration->result);
            }
        }
    }
    EACH (info, signature->sorts) {
        bool is_generated = info.sort && info.sort->owner->standard;
        for (size_t i = 0; info.sort && !is_generated && i < constructed.count; i++)
            is_generated = sort_at_most(signature, signature_sort(signature, constructed.items[i]), (SortId)info_index);
        if (is_generated)
            map_put(generated, info.sort, info.sort);
    }
}

const Hazards *hazards_of(Goal goal)
{
    Module *module = goal.origin;
    Hazards *hazards = NEW(Hazards, .has_tests = module_has_test(module));
    find_generated(module, &hazards->generated);
    Equations candidates = possible_defaults(module);
    Map done = {0};
    EACH (candidate, candidates) {
        const Symbol *symbol = signature_symbol(module->signature, candidate->left->declaration);
        if (map_get(&done, symbol))
            continue;
        map_put(&done, symbol, symbol);
        machine_enter(goal.library->machine, goal.module, MODE_REDUCE);
        find_defaults(module->signature, goal_operator(goal, symbol)->rules, &hazards->defaults);
    }
    return hazards;
}

bool is_unspecified(const Hazards *hazards, const Pattern *term)
{
    if (term->kind != PATTERN_APPLICATION)
        return false;
    const Declaration *declaration = term->declaration;
    if (declaration->attributes.constructor || declaration->owner->standard)
        return false;
    return declaration->owner->theory || map_get(&hazards->generated, declaration->result);
}

/* Doubts. */

typedef struct {
    const Hazards *hazards;
    Goal goal;
    const Pattern *term;
    Patterns variables; /* of that term */
    bool is_held_up;    /* some condition has waited for an unknown */
    const char *doubt;
} Doubter;

/* Other variables than the term's own belong to a pattern. Unless the part `is_reduced`, an operator that has
 * equations may yet give a value. */
static bool has_unknown(const Doubter *doubter, const Pattern *part, bool is_reduced)
{
    stack_check();
    for (size_t i = 0; i < part->count; i++)
        if (has_unknown(doubter, part->arguments[i], is_reduced))
            return true;
    if (part->kind == PATTERN_VARIABLE)
        return variable_is_constant(part->variable) || is_listed_variable(doubter->variables, part);
    if (goal_is_unknown(doubter->goal, part))
        return true;
    return is_unspecified(doubter->hazards, part) && (is_reduced || goal_operator(doubter->goal, part->symbol)->inert);
}

static bool has_unknown_argument(const Doubter *doubter, const Pattern *redex)
{
    const Operator *callee = goal_operator(doubter->goal, redex->symbol);
    for (unsigned i = 0; i < redex->count; i++)
        if (has_unknown(doubter, redex->arguments[i], operator_reduces_first(callee, i)))
            return true;
    return false;
}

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

static bool searches(const Symbol *symbol)
{
    return symbol_has_role(symbol, ROLE_SEARCH) || symbol_has_role(symbol, ROLE_MODEL_CHECK);
}

/* That two terms are the same, that a term has a sort, or that a state is reached, stays so for every value. That a
 * state is final, or that every run has some property, does not. */
static bool may_mislead(const Doubter *doubter, const Symbol *symbol, Term result)
{
    if (symbol_has_role(symbol, ROLE_MODEL_CHECK) || strstr(symbol->notation->name, "=>!"))
        return true;
    if (symbol_has_role(symbol, ROLE_MATCH))
        return result == TERM_FALSE && matches_matter(doubter);
    return result != (symbol_has_role(symbol, ROLE_UNEQUAL) ? TERM_FALSE : TERM_TRUE);
}

static const char *shown(const Doubter *doubter, const Pattern *term)
{
    return describe_term(doubter->goal.module->signature, term_of_pattern(term));
}

static const Pattern *pattern_seen(const Doubter *doubter, Term term)
{
    Library *library = doubter->goal.library;
    return value_export(machine_store(library->machine), &library->names, term);
}

/* `a =(*,*)=>* X` and `X := a` are true since they choose a value for X, which was meant to stand for every one. */
static const char *doubt_of_choice(const Doubter *doubter, const Pattern *redex)
{
    Patterns chosen = {0};
    if (symbol_has_role(redex->symbol, ROLE_MATCH))
        collect_variables(redex->arguments[0], &chosen);
    for (size_t i = 1; symbol_has_role(redex->symbol, ROLE_SEARCH) && i < redex->count; i++)
        collect_variables(redex->arguments[i], &chosen);
    EACH (variable, chosen)
        if (is_listed_variable(doubter->variables, variable))
            return format_string("that %s holds for every %s, and not only for some", shown(doubter, redex),
                                 variable->variable->name);
    return NULL;
}

static const char *doubt_of_test(const Doubter *doubter, const Symbol *symbol, const TraceEvent *event)
{
    bool chooses = symbol_has_role(symbol, ROLE_SEARCH) || symbol_has_role(symbol, ROLE_MATCH);
    const char *choice =
        chooses && event->after == TERM_TRUE ? doubt_of_choice(doubter, pattern_seen(doubter, event->before)) : NULL;
    if (choice || (!event->axiom && !may_mislead(doubter, symbol, event->after)))
        return choice;
    const Pattern *redex = pattern_seen(doubter, event->before);
    if (!has_unknown_argument(doubter, redex) && !(searches(symbol) && doubter->is_held_up))
        return NULL;
    if (searches(symbol))
        return format_string("that a search from %s misses no transition", shown(doubter, redex->arguments[0]));
    bool compares = symbol_has_role(symbol, ROLE_EQUAL) || symbol_has_role(symbol, ROLE_UNEQUAL);
    if (compares && are_apart(doubter->goal, redex->arguments[0], redex->arguments[1]))
        return NULL;
    return format_string("that %s is %s for all values", shown(doubter, redex),
                         shown(doubter, pattern_seen(doubter, event->after)));
}

static const char *doubt_of_default(const Doubter *doubter, const TraceEvent *event)
{
    const Pattern *redex = pattern_seen(doubter, event->before);
    if (!doubter->is_held_up && !has_unknown_argument(doubter, redex))
        return NULL;
    if (event->axiom->otherwise)
        return format_string("that only an 'owise' equation applies to %s", shown(doubter, redex));
    return format_string("that no earlier equation applies to %s", shown(doubter, redex));
}

/* The last equations of `===` and `=/==` answer for two terms that are not written alike. */
static bool answers_test(const Axiom *axiom)
{
    const Pattern *left = axiom->left;
    return left->count == 2 && is_test(left->declaration) && !pattern_equal(left->arguments[0], left->arguments[1]);
}

static void see(void *context, const TraceEvent *event)
{
    Doubter *doubter = context;
    if (event->kind == TRACE_REFUSAL && event->after != TERM_FALSE && !doubter->is_held_up)
        doubter->is_held_up = has_unknown(doubter, pattern_seen(doubter, event->after), true);
    if (doubter->doubt || event->kind != TRACE_REWRITE)
        return;
    const Symbol *symbol = store_symbol(machine_store(doubter->goal.library->machine), event->before);
    const Axiom *axiom = event->axiom;
    if (axiom && (axiom->otherwise || map_get(&doubter->hazards->defaults, axiom)))
        doubter->doubt = doubt_of_default(doubter, event);
    else if (axiom ? answers_test(axiom) : symbol && symbol->primitive && primitive_is_test(symbol->primitive))
        doubter->doubt = doubt_of_test(doubter, symbol, event);
}

static bool may_doubt(const Hazards *hazards, Goal goal, const Pattern *term)
{
    EACH (assumption, goal.assumptions)
        if (axiom_has_test(assumption))
            return true;
    return hazards->has_tests || hazards->defaults.count || has_test(term);
}

const char *doubt_of(const Hazards *hazards, Goal goal, const Pattern *term, Mode mode)
{
    if (!may_doubt(hazards, goal, term))
        return NULL;
    Machine *machine = goal.library->machine;
    Doubter doubter = {hazards, goal, .term = term};
    collect_variables(term, &doubter.variables);
    machine_enter(machine, goal.module, mode);
    machine_clear_memo(machine);
    machine_watch(machine, (Watcher){.context = &doubter, .see = see});
    machine_reduce(machine, goal_import(goal, term));
    machine_watch(machine, (Watcher){0});
    return doubter.doubt;
}
