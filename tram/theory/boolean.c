/* BOOL's canonical form: a formula is a polynomial over GF(2), an `xor` of `and` terms (Hsiang, 1985).
 *
 * `p or q` is pq + p + q, and `not p` is p + 1. Since x + x = 0 and xx = x, `p or not p` comes to 1, as does any
 * tautology. The result is an ordinary AC term, the very one that BOOL's equations would reach. */
#include "tram/theory/abbreviation.h"
#include "tram/theory/primitive.h"
#include "tram/theory/sequence.h"
#include "tram/theory/theory.h"

#include <assert.h>
#include <stdlib.h>

/* Inside this file, false is the empty sum: TERM_NONE. */
static Term sum(Store *store, Term left, Term right)
{
    return sequence_merge(store, store->exclusive_or, left, right, true);
}

/* While two polynomials are multiplied, a monomial is a set of bits, one for each atom of either. */
typedef struct {
    Store *store;
    VECTOR(Term) atoms; /* sorted */
    size_t words;
} Atoms;

static size_t atom_index(const Atoms *atoms, Term atom, bool *found)
{
    size_t low = 0, high = atoms->atoms.count;
    *found = false;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = term_compare(atoms->store, atoms->atoms.items[middle], atom);
        if ((*found = order == 0))
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Enters the polynomial's atoms or, given `bits`, marks them there. */
static void visit_atoms(Atoms *atoms, Term polynomial, uint64_t *bits)
{
    const Symbol *times = atoms->store->conjunction, *plus = atoms->store->exclusive_or;
    for (size_t i = 0, count = sequence_length(plus, polynomial); i < count; i++) {
        Term monomial = sequence_at(plus, polynomial, i);
        for (size_t j = 0; monomial != TERM_TRUE && j < sequence_length(times, monomial); j++) {
            bool found;
            Term atom = sequence_at(times, monomial, j);
            size_t index = atom_index(atoms, atom, &found);
            if (bits) {
                bits[i * atoms->words + index / 64] |= (uint64_t)1 << index % 64;
            } else if (!found) {
                PUSH(atoms->atoms, atom);
                Term *place = atoms->atoms.items + index;
                memmove(place + 1, place, (atoms->atoms.count - 1 - index) * sizeof(Term));
                *place = atom;
            }
        }
    }
}

static uint64_t *blank_words(size_t count)
{
    return memset(allocate_bytes(count * sizeof(uint64_t)), 0, count * sizeof(uint64_t));
}

/* A hash table of monomials. An entry is a count of the times that it was added, then its bits. */
typedef struct {
    uint64_t *entries;
    size_t words, count, capacity;
} Tally;

static void tally_add(Tally *tally, const uint64_t *bits, uint64_t times)
{
    size_t stride = tally->words + 1;
    if (2 * tally->count >= tally->capacity) {
        Tally larger = {.words = tally->words, .capacity = tally->capacity ? 4 * tally->capacity : 32};
        larger.entries = blank_words(larger.capacity * stride);
        for (size_t i = 0; i < tally->capacity; i++)
            if (tally->entries[i * stride] & 1)
                tally_add(&larger, tally->entries + i * stride + 1, 1);
        *tally = larger;
    }
    uint64_t hash = 0;
    for (size_t word = 0; word < tally->words; word++)
        hash = (hash ^ bits[word]) * 0x9e3779b97f4a7c15U;
    for (size_t index = hash >> (64 - __builtin_ctzll(tally->capacity));; index++) {
        uint64_t *entry = tally->entries + (index & (tally->capacity - 1)) * stride;
        if (!entry[0]) {
            tally->count++;
            memcpy(entry + 1, bits, tally->words * sizeof *bits);
        } else if (memcmp(entry + 1, bits, tally->words * sizeof *bits) != 0) {
            continue;
        }
        entry[0] += times;
        return;
    }
}

static Term monomial_of(const Atoms *atoms, const uint64_t *bits)
{
    Heap *heap = &atoms->store->heap;
    assert(atoms->atoms.count);
    Term *factors = heap->top;
    for (size_t word = 0; word < atoms->words; word++)
        for (uint64_t rest = bits[word]; rest; rest &= rest - 1)
            heap_root(heap, atoms->atoms.items[word * 64 + (size_t)__builtin_ctzll(rest)]);
    Term monomial = sequence_of(atoms->store, atoms->store->conjunction, factors, (size_t)(heap->top - factors));
    heap->top = factors;
    return monomial ? monomial : TERM_TRUE;
}

/* The product of two monomials. It costs log n for each atom of the shorter. */
static Term monomial_union(Store *store, Term longer, Term shorter)
{
    const Symbol *times = store->conjunction;
    size_t length = sequence_length(times, longer), count = sequence_length(times, shorter);
    if (length < count)
        return monomial_union(store, shorter, longer);
    Term *lacking = store->heap.top;
    for (size_t i = 0; i < count; i++) {
        Term atom = sequence_at(times, shorter, i);
        size_t place = sequence_find(store, times, longer, atom);
        if (place == length || term_compare(store, sequence_at(times, longer, place), atom) != 0)
            heap_root(&store->heap, atom);
    }
    Term rest = sequence_of(store, times, lacking, (size_t)(store->heap.top - lacking));
    store->heap.top = lacking;
    return sequence_merge(store, times, longer, rest, false);
}

static Term product(Store *store, Term left, Term right)
{
    if (!left || right == TERM_TRUE)
        return left;
    if (!right || left == TERM_TRUE)
        return right;
    if (!term_has_top(left, store->exclusive_or) && !term_has_top(right, store->exclusive_or))
        return monomial_union(store, left, right);
    /* As in `inv(s) implies inv(t)`, where the step from s to t changes nothing that the invariant looks at. */
    if (term_compare(store, left, right) == 0)
        return left;
    Atoms atoms = {.store = store};
    visit_atoms(&atoms, left, NULL);
    visit_atoms(&atoms, right, NULL);
    size_t words = atoms.words = atoms.atoms.count / 64 + 1;
    size_t rows = sequence_length(store->exclusive_or, left), columns = sequence_length(store->exclusive_or, right);
    uint64_t *ones = blank_words((rows + columns + 1) * words), *others = ones + rows * words;
    uint64_t *both = others + columns * words;
    visit_atoms(&atoms, left, ones);
    visit_atoms(&atoms, right, others);

    Tally tally = {.words = words};
    for (size_t row = 0; row < rows; row++) {
        stack_check();
        for (size_t column = 0; column < columns; column++) {
            for (size_t word = 0; word < words; word++)
                both[word] = ones[row * words + word] | others[column * words + word];
            tally_add(&tally, both, 1);
        }
    }
    Term *monomials = store->heap.top;
    for (size_t i = 0; i < tally.capacity; i++)
        if (tally.entries[i * (words + 1)] & 1)
            heap_root(&store->heap, monomial_of(&atoms, tally.entries + i * (words + 1) + 1));
    size_t count = (size_t)(store->heap.top - monomials);
    terms_sort(store, monomials, count);
    Term result = sequence_of(store, store->exclusive_or, monomials, count);
    store->heap.top = monomials;
    return result;
}

/* The argument of a connective. The atoms of a provisional one may have changed order, or have become equal. */
static Term polynomial_of(Store *store, Term formula)
{
    const Symbol *times = store->conjunction, *plus = store->exclusive_or;
    if (!term_is_provisional(formula))
        return formula == TERM_FALSE ? TERM_NONE : formula;
    Term polynomial = TERM_NONE;
    for (size_t i = 0; i < sequence_length(plus, formula); i++) {
        Term atoms = sequence_at(plus, formula, i), monomial = TERM_TRUE;
        for (size_t j = 0; j < sequence_length(times, atoms); j++)
            monomial = product(store, monomial, sequence_at(times, atoms, j));
        polynomial = sum(store, polynomial, monomial);
    }
    return polynomial;
}

static void make_provisional(Store *store, Term polynomial)
{
    const Symbol *plus = store->exclusive_or;
    sequence_make_provisional(plus, polynomial);
    for (size_t i = 0; i < sequence_length(plus, polynomial); i++)
        sequence_make_provisional(store->conjunction, sequence_at(plus, polynomial, i));
}

enum { ONE = MONOMIAL_ONE, LEFT = MONOMIAL_LEFT, RIGHT = MONOMIAL_RIGHT, BOTH = MONOMIAL_BOTH };

/* A prover meets many wide products, and it is quicker never to write one out than to abbreviate it afterwards. */
static bool may_grow_wide(const Store *store, Term left, Term right)
{
    const Symbol *plus = store->exclusive_or;
    return store->may_abbreviate && sequence_length(plus, left) * sequence_length(plus, right) > WIDEST_FORMULA;
}

static Term connect(Store *store, Term left, Term right, unsigned monomials)
{
    SortId truth = store->signature->constant_sorts[SYMBOL_TRUE];
    if (!store_fits(store, left, truth) || !store_fits(store, right, truth))
        return TERM_NONE;
    size_t suspensions = store->suspensions_seen;
    left = polynomial_of(store, left);
    right = polynomial_of(store, right);
    if ((store->diagrams && (is_abbreviation(store, left) || is_abbreviation(store, right))) ||
        (store->outlines && monomials & BOTH && may_grow_wide(store, left, right))) {
        Term connected = connect_abbreviations(store, left, right, monomials);
        return connected ? connected : TERM_FALSE;
    }
    Term result = monomials & BOTH ? product(store, left, right) : TERM_NONE;
    result = sum(store, result, monomials & LEFT ? left : TERM_NONE);
    result = sum(store, result, monomials & RIGHT ? right : TERM_NONE);
    result = sum(store, result, monomials & ONE ? TERM_TRUE : TERM_NONE);
    if (store->suspensions_seen != suspensions)
        make_provisional(store, result);
    return result ? abbreviate(store, result) : TERM_FALSE;
}

#define CONNECTIVE(name, second, monomials)                                                                            \
    static Term name(Store *store, const Term *arguments)                                                              \
    {                                                                                                                  \
        return connect(store, arguments[0], arguments[second], monomials);                                             \
    }

CONNECTIVE(conjunction, 1, BOTH)
CONNECTIVE(exclusive_or, 1, LEFT | RIGHT)
CONNECTIVE(disjunction, 1, BOTH | LEFT | RIGHT)
CONNECTIVE(implication, 1, BOTH | LEFT | ONE)
CONNECTIVE(equivalence, 1, LEFT | RIGHT | ONE)
CONNECTIVE(negation, 0, LEFT | ONE)

const Primitive boolean_primitives[] = {
    {"and", conjunction, SHORTCUT_AND, .role = ROLE_CONNECTIVE},
    {"xor", exclusive_or, SHORTCUT_NONE, .role = ROLE_CONNECTIVE},
    {"or", disjunction, SHORTCUT_OR, .role = ROLE_CONNECTIVE},
    {"implies", implication, SHORTCUT_NONE, .role = ROLE_CONNECTIVE},
    {"iff", equivalence, SHORTCUT_NONE, .role = ROLE_CONNECTIVE},
    {"not", negation, SHORTCUT_NOT, .role = ROLE_CONNECTIVE},
    {0},
};
