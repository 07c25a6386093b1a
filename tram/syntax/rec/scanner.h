/* REC's tokens: names, and signs that need no space around them.
 *
 * Invariant: each sign has one spelling, whichever the dialect: `;` is given as `,`,
 * `=` as `-><-`, and `<>` as `->/<-`. */
#pragma once
#include "tram/syntax/lexer.h"

#define REC_SIGNS(X)                                                                                                   \
    X(OPEN, "(")                                                                                                       \
    X(CLOSE, ")")                                                                                                      \
    X(COMMA, ",")                                                                                                      \
    X(COLON, ":")                                                                                                      \
    X(EQUAL, "-><-")                                                                                                   \
    X(UNEQUAL, "->/<-")                                                                                                \
    X(ARROW, "->")                                                                                                     \
    X(INCLUDE, "#include")

/* In the order of a file, up to END. */
#define REC_KEYWORDS(X)                                                                                                \
    X(START, "REC-SPEC")                                                                                               \
    X(SORTS, "SORTS")                                                                                                  \
    X(CONSTRUCTORS, "CONS")                                                                                            \
    X(OPERATIONS, "OPNS")                                                                                              \
    X(VARIABLES, "VARS")                                                                                               \
    X(RULES, "RULES")                                                                                                  \
    X(GOALS, "EVAL")                                                                                                   \
    X(END, "END-SPEC")                                                                                                 \
    X(IF, "if")                                                                                                        \
    X(AND_IF, "and-if")

typedef enum {
    REC_NOTHING, /* the text has ended */
    REC_STRAY,   /* a character that starts no token */
    REC_NAME,
/* The scanner goes through the signs and the keywords in the order of these lists. */
#define X(kind, spelling) REC_##kind,
    REC_SIGNS(X) REC_KEYWORDS(X)
#undef X
        REC_KIND_COUNT
} RecKind;

/* It holds the next token. */
typedef struct {
    Lexer lexer;
    Name spellings[REC_KIND_COUNT];
    RecKind kind;
    Word word; /* for an #include, the name of the file */
} Scanner;

Scanner scanner_open(Names *names, const Source *source);
/* Returns the token that it held. */
Word scanner_advance(Scanner *scanner);
