#include "tram/prove/generate/score.h"

#include "tram/prove/terms.h"
#include "tram/syntax/printer.h"

#include <ctype.h>

static void write_term(Text *text, const Workspace *space, const Pattern *term)
{
    print_term(text, space->signature, term_of_pattern(term));
}

static const char *sort_name(const Workspace *space, const Pattern *term)
{
    return space->signature->sorts.items[term->sort].name;
}

static void write_assumptions(Text *text, const Workspace *space, Facts facts)
{
    EACH (fact, facts) {
        if (!fact->atom)
            continue;
        text_add(text, "  ");
        print_axiom(text, space->signature, fact->equation);
        text_add(text, " .\n");
    }
}

static bool mentions(const Leaf *leaf, const Pattern *constant)
{
    bool found = false;
    EACH (fact, leaf->facts)
        found |= term_contains(fact->left, constant) || term_contains(fact->right, constant);
    EACH (premise, leaf->premises)
        found |= term_contains(premise.formula, constant);
    return found;
}

static void write_comment(Text *text, const Score *score, const Leaf *leaf, size_t number)
{
    text_format(text, "-- %s, case %zu", score->heading, number);
    if (leaf->rest != score->problem->space->truth)
        text_add(text, ": OPEN");
    EACH (premise, leaf->premises) {
        if (!premise.lemma)
            text_add(text, "; an assumption stands as a premise");
        else if (premise.lemma->number == LEMMA_WITNESS)
            text_add(text, "; the denied premise has another witness");
        else if (premise.lemma->number == LEMMA_HYPOTHESIS)
            text_add(text, "; by the hypothesis again");
        else
            text_format(text, "; by %s", score->request->lemmas.items[premise.lemma->number].name);
    }
    text_add(text, "\n");
}

void write_score(Text *text, const Score *score, const Analysis *analysis)
{
    Workspace *space = score->problem->space;
    EACH (leaf, analysis->leaves) {
        write_comment(text, score, &leaf, leaf_index + 1);
        text_format(text, "open %s .\n", score->request->title);
        EACH (constant, score->constants)
            if (constant_index < score->own_constants || mentions(&leaf, constant))
                text_format(text, "  op %s : -> %s .\n", constant->symbol->notation->name, sort_name(space, constant));
        write_assumptions(text, space, leaf.facts);
        text_add(text, "  red ");
        write_term(text, space, under_premises(space, leaf.premises, score->problem->claim));
        text_add(text, " .\nclose\n\n");
    }
}

/* The closing lemma says that the case never arises, or that its goal holds after all. */

/* A fact that only replaces a constant says nothing, since the constant occurs nowhere else. */
static Patterns conditions_of(Workspace *space, const Leaf *leaf)
{
    Patterns conditions = {0};
    EACH (fact, leaf->facts)
        if (fact->atom && !(goal_is_unknown(space->goal, fact->left) && fact->left != fact->atom))
            PUSH(conditions, fact->truth ? fact->atom : fact_formula(space, fact));
    EACH (premise, leaf->premises)
        PUSH(conditions, premise.formula);
    return conditions;
}

/* `S` for `s'`, unless another has that name. */
static Name variable_name(Workspace *space, const Pattern *constant, Map *taken)
{
    const char *name = constant->symbol->notation->name;
    name += name[0] == '?';
    Text upper = {0};
    for (size_t i = 0; i < strcspn(name, "'"); i++)
        text_format(&upper, "%c", isascii(name[i]) ? toupper(name[i]) : name[i]);
    Names *names = &space->goal.library->names;
    while (!upper.length || map_get(taken, name_of(names, text_string(&upper))))
        text_add(&upper, upper.length ? "'" : "X");
    Name chosen = name_of(names, text_string(&upper));
    map_put(taken, chosen, chosen);
    return chosen;
}

/* Writes the lemma's left side. Its variables are made as constants, so that the right side prints without sorts. */
static Goal write_lemma_head(Text *text, const Score *score, TermSet mentioned, Map *variables)
{
    Workspace *space = score->problem->space;
    Patterns constants = {0};
    VECTOR(Variable) wanted = {0};
    Map taken = {0};
    EACH (constant, score->constants) {
        if (map_get(&mentioned.members, constant)) {
            PUSH(constants, constant);
            PUSH(wanted, (Variable){variable_name(space, constant, &taken), constant->declaration->result});
        }
    }
    const Pattern **made = NEW_ARRAY(const Pattern *, wanted.count + 1);
    Goal goal = goal_with_constants(space->goal, wanted.items, wanted.count, made);
    text_add(text, "  eq lemma");
    EACH (constant, constants) {
        map_put(variables, constant, made[constant_index]);
        text_format(text, "%s%s:%s", constant_index ? ", " : "(", made[constant_index]->symbol->notation->name,
                    sort_name(space, constant));
    }
    text_add(text, constants.count ? ") = " : " = ");
    return goal;
}

static void write_generally(Text *text, Workspace *space, Goal goal, const Pattern *term, const Map *variables)
{
    text_add(text, "(");
    print_term(text, goal.module->signature, term_of_pattern(workspace_replace(space, term, variables)));
    text_add(text, ")");
}

static void write_closing_lemma(Text *text, const Score *score, const Leaf *leaf)
{
    Workspace *space = score->problem->space;
    Patterns conditions = conditions_of(space, leaf);
    bool is_false = leaf->rest == space->falsehood;
    if (is_false && !conditions.count) {
        text_add(text, "  -- No lemma could close it.\n");
        return;
    }
    TermSet mentioned = {0};
    term_set_add_all(&mentioned, leaf->rest);
    EACH (condition, conditions)
        term_set_add_all(&mentioned, condition);
    text_add(text, "  -- This lemma would close it:\n");
    Map variables = {0};
    Goal goal = write_lemma_head(text, score, mentioned, &variables);
    if (is_false && conditions.count == 1 && is_standard(conditions.items[0], "not _")) {
        write_generally(text, space, goal, conditions.items[0]->arguments[0], &variables);
        text_add(text, " .\n");
        return;
    }
    text_add(text, is_false ? "not (" : "(");
    EACH (condition, conditions) {
        text_add(text, condition_index ? " and " : "");
        write_generally(text, space, goal, condition, &variables);
    }
    if (!is_false) {
        text_add(text, conditions.count ? " implies " : "");
        write_generally(text, space, goal, leaf->rest, &variables);
    }
    text_add(text, ") .\n");
}

void write_open_cases(Text *text, const Score *score, const Analysis *analysis)
{
    Workspace *space = score->problem->space;
    EACH (leaf, analysis->leaves) {
        if (leaf.rest == space->truth)
            continue;
        text_format(text, "** Open: %s, case %zu\n", score->heading, leaf_index + 1);
        write_assumptions(text, space, leaf.facts);
        text_add(text, "  -- ");
        write_term(text, space, score->problem->claim);
        if (leaf.rest == under_premises(space, leaf.premises, score->problem->claim) && space->endless) {
            text_add(text, " does not seem to terminate.\n");
            continue;
        }
        if (map_get(&space->outlines, leaf.rest)) {
            text_add(text, " reduces to a formula that is too wide to show.\n");
            continue;
        }
        text_add(text, " reduces to ");
        write_term(text, space, leaf.rest);
        text_add(text, "\n");
        write_closing_lemma(text, score, &leaf);
    }
}
