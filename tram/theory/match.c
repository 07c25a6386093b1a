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

static bool match_simple(Matcher *matcher, const CompiledPattern *pattern, Term subject)
{
    Store *store = matcher->store;
    if (pattern->kind == COMPILED_LITERAL)
        return term_equal(store, pattern->literal, subject);
    if (pattern->kind == COMPILED_VARIABLE) {
        Term *binding = &matcher->bindings[pattern->slot];
        if (*binding)
            return term_equal(store, *binding, subject);
        if (!store_fits(store, subject, pattern->sort))
            return false;
        *binding = subject;
        matcher->trail[matcher->trail_length++] = term_of_small(pattern->slot);
        return !pattern->collapses || collapses_are_allowed(matcher, pattern->collapses);
    }
    subject = term_follow(subject);
    if (term_symbol(subject) != pattern->symbol->id)
        return false;
    if (pattern->count)
        store_check_stack(matcher->store);
    for (size_t i = 0; i < pattern->count; i++)
        if (!match_simple(matcher, pattern->arguments[i], term_node(subject)->arguments[i]))
            return false;
    return true;
}

static inline bool match_as_it_stands(Matcher *matcher, const CompiledPattern *pattern, Term subject,
                                      const Continuation *next)
{
    Heap *heap = &matcher->store->heap;
    size_t trail_length = matcher->trail_length;
    Term *top = heap->top;
    bool found;
    if (pattern->simple || pattern->kind == COMPILED_LITERAL) {
        found = match_simple(matcher, pattern, subject) && resume(matcher, next);
    } else {
        store_check_stack(matcher->store);
        found = theory_of(pattern->symbol)->match(matcher, pattern, term_follow(subject), NULL, next);
    }
    if (!found)
        match_undo(matcher, trail_length);
    heap->top = top;
    return found;
}

typedef struct {
    Continuation next;
    bool *matched;
    const Continuation *then;
} Witness;

static bool resume_witness(Matcher *matcher, const Continuation *self)
{
    const Witness *witness = (const Witness *)self;
    *witness->matched = true;
    return resume(matcher, witness->then);
}

/* As in CafeOBJ, a pattern of a theory demands nothing of a subject that has its symbol on top. */
static bool match_on_demand(Matcher *matcher, const CompiledPattern *pattern, Term subject, const Continuation *next)
{
    Term *kept = heap_root(&matcher->store->heap, subject);
    bool enough = pattern->kind == COMPILED_APPLICATION && symbol_has_theory(pattern->symbol) &&
                  term_has_top(term_follow(subject), pattern->symbol);
    bool found = match_as_it_stands(matcher, pattern, subject, &(Witness){{resume_witness}, &enough, next}.next);
    if (!enough && term_is_unreduced(term_follow(*kept)))
        found = match_as_it_stands(matcher, pattern, matcher->force(matcher->store, *kept), next);
    matcher->store->heap.top = kept;
    return found;
}

bool match(Matcher *matcher, const CompiledPattern *pattern, Term subject, const Continuation *next)
{
    return pattern->on_demand && matcher->force ? match_on_demand(matcher, pattern, subject, next)
                                                : match_as_it_stands(matcher, pattern, subject, next);
}

typedef struct {
    Continuation next;
    const CompiledPattern *pattern;
    const Term *arguments;
    size_t index;
    const Continuation *then;
} Arguments;

static bool resume_arguments(Matcher *matcher, const Continuation *self)
{
    const Arguments *left = (const Arguments *)self;
    const CompiledPattern *pattern = left->pattern;
    size_t index = left->index;
    while (index < pattern->count && pattern->arguments[index]->simple)
        index++;
    if (index == pattern->count)
        return resume(matcher, left->then);
    Arguments rest = {{resume_arguments}, pattern, left->arguments, index + 1, left->then};
    return match(matcher, pattern->arguments[index], left->arguments[index], &rest.next);
}

bool match_arguments(Matcher *matcher, const CompiledPattern *pattern, const Term *arguments, const Continuation *next)
{
    /* The simple arguments go first: what they bind turns a search in the others into a lookup. */
    size_t trail_length = matcher->trail_length;
    bool found = true;
    for (size_t i = 0; found && i < pattern->count; i++)
        found = !pattern->arguments[i]->simple || match_simple(matcher, pattern->arguments[i], arguments[i]);
    if (found && resume_arguments(matcher, &(Arguments){{resume_arguments}, pattern, arguments, 0, next}.next))
        return true;
    match_undo(matcher, trail_length);
    return false;
}

bool match_anywhere(Matcher *matcher, const CompiledPattern *pattern, Term subject, Term *rest,
                    const Continuation *next)
{
    Extension extension = {.normal = true, .before = rest, .after = rest + 1};
    return theory_of(pattern->symbol)->match(matcher, pattern, subject, &extension, next);
}

static bool resume_any(Matcher *matcher, const Continuation *self)
{
    (void)matcher, (void)self;
    return true;
}

bool match_once(Matcher *matcher, const CompiledPattern *pattern, Term subject)
{
    return match(matcher, pattern, subject, &(Continuation){resume_any});
}

static bool match_free(Matcher *matcher, const CompiledPattern *pattern, Term subject, Extension *extension,
                       const Continuation *next)
{
    (void)extension;
    if (term_symbol(subject) != pattern->symbol->id)
        return false;
    Term *arguments = matcher->store->heap.top;
    for (size_t i = 0; i < pattern->count; i++)
        heap_root(&matcher->store->heap, term_node(subject)->arguments[i]);
    return match_arguments(matcher, pattern, arguments, next);
}

const Theory free_theory = {.match = match_free};

static Term combine_binary(Store *store, const Symbol *symbol, Term left, Term right)
{
    bool swapped = symbol->theory & THEORY_COMM && term_compare(store, left, right) > 0;
    return store_node(store, symbol, (Term[]){swapped ? right : left, swapped ? left : right}, 0);
}

static bool match_pair(Matcher *matcher, const CompiledPattern *pattern, Term left, Term right,
                       const Continuation *next)
{
    Heap *heap = &matcher->store->heap;
    Term *pair = heap_root(heap, left);
    heap_root(heap, right);
    bool found = match_arguments(matcher, pattern, pair, next);
    heap->top = pair;
    return found;
}

static Term argument(const Term *subject, int index)
{
    return term_node(*subject)->arguments[index];
}

/* Two suspensions that are equal now may not stay so. */
static bool are_interchangeable(Store *store, Term one, Term other)
{
    size_t suspensions = store->suspensions_seen;
    return term_equal(store, one, other) && store->suspensions_seen == suspensions;
}

static bool match_binary(Matcher *matcher, const CompiledPattern *pattern, Term term, Extension *extension,
                         const Continuation *next)
{
    const Symbol *symbol = pattern->symbol;
    const Term *subject = heap_root(&matcher->store->heap, term);
    if (term_has_top(term, symbol)) {
        if (match_pair(matcher, pattern, argument(subject, 0), argument(subject, 1), next))
            return true;
        if (symbol->theory & THEORY_COMM && term_has_top(*subject, symbol) &&
            !are_interchangeable(matcher->store, argument(subject, 0), argument(subject, 1)) &&
            match_pair(matcher, pattern, argument(subject, 1), argument(subject, 0), next))
            return true;
    }
    /* At the top of an equation, a variable that took the whole subject would never let it finish. */
    if (extension)
        return false;
    Term identity = symbol->theory & THEORY_MATCHES_IDENTITY ? theory_identity(matcher->store, symbol) : TERM_NONE;
    return (identity && symbol_drops_from(symbol, 1) && match_pair(matcher, pattern, *subject, identity, next)) ||
           (identity && symbol_drops_from(symbol, 0) && match_pair(matcher, pattern, identity, *subject, next)) ||
           (symbol->theory & THEORY_MATCHES_IDEM && match_pair(matcher, pattern, *subject, *subject, next));
}

const Theory binary_theory = {combine_binary, match_binary};

Term *match_sequence(Matcher *matcher, const Symbol *symbol, Term subject, const Extension *extension, Stage *stage)
{
    Store *store = matcher->store;
    *stage = extension && !extension->normal ? STAGE_UNTRIED : STAGE_NORMAL;
    if (term_has_top(subject, symbol) && term_is_raw(subject)) {
        *stage = STAGE_RAW;
        subject = theory_view(store, subject);
    } else if (term_has_top(subject, symbol) && term_is_provisional(subject)) {
        subject = theory_view(store, subject);
    }
    bool empty = symbol->theory & THEORY_MATCHES_IDENTITY && !term_has_top(subject, symbol) &&
                 !symbol_keeps_an_end(symbol) && term_equal(store, subject, theory_identity(store, symbol));
    return heap_root(&store->heap, empty ? TERM_NONE : subject);
}

/* The part may be a subtree that a normal form shares, so it is a copy that is marked. */
static Term untried(Store *store, const Symbol *symbol, Term part)
{
    if (!term_has_top(part, symbol))
        return part;
    const Node *node = term_node(part);
    Node *copy = heap_node(&store->heap, node->symbol, node->sort, node->size);
    copy->flags = node->flags | NODE_UNTRIED;
    for (unsigned i = 0; i < node->size; i++)
        copy->arguments[i] = node->arguments[i];
    return (Term)copy;
}

Term match_part(Store *store, const Symbol *symbol, Term part, Stage stage)
{
    size_t length = sequence_length(symbol, part);
    if (!length)
        return theory_identity(store, symbol);
    if (length == 1 || stage == STAGE_NORMAL || term_is_raw(part))
        return part;
    if (stage == STAGE_UNTRIED) {
        Term rest = sequence_slice(store, symbol, part, 1, length);
        rest = untried(store, symbol, agenda_pass_on(store, symbol, part, rest));
        return store_node(store, symbol, (Term[]){sequence_at(symbol, part, 0), rest}, NODE_UNREDUCED);
    }
    Term chain = sequence_at(symbol, part, length - 1);
    for (size_t i = length - 1; i-- > 0;)
        chain = store_node(store, symbol, (Term[]){sequence_at(symbol, part, i), chain}, NODE_UNREDUCED);
    return chain;
}

void match_leave(Store *store, const Symbol *symbol, Term part, Stage stage, Term *slot)
{
    if (!part)
        *slot = TERM_NONE;
    else
        *slot = stage == STAGE_UNTRIED ? untried(store, symbol, part) : match_part(store, symbol, part, stage);
}

static bool is_normal(const Symbol *symbol, Term term)
{
    if (term_has_top(term, symbol))
        return !(term_node(term)->flags & (NODE_UNTRIED | NODE_PROVISIONAL));
    return term && term != symbol->identity;
}

bool match_has_junction(const Symbol *symbol, const Extension *extension, Stage stage)
{
    /* Arithmetic folds numerals as it combines, which makes an element that neither side had. */
    return extension && stage == STAGE_UNTRIED && !symbol->primitive && !symbol_keeps_an_end(symbol) &&
           is_normal(symbol, extension->left) && is_normal(symbol, extension->right);
}
