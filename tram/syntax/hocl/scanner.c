#include "tram/syntax/hocl/scanner.h"

#include "tram/syntax/hocl/element.h"
#include "tram/syntax/reader.h"

#include <unictype.h>
#include <unistr.h>

#define DIGITS "0123456789"
#define KEYWORDS "use let in replace replace-one by if nothing or and not div mod"
#define OMEGA "ω"

/* No operator's name is longer, and that keeps the search for one linear. */
enum { NAME_LIMIT = 100 };

/* Each comes before any that it starts with. */
static const struct {
    const char *written, *meant;
} signs[] = {{"::", "::"}, {"..", ".."}, {"==", "=="}, {"!=", "!="}, {"<=", "<="}, {">=", ">="},
             {"≠", "!="},  {"≤", "<="},  {"≥", ">="},  {"⟨", "⟨"},   {"⟩", "⟩"},   {"<", "<"},
             {">", ">"},   {"(", "("},   {")", ")"},   {",", ","},   {";", ";"},   {":", ":"},
             {"=", "="},   {"+", "+"},   {"-", "-"},   {"*", "*"},   {"/", "/"}};

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Of the white space and the comments that the text starts with. */
static size_t gap_length(const char *text)
{
    for (const char *next = text;;) {
        if (*next && strchr(" \t\n\v\f\r", *next))
            next++;
        else if (starts(next, "//"))
            next += strcspn(next, "\r\n");
        else if (*next & 0x80 && wide_space_length(next))
            next += wide_space_length(next);
        else
            return (size_t)(next - text);
    }
}

/* Of the first character if it may be in a name, else 0. */
static size_t letter_length(const char *text)
{
    ucs4_t code;
    int length = u8_strmbtouc(&code, (const uint8_t *)text);
    uint32_t letters = UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_N;
    bool fits = length > 0 && (code == '_' || code == '\'' || uc_is_general_category_withtable(code, letters));
    return fits ? (size_t)length : 0;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (letter_length(text + length))
        length += letter_length(text + length);
    return length;
}

/* The longest declared name or keyword that the text starts with, or else its first word. */
static size_t name_length(Names *names, const Map *declared, const char *text)
{
    size_t longest = word_length(text);
    for (size_t length = longest; length < NAME_LIMIT && text[length] && strchr("-?!*+#$&", text[length]);) {
        length += 1 + word_length(text + length + 1);
        Name name = name_of_word(names, text, length);
        if (spells(name, "replace-one") || (declared && map_get(declared, name)))
            longest = length;
    }
    return longest;
}

static size_t number_length(const char *text)
{
    const char *next = text + strspn(text, DIGITS);
    if (*next == '.' && strspn(next + 1, DIGITS))
        next += 1 + strspn(next + 1, DIGITS);
    if (*next == 'e' || *next == 'E') {
        const char *exponent = next + 1 + (next[1] == '-' || next[1] == '+');
        next = strspn(exponent, DIGITS) ? exponent + strspn(exponent, DIGITS) : next;
    }
    return (size_t)(next + (*next == '%') - text);
}

/* Up to its closing quote, or else to the end of the line. */
static size_t string_length(const char *text)
{
    size_t length = 1;
    while (!strchr("\"\r\n", text[length]))
        length += 1 + (text[length] == '\\' && !strchr("\r\n", text[length + 1]));
    return length;
}

static LexemeKind scan(Names *names, const Map *declared, const char *text, size_t *length, const char **sign)
{
    if (strspn(text, DIGITS)) {
        *length = number_length(text);
        return LEXEME_NUMBER;
    }
    if (*text == '"') {
        *length = string_length(text);
        if (text[*length] != '"')
            return LEXEME_UNCLOSED_STRING;
        ++*length;
        return LEXEME_STRING;
    }
    if (starts(text, OMEGA) || (*text == '?' && word_length(text + 1))) {
        *length = (*text == '?') + word_length(text + (*text == '?'));
        return LEXEME_REST;
    }
    if (*text != '\'' && letter_length(text)) {
        *length = name_length(names, declared, text);
        return LEXEME_NAME;
    }
    /* In `<x>==y` the bracket closes a solution. */
    for (size_t i = 0; i < LENGTH(signs); i++) {
        if (starts(text, signs[i].written) && !(starts(text, ">==") && spells(signs[i].written, ">="))) {
            *length = strlen(signs[i].written);
            *sign = signs[i].meant;
            return LEXEME_SIGN;
        }
    }
    int character = u8_strmblen((const uint8_t *)text);
    *length = character > 0 ? (size_t)character : 1;
    return LEXEME_STRAY;
}

Lexeme scan_lexeme(Names *names, const Map *declared, const Source *source, size_t offset)
{
    offset += gap_length(source->text + offset);
    if (offset >= source->length)
        return (Lexeme){LEXEME_END, "", place_at(source, source->length)};
    const char *text = source->text + offset, *sign = NULL;
    size_t length;
    LexemeKind kind = scan(names, declared, text, &length, &sign);
    Name name = sign;
    if (kind == LEXEME_NAME || kind == LEXEME_REST)
        name = name_of_word(names, text, length);
    else if (!sign)
        name = format_string("%.*s", (int)length, text);
    if (kind == LEXEME_NAME && is_one_of(name, KEYWORDS))
        kind = LEXEME_SIGN;
    return (Lexeme){kind, name, {source, offset, offset + length}};
}

const char *element_text(const Element *element)
{
    Text line = {0};
    const char *text = element->place.source->text;
    for (const char *next = text + element->place.offset; next < text + element->place.end;) {
        size_t gap = gap_length(next), length = *next == '"' ? string_length(next) + 1 : 1;
        text_append(&line, gap ? " " : next, gap ? 1 : length);
        next += gap ? gap : length;
    }
    return text_string(&line);
}
