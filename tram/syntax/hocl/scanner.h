/* HOCL's tokens.
 *
 * Invariant: a sign has one spelling, so `≤` is given as `<=`. Only `⟨` and `⟩` differ from their ASCII forms, since
 * they never compare. */
#pragma once
#include "tram/support/map.h"
#include "tram/syntax/lexer.h"

typedef enum {
    LEXEME_END,
    LEXEME_STRAY, /* a character that starts no token */
    LEXEME_UNCLOSED_STRING,
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_NAME,
    LEXEME_REST,
    LEXEME_SIGN /* or a keyword */
} LexemeKind;

typedef struct {
    LexemeKind kind;
    Name name;
    Place place;
} Lexeme;

/* The first token from `offset` on. `declared` may be NULL. It has the names of the modules' operators, so that
 * `is-prime` is one name if there is such a function, and else a difference. */
Lexeme scan_lexeme(Names *names, const Map *declared, const Source *source, size_t offset);
