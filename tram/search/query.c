#include "tram/search/query.h"

#include "tram/theory/value.h"

const Pattern *query_pattern(Store *store, Names *names, Term term, Slots *slots)
{
    const Pattern *pattern = value_export(store, names, term);
    slots_add(slots, pattern);
    return slots_mark(slots, pattern);
}
