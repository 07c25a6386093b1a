#include "tram/syntax/application.h"

#include "tram/syntax/retract.h"
#include "tram/theory/primitive.h"

/* The sort that an argument must be related to. The first two of the universal sort, as in `==` and `if`,
 * must be of one kind. */
static SortId sort_wanted(const Symbol *symbol, unsigned argument, const Taken *taken)
{
    const SortId *declared = LAST(symbol->overloads).arguments;
    if (declared[argument] != SORT_UNIVERSAL || symbol_has_role(symbol, ROLE_SORT_TEST))
        return declared[argument];
    SortId wanted = SORT_UNIVERSAL;
    unsigned count = 0;
    for (; taken; taken = taken->before) {
        argument--;
        if (declared[argument] == SORT_UNIVERSAL) {
            wanted = taken->reading->sort;
            count++;
        }
    }
    return count == 1 ? wanted : SORT_UNIVERSAL;
}

/* The largest precedence of the argument at that part of the form. */
static int bound_at(const Form *form, size_t part, unsigned argument)
{
    if (part == 0)
        return form->left_bound;
    if (part + 1 == form->parts.count)
        return form->right_bound;
    if (form->call_bound)
        return form->call_bound;
    if (form->gather)
        return gather_bound(form->gather[argument], form->precedence);
    return form->parts.items[part + 1] ? PRECEDENCE_ANY : form->precedence;
}

/* Charges the reading for each argument that precedence would not allow, and notes the first such. */
static void count_clashes(const Form *form, const Taken *taken, Reading *reading)
{
    unsigned argument = form->symbol->arity;
    for (size_t part = form->parts.count; part-- > 0;) {
        if (form->parts.items[part])
            continue;
        const Reading *inner = taken->reading;
        int bound = bound_at(form, part, --argument);
        if (inner->precedence > bound) {
            reading->cost++;
            reading->clash =
                NEW(Clash, taken->start, inner->end, inner->pattern->symbol, form->symbol, inner->precedence, bound);
        } else if (inner->clash) {
            reading->clash = inner->clash;
        }
        taken = taken->before;
    }
}

Reading read_application(const Chart *chart, const Form *form, size_t end, const Taken *taken)
{
    const Signature *signature = chart->signature;
    const Symbol *symbol = form->symbol;
    Pattern *pattern = pattern_new(PATTERN_APPLICATION, symbol->arity);
    Reading reading = {.pattern = pattern, .end = (uint32_t)end, .precedence = form->precedence};
    if (chart->pass == PASS_ANY_PRECEDENCE)
        count_clashes(form, taken, &reading);
    SortId sorts[ARITY_LIMIT];
    for (unsigned i = symbol->arity; taken; taken = taken->before) {
        pattern->arguments[--i] = taken->reading->pattern;
        sorts[i] = taken->reading->sort;
        reading.cost += taken->reading->cost;
        if (taken->reading->ambiguity)
            reading.ambiguity = taken->reading->ambiguity;
    }
    const Overload *overload = symbol_overload(signature, symbol, sorts);
    bool takes = overload && form_takes(signature, form, sorts);
    if ((!takes && !chart_is_lenient(chart)) ||
        (symbol->narrower && symbol_overload(signature, symbol->narrower, sorts)))
        return (Reading){0};
    if (overload && !takes)
        reading.cost++;
    if (!overload)
        overload = nearest_overload(signature, symbol, sorts, &reading.cost);
    reading.sort = symbol->kind == SORT_UNIVERSAL ? symbol_sort(signature, symbol, sorts) : overload->result;
    pattern->symbol = symbol;
    signature_resolve(signature, pattern);
    return reading;
}

bool admit_argument(Chart *chart, const Symbol *symbol, unsigned argument, const Taken *taken)
{
    const Reading *reading = taken->reading;
    size_t start = taken->start;
    SortId wanted = sort_wanted(symbol, argument, taken->before);
    if (sorts_related(chart->signature, reading->sort, wanted) &&
        accepts_argument(chart, symbol, argument, reading->sort))
        return true;
    SortMismatch *mismatch = &chart->mismatch;
    if (reading->end > mismatch->end || (reading->end == mismatch->end && start < mismatch->start))
        *mismatch = (SortMismatch){symbol, argument, start, reading->end, reading->sort, wanted};
    return false;
}
