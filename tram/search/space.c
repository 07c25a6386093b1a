#include "tram/search/space.h"

Lookup space_look_up(Space *space, Term term)
{
    Store *store = space->store;
    size_t suspensions = store->suspensions_seen;
    Lookup lookup = {.state = space->states.count, .hash = term_hash(store, term)};
    lookup.settled = store->suspensions_seen == suspensions;
    const Cell *cell = table_find(&space->numbers, store, term, lookup.hash);
    if (cell)
        lookup.state = (size_t)term_small(cell->arguments[CELL_VALUE]);
    return lookup;
}

void space_add(Space *space, Term term, Lookup lookup, size_t parent, const Axiom *transition)
{
    if (!lookup.settled) {
        term = term_snapshot(space->store, term);
        space->holds_suspensions = true;
    }
    Term number = term_of_small((int64_t)space->states.count);
    const Cell *cell = table_add(&space->numbers, space->store, term, lookup.hash, number);
    size_t depth = transition ? space->states.items[parent].depth + 1 : 0;
    PUSH(space->states, (State){.cell = cell, .parent = parent, .depth = depth, .transition = transition});
}

static Term stored_term(const Space *space, size_t state)
{
    return space->states.items[state].cell->arguments[CELL_KEY];
}

Term space_term(const Space *space, size_t state)
{
    return space->holds_suspensions ? term_snapshot(space->store, stored_term(space, state)) : stored_term(space, state);
}

Path space_path(const Space *space, size_t state)
{
    if (state >= space->states.count)
        return (Path){0};
    size_t count = space->states.items[state].depth + 1;
    Path path = {space->signature, {NEW_ARRAY(PathStep, count), count, count}};
    for (; count-- > 0; state = space->states.items[state].parent)
        path.steps.items[count] = (PathStep){state, stored_term(space, state), space->states.items[state].transition};
    return path;
}
