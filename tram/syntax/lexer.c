#include "tram/syntax/lexer.h"

#define TERMINATORS "(),[]{};"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* More bytes than any module expression after a period has. It keeps the search for their end linear. */
enum { QUALIFIER_LIMIT = 1000 };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool reads_obj3(const Lexer *lexer)
{
    return lexer->source->dialect == DIALECT_OBJ3;
}

/* A semicolon is one in CafeOBJ alone. */
static bool is_terminator(const Lexer *lexer, char byte)
{
    return byte == '(' || byte == ')' || byte == ',' || byte == '[' || byte == ']' || byte == '{' || byte == '}' ||
           (byte == ';' && !reads_obj3(lexer));
}

static bool is_visible(char byte)
{
    return (unsigned char)byte > ' ' && byte != '\x7f';
}

static size_t word_length(const Lexer *lexer, const char *text)
{
    size_t length = 0;
    while (is_visible(text[length]) && !is_terminator(lexer, text[length]))
        length++;
    return length;
}

Lexer lexer_open(Names *names, const Source *source)
{
    Lexer lexer = {.names = names, .source = source};
    if (starts_with(source->text, BYTE_ORDER_MARK))
        lexer.offset = strlen(BYTE_ORDER_MARK);
    for (size_t i = 0; TERMINATORS[i]; i++)
        lexer.terminators[i] = name_of_bytes(names, &TERMINATORS[i], 1);
    return lexer;
}

/* CafeOBJ's block comments count as space. */
static void skip_space(Lexer *lexer)
{
    const char *text = lexer->source->text;
    for (;;) {
        while (is_space(text[lexer->offset]))
            lexer->offset++;
        const char *next = text + lexer->offset;
        if (next[0] != '#' || next[1] != '|' || reads_obj3(lexer))
            return;
        const char *end = memmem(next + 2, lexer->source->length - lexer->offset - 2, "|#", 2);
        if (!end) {
            lexer->fault = "this comment has no closing '|#'";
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
        length += text[length] == '\\' && text[length + 1];
    }
    return 0;
}

/* From an opening parenthesis to its partner; 0 if it has none within `limit` bytes. */
static size_t group_length(const char *text, size_t limit)
{
    size_t depth = 0;
    for (size_t length = 0; length < limit && text[length]; length++) {
        depth += text[length] == '(';
        if (text[length] == ')' && !--depth)
            return length + 1;
    }
    return 0;
}

/* In OBJ3 a module expression may qualify a sort or a term, as in `List.(LIST[NAT])`. It is part of the word. */
static size_t qualified_word_length(const Lexer *lexer, const char *text)
{
    size_t length = word_length(lexer, text);
    if (!reads_obj3(lexer) || !length || text[length - 1] != '.' || text[length] != '(')
        return length;
    bool qualifies = length > 1 || (lexer->offset && text[-1] == ')');
    return qualifies ? length + group_length(text + length, QUALIFIER_LIMIT) : length;
}

static Token take(Lexer *lexer, size_t length)
{
    Token token = {.offset = lexer->offset};
    if (length)
        token.name = name_of_bytes(lexer->names, lexer->source->text + lexer->offset, length);
    lexer->offset += length;
    return token;
}

Token lexer_next(Lexer *lexer)
{
    skip_space(lexer);
    const char *next = lexer->source->text + lexer->offset;
    if (lexer->fault || lexer->offset == lexer->source->length)
        return take(lexer, 0);
    if (is_terminator(lexer, *next))
        return (Token){lexer->terminators[strchr(TERMINATORS, *next) - TERMINATORS], lexer->offset++};
    size_t length = *next == '"' && !reads_obj3(lexer) ? string_length(next) : qualified_word_length(lexer, next);
    if (!length)
        lexer->fault = *next == '"' ? "this string has no closing quote" : "a control character: is this a text file?";
    return take(lexer, length);
}

static bool starts_comment(const Lexer *lexer, const char *text)
{
    if ((text[0] != '-' && text[0] != '*') || text[1] != text[0])
        return false;
    return text[2] == text[0] || (!reads_obj3(lexer) && (word_length(lexer, text) == 2 || text[2] == '>'));
}

/* In OBJ3, one whose text starts with a parenthesis ends with its partner. 0 if there is none. */
static size_t comment_length(const Lexer *lexer, const char *comment)
{
    size_t start = reads_obj3(lexer) ? 3 + strspn(comment + 3, " \t") : 0;
    if (comment[start] != '(')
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
            lexer->fault = "this comment starts with a parenthesis that is never closed";
            return;
        }
        if (echo && comment[reads_obj3(lexer) ? 3 : 2] == '>') {
            text_append(echo, comment, length);
            text_add(echo, "\n");
        }
        lexer->offset += length;
    }
}

Token lexer_next_on_line(Lexer *lexer)
{
    lexer->offset += strspn(lexer->source->text + lexer->offset, " \t");
    const char *next = lexer->source->text + lexer->offset;
    size_t length = *next == '"' ? string_length(next) : 0;
    while (is_visible(next[length]))
        length++;
    return take(lexer, starts_comment(lexer, next) ? 0 : length);
}
