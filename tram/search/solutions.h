/* Solutions: tests states against a query's target and condition, and reports those that pass. */
#pragma once
#include "tram/machine/service.h"
#include "tram/search/query.h"
#include "tram/search/space.h"

/* One serves as long as the machine keeps its plan. */
typedef struct {
    Machine *machine;
    const Query *query;
    const SearchListener *listener;
    size_t number; /* of the search, among those of the reduction */
    const CompiledPattern *target;
    const Routine *filter; /* NULL until the search is worth it, or if the plan can have none */
    size_t tests;
    const CompiledRule *condition; /* where every solution is wanted, in place of the query's `such_that`; else NULL */
    const Term *variables;         /* each as a literal, by slot */

    /* The caller sets these if it reports. */
    size_t *found;
    const Space *space; /* has each state as it was before a test reduced a suspension in it; may be NULL */
} Tester;

Tester tester_of(Machine *machine, const Query *query, const SearchListener *listener);
/* Whether a reduced term is a solution. */
bool tester_accepts(Tester *tester, Term term);
/* Reports the state if it is one. Returns whether enough have been found. `premise` is that of the transition that led
 * to it, in a root slot, or NULL. */
bool tester_report(Tester *tester, size_t state, Term term, const Term *premise);
/* Call it before each report. A reduction that is begun again must not repeat what it has already shown. */
bool tester_should_report(const Tester *tester);
