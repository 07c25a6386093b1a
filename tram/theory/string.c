/* Characters, strings and quoted identifiers. They are held as UTF-8, and indexed by character. */
#include "tram/theory/primitive.h"

#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

static bool is_text(Term term)
{
    return term_symbol(term) == SYMBOL_STRING || term_symbol(term) == SYMBOL_CHARACTER ||
           term_symbol(term) == SYMBOL_IDENTIFIER;
}

/* Moves `*offset` past the character that it returns. */
static ucs4_t next_character(const Literal *text, size_t *offset)
{
    ucs4_t code;
    *offset += (size_t)u8_mbtouc(&code, (const uint8_t *)text->bytes + *offset, text->length - *offset);
    return code;
}

static size_t length_of(Term text)
{
    return u8_mbsnlen((const uint8_t *)term_literal(text)->bytes, term_literal(text)->length);
}

/* Finds the byte at which character `index` starts. False if the index is no small number, or is past the end. */
static bool locate(Term text, Term index, size_t *offset)
{
    *offset = 0;
    if (!is_text(text) || !term_is_small(index))
        return false;
    int64_t rest = term_small(index);
    for (; rest > 0 && *offset < term_literal(text)->length; rest--)
        next_character(term_literal(text), offset);
    return rest == 0;
}

static Term substring(Store *store, const Term *arguments)
{
    (void)store;
    size_t start, end;
    if (!locate(arguments[0], arguments[1], &start) || !locate(arguments[0], arguments[2], &end) || end < start)
        return TERM_NONE;
    return literal_of_string(term_literal(arguments[0])->bytes + start, end - start);
}

static Term prefix(Store *store, const Term *arguments)
{
    return substring(store, (Term[]){arguments[0], term_of_small(0), arguments[1]});
}

static Term suffix(Store *store, const Term *arguments)
{
    if (!is_text(arguments[0]))
        return TERM_NONE;
    return substring(store, (Term[]){arguments[0], arguments[1], term_of_small((int64_t)length_of(arguments[0]))});
}

static Term character_at(Store *store, const Term *arguments)
{
    (void)store;
    size_t offset;
    if (!locate(arguments[0], arguments[1], &offset) || offset == term_literal(arguments[0])->length)
        return TERM_NONE;
    return literal_of_character(next_character(term_literal(arguments[0]), &offset));
}

/* The constant that STRING declares beside the searches, whatever it may have been renamed to. */
static Term not_found(const Signature *signature)
{
    EACH (module, signature->module->closure)
        EACH (declaration, module->declarations)
            if (module->standard && spells(module->name, "STRING") && !declaration->arity)
                return TERM_CONSTANT(signature_symbol(signature, declaration)->id);
    return TERM_NONE;
}

/* The index of the first or last occurrence from a given index on. */
static Term find(Store *store, const Term *arguments, bool last)
{
    size_t offset;
    if (!is_text(arguments[0]) || !locate(arguments[1], arguments[2], &offset))
        return TERM_NONE;
    const Literal *text = term_literal(arguments[1]);
    int64_t index = term_small(arguments[2]), found = -1;
    for (; offset < text->length && (last || found < 0); index++)
        if (next_character(text, &offset) == literal_character(arguments[0]))
            found = index;
    return found < 0 ? not_found(store->signature) : term_of_small(found);
}

static Term concatenate(Term left, Term right)
{
    Text text = {0};
    text_append(&text, term_literal(left)->bytes, term_literal(left)->length);
    text_append(&text, term_literal(right)->bytes, term_literal(right)->length);
    return literal_of_string(text.bytes, text.length);
}

static Term recase(Term term, ucs4_t (*at_word_start)(ucs4_t), ucs4_t (*within_word)(ucs4_t))
{
    const Literal *literal = term_literal(term);
    Text text = {0};
    bool within = false;
    for (size_t offset = 0; offset < literal->length;) {
        ucs4_t code = next_character(literal, &offset);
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

ON_TEXT(append, 2, concatenate(arguments[0], arguments[1]))
ON_TEXT(length, 1, term_of_small((int64_t)length_of(arguments[0])))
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
ON_TEXT(text_equal, 2, ORDERED(==))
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
