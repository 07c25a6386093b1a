/* A language is a record: its names, its reader, and each rule in which languages differ.
 *
 * Invariant: no code asks which language it has, only what that language does. Every text and every module points to
 * its record. The records are beside their readers, and syntax/languages.c lists them. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct Axiom;
struct Clause;
struct Command;
struct ModuleDraft;
struct Reader;
struct Scope;
struct Signature;
struct Source;
struct Text;
struct TextClient;
struct Word;

/* How text is cut into tokens. */
typedef struct {
    bool semicolon_is_token;
    bool has_strings;             /* and characters; without them, 'a' is an identifier */
    bool has_block_comments;      /* #| ... |# */
    bool has_bracketed_comments;  /* one whose text starts with a parenthesis ends with its partner */
    bool has_backquotes;          /* after one, a bracket or a comma is a part of the word */
    unsigned comment_mark_length; /* 2 for `--`, 3 for `---` */
} Lexis;

/* How a term is read. */
typedef struct {
    bool qualifies_with_period; /* `(t).Sort` and `(t).MODULE`, and not `(t):Sort` */
    bool declares_variables;    /* `X:Sort` */
    bool has_bare_literals;     /* any word may be an identifier, and `2` a float */
    bool tolerates_ambiguity;   /* it is a warning, and the first reading is taken */
    bool has_last_result;       /* `$$term` */
    /* `List{Nat}` and `[Nat]`. And `X:Sort` is the whole name of a variable, which declares no `X`. */
    bool has_structured_sorts;
    bool has_flat_calls;        /* `f(a, b, c)` if `f` is assoc, and `f^3(a)` if it is iterated */
    bool groups_to_the_left;    /* of two readings that are as good, that with the longer first argument is taken */
    int call_bound;             /* the loosest precedence of an argument in `f(a, b)`; 0 for any */
    bool postfix_binds_tightly; /* by default `_!` has the precedence of `-_` */
    bool groups_by_sorts;       /* by default `_:_ : Item List -> List` groups to the right, if an item is a list */
} TermRules;

/* How modules are built. */
typedef struct {
    const char *common_import;   /* a standard module that every module imports, whatever the switches say; or NULL */
    const char *default_subject; /* the standard module of a command that names none while none is selected; or NULL */
    /* A variable holds from its declaration on, may be declared again, and can be taken over from another module. */
    bool scopes_variables;
    /* Each declaration of an operator has its own precedence, and modules that do not import each other do not share an
     * operator, however alike their declarations are. */
    bool keeps_declarations_apart;
    bool hides_sorts_of_theories; /* to declare a sort that a parameter has makes another sort */
    bool inherits_principal_sort; /* from the first import that has one, when the module is built */
    bool layers_are_the_module;   /* a layer has the keyword and the parameters of its base; a sum, the keyword */
    bool rebuilds_importers;      /* when a module is defined again */
    /* A view must give every operator an image, and by default respects `assoc`, `comm` and identities. */
    bool has_strict_views;
    /* Sorts with one name are one sort, and operators with one name and the same kinds are one operator. */
    bool identifies_by_name;
    /* A parameter's sort is `X$Elt`, and `List{X}` becomes `List{Nat}`: see elaborate/instance.h. */
    bool names_instances;
} ModuleRules;

/* Which equation applies, and when. */
typedef struct {
    bool narrower_equations_first; /* those on a narrower declaration of an overloaded operator */
    bool retries_top;              /* the default strategy tries the equations again after the lazy arguments */
    bool identity_is_eager;        /* an operator with an identity reduces its arguments first */
    /* By default every argument is reduced first; a primitive comes before all equations; a stuck `if` is reduced
     * within. */
    bool is_innermost;
    bool collapses_freely; /* a variable takes an identity even where the rule might then apply for ever */
    bool
        keeps_order_of_imports; /* a module's own axioms come first, and then the earliest import's, not the latest's */
    bool orders_by_arity;       /* in the order of terms, constants come first, then unary operators, and so on */
    /* Each match of a search's target and condition is a solution, and a cycle makes the first state one of `=>+`. */
    bool finds_every_solution;
} RewriteRules;

/* What stands before and after something. */
typedef struct {
    const char *open, *close;
} Brackets;

/* How terms, modules and advice are written. */
typedef struct {
    bool omits_parentheses; /* those that precedence makes needless, and the spaces around brackets */
    bool sort_comes_first;  /* an answer is `result Sort: term` after a count of rewrites, and not `(term):Sort` */
    bool label_comes_first; /* `[label] eq`, and not `eq [label]:` */
    bool has_lisp_floats;   /* 0.1d0 and 2.0d7, and not 0.1 and 2.0E7 */
    bool names_parameters;  /* LIST(X <= NAT), and not LIST[NAT] */
    bool defines_silently;  /* no heading announces a module or a view */
    const char *heading;    /* what starts the line that announces a command */
    const char *map_arrow, *renaming, *attribute_mark;
    Brackets arguments, attributes, sort, subsort, import;
    const char *body_start, *module_end, *theory_end;
    const char *comment_advice, *binding_advice;
} Spelling;

/* What to say of keywords, which spaces separate. A table of these ends with NULL keywords. */
typedef struct {
    const char *keywords, *text;
} Advice;

typedef struct Language {
    const char *name;   /* for --language */
    const char *suffix; /* a file that has it is in this language */
    /* Also tried when a file is looked for, but common to several languages. May be NULL. */
    const char *other_suffix;
    /* The language of the modules that it defines: itself, or the one that it is translated to. Then it needs nothing
     * more here but `read_text`. */
    const struct Language *module_language;

    /* A language has either a series of commands, and so a prompt, or only whole texts. See syntax/draft.h. */
    struct Command (*read_command)(struct Reader *reader);
    bool (*read_text)(const struct TextClient *client, const struct Source *source);
    /* For a passage that a host gives. Returns false, having read nothing, if the keyword starts no declaration. */
    bool (*read_declaration)(struct Reader *reader, struct Word keyword, struct ModuleDraft *module);
    /* Each is NULL where the one in syntax/ itself serves. A literal is a Term, or 0 if the token is none. */
    struct Axiom *(*parse_axiom)(const struct Scope *scope, const struct Clause *clause);
    uint64_t (*read_literal)(const char *token);
    void (*print_term)(struct Text *text, const struct Signature *signature, uint64_t term);
    void (*print_axiom)(struct Text *text, const struct Signature *signature, const struct Axiom *axiom);
    /* The tokens that end a module or a view, and the one that starts its body if bodies nest; else NULL. */
    const char *body_closers, *body_opener;
    const char *keywords;           /* for an editor to offer, with spaces between */
    const Advice *foreign_keywords; /* that people bring from other languages */
    const Advice *missing_modules;  /* standard ones that tram lacks, and what they are for; may be NULL */

    /* A command selects the module that it defines or is about, and `let` adds to it for good. */
    bool selects_subject;
    bool looks_beside_first; /* for a file, beside the one that asks for it and not the outermost; and it has `sload` */
    Lexis lexis;
    TermRules terms;
    ModuleRules modules;
    RewriteRules rewriting;
    Spelling spelling;
} Language;
