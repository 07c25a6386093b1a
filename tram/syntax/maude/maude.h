/* Maude's reader: what its files share. See docs/maude.md. */
#pragma once
#include "tram/syntax/draft.h"
#include "tram/syntax/maude/sentence.h"

extern const Language maude_language;

Command maude_read_command(Reader *reader);

/* Each reads what follows its keyword. */
ModuleDraft maude_read_module(Reader *reader, Word keyword);
bool maude_read_declaration(Reader *reader, Word keyword, ModuleDraft *module);
void maude_read_operators(Reader *reader, Word keyword, ModuleDraft *module);
void maude_read_view(Reader *reader, Command *command);

const ModuleExpression *maude_read_expression(Sentence *sentence);
/* `{X :: TRIV, Y :: TRIV}`, if that is next. */
ParameterDrafts maude_read_parameters(Sentence *sentence);
/* After the opening bracket. The draft must have its arguments, unless the attributes are those of a renaming. */
void maude_read_attributes(Sentence *sentence, OperatorDraft *draft);
/* An operator's name as its tokens: a backquote makes a bracket or a comma a token, and otherwise parts two words. */
Phrase maude_operator_name(Names *names, Phrase name);

/* Fails, and returns true, if the word starts something that tram lacks. */
bool maude_refuses(Reader *reader, Word keyword);
/* In a check, makes ready to read on after a wrong sentence. Returns whether there was one. */
bool maude_recover(Reader *reader);
