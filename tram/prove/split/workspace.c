#include "tram/prove/split/workspace.h"

#include "tram/machine/machine.h"
#include "tram/theory/value.h"

/* A case of a real protocol takes some thousands. */
enum { STEPS_PER_REDUCTION = 500 * 1000 };

Workspace *workspace_new(Goal goal, Caution *caution)
{
    Workspace *space = NEW(Workspace, goal, caution, .signature = goal.constants->signature);
    space->truth = workspace_share(space, goal_truth(goal, true));
    space->falsehood = workspace_share(space, goal_truth(goal, false));
    space->equality = workspace_connect(space, "_ = _", space->truth, space->truth)->symbol;
    return space;
}

static Name key_of(Workspace *space, const uintptr_t *words, size_t count)
{
    return name_of_bytes(&space->keys, (const char *)words, count * sizeof *words);
}

static const Pattern *enter(Workspace *space, Name key, const Pattern *term)
{
    map_put(&space->terms, key, term);
    map_put_number(&space->numbers, term, space->numbers.count + 1);
    return term;
}

static size_t number_of_literal(Workspace *space, const Pattern *literal)
{
    EACH (known, space->literals)
        if (pattern_equal(known, literal))
            return known_index;
    PUSH(space->literals, literal);
    return space->literals.count - 1;
}

static const Pattern *share_leaf(Workspace *space, const Pattern *leaf)
{
    uintptr_t words[] = {leaf->kind, leaf->sort, 0};
    if (leaf->kind == PATTERN_VARIABLE)
        words[2] = (uintptr_t)leaf->variable->name;
    else if (leaf->kind == PATTERN_LITERAL)
        words[2] = number_of_literal(space, leaf);
    Name key = key_of(space, words, LENGTH(words));
    const Pattern *known = map_get(&space->terms, key);
    if (known)
        return known;
    Pattern *copy = pattern_copy(leaf);
    copy->slot = SLOT_NONE;
    return enter(space, key, copy);
}

const Pattern *workspace_apply(Workspace *space, const Symbol *symbol, const Pattern *const *arguments)
{
    uintptr_t words[ARITY_LIMIT + 1];
    words[0] = (uintptr_t)symbol;
    if (symbol->arity)
        memcpy(words + 1, arguments, symbol->arity * sizeof *words);
    Name key = key_of(space, words, symbol->arity + 1);
    const Pattern *known = map_get(&space->terms, key);
    return known ? known : enter(space, key, pattern_apply(space->signature, symbol, arguments));
}

const Pattern *workspace_share(Workspace *space, const Pattern *term)
{
    if (term->kind != PATTERN_APPLICATION)
        return share_leaf(space, term);
    stack_check();
    const Pattern *arguments[ARITY_LIMIT];
    for (size_t i = 0; i < term->count; i++)
        arguments[i] = workspace_share(space, term->arguments[i]);
    return workspace_apply(space, term->symbol, arguments);
}

const Pattern *workspace_import(Workspace *space, const Pattern *term)
{
    return workspace_share(space, goal_import(space->goal, term));
}

const Pattern *workspace_connect(Workspace *space, const char *name, const Pattern *left, const Pattern *right)
{
    const Pattern *arguments[] = {left, right};
    return workspace_apply(space, goal_apply(space->goal, name, arguments)->symbol, arguments);
}

const Pattern *workspace_replace(Workspace *space, const Pattern *term, const Map *values)
{
    const Pattern *value = map_get(values, term);
    if (value || !term->count)
        return value ? value : term;
    stack_check();
    const Pattern *arguments[ARITY_LIMIT];
    for (size_t i = 0; i < term->count; i++)
        arguments[i] = workspace_replace(space, term->arguments[i], values);
    return workspace_apply(space, term->symbol, arguments);
}

const Pattern *workspace_reduce(Workspace *space, Goal goal, const Pattern *term)
{
    Machine *machine = goal.library->machine;
    space->reductions++;
    space->caution->nodes_seen = 0;
    machine_enter(machine, goal.module, MODE_REDUCE);
    bool outlined = false;
    Term result = machine_reduce_within(machine, term, STEPS_PER_REDUCTION, &outlined);
    if (term_is_truth(result))
        return result == TERM_TRUE ? space->truth : space->falsehood;
    if (!result) {
        space->endless++;
        return term;
    }
    const Pattern *normal = workspace_share(space, value_export(machine_store(machine), &goal.library->names, result));
    if (outlined)
        map_put(&space->outlines, normal, normal);
    return normal;
}

bool term_contains(const Pattern *term, const Pattern *part)
{
    if (term->count)
        stack_check();
    for (size_t i = 0; term != part && i < term->count; i++)
        if (term_contains(term->arguments[i], part))
            return true;
    return term == part;
}

size_t term_size(const Pattern *term)
{
    size_t size = 1;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        size += term_size(term->arguments[i]);
    return size;
}

bool term_set_add(TermSet *set, const Pattern *term)
{
    if (map_get(&set->members, term))
        return false;
    map_put(&set->members, term, term);
    PUSH(set->list, term);
    return true;
}

void term_set_add_all(TermSet *set, const Pattern *term)
{
    if (map_get(&set->members, term))
        return;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        term_set_add_all(set, term->arguments[i]);
    term_set_add(set, term);
}
