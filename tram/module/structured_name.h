/* Names that hold the arguments of a module, such as `Map{K,List{V}}`, or the sorts of a kind, such as `[Nat,Qid]`. */
#pragma once
#include "tram/module/morphism.h"
#include "tram/module/signature.h"

/* Of the name that the text starts with: up to a comma or a closing bracket that is not its own. */
size_t structured_name_length(const char *text);
/* With each parameter replaced by the title of its view. Those that stay free follow, in braces of their own. */
const char *structured_name_bound(const char *name, const Binding *bindings, size_t count);
/* Names each kind after its maximal sorts, in the order in which Maude lists them. */
void name_kinds_in_brackets(Signature *signature);
