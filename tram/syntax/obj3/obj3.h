/* The reader of OBJ3: turns text into drafts, one command at a time. It looks up no names. */
#pragma once
#include "tram/syntax/idiom.h"
#include "tram/syntax/step_draft.h"

extern const Language obj3_language;

/* The rest is for this folder. Where there is a `keyword`, it has been read already. */

Command obj3_read_command(Reader *reader);

/* Words that start a statement, so that one in the middle of another shows a missing period. */
#define OBJ3_KEYWORDS                                                                                                  \
    "sort sorts subsort subsorts op ops var vars eq cq ceq let pr protecting ex extending inc including us using "     \
    "dfn define endo jbo endth endv obj th red reduce open openr close"

const ModuleExpression *obj3_read_expression(Reader *reader);
/* An expression that may also give itself a name: `N is M`. */
const ModuleExpression *obj3_read_named_expression(Reader *reader);
/* From `from`, `of` or `to`, up to and with `endv`. */
ViewDraft obj3_read_view(Reader *reader);

/* Returns false, having read nothing, if the keyword starts no declaration. */
bool obj3_read_declaration(Reader *reader, Word keyword, ModuleDraft *module);
/* `obj`, `th` and `make`. */
ModuleDraft obj3_read_module(Reader *reader, Word keyword);
/* Declares `name` as a constant for `value`. Without a `sort`, it has the value's. */
void obj3_add_let(Reader *reader, Word name, Word sort, Phrase value, ModuleDraft *module);
/* `op`, `ops` and `op-as`. */
void obj3_read_operators(Reader *reader, Word keyword, ModuleDraft *module);

Word obj3_read_sort(Reader *reader, const char *what);
/* Fails, and returns true, if the keyword starts something that tram cannot do. */
bool obj3_refuses(Reader *reader, Word keyword);
