/* A term is read first with every argument at most its declared sort. If that fails, arguments need only be of the
 * right kind, and each that is too wide costs 1; the cheapest reading wins. So with `Nat < Int` and `f : Nat -> Nat`,
 * `f(-1)` is read in the second pass, and gets an error sort or a retract. A third pass, which ignores precedence, only
 * serves to say why there was no reading.
 *
 * An axiom cannot be cut at its `=` and `if` beforehand, because both are operators too: `eq (a = b) = if p then ...`.
 * So each reading that stops before an `=` is tried as the left side, each that follows as the right side, and so on.
 */
#include "tram/syntax/parser.h"

#include "tram/syntax/chart.h"
#include "tram/syntax/explain.h"
#include "tram/syntax/parse_cache.h"
#include "tram/syntax/reader.h"
#include "tram/syntax/retract.h"

/* The best so far of some readings of the same tokens. */
typedef struct {
    const Reading *reading;
    const Ambiguity *ambiguity;
} Choice;

/* Negative if `one` is better, by its cost or else by having the lesser sort. 0 if neither is. */
static int compare_readings(const Signature *signature, const Reading *one, const Reading *other)
{
    if (one->cost != other->cost)
        return ORDER(one->cost, other->cost);
    if (one->sort != other->sort && sort_at_most(signature, one->sort, other->sort))
        return -1;
    return one->sort != other->sort && sort_at_most(signature, other->sort, one->sort) ? 1 : 0;
}

static void consider(const Chart *chart, Choice *choice, const Reading *reading, size_t start)
{
    const Reading *best = choice->reading;
    int order = best ? compare_readings(chart->signature, reading, best) : -1;
    if (order < 0)
        *choice = (Choice){reading, reading->ambiguity};
    else if (!order && !pattern_equal(best->pattern, reading->pattern))
        choice->ambiguity = NEW(Ambiguity, start, best->pattern, reading->pattern);
}

/* The best reading of the rest of the phrase, of the kind of `wanted`. */
static Choice choose_rest(Chart *chart, size_t start, SortId wanted)
{
    Choice choice = {0};
    for (const Reading *reading = chart_readings(chart, start, NULL); reading; reading = reading->next)
        if (sorts_related(chart->signature, reading->sort, wanted))
            consider(chart, &choice, reading, start);
    return chart->steps_left ? choice : (Choice){0};
}

/* Where CafeOBJ gives a term an error sort, OBJ3 gives it retracts. */
static const Pattern *pattern_of(const Chart *chart, const Reading *reading, SortId wanted)
{
    if (!reading)
        return NULL;
    bool fits = !reading->cost && sort_at_most(chart->signature, reading->sort, wanted);
    return fits || !chart->signature->retract ? reading->pattern
                                              : retracts_inserted(chart->signature, reading->pattern, wanted);
}

bool term_has_reading(const Scope *scope, const Phrase *phrase, const Sort *wanted)
{
    Chart chart;
    chart_open(&chart, scope, phrase);
    chart_restart(&chart, PASS_STRICT);
    return choose_rest(&chart, 0, signature_sort(chart.signature, wanted)).reading;
}

/* A second chart for a phrase that has no reading, which leaves what the first has found as it is. */
static void open_without_precedence(Chart *chart, const Chart *failed, size_t suspect)
{
    *chart =
        (Chart){failed->scope,     failed->signature, failed->grammar, failed->phrase, .declared = failed->declared,
                .suspect = suspect};
    chart_restart(chart, PASS_ANY_PRECEDENCE);
}

static const Clash *clash_in_term(const Chart *failed, size_t suspect, SortId wanted)
{
    Chart chart;
    open_without_precedence(&chart, failed, suspect);
    const Reading *reading = choose_rest(&chart, 0, wanted).reading;
    return reading ? reading->clash : NULL;
}

/* Whether the term would have a reading but for precedence. If so, it reports that. The token at which reading stopped
 * is suspected first, which takes little time however long the term is. */
static bool blame_precedence_of_term(const Chart *failed, SortId wanted)
{
    const Clash *clash = clash_in_term(failed, failed->furthest, wanted);
    if (!clash)
        clash = clash_in_term(failed, SUSPECT_ALL, wanted);
    if (clash)
        explain_clash(failed, clash);
    return clash;
}

static const Pattern *pattern_read(const Reading *reading)
{
    return reading ? reading->pattern : NULL;
}

static ParseCache *cache_of(const Scope *scope)
{
    return scope->variables.count ? NULL : scope->module->parse_cache;
}

const Pattern *parse_term(const Scope *scope, const Phrase *phrase, const Sort *wanted)
{
    ParseCache *cache = wanted ? NULL : cache_of(scope);
    PhraseKey key = {phrase, .role = PHRASE_TERM};
    const Axiom *known = parse_cache_find(cache, key);
    if (known)
        return known->left;
    Chart chart;
    chart_open(&chart, scope, phrase);
    SortId kind = wanted ? signature_sort(chart.signature, wanted) : SORT_UNIVERSAL;
    chart_restart(&chart, PASS_STRICT);
    Choice choice = choose_rest(&chart, 0, kind);
    if (!choice.reading && chart.steps_left) {
        chart_restart(&chart, PASS_ANY_SORT);
        choice = choose_rest(&chart, 0, kind);
    }
    chart_index(&chart, pattern_read(choice.reading), NULL, NULL);
    if (choice.ambiguity && chart_rules(&chart)->tolerates_ambiguity) {
        warn_of_ambiguity(&chart, choice.ambiguity);
    } else if (choice.ambiguity) {
        report_error(scope->host, phrase_place(phrase, choice.ambiguity->start),
                     "this term is ambiguous: add parentheses, or a sort as in (t):Sort");
        note_readings(&chart, choice.ambiguity);
        return NULL;
    }
    if (choice.reading) {
        const Pattern *term = pattern_of(&chart, choice.reading, SORT_UNIVERSAL);
        if (!choice.ambiguity && !chart.has_ambiguous_sort)
            parse_cache_keep(cache, key, (Axiom){.left = term});
        return term;
    }
    if (explain_elsewhere(&chart))
        return NULL;
    const Reading *other = choose_rest(&chart, 0, SORT_UNIVERSAL).reading;
    if (other && wanted)
        report_error(scope->host, phrase_place(phrase, 0), "a term of sort %s is needed here, but this is %s",
                     wanted->name, chart_sort_name(&chart, other->sort));
    else if (!chart.steps_left || !blame_precedence_of_term(&chart, kind))
        explain_failure(&chart, NULL);
    return NULL;
}

/* One way to split an axiom into its sides and its condition. */
typedef struct {
    const Reading *left, *right, *condition;
    const Ambiguity *ambiguity;
    unsigned cost;
} Split;

typedef struct {
    Chart chart;
    Name separator, condition_mark; /* the latter is NULL if there is no condition */
    Split best;
    Split refused; /* one whose parts are terms, but of the wrong sorts */
} AxiomParser;

static void weigh(AxiomParser *parser, Split split)
{
    const Signature *signature = parser->chart.signature;
    Split *best = &parser->best;
    /* Other things being equal, an axiom does not raise the sort. */
    split.cost = 2 * (split.left->cost + split.right->cost + (split.condition ? split.condition->cost : 0));
    if (!sort_at_most(signature, split.right->sort, split.left->sort))
        split.cost++;
    if (split.left->ambiguity || split.right->ambiguity)
        split.ambiguity = split.left->ambiguity ? split.left->ambiguity : split.right->ambiguity;
    if (!best->left || split.cost < best->cost) {
        *best = split;
    } else if (split.cost == best->cost && split.left->end == best->left->end) {
        if (!pattern_equal(split.left->pattern, best->left->pattern))
            best->ambiguity = NEW(Ambiguity, 0, best->left->pattern, split.left->pattern);
        else if (!pattern_equal(split.right->pattern, best->right->pattern))
            best->ambiguity = NEW(Ambiguity, split.left->end + 1, best->right->pattern, split.right->pattern);
    }
}

static void try_sides(AxiomParser *parser, const Reading *left, const Reading *right)
{
    Chart *chart = &parser->chart;
    Choice condition = {0};
    if (parser->condition_mark) {
        condition = choose_rest(chart, right->end + 1, chart->signature->constant_sorts[SYMBOL_TRUE]);
        if (!condition.reading) {
            const Reading *other = choose_rest(chart, right->end + 1, SORT_UNIVERSAL).reading;
            if (other)
                parser->refused = (Split){left, right, .condition = other};
            return;
        }
    }
    if (sorts_related(chart->signature, left->sort, right->sort))
        weigh(parser, (Split){left, right, condition.reading, .ambiguity = condition.ambiguity});
    else
        parser->refused = (Split){left, .right = right};
}

static void try_splits(AxiomParser *parser)
{
    Chart *chart = &parser->chart;
    for (const Reading *left = chart_readings(chart, 0, parser->separator); left; left = left->next) {
        if (!chart_token(chart, left->end))
            continue;
        const Reading *right = chart_readings(chart, left->end + 1, parser->condition_mark);
        for (; right; right = right->next)
            if (chart_token(chart, right->end) == parser->condition_mark)
                try_sides(parser, left, right);
    }
}

static const Clash *clash_in_axiom(const AxiomParser *failed, size_t suspect)
{
    AxiomParser parser = {.separator = failed->separator, .condition_mark = failed->condition_mark};
    open_without_precedence(&parser.chart, &failed->chart, suspect);
    try_splits(&parser);
    const Reading *parts[] = {parser.best.left, parser.best.right, parser.best.condition};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (parts[i] && parts[i]->clash)
            return parts[i]->clash;
    return NULL;
}

static bool blame_precedence_of_axiom(const AxiomParser *failed)
{
    const Clash *clash = clash_in_axiom(failed, failed->chart.furthest);
    if (!clash)
        clash = clash_in_axiom(failed, SUSPECT_ALL);
    if (clash)
        explain_clash(&failed->chart, clash);
    return clash;
}

static void explain_axiom(AxiomParser *parser, const Clause *clause)
{
    Chart *chart = &parser->chart;
    const TramHost *host = chart->scope->host;
    const Phrase *phrase = chart->phrase;
    const Split *refused = &parser->refused;
    Name stuck = chart_token(chart, chart->furthest);
    if (!phrase_count(phrase, parser->separator))
        report_error(host, clause->place, "this axiom needs a '%s' between its sides", parser->separator);
    else if (clause->conditional && phrase_count(phrase, "if") == phrase_count(phrase, "fi"))
        report_error(host, clause->place, "this conditional axiom needs an 'if' and a condition");
    else if (refused->condition)
        report_error(host, phrase_place(phrase, refused->right->end + 1), "a condition must be Bool, but this is %s",
                     chart_sort_name(chart, refused->condition->sort));
    else if (refused->left)
        report_error(host, phrase_place(phrase, refused->left->end + 1),
                     "the left side is of sort %s, but the right side is %s",
                     chart_sort_name(chart, refused->left->sort), chart_sort_name(chart, refused->right->sort));
    else if (!clause->conditional && stuck && spells(stuck, "if"))
        report_error(host, phrase_place(phrase, chart->furthest), "an axiom with a condition starts with '%s'",
                     clause->transition ? "ctrans" : "ceq");
    else if (!chart->steps_left || !blame_precedence_of_axiom(parser))
        explain_failure(chart, format_string("%s if", parser->separator));
}

static Axiom *axiom_of(const Clause *clause, const Axiom *terms)
{
    return NEW(Axiom, terms->left, terms->right, terms->condition, clause->name.name, clause->transition,
               clause->behavioural, clause->executable, terms->cached, .place = clause->place,
               .otherwise = clause->otherwise, .other_labels = clause->other_labels);
}

Axiom *parse_axiom(const Scope *scope, const Clause *clause)
{
    if (scope->module->language->parse_axiom)
        return scope->module->language->parse_axiom(scope, clause);
    PhraseKey key = {&clause->phrase, clause->transition ? PHRASE_TRANSITION : PHRASE_EQUATION, clause->conditional,
                     clause->behavioural, clause->name.name};
    const Axiom *known = parse_cache_find(cache_of(scope), key);
    if (known)
        return axiom_of(clause, known);
    AxiomParser parser = {.separator = name_of(scope->names, clause->transition ? "=>" : "="),
                          .condition_mark = clause->conditional ? name_of(scope->names, "if") : NULL};
    chart_open(&parser.chart, scope, &clause->phrase);
    const Split *best = &parser.best;
    chart_restart(&parser.chart, PASS_STRICT);
    try_splits(&parser);
    if (!best->left && parser.chart.steps_left) {
        chart_restart(&parser.chart, PASS_ANY_SORT);
        try_splits(&parser);
    }
    chart_index(&parser.chart, pattern_read(best->left), pattern_read(best->right), pattern_read(best->condition));
    if (!best->left || !parser.chart.steps_left) {
        if (!explain_elsewhere(&parser.chart))
            explain_axiom(&parser, clause);
        return NULL;
    }
    const Chart *chart = &parser.chart;
    if (best->ambiguity)
        warn_of_ambiguity(chart, best->ambiguity);
    const Pattern *left = pattern_of(chart, best->left, SORT_UNIVERSAL);
    Axiom terms = {left, pattern_of(chart, best->right, left->sort),
                   .condition = pattern_of(chart, best->condition, SORT_UNIVERSAL)};
    terms.cached = !best->ambiguity && !chart->has_ambiguous_sort && parse_cache_keep(cache_of(scope), key, terms);
    return axiom_of(clause, &terms);
}
