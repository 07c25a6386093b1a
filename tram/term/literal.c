#include "tram/term/literal.h"

#include "tram/tram.h"

#include "tram/support/collector.h"
#include "tram/term/string.h"

#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistr.h>

#define DIGITS "0123456789"

/* A big integer's or a fraction's bytes. */
typedef struct {
    int32_t numerator_size; /* negative if the number is */
    int32_t denominator_size;
    mp_limb_t limbs[];
} Limbs;

/* Where the bytes of any literal but a long string lie. It is aligned for limbs. */
static char *room_after(Literal *literal)
{
    return (char *)(literal + 1);
}

static Literal *blank(SymbolId symbol, SortId sort, size_t length)
{
    Literal *literal = allocate_bytes(sizeof(Literal) + length + 1);
    *literal = (Literal){.symbol = symbol, .sort = sort, .length = length, .bytes = room_after(literal)};
    room_after(literal)[length] = '\0';
    return literal;
}

Term literal_new(SymbolId symbol, SortId sort, const void *bytes, size_t length)
{
    if (symbol == SYMBOL_STRING && length > SHORT_STRING_LIMIT)
        return string_new_long(sort, bytes, length);
    Literal *literal = blank(symbol, sort, length);
    if (length)
        memcpy(room_after(literal), bytes, length);
    return (Term)literal;
}

static Term of_limbs(SymbolId symbol, SortId sort, mpz_srcptr numerator, mpz_srcptr denominator)
{
    size_t above = mpz_size(numerator), below = denominator ? mpz_size(denominator) : 0;
    Literal *literal = blank(symbol, sort, sizeof(Limbs) + (above + below) * sizeof(mp_limb_t));
    Limbs *number = (Limbs *)room_after(literal);
    *number = (Limbs){mpz_sgn(numerator) * (int32_t)above, (int32_t)below};
    memcpy(number->limbs, mpz_limbs_read(numerator), above * sizeof(mp_limb_t));
    if (denominator)
        memcpy(number->limbs + above, mpz_limbs_read(denominator), below * sizeof(mp_limb_t));
    return (Term)literal;
}

Term literal_of_integer(mpz_srcptr value)
{
    if (mpz_cmp_si(value, SMALL_MIN) >= 0 && mpz_cmp_si(value, SMALL_MAX) <= 0)
        return term_of_small(mpz_get_si(value));
    return of_limbs(SYMBOL_BIG_INTEGER, mpz_sgn(value) > 0 ? SORT_POSITIVE : SORT_NEGATIVE, value, NULL);
}

typedef struct {
    mpq_srcptr value;
    Term term;
} Conversion;

static void convert(void *context)
{
    Conversion *conversion = context;
    mpz_srcptr numerator = mpq_numref(conversion->value), denominator = mpq_denref(conversion->value);
    conversion->term = mpz_cmp_ui(denominator, 1) == 0
                           ? literal_of_integer(numerator)
                           : of_limbs(SYMBOL_FRACTION, SORT_FRACTION, numerator, denominator);
}

Term literal_take_rational(mpq_ptr value)
{
    Conversion conversion = {value, TERM_NONE};
    Fault fault = fault_catch(convert, &conversion);
    mpq_clear(value);
    if (fault)
        fault_raise(fault);
    return conversion.term;
}

Term literal_of_float(double value)
{
    return literal_new(SYMBOL_FLOAT, SORT_FLOAT, &value, sizeof value);
}

Term literal_of_character(uint32_t code)
{
    uint8_t bytes[4];
    int length = u8_uctomb(bytes, code, sizeof bytes);
    return length > 0 ? literal_new(SYMBOL_CHARACTER, SORT_CHARACTER, bytes, (size_t)length) : TERM_NONE;
}

Term literal_of_string(const char *bytes, size_t length)
{
    return literal_new(SYMBOL_STRING, SORT_STRING, bytes, length);
}

mpq_srcptr literal_rational(Term term, RationalView *view)
{
    view->limbs[1] = 1;
    mpz_roinit_n(mpq_denref(view->value), &view->limbs[1], 1);
    if (term_is_small(term)) {
        int64_t value = term_small(term);
        view->limbs[0] = (mp_limb_t)imaxabs(value);
        mpz_roinit_n(mpq_numref(view->value), view->limbs, ORDER(value, 0));
        return view->value;
    }
    const Limbs *number = (const Limbs *)term_literal(term)->bytes;
    mpz_roinit_n(mpq_numref(view->value), number->limbs, number->numerator_size);
    if (number->denominator_size)
        mpz_roinit_n(mpq_denref(view->value), number->limbs + abs(number->numerator_size), number->denominator_size);
    return view->value;
}

double literal_float(Term term)
{
    double value;
    memcpy(&value, term_literal(term)->bytes, sizeof value);
    return value;
}

uint32_t literal_character(Term term)
{
    ucs4_t code;
    u8_mbtouc(&code, (const uint8_t *)term_literal(term)->bytes, term_literal(term)->length);
    return code;
}

int literal_compare(Term left, Term right)
{
    if (term_is_rational(left)) {
        RationalView views[2];
        return mpq_cmp(literal_rational(left, &views[0]), literal_rational(right, &views[1]));
    }
    if (term_symbol(left) == SYMBOL_FLOAT && literal_float(left) != literal_float(right))
        return ORDER(literal_float(left), literal_float(right));
    const Literal *one = term_literal(left), *other = term_literal(right);
    if (one->length && other->length && one->bytes[0] != other->bytes[0])
        return ORDER((uint8_t)one->bytes[0], (uint8_t)other->bytes[0]);
    /* Of two slices that start at one place, the shorter is a prefix of the other. */
    int order = one->bytes == other->bytes
                    ? ORDER(one->length, other->length)
                    : u8_cmp2((const uint8_t *)one->bytes, one->length, (const uint8_t *)other->bytes, other->length);
    return order ? order : ORDER(one->sort, other->sort);
}

/* Appends the byte at `next`, or a NUL for TRAM_NUL, and returns what follows it. */
static const char *read_byte(Text *text, const char *next)
{
    bool nul = strncmp(next, TRAM_NUL, strlen(TRAM_NUL)) == 0;
    text_append(text, nul ? "" : next, 1);
    return next + (nul ? strlen(TRAM_NUL) : 1);
}

static Term read_string(const char *token)
{
    Text text = {0};
    const char *next = token + 1;
    while (*next && *next != '"') {
        next += *next == '\\' && next[1];
        next = read_byte(&text, next);
    }
    return *next && !next[1] ? literal_of_string(text.bytes, text.length) : TERM_NONE;
}

static Term read_quoted(const char *token)
{
    Text text = {0};
    for (const char *next = token + 1; *next;)
        next = read_byte(&text, next);
    if (!text.length)
        return TERM_NONE;
    int first = text.bytes[0] ? u8_mblen((const uint8_t *)text.bytes, text.length) : 1;
    if (first > 0 && text.length == (size_t)first + 1 && text.bytes[first] == '\'')
        return literal_new(SYMBOL_CHARACTER, SORT_CHARACTER, text.bytes, (size_t)first);
    return literal_new(SYMBOL_IDENTIFIER, SORT_IDENTIFIER, text.bytes, text.length);
}

static Term read_rational(const char *token)
{
    mpq_t value;
    mpq_init(value);
    if (mpq_set_str(value, token, 10) == 0 && mpz_sgn(mpq_denref(value))) {
        mpq_canonicalize(value);
        return literal_take_rational(value);
    }
    mpq_clear(value);
    return TERM_NONE;
}

double parse_double(const char *digits)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    double value = strtod_l(digits, NULL, plain);
    freelocale(plain);
    return value;
}

/* `rest` is what follows the whole part. The exponent's marker is Lisp's, and `f` and `s` ask for single precision. */
static Term read_float(const char *token, const char *rest)
{
    bool has_point = *rest == '.' && rest[1];
    if (has_point)
        rest += 1 + strspn(rest + 1, DIGITS);
    char *digits = duplicate(token, strlen(token) + 1);
    bool single = false;
    if (*rest && strchr(has_point ? "deflsDEFLS" : "deDE", *rest)) {
        single = strchr("fsFS", *rest);
        digits[rest - token] = 'e';
        rest += 1 + (rest[1] == '-' || rest[1] == '+');
        if (!isdigit((unsigned char)*rest))
            return TERM_NONE;
        rest += strspn(rest, DIGITS);
    }
    double value = parse_double(digits);
    if (single)
        value = (float)value;
    return *rest || !isfinite(value) ? TERM_NONE : literal_of_float(value);
}

Term literal_read(const char *token)
{
    if (*token == '"')
        return read_string(token);
    if (*token == '\'')
        return read_quoted(token);
    const char *digits = token + (*token == '-' || *token == '+'), *rest = digits + strspn(digits, DIGITS);
    if (rest == digits && !(*rest == '.' && isdigit((unsigned char)rest[1])))
        return TERM_NONE;
    if (*token == '+' && *rest != '.')
        return TERM_NONE;
    if (!*rest && rest - digits < 18)
        return term_of_small(strtoll(token, NULL, 10));
    if (!*rest || (*rest == '/' && rest[1] && !rest[1 + strspn(rest + 1, DIGITS)]))
        return read_rational(token);
    return read_float(token, rest);
}

/* Writes the fewest digits that read back as `magnitude`, and returns the power of ten of the first. */
static int shortest_digits(double magnitude, char digits[static 18])
{
    for (int count = 1;; count++) {
        char written[32], plain[32];
        snprintf(written, sizeof written, "%.*e", count - 1, magnitude);
        const char *marker = strchr(written, 'e');
        int exponent = (int)strtol(marker + 1, NULL, 10);
        snprintf(digits, 18, "%c%.*s", written[0], count - 1, marker - (count - 1));
        snprintf(plain, sizeof plain, "%se%d", digits, exponent - (count - 1));
        if (count == 17 || parse_double(plain) == magnitude)
            return exponent;
    }
}

static void print_float(Text *text, double value)
{
    char digits[18];
    int exponent = shortest_digits(fabs(value), digits), count = (int)strlen(digits);
    text_add(text, signbit(value) ? "-" : "");
    if (exponent < -3 || exponent >= 7)
        text_format(text, "%c.%sd%d", digits[0], count > 1 ? digits + 1 : "0", exponent);
    else if (exponent < 0)
        text_format(text, "0.%.*s%sd0", -exponent - 1, "00", digits);
    else if (count <= exponent + 1)
        text_format(text, "%s%.*s.0d0", digits, exponent + 1 - count, "000000");
    else
        text_format(text, "%.*s.%sd0", exponent + 1, digits, digits + exponent + 1);
}

static void print_small(Text *text, int64_t number)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    for (int64_t rest = llabs(number); first == end || rest; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (number < 0)
        *--first = '-';
    text_append(text, first, (size_t)(end - first));
}

static void print_rational(Text *text, Term term)
{
    if (term_is_small(term)) {
        print_small(text, term_small(term));
        return;
    }
    RationalView view;
    mpq_srcptr value = literal_rational(term, &view);
    size_t size = mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) + 3;
    text_reserve(text, size);
    text->length += strlen(mpq_get_str(text->bytes + text->length, 10, value));
}

static void print_string(Text *text, const Literal *string)
{
    text_add(text, "\"");
    for (size_t i = 0; i < string->length; i++) {
        if (string->bytes[i] == '"' || string->bytes[i] == '\\')
            text_add(text, "\\");
        text_append(text, &string->bytes[i], 1);
    }
    text_add(text, "\"");
}

static void print_quoted(Text *text, const Literal *literal, const char *closing)
{
    text_add(text, "'");
    text_append(text, literal->bytes, literal->length);
    text_add(text, closing);
}

void literal_print(Text *text, Term term)
{
    switch (term_symbol(term)) {
    case SYMBOL_BIG_INTEGER:
    case SYMBOL_FRACTION: print_rational(text, term); break;
    case SYMBOL_FLOAT: print_float(text, literal_float(term)); break;
    case SYMBOL_STRING: print_string(text, term_literal(term)); break;
    case SYMBOL_CHARACTER: print_quoted(text, term_literal(term), "'"); break;
    case SYMBOL_IDENTIFIER: print_quoted(text, term_literal(term), ""); break;
    default: text_add(text, term_literal(term)->bytes);
    }
}
