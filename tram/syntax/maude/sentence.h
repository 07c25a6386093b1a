/* Sentences: Maude's statements and commands, each taken whole and then read token by token.
 *
 * A period may be an operator, so where a sentence ends depends on what follows the period and not on the grammar.
 * Invariant: the reader is past a sentence before any of it is read, so after a wrong one reading can simply go on. */
#pragma once
#include "tram/syntax/reader.h"

#define MAUDE_CLOSERS "endfm endm endfth endth endv endom endsm endsth"
#define MAUDE_IMPORTS "pr protecting ex extending inc including us using generated-by"
#define MAUDE_STATEMENTS MAUDE_IMPORTS " sort sorts subsort subsorts op ops msg msgs var vars eq ceq cq mb cmb rl crl"

typedef enum {
    ENDING_PERIOD,    /* the first period */
    ENDING_STATEMENT, /* a period before a keyword that starts a statement or ends a module */
    ENDING_LINE,      /* a period that is the last thing on its line */
    ENDING_IS         /* the `is` of a heading */
} Ending;

typedef struct {
    Reader *reader;
    Phrase phrase;
    size_t position;
} Sentence;

/* Takes what follows a keyword, and its ending. */
Sentence sentence_read(Reader *reader, Ending ending);

/* NULL at the end, and after an error. */
Name sentence_peek(const Sentence *sentence, size_t ahead);
Word sentence_next(Sentence *sentence);
/* Takes the next token if it is one of those in the list, which spaces separate. */
bool sentence_accept(Sentence *sentence, const char *list);
/* Reports that the next token is not `what`. */
void sentence_expected(Sentence *sentence, const char *what);
void sentence_expect(Sentence *sentence, const char *spelling);
void sentence_expect_end(Sentence *sentence);
/* Takes `closer` if it is next, and says whether there is more before it. */
bool sentence_until(Sentence *sentence, const char *closer);

/* After an error each gives the empty name, or 0. `what` describes it. */
Word sentence_name(Sentence *sentence, const char *what);
size_t sentence_number(Sentence *sentence, const char *what, size_t highest);
/* A sort such as `Map{K,List{V}}`, or a kind such as `[Nat]`, as one name. */
Word sentence_sort(Sentence *sentence, const char *what);
/* One token or more, up to the end or to one of `stops` that is in no brackets. */
Phrase sentence_phrase(Sentence *sentence, const char *what, const char *stops);
