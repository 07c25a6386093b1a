#include "tram/module/pattern.h"

#include "tram/support/collector.h"
#include "tram/term/string.h"

const Pattern *pattern_of_literal(Term literal)
{
    Pattern *pattern = pattern_new(PATTERN_LITERAL, 0);
    pattern->literal = string_terminated(literal); /* tram_to_string promises the zero */
    pattern->sort = term_is_small(literal) ? small_sort(literal) : term_literal(literal)->sort;
    return pattern;
}

const Pattern *pattern_of_variable(const Signature *signature, const Variable *variable)
{
    Pattern *pattern = pattern_new(PATTERN_VARIABLE, 0);
    pattern->variable = variable;
    pattern->sort = signature_sort(signature, variable->sort);
    return pattern;
}

const Pattern *pattern_of_sort(const Signature *signature, const Sort *sort)
{
    Pattern *pattern = pattern_new(PATTERN_SORT_NAME, 0);
    pattern->named_sort = sort;
    pattern->sort = signature_sort(signature, sort);
    return pattern;
}

const Pattern *pattern_apply(const Signature *signature, const Symbol *symbol, const Pattern *const *arguments)
{
    Pattern *pattern = pattern_new(PATTERN_APPLICATION, symbol->arity);
    pattern->symbol = symbol;
    if (symbol->arity)
        memcpy(pattern->arguments, arguments, symbol->arity * sizeof(Pattern *));
    signature_resolve(signature, pattern);
    return pattern;
}

const Pattern *pattern_apply_declared(const Signature *signature, const Declaration *declaration,
                                      const Pattern *const *arguments)
{
    return pattern_apply(signature, signature_symbol(signature, declaration), arguments);
}

const Pattern *pattern_join(const Signature *signature, const Symbol *symbol, const Pattern *left, const Pattern *right)
{
    if (!left || !right)
        return left ? left : right;
    return pattern_apply(signature, symbol, (const Pattern *[]){left, right});
}

bool pattern_equal(const Pattern *left, const Pattern *right)
{
    if (left == right)
        return true;
    if (left->kind != right->kind || left->symbol != right->symbol)
        return false;
    if (left->kind == PATTERN_LITERAL)
        return term_symbol(left->literal) == term_symbol(right->literal) &&
               literal_compare(left->literal, right->literal) == 0;
    if (left->kind != PATTERN_APPLICATION)
        return left->kind == PATTERN_VARIABLE ? left->variable == right->variable : left->sort == right->sort;
    stack_check();
    for (size_t i = 0; i < left->count; i++)
        if (!pattern_equal(left->arguments[i], right->arguments[i]))
            return false;
    return true;
}
