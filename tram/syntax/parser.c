#include "tram/syntax/parser.h"

#include "tram/syntax/chart.h"
#include "tram/syntax/explain.h"
#include "tram/syntax/reader.h"
#include "tram/syntax/retract.h"

/* The best so far of some readings of the same tokens. */
typedef struct {
    const Reading *reading;
    const Ambiguity *ambiguity;
} Choice;

static void consider(const Chart *chart, Choice *choice, const Reading *reading, size_t start)
{
    const Reading *best = choice->reading;
    int order = best ? ORDER(reading->cost, best->cost) : -1;
    if (!order)
        order = sort_at_most(chart->signature, best->sort, reading->sort) -
                sort_at_most(chart->signature, reading->sort, best->sort);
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

static void warn_of_ambiguity(const Chart *chart, const Ambiguity *ambiguity)
{
    report_warning(chart->scope->host, phrase_place(chart->phrase, ambiguity->start),
                   "this term is ambiguous; taking the first reading");
    note_readings(chart, ambiguity);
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
static void open_without_precedence(Chart *chart, const Chart *failed)
{
    *chart = (Chart){failed->scope, failed->signature, failed->grammar, failed->phrase, .declared = failed->declared};
    chart_restart(chart, PASS_ANY_PRECEDENCE);
}

/* Whether the term would have a reading but for precedence. If so, it reports that. */
static bool blame_precedence_of_term(const Chart *failed, SortId wanted)
{
    Chart chart;
    open_without_precedence(&chart, failed);
    const Reading *reading = choose_rest(&chart, 0, wanted).reading;
    if (!reading || !reading->clash)
        return false;
    explain_clash(&chart, reading->clash);
    return true;
}

const Pattern *parse_term(const Scope *scope, const Phrase *phrase, const Sort *wanted)
{
    Chart chart;
    chart_open(&chart, scope, phrase);
    SortId kind = wanted ? signature_sort(chart.signature, wanted) : SORT_UNIVERSAL;
    chart_restart(&chart, PASS_STRICT);
    Choice choice = choose_rest(&chart, 0, kind);
    if (!choice.reading && chart.steps_left) {
        chart_restart(&chart, PASS_ANY_SORT);
        choice = choose_rest(&chart, 0, kind);
    }
    if (choice.ambiguity && chart_rules(&chart)->tolerates_ambiguity) {
        warn_of_ambiguity(&chart, choice.ambiguity);
    } else if (choice.ambiguity) {
        report_error(scope->host, phrase_place(phrase, choice.ambiguity->start),
                     "this term is ambiguous: add parentheses, or a sort as in (t):Sort");
        note_readings(&chart, choice.ambiguity);
        return NULL;
    }
    if (choice.reading)
        return pattern_of(&chart, choice.reading, SORT_UNIVERSAL);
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

/* One way to cut an axiom into its sides and its condition. */
typedef struct {
    const Reading *left, *right, *condition;
    const Ambiguity *ambiguity;
    unsigned cost;
} Cut;

typedef struct {
    Chart chart;
    Name separator, condition_mark; /* the latter is NULL if there is no condition */
    Cut best;
    Cut refused; /* one whose parts are terms, but of the wrong sorts */
} Cutter;

static void weigh(Cutter *cutter, Cut cut)
{
    const Signature *signature = cutter->chart.signature;
    Cut *best = &cutter->best;
    /* Other things being equal, an axiom does not raise the sort. */
    cut.cost = 2 * (cut.left->cost + cut.right->cost + (cut.condition ? cut.condition->cost : 0)) +
               !sort_at_most(signature, cut.right->sort, cut.left->sort);
    if (cut.left->ambiguity || cut.right->ambiguity)
        cut.ambiguity = cut.left->ambiguity ? cut.left->ambiguity : cut.right->ambiguity;
    if (!best->left || cut.cost < best->cost) {
        *best = cut;
    } else if (cut.cost == best->cost && cut.left->end == best->left->end) {
        if (!pattern_equal(cut.left->pattern, best->left->pattern))
            best->ambiguity = NEW(Ambiguity, 0, best->left->pattern, cut.left->pattern);
        else if (!pattern_equal(cut.right->pattern, best->right->pattern))
            best->ambiguity = NEW(Ambiguity, cut.left->end + 1, best->right->pattern, cut.right->pattern);
    }
}

static void try_sides(Cutter *cutter, const Reading *left, const Reading *right)
{
    Chart *chart = &cutter->chart;
    Choice condition = {0};
    if (cutter->condition_mark) {
        condition = choose_rest(chart, right->end + 1, chart->signature->constant_sorts[SYMBOL_TRUE]);
        if (!condition.reading) {
            const Reading *other = choose_rest(chart, right->end + 1, SORT_UNIVERSAL).reading;
            if (other)
                cutter->refused = (Cut){left, right, .condition = other};
            return;
        }
    }
    if (sorts_related(chart->signature, left->sort, right->sort))
        weigh(cutter, (Cut){left, right, condition.reading, .ambiguity = condition.ambiguity});
    else
        cutter->refused = (Cut){left, .right = right};
}

static void try_cuts(Cutter *cutter)
{
    Chart *chart = &cutter->chart;
    for (const Reading *left = chart_readings(chart, 0, cutter->separator); left; left = left->next) {
        if (!chart_token(chart, left->end))
            continue;
        const Reading *right = chart_readings(chart, left->end + 1, cutter->condition_mark);
        for (; right; right = right->next)
            if (chart_token(chart, right->end) == cutter->condition_mark)
                try_sides(cutter, left, right);
    }
}

static bool blame_precedence_of_axiom(const Cutter *failed)
{
    Cutter cutter = {.separator = failed->separator, .condition_mark = failed->condition_mark};
    open_without_precedence(&cutter.chart, &failed->chart);
    try_cuts(&cutter);
    const Reading *parts[] = {cutter.best.left, cutter.best.right, cutter.best.condition};
    for (size_t i = 0; i < LENGTH(parts); i++) {
        if (parts[i] && parts[i]->clash) {
            explain_clash(&cutter.chart, parts[i]->clash);
            return true;
        }
    }
    return false;
}

static void explain_axiom(Cutter *cutter, const Clause *clause)
{
    Chart *chart = &cutter->chart;
    const TramHost *host = chart->scope->host;
    const Phrase *phrase = chart->phrase;
    const Cut *refused = &cutter->refused;
    Name stuck = chart_token(chart, chart->furthest);
    if (!phrase_count(phrase, cutter->separator))
        report_error(host, clause->place, "this axiom needs a '%s' between its sides", cutter->separator);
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
    else if (!chart->steps_left || !blame_precedence_of_axiom(cutter))
        explain_failure(chart, cutter->separator);
}

Axiom *parse_axiom(const Scope *scope, const Clause *clause)
{
    Cutter cutter = {.separator = name_of(scope->names, clause->transition ? "=>" : "="),
                     .condition_mark = clause->conditional ? name_of(scope->names, "if") : NULL};
    chart_open(&cutter.chart, scope, &clause->phrase);
    const Cut *best = &cutter.best;
    chart_restart(&cutter.chart, PASS_STRICT);
    try_cuts(&cutter);
    if (!best->left && cutter.chart.steps_left) {
        chart_restart(&cutter.chart, PASS_ANY_SORT);
        try_cuts(&cutter);
    }
    if (!best->left || !cutter.chart.steps_left) {
        if (!explain_elsewhere(&cutter.chart))
            explain_axiom(&cutter, clause);
        return NULL;
    }
    const Chart *chart = &cutter.chart;
    if (best->ambiguity)
        warn_of_ambiguity(chart, best->ambiguity);
    const Pattern *left = pattern_of(chart, best->left, SORT_UNIVERSAL);
    return NEW(Axiom, left, pattern_of(chart, best->right, left->sort),
               pattern_of(chart, best->condition, SORT_UNIVERSAL), clause->name.name, clause->transition,
               clause->behavioural, clause->executable, .place = clause->place);
}
