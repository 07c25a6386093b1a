/* The matcher's core, and the theories that need no sequences: free, comm, and an identity alone. */
#include "tram/theory/match.h"

#include "tram/theory/agenda.h"

void match_undo(Matcher *matcher, size_t trail_length)
{
    while (matcher->trail_length > trail_length)
        matcher->bindings[term_small(matcher->trail[--matcher->trail_length])] = TERM_NONE;
}

static bool has_collapsed(Matcher *matcher, Collapse collapse)
{
    Term value = matcher->bindings[collapse.slot];
    return value && theory_is_identity(matcher->store, collapse.symbol, term_follow(value));
}

/* Answers true while a variable that could decide it is still unbound. */
static bool collapses_are_allowed(Matcher *matcher, const Collapses *collapses)
{
    EACH (collapse, collapses->never)
        if (has_collapsed(matcher, collapse))
            return false;
    size_t set = 0;
    EACH (collapse, collapses->joint) {
        if (!matcher->bindings[collapse.slot])
            return true;
        set |= has_collapsed(matcher, collapse) ? collapse.bit : 0;
    }
    return !set || collapses->allowed[set];
}

static bool match_simple(Matcher *matcher, const Shape *shape, Term subject)
{
    Store *store = matcher->store;
    if (shape->kind == SHAPE_LITERAL)
        return term_equal(store, shape->literal, subject);
    if (shape->kind == SHAPE_VARIABLE) {
        Term *binding = &matcher->bindings[shape->slot];
        if (*binding)
            return term_equal(store, *binding, subject);
        if (!store_fits(store, subject, shape->sort))
            return false;
        *binding = subject;
        matcher->trail[matcher->trail_length++] = term_of_small(shape->slot);
        return !shape->collapses || collapses_are_allowed(matcher, shape->collapses);
    }
    subject = term_follow(subject);
    if (term_symbol(subject) != shape->symbol->id)
        return false;
    if (shape->count)
        stack_check();
    for (size_t i = 0; i < shape->count; i++)
        if (!match_simple(matcher, shape->arguments[i], term_node(subject)->arguments[i]))
            return false;
    return true;
}

static inline bool match_as_it_stands(Matcher *matcher, const Shape *shape, Term subject, const Next *next)
{
    Heap *heap = &matcher->store->heap;
    size_t trail_length = matcher->trail_length;
    Term *top = heap->top;
    bool found;
    if (shape->simple || shape->kind == SHAPE_LITERAL) {
        found = match_simple(matcher, shape, subject) && resume(matcher, next);
    } else {
        stack_check();
        found = theory_of(shape->symbol)->match(matcher, shape, term_follow(subject), NULL, next);
    }
    if (!found)
        match_undo(matcher, trail_length);
    heap->top = top;
    return found;
}

typedef struct {
    Next next;
    bool *matched;
    const Next *then;
} Witness;

static bool resume_witness(Matcher *matcher, const Next *self)
{
    const Witness *witness = (const Witness *)self;
    *witness->matched = true;
    return resume(matcher, witness->then);
}

/* As in CafeOBJ, a pattern of a theory demands nothing of a subject that has its symbol on top. */
static bool match_on_demand(Matcher *matcher, const Shape *shape, Term subject, const Next *next)
{
    Term *kept = heap_root(&matcher->store->heap, subject);
    bool enough = shape->kind == SHAPE_APPLICATION && symbol_has_theory(shape->symbol) &&
                  term_has_top(term_follow(subject), shape->symbol);
    bool found = match_as_it_stands(matcher, shape, subject, &(Witness){{resume_witness}, &enough, next}.next);
    if (!enough && term_is_unreduced(term_follow(*kept)))
        found = match_as_it_stands(matcher, shape, matcher->force(matcher->store, *kept), next);
    matcher->store->heap.top = kept;
    return found;
}

bool match(Matcher *matcher, const Shape *shape, Term subject, const Next *next)
{
    return shape->on_demand && matcher->force ? match_on_demand(matcher, shape, subject, next)
                            : match_as_it_stands(matcher, shape, subject, next);
}

typedef struct {
    Next next;
    const Shape *shape;
    const Term *arguments;
    size_t index;
    const Next *then;
} Arguments;

static bool resume_arguments(Matcher *matcher, const Next *self)
{
    Arguments rest = *(const Arguments *)self;
    while (rest.index < rest.shape->count && rest.shape->arguments[rest.index]->simple)
        rest.index++;
    if (rest.index == rest.shape->count)
        return resume(matcher, rest.then);
    size_t index = rest.index++;
    return match(matcher, rest.shape->arguments[index], rest.arguments[index], &rest.next);
}

bool match_arguments(Matcher *matcher, const Shape *shape, const Term *arguments, const Next *next)
{
    /* The simple arguments go first: what they bind turns a search in the others into a lookup. */
    size_t trail_length = matcher->trail_length;
    bool found = true;
    for (size_t i = 0; found && i < shape->count; i++)
        found = !shape->arguments[i]->simple || match_simple(matcher, shape->arguments[i], arguments[i]);
    if (found && resume_arguments(matcher, &(Arguments){{resume_arguments}, shape, arguments, 0, next}.next))
        return true;
    match_undo(matcher, trail_length);
    return false;
}

bool match_anywhere(Matcher *matcher, const Shape *shape, Term subject, Term *rest, const Next *next)
{
    Extension extension = {.settled = true, .before = rest, .after = rest + 1};
    return theory_of(shape->symbol)->match(matcher, shape, subject, &extension, next);
}

static bool resume_any(Matcher *matcher, const Next *self)
{
    (void)matcher, (void)self;
    return true;
}

bool match_once(Matcher *matcher, const Shape *shape, Term subject)
{
    return match(matcher, shape, subject, &(Next){resume_any});
}

static bool match_free(Matcher *matcher, const Shape *shape, Term subject, Extension *extension, const Next *next)
{
    (void)extension;
    if (term_symbol(subject) != shape->symbol->id)
        return false;
    Term *arguments = matcher->store->heap.top;
    for (size_t i = 0; i < shape->count; i++)
        heap_root(&matcher->store->heap, term_node(subject)->arguments[i]);
    return match_arguments(matcher, shape, arguments, next);
}

const Theory free_theory = {.match = match_free};

static Term combine_binary(Store *store, const Symbol *symbol, Term left, Term right)
{
    bool swapped = symbol->theory & THEORY_COMM && term_compare(store, left, right) > 0;
    return store_node(store, symbol, (Term[]){swapped ? right : left, swapped ? left : right}, 0);
}

static bool match_pair(Matcher *matcher, const Shape *shape, Term left, Term right, const Next *next)
{
    Heap *heap = &matcher->store->heap;
    Term *pair = heap_root(heap, left);
    heap_root(heap, right);
    bool found = match_arguments(matcher, shape, pair, next);
    heap->top = pair;
    return found;
}

static Term argument(const Term *subject, int index)
{
    return term_node(*subject)->arguments[index];
}

static bool match_binary(Matcher *matcher, const Shape *shape, Term term, Extension *extension, const Next *next)
{
    const Symbol *symbol = shape->symbol;
    const Term *subject = heap_root(&matcher->store->heap, term);
    if (term_has_top(term, symbol)) {
        if (match_pair(matcher, shape, argument(subject, 0), argument(subject, 1), next))
            return true;
        if (symbol->theory & THEORY_COMM && term_has_top(*subject, symbol) &&
            argument(subject, 0) != argument(subject, 1) &&
            match_pair(matcher, shape, argument(subject, 1), argument(subject, 0), next))
            return true;
    }
    /* At the top of an equation, a variable that took the whole subject would never let it finish. */
    if (!(symbol->theory & THEORY_MATCHES_IDENTITY) || extension)
        return false;
    Term identity = theory_identity(matcher->store, symbol);
    return match_pair(matcher, shape, *subject, identity, next) || match_pair(matcher, shape, identity, *subject, next);
}

const Theory binary_theory = {combine_binary, match_binary};

Term *match_sequence(Matcher *matcher, const Symbol *symbol, Term subject, const Extension *extension,
                     Ripeness *ripeness)
{
    Store *store = matcher->store;
    *ripeness = extension && !extension->settled ? RIPENESS_UNSETTLED : RIPENESS_SETTLED;
    if (term_has_top(subject, symbol) && term_is_raw(subject)) {
        *ripeness = RIPENESS_RAW;
        subject = theory_view(store, subject);
    } else if (term_has_top(subject, symbol) && term_is_provisional(subject)) {
        subject = theory_view(store, subject);
    }
    bool empty = symbol->theory & THEORY_MATCHES_IDENTITY && !term_has_top(subject, symbol) &&
                 term_equal(store, subject, theory_identity(store, symbol));
    return heap_root(&store->heap, empty ? TERM_NONE : subject);
}

static Term unsettled(const Symbol *symbol, Term part)
{
    if (term_has_top(part, symbol))
        term_node(part)->flags |= NODE_UNSETTLED;
    return part;
}

Term match_part(Store *store, const Symbol *symbol, Term part, Ripeness ripeness)
{
    size_t length = sequence_length(symbol, part);
    if (!length)
        return theory_identity(store, symbol);
    if (length == 1 || ripeness == RIPENESS_SETTLED || term_is_raw(part))
        return part;
    if (ripeness == RIPENESS_UNSETTLED) {
        Term rest = sequence_slice(store, symbol, part, 1, length);
        rest = unsettled(symbol, agenda_pass_on(store, symbol, part, rest));
        return store_node(store, symbol, (Term[]){sequence_at(symbol, part, 0), rest}, NODE_UNREDUCED);
    }
    Term chain = sequence_at(symbol, part, length - 1);
    for (size_t i = length - 1; i-- > 0;)
        chain = store_node(store, symbol, (Term[]){sequence_at(symbol, part, i), chain}, NODE_UNREDUCED);
    return chain;
}

void match_leave(Store *store, const Symbol *symbol, Term part, Ripeness ripeness, Term *slot)
{
    if (!part)
        *slot = TERM_NONE;
    else
        *slot = ripeness == RIPENESS_UNSETTLED ? unsettled(symbol, part) : match_part(store, symbol, part, ripeness);
}

static bool is_normal(const Symbol *symbol, Term term)
{
    if (term_has_top(term, symbol))
        return !(term_node(term)->flags & (NODE_UNSETTLED | NODE_PROVISIONAL));
    return term && term != symbol->identity;
}

bool match_has_junction(const Symbol *symbol, const Extension *extension, Ripeness ripeness)
{
    /* Arithmetic folds numerals as it combines, which makes an element that neither side had. */
    return extension && ripeness == RIPENESS_UNSETTLED && !symbol->primitive && is_normal(symbol, extension->left) &&
           is_normal(symbol, extension->right);
}
