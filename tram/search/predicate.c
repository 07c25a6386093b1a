/* Reads a predicate's name and arguments into a query. specs/standard/search.cafe declares the names.
 *
 * The arguments are lazy, so they arrive as terms in which the variables are literals. */
#include "tram/search/predicate.h"

#include "tram/machine/profile.h"
#include "tram/machine/state.h"
#include "tram/search/checkpoint/checkpoint.h"
#include "tram/search/ltl/check.h"
#include "tram/search/ltl/spread/checker.h"
#include "tram/search/reach.h"
#include "tram/search/rewriter.h"
#include "tram/search/search.h"
#include "tram/search/spread/muster.h"
#include "tram/search/spread/welcome.h"
#include "tram/theory/value.h"

#include <assert.h>

struct Bookmark {
    Progress progress;
    Speculations upheld; /* by every plan that has worked on it */

    /* To know the search again, after a change of plan. */
    const Symbol *predicate;
    Query query;
    size_t reports; /* the machine's, as it began */
};

typedef struct {
    Machine *machine;
    SearchListener listener;
    CheckpointFolder checkpoints; /* with no path if none are saved */
    Names names;                  /* of variables. A new table would cost as much as a tiny search */
    const Progress *latest;
    SearchTotals totals; /* of the reduction's last search */

    /* These are searches that are inside no other. */
    Bookmark *running;
    Bookmark *last;               /* of this attempt at a reduction */
    Bookmark *interrupted;        /* the largest that was the last of an abandoned attempt */
    Bookmark *given;              /* by search_keep_in */
    const SearchTotals *checking; /* in place of `running`, for `modelCheck` */
} Searcher;

typedef struct {
    Machine *machine;
    Query query;
    Slots state_slots;
    Names *names;
} Reading;

static const Pattern *read_pattern(Reading *reading, Term argument, Slots *slots)
{
    return query_pattern(&reading->machine->store, reading->names, argument, slots);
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

/* Going on with a search. */

static Space *space_new(Machine *machine)
{
    return NEW(Space, .store = &machine->store, .signature = machine->store.signature);
}

/* A plan can take over no state that might break its speculations. A careful plan does not watch for that, so its
 * states are given up, but it never runs for long. */
static bool suits_plan(const Bookmark *bookmark, const Plan *plan)
{
    return bookmark->progress.space && !bookmark->progress.trail && space_is_intact(bookmark->progress.space) &&
           !(plan->speculations & ~bookmark->upheld);
}

static bool is_same_pattern(Store *store, const Pattern *one, const Pattern *other)
{
    return one && other ? term_equal(store, term_of_pattern(one), term_of_pattern(other)) : one == other;
}

static bool asks_the_same(Store *store, const Bookmark *first, const Bookmark *second)
{
    const Query *one = &first->query, *other = &second->query;
    return first->predicate == second->predicate && first->reports == second->reports && one->wanted == other->wanted &&
           one->depth_limit == other->depth_limit && is_same_pattern(store, one->target, other->target) &&
           is_same_pattern(store, one->such_that, other->such_that) &&
           is_same_pattern(store, one->remark, other->remark) && is_same_pattern(store, one->premise, other->premise) &&
           is_same_pattern(store, one->state_equality, other->state_equality);
}

/* Takes over the progress of an abandoned attempt, if that was making this very search. */
static void take_over(Searcher *searcher, Bookmark *bookmark, const Term *start)
{
    Machine *machine = searcher->machine;
    const Bookmark *earlier = searcher->interrupted;
    if (!earlier || !asks_the_same(&machine->store, earlier, bookmark))
        return;
    Term first = machine_value(machine, *start);
    if (!term_equal(&machine->store, first, space_term(earlier->progress.space, 0)))
        return;
    *bookmark = *earlier;
    searcher->interrupted = NULL;
}

static Progress *begin_outermost(Searcher *searcher, const Symbol *predicate, const Query *query, const Term *start)
{
    Machine *machine = searcher->machine;
    Bookmark *bookmark = searcher->given;
    if (!bookmark)
        bookmark = NEW(Bookmark, .predicate = predicate, .query = *query, .reports = machine->reports);
    searcher->latest = NULL;
    searcher->running = searcher->last = bookmark;
    take_over(searcher, bookmark, start);
    /* To go on under a careful plan would soon lose all that optimised ones have done. */
    if (bookmark->upheld && !machine->plan->optimised && machine->restartable)
        fault_raise(FAULT_RESTART);
    if (!suits_plan(bookmark, machine->plan))
        bookmark->progress = (Progress){.space = space_new(machine)};
    bookmark->upheld = machine->plan->speculations;
    bookmark->progress.may_spread = !searcher->given;
    bookmark->progress.checkpoints = searcher->checkpoints.path ? &searcher->checkpoints : NULL;
    if (searcher->listener.began)
        searcher->listener.began(searcher->listener.context, bookmark->progress.foothold.found);
    return &bookmark->progress;
}

static bool is_idle(const Searcher *searcher)
{
    return !searcher->running && !searcher->checking;
}

static Term check(Searcher *searcher, const Symbol *symbol, const Term *arguments)
{
    /* These are not on the stack, since they are read after a fault. */
    SearchTotals *totals = NEW_ARRAY(SearchTotals, 1);
    const SearchTotals *outer = searcher->checking;
    bool outermost = is_idle(searcher);
    if (outermost)
        searcher->checking = totals;
    if (outermost && searcher->checkpoints.path && machine_report_is_new(searcher->machine))
        checkpoint_tell_unsaved(&searcher->checkpoints, "a model check");
    profile_transitions(searcher->machine);
    Term result = model_check(searcher->machine, symbol, arguments, &searcher->listener, totals, outermost);
    searcher->checking = outer;
    searcher->totals = *totals;
    return result;
}

static Term decide(void *context, const Symbol *predicate, Term *arguments)
{
    Searcher *searcher = context;
    Machine *machine = searcher->machine;
    if (machine->search.is_spread)
        muster_give_up(machine);
    if (symbol_has_role(predicate, ROLE_REWRITE)) {
        profile_transitions(machine);
        return rewrite_fairly(machine, predicate, arguments);
    }
    if (symbol_has_role(predicate, ROLE_MODEL_CHECK))
        return check(searcher, predicate, arguments);
    Reading reading = {.machine = machine,
                       .names = &searcher->names,
                       .query = {.wanted = SIZE_MAX, .depth_limit = SIZE_MAX, .slots.by_name = true},
                       .state_slots.by_name = true};
    const Notation *notation = predicate->notation;
    for (size_t part = 1, argument = 1; part < notation->parts.count; part++)
        if (!notation->parts.items[part])
            read_argument(&reading, notation->parts.items[part - 1], arguments[argument++]);
    if (reading.state_slots.variables.count > 2)
        return TERM_NONE;

    bool outermost = is_idle(searcher);
    Progress *progress = outermost ? begin_outermost(searcher, predicate, &reading.query, arguments)
                                   : NEW(Progress, .space = space_new(machine));
    profile_transitions(machine);
    size_t solutions = search_run(machine, &reading.query, arguments[0], progress, &searcher->listener);
    if (outermost)
        searcher->running = NULL;
    searcher->latest = NEW(Progress, progress->space, .trail = progress->trail);
    searcher->totals = progress_totals(progress);
    return term_of_truth(solutions);
}

static size_t states_of(const Bookmark *bookmark)
{
    return bookmark && !bookmark->progress.trail ? bookmark->progress.foothold.known : 0;
}

static void begin_attempt(void *context, bool again)
{
    Searcher *searcher = context;
    searcher->machine->search.is_spread = false;
    if (!again)
        muster_forget(searcher->machine);
    /* A profile counts only the last attempt, so that must do all the work. */
    if (!again || searcher->given || searcher->machine->profile)
        searcher->interrupted = NULL;
    else if (states_of(searcher->last) > states_of(searcher->interrupted))
        searcher->interrupted = searcher->last;
    searcher->running = searcher->last = NULL;
    searcher->checking = NULL;
    searcher->totals = (SearchTotals){0};
}

static void forget(void *context)
{
    Searcher *searcher = context;
    *searcher = (Searcher){searcher->machine, searcher->listener, .checkpoints = searcher->checkpoints};
    searcher->machine->search.is_spread = false;
}

static void take_part_in_search(void *context, Exchange *exchange)
{
    Searcher *searcher = context;
    searcher->machine->search.is_spread = true;
    welcome_take_part(searcher->machine, &searcher->names, exchange);
}

static void take_part_in_check(void *context, Exchange *exchange)
{
    Searcher *searcher = context;
    searcher->machine->search.is_spread = true;
    check_take_part(searcher->machine, exchange);
}

void search_attach(Machine *machine)
{
    machine->search = (SearchHook){NEW(Searcher, .machine = machine), decide, begin_attempt, .forget = forget,
                                   .match_reachable = match_reachable};
    machine_add_driver(machine, DRIVER_SEARCH, (Driver){machine->search.context, take_part_in_search});
    machine_add_driver(machine, DRIVER_MODEL_CHECK, (Driver){machine->search.context, take_part_in_check});
}

Bookmark *search_bookmark(void)
{
    return NEW_ARRAY(Bookmark, 1);
}

void search_clear_bookmark(Bookmark *bookmark)
{
    bookmark->progress.space = NULL;
}

void search_keep_in(Machine *machine, Bookmark *bookmark)
{
    Searcher *searcher = machine->search.context;
    searcher->given = bookmark;
    searcher->running = searcher->last = NULL;
    searcher->checking = NULL;
}

SearchTotals search_last_totals(Machine *machine)
{
    return ((const Searcher *)machine->search.context)->totals;
}

SearchTotals search_running_totals(Machine *machine)
{
    const Searcher *searcher = machine->search.context;
    if (searcher && searcher->checking)
        return *searcher->checking;
    return searcher && searcher->running ? progress_totals(&searcher->running->progress) : (SearchTotals){0};
}

void search_listen(Machine *machine, SearchListener listener)
{
    ((Searcher *)machine->search.context)->listener = listener;
}

void search_save_in(Machine *machine, CheckpointFolder folder)
{
    ((Searcher *)machine->search.context)->checkpoints = folder;
}

void search_notice_source(Machine *machine, const Source *source)
{
    Searcher *searcher = machine->search.context;
    if (searcher->checkpoints.path)
        checkpoint_notice_source(&searcher->checkpoints, source);
}

Path search_path(Machine *machine, size_t state)
{
    const Searcher *searcher = machine->search.context;
    return searcher->latest ? progress_path(searcher->latest, machine, state) : (Path){0};
}
