#include "tram/command/event.h"

#include "tram/command/span.h"
#include "tram/stepper/describe.h"
#include "tram/support/clock.h"
#include "tram/syntax/printer.h"

#include <sys/resource.h>

#define PULSE_SECONDS 0.2

void tram_set_events(Tram *tram, unsigned events)
{
    tram->host.events = tram->host.observe ? events : 0;
}

static bool is_observed(const Tram *tram, TramEventKind kind)
{
    return tram->host.events & kind;
}

void event_tell(const Tram *tram, TramEvent event, Place place)
{
    if (!is_observed(tram, event.kind) || (tram->events->replaying && event.kind != TRAM_EVENT_PULSE))
        return;
    if (place.source) {
        Location location = place_locate(place);
        event.file = place.source->path;
        event.line = location.line;
        event.column = location.column;
    }
    tram->host.observe(tram->host.context, &event);
}

static const char *text_of(const Signature *signature, Term term)
{
    Text text = {0};
    print_term(&text, signature, term);
    return text_for_host(&text);
}

static void tell_term(const Tram *tram, TramEvent event, Term term)
{
    if (!is_observed(tram, event.kind))
        return;
    const Signature *signature = machine_store(tram->machine)->signature;
    event.term = text_of(signature, term);
    if (!event.sort)
        event.sort = signature->sorts.items[term_sort(signature, term_follow(term))].name;
    event_tell(tram, event, tram->place);
}

static TramEvent with_totals(TramEvent event, SearchTotals totals)
{
    event.states = totals.states;
    event.transitions = totals.transitions;
    event.depth = totals.depth;
    return event;
}

void event_search(Tram *tram)
{
    SearchTotals totals = search_last_totals(tram->machine);
    if (totals.states)
        event_tell(tram, with_totals((TramEvent){.kind = TRAM_EVENT_SEARCH}, totals), tram->place);
}

void event_result(Tram *tram, TramEvent event, const Pattern *input, Term result)
{
    if (!is_observed(tram, TRAM_EVENT_RESULT))
        return;
    event.kind = TRAM_EVENT_RESULT;
    event.subject = text_of(machine_store(tram->machine)->signature, term_of_pattern(input));
    tell_term(tram, event, result);
}

void event_proof(Tram *tram, const char *module, const char *claim, bool proved, Place place)
{
    TramEvent event = {TRAM_EVENT_RESULT, .module = module, .subject = claim, .term = proved ? "true" : "open",
                       .sort = "Proof"};
    if (tram->spans->hooks.action == SECTION_RUN)
        event_tell(tram, event, place);
}

void event_solution(Tram *tram, const Solution *solution)
{
    tell_term(tram, (TramEvent){TRAM_EVENT_SOLUTION, .search = solution->search, .state = solution->state},
              solution->term);
}

void event_move(void *context, const SearchMove *move)
{
    const Tram *tram = context;
    const Axiom *transition = move->step.transition;
    TramEvent event = {TRAM_EVENT_STATE, .search = move->search, .state = move->step.state};
    if (move->discovers)
        tell_term(tram, event, move->step.term);
    if (!transition)
        return;
    event.kind = TRAM_EVENT_TRANSITION;
    event.origin = move->origin;
    event.subject = transition->label;
    event_tell(tram, event, transition->place);
}

void event_counterexample(void *context, const CounterexampleStep *step)
{
    const Tram *tram = context;
    TramEvent event = {TRAM_EVENT_COUNTEREXAMPLE, .count = step->in_cycle, .search = step->search, .state = step->state,
                       .origin = step->origin};
    event.subject = step->transition ? step->transition->label : "deadlock";
    event_tell(tram, event, step->transition ? step->transition->place : tram->place);
}

void event_cost(Tram *tram, const Cost *cost)
{
    Text text = {0};
    if (cost->axiom)
        print_axiom(&text, machine_store(tram->machine)->signature, cost->axiom);
    else
        text_add(&text, notation_spelling(&cost->declaration->notation));
    TramEventKind kind = cost->axiom ? TRAM_EVENT_EQUATION_COST : TRAM_EVENT_OPERATOR_COST;
    event_tell(tram,
               (TramEvent){cost->searched ? TRAM_EVENT_TRANSITION_COST : kind, .subject = text_for_host(&text),
                           .count = cost->count, .seconds = cost->seconds},
               cost->axiom ? cost->axiom->place : cost->declaration->place);
}

void event_costs(Tram *tram)
{
    Costs costs = machine_take_costs(tram->machine);
    EACH (cost, costs)
        event_cost(tram, &cost);
}

void event_passage(Tram *tram)
{
    if (tram->spans->hooks.action == SECTION_RUN)
        event_tell(tram, (TramEvent){.kind = TRAM_EVENT_PASSAGE}, (Place){0});
}

void event_pulse(Tram *tram)
{
    if (!is_observed(tram, TRAM_EVENT_PULSE) || clock_seconds() < tram->events->next_pulse)
        return;
    tram->events->next_pulse = clock_seconds() + PULSE_SECONDS;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    TramEvent pulse = {TRAM_EVENT_PULSE, .count = machine_rewrites(tram->machine),
                       .memory = (size_t)usage.ru_maxrss << 10};
    event_tell(tram, with_totals(pulse, search_running_totals(tram->machine)), (Place){0});
}
