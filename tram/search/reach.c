#include "tram/search/reach.h"
#include "tram/search/space.h"
#include "tram/search/successors.h"

typedef struct {
    Matcher *matcher;
    const CompiledPattern *pattern;
    const Continuation *next;
    Space space;
} Reaching;

/* Returns whether a match was accepted. */
static bool visit(Reaching *reaching, Term term)
{
    Lookup lookup = space_look_up(&reaching->space, term);
    if (lookup.state < reaching->space.states.count)
        return false;
    space_add(&reaching->space, term, lookup, (Origin){0});
    return match(reaching->matcher, reaching->pattern, term, reaching->next);
}

static bool visit_successor(void *context, const Successor *successor)
{
    Reaching *reaching = context;
    return visit(reaching, machine_value(machine_of(reaching->matcher->store), *successor->term));
}

bool match_reachable(Matcher *matcher, const CompiledPattern *pattern, Term start, const Continuation *next)
{
    Store *store = matcher->store;
    Reaching reaching = {matcher, pattern, next, .space = {.store = store, .signature = store->signature}};
    Successors successors = {.machine = machine_of(store)};
    bool found = visit(&reaching, start);
    for (size_t state = 0; !found && state < reaching.space.states.count; state++) {
        successors.copies_suspensions = reaching.space.holds_suspensions;
        found = successors_of(&successors, space_term(&reaching.space, state), visit_successor, &reaching);
    }
    return found;
}
