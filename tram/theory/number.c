/* Arithmetic on integers, fractions and floats.
 *
 * The machine applies a primitive only to a well-sorted application, except for
 * the AC ones, which take any numbers. Where there is no answer, the term stays. */

#include "tram/theory/number.h"

#include <math.h>

/* GMP aborts when it cannot allocate, so it is never asked for a number of more limbs than this. */
enum { LIMB_LIMIT = 1 << 24 };
/* From this size on an operation takes long enough to check the limits. GMP needs a few times its operands' room. */
enum { LIMBS_WORTH_CHECKING = 256, SCRATCH_PER_LIMB = 4 * sizeof(mp_limb_t) };

void number_check_size(size_t limbs)
{
    if (limbs > LIMB_LIMIT)
        fault_raise(FAULT_MEMORY);
    if (limbs > LIMBS_WORTH_CHECKING)
        check_limits(limbs * SCRATCH_PER_LIMB);
}

static size_t limbs_of(mpq_srcptr value)
{
    return mpz_size(mpq_numref(value)) + mpz_size(mpq_denref(value));
}

Term number_exactly(Operation *operation, Term left, Term right)
{
    if (!term_is_rational(left) || !term_is_rational(right))
        return TERM_NONE;
    RationalView views[2];
    mpq_srcptr one = literal_rational(left, &views[0]), other = literal_rational(right, &views[1]);
    number_check_size(limbs_of(one) + limbs_of(other));
    mpq_t result;
    mpq_init(result);
    operation(result, one, other);
    return literal_take_rational(result);
}

static Term of_float(double value)
{
    return isfinite(value) ? literal_of_float(value) : TERM_NONE;
}

static bool is_float(Term term)
{
    return term_symbol(term) == SYMBOL_FLOAT;
}

static bool is_whole(mpq_srcptr value)
{
    return mpz_cmp_ui(mpq_denref(value), 1) == 0;
}

/* GMP's rational functions look for common factors even in whole numbers. */
#define EXACT(name, whole, fractional)                                                                                 \
    static void name(mpq_ptr result, mpq_srcptr left, mpq_srcptr right)                                                \
    {                                                                                                                  \
        if (is_whole(left) && is_whole(right))                                                                         \
            whole(mpq_numref(result), mpq_numref(left), mpq_numref(right));                                            \
        else                                                                                                           \
            fractional(result, left, right);                                                                           \
    }

static void fraction_quotient(mpq_ptr result, mpq_srcptr left, mpq_srcptr right)
{
    mpq_div(result, left, right);
    mpz_tdiv_q(mpq_numref(result), mpq_numref(result), mpq_denref(result));
    mpz_set_ui(mpq_denref(result), 1);
}

static void fraction_remainder(mpq_ptr result, mpq_srcptr left, mpq_srcptr right)
{
    fraction_quotient(result, left, right);
    mpq_mul(result, result, right);
    mpq_sub(result, left, result);
}

EXACT(exact_sum, mpz_add, mpq_add)
EXACT(exact_difference, mpz_sub, mpq_sub)
EXACT(exact_product, mpz_mul, mpq_mul)
EXACT(exact_quotient, mpz_tdiv_q, fraction_quotient)
EXACT(exact_remainder, mpz_tdiv_r, fraction_remainder)

static void exact_distance(mpq_ptr result, mpq_srcptr left, mpq_srcptr right)
{
    exact_difference(result, left, right);
    mpq_abs(result, result);
}

#define X literal_float(x)
#define Y literal_float(y)
#define FLOATS (is_float(x) && is_float(y))
#define ONE term_of_small(1)
#define ZERO term_of_small(0)

static Term divided(Operation *operation, Term left, Term right)
{
    return right == ZERO ? TERM_NONE : number_exactly(operation, left, right);
}

static Term at_least_one(Term term)
{
    return term == ZERO ? ONE : term;
}

static Term is_zero(Term term)
{
    return term ? term_of_truth(term == ZERO) : TERM_NONE;
}

BINARY(add, FLOATS ? of_float(X + Y) : number_exactly(exact_sum, x, y))
BINARY(subtract, FLOATS ? of_float(X - Y) : number_exactly(exact_difference, x, y))
BINARY(multiply, FLOATS ? of_float((X) * (Y)) : number_exactly(exact_product, x, y))
BINARY(divide, FLOATS ? of_float(X / Y) : divided(mpq_div, x, y))
BINARY(take_remainder, FLOATS ? of_float(fmod(X, Y)) : divided(exact_remainder, x, y))
BINARY(quotient, divided(exact_quotient, x, y))
BINARY(divides, is_zero(divided(exact_remainder, y, x)))
BINARY(distance, number_exactly(exact_distance, x, y))
BINARY(positive_distance, at_least_one(number_exactly(exact_distance, x, y)))
BINARY(positive_quotient, at_least_one(divided(exact_quotient, x, y)))
UNARY(negate, is_float(x) ? of_float(-X) : number_exactly(exact_difference, ZERO, x))
UNARY(successor, number_exactly(exact_sum, x, ONE))
UNARY(predecessor, number_exactly(exact_difference, x, ONE))

#define COMPARISON(name, relation)                                                                                     \
    BINARY(name, FLOATS                                       ? term_of_truth(X relation Y)                            \
                 : term_is_rational(x) && term_is_rational(y) ? term_of_truth(literal_compare(x, y) relation 0)        \
                                                              : TERM_NONE)
COMPARISON(less, <)
COMPARISON(at_most, <=)
COMPARISON(greater, >)
COMPARISON(at_least, >=)

#define FLOAT_FUNCTION(function) UNARY(float_##function, is_float(x) ? of_float(function(X)) : TERM_NONE)
FLOAT_FUNCTION(exp)
FLOAT_FUNCTION(log)
FLOAT_FUNCTION(sqrt)
FLOAT_FUNCTION(fabs)
FLOAT_FUNCTION(sin)
FLOAT_FUNCTION(cos)
FLOAT_FUNCTION(atan)

static Term within(Store *store, const Term *arguments)
{
    (void)store;
    Term x = arguments[0], tolerance = arguments[1], y = arguments[2];
    return FLOATS && is_float(tolerance) ? term_of_truth(fabs(X - Y) < literal_float(tolerance)) : TERM_NONE;
}

const Primitive number_primitives[] = {
    {"add", add, .shortcut = SHORTCUT_ADD},
    {"subtract", subtract, .shortcut = SHORTCUT_SUBTRACT},
    {"multiply", multiply, .shortcut = SHORTCUT_MULTIPLY},
    {"quotient", quotient, .shortcut = SHORTCUT_QUOTIENT},
    {"remainder", take_remainder, .shortcut = SHORTCUT_REMAINDER},
    {"distance", distance, .shortcut = SHORTCUT_DISTANCE},
    {"predecessor", predecessor, .shortcut = SHORTCUT_PREDECESSOR},
    {"less", less, .shortcut = SHORTCUT_LESS},
    {"at-most", at_most, .shortcut = SHORTCUT_AT_MOST},
    {"greater", greater, .shortcut = SHORTCUT_GREATER},
    {"at-least", at_least, .shortcut = SHORTCUT_AT_LEAST},
    {"divide", .apply = divide},
    {"divides", divides, .shortcut = SHORTCUT_DIVIDES},
    {"positive-distance", .apply = positive_distance},
    {"positive-quotient", .apply = positive_quotient},
    {"negate", .apply = negate},
    {"successor", successor, .shortcut = SHORTCUT_SUCCESSOR},
    {"within", .apply = within},
    {"exp", .apply = float_exp},
    {"log", .apply = float_log},
    {"sqrt", .apply = float_sqrt},
    {"abs", .apply = float_fabs},
    {"sin", .apply = float_sin},
    {"cos", .apply = float_cos},
    {"atan", .apply = float_atan},
    {0},
};
