/* What a token can begin, other than a form of the grammar: a term in parentheses, a variable, a literal, a name that
 * `let` has given, a qualified operator, a retract, or `f^n(t)`. The functions that are no part of the recursion
 * through parentheses are kept out of line, so that deep nesting needs little stack. */
#include "tram/syntax/application.h"
#include "tram/syntax/cell.h"
#include "tram/syntax/leaf.h"
#include "tram/syntax/reader.h"
#include "tram/syntax/retract.h"

#include <stdlib.h>

static void offer_retracted(Cell *cell, Reading reading, SortId from, SortId to)
{
    reading.pattern = retract_of(cell->chart->signature, reading.pattern, from, to);
    reading.sort = to;
    cell_offer(cell, &reading);
}

/* The name in `:Sort` or `: Sort` or, in OBJ3, `.Sort` or `.MODULE`, if that is at `*position`. Moves past it. */
static const char *qualifier_at(const Chart *chart, size_t *position)
{
    Name token = chart_token(chart, (*position)++);
    if (chart_rules(chart)->qualifies_with_period)
        return token && token[0] == '.' && token[1] ? token + 1 : NULL;
    if (!token || token[0] != ':')
        return NULL;
    return token[1] ? token + 1 : chart_token(chart, (*position)++);
}

/* The terms in the parentheses that open at that token. One that runs to the end of the phrase is not closed. */
static const Reading *readings_within(Chart *chart, size_t opening)
{
    Name token = chart_token(chart, opening);
    if (!token || !spells(token, "("))
        return NULL;
    return chart_readings(chart, opening + 1, name_of(chart->scope->names, ")"));
}

/* (t), perhaps with a qualifier. */
__attribute__((noinline)) static void offer_parenthesised(Cell *cell, const Reading *inner)
{
    const Chart *chart = cell->chart;
    Reading reading = *inner;
    reading.precedence = 0;
    reading.end++;
    cell_offer(cell, &reading);

    const Signature *signature = chart->signature;
    size_t end = reading.end;
    const char *qualifier = qualifier_at(chart, &end);
    if (!qualifier)
        return;
    reading.end = (uint32_t)end;
    Sorts sorts = scope_sorts(chart->scope, qualifier);
    Reading costlier = reading;
    costlier.cost++;
    EACH (sort, sorts) {
        SortId wanted = signature_sort(signature, sort);
        if (sort_at_most(signature, inner->sort, wanted))
            cell_offer(cell, &reading);
        else if (chart_is_lenient(chart) && signature->retract && sorts_related(signature, inner->sort, wanted))
            offer_retracted(cell, costlier, inner->sort, wanted);
        else if (chart_is_lenient(chart) && chart_rules(chart)->has_structured_sorts &&
                 sorts_related(signature, inner->sort, wanted))
            cell_offer(cell, &costlier);
    }
    /* An operator that the module declares itself is likelier than one that it imports. */
    const Symbol *top = inner->pattern->symbol;
    if (!sorts.count && signature->retract && qualifier_suits(chart->scope, qualifier, top))
        cell_offer(cell, !top || qualifier_declares(chart->scope, qualifier, top) ? &reading : &costlier);
}

static void offer_leaf(Cell *cell, const Pattern *pattern)
{
    cell_offer(cell, &(Reading){.pattern = pattern, .end = (uint32_t)cell->start + 1, .sort = pattern->sort});
}

static const Variable *variable_at(const Chart *chart, size_t position)
{
    if (chart->declared && chart->declared[position])
        return chart->declared[position];
    const Variable *variable = map_get(&chart->scope->variables, chart_token(chart, position));
    return variable ? variable : module_find_variable(chart->scope->module, chart_token(chart, position));
}

__attribute__((noinline)) static void offer_leaves(Cell *cell)
{
    const Chart *chart = cell->chart;
    const Variable *variable = variable_at(chart, cell->start);
    if (variable)
        offer_leaf(cell, pattern_of_variable(chart->signature, variable));
    const Pattern *literal = leaf_literal(chart->signature, chart_token(chart, cell->start));
    if (literal)
        offer_leaf(cell, literal);
}

/* A bare literal costs more than any other meaning of its token, and so gives way to that. */
__attribute__((noinline)) static void offer_default_leaf(Cell *cell, Name token, bool is_in_grammar)
{
    const Pattern *leaf = leaf_by_default(cell->chart->signature, token);
    if (leaf)
        cell_offer(cell, &(Reading){.pattern = leaf,
                                    .end = (uint32_t)cell->start + 1,
                                    .cost = is_in_grammar || cell->pending,
                                    .sort = leaf->sort});
}

/* The forms that a token such as `point.A` starts. */
static Forms qualified_forms(const Chart *chart, Name token)
{
    Forms forms = {0};
    for (const char *dot = strchr(token + 1, '.'); dot && !forms.count; dot = strchr(dot + 1, '.')) {
        Name name = name_of_bytes(chart->scope->names, token, (size_t)(dot - token));
        const TokenUses *uses = grammar_uses(chart->grammar, name);
        if (!uses)
            continue;
        EACH (form, uses->leading)
            if (qualifier_suits(chart->scope, dot + 1, form->symbol))
                PUSH(forms, form);
    }
    return forms;
}

/* A retract as it is printed: `r:From>To(t)`. */
static void offer_written_retract(Cell *cell, Name token)
{
    Chart *chart = cell->chart;
    SortId from, to;
    if (!leaf_retract(chart->scope, token, &from, &to))
        return;
    for (const Reading *inner = readings_within(chart, cell->start + 1); inner; inner = inner->next) {
        Reading whole = *inner;
        whole.end++;
        whole.precedence = 0;
        if (chart_token(chart, inner->end) && sorts_related(chart->signature, inner->sort, to))
            offer_retracted(cell, whole, from, to);
    }
}

/* The forms of `f`, if the token is `f^n`. */
static const TokenUses *iterated_uses(const Chart *chart, Name token, size_t *count)
{
    const char *mark = chart_rules(chart)->has_flat_calls ? strrchr(token, '^') : NULL;
    char *end;
    *count = mark ? strtoul(mark + 1, &end, 10) : 0;
    if (!*count || *count > ITERATIONS_MOST || *end)
        return NULL;
    return grammar_uses(chart->grammar, name_of_bytes(chart->scope->names, token, (size_t)(mark - token)));
}

static void offer_iterations(Cell *cell, Name token)
{
    Chart *chart = cell->chart;
    size_t count;
    const TokenUses *uses = iterated_uses(chart, token, &count);
    const Reading *inner = uses ? readings_within(chart, cell->start + 1) : NULL;
    for (; inner && chart_token(chart, inner->end); inner = inner->next) {
        EACH (form, uses->leading) {
            Reading whole = *inner;
            if (form->symbol->arity != 1 || form->precedence || !accepts_argument(chart, form->symbol, 0, inner->sort))
                continue;
            for (size_t i = 0; i < count && whole.pattern; i++)
                whole = read_application(chart, form, inner->end + 1, &(Taken){NULL, &whole, cell->start + 2});
            if (whole.pattern)
                cell_offer(cell, &whole);
        }
    }
}

/* The term that `let` has given this name, or that `$$term` stands for. Else NULL. */
static const Pattern *named_term(const Chart *chart, Name token)
{
    if (chart->phrase->last_result && names_last_result(token))
        return chart->phrase->last_result;
    return module_find_let(chart->scope->module, token);
}

/* What a token may be when it is no operator, variable or literal. */
__attribute__((noinline)) static void offer_other_meanings(Cell *cell, Name token)
{
    const Chart *chart = cell->chart;
    const Pattern *value = named_term(chart, token);
    if (value)
        offer_leaf(cell, signature_import(chart->signature, value));
    Forms forms = qualified_forms(chart, token);
    cell_begin_forms(cell, &forms);
    offer_written_retract(cell, token);
    offer_iterations(cell, token);
}

void cell_begin(Cell *cell)
{
    Chart *chart = cell->chart;
    Name token = chart_token(chart, cell->start);
    if (!token)
        return;
    if (spells(token, "(")) {
        chart_reach(chart, cell->start + 1);
        for (const Reading *inner = readings_within(chart, cell->start); inner; inner = inner->next)
            if (chart_token(chart, inner->end))
                offer_parenthesised(cell, inner);
    }
    offer_leaves(cell);
    const TokenUses *uses = grammar_uses(chart->grammar, token);
    if (uses)
        cell_begin_forms(cell, &uses->leading);
    if (!cell->pending)
        offer_other_meanings(cell, token);
    if (chart_rules(chart)->has_bare_literals)
        offer_default_leaf(cell, token, uses);
}

/* The one before the sort, if the token could be `X:Sort`. A whole name may have colons of its own. */
static const char *colon_in(Name token, bool is_whole_name)
{
    if (token[0] == '"')
        return NULL;
    return is_whole_name ? strrchr(token + 1, ':') : strchr(token + 1, ':');
}

/* `X:Sort` declares X for the rest of the phrase. */
void chart_declare_variables(Chart *chart)
{
    const Scope *scope = chart->scope;
    Map latest = {0};
    bool whole_names = chart_rules(chart)->has_structured_sorts;
    EACH (token, chart->phrase->tokens) {
        const char *colon = colon_in(token.name, whole_names);
        if (colon && scope_sorts(scope, colon + 1).count) {
            Name name = name_of_bytes(scope->names, token.name, (size_t)(colon - token.name));
            const Sort *sort = scope_sort(scope, (Word){colon + 1, phrase_place(chart->phrase, token_index)});
            chart->has_ambiguous_sort |= scope_sorts(scope, colon + 1).count > 1;
            const Variable *variable = map_get(&latest, whole_names ? token.name : name);
            if (!variable)
                variable = module_find_variable(scope->module, name);
            if (!variable || variable->sort != sort)
                variable = NEW(Variable, name, sort);
            if (!whole_names)
                map_put(&latest, name, variable);
            map_put(&latest, token.name, variable);
            if (!chart->declared)
                chart->declared = NEW_ARRAY(const Variable *, chart->phrase->tokens.count);
        }
        if (chart->declared)
            chart->declared[token_index] = map_get(&latest, token.name);
    }
}

bool chart_knows(Chart *chart, size_t position)
{
    Name token = chart_token(chart, position);
    const char *qualifier = qualifier_at(chart, &(size_t){position});
    if (spells(token, "(") || spells(token, ")") || grammar_uses(chart->grammar, token))
        return true;
    if (variable_at(chart, position) || leaf_literal(chart->signature, token) ||
        leaf_by_default(chart->signature, token))
        return true;
    if (named_term(chart, token) || qualified_forms(chart, token).count || iterated_uses(chart, token, &(size_t){0}) ||
        leaf_retract(chart->scope, token, &(SortId){0}, &(SortId){0}))
        return true;
    bool follows_colon = position && chart_token(chart, position - 1)[0] == ':';
    if (follows_colon && scope_sorts(chart->scope, token).count)
        return true;
    return qualifier && (scope_sorts(chart->scope, qualifier).count || scope_qualifiers(chart->scope, qualifier).count);
}
