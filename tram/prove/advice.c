#include "tram/prove/advice.h"

#include "tram/machine/watch.h"
#include "tram/prove/terms.h"
#include "tram/syntax/printer.h"

enum { ATOMS_SHOWN = 12, ATOM_LENGTH_MOST = 300 };

static const char *spell_atom(Goal goal, const Pattern *atom)
{
    Text text = {0};
    print_argument(&text, goal.module->signature, term_of_pattern(goal_import(goal, atom)));
    return text_abridged(&text, ATOM_LENGTH_MOST);
}

Spellings spell_atoms(Goal goal, const Proposition *proposition)
{
    Patterns atoms = proposition_atoms(proposition);
    Spellings spellings = {0};
    EACH (atom, atoms)
        PUSH(spellings, spell_atom(goal, atom));
    return spellings;
}

static size_t count_values(Cube cube, bool truth)
{
    size_t count = 0;
    EACH (value, cube)
        count += value.truth == truth;
    return count;
}

/* The atoms that have this truth, each after `prefix`. */
static void print_atoms(Text *text, Cube cube, bool truth, Spellings atoms, const char *prefix, const char *joiner)
{
    size_t count = 0;
    EACH (value, cube)
        if (value.truth == truth)
            text_format(text, "%s%s%s", count++ ? joiner : "", prefix, atoms.items[value.atom]);
}

/* What holds everywhere but on the cube: `p, q, not r` gives `p and q implies r`. */
static void print_clause(Text *text, Cube cube, Spellings atoms)
{
    size_t premises = count_values(cube, true);
    if (premises == cube.count) {
        text_add(text, premises > 1 ? "not (" : "not ");
        print_atoms(text, cube, true, atoms, "", " and ");
        text_add(text, premises > 1 ? ")" : "");
        return;
    }
    print_atoms(text, cube, true, atoms, "", " and ");
    text_add(text, premises ? " implies " : "");
    print_atoms(text, cube, false, atoms, "", " or ");
}

static void print_conjunction(Text *text, Cube cube, Spellings atoms)
{
    EACH (value, cube)
        text_format(text, "%s%s%s", value_index ? " and " : "", value.truth ? "" : "not ", atoms.items[value.atom]);
}

static size_t size_of(Cubes cubes)
{
    size_t size = cubes.count;
    EACH (cube, cubes)
        size += cube.count;
    return size;
}

/* As clauses that must all hold or, if that is shorter, as cases of which one must. */
bool print_proposition(Text *text, Proposition *proposition, Spellings atoms, const char *separator)
{
    Cubes failures = {0}, successes = {0};
    bool has_clauses = proposition_cover(proposition, false, &failures);
    bool has_cases = proposition_cover(proposition, true, &successes);
    if (!has_clauses && !has_cases)
        return false;
    if ((has_clauses && !failures.count) || (has_cases && !successes.count)) {
        text_add(text, has_clauses && !failures.count ? "true" : "false");
        return true;
    }
    bool as_cases = has_cases && (!has_clauses || size_of(successes) < size_of(failures));
    Cubes parts = as_cases ? successes : failures;
    EACH (part, parts) {
        bool enclosed = parts.count > 1 && part.count > 1 && (as_cases || count_values(part, false));
        if (part_index)
            text_format(text, "%s%s ", separator, as_cases ? "or" : "and");
        text_add(text, enclosed ? "(" : "");
        (as_cases ? print_conjunction : print_clause)(text, part, atoms);
        text_add(text, enclosed ? ")" : "");
    }
    return true;
}

void print_cube(Text *text, Cube cube, Spellings atoms)
{
    EACH (value, cube)
        text_format(text, "%s%s = %s", value_index ? ", " : "", atoms.items[value.atom],
                    value.truth ? "true" : "false");
}

/* What to split on. */

typedef struct {
    Goal goal;
    Patterns tests; /* that stayed neither true nor false */
} Blockers;

static void see(void *context, const TraceEvent *event)
{
    Blockers *blockers = context;
    Library *library = blockers->goal.library;
    if (event->kind == TRACE_REFUSAL && event->after != TERM_FALSE && !event->depth)
        PUSH(blockers->tests, value_export(machine_store(library->machine), &library->names, event->after));
}

static void find_choices(const Pattern *term, Patterns *tests)
{
    stack_check();
    if (is_standard(term, "if _ then _ else _ fi"))
        PUSH(*tests, term->arguments[0]);
    else
        for (size_t i = 0; i < term->count; i++)
            find_choices(term->arguments[i], tests);
}

/* To reduce a normal form again tries just those conditions on which it is stuck. */
static Patterns blockers_of(Goal goal, const Pattern *atom)
{
    Machine *machine = goal.library->machine;
    Blockers blockers = {.goal = goal};
    machine_enter(machine, goal.module, MODE_REDUCE);
    machine_clear_memo(machine);
    machine_watch(machine, (Watcher){.context = &blockers, .see = see});
    machine_reduce(machine, goal_import(goal, atom));
    machine_watch(machine, (Watcher){0});
    find_choices(atom, &blockers.tests);
    return blockers.tests;
}

static bool is_among(Goal goal, Patterns terms, const Pattern *term)
{
    EACH (other, terms)
        if (goal_equal(goal, other, term))
            return true;
    return false;
}

static void add_splits(Goal goal, const Pattern *formula, Patterns *seen, Patterns *splits)
{
    stack_check();
    Patterns atoms = {0};
    collect_atoms(formula, &atoms);
    EACH (atom, atoms) {
        if (splits->count > ATOMS_SHOWN || is_among(goal, *seen, atom))
            continue;
        PUSH(*seen, atom);
        Patterns tests = blockers_of(goal, atom);
        if (!tests.count)
            PUSH(*splits, atom);
        EACH (test, tests)
            add_splits(goal, test, seen, splits);
    }
}

Patterns atoms_to_split_on(Goal goal, const Pattern *normal_form)
{
    Patterns splits = {0};
    add_splits(goal, normal_form, &(Patterns){0}, &splits);
    return splits;
}

void print_advice(Text *text, Goal goal, const Pattern *normal_form)
{
    const Pattern *truth = goal_truth(goal, true);
    if (!truth || !sort_at_most(goal.module->signature, normal_form->sort, truth->sort))
        return;
    Proposition *proposition = proposition_of(normal_form);
    Spellings atoms = spell_atoms(goal, proposition);
    if (!atoms.count)
        return;
    Text reading = {0};
    if (print_proposition(&reading, proposition, atoms, "\n  "))
        text_format(text, "it says: %s\n", text_string(&reading));
    Patterns splits = atoms_to_split_on(goal, normal_form);
    EACH (split, splits)
        if (split_index <= ATOMS_SHOWN)
            text_format(text, "%s%s\n", split_index ? "  or on: " : "split on: ",
                        split_index < ATOMS_SHOWN ? spell_atom(goal, split) : "more");
    Cubes failures = {0};
    if (proposition_smallest(proposition, false, 1, &failures) && failures.count && failures.items[0].count) {
        text_add(text, "false if: ");
        print_cube(text, failures.items[0], atoms);
        text_add(text, "\n");
    }
}
