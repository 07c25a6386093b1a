/* Drafts: modules, views and commands as a reader hands them over.
 *
 * Invariant: a draft belongs to no one language. Its names are not yet looked
 * up, and its terms are still phrases. */
#pragma once
#include "tram/module/module.h"
#include "tram/syntax/lexer.h"

typedef struct ModuleExpression ModuleExpression;

typedef struct {
    Word name, sort;
} VariableDraft;

typedef struct {
    Word from, to; /* `from` has no name if it is the principal sort */
} SortMap;

/* What tells an operator from its namesakes. Either part may be missing. */
typedef struct {
    Word qualifier; /* a module, or the sort of the result */
    Words sorts;    /* of the arguments, then of the result */
} Selector;

/* Each side is an operator's name or, in a view, a term. */
typedef struct {
    Phrase from, to;
    Selector from_selector, to_selector;
    const Attributes *syntax; /* of the new name, if a renaming gives it its own precedence; else NULL */
} OperatorMap;

/* The body of a view or of a renaming. */
typedef struct {
    VECTOR(SortMap) sorts, labels;
    VECTOR(OperatorMap) operators;
    VECTOR(VariableDraft) variables;
} Maps;

typedef struct {
    Word name;
    const ModuleExpression *theory;
} ParameterDraft;

typedef VECTOR(ParameterDraft) ParameterDrafts;

typedef struct {
    Place place;
    const ModuleExpression *theory; /* NULL in an argument, where the parameter tells */
    const ModuleExpression *target; /* in an argument, it may be the name of a view */
    Maps maps;
    /* In OBJ3, a sort or an operator may stand for a view. Then `target` is NULL, or a name that is no module's. */
    bool may_be_shorthand;
    Word sort;
    Phrase operation;
    Selector selector;
    ParameterDrafts parameters;
    Place text; /* as in Module */
} ViewDraft;

typedef struct {
    Word parameter; /* without a name if the position tells */
    ViewDraft view;
} Argument;

typedef enum {
    EXPRESSION_NAME,
    EXPRESSION_SUM,
    EXPRESSION_RENAMING,
    EXPRESSION_INSTANCE,
    EXPRESSION_NAMING
} ExpressionKind;

struct ModuleExpression {
    ExpressionKind kind;
    Word word; /* the name, or the token that makes the compound */
    const ModuleExpression *left, *right;
    Maps renaming;
    VECTOR(Argument) arguments;
    bool used; /* of an import: see Module */
};

/* It declares the sort unless one of that name is in sight. */
typedef struct {
    Word name;
    bool hidden, universal;
    SortId literal;
} SortDraft;

typedef struct {
    Word lower, upper;
} SubsortDraft;

typedef struct {
    Notation notation;
    Words arguments;
    Word result;
    Attributes attributes;  /* all but the identity */
    const Phrase *identity; /* may be NULL */
    const Phrase *value;    /* gives the sort of the result, if that has no name */
    Place place;
} OperatorDraft;

typedef enum { CLAUSE_VARIABLE, CLAUSE_VARIABLES_OF, CLAUSE_LET, CLAUSE_AXIOM } ClauseKind;

/* The part of a module in which order matters. */
typedef struct Clause {
    ClauseKind kind;
    Word name, sort; /* an axiom's name is its label */
    Phrase phrase;
    bool conditional, transition, behavioural, executable, otherwise, membership;
    Place place;
    const ModuleExpression *owner; /* whose variables to take; NULL for the module that is open */
    const AxiomLabel *other_labels;
    const Name *printed; /* as in Axiom */
} Clause;

typedef struct ModuleDraft {
    Word name;
    const char *keyword;
    bool omit_bool; /* its language imports nothing unasked */
    bool hides_variables;
    const struct ModuleDraft *earlier; /* a part of the same module that is built first */
    Place text;                        /* as in Module */
    ParameterDrafts parameters;
    Word principal_sort;
    VECTOR(const ModuleExpression *) imports;
    VECTOR(SortDraft) sorts;
    VECTOR(SubsortDraft) subsorts;
    VECTOR(OperatorDraft) operators;
    VECTOR(Clause) clauses;
    VECTOR(Name) lost; /* what wrong statements, which were skipped, were meant to declare */
    bool lost_import;
} ModuleDraft;

/* Each has a row in the table of command/command.c. */
typedef enum {
    COMMAND_END,     /* of the text */
    COMMAND_QUIT,    /* of every text that is being read */
    COMMAND_NOTHING, /* one that has no effect here */
    COMMAND_MODULE,
    COMMAND_DECLARE, /* `module` adds to the open passage */
    COMMAND_VIEW,
    COMMAND_SELECT,
    COMMAND_OPEN,
    COMMAND_CLOSE,
    COMMAND_REDUCE,
    COMMAND_EXECUTE,
    COMMAND_REDUCE_BEHAVIOURALLY,
    COMMAND_CLEAN_MEMO,
    COMMAND_PARSE,
    COMMAND_WHY,
    COMMAND_START,
    COMMAND_APPLY,    /* its `term`, if it has one, is that of the reduction before it */
    COMMAND_SET_TERM, /* CafeOBJ's `start` */
    COMMAND_STEP,     /* its `apply` and `choose` */
    COMMAND_MATCH,    /* matches `term`, if it has one, with `expected` */
    COMMAND_INSPECT,
    COMMAND_INPUT,
    COMMAND_REQUIRE,
    COMMAND_PROVIDE,
    COMMAND_CHANGE_DIRECTORY,
    COMMAND_SHOW,
    COMMAND_SET,
    COMMAND_RESET,
    COMMAND_USE,   /* HOCL's: the `subject`, or else the file `name` */
    COMMAND_REACT, /* runs the `element` */
    COMMAND_CITP,
    COMMAND_LOAD,
    COMMAND_GENERATE,
    COMMAND_SET_OUTPUT,
    COMMAND_SAVE_PROOF,
    /* These are written as Maude writes them: see command/maude/. */
    COMMAND_NORMALISE,
    COMMAND_REWRITE,
    COMMAND_SEARCH,
    COMMAND_SEARCH_GRAPH,
    COMMAND_CONTINUE,
    COMMAND_MATCHERS,
    COMMAND_DISPLAY,
    COMMAND_SWITCH,
    COMMAND_READ,
    COMMAND_KIND_COUNT
} CommandKind;

/* What a language's `read_command` gives. It is of no use if the reader has failed, but its echo is. */
typedef struct Command {
    CommandKind kind;
    Word keyword;
    Text echo; /* comments to be shown first */
    ModuleDraft module;
    Word name; /* of a view or a file */
    ViewDraft view;
    const ModuleExpression *subject; /* the module that it is about, or NULL for the current one */
    Phrase term;
    Phrase expected;  /* what a test expects of the reduction */
    size_t bounds[2]; /* `[n, m]`; SIZE_MAX for none */
    const struct StepDraft *step;
    const struct Element *element;
    bool needs_all_ranks; /* it places work on them by their numbers */
    const struct CitpDraft *citp;
    const struct GenerationDraft *generation;
    bool lasting;             /* the passage adds to its module for good */
    Words words;              /* the rest of the line */
    bool may_end_with_module; /* the last of `words` may name the subject */
} Command;

/* What a language's `read_text` works for. Each function that fails has reported why. */
typedef struct TextClient {
    const TramHost *host;
    Names *names;
    void *context;
    /* The file that `name` means where it stands, or NULL. */
    const Source *(*load)(void *context, Word name);
    bool (*run)(void *context, const Command *command);
} TextClient;
