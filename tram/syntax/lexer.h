/* The lexer: cuts source text into tokens.
 *
 * A token ends at white space or at one of ( ) , [ ] { }. Whether `--` starts a
 * comment depends on where it stands, so the reader says when to skip comments. */
#pragma once
#include "tram/support/diagnostic.h"

typedef struct {
    Name name;          /* NULL at the end of the text */
    size_t offset, end; /* of its text, which may differ from the name in how accents are written */
} Token;

/* A token that knows its file. */
typedef struct Word {
    Name name;
    Place place;
} Word;

typedef VECTOR(Word) Words;

static inline Word word_of_token(const Source *source, Token token)
{
    return (Word){token.name, {source, token.offset, token.end}};
}

static inline Token token_of_word(Word word)
{
    return (Token){word.name, word.place.offset, word.place.end};
}

/* A run of tokens that is parsed later, once the operators are known. */
typedef struct {
    const Source *source;
    VECTOR(Token) tokens;
    size_t end;                        /* the offset of what ended it */
    Word statement;                    /* the keyword of the statement that it is in, if that is known */
    size_t run_on;                     /* the first token that seems to lie beyond a missing period, or 0 */
    const struct Pattern *last_result; /* what `$$term` means in it, or NULL */
} Phrase;

typedef struct {
    Names *names;
    const Source *source;
    size_t offset;
    const char *error; /* why the text ended early, at `offset`; else NULL */
} Lexer;

Lexer lexer_open(Names *names, const Source *source);
Token lexer_next(Lexer *lexer);
/* Moves past the next period outside parentheses, and makes no names. False if the text goes wrong before that. */
bool lexer_skip_sentence(Lexer *lexer);
/* Moves to the next token that starts no comment. Comments that ask to be echoed go to `echo`, unless it is NULL. */
void lexer_skip_comments(Lexer *lexer, Text *echo);
/* The next run of characters without white space on this line. It has no name if at most a comment is left. */
Token lexer_next_on_line(Lexer *lexer);

/* `$$subterm` is the part of `$$term` that CafeOBJ's `choose` has chosen. */
static inline bool names_last_result(Name token)
{
    return spells(token, "$$term") || spells(token, "$$subterm");
}

/* Of one token or, beyond the last, of the point where the phrase ends. */
static inline Place phrase_place(const Phrase *phrase, size_t index)
{
    if (index >= phrase->tokens.count)
        return place_at(phrase->source, phrase->end);
    return word_of_token(phrase->source, phrase->tokens.items[index]).place;
}

/* Of the tokens from `start` up to `end`, of which there must be one. */
static inline Place phrase_range(const Phrase *phrase, size_t start, size_t end)
{
    return (Place){phrase->source, phrase->tokens.items[start].offset, phrase->tokens.items[end - 1].end};
}
