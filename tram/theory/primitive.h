/* Primitives: the operators of the standard modules that C computes. */
#pragma once
#include "tram/theory/store.h"

typedef enum {
    ROLE_FUNCTION,   /* computed from literals */
    ROLE_CONNECTIVE, /* computed in BOOL's canonical form */
    ROLE_EQUAL,
    ROLE_UNEQUAL,
    ROLE_SORT_TEST,
    /* The machine computes the rest. */
    ROLE_IF,
    ROLE_AND_ALSO,
    ROLE_OR_ELSE,
    ROLE_MATCH,
    ROLE_REACH, /* `t => P` in a condition, with the pattern first */
    ROLE_REWRITE,
    ROLE_SEARCH,
    ROLE_MODEL_CHECK
} Role;

/* Each is an instruction of its own, and a function in term/term.h for the common case. */
#define SHORTCUTS(X)                                                                                                   \
    X(ADD, small_add)                                                                                                  \
    X(SUBTRACT, small_subtract)                                                                                        \
    X(MULTIPLY, small_multiply)                                                                                        \
    X(QUOTIENT, small_quotient)                                                                                        \
    X(REMAINDER, small_remainder)                                                                                      \
    X(FLOOR_QUOTIENT, small_floor_quotient)                                                                            \
    X(MODULO, small_modulo)                                                                                            \
    X(DISTANCE, small_distance)                                                                                        \
    X(PREDECESSOR, small_predecessor)                                                                                  \
    X(SUCCESSOR, small_successor)                                                                                      \
    X(DIVIDES, small_divides)                                                                                          \
    X(LESS, small_less)                                                                                                \
    X(AT_MOST, small_at_most)                                                                                          \
    X(GREATER, small_greater)                                                                                          \
    X(AT_LEAST, small_at_least)                                                                                        \
    X(SAME, word_same)                                                                                                 \
    X(DIFFERENT, word_different)                                                                                       \
    X(IS_INTEGER, word_is_integer)                                                                                     \
    X(AND, truth_and)                                                                                                  \
    X(OR, truth_or)                                                                                                    \
    X(NOT, truth_not)

typedef enum {
    SHORTCUT_NONE,
#define X(name, function) SHORTCUT_##name,
    SHORTCUTS(X)
#undef X
} Shortcut;

/* False if these operands are not the common case. One with a single operand gets it twice. */
static inline bool take_shortcut(Shortcut shortcut, Term left, Term right, Term *result)
{
    switch (shortcut) {
#define X(name, function)                                                                                              \
    case SHORTCUT_##name: return function(left, right, result);
        SHORTCUTS(X)
#undef X
    default: return false;
    }
}

struct Primitive {
    const char *name; /* as in the attribute `primitive: name` */
    /* Takes reduced arguments. Returns a normal form, or TERM_NONE to leave them to the equations. */
    Term (*apply)(Store *store, const Term *arguments);
    Shortcut shortcut;
    Role role;
    /* In place of `apply`, for an operator that the host computes. Its result may be any term. */
    Term (*call_host)(Store *store, const Symbol *symbol, const Term *arguments);
};

/* Each table ends with a NULL name. */
extern const Primitive number_primitives[], string_primitives[], boolean_primitives[];

extern const Primitive integer_primitives[], float_primitives[], bytes_primitives[];

const Primitive *primitive_named(const char *name);
/* The constant that STRING declares beside the searches, whatever it may have been renamed to. */
Term string_not_found(const Signature *signature);

/* Whether it answers true or false even of terms that are not fully known, as `X == 0` does. */
static inline bool primitive_is_test(const Primitive *primitive)
{
    Role role = primitive->role;
    return role == ROLE_EQUAL || role == ROLE_UNEQUAL || role == ROLE_SORT_TEST || role == ROLE_MATCH ||
           role == ROLE_SEARCH || role == ROLE_MODEL_CHECK;
}

static inline bool symbol_has_role(const Symbol *symbol, Role role)
{
    return symbol && symbol->primitive && symbol->primitive->role == role;
}
