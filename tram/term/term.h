/* The layout of a term. Generated C starts with this file too, so it includes next to nothing.
 *
 * A term is one word, told apart by its low bits:
 *     xx1  a 63-bit integer
 *     010  a reduced constant: its symbol, shifted
 *     000  a pointer to a Node
 *
 * Invariant: a reduced node never changes. An unreduced one, a suspension,
 * changes once, into an indirection to its value. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef uint64_t Term;
typedef uint32_t SymbolId;
typedef uint16_t SortId;

#define TERM_NONE ((Term)0)

/* These have the same numbers in every signature. */
enum {
    SYMBOL_INDIRECTION,
    SYMBOL_UNDER_WAY, /* a suspension that is being reduced */
    SYMBOL_BIG_INTEGER,
    SYMBOL_FRACTION,
    SYMBOL_FLOAT,
    SYMBOL_CHARACTER,
    SYMBOL_STRING,
    SYMBOL_IDENTIFIER,
    SYMBOL_SORT_NAME,
    SYMBOL_VARIABLE,
    SYMBOL_FALSE,
    SYMBOL_TRUE,
    SYMBOL_FIRST_FREE
};

/* So do the sorts of literals. */
enum {
    SORT_UNIVERSAL,
    SORT_ZERO,
    SORT_POSITIVE,
    SORT_NEGATIVE,
    SORT_FRACTION,
    SORT_FLOAT,
    SORT_CHARACTER,
    SORT_STRING,
    SORT_IDENTIFIER,
    SORT_NEGATIVE_FRACTION, /* only where these two are told apart: see theory/maude/literal.h */
    SORT_INFINITY,
    SORT_FIRST_FREE
};

enum {
    NODE_UNREDUCED = 1,   /* a suspension or an indirection */
    NODE_TREE = 2,        /* an inner node of a long assoc term: see theory/sequence.h */
    NODE_UNTRIED = 4,     /* a part of an assoc term on which the equations have yet to be tried */
    NODE_RAW = 8,         /* a reduced term of a theory, left as it was written because its strategy is lazy */
    NODE_FORWARDED = 16,  /* only while a walk lasts: it has been here, and keeps a note in the first argument */
    NODE_UNOBSERVED = 32, /* reduced where behavioural axioms did not apply */
    NODE_PROVISIONAL = 64 /* a comm term whose order depends on a suspension: see theory/theory.h */
};

enum { ARITY_LIMIT = 255 };

typedef struct {
    SymbolId symbol;
    SortId sort;
    uint8_t flags;
    uint8_t size;     /* the number of arguments */
    Term arguments[]; /* there is room for one even if `size` is 0 */
} Node;

#define TERM_CONSTANT(symbol) ((Term)(symbol) << 3 | 2)
#define TERM_FALSE TERM_CONSTANT(SYMBOL_FALSE)
#define TERM_TRUE TERM_CONSTANT(SYMBOL_TRUE)
#define SMALL_MAX (INT64_MAX / 2)
#define SMALL_MIN (INT64_MIN / 2)

#define TERM_INLINE static inline __attribute__((always_inline))

TERM_INLINE bool term_is_small(Term term)
{
    return term & 1;
}

TERM_INLINE bool term_is_node(Term term)
{
    return !(term & 3);
}

TERM_INLINE Node *term_node(Term term)
{
    return (Node *)term;
}

TERM_INLINE Term term_of_small(int64_t value)
{
    return (Term)value << 1 | 1;
}

TERM_INLINE int64_t term_small(Term term)
{
    return (int64_t)term >> 1;
}

TERM_INLINE Term term_of_truth(bool truth)
{
    return truth ? TERM_TRUE : TERM_FALSE;
}

TERM_INLINE bool term_is_truth(Term term)
{
    return term == TERM_TRUE || term == TERM_FALSE;
}

TERM_INLINE SortId small_sort(Term term)
{
    return (int64_t)term > 1 ? SORT_POSITIVE : term == 1 ? SORT_ZERO : SORT_NEGATIVE;
}

TERM_INLINE bool term_is_unreduced(Term term)
{
    return term_is_node(term) && term_node(term)->flags & NODE_UNREDUCED;
}

/* The term as it stands: the value of a suspension that has one. */
TERM_INLINE Term term_follow(Term term)
{
    return term_is_node(term) && term_node(term)->symbol == SYMBOL_INDIRECTION ? term_node(term)->arguments[0] : term;
}

/* A small integer answers SYMBOL_BIG_INTEGER. */
TERM_INLINE SymbolId term_symbol(Term term)
{
    return term_is_node(term) ? term_node(term)->symbol : term_is_small(term) ? SYMBOL_BIG_INTEGER : term >> 3;
}

/* What a discrimination net branches on. */
TERM_INLINE Term term_key(Term term)
{
    return term_is_node(term) ? TERM_CONSTANT(term_node(term)->symbol) : term;
}

/* Arithmetic on small integers, for both tiers. Each says whether it could give the result.
 * The integer n is the word 2n + 1, so a sum needs only one of the tags taken off. */

#define USUALLY(condition) __builtin_expect(condition, true)

TERM_INLINE bool both_small(Term left, Term right)
{
    return USUALLY(term_is_small(left & right));
}

TERM_INLINE bool small_add(Term left, Term right, Term *result)
{
    return both_small(left, right) &&
           USUALLY(!__builtin_add_overflow((int64_t)left, (int64_t)right - 1, (int64_t *)result));
}

TERM_INLINE bool small_subtract(Term left, Term right, Term *result)
{
    return both_small(left, right) &&
           USUALLY(!__builtin_sub_overflow((int64_t)left, (int64_t)right - 1, (int64_t *)result));
}

TERM_INLINE bool small_multiply(Term left, Term right, Term *result)
{
    int64_t doubled;
    if (!both_small(left, right) || __builtin_mul_overflow((int64_t)left - 1, term_small(right), &doubled))
        return false;
    *result = (Term)doubled + 1;
    return true;
}

TERM_INLINE bool small_quotient(Term left, Term right, Term *result)
{
    if (!both_small(left, right) || term_small(right) <= 0)
        return false;
    *result = term_of_small(term_small(left) / term_small(right));
    return true;
}

TERM_INLINE bool small_remainder(Term left, Term right, Term *result)
{
    if (!both_small(left, right) || term_small(right) <= 0)
        return false;
    *result = term_of_small(term_small(left) % term_small(right));
    return true;
}

TERM_INLINE bool small_floor_quotient(Term left, Term right, Term *result)
{
    return term_small(left) >= 0 && small_quotient(left, right, result);
}

TERM_INLINE bool small_modulo(Term left, Term right, Term *result)
{
    return term_small(left) >= 0 && small_remainder(left, right, result);
}

TERM_INLINE bool small_distance(Term left, Term right, Term *result)
{
    if (!both_small(left, right) || (int64_t)(left | right) < 0)
        return false;
    *result = (left > right ? left - right : right - left) + 1; /* the tags cancel, so one is put back */
    return true;
}

TERM_INLINE bool small_predecessor(Term left, Term right, Term *result)
{
    (void)right;
    *result = left - 2;
    return term_is_small(left) && term_small(left) > 0;
}

TERM_INLINE bool small_successor(Term left, Term right, Term *result)
{
    (void)right;
    return term_small(left) >= 0 && small_add(left, term_of_small(1), result);
}

TERM_INLINE bool small_divides(Term left, Term right, Term *result)
{
    int64_t divisor = term_small(left), dividend = term_small(right);
    if (!both_small(left, right) || divisor <= 0 || dividend < 0)
        return false;
    *result = term_of_truth(dividend < divisor ? dividend == 0 : dividend % divisor == 0);
    return true;
}

TERM_INLINE bool small_less(Term left, Term right, Term *result)
{
    if (!both_small(left, right))
        return false;
    *result = term_of_truth((int64_t)left < (int64_t)right);
    return true;
}

TERM_INLINE bool small_at_most(Term left, Term right, Term *result)
{
    if (!both_small(left, right))
        return false;
    *result = term_of_truth((int64_t)left <= (int64_t)right);
    return true;
}

TERM_INLINE bool small_greater(Term left, Term right, Term *result)
{
    return small_less(right, left, result);
}

TERM_INLINE bool small_at_least(Term left, Term right, Term *result)
{
    return small_at_most(right, left, result);
}

/* The same for tests that take any reduced term. */

TERM_INLINE bool word_same(Term left, Term right, Term *result)
{
    *result = term_of_truth(left == right);
    return !term_is_node(left) && !term_is_node(right);
}

TERM_INLINE bool word_different(Term left, Term right, Term *result)
{
    *result = term_of_truth(left != right);
    return !term_is_node(left) && !term_is_node(right);
}

TERM_INLINE bool word_is_integer(Term left, Term right, Term *result)
{
    (void)right;
    *result = term_of_truth(term_symbol(left) == SYMBOL_BIG_INTEGER);
    return true;
}

/* The same for the connectives, on true and false. */

TERM_INLINE bool truth_and(Term left, Term right, Term *result)
{
    *result = left == TERM_TRUE ? right : TERM_FALSE;
    return term_is_truth(left) && term_is_truth(right);
}

TERM_INLINE bool truth_or(Term left, Term right, Term *result)
{
    *result = left == TERM_TRUE ? TERM_TRUE : right;
    return term_is_truth(left) && term_is_truth(right);
}

TERM_INLINE bool truth_not(Term left, Term right, Term *result)
{
    (void)right;
    *result = term_of_truth(left != TERM_TRUE);
    return term_is_truth(left);
}
