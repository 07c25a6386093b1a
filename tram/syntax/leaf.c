#include "tram/syntax/leaf.h"

#include "tram/module/pattern.h"
#include "tram/term/literal.h"

static bool has_sort(const Signature *signature, SortId sort)
{
    return signature->sorts.items[sort].sort;
}

static const Pattern *if_in_sight(const Signature *signature, Term literal)
{
    return signature_has_literal(signature, literal) ? pattern_of_literal(literal) : NULL;
}

const Pattern *leaf_literal(const Signature *signature, Name token)
{
    if (signature->module->language->read_literal)
        return if_in_sight(signature, signature->module->language->read_literal(token));
    bool has_strings = signature->module->language->lexis.has_strings;
    if (!has_strings && token[0] == '\'' && token[1])
        return if_in_sight(signature, literal_new(SYMBOL_IDENTIFIER, SORT_IDENTIFIER, token + 1, strlen(token + 1)));
    /* Every literal starts with a digit, or with a sign, a point or a quote, which come before the digits. */
    if (*token > '9' || (*token == '"' && !has_strings))
        return NULL;
    return if_in_sight(signature, literal_read(token));
}

static bool is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (unsigned char)byte >= 0x80;
}

const Pattern *leaf_by_default(const Signature *signature, Name token)
{
    if (!signature->module->language->terms.has_bare_literals)
        return NULL;
    if (has_sort(signature, SORT_STRING) && is_letter(*token))
        return if_in_sight(signature, literal_of_string(token, strlen(token)));
    if (has_sort(signature, SORT_FLOAT) && !token[strspn(token, "-0123456789")])
        return if_in_sight(signature, literal_read(format_string("%s.0", token)));
    return NULL;
}

bool leaf_retract(const Scope *scope, Name token, SortId *from, SortId *to)
{
    const Signature *signature = scope->module->signature;
    const char *arrow = signature->retract && strncmp(token, "r:", 2) == 0 ? strchr(token, '>') : NULL;
    if (!arrow)
        return false;
    Sorts wide = scope_sorts(scope, name_of_bytes(scope->names, token + 2, (size_t)(arrow - token - 2)));
    Sorts narrow = scope_sorts(scope, arrow + 1);
    if (!wide.count || !narrow.count)
        return false;
    *from = signature_sort(signature, LAST(wide));
    *to = signature_sort(signature, LAST(narrow));
    return has_sort(signature, *to) && sorts_related(signature, *from, *to);
}

bool qualifier_suits(const Scope *scope, const char *qualifier, const Symbol *symbol)
{
    const Signature *signature = scope->module->signature;
    Modules modules = scope_qualifiers(scope, qualifier);
    Sorts sorts = scope->module->language->terms.qualifies_with_period ? scope_sorts(scope, qualifier) : (Sorts){0};
    if (!symbol)
        return modules.count;
    EACH (overload, symbol->overloads) {
        EACH (module, modules)
            if (module_includes(module, overload.declaration->owner))
                return true;
        EACH (sort, sorts)
            if (sort_at_most(signature, overload.result, signature_sort(signature, sort)))
                return true;
    }
    return false;
}

bool qualifier_declares(const Scope *scope, const char *qualifier, const Symbol *symbol)
{
    Modules modules = scope_qualifiers(scope, qualifier);
    EACH (overload, symbol->overloads)
        EACH (module, modules)
            if (module == overload.declaration->owner)
                return true;
    return false;
}
