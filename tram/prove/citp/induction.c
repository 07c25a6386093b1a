/* A case picks a constructor for each variable. For `p(X, Y)` over 0 and s, the cases are
 *
 *     p(0, 0)                  the base, which holds every case that is made of constants
 *     p(0, s y)                given p(0, y)
 *     p(s x, 0)                given p(x, 0)
 *     p(s x, s y)              given p(x, y), p(s x, y) and p(x, s y)
 *
 * Each hypothesis is the sentence on smaller arguments, so the induction is well founded. See Gaina, Zhang, Chiba and
 * Arimoto, "Constructor-based inductive theorem prover" (2013). */
#include "tram/prove/citp/induction.h"

#include "tram/prove/citp/constructors.h"
#include "tram/prove/citp/sentence.h"
#include "tram/prove/values.h"

#include <assert.h>

typedef struct {
    Proof *proof;
    Subgoal *subgoal;
    const char *tactic;
    Axioms sentences;
    Patterns variables;
    Patterns *tops;  /* by variable: its constructors */
    size_t *choices; /* by variable: the one that the current case takes */
} Induction;

static const Pattern *find_variable(Axiom sentence, Word word)
{
    Patterns variables = variables_of(sentence);
    EACH (variable, variables)
        if (names_variable(word.name, variable->variable))
            return variable;
    return NULL;
}

static bool is_in_every_sentence(Axioms sentences, const Pattern *variable)
{
    EACH (sentence, sentences)
        if (!is_listed_variable(variables_of(sentence), variable))
            return false;
    return true;
}

bool induction_variables(const Subgoal *subgoal, Words names, Patterns *variables)
{
    EACH (name, names) {
        const Pattern *variable = find_variable(subgoal->sentences.items[0], name);
        if (!variable || !is_in_every_sentence(subgoal->sentences, variable))
            return report_error(subgoal->goal.library->host, name.place,
                                "'%s' is not a variable of every sentence of goal %s", name.name,
                                subgoal_name(subgoal));
        collect_variables(variable, variables);
    }
    return true;
}

static bool has_constant(Patterns tops)
{
    EACH (top, tops)
        if (!top->count)
            return true;
    return false;
}

/* The terms below `value` of which the sentences may be assumed. CafeOBJ also assumes them of a constant `X#Sort` that
 * is no argument at all. That is sound only if the constant can stand for a base, so only then is it done here. */
static Patterns smaller_terms(Subgoal *child, const Variable *variable, Patterns tops, const Pattern *top,
                              const Pattern *value)
{
    Patterns smaller = {0};
    for (size_t i = 0; i < top->count; i++)
        if (top->declaration->arguments[i] == variable->sort)
            PUSH(smaller, value->arguments[i]);
    if (smaller.count || !top->count)
        return smaller;
    const char *name = format_string("%s#%s", variable->name, variable->sort->name);
    const Pattern *constant;
    Variable unrelated = {name_of(&child->goal.library->names, name), variable->sort};
    child->goal = goal_with_constants(child->goal, &unrelated, 1, &constant);
    if (has_constant(tops))
        PUSH(smaller, constant);
    return smaller;
}

static void add_instances(const Induction *induction, Goal goal, Patterns values, Axioms *instances)
{
    EACH (sentence, induction->sentences)
        PUSH(*instances,
             substitute_axiom(goal.module->signature, sentence, (Substitution){induction->variables, values}));
}

static Patterns chosen(const Patterns *options, const size_t *choices, size_t count)
{
    Patterns picked = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(picked, options[i].items[choices[i]]);
    return picked;
}

static Subgoal *step_of(const Induction *induction, Patterns tops)
{
    Subgoal *child = subgoal_case(induction->subgoal, induction->tactic);
    size_t count = tops.count;
    Patterns *options = NEW_ARRAY(Patterns, count), values = {0};
    EACH (top, tops) {
        const Variable *variable = induction->variables.items[top_index]->variable;
        PUSH(values, fresh_application(&child->goal, top, variable->name, ""));
        options[top_index] = smaller_terms(child, variable, induction->tops[top_index], top, LAST(values));
        PUSH(options[top_index], LAST(values));
    }
    /* The last choice is the step itself. */
    Axioms hypotheses = {0};
    size_t *choices = NEW_ARRAY(size_t, count);
    for (Patterns mixture = chosen(options, choices, count); next_choice(options, choices, count);
         mixture = chosen(options, choices, count))
        add_instances(induction, child->goal, mixture, &hypotheses);
    for (size_t i = hypotheses.count; i-- > 0;)
        assume(induction->proof, child, hypotheses.items[i]);
    child->sentences = (Axioms){0};
    add_instances(induction, child->goal, values, &child->sentences);
    return child;
}

static bool is_base(Patterns tops)
{
    EACH (top, tops)
        if (top->count)
            return false;
    return true;
}

/* The order of the children, and of the base's sentences, is CafeOBJ's. */
static Subgoals cases_of(const Induction *induction)
{
    size_t count = induction->variables.count;
    VECTOR(Patterns) bases = {0};
    Subgoals steps = {0}, children = {0};
    do {
        Patterns tops = chosen(induction->tops, induction->choices, count);
        if (is_base(tops))
            PUSH(bases, tops);
        else
            PUSH(steps, step_of(induction, tops));
    } while (next_choice(induction->tops, induction->choices, count));

    Subgoal *base = subgoal_case(induction->subgoal, induction->tactic);
    base->sentences = (Axioms){0};
    EACH (sentence, induction->sentences)
        for (size_t i = bases.count; i-- > 0;)
            PUSH(base->sentences, substitute_axiom(base->goal.module->signature, sentence,
                                                   (Substitution){induction->variables, bases.items[i]}));
    if (bases.count)
        PUSH(children, base);
    for (size_t i = 0; i < steps.count; i++)
        PUSH(children, steps.items[bases.count ? i : steps.count - 1 - i]);
    return children;
}

static bool lacks_any(Patterns tops, Patterns constructors)
{
    EACH (constructor, constructors) {
        bool found = false;
        EACH (top, tops)
            found |= top->kind == PATTERN_APPLICATION && top->declaration == constructor->declaration;
        if (!found)
            return true;
    }
    return !constructors.count;
}

/* `scheme` has the bases and steps that the user named, for all the variables. It is empty for SI. */
static bool find_tops(const Induction *induction, Patterns scheme, Trusts *trusts)
{
    Goal goal = induction->subgoal->goal;
    const Signature *signature = goal.module->signature;
    Place place = induction->proof->place;
    EACH (variable, induction->variables) {
        const Sort *sort = variable->variable->sort;
        Patterns constructors = constructor_tops(goal, sort), *tops = &induction->tops[variable_index];
        EACH (top, scheme)
            if (sort_at_most(signature, goal_import(goal, top)->sort, signature_sort(signature, sort)))
                PUSH(*tops, top);
        if (!scheme.count)
            *tops = in_chosen_order(induction->proof, constructors);
        if (!tops->count)
            return report_error(goal.library->host, place, "there is no induction on %s: its sort %s has no %s",
                                variable->variable->name, sort->name,
                                scheme.count ? "base or step here" : "'constr' operator");
        const char *trust = lacks_any(*tops, constructors)
                                ? format_string("that these bases and steps give every value of %s", sort->name)
                                : gap_in_constructors(goal, sort);
        PUSH(*trusts, (Trust){place, trust});
    }
    return true;
}

static bool induct(Proof *proof, Subgoal *subgoal, const Tactic *tactic, Patterns variables)
{
    Subgoal *reduced = subgoal_case(subgoal, tactic->name);
    if (proof->switches.spoiler)
        reduce_sentences(proof, reduced);
    Induction induction = {proof,
                           subgoal,
                           tactic->name,
                           reduced->sentences,
                           variables,
                           .tops = NEW_ARRAY(Patterns, variables.count),
                           .choices = NEW_ARRAY(size_t, variables.count)};
    if (!find_tops(&induction, tactic->terms, &reduced->trusts))
        return false;
    Subgoals children = cases_of(&induction);
    assert(children.count);
    EACH (trust, reduced->trusts)
        subgoal_trust(children.items[0], trust);
    EACH (child, children)
        child->induction_variables = (Patterns){0};
    subgoal_split(subgoal, children);
    return true;
}

bool tactic_induction(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    Patterns variables = subgoal->induction_variables;
    EACH (variable, variables)
        if (!is_in_every_sentence(subgoal->sentences, variable))
            return true;
    return !variables.count || induct(proof, subgoal, tactic, variables);
}

static bool split_by_scheme(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    Patterns variables = {0};
    return induction_variables(subgoal, tactic->draft->words, &variables) && induct(proof, subgoal, tactic, variables);
}

bool prepare_scheme(const Subgoal *subgoal, Tactic *tactic)
{
    const CitpDraft *draft = tactic->draft;
    const TramHost *host = subgoal->goal.library->host;
    tactic->run = split_by_scheme;
    if (!draft->words.count || !draft->terms.count)
        return report_error(host, draft->keyword.place, "this induction needs a variable, and a base or a step");
    EACH (phrase, draft->terms) {
        const Pattern *top = subgoal_parse_term(subgoal, &phrase, NULL);
        if (!top)
            return false;
        if (top->kind == PATTERN_VARIABLE)
            return report_error(host, phrase_place(&phrase, 0), "a base or a step must have an operator on top");
        PUSH(tactic->terms, top);
    }
    return true;
}
