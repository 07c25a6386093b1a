/* A store: a heap and the signature of the terms in it. Builds terms, and compares them modulo their theories.
 *
 * Nothing here is a safe point, so terms stay where they are. */
#pragma once
#include "tram/module/signature.h"
#include "tram/term/heap.h"
#include "tram/term/literal.h"
#include "tram/theory/notes.h"

typedef struct Diagrams Diagrams;

/* The sort of a binary application that was lately asked for. To find it among overloaded declarations takes longer. */
typedef struct {
    const Symbol *symbol;
    SortId arguments[2], sort;
} SortMemory;

enum { SORT_MEMORIES = 128 };

typedef struct {
    Heap heap;
    const Signature *signature;
    const Symbol *conjunction, *exclusive_or; /* BOOL's, for its canonical form */

    /* Comparing and hashing count these. A caller subtracts the count that it started from. */
    size_t steps, suspensions_seen;
    Notes equals, hashes;
    SortMemory sorts[SORT_MEMORIES];
    struct Twister *twister; /* what `random` has computed so far; may be NULL */
    uint32_t random_seed;
    size_t latest_insertion; /* where sequence_merge last put a lone element */
    size_t repeats;          /* the elements that it has found in both sequences, since this was cleared */
    unsigned calls;          /* of store_check_stack */

    /* See abbreviation.h. */
    bool may_abbreviate;
    bool *outlines;     /* NULL unless the outline of a wide result will do; then it is set if one is given */
    Diagrams *diagrams; /* NULL until the reduction under way has made one */
} Store;

/* As stack_check, for the walks whose steps cost less than a call of that. Their frames are small. */
static inline void store_check_stack(Store *store)
{
    if (++store->calls % 32 == 0)
        stack_check();
}

static inline const Symbol *store_symbol(const Store *store, Term term)
{
    return store->signature->symbols[term_symbol(term)];
}

static inline SortId store_sort(const Store *store, Term term)
{
    return term_sort(store->signature, term_follow(term));
}

static inline bool store_fits(const Store *store, Term term, SortId sort)
{
    return sort_at_most(store->signature, store_sort(store, term), sort);
}

/* As symbol_sort, but quick for a symbol that is binary or not overloaded. */
static inline SortId store_sort_of(const Store *store, const Symbol *symbol, const SortId *arguments)
{
    if (symbol->arity == 2 && symbol->overloads.count > 1) {
        SortMemory *memory =
            (SortMemory *)&store->sorts[(symbol->id * 31 + arguments[0] * 7U + arguments[1]) % SORT_MEMORIES];
        if (memory->symbol != symbol || memory->arguments[0] != arguments[0] || memory->arguments[1] != arguments[1])
            *memory =
                (SortMemory){symbol, {arguments[0], arguments[1]}, symbol_sort(store->signature, symbol, arguments)};
        return memory->sort;
    }
    const Overload *overload = symbol->overloads.items;
    bool fits = symbol->overloads.count == 1 && symbol->kind && !symbol->retract;
    for (unsigned i = 0; fits && i < symbol->arity; i++)
        fits = sort_at_most(store->signature, arguments[i], overload->arguments[i]);
    return fits ? overload->result : symbol_sort(store->signature, symbol, arguments);
}

/* A node with exactly these arguments and flags, and the least sort that they allow. */
Term store_node(Store *store, const Symbol *symbol, const Term *arguments, uint8_t flags);
/* What a leaf of a pattern stands for: a literal, a sort's name, or a variable as a constant. */
Term store_leaf(const Pattern *pattern);
/* A copy that the collector never moves. */
Term store_lasting(Term term);

/* A total order on terms as they stand. */
int term_compare(Store *store, Term left, Term right);
uint64_t term_hash(Store *store, Term term);
/* Whether no suspension can be reached from the term. */
bool term_is_settled(Store *store, Term term);
/* The term with copies of its suspensions, and with every comm term in order; the term itself if it is settled. */
Term term_snapshot(Store *store, Term term);

/* As term_compare, if neither is a node. Small integers come before constants. */
static inline int compare_words(Term left, Term right)
{
    if (term_is_small(left) != term_is_small(right))
        return term_is_small(left) ? -1 : 1;
    return ORDER((int64_t)left, (int64_t)right);
}

static inline bool term_equal(Store *store, Term left, Term right)
{
    return left == right || ((term_is_node(left) || term_is_node(right)) && term_compare(store, left, right) == 0);
}

void terms_sort(Store *store, Term *terms, size_t count);
