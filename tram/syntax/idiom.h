/* Idioms: the parts of declarations and commands that CafeOBJ and OBJ3 write alike. */
#pragma once
#include "tram/syntax/draft.h"
#include "tram/syntax/reader.h"

/* 0 after an error. `what` describes it. */
long read_number(Reader *reader, const char *what, long lowest, long highest);
int read_precedence(Reader *reader);
/* `(1 {2 3} 0)`, as written, with room for one more step. */
Strategy read_strategy(Reader *reader, size_t arity);
/* Whether the word names `assoc`, `comm`, `idem` or `memo`, which it then sets. */
bool set_plain_attribute(Attributes *attributes, Name word);
/* What follows `id:`, which `matches`, or `idr:`. */
void read_identity(Reader *reader, bool matches, PhraseEnd *ends, OperatorDraft *draft);
/* The names before the colon of `ops f g : S -> S`, and the colon. */
Phrase read_operator_names(Reader *reader, Word keyword);
/* Adds `draft` under the name or, if the keyword is a plural, under each of the names. */
void add_operator_drafts(Reader *reader, Word keyword, const Phrase *names, OperatorDraft draft, ModuleDraft *module);
/* The names before the colon of `vars X Y : S`, and the colon. */
Words read_variable_names(Reader *reader);
typedef const ModuleExpression *ExpressionReader(Reader *reader);
/* Operands with `+` between them. */
const ModuleExpression *read_sum(Reader *reader, ExpressionReader *read_operand);
/* After the opening bracket: `X Y :: TRIV, Z :: ORDER`, and `closer`. Each group may start with one of `modes`. */
void read_parameters(Reader *reader, ModuleDraft *module, ExpressionReader *read_theory, const char *modes,
                     const char *closer);

/* Each table of these two ends with NULL keywords. */
typedef struct {
    const char *keywords;
    CommandKind kind;
    void (*read)(Reader *reader, Command *command); /* what follows the keyword; may be NULL */
} CommandForm;

typedef struct {
    const char *keywords, *reason;
} Refusal;

/* NULL if no form has the keyword. */
const CommandForm *form_of_command(const CommandForm *forms, Name keyword);
/* Returns false, having read nothing, if no form has the command's keyword. */
bool read_command_form(Reader *reader, const CommandForm *forms, Command *command);
/* Fails, and returns true, if the table has the keyword. */
bool refuse_keyword(Reader *reader, const Refusal *refusals, Word keyword);

/* The name after `in`, into `command->name`. */
void read_file_name(Reader *reader, Command *command);
/* Warns that the command is skipped. */
void skip_display(Reader *reader, Command *command);

/* Only in the standard modules: what follows `primitive:`, and `builtin-sort`, as in `Zero zero`. */
void read_primitive(Reader *reader, Attributes *attributes);
void read_builtin_sort(Reader *reader, ModuleDraft *module);

/* How many square brackets and braces are still open at the end of the phrase. */
size_t phrase_open_brackets(const Phrase *phrase);
