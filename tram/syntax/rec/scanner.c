#include "tram/syntax/rec/scanner.h"

static const char *const spellings[REC_KIND_COUNT] = {
#define X(kind, spelling) [REC_##kind] = (spelling),
    REC_SIGNS(X) REC_KEYWORDS(X)
#undef X
};

static bool is_letter(const char *text)
{
    char byte = *text;
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '_' || (byte & 0x80 && !wide_space_length(text));
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text + length) || (length && (text[length] == '\'' || text[length] == '"' ||
                                                   (text[length] == '-' && is_letter(text + length + 1)))))
        length++;
    return length;
}

static size_t prefix_length(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? 0 : strlen(prefix);
}

/* Where the file's name starts, or NULL. Any other `#` starts a comment, as in `#include the rest`. */
static const char *included_name(const char *text)
{
    size_t length = prefix_length(text, spellings[REC_INCLUDE]);
    text += length + strspn(text + length, " \t");
    return length && *text == '"' ? text + 1 : NULL;
}

static const char *skip_space(const char *text)
{
    for (;;) {
        while (*text == ' ' || (*text >= '\t' && *text <= '\r') || wide_space_length(text))
            text += *text & 0x80 ? wide_space_length(text) : 1;
        if (*text != '%' && (*text != '#' || included_name(text)))
            return text;
        text += strcspn(text, "\r\n");
    }
}

static RecKind sign_at(const char *text, size_t *length)
{
    *length = 1;
    switch (*text) {
    case '(': return REC_OPEN;
    case ')': return REC_CLOSE;
    case ',':
    case ';': return REC_COMMA;
    case ':': return REC_COLON;
    case '=': return REC_EQUAL;
    default: break;
    }
    if ((*length = prefix_length(text, "<>")))
        return REC_UNEQUAL;
    for (RecKind kind = REC_EQUAL; kind <= REC_ARROW; kind++)
        if ((*length = prefix_length(text, spellings[kind])))
            return kind;
    return REC_STRAY;
}

/* Sets the kind and the name of the token, and returns its length. */
static size_t scan(Scanner *scanner, const char *text)
{
    Names *names = scanner->lexer.names;
    size_t length = name_length(text);
    if (length) {
        scanner->word.name = name_of_word(names, text, length);
        scanner->kind = REC_NAME;
        for (RecKind kind = REC_START; kind < REC_KIND_COUNT; kind++)
            if (scanner->word.name == scanner->spellings[kind])
                scanner->kind = kind;
        return length;
    }
    const char *file = *text == '#' ? included_name(text) : NULL;
    length = file ? strcspn(file, "\"\r\n") : 0;
    if (file && file[length] == '"') {
        scanner->kind = REC_INCLUDE;
        scanner->word.name = name_of_bytes(names, file, length);
        return (size_t)(file - text) + length + 1;
    }
    scanner->kind = sign_at(text, &length);
    scanner->word.name = scanner->kind == REC_STRAY ? name_of_bytes(names, text, 1) : scanner->spellings[scanner->kind];
    return length;
}

Word scanner_advance(Scanner *scanner)
{
    Word held = scanner->word;
    Lexer *lexer = &scanner->lexer;
    const Source *source = lexer->source;
    size_t start = (size_t)(skip_space(source->text + lexer->offset) - source->text);
    if (start == source->length) {
        /* The end is shown after the last token, not on a line of its own. */
        scanner->kind = REC_NOTHING;
        scanner->word = (Word){.place = place_at(source, lexer->offset)};
    } else {
        lexer->offset = start + scan(scanner, source->text + start);
        scanner->word.place = (Place){source, start, lexer->offset};
    }
    return held;
}

Scanner scanner_open(Names *names, const Source *source)
{
    Scanner scanner = {.lexer = lexer_open(names, source)};
    for (RecKind kind = REC_OPEN; kind < REC_KIND_COUNT; kind++)
        scanner.spellings[kind] = name_of(names, spellings[kind]);
    scanner_advance(&scanner);
    return scanner;
}
