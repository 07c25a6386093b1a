/* Maude's STRING and QID, and the conversions to and from strings. A string is indexed by byte. */
#include "tram/term/string.h"
#include "tram/theory/maude/literal.h"
#include "tram/theory/number.h"
#include <math.h>

#define IS_STRING(term) (term_symbol(term) == SYMBOL_STRING)
#define BYTES(term) (term_literal(term)->bytes)
#define SIZE(term) (term_literal(term)->length)

/* A natural number, or `most` if it is greater. */
static size_t at_most(Term number, size_t most)
{
    return term_is_small(number) && (size_t)term_small(number) < most ? (size_t)term_small(number) : most;
}

static Term joined(Term left, Term right)
{
    return !SIZE(left) ? right : !SIZE(right) ? left : string_join(left, right);
}

static Term part(Store *store, const Term *arguments)
{
    (void)store;
    Term text = arguments[0];
    if (!IS_STRING(text) || !term_is_integer(arguments[1]) || !term_is_integer(arguments[2]))
        return TERM_NONE;
    size_t start = at_most(arguments[1], SIZE(text)), length = at_most(arguments[2], SIZE(text) - start);
    /* A slice shares its bytes, but counts in characters. */
    if (length > SHORT_STRING_LIMIT && string_characters(text) == SIZE(text))
        return string_slice(text, start, start + length);
    return maude_string(BYTES(text) + start, length);
}

/* The first place from the given one on, or the last up to it, at which the second string stands in the first; or -1.
 */
static Term find(const Term *arguments, bool backwards)
{
    Term text = arguments[0], sought = arguments[1];
    if (!IS_STRING(text) || !IS_STRING(sought) || !term_is_integer(arguments[2]))
        return TERM_NONE;
    int64_t last = (int64_t)SIZE(text) - (int64_t)SIZE(sought), place = (int64_t)at_most(arguments[2], SIZE(text) + 1);
    for (place = backwards && place > last ? last : place; place >= 0 && place <= last; place += backwards ? -1 : 1)
        if (memcmp(BYTES(text) + place, BYTES(sought), SIZE(sought)) == 0)
            return term_of_small(place);
    return term_of_small(-1);
}

static Term found(Store *store, Term place)
{
    return place == term_of_small(-1) ? string_not_found(store->signature) : place;
}

static Term recased(Term text, char first, char image)
{
    char *bytes = duplicate(BYTES(string_terminated(text)), SIZE(text) + 1);
    for (size_t i = 0; i < SIZE(text); i++)
        if (bytes[i] >= first && bytes[i] <= first + 'z' - 'a')
            bytes[i] = (char)(bytes[i] - first + image);
    return maude_string(bytes, SIZE(text));
}

/* In a quoted identifier a backquote stands before each bracket and comma, and for the space between two words. */
static Term identifier_of(Term text)
{
    Text name = {0};
    bool after_space = false;
    for (const char *next = BYTES(text), *end = next + SIZE(text); next < end; next++) {
        bool is_space = (unsigned char)*next <= ' ' || *next == '`';
        if (!is_space && (strchr("()[]{},", *next) || (after_space && name.length)))
            text_add(&name, "`");
        text_append(&name, next, !is_space);
        after_space = is_space;
    }
    return literal_new(SYMBOL_IDENTIFIER, SORT_IDENTIFIER, name.bytes, name.length);
}

static bool is_base(Term term)
{
    return term_is_small(term) && term_small(term) >= 2 && term_small(term) <= 36;
}

/* Only the one way to write a number is read: no zero in front, and no fraction of nothing. */
static Term rational_of(Term text, int base)
{
    const char *digits = BYTES(string_terminated(text)), *first = digits + (*digits == '-');
    if (strlen(digits) != SIZE(text) || (*first == '0' && first[1]) || strstr(digits, "/0"))
        return TERM_NONE;
    return maude_rational_read(digits, base);
}

static Term string_of_rational(Term number, int base)
{
    RationalView view;
    mpq_srcptr value = literal_rational(number, &view);
    char *digits =
        allocate_bytes(mpz_sizeinbase(mpq_numref(value), base) + mpz_sizeinbase(mpq_denref(value), base) + 3);
    mpq_get_str(digits, base, value);
    return maude_string(digits, strlen(digits));
}

static Term string_of_float(Term number)
{
    Text text = {0};
    maude_literal_print(&text, number);
    return maude_string(text.bytes, text.length);
}

/* A float is 0.DIGITS times ten to the exponent. A precision of 0 asks for every digit. */
static Term decimal(Term number, Term precision, bool wants_digits)
{
    enum { DIGITS_OF_ANY_FLOAT = 767, DIGITS_MOST = 1 << 20 };
    if (term_symbol(number) != SYMBOL_FLOAT || !term_is_small(precision) || term_small(precision) > DIGITS_MOST)
        return TERM_NONE;
    double value = literal_float(number);
    if (isinf(value))
        return wants_digits ? maude_string("Infinity", strlen("Infinity")) : term_of_small(0);
    Text digits = {0};
    int exponent =
        float_digits(&digits, value, term_small(precision) ? (int)term_small(precision) : DIGITS_OF_ANY_FLOAT);
    while (!term_small(precision) && digits.length && digits.bytes[digits.length - 1] == '0')
        digits.length--;
    return wants_digits ? maude_string(digits.bytes, digits.length) : term_of_small(value == 0 ? 0 : exponent + 1);
}

#define ORDERED(name, relation)                                                                                        \
    BINARY(name, IS_STRING(x) && IS_STRING(y) ? term_of_truth(literal_compare(x, y) relation 0) : TERM_NONE)
ORDERED(bytes_less, <)
ORDERED(bytes_at_most, <=)
ORDERED(bytes_greater, >)
ORDERED(bytes_at_least, >=)

BINARY(append, IS_STRING(x) && IS_STRING(y) ? joined(x, y) : TERM_NONE)
UNARY(length, IS_STRING(x) ? term_of_small((int64_t)SIZE(x)) : TERM_NONE)
UNARY(code, IS_STRING(x) ? term_of_small((unsigned char)*BYTES(x)) : TERM_NONE)
UNARY(byte, term_is_integer(x) && at_most(x, 256) < 256 ? maude_string(&(char){(char)term_small(x)}, 1) : TERM_NONE)
UNARY(upper_case, IS_STRING(x) ? recased(x, 'a', 'A') : TERM_NONE)
UNARY(lower_case, IS_STRING(x) ? recased(x, 'A', 'a') : TERM_NONE)
UNARY(find_forwards, IS_STRING(x) ? found(store, find(arguments, false)) : TERM_NONE)
UNARY(find_backwards, IS_STRING(x) ? found(store, find(arguments, true)) : TERM_NONE)
UNARY(to_identifier, IS_STRING(x) ? identifier_of(x) : TERM_NONE)
UNARY(of_identifier, term_symbol(x) == SYMBOL_IDENTIFIER ? maude_string(BYTES(x), SIZE(x)) : TERM_NONE)
BINARY(to_rational, IS_STRING(x) && is_base(y) ? rational_of(x, (int)term_small(y)) : TERM_NONE)
BINARY(of_rational, term_is_rational(x) && is_base(y) ? string_of_rational(x, (int)term_small(y)) : TERM_NONE)
UNARY(to_float, IS_STRING(x) ? maude_float_read(BYTES(string_terminated(x))) : TERM_NONE)
UNARY(of_float, term_symbol(x) == SYMBOL_FLOAT ? string_of_float(x) : TERM_NONE)
BINARY(decimal_digits, decimal(x, y, true))
BINARY(decimal_exponent, decimal(x, y, false))

const Primitive bytes_primitives[] = {
    {"bytes-less", .apply = bytes_less},
    {"bytes-at-most", .apply = bytes_at_most},
    {"bytes-greater", .apply = bytes_greater},
    {"bytes-at-least", .apply = bytes_at_least},
    {"bytes-append", .apply = append},
    {"bytes-length", .apply = length},
    {"bytes-part", .apply = part},
    {"bytes-find", .apply = find_forwards},
    {"bytes-find-backwards", .apply = find_backwards},
    {"bytes-upper-case", .apply = upper_case},
    {"bytes-lower-case", .apply = lower_case},
    {"code-of-byte", .apply = code},
    {"byte-of-code", .apply = byte},
    {"bytes-to-identifier", .apply = to_identifier},
    {"bytes-of-identifier", .apply = of_identifier},
    {"bytes-to-rational", .apply = to_rational},
    {"bytes-of-rational", .apply = of_rational},
    {"bytes-to-float", .apply = to_float},
    {"bytes-of-float", .apply = of_float},
    {"decimal-digits", .apply = decimal_digits},
    {"decimal-exponent", .apply = decimal_exponent},
    {0},
};
