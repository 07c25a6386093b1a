/* Elements: the text of a chemical program as a tree.
 *
 * Invariant: names are not yet looked up, and a pattern is an element like any other. */
#pragma once
#include "tram/syntax/lexer.h"
#include "tram/term/term.h"

/* After each is what its `name` and `parts` are. */
typedef enum {
    ELEMENT_LITERAL,
    ELEMENT_NAME,        /* the name */
    ELEMENT_TYPED,       /* the variable; its type, as a name */
    ELEMENT_REST,        /* `?rest` or `ω` */
    ELEMENT_MOLECULE,    /* its elements, of which `nothing` has none */
    ELEMENT_SOLUTION,    /* its elements */
    ELEMENT_PAIR,        /* the two sides */
    ELEMENT_OPERATION,   /* its sign, in ASCII; one operand or two */
    ELEMENT_APPLICATION, /* the function, and then the arguments */
    ELEMENT_LET,         /* the name; the value and the body */
    ELEMENT_RULE         /* its keyword; see below */
} ElementKind;

/* The parts of a rule. The first two are molecules, and the last may be missing. */
enum { RULE_PATTERNS, RULE_PRODUCTS, RULE_CONDITION };

typedef VECTOR(const struct Element *) Elements;

typedef struct Element {
    ElementKind kind;
    Place place; /* of all its text */
    Name name;
    Term literal;
    Elements parts;
} Element;

/* Without any parentheses around it. */
const Element *element_unwrapped(const Element *element);
/* On one line, and without its comments. It is in scanner.c. */
const char *element_text(const Element *element);
/* Whether the name starts with a capital. */
bool is_constant_name(Name name);
/* Whether it is `R` and a rank's number. */
bool is_resource_name(Name name);
/* Whether it names `grid`, a resource, or a function of one. */
bool element_names_grid(const Element *element);
