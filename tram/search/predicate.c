/* Reads a predicate's name and arguments into a query. specs/standard/search.cafe declares the names.
 *
 * The arguments are lazy, so they arrive as terms in which the variables are literals. */
#include "tram/search/predicate.h"

#include "tram/machine/state.h"
#include "tram/search/search.h"
#include "tram/theory/value.h"

#include <assert.h>

typedef struct {
    Machine *machine;
    SearchListener listener;
    const Space *latest;
} Searcher;

typedef struct {
    Machine *machine;
    Query query;
    Slots state_slots;
    Names names;
} Reading;

static const Pattern *read_pattern(Reading *reading, Term argument, Slots *slots)
{
    const Pattern *pattern = value_export(&reading->machine->store, &reading->names, argument);
    slots_add(slots, pattern);
    return slots_mark(slots, pattern);
}

static size_t read_bound(Reading *reading, Term argument)
{
    Term bound = machine_value(reading->machine, argument);
    return term_is_small(bound) && term_small(bound) >= 0 ? (size_t)term_small(bound) : SIZE_MAX;
}

static void read_target(Reading *reading, Name arrow, Term argument)
{
    Query *query = &reading->query;
    switch (arrow[strlen(arrow) - 1]) {
    case '*': query->reach = REACH_ANY; break;
    case '+': query->reach = REACH_LATER; break;
    case '!': query->reach = REACH_FINAL; break;
    /* `==>1` and `==>` want one solution. */
    case '1': query->reach = REACH_LATER, query->wanted = 1; break;
    default: query->reach = REACH_ANY, query->wanted = 1;
    }
    query->target = read_pattern(reading, argument, &query->slots);
    query->target_slot_count = query->slots.variables.count;
}

/* The word before each argument says what it is for. */
static void read_argument(Reading *reading, Name word, Term argument)
{
    Query *query = &reading->query;
    assert(word);
    if (spells(word, "("))
        query->wanted = read_bound(reading, argument);
    else if (spells(word, ","))
        query->depth_limit = read_bound(reading, argument);
    else if (spells(word, "suchThat"))
        query->such_that = read_pattern(reading, argument, &query->slots);
    else if (spells(word, "if"))
        query->premise = read_pattern(reading, argument, &query->slots);
    else if (spells(word, "{"))
        query->remark = read_pattern(reading, argument, &query->slots);
    else if (spells(word, "withStateEq"))
        query->state_equality = read_pattern(reading, argument, &reading->state_slots);
    else
        read_target(reading, word, argument);
}

static Term decide(void *context, const Symbol *predicate, Term *arguments)
{
    Searcher *searcher = context;
    Machine *machine = searcher->machine;
    Reading reading = {.machine = machine,
                       .query = {.wanted = SIZE_MAX, .depth_limit = SIZE_MAX, .slots.by_name = true},
                       .state_slots.by_name = true};
    const Notation *notation = predicate->notation;
    for (size_t part = 1, argument = 1; part < notation->parts.count; part++)
        if (!notation->parts.items[part])
            read_argument(&reading, notation->parts.items[part - 1], arguments[argument++]);
    if (reading.state_slots.variables.count > 2)
        return TERM_NONE;

    Space *space = NEW(Space, .store = &machine->store, .signature = machine->store.signature);
    size_t solutions = search_run(machine, &reading.query, arguments[0], space, &searcher->listener);
    searcher->latest = space;
    return term_of_truth(solutions);
}

static void forget(void *context)
{
    ((Searcher *)context)->latest = NULL;
}

void search_attach(Machine *machine)
{
    machine->search = (SearchHook){NEW(Searcher, .machine = machine), decide, forget};
}

void search_listen(Machine *machine, SearchListener listener)
{
    ((Searcher *)machine->search.context)->listener = listener;
}

Path search_path(Machine *machine, size_t state)
{
    const Searcher *searcher = machine->search.context;
    return searcher->latest ? space_path(searcher->latest, state) : (Path){0};
}
