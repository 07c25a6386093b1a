/* Modules as they were declared: sorts, operators, variables and axioms, and what each imports.
 *
 * Invariant: a sort or a declaration belongs to one module and is known by its
 * address, so a module that is reached along two paths counts once. A module
 * gets no more imports or sorts once it has a signature, and no more axioms once it is in use. */
#pragma once
#include "strategy/strategy.h"
#include "tram/support/diagnostic.h"
#include "tram/support/map.h"
#include "tram/term/term.h"

typedef struct Module Module;
typedef struct Pattern Pattern;
typedef struct Signature Signature;
typedef struct Symbol Symbol;

typedef struct Sort {
    Name name;
    const Module *owner;
    bool hidden;
    bool universal;            /* takes terms of every sort */
    SortId literal;            /* the fixed number of a sort of literals, or 0 */
    const struct Sort *error;  /* ?S, for a proper sort S */
    const struct Sort *proper; /* S, for ?S */
} Sort;

typedef struct {
    const Sort *lower, *upper;
    Place place;
} Subsort;

enum {
    THEORY_ASSOC = 1,
    THEORY_COMM = 2,
    THEORY_DROPS_IDENTITY = 4,   /* id: or idr: */
    THEORY_MATCHES_IDENTITY = 8, /* id: alone */
    THEORY_IDEM = 16,
    THEORY_KEEPS_LEFT = 32,   /* `right id:`, where the identity is one only as the second argument */
    THEORY_KEEPS_RIGHT = 64,  /* `left id:` */
    THEORY_MATCHES_IDEM = 128 /* Maude's `idem`, where `f(X, Y)` matches `a` as `f(a, a)` */
};

typedef enum { GROUPING_NONE, GROUPING_LEFT, GROUPING_RIGHT } Grouping;

/* What an operator makes, if Maude's `frewrite` is to deliver messages to objects. */
typedef enum { POSTAL_NONE, POSTAL_CONFIGURATION, POSTAL_OBJECT, POSTAL_MESSAGE } PostalRole;

/* What a standard module's operator computes; see theory/primitive.h. */
typedef struct Primitive Primitive;

typedef struct {
    unsigned theory;
    const Pattern *identity;
    int precedence; /* negative for the default */
    Grouping grouping;
    const char *gather; /* OBJ3's: 'e', 'E' or '&' for each argument; NULL for the default */
    Strategy strategy;  /* no steps for the default */
    bool memo, constructor, behavioural, coherent;
    bool retract;
    bool iterated;      /* `f(f(a))` may be written `f^2(a)` */
    bool internal;      /* no user can write it: see signature_internal */
    const bool *frozen; /* for each argument, whether transitions leave it alone; may be NULL */
    const Name *format; /* Maude's: a word for each gap in the notation, and then NULL; may be NULL */
    PostalRole postal_role;
    const Primitive *primitive;
    Name known_as;         /* see program/vocabulary.h */
    SymbolId fixed_symbol; /* for true and false */
} Attributes;

/* An operator's name: its tokens, with NULL for each underscore. */
typedef struct {
    Name name; /* the parts, spaced */
    VECTOR(Name) parts;
    unsigned holes;
} Notation;

typedef struct {
    Notation notation;
    unsigned arity;
    const Sort **arguments;
    const Sort *result;
    Attributes attributes;
    const Module *owner;
    Place place; /* of its name */
} Declaration;

typedef struct {
    Name name;
    const Sort *sort;
} Variable;

/* A name such as `a declares a constant on the fly: a variable that never gets a value. */
static inline bool variable_is_constant(const Variable *variable)
{
    return variable->name[0] == '`';
}

typedef enum { PATTERN_APPLICATION, PATTERN_VARIABLE, PATTERN_LITERAL, PATTERN_SORT_NAME } PatternKind;

/* The slot of a variable that has no value, and so stands for itself. */
#define SLOT_NONE UINT32_MAX

/* A term with variables, as it was read. */
struct Pattern {
    uint8_t kind : 2; /* a PatternKind */
    /* Of a variable that, whatever its sort, takes no sequence, or no identity: see program/membership.c. */
    bool is_element : 1, is_not_identity : 1;
    uint8_t count; /* of its arguments */
    SortId sort;   /* `sort` and `symbol` hold in one signature; signature_import makes a copy for another */
    uint32_t slot; /* of a variable that is to be matched: where its value is kept */
    const Symbol *symbol;
    union {
        const Declaration *declaration;
        const Variable *variable;
        const Sort *named_sort;
        Term literal;
    };
    const Pattern *arguments[];
};

typedef struct AxiomLabel {
    Name name;
    const struct AxiomLabel *next;
} AxiomLabel;

typedef struct Axiom {
    const Pattern *left, *right, *condition; /* the last may be NULL */
    Name label;
    bool transition, behavioural, executable;
    bool cached;     /* its terms are a parse cache's, so another passage may have them too */
    Place place;     /* from its keyword to its period */
    bool otherwise;  /* `owise`: it is tried only once every other equation of its operator has failed */
    bool membership; /* `right` is the name of a sort that `left` has */
    /* An axiom may gather its results for all matches. Then `right` joins a variable, for those so far, with one more,
     * and this is that variable's first value. */
    Term unit;
    /* Not 0 for the equation that defines `=*=`: how many behavioural operators its proof has taken into account. */
    unsigned proved_for;
    const AxiomLabel *other_labels; /* those after the first */
    const Name *printed; /* Maude's `print`: strings and variables as they are written, and then NULL; may be NULL */
} Axiom;

static inline bool axiom_has_label(const Axiom *axiom, Name name)
{
    for (const AxiomLabel *label = axiom->other_labels; label; label = label->next)
        if (label->name == name)
            return true;
    return axiom->label == name;
}

typedef VECTOR(Module *) Modules;

struct Module {
    Name name;         /* what qualifies its sorts and operators */
    const char *title; /* what the transcript calls it */
    const char *keyword;
    Place text; /* all of its definition, where its reader has noted that */
    const Language *language;
    bool standard, parameter;
    bool hides_variables; /* its base's are out of sight */
    const Module *theory; /* of a parameter, or of a part of one: the module that it is a copy of */
    Module *base;         /* of a part of an open passage: the module that it adds to */

    Modules imports;
    Modules closure; /* all that it imports, then itself; each after its own imports */
    Modules parameters;
    Modules used; /* imports whose axioms come before its own, as with OBJ3's `using` */
    const Sort *principal_sort;

    VECTOR(const Sort *) sorts;
    VECTOR(Subsort) subsorts;
    VECTOR(Declaration *) declarations;
    VECTOR(const Axiom *) axioms;
    Map sorts_by_name, variables, lets;
    Map replacements; /* for some axioms that it imports, the one that its programs take in their place */
    Map lost;         /* in a check: the names that wrong declarations failed to declare */

    struct LastResult *last_result; /* what `$$term` means here; see command/last_result.h */

    /* Its tables, which are made when first needed. */
    bool keeps_tables; /* a host holds patterns of this very signature, so the tables must stay */
    const Signature *signature;
    struct Grammar *grammar;
    struct ParseCache *parse_cache; /* only in some passages: see elaborate/opening.h */
    struct Program *programs[3];
};

Module *module_new(Name name, const Language *language);
/* A module that adds nothing yet to `base`. */
Module *module_new_layer(Module *base, Name name);
void module_import(Module *module, Module *imported);
/* Leaves the tables to the collector, unless `keeps_tables`. No layer that extends them may be used afterwards. */
void module_drop_tables(Module *module);
bool module_includes(const Module *module, const Module *other);
/* Whether `member` is the module itself, or an earlier part that it adds to. */
bool module_is_layer_of(const Module *member, const Module *module);
/* Whether it is built from a module of the user's that has this name. Instances and renamings keep their original's. */
bool module_uses(const Module *module, Name name);
Sort *module_add_sort(Module *module, Name name);

typedef VECTOR(const Sort *) Sorts;
typedef VECTOR(const Declaration *) Declarations;

/* The distinct sorts of that name that the module sees. */
Sorts module_find_sorts(const Module *module, Name name);
Declarations module_find_declarations(const Module *module, Name name);
/* The standard modules' operator of that name, spaced as in `_ == _`, or NULL. */
const Declaration *module_find_standard(const Module *module, Name name);
/* The module or parameter of that name among those it sees, or NULL. */
Module *module_find_import(const Module *module, Name name);
/* A passage sees the variables of the module that it opened. */
const Variable *module_find_variable(const Module *module, Name name);
const Pattern *module_find_let(const Module *module, Name name);
bool module_has_lost(const Module *module, Name name);
/* The sort that a default view picks, or NULL. */
const Sort *module_principal_sort(const Module *module);
/* The parameters that are still to be bound, its own first. */
Modules module_free_parameters(const Module *module);

/* Whether it is one of OBJ3's or Maude's theories. */
bool module_is_theory(const Module *module);

/* Splits the words of an operator's name at their underscores. */
Notation notation_of(Names *names, const Name *words, size_t count);
int declaration_precedence(const Declaration *declaration);

Pattern *pattern_new(PatternKind kind, size_t count);
/* Of the top alone. */
Pattern *pattern_copy(const Pattern *pattern);
bool pattern_mentions(const Pattern *pattern, const Variable *variable);
