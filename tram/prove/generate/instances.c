/* A lemma is reduced with its variables in it, and the terms of its atoms are laid over the terms of the facts, as the
 * triggers of an SMT solver are (Detlefs, Nelson and Saxe, 2005):
 *
 *     lemma   pc(s,P) = crit implies top(queue(s)) = P
 *     fact    pc(s,q) = crit                              suggests P = q
 *
 * This is guessing, not matching. Any instance of a lemma is true, so a bad guess costs only its reduction. Where an
 * assumption may have rewritten a part of a fact, that part is let pass, and the variables that are still free at the
 * end take each term of their sort in turn. */
#include "tram/prove/generate/instances.h"

#include "tram/prove/split/choice.h"
#include "tram/prove/terms.h"

#include <stdlib.h>

/* For each lemma: partial guesses, the ways to complete one of them, and the instances that are reduced. */
enum { GUESS_LIMIT = 1000, FILLING_LIMIT = 256, INSTANCE_LIMIT = 1500 };

typedef struct {
    const Pattern **values; /* by variable; NULL where it is free */
} Guess;

typedef VECTOR(Guess) Guesses;

typedef struct {
    Workspace *space;
    const Case *given;
    TermSet known; /* the terms of the case */

    /* Of the lemma in hand. */
    const Lemma *lemma;
    Patterns variables, atoms;
} Guesser;

static size_t index_of(const Guesser *guesser, const Pattern *variable)
{
    size_t index = 0;
    while (guesser->variables.items[index] != variable)
        index++;
    return index;
}

static bool fits(const Guesser *guesser, const Pattern *term, const Pattern *variable)
{
    EACH (witness, guesser->lemma->witnesses)
        if (term_contains(term, witness))
            return false;
    return sort_at_most(guesser->space->signature, term->sort, variable->sort);
}

static Guess with_value(const Guesser *guesser, Guess guess, size_t index, const Pattern *value)
{
    guess.values = duplicate(guess.values, guesser->variables.count * sizeof(Pattern *));
    guess.values[index] = value;
    return guess;
}

static bool is_open(const Guesser *guesser, Guess guess, const Pattern *term)
{
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (is_open(guesser, guess, term->arguments[i]))
            return true;
    return term->kind == PATTERN_VARIABLE && !guess.values[index_of(guesser, term)];
}

static const Pattern *instance_of(const Guesser *guesser, Guess guess, const Pattern *term)
{
    Map values = {0};
    EACH (variable, guesser->variables)
        if (guess.values[variable_index])
            map_put(&values, variable, guess.values[variable_index]);
    return workspace_replace(guesser->space, term, &values);
}

/* Laying a trigger over a term. */

static void overlay(const Guesser *guesser, Guess guess, const Pattern *trigger, const Pattern *term, Guesses *found);

static void overlay_arguments(const Guesser *guesser, Guess guess, const Pattern *trigger,
                              const Pattern *const *arguments, Guesses *found)
{
    Guesses partial = {0};
    PUSH(partial, guess);
    for (size_t i = 0; i < trigger->count; i++) {
        Guesses longer = {0};
        EACH (shorter, partial)
            overlay(guesser, shorter, trigger->arguments[i], arguments[i], &longer);
        partial = longer;
    }
    EACH (whole, partial)
        if (found->count < GUESS_LIMIT)
            PUSH(*found, whole);
}

/* Both are grouped to the right, so a variable on the left may take several elements. */
static void overlay_regrouped(const Guesser *guesser, Guess guess, const Pattern *trigger, const Pattern *term,
                              Guesses *found)
{
    Patterns taken = {0};
    PUSH(taken, term->arguments[0]);
    for (const Pattern *rest = term->arguments[1]; rest->symbol == term->symbol; rest = rest->arguments[1]) {
        const Pattern *front = rest->arguments[0];
        for (size_t i = taken.count; i-- > 0;)
            front = workspace_apply(guesser->space, term->symbol, (const Pattern *[]){taken.items[i], front});
        overlay_arguments(guesser, guess, trigger, (const Pattern *[]){front, rest->arguments[1]}, found);
        PUSH(taken, rest->arguments[0]);
    }
}

static void overlay(const Guesser *guesser, Guess guess, const Pattern *trigger, const Pattern *term, Guesses *found)
{
    stack_check();
    if (trigger->kind == PATTERN_VARIABLE) {
        size_t index = index_of(guesser, trigger);
        if (guess.values[index] == term)
            PUSH(*found, guess);
        else if (!guess.values[index] && fits(guesser, term, trigger))
            PUSH(*found, with_value(guesser, guess, index, term));
    } else if (!has_variable(trigger)) {
        if (trigger == term)
            PUSH(*found, guess);
    } else if (trigger->symbol == term->symbol) {
        overlay_arguments(guesser, guess, trigger, term->arguments, found);
        if (term->symbol->theory & THEORY_COMM)
            overlay_arguments(guesser, guess, trigger, (const Pattern *[]){term->arguments[1], term->arguments[0]},
                              found);
        if (term->symbol->theory & THEORY_ASSOC && trigger->arguments[0]->kind == PATTERN_VARIABLE)
            overlay_regrouped(guesser, guess, trigger, term, found);
    } else if (!is_constructed(trigger) ||
               (!is_constructed(term) && sort_at_most(guesser->space->signature, term->sort, trigger->sort))) {
        if (sorts_related(guesser->space->signature, term->sort, trigger->sort))
            PUSH(*found, guess);
    }
}

/* Guesses. */

static void add_triggers(const Guesser *guesser, const Pattern *term, bool outermost, TermSet *triggers)
{
    if (term->kind != PATTERN_APPLICATION || !has_variable(term))
        return;
    bool is_equality = term->symbol == guesser->space->equality;
    if (!is_equality && (outermost || !is_constructed(term)))
        term_set_add(triggers, term);
    for (size_t i = 0; i < term->count; i++)
        add_triggers(guesser, term->arguments[i], is_equality, triggers);
}

typedef struct {
    Guesses list;
    Names keys;
    Map seen;
} GuessSet;

static void keep_guess(const Guesser *guesser, GuessSet *set, Guess guess)
{
    Name key = name_of_bytes(&set->keys, (const char *)guess.values, guesser->variables.count * sizeof(Pattern *));
    if (set->list.count >= GUESS_LIMIT || map_get(&set->seen, key))
        return;
    map_put(&set->seen, key, key);
    PUSH(set->list, guess);
}

static void extend_by_trigger(const Guesser *guesser, GuessSet *set, const Pattern *trigger)
{
    for (size_t i = set->list.count; i-- > 0;) {
        Guess guess = set->list.items[i];
        if (!is_open(guesser, guess, trigger))
            continue;
        Guesses found = {0};
        EACH (term, guesser->known.list)
            if (term->symbol == trigger->symbol)
                overlay(guesser, guess, trigger, term, &found);
        EACH (longer, found)
            keep_guess(guesser, set, longer);
    }
}

/* Once `m(s,T) = X` has its T, the value of the left side suggests an X. */
static void extend_by_equality(const Guesser *guesser, GuessSet *set, const Pattern *side, const Pattern *other)
{
    for (size_t i = set->list.count; i-- > 0;) {
        Guess guess = set->list.items[i];
        if (is_open(guesser, guess, side) || !is_open(guesser, guess, other))
            continue;
        const Pattern *value = instance_of(guesser, guess, side);
        if (value->count)
            value = workspace_reduce(guesser->space, guesser->given->goal, value);
        Guesses found = {0};
        overlay(guesser, guess, other, value, &found);
        EACH (longer, found)
            keep_guess(guesser, set, longer);
    }
}

/* The largest first, since it binds the most. */
static void sort_triggers(Patterns triggers)
{
    for (size_t i = 1; i < triggers.count; i++) {
        for (size_t j = i; j > 0 && term_size(triggers.items[j - 1]) < term_size(triggers.items[j]); j--) {
            const Pattern *moved = triggers.items[j];
            triggers.items[j] = triggers.items[j - 1];
            triggers.items[j - 1] = moved;
        }
    }
}

static Guesses guesses_for(const Guesser *guesser)
{
    GuessSet set = {0};
    keep_guess(guesser, &set, (Guess){.values = NEW_ARRAY(const Pattern *, guesser->variables.count + 1)});
    TermSet triggers = {0};
    EACH (atom, guesser->atoms)
        add_triggers(guesser, atom, true, &triggers);
    sort_triggers(triggers.list);
    EACH (trigger, triggers.list)
        extend_by_trigger(guesser, &set, trigger);
    EACH (atom, guesser->atoms)
        for (int side = 0; atom->symbol == guesser->space->equality && side < 2; side++)
            extend_by_equality(guesser, &set, atom->arguments[side], atom->arguments[1 - side]);
    return set.list;
}

/* Instances. */

/* Something to be sorted by its cost, and otherwise to keep its place. */
typedef struct {
    size_t cost, place;
    Guess guess;
    Premise premise;
} Ranked;

typedef VECTOR(Ranked) Ranking;

static int compare_ranked(const void *left, const void *right)
{
    const Ranked *one = left, *other = right;
    return one->cost != other->cost ? ORDER(one->cost, other->cost) : ORDER(one->place, other->place);
}

static void sort_ranking(Ranking ranking)
{
    if (ranking.count)
        qsort(ranking.items, ranking.count, sizeof(Ranked), compare_ranked);
}

/* The terms that each variable may take. One that has dropped out of the lemma's normal form needs only one. */
static Patterns *choices_for(const Guesser *guesser)
{
    Patterns *choices = NEW_ARRAY(Patterns, guesser->variables.count + 1);
    EACH (variable, guesser->variables) {
        bool matters = false;
        EACH (atom, guesser->atoms)
            matters |= term_contains(atom, variable);
        EACH (term, guesser->known.list)
            if (fits(guesser, term, variable) && (matters || !choices[variable_index].count))
                PUSH(choices[variable_index], term);
    }
    return choices;
}

/* Adds the instances of the lemma in hand, at a cost that grows with how blind the guess is. */
static void add_instances(const Guesser *guesser, Ranking *instances)
{
    const Patterns *choices = choices_for(guesser);
    Guesses guesses = guesses_for(guesser);
    Ranking ranking = {0};
    EACH (guess, guesses) {
        size_t ways = 1;
        for (size_t i = 0; i < guesser->variables.count && ways <= FILLING_LIMIT; i++)
            ways *= guess.values[i] ? 1 : choices[i].count;
        if (ways && ways <= FILLING_LIMIT)
            PUSH(ranking, (Ranked){ways, guess_index, .guess = guess});
    }
    sort_ranking(ranking);
    TermSet made = {0};
    EACH (ranked, ranking) {
        for (size_t way = 0; way < ranked.cost && made.list.count < INSTANCE_LIMIT; way++) {
            Guess guess = ranked.guess;
            for (size_t i = 0, rest = way; i < guesser->variables.count; i++) {
                if (ranked.guess.values[i])
                    continue;
                guess = with_value(guesser, guess, i, choices[i].items[rest % choices[i].count]);
                rest /= choices[i].count;
            }
            const Pattern *instance = instance_of(guesser, guess, guesser->lemma->formula);
            if (term_set_add(&made, instance))
                PUSH(*instances, (Ranked){ranked.cost, instances->count, .premise = {instance, guesser->lemma}});
        }
    }
}

/* What is left of an instance tells more the fewer atoms it has, and the fewer terms that the case has not met. */
static size_t cost_of_rest(const Guesser *guesser, const Pattern *rest)
{
    enum { PER_ATOM = 2 };
    Patterns atoms = atoms_under(rest);
    TermSet parts = {0};
    EACH (atom, atoms)
        term_set_add_all(&parts, atom);
    size_t cost = PER_ATOM * atoms.count;
    EACH (part, parts.list)
        cost += !map_get(&guesser->known.members, part);
    return cost;
}

static TermSet terms_of_case(Workspace *space, const Case *given, Patterns terms)
{
    TermSet known = {0};
    EACH (fact, given->facts) {
        /* A constant on the left is only another name for the right side. */
        if (!goal_is_unknown(space->goal, fact->left))
            term_set_add_all(&known, fact->left);
        term_set_add_all(&known, fact->right);
    }
    EACH (term, terms) {
        bool replaced = false;
        EACH (fact, given->facts)
            replaced |= fact->left == term;
        if (!replaced)
            term_set_add_all(&known, term);
    }
    return known;
}

Premises find_instances(Workspace *space, const Case *given, Lemmas lemmas, Patterns terms, bool *refutes)
{
    Guesser guesser = {space, given, .known = terms_of_case(space, given, terms)};
    Ranking instances = {0};
    EACH (lemma, lemmas) {
        const Pattern *normal = workspace_reduce(space, given->goal, lemma->formula);
        guesser.lemma = lemma;
        guesser.atoms = atoms_under(normal);
        guesser.variables = (Patterns){0};
        collect_variables(lemma->formula, &guesser.variables);
        if (normal != space->truth)
            add_instances(&guesser, &instances);
    }
    sort_ranking(instances);

    Premises found = {0};
    Ranking open = {0};
    TermSet rests = {0};
    *refutes = false;
    EACH (instance, instances) {
        const Pattern *rest = workspace_reduce(space, given->goal, instance.premise.formula);
        if (rest == space->falsehood) {
            *refutes = true;
            PUSH(found, instance.premise);
            return found;
        }
        if (rest != space->truth && term_set_add(&rests, rest))
            PUSH(open, (Ranked){cost_of_rest(&guesser, rest), instance_index, .premise = instance.premise});
    }
    sort_ranking(open);
    EACH (instance, open)
        PUSH(found, instance.premise);
    return found;
}
