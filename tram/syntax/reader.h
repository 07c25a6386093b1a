/* What the reader of any language needs: a look at the next token, and errors that say what was expected.
 *
 * Invariant: only the first error is reported. After it the text seems to have
 * ended, so every loop stops, and the caller need check `failed` only once. */
#pragma once
#include "tram/module/module.h"
#include "tram/syntax/lexer.h"

/* The token that comes after an offset. A reader looks at most tokens several times before it takes them. */
typedef struct {
    const Source *source;
    size_t from;
    Token token;
} Peek;

typedef struct Reader {
    const TramHost *host;
    Lexer lexer;
    Text echo; /* comments that were passed, and ask to be shown */
    bool failed;
    bool starved;   /* it failed for want of more text */
    bool recovers;  /* it goes on after a wrong statement: see statement.h */
    bool skims;     /* nobody will use the equations and reductions here, so it may leave them out */
    Map *declared;  /* the words of the operators and variables read so far; may be NULL */
    Word statement; /* the latest keyword */
    Phrase run_on;  /* the command's first sentence that seems to lack its period, to blame if reading fails */
    bool looping;   /* within OBJ3's `red-loop`, where each command is a bare term */
    Phrase that;    /* the term of the latest reduction or `start` */
    Peek peeked;    /* the latest, which even a reader that is `const` notes */
    bool reduced;   /* only displays have come since a reduction */
} Reader;

typedef bool PhraseEnd(const Reader *reader, const Phrase *phrase, Name next);

__attribute__((format(printf, 3, 4))) void reader_fail(Reader *reader, Place place, const char *format, ...);
/* Reports that the next token is not `what`. */
void reader_expected(Reader *reader, const char *what);

/* These skip comments. At the end of the text a word has no name. */
Word reader_peek(const Reader *reader);
Word reader_next(Reader *reader);
bool reader_sees(const Reader *reader, const char *spelling);
bool reader_accept(Reader *reader, const char *spelling);
void reader_expect(Reader *reader, const char *spelling);
/* Any token but punctuation. `what` describes it. After an error it is the empty name. */
Word reader_name(Reader *reader, const char *what);
/* Takes `closer` if it is next, and says whether there is more before it. Fails at the end of the text. */
bool reader_until(Reader *reader, const char *closer);

/* Takes tokens, comments not excepted, for as long as `ends` says no outside parentheses. */
Phrase reader_phrase(Reader *reader, PhraseEnd *ends);
/* A term and its final period. */
Phrase reader_sentence(Reader *reader);
/* The same, where `ends` tells the final period from others. */
Phrase reader_sentence_until(Reader *reader, PhraseEnd *ends);

/* Whether `name`, which may be NULL, is one of the words in `list`, which spaces separate. */
bool is_one_of(Name name, const char *list);
/* How many brackets are open after the token, if `depth` were before it. Each list is as for is_one_of. */
size_t depth_after(size_t depth, Name token, const char *openers, const char *closers);
/* How many of its tokens are spelt so. */
size_t phrase_count(const Phrase *phrase, const char *spelling);
/* The phrase, less parentheses around all of it. */
Phrase phrase_unwrapped(Phrase phrase);
/* The operator name that the tokens spell, less parentheses around all of it. */
Notation phrase_notation(Names *names, Phrase phrase);
