#include "tram/theory/maude/literal.h"
#include <math.h>
#include <stdlib.h>

#define DIGITS "0123456789"

static const char controls[] = "\a\b\f\n\r\t\v", control_letters[] = "abfnrtv";

Term maude_string(const char *bytes, size_t length)
{
    return literal_new(SYMBOL_STRING, length == 1 ? SORT_CHARACTER : SORT_STRING, bytes, length);
}

Term maude_float(double value)
{
    value = value == 0 ? 0 : value;
    return isnan(value) ? TERM_NONE
                        : literal_new(SYMBOL_FLOAT, isinf(value) ? SORT_INFINITY : SORT_FLOAT, &value, sizeof value);
}

Term maude_rational(Term term)
{
    if (!term || term_symbol(term) != SYMBOL_FRACTION)
        return term;
    SortId sort = mpq_sgn(literal_rational(term, &(RationalView){0})) < 0 ? SORT_NEGATIVE_FRACTION : SORT_FRACTION;
    const Literal *fraction = term_literal(term);
    return fraction->sort == sort ? term : literal_new(SYMBOL_FRACTION, sort, fraction->bytes, fraction->length);
}

/* Reading. */

/* Appends what the escape after a backslash stands for, and returns what follows it. */
static const char *read_escape(Text *text, const char *next)
{
    if (*next == '\n')
        return next + 1;
    const char *end = next;
    unsigned code = 0;
    while (end < next + 3 && *end >= '0' && *end <= '7')
        code = 8 * code + (unsigned)(*end++ - '0');
    if (end == next) {
        const char *letter = strchr(control_letters, *end++);
        code = (unsigned char)(letter ? controls[letter - control_letters] : *next);
    }
    text_append(text, &(unsigned char){(unsigned char)code}, 1);
    return end;
}

static Term read_string(const char *token)
{
    Text text = {0};
    const char *next = token + 1;
    while (*next && *next != '"') {
        if (*next == '\\' && next[1])
            next = read_escape(&text, next + 1);
        else
            text_append(&text, next++, 1);
    }
    return *next && !next[1] ? maude_string(text.bytes, text.length) : TERM_NONE;
}

Term maude_float_read(const char *text)
{
    const char *whole = text + (*text == '-' || *text == '+'), *rest = whole + strspn(whole, DIGITS);
    if (spells(whole, "Infinity"))
        return maude_float(*text == '-' ? -INFINITY : INFINITY);
    bool has_point = *rest == '.';
    rest += has_point ? 1 + strspn(rest + 1, DIGITS) : 0;
    bool has_digits = rest - whole > has_point, has_exponent = *rest == 'e' || *rest == 'E';
    const char *exponent = has_exponent ? rest + 1 + (rest[1] == '-' || rest[1] == '+') : rest;
    if (!has_digits || (has_exponent ? !*exponent || exponent[strspn(exponent, DIGITS)] : *rest || !has_point))
        return TERM_NONE;
    return maude_float(parse_double(text));
}

static bool is_numeral(const char *text, size_t length)
{
    return length && strspn(text, DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == length;
}

Term maude_rational_read(const char *text, int base)
{
    const char *numerator = text + (*text == '-'), *slash = strchr(text, '/');
    if (!is_numeral(numerator, strcspn(numerator, "/")) || (slash && !is_numeral(slash + 1, strlen(slash + 1))))
        return TERM_NONE;
    mpq_t value;
    mpq_init(value);
    if (mpq_set_str(value, text, base) == 0 && mpz_sgn(mpq_denref(value)) && (mpq_sgn(value) || *text != '-')) {
        mpq_canonicalize(value);
        return maude_rational(literal_take_rational(value));
    }
    mpq_clear(value);
    return TERM_NONE;
}

Term maude_literal_read(const char *token)
{
    if (*token == '"')
        return read_string(token);
    if (*token == '\'')
        return literal_new(SYMBOL_IDENTIFIER, SORT_IDENTIFIER, token + 1, strlen(token + 1));
    if (!strchr(DIGITS "-+.I", *token))
        return TERM_NONE;
    return token[strspn(token, DIGITS "-/")] ? maude_float_read(token) : maude_rational_read(token, 10);
}

/* Writing. */

int float_digits(Text *digits, double value, int count)
{
    const char *written = format_string("%.*e", count - 1, fabs(value)), *marker = strchr(written, 'e');
    text_append(digits, written, 1);
    text_append(digits, marker - (count - 1), (size_t)count - 1);
    return (int)strtol(marker + 1, NULL, 10);
}

static void print_float(Text *text, double value)
{
    enum { SIGNIFICANT_DIGITS = 17 };
    text_add(text, value < 0 ? "-" : "");
    if (isinf(value)) {
        text_add(text, "Infinity");
        return;
    }
    Text digits = {0};
    int exponent = float_digits(&digits, value, SIGNIFICANT_DIGITS);
    while (digits.length > 2 && digits.bytes[digits.length - 1] == '0')
        digits.length--;
    text_format(text, "%c.%s", digits.bytes[0], text_string(&digits) + 1);
    if (exponent)
        text_format(text, "e%+d", exponent);
}

static void print_string(Text *text, const Literal *string)
{
    text_add(text, "\"");
    for (size_t i = 0; i < string->length; i++) {
        char byte = string->bytes[i];
        const char *control = byte ? strchr(controls, byte) : NULL;
        if (control || byte == '"' || byte == '\\')
            text_format(text, "\\%c", control ? control_letters[control - controls] : byte);
        else if (byte >= ' ' && byte <= '~')
            text_append(text, &byte, 1);
        else
            text_format(text, "\\%03o", (unsigned char)byte);
    }
    text_add(text, "\"");
}

void maude_literal_print(Text *text, Term term)
{
    if (term_symbol(term) == SYMBOL_FLOAT)
        print_float(text, literal_float(term));
    else if (term_symbol(term) == SYMBOL_STRING)
        print_string(text, term_literal(term));
    else
        literal_print(text, term);
}
