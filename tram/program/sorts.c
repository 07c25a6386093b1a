/* Finds the kinds in which a term may be ill-sorted, or may rise in sort, and so where sorts must be computed and
 * tested.
 *
 * Each subterm of a rule gets a ceiling: a sort that its instances keep to, however far they are reduced. That is the
 * sort that it was read with, unless its kind is known to raise sorts. An application that is ill-sorted at the
 * ceilings of its arguments may be so at run time. With `eq a = b`, where A < B, the ceiling of `a` is B. So
 * `f(a)` may be ill-sorted if `f` takes only an A, and may rise if `f` is overloaded on both.
 * A rule that raises no sort is called sort-decreasing (Kirchner, Kirchner and Meseguer, 1988). */
#include "tram/program/survey.h"

static const Signature *signature_in(const Plan *plan)
{
    return plan->program->module->signature;
}

static KindFacts *facts_of(const Plan *plan, SortId sort)
{
    return &plan->kinds[sort_kind(signature_in(plan), sort)];
}

static void learn_raising(Plan *plan, SortId sort, bool holds)
{
    survey_learn(plan, &facts_of(plan, sort)->raises_sort, holds);
}

static void learn_ill_sorted(Plan *plan, SortId sort, bool holds)
{
    survey_learn(plan, &facts_of(plan, sort)->ill_sorted, holds);
}

static bool keeps_sorts(const Plan *plan, SortId sort)
{
    return !facts_of(plan, sort)->ill_sorted && !facts_of(plan, sort)->raises_sort;
}

/* The greatest sort that any term of the kind may have. */
static SortId top_of(const Plan *plan, SortId sort)
{
    SortId kind = sort_kind(signature_in(plan), sort), greatest = signature_in(plan)->sorts.items[kind].greatest;
    return plan->kinds[kind].ill_sorted || !greatest ? kind : greatest;
}

static bool never_changes(const Plan *plan, const Pattern *pattern)
{
    if (pattern->kind != PATTERN_APPLICATION)
        return pattern->kind != PATTERN_VARIABLE;
    const Operator *callee = plan_operator(plan, pattern->symbol);
    return !pattern->count && callee->inert && !callee->transitions.count;
}

static SortId ceiling(const Plan *plan, const Pattern *pattern)
{
    return never_changes(plan, pattern) || keeps_sorts(plan, pattern->sort) ? pattern->sort
                                                                            : top_of(plan, pattern->sort);
}

void sorts_survey_term(Plan *plan, const Pattern *pattern)
{
    const Signature *signature = signature_in(plan);
    SortId sort = pattern->sort;
    if (pattern->kind == PATTERN_APPLICATION) {
        SortId sorts[ARITY_LIMIT];
        for (size_t i = 0; i < pattern->count; i++)
            sorts[i] = ceiling(plan, pattern->arguments[i]);
        sort = symbol_sort(signature, pattern->symbol, sorts);
    } else if (pattern->kind != PATTERN_VARIABLE || pattern->slot != SLOT_NONE) {
        /* Only a variable that stands for itself is a new term. */
        return;
    }
    learn_ill_sorted(plan, sort, sort_is_error(signature, sort));
}

void sorts_survey_applied(Plan *plan, const Symbol *symbol, const Symbol *primitive)
{
    bool arguments_fit = !facts_of(plan, primitive->kind)->ill_sorted;
    SortId sorts[ARITY_LIMIT];
    for (unsigned i = 0; i < symbol->arity; i++) {
        SortId declared = LAST(symbol->overloads).arguments[i];
        sorts[i] = arguments_fit && keeps_sorts(plan, declared) ? declared : top_of(plan, declared);
    }
    SortId sort = symbol_sort(signature_in(plan), symbol, sorts);
    learn_ill_sorted(plan, sort, sort_is_error(signature_in(plan), sort));
}

/* Rules. */

/* The sort of a part of the right side, when the rule is applied to a term of that declaration. With RAT's
 * `eq Q - R = Q + - R`, a difference of integers gives an Int, though the right side was read as a Rat. */
static SortId sort_under(const Signature *signature, const Pattern *left, const Overload *overload, const Pattern *part)
{
    if (part->kind == PATTERN_APPLICATION) {
        stack_check();
        SortId sorts[ARITY_LIMIT];
        for (size_t i = 0; i < part->count; i++)
            sorts[i] = sort_under(signature, left, overload, part->arguments[i]);
        return symbol_sort(signature, part->symbol, sorts);
    }
    for (size_t i = 0; part->slot != SLOT_NONE && !symbol_has_theory(left->symbol) && i < left->count; i++)
        if (left->arguments[i]->slot == part->slot && sort_at_most(signature, overload->arguments[i], part->sort))
            return overload->arguments[i];
    return part->sort;
}

static bool raises_sort(const Signature *signature, const Rule *rule)
{
    EACH (overload, rule->left->symbol->overloads) {
        if (!sort_at_most(signature, overload.result, rule->left->sort) ||
            sort_at_most(signature, rule->right->sort, overload.result))
            continue;
        if (!sort_at_most(signature, sort_under(signature, rule->left, &overload, rule->right), overload.result))
            return true;
    }
    return false;
}

bool plan_rules_out(const Plan *plan, const Rule *rule)
{
    return plan->speculations & SPECULATE_NUMERALS && rule->standard && rule->left->symbol->primitive &&
           rule->left->symbol->primitive->role == ROLE_FUNCTION && raises_sort(signature_in(plan), rule);
}

void sorts_survey_rule(Plan *plan, const Rule *rule)
{
    const Signature *signature = signature_in(plan);
    if (rule->left->symbol == plan->program->anywhere) {
        learn_raising(plan, rule->right->sort, true);
        return;
    }
    SortId sort = rule->left->sort;
    /* The right side is joined to what the match leaves over. */
    if (symbol_has_theory(rule->left->symbol))
        sorts_survey_term(plan, rule->left);
    learn_raising(plan, sort, !plan_rules_out(plan, rule) && raises_sort(signature, rule));
    learn_ill_sorted(plan, sort, sort_kind(signature, rule->right->sort) != sort_kind(signature, sort));
}

/* Operators. */

static bool has_one_result(const Symbol *symbol)
{
    EACH (overload, symbol->overloads)
        if (overload.result != symbol->overloads.items[0].result)
            return false;
    return true;
}

static bool sorts_overlap(const Signature *signature, SortId one, SortId other)
{
    const uint64_t *ones = signature->below + one * signature->row_words,
                   *others = signature->below + other * signature->row_words;
    for (size_t word = 0; word < signature->row_words; word++)
        if (ones[word] & others[word])
            return true;
    return false;
}

/* Whether two declarations that may both fit have unrelated results. A term may then change from one to the other. */
static bool lacks_least_sort(const Signature *signature, const Symbol *symbol)
{
    EACH (one, symbol->overloads) {
        EACH (other, symbol->overloads) {
            bool clash = !sort_at_most(signature, one.result, other.result) &&
                         !sort_at_most(signature, other.result, one.result);
            for (unsigned i = 0; clash && !(symbol->theory & THEORY_COMM) && i < symbol->arity; i++)
                clash = sorts_overlap(signature, one.arguments[i], other.arguments[i]);
            if (clash)
                return true;
        }
    }
    return false;
}

/* Whether the operator computes a result that its declarations do not vouch for. */
static bool computes_any_sort(const Symbol *symbol)
{
    EACH (overload, symbol->overloads)
        if (symbol->primitive && !overload.declaration->owner->standard)
            return true;
    return false;
}

static void survey_theory(Plan *plan, const Symbol *symbol)
{
    const Signature *signature = signature_in(plan);
    /* Dropping an identity leaves the other argument, whatever its sort, and even whatever its kind. */
    for (size_t i = 0; symbol->identity_source && !symbol->primitive && i < 2 * symbol->overloads.count; i++) {
        const Overload *overload = &symbol->overloads.items[i / 2];
        SortId other = overload->arguments[i % 2];
        learn_raising(plan, symbol->kind, !sort_at_most(signature, other, overload->result));
        learn_ill_sorted(plan, symbol->kind, sort_kind(signature, other) != symbol->kind);
    }
    if (symbol_grouping_matters(symbol)) {
        SortId top = top_of(plan, symbol->kind);
        learn_raising(plan, symbol->kind, true);
        learn_ill_sorted(plan, symbol->kind,
                         sort_is_error(signature, symbol_sort(signature, symbol, (SortId[]){top, top})));
    }
}

void sorts_survey_operator(Plan *plan, const Operator *callee)
{
    const Symbol *symbol = callee->symbol;
    if (symbol->kind == SORT_UNIVERSAL)
        return;
    if (symbol_has_theory(symbol))
        survey_theory(plan, symbol);
    learn_raising(plan, symbol->kind, computes_any_sort(symbol));
    if (has_one_result(symbol))
        return;
    learn_raising(plan, symbol->kind, lacks_least_sort(signature_in(plan), symbol));
    /* An overloaded operator rises with its arguments, which may be of other kinds. */
    EACH (overload, symbol->overloads)
        for (unsigned i = 0; i < symbol->arity; i++)
            learn_raising(plan, symbol->kind, !keeps_sorts(plan, overload.arguments[i]));
}

/* What the compiler may make of it all. */

bool plan_takes_all(const Plan *plan, SortId sort)
{
    return sort == SORT_UNIVERSAL || (plan->optimised && top_of(plan, sort) == sort &&
                                      !plan->kinds[sort_kind(signature_in(plan), sort)].ill_sorted);
}

bool plan_fits(const Plan *plan, const Symbol *parent, unsigned argument, SortId sort)
{
    const Signature *signature = signature_in(plan);
    SortId kind = sort_kind(signature, sort);
    bool declared = true, same_kind = true;
    EACH (overload, parent->overloads) {
        same_kind &= sort_kind(signature, overload.arguments[argument]) == kind;
        declared &= sort_at_most(signature, overload.arguments[argument], sort) &&
                    (!symbol_has_theory(parent) || sort_at_most(signature, overload.arguments[!argument], sort));
    }
    if (sort == SORT_UNIVERSAL || (same_kind && sort == kind))
        return true;
    if (!plan->optimised || !same_kind)
        return false;
    bool takes_every_term = top_of(plan, kind) == sort;
    bool parent_is_well_sorted = parent->kind && !plan->kinds[parent->kind].ill_sorted;
    return takes_every_term || (declared && parent_is_well_sorted);
}

SortId plan_sort(const Plan *plan, const Symbol *symbol)
{
    bool fixed = plan->optimised && symbol->kind && !plan->kinds[symbol->kind].ill_sorted && has_one_result(symbol);
    return fixed || !symbol->arity ? symbol->overloads.items[0].result : SORT_UNIVERSAL;
}
