#include "tram/syntax/reader.h"

#include "tram/syntax/statement.h"

/* Most phrases have fewer. */
enum { USUAL_TOKENS = 256 };

bool is_one_of(Name name, const char *list)
{
    if (!name || !*name)
        return false;
    for (const char *word = strchr(list, *name); word; word = strchr(word + 1, *name)) {
        if (word > list && word[-1] != ' ')
            continue;
        size_t length = 1;
        while (name[length] && name[length] != ' ' && name[length] == word[length])
            length++;
        if (!name[length] && (!word[length] || word[length] == ' '))
            return true;
    }
    return false;
}

void reader_fail(Reader *reader, Place place, const char *format, ...)
{
    if (reader->failed)
        return;
    reader->failed = true;
    if (reader->run_on.run_on) {
        report_missing_period(reader->host, &reader->run_on, reader->run_on.run_on);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    report_error_list(reader->host, place, format, arguments);
    va_end(arguments);
}

static Word word_of(const Reader *reader, Token token)
{
    const Source *source = reader->lexer.source;
    /* The end of the text is shown after its last token, not on a line of its own. */
    if (token.offset == source->length) {
        while (token.offset && (unsigned char)source->text[token.offset - 1] <= ' ')
            token.offset--;
        token.end = token.offset;
    }
    if (reader->failed)
        token.name = NULL;
    return word_of_token(source, token);
}

static bool has_peeked(const Reader *reader)
{
    return reader->peeked.source == reader->lexer.source && reader->peeked.from == reader->lexer.offset &&
           !reader->lexer.error;
}

static inline Word take(Reader *reader)
{
    Word word = word_of(reader, lexer_next(&reader->lexer));
    reader->starved |= !word.name && !reader->failed;
    if (reader->lexer.error)
        reader_fail(reader, word.place, "%s", reader->lexer.error);
    return word;
}

Word reader_peek(const Reader *reader)
{
    if (has_peeked(reader))
        return word_of(reader, reader->peeked.token);
    Lexer ahead = reader->lexer;
    lexer_skip_comments(&ahead, NULL);
    Token token = lexer_next(&ahead);
    if (token.name && !ahead.error)
        ((Reader *)reader)->peeked = (Peek){ahead.source, reader->lexer.offset, token};
    return word_of(reader, token);
}

Word reader_next(Reader *reader)
{
    /* No comment fits in one byte. */
    if (has_peeked(reader) && reader->peeked.token.offset <= reader->lexer.offset + 1) {
        reader->lexer.offset = reader->peeked.token.end;
        return word_of(reader, reader->peeked.token);
    }
    lexer_skip_comments(&reader->lexer, &reader->echo);
    return take(reader);
}

void reader_expected(Reader *reader, const char *what)
{
    reader_blame_statement(reader, what);
    Word word = reader_next(reader);
    if (word.name)
        reader_fail(reader, word.place, "expected %s, but found '%s'", what, word.name);
    else
        reader_fail(reader, word.place, "expected %s, but the text ends here", what);
}

bool reader_sees(const Reader *reader, const char *spelling)
{
    Name name = reader_peek(reader).name;
    return name && spells(name, spelling);
}

bool reader_accept(Reader *reader, const char *spelling)
{
    bool seen = reader_sees(reader, spelling);
    if (seen)
        reader_next(reader);
    return seen;
}

void reader_expect(Reader *reader, const char *spelling)
{
    if (!reader_accept(reader, spelling))
        reader_expected(reader, format_string("'%s'", spelling));
}

Word reader_name(Reader *reader, const char *what)
{
    Word word = reader_peek(reader);
    if (word.name && (word.name[1] || !strchr("(),[]{}.:", word.name[0])))
        return reader_next(reader);
    reader_expected(reader, what);
    return (Word){"", word.place};
}

bool reader_until(Reader *reader, const char *closer)
{
    Name name = reader_peek(reader).name;
    if (name && !spells(name, closer))
        return true;
    reader_expect(reader, closer);
    return false;
}

/* A phrase is read into an array on the stack, so that it takes no more of the heap than it needs. */
static Phrase with_own_tokens(Phrase phrase)
{
    if (phrase.tokens.capacity == USUAL_TOKENS) {
        phrase.tokens.items = duplicate(phrase.tokens.items, phrase.tokens.count * sizeof(Token));
        phrase.tokens.capacity = phrase.tokens.count;
    }
    return phrase;
}

/* The last token of the sentence seems to start another statement. */
static void suspect_missing_period(Reader *reader, Phrase *sentence)
{
    sentence->run_on = sentence->tokens.count - 1;
    if (!reader->run_on.run_on)
        reader->run_on = with_own_tokens(*sentence);
    /* Only so can the next statement be checked too. */
    if (reader->recovers)
        reader_fail(reader, phrase_place(sentence, 0), "this has no final period");
}

static Phrase read_phrase(Reader *reader, PhraseEnd *ends, bool sentence)
{
    Phrase phrase = {.source = reader->lexer.source, .statement = reader->statement};
    Token room[USUAL_TOKENS];
    phrase.tokens.items = room;
    phrase.tokens.capacity = USUAL_TOKENS;
    size_t depth = 0;
    Place opening = {0};
    for (;;) {
        size_t before = reader->lexer.offset;
        Word word = take(reader);
        phrase.end = word.place.offset;
        if (!word.name && depth)
            reader_fail(reader, opening, "this parenthesis is never closed");
        if (!word.name || (!depth && ends(reader, &phrase, word.name))) {
            reader->lexer.offset = before;
            return with_own_tokens(phrase);
        }
        bool runs_on =
            sentence && !depth && phrase.tokens.count && !phrase.run_on && sentence_runs_on(reader, &phrase, word);
        if (spells(word.name, "(")) {
            if (!depth)
                opening = word.place;
            depth++;
        } else if (spells(word.name, ")")) {
            if (!depth)
                reader_fail(reader, word.place, "this parenthesis was never opened");
            depth--;
        }
        PUSH(phrase.tokens, token_of_word(word));
        if (runs_on)
            suspect_missing_period(reader, &phrase);
    }
}

Phrase reader_phrase(Reader *reader, PhraseEnd *ends)
{
    return read_phrase(reader, ends, false);
}

static bool ends_sentence(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader, (void)phrase;
    return spells(next, ".");
}

Phrase reader_sentence(Reader *reader)
{
    return reader_sentence_until(reader, ends_sentence);
}

Phrase reader_sentence_until(Reader *reader, PhraseEnd *ends)
{
    Phrase phrase = read_phrase(reader, ends, true);
    if (!phrase.tokens.count) {
        reader_expected(reader, "a term");
    } else if (!reader_accept(reader, ".") && !reader->failed) {
        reader->failed = true;
        const Phrase *open = reader->run_on.run_on ? &reader->run_on : &phrase;
        report_missing_period(reader->host, open, open->run_on ? open->run_on : open->tokens.count);
    }
    return phrase;
}

size_t depth_after(size_t depth, Name token, const char *openers, const char *closers)
{
    if (is_one_of(token, openers))
        return depth + 1;
    return depth && is_one_of(token, closers) ? depth - 1 : depth;
}

size_t phrase_count(const Phrase *phrase, const char *spelling)
{
    size_t count = 0;
    EACH (token, phrase->tokens)
        count += spells(token.name, spelling);
    return count;
}

Phrase phrase_unwrapped(Phrase phrase)
{
    size_t depth = 0, count = phrase.tokens.count;
    EACH (token, phrase.tokens) {
        depth = depth_after(depth, token.name, "(", ")");
        if (!depth && token_index + 1 < count)
            return phrase;
    }
    if (count > 2 && !depth) {
        phrase.tokens.items = duplicate(phrase.tokens.items + 1, (count - 2) * sizeof(Token));
        phrase.tokens.count = phrase.tokens.capacity = count - 2;
    }
    return phrase;
}

Notation phrase_notation(Names *names, Phrase phrase)
{
    if (phrase.tokens.count == 1)
        return notation_of(names, &phrase.tokens.items[0].name, 1);
    phrase = phrase_unwrapped(phrase);
    Name *words = NEW_ARRAY(Name, phrase.tokens.count);
    EACH (token, phrase.tokens)
        words[token_index] = token.name;
    return notation_of(names, words, phrase.tokens.count);
}
