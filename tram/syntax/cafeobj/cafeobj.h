/* The reader of CafeOBJ: turns text into drafts, one command at a time. It looks up no names. */
#pragma once
#include "tram/syntax/idiom.h"

extern const Language cafeobj_language;

/* The rest is for this folder. Where there is a `keyword`, it has been read already. */

Command cafeobj_read_command(Reader *reader);

#define PREDICATE_KEYWORDS "pred preds bpred bpreds pd pds bpd bpds"

/* Fails, and returns true, if the keyword is one of CafeOBJ's that is not supported. */
bool cafeobj_refuse(Reader *reader, Word keyword);
const ModuleExpression *cafeobj_read_expression(Reader *reader);
/* The same after `open`, where declarations may follow with no period between. */
const ModuleExpression *cafeobj_read_opened_expression(Reader *reader);
/* From `from` or `to` on. */
ViewDraft cafeobj_read_view(Reader *reader);
/* Returns false, having read nothing, if the keyword starts no declaration. */
bool cafeobj_read_declaration(Reader *reader, Word keyword, ModuleDraft *module);
/* The same, for an equation or a transition. */
bool cafeobj_read_axiom(Reader *reader, Word keyword, ModuleDraft *module);
ModuleDraft cafeobj_read_module(Reader *reader, Word keyword);
/* `op`, `pred`, and their plural and behavioural forms. */
void cafeobj_read_operators(Reader *reader, Word keyword, ModuleDraft *module);
/* After the opening brace. */
void cafeobj_read_attributes(Reader *reader, OperatorDraft *draft);
/* Up to a period, or one of `closers`: another command may follow on the line. */
Words cafeobj_read_line(Reader *reader, const char *closers);
/* NULL, having read nothing, if the keyword is none of CITP's. */
const struct CitpDraft *cafeobj_read_citp(Reader *reader, Word keyword);
