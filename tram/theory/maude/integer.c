/* What Maude's NAT, INT, RAT and RANDOM have beyond the arithmetic of number.c, and what lets a pattern take a numeral
 * apart: see program/numerals.h. */
#include "tram/support/collector.h"
#include "tram/theory/maude/literal.h"
#include "tram/theory/number.h"

#define INTEGERS (term_is_integer(x) && term_is_integer(y))

static int sign_of(Term rational)
{
    return mpq_sgn(literal_rational(rational, &(RationalView){0}));
}

/* An operation that GMP has for whole numbers. */
#define WHOLE(name, function)                                                                                          \
    static void exact_##name(mpq_ptr result, mpq_srcptr left, mpq_srcptr right)                                        \
    {                                                                                                                  \
        function(mpq_numref(result), mpq_numref(left), mpq_numref(right));                                             \
    }

WHOLE(and, mpz_and)
WHOLE(or, mpz_ior)
WHOLE(xor, mpz_xor)
WHOLE(less, mpz_sub)

/* With negative numbers in two's complement, the operation on two small integers is that on their words. */
#define BITWISE(name, operator)                                                                                        \
    BINARY(bitwise_##name, term_is_small(x &y) ? (x operator y) | 1                                                    \
                           : INTEGERS          ? number_exactly(exact_##name, x, y)                                    \
                                               : TERM_NONE)
BITWISE(and, &)
BITWISE(or, |)
BITWISE(xor, ^)

static void exact_gcd(mpq_ptr result, mpq_srcptr left, mpq_srcptr right)
{
    mpz_gcd(mpq_numref(result), mpq_numref(left), mpq_numref(right));
    mpz_lcm(mpq_denref(result), mpq_denref(left), mpq_denref(right));
}

static void exact_lcm(mpq_ptr result, mpq_srcptr left, mpq_srcptr right)
{
    mpz_lcm(mpq_numref(result), mpq_numref(left), mpq_numref(right));
    mpz_gcd(mpq_denref(result), mpq_denref(left), mpq_denref(right));
    mpq_canonicalize(result);
}

static void exact_power(mpq_ptr result, mpq_srcptr base, mpq_srcptr exponent)
{
    mpz_pow_ui(mpq_numref(result), mpq_numref(base), mpz_get_ui(mpq_numref(exponent)));
    mpz_pow_ui(mpq_denref(result), mpq_denref(base), mpz_get_ui(mpq_numref(exponent)));
}

static void exact_left_shift(mpq_ptr result, mpq_srcptr number, mpq_srcptr places)
{
    mpz_mul_2exp(mpq_numref(result), mpq_numref(number), mpz_get_ui(mpq_numref(places)));
}

static void exact_right_shift(mpq_ptr result, mpq_srcptr number, mpq_srcptr places)
{
    mpz_fdiv_q_2exp(mpq_numref(result), mpq_numref(number), mpz_get_ui(mpq_numref(places)));
}

static void exact_floor(mpq_ptr result, mpq_srcptr number, mpq_srcptr unused)
{
    (void)unused;
    mpz_fdiv_q(mpq_numref(result), mpq_numref(number), mpq_denref(number));
}

static void exact_numerator(mpq_ptr result, mpq_srcptr number, mpq_srcptr unused)
{
    (void)unused;
    mpq_set_z(result, mpq_numref(number));
}

static void exact_denominator(mpq_ptr result, mpq_srcptr number, mpq_srcptr unused)
{
    (void)unused;
    mpq_set_z(result, mpq_denref(number));
}

static void exact_magnitude(mpq_ptr result, mpq_srcptr number, mpq_srcptr unused)
{
    (void)unused;
    mpq_abs(result, number);
}

/* The result has about `bits` for each one that `count` counts. GMP aborts if it has no room, so that is checked. */
static Term grown(Operation *operation, Term number, Term count, size_t bits)
{
    if (!term_is_small(count) || term_small(count) < 0)
        return TERM_NONE;
    double limbs = (double)term_small(count) * (double)bits / GMP_NUMB_BITS;
    number_check_size(limbs < (double)SMALL_MAX ? (size_t)limbs : SIZE_MAX);
    return number_exactly(operation, number, count);
}

static size_t bits_of(Term rational)
{
    RationalView view;
    mpq_srcptr value = literal_rational(rational, &view);
    return mpz_sizeinbase(mpq_numref(value), 2) + mpz_sizeinbase(mpq_denref(value), 2) - 2;
}

/* The powers of 0, 1 and -1 repeat, so even an exponent that is no small integer will do for those. */
static Term power_of(Term base, Term exponent)
{
    if (!term_is_rational(base) || !term_is_integer(exponent) || sign_of(exponent) < 0)
        return TERM_NONE;
    if (!bits_of(base) && !term_is_small(exponent)) {
        bool is_odd = mpz_odd_p(mpq_numref(literal_rational(exponent, &(RationalView){0})));
        exponent = term_of_small(is_odd ? 1 : 2);
    }
    return grown(exact_power, base, exponent, bits_of(base));
}

/* After as many places as it has bits, a number that is shifted right stays 0 or -1. */
static Term shifted_right(Term number, Term places)
{
    bool is_huge = term_is_integer(places) && !term_is_small(places) && sign_of(places) > 0;
    return grown(exact_right_shift, number, is_huge ? term_of_small(SMALL_MAX) : places, 0);
}

static Term shifted_left(Term number, Term places)
{
    return number == term_of_small(0) ? shifted_right(number, places) : grown(exact_left_shift, number, places, 1);
}

static Term extreme(Term x, Term y, int sign)
{
    if (!term_is_rational(x) || !term_is_rational(y))
        return TERM_NONE;
    return (term_is_small(x & y) ? ORDER((int64_t)x, (int64_t)y) : literal_compare(x, y)) * sign > 0 ? x : y;
}

BINARY(gcd, number_exactly(exact_gcd, x, y))
BINARY(lcm, number_exactly(exact_lcm, x, y))
BINARY(minimum, extreme(x, y, -1))
BINARY(maximum, extreme(x, y, 1))
BINARY(power, power_of(x, y))
BINARY(left_shift, shifted_left(x, y))
BINARY(right_shift, shifted_right(x, y))
UNARY(magnitude, number_exactly(exact_magnitude, x, x))
UNARY(round_down, number_exactly(exact_floor, x, x))
UNARY(complement, term_is_integer(x) ? number_exactly(exact_xor, x, term_of_small(-1)) : TERM_NONE)

static Term modular_power(Store *store, const Term *arguments)
{
    (void)store;
    if (!term_is_integer(arguments[0]) || !term_is_integer(arguments[1]) || !term_is_integer(arguments[2]))
        return TERM_NONE;
    RationalView views[3];
    mpq_t result;
    mpq_init(result);
    mpz_powm(mpq_numref(result), mpq_numref(literal_rational(arguments[0], &views[0])),
             mpq_numref(literal_rational(arguments[1], &views[1])),
             mpq_numref(literal_rational(arguments[2], &views[2])));
    return literal_take_rational(result);
}

/* Taking numbers apart. A symbolic one, such as `s N`, is an application like any other. */

static bool is_made_by(const Store *store, Term term, const char *maker)
{
    const Symbol *symbol = symbol_is_literal(term_symbol(term)) ? NULL : store_symbol(store, term);
    return symbol && symbol->primitive && spells(symbol->primitive->name, maker);
}

static Term part(Term application, unsigned index)
{
    return term_follow(term_node(application)->arguments[index]);
}

/* What is left without that many successors, or TERM_NONE. */
static Term without_successors(Store *store, const Term *arguments)
{
    Term number = arguments[0];
    int64_t count = term_small(arguments[1]);
    for (; count && is_made_by(store, number, "successor"); count--)
        number = part(number, 0);
    if (!count)
        return number;
    bool enough = term_is_integer(number) && literal_compare(number, term_of_small(count)) >= 0;
    return enough ? number_exactly(exact_less, number, term_of_small(count)) : TERM_NONE;
}

BINARY(has_successors, term_of_truth(without_successors(store, (Term[]){x, y})))
UNARY(is_negation, term_of_truth(term_is_integer(x) ? sign_of(x) < 0 : is_made_by(store, x, "negate")))
UNARY(negated, term_is_integer(x) ? number_exactly(exact_magnitude, x, x) : part(x, 0))
UNARY(is_division, term_of_truth(term_symbol(x) == SYMBOL_FRACTION || is_made_by(store, x, "divide")))
UNARY(dividend, term_is_rational(x) ? number_exactly(exact_numerator, x, x) : part(x, 0))
UNARY(divisor, term_is_rational(x) ? number_exactly(exact_denominator, x, x) : part(x, 1))

/* `random(n)` is output n of the Mersenne Twister (Matsumoto and Nishimura, 1998) from the host's seed. All outputs so
 * far are kept, as the words of state that they are made from. */

enum { TWISTER_WORDS = 624, TWISTER_REACH = 397 };

struct Twister {
    uint32_t *words;
    size_t count, capacity;
};

static uint32_t next_word(const uint32_t *words, size_t index, uint32_t seed)
{
    if (index == 0)
        return seed;
    if (index < TWISTER_WORDS)
        return 1812433253U * (words[index - 1] ^ words[index - 1] >> 30) + (uint32_t)index;
    const uint32_t *earlier = words + index - TWISTER_WORDS;
    uint32_t joined = (earlier[0] & 0x80000000U) | (earlier[1] & 0x7fffffffU);
    return earlier[TWISTER_REACH] ^ joined >> 1 ^ (joined & 1 ? 0x9908b0dfU : 0);
}

static Term random_number(Store *store, const Term *arguments)
{
    if (!term_is_small(arguments[0]) || term_small(arguments[0]) > UINT32_MAX)
        return TERM_NONE;
    size_t index = (size_t)term_small(arguments[0]) + TWISTER_WORDS;
    if (!store->twister)
        store->twister = NEW_ARRAY(struct Twister, 1);
    struct Twister *twister = store->twister;
    if (index >= twister->capacity) {
        uint32_t *words = allocate_bytes((index + index / 2) * sizeof *words);
        twister->words = twister->count ? memcpy(words, twister->words, twister->count * sizeof *words) : words;
        twister->capacity = index + index / 2;
    }
    for (; twister->count <= index; twister->count++)
        twister->words[twister->count] = next_word(twister->words, twister->count, store->random_seed);
    uint32_t word = twister->words[index];
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680U;
    word ^= word << 15 & 0xefc60000U;
    return term_of_small(word ^ word >> 18);
}

const Primitive integer_primitives[] = {
    {"gcd", .apply = gcd},
    {"lcm", .apply = lcm},
    {"minimum", .apply = minimum},
    {"maximum", .apply = maximum},
    {"power", .apply = power},
    {"modular-power", .apply = modular_power},
    {"magnitude", .apply = magnitude},
    {"round-down", .apply = round_down},
    {"bitwise-and", .apply = bitwise_and},
    {"bitwise-or", .apply = bitwise_or},
    {"bitwise-xor", .apply = bitwise_xor},
    {"complement", .apply = complement},
    {"left-shift", .apply = left_shift},
    {"right-shift", .apply = right_shift},
    {"has-successors", has_successors, .shortcut = SHORTCUT_AT_LEAST},
    {"without-successors", without_successors, .shortcut = SHORTCUT_SUBTRACT},
    {"is-negation", .apply = is_negation},
    {"negated", .apply = negated},
    {"is-division", .apply = is_division},
    {"dividend", .apply = dividend},
    {"divisor", .apply = divisor},
    {"random", .apply = random_number},
    {0},
};
