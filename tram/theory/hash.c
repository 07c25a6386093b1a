/* Hashes terms, so that those which term_compare finds equal agree.
 *
 * The arguments are the digits of a number in a base B: those of `f(a, b, c)` give
 * a * B^2 + b * B + c. So a long sequence has the same hash however its tree is
 * cut, and one that differs in a single place from a noted one costs log n. */
#include "tram/theory/hash.h"

#include "tram/theory/sequence.h"
#include "tram/theory/theory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    Store *store;
    Map unsettled; /* notes on terms that hold a suspension, which are good for this walk alone */
} Walk;

uint64_t hash_shift(uint64_t digits, size_t count)
{
    for (uint64_t square = HASH_BASE; count; count /= 2, square *= square)
        if (count % 2)
            digits *= square;
    return digits;
}

uint64_t hash_digits_of_literal(Term literal)
{
    return XXH3_64bits(term_literal(literal)->bytes, term_literal(literal)->length);
}

static uint64_t digits_of(Walk *walk, Term term);

static uint64_t hash_deeply(Walk *walk, Term term)
{
    term = term_follow(term);
    /* Such a term may be out of order even after its last suspension has been reduced. */
    walk->store->suspensions_seen += term_is_provisional(term);
    term = theory_view(walk->store, term);
    /* A constant is a node while it is unreduced. */
    if (!term_is_node(term) || (!term_node(term)->size && !symbol_is_literal(term_symbol(term))))
        return term_key(term);
    return hash_mix(digits_of(walk, term), term_key(term));
}

/* Most elements of a large term have only numbers and constants for arguments, and need no notes. */
static inline uint64_t hash_of(Walk *walk, Term term)
{
    if (!term_is_node(term))
        return term;
    const Node *node = term_node(term);
    if (node->flags || !node->size)
        return hash_deeply(walk, term);
    uint64_t digits = 0;
    for (unsigned i = 0; i < node->size; i++) {
        if (term_is_node(node->arguments[i]))
            return hash_mix(digits_of(walk, term), term_key(term));
        digits = digits * HASH_BASE + node->arguments[i];
    }
    return hash_mix(digits, term_key(term));
}

static uint64_t digits_of_tree(Walk *walk, Term tree)
{
    const Symbol *symbol = store_symbol(walk->store, tree);
    uint64_t digits = 0;
    for (int side = TREE_LEFT; side <= TREE_RIGHT; side++) {
        Term part = term_node(tree)->arguments[side];
        digits = hash_shift(digits, sequence_length(symbol, part));
        digits += term_has_top(part, symbol) ? digits_of(walk, part) : hash_of(walk, part);
    }
    return digits;
}

static inline uint64_t compute_digits(Walk *walk, Term term)
{
    const Node *node = term_node(term);
    if (symbol_is_literal(node->symbol)) {
        walk->store->steps += term_literal(term)->length / 64;
        return hash_digits_of_literal(term);
    }
    if (node->flags & NODE_TREE)
        return digits_of_tree(walk, term);
    uint64_t digits = 0;
    for (unsigned i = 0; i < node->size; i++)
        digits = digits * HASH_BASE + hash_of(walk, node->arguments[i]);
    return digits;
}

static uint64_t digits_of(Walk *walk, Term term)
{
    Store *store = walk->store;
    uint64_t digits = notes_on(&store->hashes, &store->heap, term);
    if (digits)
        return digits;
    if (walk->unsettled.count && (digits = map_get_number(&walk->unsettled, term_node(term)))) {
        store->suspensions_seen++;
        return digits;
    }

    store_check_stack(store);
    size_t steps = store->steps, suspensions = store->suspensions_seen;
    store->steps += term_node(term)->size;
    digits = compute_digits(walk, term);
    if (!is_worth_noting(&store->heap, term, store->steps - steps) || !digits)
        return digits;
    store->steps = steps + 1;
    if (store->suspensions_seen == suspensions)
        notes_add(&store->hashes, &store->heap, term, digits, TERM_NONE);
    else
        map_put_number(&walk->unsettled, term_node(term), digits);
    return digits;
}

uint64_t term_hash(Store *store, Term term)
{
    return hash_finish(hash_of(&(Walk){.store = store}, term));
}

bool term_is_settled(Store *store, Term term)
{
    size_t suspensions = store->suspensions_seen;
    term_hash(store, term);
    return store->suspensions_seen == suspensions;
}
