#include "tram/syntax/lexer.h"

/* More bytes than any module expression after a period has. It keeps the search for their end linear. */
enum { QUALIFIER_LIMIT = 1000 };

/* Of the white space that `text` starts with, up to the end of the line unless `lines` says otherwise. */
static inline size_t space_length(const char *text, bool lines)
{
    for (const char *next = text;;) {
        if (*next == ' ' || *next == '\t' || (lines && *next > '\t' && *next <= '\r'))
            next++;
        else if (*next & 0x80 && wide_space_length(next))
            next += wide_space_length(next);
        else
            return (size_t)(next - text);
    }
}

static const Lexis *lexis_of(const Lexer *lexer)
{
    return &lexer->source->language->lexis;
}

static inline bool is_terminator(const Lexer *lexer, char byte)
{
    return byte == '(' || byte == ')' || byte == ',' || byte == '[' || byte == ']' || byte == '{' || byte == '}' ||
           (byte == ';' && lexis_of(lexer)->semicolon_is_token);
}

static inline bool is_alphanumeric(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9');
}

static bool is_visible(const char *text)
{
    return *text & 0x80 ? !wide_space_length(text) : *text > ' ' && *text != '\x7f';
}

static size_t word_length(const Lexer *lexer, const char *text)
{
    size_t length = 0;
    while (is_visible(text + length) && !is_terminator(lexer, text[length]))
        length +=
            1 + (text[length] == '`' && lexis_of(lexer)->has_backquotes && is_terminator(lexer, text[length + 1]));
    return length;
}

Lexer lexer_open(Names *names, const Source *source)
{
    return (Lexer){.names = names, .source = source};
}

/* CafeOBJ's block comments count as space. */
static inline void skip_space(Lexer *lexer)
{
    const char *text = lexer->source->text;
    for (;;) {
        lexer->offset += space_length(text + lexer->offset, true);
        const char *next = text + lexer->offset;
        if (next[0] != '#' || next[1] != '|' || !lexis_of(lexer)->has_block_comments)
            return;
        const char *end = memmem(next + 2, lexer->source->length - lexer->offset - 2, "|#", 2);
        if (!end) {
            lexer->error = "this comment has no closing '|#'";
            return;
        }
        lexer->offset = (size_t)(end + 2 - text);
    }
}

/* Quotes included; 0 if it never closes. */
static size_t string_length(const char *text)
{
    for (size_t length = 1; text[length]; length++) {
        if (text[length] == '"')
            return length + 1;
        if (text[length] == '\\' && text[length + 1])
            length++;
    }
    return 0;
}

/* From an opening parenthesis to its partner; 0 if it has none within `limit` bytes. */
static size_t group_length(const char *text, size_t limit)
{
    size_t depth = 0;
    for (size_t length = 0; length < limit && text[length]; length++) {
        if (text[length] == '(')
            depth++;
        else if (text[length] == ')')
            depth--;
        if (!depth)
            return length + 1;
    }
    return 0;
}

/* In OBJ3 a module expression may qualify a sort or a term, as in `List.(LIST[NAT])`. It is part of the word. */
static inline size_t qualified_word_length(const Lexer *lexer, const char *text)
{
    size_t length = word_length(lexer, text);
    if (!length || text[length - 1] != '.' || text[length] != '(' ||
        !lexer->source->language->terms.qualifies_with_period || lexer->source->language->terms.has_structured_sorts)
        return length;
    bool qualifies = length > 1 || (lexer->offset && text[-1] == ')');
    return qualifies ? length + group_length(text + length, QUALIFIER_LIMIT) : length;
}

/* A string, and the name of a file, are taken `verbatim`. */
static Token take(Lexer *lexer, size_t length, bool verbatim)
{
    Token token = {.offset = lexer->offset, .end = lexer->offset + length};
    const char *text = lexer->source->text + lexer->offset;
    if (length && verbatim)
        token.name = name_of_bytes(lexer->names, text, length);
    else if (length)
        token.name = name_of_word(lexer->names, text, length);
    lexer->offset += length;
    return token;
}

static size_t word_or_string_length(const Lexer *lexer, const char *text)
{
    return *text == '"' && lexis_of(lexer)->has_strings ? string_length(text) : qualified_word_length(lexer, text);
}

Token lexer_next(Lexer *lexer)
{
    skip_space(lexer);
    const char *next = lexer->source->text + lexer->offset;
    if (lexer->error || lexer->offset == lexer->source->length)
        return take(lexer, 0, true);
    if (is_terminator(lexer, *next))
        return take(lexer, 1, true);
    size_t length = 0;
    while (is_alphanumeric(next[length]))
        length++;
    /* Most words are no more than that, and need no thought for strings, qualifiers or accents. */
    if (length && (next[length] == ' ' || is_terminator(lexer, next[length])))
        return take(lexer, length, true);
    length = word_or_string_length(lexer, next);
    if (!length)
        lexer->error = *next == '"' ? "this string has no closing quote" : "a control character: is this a text file?";
    return take(lexer, length, *next == '"');
}

bool lexer_skip_sentence(Lexer *lexer)
{
    for (size_t depth = 0;;) {
        skip_space(lexer);
        const char *next = lexer->source->text + lexer->offset;
        size_t length = is_terminator(lexer, *next) ? 1 : word_or_string_length(lexer, next);
        if (!length || lexer->error || (*next == ')' && !depth))
            return false;
        lexer->offset += length;
        if (*next == '(')
            depth++;
        else if (*next == ')')
            depth--;
        if (!depth && *next == '.' && length == 1)
            return true;
    }
}

static bool starts_comment(const Lexer *lexer, const char *text)
{
    if ((text[0] != '-' && text[0] != '*') || text[1] != text[0])
        return false;
    if (text[2] == text[0])
        return true;
    return lexis_of(lexer)->comment_mark_length == 2 && (word_length(lexer, text) == 2 || text[2] == '>');
}

/* In OBJ3, one whose text starts with a parenthesis ends with its partner. 0 if there is none. */
static size_t comment_length(const Lexer *lexer, const char *comment)
{
    size_t mark = lexis_of(lexer)->comment_mark_length, start = mark + strspn(comment + mark, " \t");
    if (comment[start] != '(' || !lexis_of(lexer)->has_bracketed_comments)
        return strcspn(comment, "\r\n");
    size_t length = group_length(comment + start, SIZE_MAX);
    return length ? start + length : 0;
}

void lexer_skip_comments(Lexer *lexer, Text *echo)
{
    for (skip_space(lexer); starts_comment(lexer, lexer->source->text + lexer->offset); skip_space(lexer)) {
        const char *comment = lexer->source->text + lexer->offset;
        size_t length = comment_length(lexer, comment);
        if (!length) {
            lexer->error = "this comment starts with a parenthesis that is never closed";
            return;
        }
        if (echo && comment[lexis_of(lexer)->comment_mark_length] == '>') {
            text_append(echo, comment, length);
            text_add(echo, "\n");
        }
        lexer->offset += length;
    }
}

Token lexer_next_on_line(Lexer *lexer)
{
    lexer->offset += space_length(lexer->source->text + lexer->offset, false);
    const char *next = lexer->source->text + lexer->offset;
    size_t length = *next == '"' ? string_length(next) : 0;
    while (is_visible(next + length))
        length++;
    return take(lexer, starts_comment(lexer, next) ? 0 : length, true);
}
