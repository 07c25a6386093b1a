/* The AC theory: a pattern's arguments share out the elements of a sorted sequence.
 *
 * First each argument that takes one element finds it. Then the variadic ones, which take several elements or none,
 * divide what is left. To match `(K |-> V) ; REST` with K already bound, the elements that begin with `K |->` are found
 * by binary search, since they stand together in the order of terms. REST is built last, if the condition holds.
 * The general problem is NP-complete, but these common patterns cost log n, as in Eker (2003). */
#include "tram/theory/agenda.h"
#include "tram/theory/match.h"
#include "tram/theory/primitive.h"
#include "tram/theory/sequence.h"

enum { FEW = 8 }; /* indices that are kept on the stack */
static const size_t NOT_TAKEN = SIZE_MAX;

typedef struct {
    Continuation next;
    const CompiledPattern *pattern;
    const Term *subject;
    size_t length;
    Stage stage;
    Extension *extension;
    size_t *taken; /* for each single argument, the index of its element */
    const Continuation *then;
} Bag;

/* The variadic arguments from `index` on, against `rest`. */
typedef struct {
    Continuation next;
    const Bag *bag;
    size_t index;
    const Term *rest;
} Share;

static bool resume_share(Matcher *matcher, const Continuation *self);

static bool share_on(Matcher *matcher, const Share *share, Term value, Term rest)
{
    Heap *heap = &matcher->store->heap;
    const Bag *bag = share->bag;
    Term *top = heap->top;
    Share after = {{resume_share}, bag, share->index + 1, heap_root(heap, rest)};
    bool found = value ? match(matcher, bag->pattern->arguments[share->index], value, &after.next)
                       : resume_share(matcher, &after.next);
    heap->top = top;
    return found;
}

static bool subtract_bound(Matcher *matcher, const Share *share, Term value)
{
    Store *store = matcher->store;
    const Symbol *symbol = share->bag->pattern->symbol;
    Term rest = *share->rest;
    value = theory_view(store, value);
    if (symbol->theory & THEORY_MATCHES_IDENTITY && term_equal(store, value, symbol->identity))
        value = TERM_NONE;
    size_t length = sequence_length(symbol, value);
    for (size_t i = 0; i < length * share->bag->pattern->arguments[share->index]->multiplicity; i++) {
        Term element = sequence_at(symbol, value, i % length);
        size_t index = sequence_find(store, symbol, rest, element);
        if (index == sequence_length(symbol, rest) || !term_equal(store, sequence_at(symbol, rest, index), element))
            return false;
        rest = sequence_remove(store, symbol, rest, index);
    }
    return share_on(matcher, share, TERM_NONE, rest);
}

/* A search through the parts of `share->rest` that one variable may take, of the elements before `limit`. */
typedef struct {
    const Share *share;
    const CompiledPattern *variable;
    size_t length, most;
    bool greedy, exact; /* large parts first; nothing may be left over */
    size_t limit;
    size_t *copies; /* at the start of each run of equal elements: how many the variable takes */
} Choice;

static bool try_choice(Matcher *matcher, const Choice *choice)
{
    Store *store = matcher->store;
    const Bag *bag = choice->share->bag;
    const Symbol *symbol = bag->pattern->symbol;
    Term whole = *choice->share->rest;
    Term *elements = sequence_spread(store, symbol, sequence_slice(store, symbol, whole, 0, choice->limit));
    Term *part = store->heap.top;
    size_t left_over = 0;
    for (size_t i = 0; i < choice->limit;) {
        for (size_t copy = 0; copy < choice->copies[i]; copy++)
            heap_root(&store->heap, elements[i]);
        if (choice->copies[i])
            i += choice->copies[i] * choice->variable->multiplicity;
        else
            elements[left_over++] = elements[i++];
    }
    Term value = sequence_of(store, symbol, part, (size_t)(store->heap.top - part));
    Term rest = sequence_join(store, symbol, sequence_of(store, symbol, elements, left_over),
                              sequence_slice(store, symbol, whole, choice->limit, choice->length));
    store->heap.top = elements;
    value = match_part(store, symbol, sequence_part_of(symbol, whole, value), bag->stage);
    return share_on(matcher, choice->share, value, sequence_part_of(symbol, whole, rest));
}

static bool choose(Matcher *matcher, const Choice *choice, size_t start, size_t chosen)
{
    if (start == choice->limit)
        return chosen && try_choice(matcher, choice);
    store_check_stack(matcher->store);
    Store *store = matcher->store;
    const Symbol *symbol = choice->share->bag->pattern->symbol;
    Term element = sequence_at(symbol, *choice->share->rest, start);
    size_t end = start + 1, multiplicity = choice->variable->multiplicity;
    while (end < choice->limit && term_equal(store, element, sequence_at(symbol, *choice->share->rest, end)))
        end++;

    /* An overloaded symbol may give a part a sort that not all its elements have, but never hides an error. */
    bool fits = store_fits(store, element, choice->variable->sort) ||
                (symbol->overloads.count > 1 && store_sort(store, element) != symbol->kind);
    size_t most = fits ? (end - start) / multiplicity : 0;
    if (most > choice->most - chosen)
        most = choice->most - chosen;
    for (size_t i = !choice->greedy && end == choice->limit; i <= most; i++) {
        size_t copies = choice->copies[start] = choice->greedy ? most - i : i;
        if ((!choice->exact || copies * multiplicity == end - start) && choose(matcher, choice, end, chosen + copies))
            return true;
    }
    return false;
}

static bool choose_before(Matcher *matcher, Choice choice, size_t limit)
{
    size_t room[FEW] = {0};
    choice.limit = limit;
    choice.copies = limit <= FEW ? room : memset(allocate_bytes(limit * sizeof(size_t)), 0, limit * sizeof(size_t));
    return choose(matcher, &choice, 0, 0);
}

/* The first part to be tried is most often accepted, so it is found without a walk over all the elements.
 * As in CafeOBJ, `X Y` gives X the first element. */
static bool collect(Matcher *matcher, Choice choice)
{
    Store *store = matcher->store;
    const Bag *bag = choice.share->bag;
    const Symbol *symbol = bag->pattern->symbol;
    const Term *whole = choice.share->rest;
    if (choice.greedy) {
        if (choice.variable->multiplicity > 1 || choice.most < choice.length)
            return choose_before(matcher, choice, choice.length);
        choice.most--;
        return share_on(matcher, choice.share, match_part(store, symbol, *whole, bag->stage), TERM_NONE) ||
               choose_before(matcher, choice, choice.length);
    }
    for (size_t limit = 1; limit <= choice.length; limit++) {
        bool ends_run = limit == choice.length ||
                        !term_equal(store, sequence_at(symbol, *whole, limit - 1), sequence_at(symbol, *whole, limit));
        if (ends_run && choose_before(matcher, choice, limit))
            return true;
    }
    return false;
}

static bool resume_share(Matcher *matcher, const Continuation *self)
{
    const Share *share = (const Share *)self;
    const Bag *bag = share->bag;
    const Symbol *symbol = bag->pattern->symbol;
    Store *store = matcher->store;
    size_t length = sequence_length(symbol, *share->rest);
    if (share->index == bag->pattern->count) {
        if (length && (!bag->extension || bag->length - length < 2))
            return false;
        if (bag->extension)
            match_leave(store, symbol, *share->rest, bag->stage, bag->extension->after);
        return resume(matcher, bag->then);
    }

    const CompiledPattern *variable = bag->pattern->arguments[share->index];
    if (match_binding(matcher, variable))
        return subtract_bound(matcher, share, match_binding(matcher, variable));
    bool last = share->index + 1 == bag->pattern->count, exact = last && !bag->extension;
    if (length && exact && variable->multiplicity == 1)
        return share_on(matcher, share, match_part(store, symbol, *share->rest, bag->stage), TERM_NONE);
    Choice choice = {.share = share,
                     .variable = variable,
                     .length = length,
                     .most = variable->takes_several ? length : 1,
                     .greedy = last,
                     .exact = exact};
    if (length && collect(matcher, choice))
        return true;
    return variable->takes_none && share_on(matcher, share, symbol->identity, *share->rest);
}

static Term untaken(Store *store, const Bag *bag)
{
    if (bag->length == bag->pattern->single_count)
        return TERM_NONE;
    Term rest = *bag->subject;
    for (size_t i = 0; i < bag->pattern->single_count; i++) {
        size_t index = bag->taken[i];
        for (size_t earlier = 0; earlier < i; earlier++)
            index -= bag->taken[earlier] < bag->taken[i];
        rest = sequence_remove(store, bag->pattern->symbol, rest, index);
    }
    return rest;
}

/* Whether the rest goes, unseen, to the extension or to one variable that takes anything. */
static bool rest_can_wait(const Matcher *matcher, const Bag *bag)
{
    const CompiledPattern *pattern = bag->pattern;
    if (matcher->exhaustive || pattern->count > pattern->single_count + 1)
        return false;
    if (pattern->count == pattern->single_count)
        return bag->extension && pattern->count >= 2;
    const CompiledPattern *variable = pattern->arguments[pattern->single_count];
    return variable->deferred && *bag->subject && store_fits(matcher->store, *bag->subject, variable->sort);
}

static bool share_rest(Matcher *matcher, const Bag *bag)
{
    Store *store = matcher->store;
    const CompiledPattern *pattern = bag->pattern;
    if (!rest_can_wait(matcher, bag)) {
        Term *rest = heap_root(&store->heap, untaken(store, bag));
        bool found = resume_share(matcher, &(Share){{resume_share}, bag, pattern->single_count, rest}.next);
        store->heap.top = rest;
        return found;
    }
    if (!resume(matcher, bag->then))
        return false;
    Term rest = untaken(store, bag);
    if (bag->stage == STAGE_UNTRIED)
        rest = agenda_pass_on(store, pattern->symbol, *bag->subject, rest);
    if (pattern->count == pattern->single_count)
        match_leave(store, pattern->symbol, rest, bag->stage, bag->extension->after);
    else
        matcher->bindings[pattern->arguments[pattern->single_count]->slot] =
            match_part(store, pattern->symbol, rest, bag->stage);
    return true;
}

typedef struct {
    Matcher *matcher;
    const CompiledPattern *pattern;
} Probe;

/* Compares as term_compare does, but only as far as the pattern is known. Clears `*known` where that ends. */
static int compare_known(Matcher *matcher, const CompiledPattern *pattern, Term term, bool *known)
{
    Term value = pattern->kind == COMPILED_VARIABLE ? matcher->bindings[pattern->slot] : pattern->literal;
    if (value)
        return term_compare(matcher->store, term, value);
    *known = pattern->kind == COMPILED_APPLICATION && !pattern->on_demand && !symbol_collapses(pattern->symbol);
    if (!*known)
        return 0;
    term = theory_view(matcher->store, term);
    int order = ORDER(term_symbol(term), pattern->symbol->id);
    *known = !symbol_has_theory(pattern->symbol);
    for (size_t i = 0; !order && *known && i < pattern->count; i++)
        order = compare_known(matcher, pattern->arguments[i], term_node(term)->arguments[i], known);
    return order;
}

static int probe(const Probe *sought, Term element)
{
    bool known = true;
    return compare_known(sought->matcher, sought->pattern, element, &known);
}

static bool precedes(void *sought, Term element)
{
    return probe(sought, element) < 0;
}

static bool is_taken(const Bag *bag, size_t index)
{
    for (size_t i = 0; i < bag->pattern->single_count; i++)
        if (bag->taken[i] == index)
            return true;
    return false;
}

static bool take(Matcher *matcher, const Bag *bag, size_t argument, size_t index)
{
    bag->taken[argument] = index;
    Term element = sequence_at(bag->pattern->symbol, *bag->subject, index);
    if (match(matcher, bag->pattern->arguments[argument], element, &bag->next))
        return true;
    bag->taken[argument] = NOT_TAKEN;
    return false;
}

static bool resume_bag(Matcher *matcher, const Continuation *self)
{
    const Bag *bag = (const Bag *)self;
    const CompiledPattern *pattern = bag->pattern;
    size_t argument = 0;
    while (argument < pattern->single_count && bag->taken[argument] != NOT_TAKEN)
        argument++;
    if (argument == pattern->single_count)
        return share_rest(matcher, bag);

    store_check_stack(matcher->store);
    Probe sought = {matcher, pattern->arguments[argument]};
    size_t first = sequence_search(pattern->symbol, *bag->subject, precedes, &sought).index;
    for (size_t index = first; index < bag->length; index++) {
        Term element = sequence_at(pattern->symbol, *bag->subject, index);
        if (probe(&sought, element) > 0)
            break;
        bool tried = index > first && !is_taken(bag, index - 1) &&
                     term_equal(matcher->store, element, sequence_at(pattern->symbol, *bag->subject, index - 1));
        if (!tried && !is_taken(bag, index) && take(matcher, bag, argument, index))
            return true;
    }
    return false;
}

Term match_newcomer(const Symbol *symbol, const Extension *extension, Stage stage)
{
    if (!match_has_junction(symbol, extension, stage))
        return TERM_NONE;
    if (!term_has_top(extension->left, symbol))
        return extension->left;
    return term_has_top(extension->right, symbol) ? TERM_NONE : extension->right;
}

/* Tries the matches that use the element, which may be one that the subject no longer has. */
static bool match_with(Matcher *matcher, const Bag *bag, Term element)
{
    const CompiledPattern *pattern = bag->pattern;
    const Term *kept = heap_root(&matcher->store->heap, element);
    bool found = false;
    for (size_t argument = 0; !found && argument < pattern->single_count; argument++) {
        if (probe(&(Probe){matcher, pattern->arguments[argument]}, *kept) != 0)
            continue;
        size_t index = sequence_find(matcher->store, pattern->symbol, *bag->subject, *kept);
        if (index == bag->length ||
            !term_equal(matcher->store, *kept, sequence_at(pattern->symbol, *bag->subject, index)))
            break;
        found = take(matcher, bag, argument, index);
    }
    matcher->store->heap.top = (Term *)kept;
    return found;
}

/* An agenda speaks only of a pattern whose matches depend on nothing but the elements that they take. */
static bool follows_agenda(const Matcher *matcher, const Bag *bag)
{
    const CompiledPattern *pattern = bag->pattern;
    return bag->stage == STAGE_UNTRIED && agenda_of(pattern->symbol, *bag->subject) && pattern->single_count &&
           pattern->count <= FLAT_MOST && rest_can_wait(matcher, bag);
}

static bool match_agenda(Matcher *matcher, const Bag *bag)
{
    const Symbol *symbol = bag->pattern->symbol;
    size_t rule = bag->extension->rule;
    for (Term element; (element = agenda_element(symbol, *bag->subject, rule));
         agenda_advance(symbol, *bag->subject, rule))
        if (match_with(matcher, bag, element))
            return true;
    return false;
}

/* Whether the pattern is one variadic variable, twice or more. */
static bool only_repeats(const CompiledPattern *pattern)
{
    return pattern->count == 1 && pattern->arguments[0]->multiplicity > 1;
}

static bool is_repeated(Store *store, const Bag *bag, Term element)
{
    const Symbol *symbol = bag->pattern->symbol;
    size_t second = sequence_find(store, symbol, *bag->subject, element) + 1;
    return second < bag->length && term_equal(store, element, sequence_at(symbol, *bag->subject, second));
}

static bool match_ac(Matcher *matcher, const CompiledPattern *pattern, Term subject, Extension *extension,
                     const Continuation *next)
{
    Bag bag = {{resume_bag}, pattern, .extension = extension, .then = next};
    bag.subject = match_sequence(matcher, pattern->symbol, subject, extension, &bag.stage);
    bag.length = sequence_length(pattern->symbol, *bag.subject);
    size_t least = pattern->single_count;
    for (size_t i = pattern->single_count; i < pattern->count; i++)
        least += !pattern->arguments[i]->takes_none;
    if (bag.length < least || (bag.length > least && pattern->count == pattern->single_count && !extension))
        return false;

    size_t room[FEW] = {0};
    bag.taken = pattern->single_count <= FEW ? room : allocate_bytes(pattern->single_count * sizeof(size_t));
    for (size_t i = 0; i < pattern->single_count; i++)
        bag.taken[i] = NOT_TAKEN;

    if (follows_agenda(matcher, &bag))
        return match_agenda(matcher, &bag);
    Term added = match_newcomer(pattern->symbol, extension, bag.stage);
    if (added && only_repeats(pattern) && !is_repeated(matcher->store, &bag, added))
        return false;
    /* The normal form may have been too short to match, with every element taken and none left for a variable. */
    if (!added || bag.length <= pattern->count || !rest_can_wait(matcher, &bag))
        return resume_bag(matcher, &bag.next);
    bag.stage = STAGE_NORMAL;
    return match_with(matcher, &bag, added);
}

/* Numerals sort first, so a sum or a product has its one numeral in front. */
static Term fold_numerals(Store *store, const Symbol *symbol, Term left, Term right)
{
    Term numeral =
        symbol->primitive->apply(store, (Term[]){sequence_at(symbol, left, 0), sequence_at(symbol, right, 0)});
    if (!numeral)
        return TERM_NONE;
    Term rest = sequence_merge(store, symbol, sequence_remove(store, symbol, left, 0),
                               sequence_remove(store, symbol, right, 0), false);
    return rest ? theory_combine(store, symbol, numeral, rest) : numeral;
}

static Term combine_ac(Store *store, const Symbol *symbol, Term left, Term right)
{
    bool numeric = symbol->primitive && symbol->primitive->role == ROLE_FUNCTION;
    Term folded = numeric ? fold_numerals(store, symbol, left, right) : TERM_NONE;
    return folded ? folded : sequence_merge(store, symbol, left, right, false);
}

const Theory ac_theory = {combine_ac, match_ac};
