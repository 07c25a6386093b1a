#include "tram/stepper/miss.h"

#include "tram/stepper/describe.h"
#include "tram/syntax/printer.h"
#include "tram/theory/sequence.h"

#include <limits.h>

/* The matches of one left side whose conditions are looked at. */
enum { MATCHES_MOST = 1000 };

typedef struct {
    Machine *machine;
    Matcher matcher;
    Miss miss;
} Comparison;

static const char *term_text(const Store *store, Term term)
{
    return describe_term(store->signature, term);
}

static const char *pattern_text(const Store *store, const Pattern *pattern)
{
    return term_text(store, term_of_pattern(pattern));
}

/* Left sides. */

static void fault(Comparison *comparison, const char *reason)
{
    if (!comparison->miss.mismatches++)
        comparison->miss.reason = reason;
}

static bool matches(Comparison *comparison, const Pattern *pattern, Term subject)
{
    Matcher *matcher = &comparison->matcher;
    return match_once(matcher, compile_pattern(matcher->store, pattern), subject);
}

static unsigned weight_of(const Pattern *pattern)
{
    stack_check();
    unsigned weight = pattern->kind != PATTERN_VARIABLE;
    for (size_t i = 0; i < pattern->count; i++)
        weight += weight_of(pattern->arguments[i]);
    return weight;
}

/* A variable that lowering has made starts with a space: see program/numerals.h. */
static const char *shown_name(const char *name)
{
    return name + (*name == ' ');
}

static void blame_variable(Comparison *comparison, const Pattern *variable, Term subject)
{
    const Store *store = comparison->matcher.store;
    const SortInfo *sorts = store->signature->sorts.items;
    Name name = shown_name(variable->variable->name);
    Term earlier = comparison->matcher.bindings[variable->slot];
    if (earlier)
        fault(comparison, format_string("%s would have to be both %s and %s", name, term_text(store, earlier),
                                        term_text(store, subject)));
    else
        fault(comparison, format_string("%s needs the sort %s, but %s is of sort %s", name, sorts[variable->sort].name,
                                        term_text(store, subject), sorts[store_sort(store, subject)].name));
}

static void blame_top(Comparison *comparison, const Pattern *pattern, Term subject)
{
    const Store *store = comparison->matcher.store;
    fault(comparison, format_string("%s does not match %s%s", pattern_text(store, pattern), term_text(store, subject),
                                    term_is_unreduced(subject) ? ", which the strategy leaves unreduced" : ""));
}

static void compare(Comparison *comparison, const Pattern *pattern, Term term);

static bool is_nearer(Miss one, Miss other)
{
    return one.mismatches != other.mismatches ? one.mismatches < other.mismatches : one.fits > other.fits;
}

/* How a comparison would go, with nothing kept of it. */
static Miss try_out(Comparison *comparison, const Pattern *pattern, Term term)
{
    Miss before = comparison->miss;
    size_t trail_length = comparison->matcher.trail_length;
    comparison->miss = (Miss){0};
    compare(comparison, pattern, term);
    Miss miss = comparison->miss;
    comparison->miss = before;
    match_undo(&comparison->matcher, trail_length);
    return miss;
}

static Term argument_of(const Term *subject, size_t index)
{
    return term_node(*subject)->arguments[index];
}

static void compare_arguments(Comparison *comparison, const Pattern *pattern, const Term *subject)
{
    bool swapped = false;
    if (pattern->symbol->theory & THEORY_COMM) {
        unsigned straight = 0, crossed = 0;
        for (size_t i = 0; i < 2; i++) {
            straight += try_out(comparison, pattern->arguments[i], argument_of(subject, i)).mismatches;
            crossed += try_out(comparison, pattern->arguments[i], argument_of(subject, 1 - i)).mismatches;
        }
        swapped = crossed < straight;
    }
    for (size_t i = 0; i < pattern->count; i++)
        compare(comparison, pattern->arguments[i], argument_of(subject, swapped ? 1 - i : i));
}

/* Holds each part of an assoc pattern against the element that is nearest to it. */
static void compare_elements(Comparison *comparison, const Symbol *symbol, const Pattern *part, const Term *sequence)
{
    stack_check();
    if (part->symbol == symbol) {
        compare_elements(comparison, symbol, part->arguments[0], sequence);
        compare_elements(comparison, symbol, part->arguments[1], sequence);
        return;
    }
    Term identity = theory_identity(comparison->matcher.store, symbol);
    if (part->kind == PATTERN_VARIABLE || (identity && matches(comparison, part, identity)))
        return;
    Miss best = {.mismatches = UINT_MAX};
    size_t nearest = 0;
    for (size_t i = 0; best.mismatches && i < sequence_length(symbol, *sequence); i++) {
        Miss miss = try_out(comparison, part, sequence_at(symbol, *sequence, i));
        if (is_nearer(miss, best)) {
            best = miss;
            nearest = i;
        }
    }
    const Store *store = comparison->matcher.store;
    const char *absence =
        format_string("no element of %s matches %s", term_text(store, *sequence), pattern_text(store, part));
    if (!best.mismatches)
        compare(comparison, part, sequence_at(symbol, *sequence, nearest));
    else if (!best.fits)
        fault(comparison, absence);
    else
        fault(comparison, format_string("%s; in the nearest, %s", absence, best.reason));
}

static void compare_application(Comparison *comparison, const Pattern *pattern, Term *subject)
{
    Store *store = comparison->matcher.store;
    const Symbol *symbol = pattern->symbol;
    unsigned mismatches = comparison->miss.mismatches;
    bool same_top = term_symbol(*subject) == symbol->id;
    comparison->miss.fits += same_top;
    if (symbol->theory & THEORY_ASSOC && (same_top || symbol->theory & THEORY_MATCHES_IDENTITY)) {
        *subject = theory_view(store, *subject);
        compare_elements(comparison, symbol, pattern, subject);
    } else if (same_top) {
        compare_arguments(comparison, pattern, subject);
    }
    if (comparison->miss.mismatches == mismatches)
        blame_top(comparison, pattern, *subject);
}

static void compare(Comparison *comparison, const Pattern *pattern, Term term)
{
    stack_check();
    Heap *heap = &comparison->machine->store.heap;
    Term *subject = heap_root(heap, term_follow(term));
    if (matches(comparison, pattern, *subject))
        comparison->miss.fits += weight_of(pattern);
    else if (pattern->kind == PATTERN_VARIABLE)
        blame_variable(comparison, pattern, *subject);
    else if (pattern->kind == PATTERN_APPLICATION)
        compare_application(comparison, pattern, subject);
    else
        blame_top(comparison, pattern, *subject);
    heap->top = subject;
}

/* Conditions. */

typedef struct {
    const Rule *rule;
    size_t matches;
    size_t furthest; /* one more than the last conjunct that has failed */
    const char *reason;
} Inquiry;

typedef struct {
    Continuation next;
    Inquiry *inquiry;
    size_t index;
} Trial;

static Term value_of(Matcher *matcher, const Pattern *pattern)
{
    return machine_evaluate(machine_of(matcher->store), pattern, matcher->bindings);
}

static bool is_conjunction(const Store *store, const Pattern *pattern)
{
    return pattern->symbol &&
           (pattern->symbol == store->conjunction || symbol_has_role(pattern->symbol, ROLE_AND_ALSO));
}

/* The part of a failed condition that is to blame: the first that is false, else the first that is not true. */
static const Pattern *culprit_of(Matcher *matcher, const Pattern *condition)
{
    while (is_conjunction(matcher->store, condition)) {
        Term first = value_of(matcher, condition->arguments[0]);
        bool second =
            first == TERM_TRUE || (first != TERM_FALSE && value_of(matcher, condition->arguments[1]) == TERM_FALSE);
        condition = condition->arguments[second];
    }
    return condition;
}

static void blame_conjunct(Matcher *matcher, const Trial *trial, Conjunct conjunct)
{
    Inquiry *inquiry = trial->inquiry;
    const Store *store = matcher->store;
    if (trial->index <= inquiry->furthest)
        return;
    inquiry->furthest = trial->index;
    const Pattern *part = conjunct.pattern ? conjunct.term : culprit_of(matcher, conjunct.term);
    const char *value = term_text(store, value_of(matcher, part));

    Text text = {0};
    Assignments assignments = rule_assignments(inquiry->rule, matcher->bindings);
    text_add(&text, "the left side matches");
    EACH (assignment, assignments)
        text_format(&text, "%s %s = %s", assignment_index ? "," : " with",
                    shown_name(term_literal(assignment.variable)->bytes), term_text(store, assignment.value));
    text_format(&text, "; but in the condition, %s gives %s", pattern_text(store, part), value);
    if (conjunct.pattern)
        text_format(&text, ", which does not match %s", pattern_text(store, conjunct.pattern));
    inquiry->reason = text_string(&text);
}

static bool resume_trial(Matcher *matcher, const Continuation *self)
{
    Trial rest = *(const Trial *)self;
    Inquiry *inquiry = rest.inquiry;
    if (!rest.index && ++inquiry->matches > MATCHES_MOST)
        return true;
    if (rest.index == inquiry->rule->conjuncts.count) {
        inquiry->reason = inquiry->rule->axiom->behavioural
                              ? "it is behavioural, so it applies only under an observation, or in 'bred'"
                              : "it would apply now, but the strategy tried the equations before reducing an argument";
        return true;
    }
    Conjunct conjunct = inquiry->rule->conjuncts.items[rest.index++];
    Term value = value_of(matcher, conjunct.term);
    if (!conjunct.compiled && value == TERM_TRUE)
        return resume_trial(matcher, &rest.next);
    if (conjunct.compiled && match(matcher, conjunct.compiled, value, &rest.next))
        return true;
    blame_conjunct(matcher, &rest, conjunct);
    return false;
}

/* Why the rule failed although its left side matches, or NULL if that does not. */
static const char *inquire(Matcher *matcher, const Rule *rule, const Term *subject)
{
    Inquiry inquiry = {.rule = rule};
    Term *rest = matcher->bindings + rule->slot_count;
    matcher->exhaustive = true;
    match_anywhere(matcher, rule->compiled_left, *subject, rest, &(Trial){{resume_trial}, &inquiry, 0}.next);
    return inquiry.reason;
}

/* For a rule whose left side does not match. Whether it would, if any variable could take an identity. */
static bool needs_forbidden_collapse(Matcher *matcher, const Rule *rule, Term subject)
{
    const Symbol *symbol = rule->left->symbol;
    return !symbol_combines(symbol) && match_once(matcher, compile_pattern(matcher->store, rule->left), subject);
}

Miss miss_of(Machine *machine, const Rule *rule, const Term *subject)
{
    Heap *heap = &machine->store.heap;
    Term *top = heap->top;
    Matcher matcher = machine_matcher(machine, rule->slot_count + 2);
    Miss miss = {.fits = weight_of(rule->left), .reason = inquire(&matcher, rule, subject)};
    if (!miss.reason && needs_forbidden_collapse(&matcher, rule, *subject))
        miss.reason =
            "it matches only if a variable takes an identity, which is forbidden since the axiom would then recur";
    if (!miss.reason) {
        Comparison comparison = {machine, .matcher = machine_matcher(machine, rule->slot_count)};
        compare_application(&comparison, rule->left, heap_root(heap, *subject));
        miss = comparison.miss;
    }
    heap->top = top;
    miss.axiom = rule->axiom;
    return miss;
}

int miss_compare(const void *left, const void *right)
{
    const Miss *one = left, *other = right;
    int order = is_nearer(*other, *one) - is_nearer(*one, *other);
    return order ? order : ORDER(one->axiom->place.offset, other->axiom->place.offset);
}
