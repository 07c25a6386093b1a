#include "tram/prove/goal.h"

#include "tram/elaborate/layer.h"
#include "tram/machine/machine.h"
#include "tram/program/program.h"
#include "tram/prove/terms.h"
#include "tram/theory/value.h"

/* Even with no constant there is a layer for them, since that is where the rules of assumptions are shared. */
Goal goal_of(Library *library, Module *module)
{
    Module *layer = layer_with_constants(module, library->host, NULL, 0);
    return (Goal){library, .origin = module, .constants = layer, .module = layer};
}

static bool is_taken(Goal goal, Name name, const Variable *earlier, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (earlier[i].name == name)
            return true;
    for (const Signature *signature = goal.module->signature; signature; signature = signature->base)
        if (map_get(&signature->by_name, name))
            return true;
    return false;
}

Goal goal_with_constants(Goal goal, const Variable *variables, size_t count, const Pattern **constants)
{
    if (!count)
        return goal;
    Variable *fresh = duplicate(variables, count * sizeof *variables);
    for (size_t i = 0; i < count; i++)
        while (is_taken(goal, fresh[i].name, fresh, i))
            fresh[i].name = name_of(&goal.library->names, format_string("%s'", fresh[i].name));
    goal.constants = layer_with_constants(goal.constants, goal.library->host, fresh, count);
    goal = goal_assume_only(goal, goal.assumptions);
    EACH (declaration, goal.constants->declarations)
        constants[declaration_index] = pattern_apply_declared(goal.module->signature, declaration, NULL);
    return goal;
}

bool goal_is_unknown(Goal goal, const Pattern *term)
{
    if (term->kind != PATTERN_APPLICATION || term->count)
        return false;
    for (const Module *layer = goal.constants; layer != goal.origin; layer = layer->base)
        if (term->declaration->owner == layer)
            return true;
    return false;
}

bool goal_has_unknown(Goal goal, const Pattern *term)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (goal_has_unknown(goal, term->arguments[i]))
            return true;
    return goal_is_unknown(goal, term);
}

/* A program shares the rule of a `cached` axiom by the address of its left side, which the import makes unique. */
const Axiom *assumption_of(Goal goal, Axiom axiom)
{
    axiom.left = goal_import(goal, axiom.left);
    axiom.right = goal_import(goal, axiom.right);
    axiom.condition = goal_import(goal, axiom.condition);
    axiom.cached = true;
    Patterns variables = {0};
    collect_variables(axiom.left, &variables);
    collect_variables(axiom.condition, &variables);
    axiom.executable &= variables.count <= RULE_SLOT_LIMIT;
    axiom.executable &=
        axiom.left->kind == PATTERN_APPLICATION && (axiom.proved_for || !axiom_unbound_variable(&axiom));
    return duplicate(&axiom, sizeof axiom);
}

Goal goal_assume_only(Goal goal, Assumptions assumptions)
{
    goal.module = goal.constants;
    goal.assumptions = assumptions;
    DETACH(goal.assumptions);
    if (!assumptions.count)
        return goal;
    goal.module = layer_with_constants(goal.constants, goal.library->host, NULL, 0);
    goal.module->axioms.items = assumptions.items;
    goal.module->axioms.count = goal.module->axioms.capacity = assumptions.count;
    return goal;
}

Goal goal_assume(Goal goal, const Axiom *assumption)
{
    size_t count = goal.assumptions.count + 1;
    Assumptions all = {NEW_ARRAY(const Axiom *, count), .capacity = count};
    PUSH(all, assumption);
    EACH (earlier, goal.assumptions)
        PUSH(all, earlier);
    return goal_assume_only(goal, all);
}

Goal goal_assume_equal(Goal goal, const Pattern *left, const Pattern *right)
{
    return goal_assume(goal, assumption_of(goal, (Axiom){left, right, .executable = true}));
}

const Pattern *goal_import(Goal goal, const Pattern *term)
{
    return signature_import(goal.module->signature, term);
}

/* The lowest signature has the standard modules, and those declare before any of the user's do. */
static const Symbol *standard_symbol(Goal goal, const char *name)
{
    const Signature *signature = goal.module->signature;
    while (signature->base)
        signature = signature->base;
    const Symbols *namesakes = map_get(&signature->by_name, name_of(&goal.library->names, name));
    for (size_t i = 0; namesakes && i < namesakes->count; i++)
        EACH (overload, namesakes->items[i]->overloads)
            if (overload.declaration->owner->standard)
                return namesakes->items[i];
    return NULL;
}

const Pattern *goal_apply(Goal goal, const char *name, const Pattern *const *arguments)
{
    const Symbol *symbol = standard_symbol(goal, name);
    return symbol ? pattern_apply(goal.module->signature, symbol, arguments) : NULL;
}

const Pattern *goal_truth(Goal goal, bool truth)
{
    return goal_apply(goal, truth ? "true" : "false", NULL);
}

bool goal_has_connectives(Goal goal)
{
    return standard_symbol(goal, "_ = _") && standard_symbol(goal, "_ implies _");
}

const Operator *goal_operator(Goal goal, const Symbol *symbol)
{
    return program_operator(program_of(goal.module, MODE_REDUCE), machine_store(goal.library->machine), symbol);
}

const Pattern *goal_rewrite(Goal goal, const Pattern *term, Mode mode)
{
    Machine *machine = goal.library->machine;
    machine_enter(machine, goal.module, mode);
    Term result = machine_reduce(machine, goal_import(goal, term));
    const Pattern *normal = value_export(machine_store(machine), &goal.library->names, result);
    Patterns variables = {0};
    collect_variables(term, &variables);
    return variables.count ? substitute(goal.module->signature, normal, (Substitution){variables, variables}) : normal;
}

const Pattern *goal_reduce(Goal goal, const Pattern *term)
{
    return goal_rewrite(goal, term, MODE_REDUCE);
}

bool goal_equal(Goal goal, const Pattern *one, const Pattern *other)
{
    machine_enter(goal.library->machine, goal.module, MODE_REDUCE);
    Store *store = machine_store(goal.library->machine);
    return term_equal(store, value_import(store, goal_import(goal, one)),
                      value_import(store, goal_import(goal, other)));
}

const Axiom *goal_absurdity(Goal goal)
{
    EACH (axiom, goal.assumptions)
        if (axiom_is_absurd(axiom) && (!axiom->condition || is_truth(goal_reduce(goal, axiom->condition), true)))
            return axiom;
    return NULL;
}
