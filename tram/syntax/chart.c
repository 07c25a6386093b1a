/* A left-corner parser (Rosenkrantz and Lewis, "Deterministic left corner parsing", 1970) that follows every choice
 * and remembers its results (Norvig, "Techniques for automatic memoization with applications to context-free parsing",
 * 1991). Precedence is passed down as a bound, as in Pratt's "Top down operator precedence" (1973).
 *
 * `readings_at` finds the terms that start at one token. Take `- a + b`, where `-_` binds tighter than `_+_`:
 *
 * 1. `cell_begin` offers what the token can begin: a variable, a literal, a parenthesis, or a form such as `- _`.
 *    `follow` reads the rest of that form. It calls `readings_at` for the argument, with a bound that rules out `a +
 * b`.
 * 2. The shortest reading that is pending, here `- a`, is taken. `extend` tries it as the first argument of each form
 *    that goes on with the next token, here `_ + _`, which offers the longer reading `- a + b`. This needs no left
 *    recursion.
 * 3. A reading is kept for the caller only if the token after it could continue an enclosing term (`may_stop`).
 *    `- a` is dropped, since nothing outside could take the `+`. Otherwise each tail of a chain would keep all its
 *    prefixes.
 *
 * A Context says what encloses the term, and results are remembered by token and context. */
#include "tram/syntax/chart.h"

#include "tram/support/collector.h"
#include "tram/support/indexer.h"
#include "tram/syntax/application.h"
#include "tram/syntax/cell.h"
#include "tram/syntax/structured.h"
#include "tram/theory/primitive.h"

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

/* Whether the precedence is allowed, for an operator or an argument that starts at that token. */
static bool is_within(const Chart *chart, size_t position, int precedence, int bound)
{
    if (precedence <= bound)
        return true;
    return chart->pass == PASS_ANY_PRECEDENCE && (chart->suspect == position || chart->suspect == SUSPECT_ALL);
}

static bool may_be_first_argument(const Chart *chart, size_t end, const Form *inner, const Form *outer)
{
    if (!is_within(chart, end, inner->precedence, outer->left_bound))
        return false;
    EACH (overload, inner->symbol->overloads)
        if (overload.result == SORT_UNIVERSAL || accepts_argument(chart, outer->symbol, 0, overload.result))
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

/* The cheaper of the two stays. If neither is cheaper, that is an ambiguity. */
static void merge(const Cell *cell, Reading *known, const Reading *reading)
{
    if (reading->cost < known->cost) {
        known->pattern = reading->pattern;
        known->ambiguity = reading->ambiguity;
        known->clash = reading->clash;
        known->cost = reading->cost;
        return;
    }
    /* Of two, the later has the longer first argument. */
    bool prefers_later = chart_rules(cell->chart)->groups_to_the_left;
    if (reading->cost > known->cost || (known->ambiguity && !prefers_later))
        return;
    if (pattern_equal(known->pattern, reading->pattern)) {
        known->ambiguity = known->ambiguity ? known->ambiguity : reading->ambiguity;
    } else if (prefers_later) {
        known->ambiguity = NEW(Ambiguity, cell->start, reading->pattern, known->pattern);
        known->pattern = reading->pattern;
    } else {
        known->ambiguity = NEW(Ambiguity, cell->start, known->pattern, reading->pattern);
    }
}

void cell_offer(Cell *cell, const Reading *reading)
{
    assert(reading->end > cell->start);
    chart_reach(cell->chart, reading->end);
    if (cell->chart->extents && !map_get(cell->chart->extents, reading->pattern))
        map_put(cell->chart->extents, reading->pattern, NEW(Extent, cell->start, reading->end));
    Reading **insertion = &cell->pending;
    for (; *insertion && (*insertion)->end <= reading->end; insertion = &(*insertion)->next) {
        Reading *known = *insertion;
        spend_step(cell->chart);
        if (known->end == reading->end && known->sort == reading->sort && known->precedence == reading->precedence &&
            !stay_apart(cell->chart, known, reading)) {
            merge(cell, known, reading);
            return;
        }
    }
    Reading *copy = duplicate(reading, sizeof *reading);
    copy->next = *insertion;
    *insertion = copy;
}

/* Kept out of line, as are the other leaves of the recursion, so that deep nesting needs little stack. */
__attribute__((noinline)) static void complete(Cell *cell, const Form *form, size_t end, const Taken *taken)
{
    Reading reading = read_application(cell->chart, form, end, taken);
    if (reading.pattern)
        cell_offer(cell, &reading);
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
            !accepts_argument(chart, form->symbol, 1, second->sort))
            continue;
        Reading joined = read_application(chart, form, second->end, &both);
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
        chart_reach(chart, ++position);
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
        if (gathers && admit_argument(chart, form->symbol, argument, &more))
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
        if (form->parts.items[1] ? admit_argument(cell->chart, form->symbol, 0, &taken)
                                 : accepts_argument(cell->chart, form->symbol, 0, first->sort))
            follow(cell, form, 1, 1, first->end, &taken);
    }
}

void cell_begin_forms(Cell *cell, const Forms *forms)
{
    for (size_t i = 0; i < forms->count; i++)
        if (is_within(cell->chart, cell->start, forms->items[i]->precedence, cell->context->bound))
            follow(cell, forms->items[i], 1, 0, cell->start + 1, NULL);
}

static const Reading *readings_at(Chart *chart, size_t position, Context *context)
{
    for (const Memo *memo = chart->memos[position]; memo; memo = memo->next) {
        if (memo->context == context)
            return memo->readings;
        /* A phrase that is too ambiguous may have a great many contexts, and spend all its time here. */
        spend_step(chart);
    }
    if (!chart->steps_left)
        return NULL;
    stack_check();
    Cell cell = {chart, context, position, NULL};
    cell_begin(&cell);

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
    Indexer *indexer = indexer_at(whole);
    if (indexer && indexer->wants_terms(indexer, whole))
        chart->extents = NEW_ARRAY(Map, 1);
    if (chart_rules(chart)->declares_variables)
        chart_declare_variables(chart);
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
