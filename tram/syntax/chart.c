/* A left-corner parser (Rosenkrantz and Lewis, "Deterministic left corner parsing", 1970) that follows every choice
 * and remembers its results (Norvig, "Techniques for automatic memoization with applications to context-free parsing",
 * 1991). Precedence is passed down as a bound, as in Pratt's "Top down operator precedence" (1973).
 *
 * `readings_at` finds the terms that start at one token. Take `- a + b`, where `-_` binds tighter than `_+_`:
 *
 * 1. `start` offers what the token can begin: a variable, a literal, a parenthesis, or a form such as `- _`. `follow`
 *    reads the rest of that form. It calls `readings_at` for the argument, with a bound that rules out `a + b`.
 * 2. The shortest reading that is pending, here `- a`, is taken. `extend` tries it as the first argument of each form
 *    that goes on with the next token, here `_ + _`, which offers the longer reading `- a + b`. This needs no left
 *    recursion.
 * 3. A reading is kept for the caller only if the token after it could continue an enclosing term (`may_stop`). `- a`
 * is dropped, since nothing outside could take the `+`. Otherwise each tail of a chain would keep all its prefixes.
 *
 * A Context says what encloses the term, and results are remembered by token and context. */
#include "tram/syntax/chart.h"

#include "tram/support/collector.h"
#include "tram/support/indexer.h"
#include "tram/syntax/leaf.h"
#include "tram/syntax/reader.h"
#include "tram/syntax/retract.h"
#include "tram/syntax/structured.h"
#include "tram/theory/primitive.h"
#include <stdlib.h>

#include <assert.h>

/* A phrase may take this many steps, and so many more for each token. */
enum { STEPS_AT_LEAST = 200 * 1000 * 1000, STEPS_PER_TOKEN = 1000 };
/* Without precedence a long term has a great many readings, and an explanation is not worth a long wait. */
enum { STEPS_TO_EXPLAIN = 2 * 1000 * 1000 };

/* Where a term stands: between two tokens, or as the last argument of `form` in `outer`. */
typedef struct Context {
    const struct Context *outer;
    const Form *form;
    int bound; /* the largest precedence allowed */
    Name closer;
    bool open; /* another argument comes right after it */
    Map inner; /* by form */
} Context;

typedef struct Memo {
    struct Memo *next;
    const Context *context;
    const Reading *readings;
} Memo;

/* The work on the readings that start at one token, in one context. */
typedef struct {
    Chart *chart;
    Context *context;
    size_t start;
    Reading *pending; /* yet to be tried as a first argument; shortest first */
} Cell;

/* The arguments of a form so far, last first. */
typedef struct Taken {
    const struct Taken *before;
    const Reading *reading;
    size_t start;
} Taken;

static const Reading *readings_at(Chart *chart, size_t position, Context *context);

/* Contexts. */

static Context *enclosed(Chart *chart, Name closer)
{
    const void *key = closer ? (const void *)closer : chart->phrase;
    Context *context = map_get(&chart->contexts, key);
    if (!context)
        map_put(&chart->contexts, key, context = NEW(Context, .bound = PRECEDENCE_ANY, .closer = closer));
    return context;
}

static Context *before_argument(Chart *chart, const Form *form)
{
    Context *context = map_get(&chart->contexts, form);
    int bound = form->gather ? PRECEDENCE_ANY : form->precedence;
    if (!context)
        map_put(&chart->contexts, form, context = NEW(Context, .bound = bound, .open = true));
    return context;
}

/* The context of the last argument of `form`. In `a + b + c + ...` each tail lies within one more `_+_`, which rules
 * out nothing new. So the context stays the same, and the readings of a tail are found only once. */
static Context *at_right_edge(Context *outer, const Form *form)
{
    for (const Context *ancestor = outer; ancestor->form && ancestor->outer->bound == form->right_bound;
         ancestor = ancestor->outer)
        if (ancestor->form == form)
            return outer;
    Context *context = map_get(&outer->inner, form);
    if (!context) {
        context = NEW(Context, outer, form, form->right_bound, outer->closer, .open = outer->open);
        map_put(&outer->inner, form, context);
    }
    return context;
}

static bool is_lenient(const Chart *chart)
{
    return chart->pass != PASS_STRICT;
}

/* Whether the precedence is allowed, for an operator or an argument that starts at that token. */
static bool is_within(const Chart *chart, size_t position, int precedence, int bound)
{
    if (precedence <= bound)
        return true;
    return chart->pass == PASS_ANY_PRECEDENCE && (chart->suspect == position || chart->suspect == SUSPECT_ALL);
}

static bool fits(const Chart *chart, SortId sort, SortId wanted)
{
    return sort_at_most(chart->signature, sort, is_lenient(chart) ? sort_kind(chart->signature, wanted) : wanted);
}

static bool accepts(const Chart *chart, const Symbol *symbol, unsigned argument, SortId sort)
{
    EACH (overload, symbol->overloads)
        if (fits(chart, sort, overload.arguments[argument]) ||
            (symbol->theory & THEORY_COMM && fits(chart, sort, overload.arguments[1 - argument])))
            return true;
    return false;
}

static bool may_be_first_argument(const Chart *chart, size_t end, const Form *inner, const Form *outer)
{
    if (!is_within(chart, end, inner->precedence, outer->left_bound))
        return false;
    EACH (overload, inner->symbol->overloads)
        if (overload.result == SORT_UNIVERSAL || accepts(chart, outer->symbol, 0, overload.result))
            return true;
    return false;
}

/* Whether one of the forms could take, as its first argument, an enclosing term that ends where this one does. */
static bool may_continue(const Chart *chart, const Context *context, size_t end, const Forms *forms)
{
    EACH (form, *forms)
        for (const Context *ancestor = context; ancestor->form; ancestor = ancestor->outer)
            if (is_within(chart, end, form->precedence, ancestor->outer->bound) &&
                may_be_first_argument(chart, end, ancestor->form, form))
                return true;
    return false;
}

static bool may_stop(const Chart *chart, const Context *context, size_t end, const TokenUses *uses)
{
    Name token = chart_token(chart, end);
    if (!token || token == context->closer || context->open)
        return true;
    return (uses && may_continue(chart, context, end, &uses->following)) ||
           may_continue(chart, context, end, &chart->grammar->juxtapositions);
}

/* Readings. */

static void spend_step(Chart *chart)
{
    if (chart->steps_left)
        chart->steps_left--;
}

static void reach(Chart *chart, size_t position)
{
    if (position > chart->furthest)
        chart->furthest = position;
}

static void note_stop(Chart *chart, Stop stop)
{
    if (stop.position >= chart->stop.position)
        chart->stop = stop;
}

/* Whether OBJ3's `).Qualifier` comes after the reading. */
static bool precedes_qualifier(const Chart *chart, const Reading *reading)
{
    if (!chart_rules(chart)->qualifies_with_period)
        return false;
    Name qualifier = chart_token(chart, reading->end + 1);
    return qualifier && qualifier[0] == '.' && spells(chart_token(chart, reading->end), ")");
}

/* Readings with different operators on top both stay if a qualifier after them may choose. */
static bool stay_apart(const Chart *chart, const Reading *one, const Reading *other)
{
    const Symbol *first = one->pattern->symbol, *second = other->pattern->symbol;
    if (first == second || !first || !second)
        return false;
    return (first->needs_qualifier && second->needs_qualifier) || precedes_qualifier(chart, one);
}

/* Adds a reading to those that are pending, or merges it with one that any context would treat alike. */
static void offer(Cell *cell, const Reading *reading)
{
    assert(reading->end > cell->start);
    reach(cell->chart, reading->end);
    if (cell->chart->extents && !map_get(cell->chart->extents, reading->pattern))
        map_put(cell->chart->extents, reading->pattern, NEW(Extent, cell->start, reading->end));
    Reading **insertion = &cell->pending;
    for (; *insertion && (*insertion)->end <= reading->end; insertion = &(*insertion)->next) {
        Reading *known = *insertion;
        spend_step(cell->chart);
        if (known->end != reading->end || known->sort != reading->sort || known->precedence != reading->precedence ||
            stay_apart(cell->chart, known, reading))
            continue;
        if (reading->cost < known->cost) {
            known->pattern = reading->pattern;
            known->ambiguity = reading->ambiguity;
            known->clash = reading->clash;
            known->cost = reading->cost;
        } else if (reading->cost == known->cost && !known->ambiguity) {
            known->ambiguity = pattern_equal(known->pattern, reading->pattern)
                                   ? reading->ambiguity
                                   : NEW(Ambiguity, cell->start, known->pattern, reading->pattern);
        }
        if (reading->cost == known->cost && chart_rules(cell->chart)->groups_to_the_left &&
            known->pattern != reading->pattern && !pattern_equal(known->pattern, reading->pattern)) {
            known->ambiguity = NEW(Ambiguity, cell->start, reading->pattern, known->pattern);
            known->pattern = reading->pattern;
        }
        return;
    }
    Reading *copy = duplicate(reading, sizeof *reading);
    copy->next = *insertion;
    *insertion = copy;
}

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

/* It has no pattern if the form does not take those arguments. */
static Reading reading_of(const Chart *chart, const Form *form, size_t end, const Taken *taken)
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
    if ((!takes && !is_lenient(chart)) || (symbol->narrower && symbol_overload(signature, symbol->narrower, sorts)))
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

/* Kept out of line, as are the other leaves of the recursion, so that deep nesting needs little stack. */
__attribute__((noinline)) static void complete(Cell *cell, const Form *form, size_t end, const Taken *taken)
{
    Reading reading = reading_of(cell->chart, form, end, taken);
    if (reading.pattern)
        offer(cell, &reading);
}

/* Whether the reading can be the next argument. If not, that may be why the phrase has no reading. */
__attribute__((noinline)) static bool admit(Chart *chart, const Symbol *symbol, unsigned argument, const Taken *taken)
{
    const Reading *reading = taken->reading;
    size_t start = taken->start;
    SortId wanted = sort_wanted(symbol, argument, taken->before);
    if (sorts_related(chart->signature, reading->sort, wanted) && accepts(chart, symbol, argument, reading->sort))
        return true;
    SortMismatch *mismatch = &chart->mismatch;
    if (reading->end > mismatch->end || (reading->end == mismatch->end && start < mismatch->start))
        *mismatch = (SortMismatch){symbol, argument, start, reading->end, reading->sort, wanted};
    return false;
}

__attribute__((noinline)) static const Reading *sort_names_at(const Chart *chart, size_t position)
{
    Reading *readings = NULL;
    Sorts sorts = chart_token(chart, position) ? scope_sorts(chart->scope, chart_token(chart, position)) : (Sorts){0};
    EACH (sort, sorts) {
        const Pattern *pattern = pattern_of_sort(chart->signature, sort);
        readings = NEW(Reading, readings, pattern, .end = (uint32_t)position + 1, .sort = pattern->sort);
    }
    return readings;
}

static const Reading *arguments_at(Cell *cell, const Form *form, size_t part, size_t position)
{
    Chart *chart = cell->chart;
    if (part + 1 < form->parts.count) {
        Name closer = form->parts.items[part + 1];
        return readings_at(chart, position, closer ? enclosed(chart, closer) : before_argument(chart, form));
    }
    if (symbol_has_role(form->symbol, ROLE_SORT_TEST))
        return sort_names_at(chart, position);
    return readings_at(chart, position, at_right_edge(cell->context, form));
}

static void follow(Cell *cell, const Form *form, size_t part, unsigned argument, size_t position, const Taken *taken);

/* In a flat call, a second argument with a comma after it joins the first, and the two become the first again. */
__attribute__((noinline)) static void follow_flat(Cell *cell, const Form *form, size_t part, size_t position,
                                                  const Taken *first)
{
    Chart *chart = cell->chart;
    Name comma = form->parts.items[part - 1];
    stack_check();
    for (const Reading *second = chart_readings(chart, position, comma); second; second = second->next) {
        Taken both = {first, second, position};
        if (chart_token(chart, second->end) != comma || second->precedence > form->call_bound ||
            !accepts(chart, form->symbol, 1, second->sort))
            continue;
        Reading joined = reading_of(chart, form, second->end, &both);
        if (joined.pattern && chart->steps_left)
            follow(cell, form, part - 1, 1, second->end, &(Taken){NULL, &joined, first->start});
    }
}

/* Reads the rest of a form, from its part `part` and its argument `argument` on. */
static void follow(Cell *cell, const Form *form, size_t part, unsigned argument, size_t position, const Taken *taken)
{
    Chart *chart = cell->chart;
    spend_step(chart);
    for (; part < form->parts.count && form->parts.items[part]; part++) {
        if (chart_token(chart, position) != form->parts.items[part]) {
            note_stop(chart, (Stop){position, form->parts.items[part], .symbol = form->symbol});
            return;
        }
        reach(chart, ++position);
    }
    if (part == form->parts.count) {
        complete(cell, form, position, taken);
        return;
    }
    if (form->flat && argument == 1)
        follow_flat(cell, form, part, position, taken);
    for (const Reading *reading = arguments_at(cell, form, part, position); reading && chart->steps_left;
         reading = reading->next) {
        Taken more = {taken, reading, position};
        bool gathers = !form->gather || is_within(chart, position, reading->precedence,
                                                  gather_bound(form->gather[argument], form->precedence));
        gathers &= !form->call_bound || is_within(chart, position, reading->precedence, form->call_bound);
        if (gathers && admit(chart, form->symbol, argument, &more))
            follow(cell, form, part + 1, argument + 1, reading->end, &more);
    }
}

static void extend(Cell *cell, const Reading *first, const Forms *forms)
{
    for (size_t i = 0; i < forms->count; i++) {
        const Form *form = forms->items[i];
        if (!is_within(cell->chart, first->end, form->precedence, cell->context->bound) ||
            !is_within(cell->chart, first->end, first->precedence, form->left_bound))
            continue;
        Taken taken = {NULL, first, cell->start};
        /* With no token of its own, an operator was probably not meant, and is not to be blamed. */
        if (form->parts.items[1] ? admit(cell->chart, form->symbol, 0, &taken)
                                 : accepts(cell->chart, form->symbol, 0, first->sort))
            follow(cell, form, 1, 1, first->end, &taken);
    }
}

static void offer_retracted(Cell *cell, Reading reading, SortId from, SortId to)
{
    reading.pattern = retract_of(cell->chart->signature, reading.pattern, from, to);
    reading.sort = to;
    offer(cell, &reading);
}

/* The name in `:Sort` or `: Sort` or, in OBJ3, `.Sort` or `.MODULE`, if that is at `*position`. Moves past it. */
static const char *qualifier_at(const Chart *chart, size_t *position)
{
    Name token = chart_token(chart, (*position)++);
    if (chart_rules(chart)->qualifies_with_period)
        return token && token[0] == '.' && token[1] ? token + 1 : NULL;
    if (!token || token[0] != ':')
        return NULL;
    return token[1] ? token + 1 : chart_token(chart, (*position)++);
}

/* (t), perhaps with a qualifier. */
__attribute__((noinline)) static void offer_parenthesised(Cell *cell, const Reading *inner)
{
    const Chart *chart = cell->chart;
    Reading reading = *inner;
    reading.precedence = 0;
    reading.end++;
    offer(cell, &reading);

    const Signature *signature = chart->signature;
    size_t end = reading.end;
    const char *qualifier = qualifier_at(chart, &end);
    if (!qualifier)
        return;
    reading.end = (uint32_t)end;
    Sorts sorts = scope_sorts(chart->scope, qualifier);
    Reading costlier = reading;
    costlier.cost++;
    EACH (sort, sorts) {
        SortId wanted = signature_sort(signature, sort);
        if (sort_at_most(signature, inner->sort, wanted))
            offer(cell, &reading);
        else if (is_lenient(chart) && signature->retract && sorts_related(signature, inner->sort, wanted))
            offer_retracted(cell, costlier, inner->sort, wanted);
        else if (is_lenient(chart) && chart_rules(chart)->has_structured_sorts &&
                 sorts_related(signature, inner->sort, wanted))
            offer(cell, &costlier);
    }
    /* An operator that the module declares itself is likelier than one that it imports. */
    const Symbol *top = inner->pattern->symbol;
    if (!sorts.count && signature->retract && qualifier_suits(chart->scope, qualifier, top))
        offer(cell, !top || qualifier_declares(chart->scope, qualifier, top) ? &reading : &costlier);
}

static void offer_leaf(Cell *cell, const Pattern *pattern)
{
    offer(cell, &(Reading){.pattern = pattern, .end = (uint32_t)cell->start + 1, .sort = pattern->sort});
}

static const Variable *variable_at(const Chart *chart, size_t position)
{
    if (chart->declared && chart->declared[position])
        return chart->declared[position];
    const Variable *variable = map_get(&chart->scope->variables, chart_token(chart, position));
    return variable ? variable : module_find_variable(chart->scope->module, chart_token(chart, position));
}

__attribute__((noinline)) static void offer_leaves(Cell *cell)
{
    const Chart *chart = cell->chart;
    const Variable *variable = variable_at(chart, cell->start);
    if (variable)
        offer_leaf(cell, pattern_of_variable(chart->signature, variable));
    const Pattern *literal = leaf_literal(chart->signature, chart_token(chart, cell->start));
    if (literal)
        offer_leaf(cell, literal);
}

/* A bare literal costs more than any other meaning of its token, and so gives way to that. */
__attribute__((noinline)) static void offer_default_leaf(Cell *cell, Name token, bool is_in_grammar)
{
    const Pattern *leaf = leaf_by_default(cell->chart->signature, token);
    if (leaf)
        offer(cell, &(Reading){.pattern = leaf,
                               .end = (uint32_t)cell->start + 1,
                               .cost = is_in_grammar || cell->pending,
                               .sort = leaf->sort});
}

/* The forms that a token such as `point.A` starts. */
static Forms qualified_forms(const Chart *chart, Name token)
{
    Forms forms = {0};
    for (const char *dot = strchr(token + 1, '.'); dot && !forms.count; dot = strchr(dot + 1, '.')) {
        Name name = name_of_bytes(chart->scope->names, token, (size_t)(dot - token));
        const TokenUses *uses = grammar_uses(chart->grammar, name);
        if (!uses)
            continue;
        EACH (form, uses->leading)
            if (qualifier_suits(chart->scope, dot + 1, form->symbol))
                PUSH(forms, form);
    }
    return forms;
}

static void start_forms(Cell *cell, const Forms *forms)
{
    for (size_t i = 0; i < forms->count; i++)
        if (is_within(cell->chart, cell->start, forms->items[i]->precedence, cell->context->bound))
            follow(cell, forms->items[i], 1, 0, cell->start + 1, NULL);
}

/* A retract as it is printed: `r:From>To(t)`. */
static void offer_written_retract(Cell *cell, Name token)
{
    Chart *chart = cell->chart;
    Name next = chart_token(chart, cell->start + 1);
    SortId from, to;
    if (!next || !spells(next, "(") || !leaf_retract(chart->scope, token, &from, &to))
        return;
    const Reading *inner = chart_readings(chart, cell->start + 2, name_of(chart->scope->names, ")"));
    for (; inner; inner = inner->next) {
        Reading whole = *inner;
        whole.end++;
        whole.precedence = 0;
        if (chart_token(chart, inner->end) && sorts_related(chart->signature, inner->sort, to))
            offer_retracted(cell, whole, from, to);
    }
}

/* The forms of `f`, if the token is `f^n`. */
static const TokenUses *iterated_uses(const Chart *chart, Name token, size_t *count)
{
    enum { ITERATIONS_MOST = 1 << 20 };
    const char *mark = chart_rules(chart)->has_flat_calls ? strrchr(token, '^') : NULL;
    char *end;
    *count = mark ? strtoul(mark + 1, &end, 10) : 0;
    if (!*count || *count > ITERATIONS_MOST || *end)
        return NULL;
    return grammar_uses(chart->grammar, name_of_bytes(chart->scope->names, token, (size_t)(mark - token)));
}

static void offer_iterations(Cell *cell, Name token)
{
    Chart *chart = cell->chart;
    size_t count;
    const TokenUses *uses = iterated_uses(chart, token, &count);
    if (!uses || !is_one_of(chart_token(chart, cell->start + 1), "("))
        return;
    const Reading *inner = chart_readings(chart, cell->start + 2, name_of(chart->scope->names, ")"));
    for (; inner && chart_token(chart, inner->end); inner = inner->next) {
        EACH (form, uses->leading) {
            Reading whole = *inner;
            if (form->symbol->arity != 1 || form->precedence || !accepts(chart, form->symbol, 0, inner->sort))
                continue;
            for (size_t i = 0; i < count && whole.pattern; i++)
                whole = reading_of(chart, form, inner->end + 1, &(Taken){NULL, &whole, cell->start + 2});
            if (whole.pattern)
                offer(cell, &whole);
        }
    }
}

/* The term that `let` has given this name, or that `$$term` stands for. Else NULL. */
static const Pattern *named_term(const Chart *chart, Name token)
{
    if (chart->phrase->last_result && names_last_result(token))
        return chart->phrase->last_result;
    return module_find_let(chart->scope->module, token);
}

/* What a token may be when it is no operator, variable or literal. */
__attribute__((noinline)) static void offer_other_meanings(Cell *cell, Name token)
{
    const Chart *chart = cell->chart;
    const Pattern *value = named_term(chart, token);
    if (value)
        offer_leaf(cell, signature_import(chart->signature, value));
    Forms forms = qualified_forms(chart, token);
    start_forms(cell, &forms);
    offer_written_retract(cell, token);
    offer_iterations(cell, token);
}

static void start(Cell *cell)
{
    Chart *chart = cell->chart;
    Name token = chart_token(chart, cell->start);
    if (!token)
        return;
    if (spells(token, "(")) {
        reach(chart, cell->start + 1);
        const Reading *inner = chart_readings(chart, cell->start + 1, name_of(chart->scope->names, ")"));
        for (; inner; inner = inner->next)
            if (chart_token(chart, inner->end))
                offer_parenthesised(cell, inner);
    }
    offer_leaves(cell);
    const TokenUses *uses = grammar_uses(chart->grammar, token);
    if (uses)
        start_forms(cell, &uses->leading);
    if (!cell->pending)
        offer_other_meanings(cell, token);
    if (chart_rules(chart)->has_bare_literals)
        offer_default_leaf(cell, token, uses);
}

static const Reading *readings_at(Chart *chart, size_t position, Context *context)
{
    for (const Memo *memo = chart->memos[position]; memo; memo = memo->next)
        if (memo->context == context)
            return memo->readings;
    stack_check();
    Cell cell = {chart, context, position, NULL};
    start(&cell);

    /* Extending a reading only adds longer ones, so the first that is pending is final. */
    Reading *kept = NULL, **last = &kept;
    while (cell.pending) {
        Reading *reading = cell.pending;
        cell.pending = reading->next;
        reading->next = NULL;
        Name next = chart_token(chart, reading->end);
        const TokenUses *uses = next ? grammar_uses(chart->grammar, next) : NULL;
        if (uses)
            extend(&cell, reading, &uses->following);
        if (next)
            extend(&cell, reading, &chart->grammar->juxtapositions);
        if (may_stop(chart, context, reading->end, uses)) {
            *last = reading;
            last = &reading->next;
        } else {
            note_stop(chart, (Stop){reading->end, context->closer, .sort = reading->sort});
        }
    }
    chart->memos[position] = NEW(Memo, chart->memos[position], context, kept);
    return kept;
}

const Reading *chart_readings(Chart *chart, size_t start, Name closer)
{
    return readings_at(chart, start, enclosed(chart, closer));
}

/* `X:Sort` declares X for the rest of the phrase. */
static void declare_variables(Chart *chart)
{
    const Scope *scope = chart->scope;
    Map latest = {0};
    bool whole_names = chart_rules(chart)->has_structured_sorts;
    EACH (token, chart->phrase->tokens) {
        const char *colon =
            token.name[0] == '"' || !token.name[1] ? NULL : (whole_names ? strrchr : strchr)(token.name + 1, ':');
        if (colon && scope_sorts(scope, colon + 1).count) {
            Name name = name_of_bytes(scope->names, token.name, (size_t)(colon - token.name));
            const Sort *sort = scope_sort(scope, (Word){colon + 1, phrase_place(chart->phrase, token_index)});
            chart->has_ambiguous_sort |= scope_sorts(scope, colon + 1).count > 1;
            const Variable *variable = map_get(&latest, whole_names ? token.name : name);
            if (!variable)
                variable = module_find_variable(scope->module, name);
            if (!variable || variable->sort != sort)
                variable = NEW(Variable, name, sort);
            if (!whole_names)
                map_put(&latest, name, variable);
            map_put(&latest, token.name, variable);
            if (!chart->declared)
                chart->declared = NEW_ARRAY(const Variable *, chart->phrase->tokens.count);
        }
        if (chart->declared)
            chart->declared[token_index] = map_get(&latest, token.name);
    }
}

void chart_open(Chart *chart, const Scope *scope, const Phrase *phrase)
{
    assert(scope->module->signature);
    *chart = (Chart){.scope = scope,
                     .signature = scope->module->signature,
                     .grammar = grammar_of(scope->module, scope->names),
                     .phrase = phrase};
    if (chart_rules(chart)->has_structured_sorts)
        chart->phrase = phrase_with_whole_sorts(scope, phrase);
    Place whole = {phrase->source, phrase_place(phrase, 0).offset, phrase->end};
    if (phrase->tokens.count && LAST(phrase->tokens).end > whole.end)
        whole.end = LAST(phrase->tokens).end;
    if (indexer_at(whole) && indexer_at(whole)->wants_terms(indexer_at(whole), whole))
        chart->extents = NEW_ARRAY(Map, 1);
    if (chart_rules(chart)->declares_variables)
        declare_variables(chart);
}

void chart_restart(Chart *chart, Pass pass)
{
    size_t count = chart->phrase->tokens.count;
    chart->pass = pass;
    chart->memos = NEW_ARRAY(Memo *, count + 1);
    chart->steps_left = (pass == PASS_ANY_PRECEDENCE ? STEPS_TO_EXPLAIN : STEPS_AT_LEAST) + STEPS_PER_TOKEN * count;
    chart->mismatch = (SortMismatch){0};
}

void chart_index(const Chart *chart, const Pattern *left, const Pattern *right, const Pattern *condition)
{
    if (!chart->extents)
        return;
    Indexer *indexer = chart->phrase->source->indexer;
    indexer->phrase(indexer, chart, (const Pattern *[]){left, right, condition});
}

bool chart_knows(Chart *chart, size_t position)
{
    Name token = chart_token(chart, position);
    const char *qualifier = qualifier_at(chart, &(size_t){position});
    return spells(token, "(") || spells(token, ")") || grammar_uses(chart->grammar, token) ||
           variable_at(chart, position) || leaf_literal(chart->signature, token) ||
           leaf_by_default(chart->signature, token) || leaf_retract(chart->scope, token, &(SortId){0}, &(SortId){0}) ||
           named_term(chart, token) || qualified_forms(chart, token).count ||
           iterated_uses(chart, token, &(size_t){0}) ||
           (position && chart_token(chart, position - 1)[0] == ':' && scope_sorts(chart->scope, token).count) ||
           (qualifier &&
            (scope_sorts(chart->scope, qualifier).count || scope_qualifiers(chart->scope, qualifier).count));
}
