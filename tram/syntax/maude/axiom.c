/* The tokens that part an axiom may all be operators too, so it cannot be cut up beforehand. Each reading that stops
 * before the separator is tried as the left side, each that follows as the right side, and so on through the fragments
 * of the condition. The way with the fewest arguments of too wide a sort wins.
 *
 *     X = Y /\ P := f(X) /\ b     becomes     *and*(*equal*(X, Y), *and*(*match*(P, f(X)), *equal*(b, true)))
 */
#include "tram/syntax/maude/axiom.h"
#include "tram/module/pattern.h"
#include "tram/support/collector.h"
#include "tram/syntax/explain.h"
#include "tram/syntax/reader.h"
#include "tram/theory/primitive.h"

/* A reading of the rest of the phrase. It has no terms if there is none. */
typedef struct {
    const Pattern *left, *right, *condition;
    const Ambiguity *ambiguity;
    unsigned cost;
} Rest;

typedef struct {
    Chart chart;
    Name conjunction;
    const Rest **conditions;     /* by the token at which they start */
    const Reading *left, *right; /* the latest two that were refused for being of different kinds */
} Parser;

static const struct {
    const char *separator, *operator;
} fragments[] = {{"=", "*equal*"}, {":=", "*match*"}, {"=>", "*reach*"}, {":", "*has-sort*"}};

/* NULL unless the token stands somewhere after `start`. */
static Name token_ahead(const Parser *parser, size_t start, const char *spelling)
{
    for (Name token; (token = chart_token(&parser->chart, ++start));)
        if (spells(token, spelling))
            return token;
    return NULL;
}

static const Pattern *join(const Parser *parser, const char *name, const Pattern *left, const Pattern *right)
{
    const Signature *signature = parser->chart.signature;
    return pattern_join(signature, signature_internal(signature, name), left, right);
}

static Rest with_reading(Rest rest, const Reading *reading)
{
    rest.cost += reading->cost;
    rest.ambiguity = reading->ambiguity ? reading->ambiguity : rest.ambiguity;
    return rest;
}

static bool are_related(Parser *parser, const Reading *left, const Reading *right)
{
    if (sorts_related(parser->chart.signature, left->sort, right->sort))
        return true;
    parser->left = left;
    parser->right = right;
    return false;
}

static const Rest *condition_at(Parser *parser, size_t start);

/* Weighs a fragment that stops at `end`, with the best of what may follow it. */
static void offer_fragment(Parser *parser, Rest *best, Rest fragment, size_t end)
{
    Name next = chart_token(&parser->chart, end);
    if (next) {
        const Rest *more = next == parser->conjunction ? condition_at(parser, end + 1) : NULL;
        if (!more || !more->condition)
            return;
        fragment.condition = join(parser, "*and*", fragment.condition, more->condition);
        fragment.cost += more->cost;
        fragment.ambiguity = fragment.ambiguity ? fragment.ambiguity : more->ambiguity;
    }
    if (!best->condition || fragment.cost < best->cost)
        *best = fragment;
}

static const Reading *sort_at(const Chart *chart, size_t position)
{
    Sorts sorts = chart_token(chart, position) ? scope_sorts(chart->scope, chart_token(chart, position)) : (Sorts){0};
    const Pattern *name = sorts.count ? pattern_of_sort(chart->signature, sorts.items[0]) : NULL;
    return name ? NEW(Reading, .pattern = name, .end = (uint32_t)position + 1, .sort = name->sort) : NULL;
}

/* What may follow the separator at the end of `left`. After a colon that is a sort. */
static const Reading *right_sides(Parser *parser, const Reading *left, Name separator, Name closer)
{
    Chart *chart = &parser->chart;
    if (!separator || chart_token(chart, left->end) != separator)
        return NULL;
    return spells(separator, ":") ? sort_at(chart, left->end + 1) : chart_readings(chart, left->end + 1, closer);
}

static void try_fragments(Parser *parser, Rest *best, size_t start, Name separator, const char *name)
{
    for (const Reading *left = chart_readings(&parser->chart, start, separator); left; left = left->next) {
        for (const Reading *right = right_sides(parser, left, separator, parser->conjunction); right;
             right = right->next) {
            if (!are_related(parser, left, right))
                continue;
            /* What is matched comes first, so `t => P` is turned round. */
            bool turned = spells(separator, "=>");
            Rest fragment = {
                .condition = join(parser, name, (turned ? right : left)->pattern, (turned ? left : right)->pattern)};
            offer_fragment(parser, best, with_reading(with_reading(fragment, left), right), right->end);
        }
    }
}

static const Rest *condition_at(Parser *parser, size_t start)
{
    if (parser->conditions[start])
        return parser->conditions[start];
    stack_check();
    Rest best = {0};
    for (size_t i = 0; i < LENGTH(fragments); i++) {
        Name separator = token_ahead(parser, start, fragments[i].separator);
        if (separator)
            try_fragments(parser, &best, start, separator, fragments[i].operator);
    }
    const Signature *signature = parser->chart.signature;
    const Pattern *truth = pattern_apply(signature, signature->symbols[SYMBOL_TRUE], NULL);
    for (const Reading *test = chart_readings(&parser->chart, start, parser->conjunction); test; test = test->next) {
        Rest fragment = {.condition = join(parser, "*equal*", test->pattern, truth)};
        if (sorts_related(signature, test->sort, truth->sort))
            offer_fragment(parser, &best, with_reading(fragment, test), test->end);
    }
    return parser->conditions[start] = duplicate(&best, sizeof best);
}

static void offer_sides(Rest *best, Rest sides, const Reading *left, const Reading *right)
{
    sides = with_reading(with_reading(sides, left), right);
    sides.left = left->pattern;
    sides.right = right->pattern;
    if (!best->left || sides.cost < best->cost)
        *best = sides;
    else if (sides.cost == best->cost && !pattern_equal(best->left, sides.left))
        best->ambiguity = NEW(Ambiguity, 0, best->left, sides.left);
}

static Rest best_sides(Parser *parser, Name separator, Name mark, Pass pass)
{
    Chart *chart = &parser->chart;
    chart_restart(chart, pass);
    parser->conditions = NEW_ARRAY(const Rest *, chart->phrase->tokens.count + 1);
    Rest best = {0};
    for (const Reading *left = chart_readings(chart, 0, separator); left; left = left->next) {
        for (const Reading *right = right_sides(parser, left, separator, mark); right; right = right->next) {
            if (chart_token(chart, right->end) != mark || !are_related(parser, left, right))
                continue;
            Rest rest = mark ? *condition_at(parser, right->end + 1) : (Rest){0};
            if (!mark || rest.condition)
                offer_sides(&best, rest, left, right);
        }
    }
    return chart->steps_left ? best : (Rest){0};
}

static void explain(Parser *parser, Name separator, Name mark)
{
    Chart *chart = &parser->chart;
    const TramHost *host = chart->scope->host;
    const Phrase *phrase = chart->phrase;
    Name stuck = chart_token(chart, chart->furthest);
    if (explain_elsewhere(chart))
        return;
    if (!phrase_count(phrase, separator))
        report_error(host, phrase_place(phrase, 0), "this needs a '%s' between its sides", separator);
    else if (mark && !phrase_count(phrase, mark))
        report_error(host, phrase_place(phrase, 0), "this needs an '%s' and a condition", mark);
    else if (parser->left && parser->right->end >= chart->furthest)
        report_error(host, phrase_place(phrase, parser->left->end),
                     "the left side is of sort %s, but the right side is %s",
                     chart_sort_name(chart, parser->left->sort), chart_sort_name(chart, parser->right->sort));
    else if (is_one_of(stuck, ".") && !chart_knows(chart, chart->furthest) && chart_token(chart, chart->furthest + 1))
        report_error(host, phrase_place(phrase, chart->furthest + 1), "a statement cannot start with '%s'",
                     chart_token(chart, chart->furthest + 1));
    else if (!mark && is_one_of(stuck, "if") && is_one_of(phrase->statement.name, "eq rl mb"))
        report_error(host, phrase_place(phrase, chart->furthest), "with a condition, this must start with 'c%s'",
                     phrase->statement.name);
    else
        explain_failure(chart, format_string("%s if s.t. /\\ = := => :", separator));
}

Axiom *maude_parse_sides(const Scope *scope, const Phrase *phrase, const char *separator, const char *mark)
{
    Parser parser = {.conjunction = name_of(scope->names, "/\\")};
    chart_open(&parser.chart, scope, phrase);
    separator = name_of(scope->names, separator);
    mark = mark ? name_of(scope->names, mark) : NULL;
    Rest best = best_sides(&parser, separator, mark, PASS_STRICT);
    if (!best.left && parser.chart.steps_left)
        best = best_sides(&parser, separator, mark, PASS_ANY_SORT);
    chart_index(&parser.chart, best.left, best.right, best.condition);
    if (!best.left) {
        explain(&parser, separator, mark);
        return NULL;
    }
    if (best.ambiguity)
        warn_of_ambiguity(&parser.chart, best.ambiguity);
    return NEW(Axiom, best.left, best.right, .condition = best.condition);
}

static bool has_rewrite(const Pattern *condition)
{
    for (; condition && symbol_has_role(condition->symbol, ROLE_AND_ALSO); condition = condition->arguments[1])
        if (symbol_has_role(condition->arguments[0]->symbol, ROLE_REACH))
            return true;
    return condition && symbol_has_role(condition->symbol, ROLE_REACH);
}

static bool may_be_literal(const Signature *signature, const Pattern *pattern)
{
    while (pattern->symbol && pattern->symbol->primitive == primitive_named("successor"))
        pattern = pattern->arguments[0];
    if (pattern->kind != PATTERN_VARIABLE)
        return pattern->kind == PATTERN_LITERAL;
    for (SortId sort = SORT_UNIVERSAL + 1; sort < (SortId)SORT_FIRST_FREE; sort++)
        if (signature->sorts.items[sort].sort && sort_at_most(signature, sort, pattern->sort))
            return true;
    return false;
}

/* What is wrong with it, or NULL. A literal is a normal form as soon as it is made, so no equation can apply to one. */
static const char *objection_to(const Scope *scope, const Axiom *axiom)
{
    if (axiom->transition || !axiom->executable || module_is_theory(scope->module))
        return NULL;
    if (has_rewrite(axiom->condition))
        return "only a rule can have '=>' in its condition";
    if (axiom->membership)
        return scope->module->base ? "a membership is not supported in a passage" : NULL;
    const Pattern *left = axiom->left;
    if (left->kind == PATTERN_VARIABLE && axiom->condition && pattern_mentions(axiom->condition, left->variable))
        return "this equation would never finish: its condition has to reduce the whole left side";
    return may_be_literal(scope->module->signature, left)
               ? "an equation that rewrites a number or another literal is not supported"
               : NULL;
}

Axiom *maude_parse_axiom(const Scope *scope, const Clause *clause)
{
    const char *separator = clause->transition ? "=>" : clause->membership ? ":" : "=";
    Axiom *axiom = maude_parse_sides(scope, &clause->phrase, separator, clause->conditional ? "if" : NULL);
    if (!axiom)
        return NULL;
    axiom->label = clause->name.name;
    axiom->transition = clause->transition;
    axiom->executable = clause->executable;
    axiom->otherwise = clause->otherwise;
    axiom->membership = clause->membership;
    axiom->printed = clause->printed;
    axiom->place = clause->place;
    const char *objection = objection_to(scope, axiom);
    if (objection)
        report_error(scope->host, clause->place, "%s", objection);
    return objection ? NULL : axiom;
}
