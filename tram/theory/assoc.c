/* The assoc theory: a pattern's arguments take consecutive stretches of a sequence.
 *
 * To match `L ; b ; M` with `a ; b ; c ; b`, L tries each length in turn, shortest first, and the last variadic
 * argument takes what is left: L = a and M = c ; b. If that is refused, L goes on to `a ; b ; c`.
 * The general problem is NP-complete (Benanav, Kapur and Narendran, 1987), but one variadic argument needs no search.
 */
#include "tram/theory/match.h"
#include "tram/theory/sequence.h"

typedef struct {
    const CompiledPattern *pattern;
    const Term *subject;
    size_t length;
    Stage stage;      /* of a stretch that a variable takes */
    Stage rest_stage; /* of what the extension leaves */
    Extension *extension;
    size_t start;
    bool open_end; /* the match may stop short of the end */
    const Continuation *then;
} List;

/* The arguments from `index` on, against the elements from `position` on. */
typedef struct {
    Continuation next;
    const List *list;
    size_t index, position;
} Stretch;

static Term slice(Matcher *matcher, const List *list, size_t start, size_t end, Stage stage)
{
    const Symbol *symbol = list->pattern->symbol;
    if (stage != STAGE_RAW)
        return sequence_slice(matcher->store, symbol, *list->subject, start, end);
    /* An element that is reduced meanwhile may turn into a sequence, which a slice would mistake for its own. */
    Term chain = start < end ? sequence_at(symbol, *list->subject, --end) : TERM_NONE;
    while (start < end)
        chain = store_node(matcher->store, symbol, (Term[]){sequence_at(symbol, *list->subject, --end), chain},
                           NODE_UNREDUCED);
    return chain;
}

static Term value_of(Matcher *matcher, const List *list, size_t start, size_t end)
{
    Term part = slice(matcher, list, start, end, list->stage);
    return match_part(matcher->store, list->pattern->symbol, part, list->stage);
}

static void leave_rest(Matcher *matcher, const List *list, size_t end)
{
    const Symbol *symbol = list->pattern->symbol;
    Stage stage = list->rest_stage;
    match_leave(matcher->store, symbol, slice(matcher, list, 0, list->start, stage), stage, list->extension->before);
    match_leave(matcher->store, symbol, slice(matcher, list, end, list->length, stage), stage, list->extension->after);
}

static bool finish(Matcher *matcher, const List *list, size_t end)
{
    if (end != list->length && !list->open_end)
        return false;
    if (!list->extension)
        return resume(matcher, list->then);
    if (end - list->start < 2)
        return false;
    if (matcher->exhaustive)
        leave_rest(matcher, list, end);
    if (!resume(matcher, list->then))
        return false;
    leave_rest(matcher, list, end);
    return true;
}

static bool is_deferred(const Matcher *matcher, const List *list, const CompiledPattern *argument)
{
    return argument->deferred && !matcher->exhaustive && *list->subject &&
           store_fits(matcher->store, *list->subject, argument->sort);
}

static bool resume_stretch(Matcher *matcher, const Continuation *self);

/* What is left to match once the next argument has taken so many elements. */
static Stretch stretch_after(const Stretch *stretch, size_t count)
{
    return (Stretch){{resume_stretch}, stretch->list, stretch->index + 1, stretch->position + count};
}

static bool take(Matcher *matcher, const Stretch *before, size_t count)
{
    const List *list = before->list;
    const CompiledPattern *variable = list->pattern->arguments[before->index];
    size_t start = before->position;
    Stretch stretch = stretch_after(before, count);
    if (!is_deferred(matcher, list, variable))
        return match(matcher, variable, value_of(matcher, list, start, stretch.position), &stretch.next);
    if (!resume_stretch(matcher, &stretch.next))
        return false;
    matcher->bindings[variable->slot] = value_of(matcher, list, start, stretch.position);
    return true;
}

static size_t length_of_value(Matcher *matcher, const Symbol *symbol, Term value)
{
    value = theory_view(matcher->store, value);
    if (term_has_top(value, symbol))
        return sequence_length(symbol, value);
    return !(symbol->theory & THEORY_MATCHES_IDENTITY && term_equal(matcher->store, value, symbol->identity));
}

/* The value of a variable that is bound already, if its length is plain to see. In `L ; M` that leaves L one length. */
static Term fixed_value(const Matcher *matcher, const List *list, const CompiledPattern *variable)
{
    Term value = match_binding(matcher, variable);
    bool plain =
        value && !term_is_raw(value) && list->stage == STAGE_NORMAL && !symbol_keeps_an_end(list->pattern->symbol);
    return plain ? value : TERM_NONE;
}

static bool collect(Matcher *matcher, const Stretch *stretch)
{
    const List *list = stretch->list;
    const CompiledPattern *pattern = list->pattern, *variable = pattern->arguments[stretch->index];
    size_t reserved = 0;
    bool last = true, rest_is_fixed = true;
    for (size_t i = stretch->index + 1; i < pattern->count; i++) {
        const CompiledPattern *later = pattern->arguments[i];
        Term value = is_variadic(later) ? fixed_value(matcher, list, later) : TERM_NONE;
        reserved += value ? length_of_value(matcher, pattern->symbol, value) : !later->takes_none;
        last &= !is_variadic(later);
        rest_is_fixed &= value || !is_variadic(later);
    }
    if (stretch->position + reserved > list->length)
        return false;
    size_t room = list->length - stretch->position - reserved;
    bool is_kept = (!stretch->position && !symbol_drops_from(pattern->symbol, 0)) ||
                   (stretch->index + 1 == pattern->count && !symbol_drops_from(pattern->symbol, 1));
    size_t least = !variable->takes_none || is_kept, most = variable->takes_several || room < 1 ? room : 1;

    Term bound = match_binding(matcher, variable);
    if (bound || (rest_is_fixed && !list->open_end)) {
        size_t count = bound ? length_of_value(matcher, pattern->symbol, bound) : room;
        count += bound && !count && is_kept;
        return count >= least && count <= most && take(matcher, stretch, count);
    }
    for (size_t count = least; count <= most; count++)
        if (take(matcher, stretch, last ? most - (count - least) : count))
            return true;
    return false;
}

static bool resume_stretch(Matcher *matcher, const Continuation *self)
{
    const Stretch *stretch = (const Stretch *)self;
    const List *list = stretch->list;
    if (stretch->index == list->pattern->count)
        return finish(matcher, list, stretch->position);
    store_check_stack(matcher->store);
    const CompiledPattern *argument = list->pattern->arguments[stretch->index];
    if (is_variadic(argument))
        return collect(matcher, stretch);
    if (stretch->position == list->length)
        return false;
    Term element = sequence_at(list->pattern->symbol, *list->subject, stretch->position);
    Stretch rest = stretch_after(stretch, 1);
    return match(matcher, argument, element, &rest.next);
}

Window match_window(const CompiledPattern *pattern, Term subject, const Extension *extension, Stage stage)
{
    const Symbol *symbol = pattern->symbol;
    if (!match_has_junction(symbol, extension, stage))
        return (Window){0, sequence_length(symbol, subject), stage};
    size_t junction = sequence_length(symbol, extension->left);
    return (Window){junction >= pattern->count ? junction - pattern->count + 1 : 0, junction, STAGE_NORMAL};
}

static bool match_assoc(Matcher *matcher, const CompiledPattern *pattern, Term subject, Extension *extension,
                        const Continuation *next)
{
    List list = {.pattern = pattern, .extension = extension, .then = next};
    list.subject = match_sequence(matcher, pattern->symbol, subject, extension, &list.stage);
    list.length = sequence_length(pattern->symbol, *list.subject);
    list.rest_stage = list.stage;

    size_t starts_end = 1;
    if (extension && pattern->count) {
        /* A variable at an end that takes anything does the extension's work there. */
        list.open_end = !is_deferred(matcher, &list, pattern->arguments[pattern->count - 1]);
        starts_end = is_deferred(matcher, &list, pattern->arguments[0]) ? 1 : list.length;
        if (!has_variadic(pattern)) {
            Window window = match_window(pattern, *list.subject, extension, list.stage);
            list.start = window.first;
            starts_end = window.end;
            list.rest_stage = window.rest_stage;
        }
    }
    for (; list.start < starts_end; list.start++)
        if (resume_stretch(matcher, &(Stretch){{resume_stretch}, &list, 0, list.start}.next))
            return true;
    return false;
}

const Theory assoc_theory = {sequence_join, match_assoc};
