/* Characters, strings and quoted identifiers. They are held as UTF-8, and indexed by character. */
#include "tram/theory/primitive.h"

#include "tram/term/string.h"

#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

/* How many characters `rfind` reads at a time, going backwards. */
enum { SEARCH_STRIDE = 64 };

static bool is_text(Term term)
{
    return term_symbol(term) == SYMBOL_STRING || term_symbol(term) == SYMBOL_CHARACTER ||
           term_symbol(term) == SYMBOL_IDENTIFIER;
}

/* Whether `index` is a place in the text: before one of its characters, or at its end. */
static bool is_place(Term text, Term index)
{
    return is_text(text) && term_is_small(index) && term_small(index) >= 0 &&
           (size_t)term_small(index) <= string_characters(text);
}

static Term substring(Store *store, const Term *arguments)
{
    (void)store;
    Term text = arguments[0], from = arguments[1], to = arguments[2];
    if (!is_place(text, from) || !is_place(text, to) || term_small(to) < term_small(from))
        return TERM_NONE;
    return string_slice(text, (size_t)term_small(from), (size_t)term_small(to));
}

static Term prefix(Store *store, const Term *arguments)
{
    return substring(store, (Term[]){arguments[0], term_of_small(0), arguments[1]});
}

static Term suffix(Store *store, const Term *arguments)
{
    if (!is_text(arguments[0]))
        return TERM_NONE;
    return substring(store,
                     (Term[]){arguments[0], arguments[1], term_of_small((int64_t)string_characters(arguments[0]))});
}

static Term character_at(Store *store, const Term *arguments)
{
    (void)store;
    Term text = arguments[0];
    if (!is_place(text, arguments[1]))
        return TERM_NONE;
    size_t offset = string_offset(text, (size_t)term_small(arguments[1]));
    return offset < term_literal(text)->length ? literal_of_character(string_next(text, &offset)) : TERM_NONE;
}

Term string_not_found(const Signature *signature)
{
    EACH (module, signature->module->closure)
        EACH (declaration, module->declarations)
            if (module->standard && spells(module->name, "STRING") && !declaration->arity)
                return TERM_CONSTANT(signature_symbol(signature, declaration)->id);
    return TERM_NONE;
}

/* The index of the first or last occurrence from `from` up to `to`, or -1. */
static int64_t find_between(Term text, uint32_t code, size_t from, size_t to, bool last)
{
    int64_t found = -1;
    size_t offset = string_offset(text, from);
    for (size_t index = from; index < to && (last || found < 0); index++)
        if (string_next(text, &offset) == code)
            found = (int64_t)index;
    return found;
}

/* The index of the first or last occurrence from a given index on. */
static Term find(Store *store, const Term *arguments, bool last)
{
    Term text = arguments[1];
    if (!is_place(text, arguments[2]))
        return TERM_NONE;
    uint32_t code = literal_character(arguments[0]);
    size_t from = (size_t)term_small(arguments[2]);
    int64_t found = -1;
    for (size_t to = string_characters(text); found < 0 && to > from;) {
        size_t start = last && to - from > SEARCH_STRIDE ? to - SEARCH_STRIDE : from;
        found = find_between(text, code, start, to, last);
        to = start;
    }
    return found < 0 ? string_not_found(store->signature) : term_of_small(found);
}

static Term recase(Term term, ucs4_t (*at_word_start)(ucs4_t), ucs4_t (*within_word)(ucs4_t))
{
    const Literal *literal = term_literal(term);
    Text text = {0};
    bool within = false;
    for (size_t offset = 0; offset < literal->length;) {
        ucs4_t code = string_next(term, &offset);
        uint8_t bytes[4];
        text_append(&text, bytes, (size_t)u8_uctomb(bytes, (within ? within_word : at_word_start)(code), sizeof bytes));
        within = uc_is_alnum(code);
    }
    return literal_new(literal->symbol, literal->sort, text.bytes, text.length);
}

static Term retag(Term term, SymbolId symbol, SortId sort)
{
    return literal_new(symbol, sort, term_literal(term)->bytes, term_literal(term)->length);
}

/* A primitive whose result is `expression`, when its first `count` arguments are text. */
#define ON_TEXT(name, count, expression)                                                                               \
    static Term name(Store *store, const Term *arguments)                                                              \
    {                                                                                                                  \
        (void)store;                                                                                                   \
        return is_text(arguments[0]) && is_text(arguments[(count)-1]) ? (expression) : TERM_NONE;                      \
    }
#define CODE literal_character(arguments[0])
#define ORDERED(relation) term_of_truth(literal_compare(arguments[0], arguments[1]) relation 0)

ON_TEXT(append, 2, string_join(arguments[0], arguments[1]))
ON_TEXT(length, 1, term_of_small((int64_t)string_characters(arguments[0])))
ON_TEXT(find_first, 1, find(store, arguments, false))
ON_TEXT(find_last, 1, find(store, arguments, true))
ON_TEXT(upcase, 1, recase(arguments[0], uc_toupper, uc_toupper))
ON_TEXT(downcase, 1, recase(arguments[0], uc_tolower, uc_tolower))
ON_TEXT(capitalize, 1, recase(arguments[0], uc_toupper, uc_tolower))
ON_TEXT(to_string, 1, retag(arguments[0], SYMBOL_STRING, SORT_STRING))
ON_TEXT(to_identifier, 1, retag(arguments[0], SYMBOL_IDENTIFIER, SORT_IDENTIFIER))
ON_TEXT(code_of, 1, term_of_small(CODE))
ON_TEXT(is_graphic, 1, term_of_truth(uc_is_print(CODE)))
ON_TEXT(is_alphabetic, 1, term_of_truth(uc_is_alpha(CODE)))
ON_TEXT(is_upper, 1, term_of_truth(uc_is_upper(CODE)))
ON_TEXT(is_lower, 1, term_of_truth(uc_is_lower(CODE)))
ON_TEXT(has_case, 1, term_of_truth(uc_is_upper(CODE) || uc_is_lower(CODE)))
ON_TEXT(is_digit, 1, term_of_truth(uc_is_digit(CODE)))
ON_TEXT(is_alphanumeric, 1, term_of_truth(uc_is_alnum(CODE)))
ON_TEXT(text_equal, 2,
        term_literal(arguments[0])->length == term_literal(arguments[1])->length ? ORDERED(==) : TERM_FALSE)
ON_TEXT(text_less, 2, ORDERED(<))
ON_TEXT(text_at_most, 2, ORDERED(<=))
ON_TEXT(text_greater, 2, ORDERED(>))
ON_TEXT(text_at_least, 2, ORDERED(>=))

static Term character_of(Store *store, const Term *arguments)
{
    (void)store;
    bool small = term_is_small(arguments[0]) && term_small(arguments[0]) <= UINT8_MAX;
    return small ? literal_of_character((uint32_t)term_small(arguments[0])) : TERM_NONE;
}

const Primitive string_primitives[] = {
    {"append", .apply = append},
    {"length", .apply = length},
    {"substring", .apply = substring},
    {"prefix", .apply = prefix},
    {"suffix", .apply = suffix},
    {"character-at", .apply = character_at},
    {"find-first", .apply = find_first},
    {"find-last", .apply = find_last},
    {"upcase", .apply = upcase},
    {"downcase", .apply = downcase},
    {"capitalize", .apply = capitalize},
    {"to-string", .apply = to_string},
    {"to-identifier", .apply = to_identifier},
    {"code-of", .apply = code_of},
    {"character-of", .apply = character_of},
    {"is-graphic", .apply = is_graphic},
    {"is-alphabetic", .apply = is_alphabetic},
    {"is-upper", .apply = is_upper},
    {"is-lower", .apply = is_lower},
    {"has-case", .apply = has_case},
    {"is-digit", .apply = is_digit},
    {"is-alphanumeric", .apply = is_alphanumeric},
    {"text-equal", .apply = text_equal},
    {"text-less", .apply = text_less},
    {"text-at-most", .apply = text_at_most},
    {"text-greater", .apply = text_greater},
    {"text-at-least", .apply = text_at_least},
    {0},
};
