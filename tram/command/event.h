/* Events: tells the host of what it has asked to observe. Each function does nothing unless it has asked for its kind.
 */
#pragma once
#include "tram/command/state.h"
#include "tram/machine/profile.h"
#include "tram/search/predicate.h"

typedef struct Events {
    double next_pulse;
    bool replaying; /* a reduction is being made again, and has shown its searches already */
} Events;

/* For an event that has all its fields but the place. */
void event_tell(const Tram *tram, TramEvent event, Place place);
/* The totals of the latest reduction's search, if it had one. */
void event_search(Tram *tram);
/* If the event names no sort, it is the one that the result holds. */
void event_result(Tram *tram, TramEvent event, const Pattern *input, Term result);
/* A proof counts as a result: `true` or `open`, of the sort `Proof`. */
void event_proof(Tram *tram, const char *module, const char *claim, bool proved, Place place);
void event_solution(Tram *tram, const Solution *solution);
void event_move(void *context, const SearchMove *move);
void event_counterexample(void *context, const CounterexampleStep *step);
void event_cost(Tram *tram, const Cost *cost);
void event_costs(Tram *tram);
void event_passage(Tram *tram);
void event_pulse(Tram *tram);
