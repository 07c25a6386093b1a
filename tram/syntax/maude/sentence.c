#include "tram/syntax/maude/sentence.h"
#include "tram/syntax/statement.h"
#include <stdlib.h>

#define SKIPPED_STATEMENTS "class subclass subclasses strat strats sd csd"

static bool is_keyword(Name name)
{
    return is_one_of(name, MAUDE_STATEMENTS " " MAUDE_CLOSERS " " SKIPPED_STATEMENTS);
}

static bool line_ends(const Reader *reader)
{
    Lexer ahead = reader->lexer;
    return !lexer_next_on_line(&ahead).name;
}

/* Whether a period that has just been taken ends the sentence. */
static bool period_ends(const Reader *reader, Ending ending)
{
    if (ending != ENDING_STATEMENT)
        return ending == ENDING_PERIOD || line_ends(reader);
    Name next = reader_peek(reader).name;
    return !next || is_keyword(next);
}

/* Takes the period off a last word such as `Nat.`, which Maude accepts too. */
static bool take_ending(Reader *reader, Ending ending, Word word, Phrase *phrase)
{
    size_t length = strlen(word.name);
    if (ending == ENDING_IS)
        return spells(word.name, "is");
    if (word.name[length - 1] != '.' ||
        !period_ends(reader, length > 1 && ending == ENDING_PERIOD ? ENDING_STATEMENT : ending))
        return false;
    if (length > 1 && reader_has_declared(reader, word.name))
        return false;
    phrase->end = word.place.end - 1;
    if (length > 1)
        PUSH(phrase->tokens,
             (Token){name_of_bytes(reader->lexer.names, word.name, length - 1), word.place.offset, phrase->end});
    return true;
}

static void report_open_end(Reader *reader, const Phrase *phrase, Ending ending, Word opening)
{
    if (opening.name) {
        reader_fail(reader, opening.place, "this parenthesis is never closed");
    } else if (ending == ENDING_IS || !phrase->tokens.count) {
        reader_fail(reader, reader->statement.place, "this '%s' has no '%s'", reader->statement.name,
                    ending == ENDING_IS ? "is" : ".");
    } else if (!reader->failed) {
        reader->failed = true;
        report_missing_period(reader->host, phrase, phrase->run_on ? phrase->run_on : phrase->tokens.count);
    }
}

/* A backquote has done its work once it has kept a bracket in its word, except in a literal. */
static Name without_backquotes(Names *names, Name token)
{
    if (*token == '"' || *token == '\'' || !strchr(token, '`'))
        return token;
    Text plain = {0};
    for (; *token; token++) {
        bool keeps_bracket = *token == '`' && token[1] && strchr("()[]{},", token[1]);
        if (!keeps_bracket)
            text_append(&plain, token, 1);
    }
    return name_of(names, text_string(&plain));
}

Sentence sentence_read(Reader *reader, Ending ending)
{
    Phrase phrase = {.source = reader->lexer.source, .statement = reader->statement};
    size_t depth = 0;
    for (Word opening = {0};;) {
        Word word = reader_next(reader);
        phrase.end = word.place.offset;
        if (!word.name) {
            report_open_end(reader, &phrase, ending, depth ? opening : (Word){0});
            break;
        }
        if (!depth && take_ending(reader, ending, word, &phrase))
            break;
        if (!depth && !phrase.run_on && starts_statement(reader, word))
            phrase.run_on = phrase.tokens.count;
        opening = depth ? opening : word;
        if (word.name[0] == '(' || word.name[0] == ')')
            depth = depth_after(depth, word.name, "(", ")");
        word.name = without_backquotes(reader->lexer.names, word.name);
        PUSH(phrase.tokens, token_of_word(word));
    }
    return (Sentence){reader, .phrase = phrase};
}

Name sentence_peek(const Sentence *sentence, size_t ahead)
{
    size_t index = sentence->position + ahead;
    return !sentence->reader->failed && index < sentence->phrase.tokens.count
               ? sentence->phrase.tokens.items[index].name
               : NULL;
}

Word sentence_next(Sentence *sentence)
{
    Word word = {sentence_peek(sentence, 0), phrase_place(&sentence->phrase, sentence->position)};
    sentence->position += word.name != NULL;
    return word;
}

bool sentence_accept(Sentence *sentence, const char *list)
{
    return is_one_of(sentence_peek(sentence, 0), list) && sentence_next(sentence).name;
}

void sentence_expected(Sentence *sentence, const char *what)
{
    Reader *reader = sentence->reader;
    size_t run_on = sentence->phrase.run_on;
    if (run_on && run_on <= sentence->position && !reader->failed) {
        reader->failed = true;
        report_missing_period(reader->host, &sentence->phrase, run_on);
    }
    Word word = sentence_next(sentence);
    if (word.name)
        reader_fail(reader, word.place, "expected %s, but found '%s'", what, word.name);
    else
        reader_fail(reader, word.place, "expected %s before the end of this '%s'", what, reader->statement.name);
}

void sentence_expect(Sentence *sentence, const char *spelling)
{
    if (!sentence_accept(sentence, spelling))
        sentence_expected(sentence, format_string("'%s'", spelling));
}

void sentence_expect_end(Sentence *sentence)
{
    if (sentence_peek(sentence, 0))
        sentence_expected(sentence, "'.'");
}

bool sentence_until(Sentence *sentence, const char *closer)
{
    Name next = sentence_peek(sentence, 0);
    if (next && !spells(next, closer))
        return true;
    sentence_expect(sentence, closer);
    return false;
}

Word sentence_name(Sentence *sentence, const char *what)
{
    Name next = sentence_peek(sentence, 0);
    if (next && (next[1] || !strchr("(),[]{}.:", next[0])))
        return sentence_next(sentence);
    sentence_expected(sentence, what);
    return (Word){"", phrase_place(&sentence->phrase, sentence->position)};
}

size_t sentence_number(Sentence *sentence, const char *what, size_t highest)
{
    Name next = sentence_peek(sentence, 0);
    if (next && !next[strspn(next, "0123456789")] && strtoull(next, NULL, 10) <= highest)
        return strtoull(sentence_next(sentence).name, NULL, 10);
    sentence_expected(sentence, format_string("%s up to %zu", what, highest));
    return 0;
}

Word sentence_sort(Sentence *sentence, const char *what)
{
    bool is_kind = is_one_of(sentence_peek(sentence, 0), "[");
    Word word = is_kind ? sentence_next(sentence) : sentence_name(sentence, what);
    Text name = {0};
    text_add(&name, is_kind ? "[" : word.name);
    for (size_t depth = is_kind; depth || is_one_of(sentence_peek(sentence, 0), "{");) {
        Word part = sentence_next(sentence);
        if (!part.name) {
            sentence_expected(sentence, is_kind ? "']'" : "'}'");
            break;
        }
        depth = depth_after(depth, part.name, "[ {", "] }");
        text_add(&name, part.name);
        word.place.end = part.place.end;
    }
    return (Word){name_of(sentence->reader->lexer.names, text_string(&name)), word.place};
}

Phrase sentence_phrase(Sentence *sentence, const char *what, const char *stops)
{
    Phrase phrase = {sentence->phrase.source, .statement = sentence->phrase.statement};
    size_t start = sentence->position, depth = 0;
    for (Name next; (next = sentence_peek(sentence, 0)); sentence->position++) {
        if (!depth && phrase.tokens.count && is_one_of(next, stops))
            break;
        depth = *stops ? depth_after(depth, next, "( [ {", ") ] }") : 0;
        PUSH(phrase.tokens, sentence->phrase.tokens.items[sentence->position]);
    }
    phrase.end = phrase_place(&sentence->phrase, sentence->position).offset;
    if (sentence->phrase.run_on > start && sentence->phrase.run_on < sentence->position)
        phrase.run_on = sentence->phrase.run_on - start;
    if (!phrase.tokens.count)
        sentence_expected(sentence, what);
    return phrase;
}
