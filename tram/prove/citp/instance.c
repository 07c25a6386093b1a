#include "tram/prove/citp/instance.h"

#include "tram/program/hazard.h"
#include "tram/prove/citp/sentence.h"

static const Axiom *labelled_in(const Module *module, Name label)
{
    EACH (axiom, module->axioms)
        if (axiom_has_label(axiom, label))
            return axiom;
    return NULL;
}

/* An equation that rewrites is part of the specification. But a default has its exceptions, and a variable that the
 * left side lacks is one for which a search or a `:=` chooses the value. */
static bool holds_of_every_instance(const Proof *proof, const Axiom *axiom)
{
    Patterns on_left = {0};
    collect_variables(axiom->left, &on_left);
    bool chooses = has_test(axiom->right) && variables_of(*axiom).count > on_left.count;
    return axiom->executable && !chooses && !map_get(&proof->hazards->defaults, axiom);
}

bool find_lemma(const Proof *proof, const Subgoal *subgoal, const Clause *clause, Axiom *lemma, Trust *trust)
{
    Goal goal = subgoal->goal;
    if (clause->phrase.tokens.count) {
        Axioms written = {0};
        if (!subgoal_parse_axioms(subgoal, (Clauses){(Clause *)clause, 1, 1}, &written))
            return false;
        *lemma = written.items[0];
        *trust = (Trust){lemma->place, format_string("the lemma %s .", spell_axiom(goal, *lemma))};
        return true;
    }
    for (size_t i = goal.module->closure.count; i-- > 0;) {
        const Module *member = goal.module->closure.items[i];
        const Axiom *axiom = labelled_in(member, clause->name.name);
        if (!axiom)
            continue;
        if (axiom->otherwise || axiom->unit)
            return report_error(goal.library->host, clause->name.place,
                                "'%s' is no lemma: with 'owise' or ':m-...', not every instance holds", axiom->label);
        *lemma = *axiom;
        /* An assumption has been accounted for. */
        if (member != goal.module && !holds_of_every_instance(proof, axiom))
            *trust = (Trust){axiom->place, format_string("the lemma %s .", spell_axiom(goal, *axiom))};
        return true;
    }
    return report_error(goal.library->host, clause->name.place, "goal %s has no axiom labelled '%s'",
                        subgoal_name(subgoal), clause->name.name);
}

static bool bind_given(const Proof *proof, Subgoal *subgoal, Patterns variables, Given given, Substitution *values)
{
    Goal goal = subgoal->goal;
    const Signature *signature = goal.module->signature;
    EACH (variable, variables) {
        if (!names_variable(given.variable.name, variable->variable))
            continue;
        const Sort *sort = variable->variable->sort;
        const Pattern *written = subgoal_parse_term(subgoal, &given.value, sort);
        if (!written)
            return false;
        const Pattern *value = proof->switches.leaves_values ? written : goal_reduce(goal, written);
        if (!sort_at_most(signature, written->sort, signature_sort(signature, sort)) &&
            !sort_at_most(signature, value->sort, signature_sort(signature, sort)))
            subgoal_trust(subgoal, (Trust){given.variable.place, format_string("that %s is of sort %s",
                                                                               spell_term(goal, value), sort->name)});
        substitution_bind(values, variable, value);
        return true;
    }
    report_warning(goal.library->host, given.variable.place, "skipping '%s': the lemma has no such variable",
                   given.variable.name);
    return true;
}

/* Any instance of a lemma holds, so the reduction of the values needs no trust. */
static bool instantiate(const Proof *proof, Subgoal *subgoal, const Tactic *tactic, Axiom *instance)
{
    Axiom lemma = tactic->axioms.items[0];
    Patterns variables = variables_of(lemma);
    Substitution values = {0};
    EACH (given, tactic->draft->givens)
        if (!bind_given(proof, subgoal, variables, given, &values))
            return false;
    subgoal_trust(subgoal, tactic->trust);
    *instance = substitute_axiom(subgoal->goal.module->signature, lemma, values);
    return true;
}

/* Only `as` labels the instance, so that the lemma's own label goes on meaning the lemma. */
static bool assume_instance(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    Axiom instance;
    if (!instantiate(proof, subgoal, tactic, &instance))
        return false;
    instance.label = tactic->draft->name.name;
    instance.other_labels = NULL;
    if (!proof->switches.leaves_left_side)
        instance.left = reduce_for(proof, subgoal->goal, instance.left, subgoal);
    assume(proof, subgoal, instance);
    return true;
}

static bool add_premise(Proof *proof, Subgoal *subgoal, const Tactic *tactic)
{
    Goal goal = subgoal->goal;
    Axiom instance;
    if (!needs_connectives(goal, proof->place, tactic) || !instantiate(proof, subgoal, tactic, &instance))
        return false;
    Axioms sentences = {0};
    EACH (sentence, subgoal->sentences) {
        if (sentence.transition || instance.transition || instance.behavioural)
            return report_error(goal.library->host, proof->place, "':imp' works on plain equations only");
        const Pattern *sides[] = {formula_of(goal, instance),
                                  formula_of(goal, (Axiom){.left = sentence.left, .right = sentence.right})};
        sentence.left = goal_apply(goal, "_ implies _", sides);
        sentence.right = goal_truth(goal, true);
        PUSH(sentences, sentence);
    }
    subgoal->sentences = sentences;
    return true;
}

bool prepare_instance(const Proof *proof, const Subgoal *subgoal, Tactic *tactic)
{
    const Clause *clause = tactic->draft->axioms.items;
    Axiom lemma;
    tactic->run = tactic->draft->kind == CITP_IMPLY ? add_premise : assume_instance;
    if (!find_lemma(proof, subgoal, clause, &lemma, &tactic->trust))
        return false;
    PUSH(tactic->axioms, lemma);
    return true;
}
