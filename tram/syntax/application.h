/* Applications: whether an operator takes the readings of some arguments, and the reading that they then make. */
#pragma once
#include "tram/syntax/chart.h"

/* The arguments of a form so far, last first. */
typedef struct Taken {
    const struct Taken *before;
    const Reading *reading;
    size_t start;
} Taken;

/* Under a lenient pass, any sort of the right kind will do. */
static inline bool sort_fits(const Chart *chart, SortId sort, SortId wanted)
{
    return sort_at_most(chart->signature, sort, chart_is_lenient(chart) ? sort_kind(chart->signature, wanted) : wanted);
}

static inline bool accepts_argument(const Chart *chart, const Symbol *symbol, unsigned argument, SortId sort)
{
    EACH (overload, symbol->overloads)
        if (sort_fits(chart, sort, overload.arguments[argument]) ||
            (symbol->theory & THEORY_COMM && sort_fits(chart, sort, overload.arguments[1 - argument])))
            return true;
    return false;
}

/* Whether the latest that was taken can be that argument. If not, that may be why the phrase has no reading. */
bool admit_argument(Chart *chart, const Symbol *symbol, unsigned argument, const Taken *taken);
/* It has no pattern if the form does not take those arguments. */
Reading read_application(const Chart *chart, const Form *form, size_t end, const Taken *taken);
