#include "tram/command/explore/inspect.h"

#include "tram/command/citp/citp.h"
#include "tram/command/last_result.h"
#include "tram/command/reduce.h"
#include "tram/command/span.h"
#include "tram/prove/advice.h"
#include "tram/prove/terms.h"
#include "tram/syntax/parser.h"
#include "tram/syntax/reader.h"

#include <stdlib.h>

enum { SOLUTIONS_SHOWN = 64 };

/* Only the input is kept, as with `$$term`, so a rank that shows nothing reduces nothing. */
typedef struct Inspection {
    Module *module;
    const Pattern *term;
} Inspection;

/* A passage has one of its own, since other ranks may leave the passage out. */
static const Inspection **latest_inspection(Tram *tram)
{
    Session *session = tram->session;
    return session->passage.open ? &session->passage.inspection : &session->inspection;
}

/* A keyword with a colon means a goal of the proof. NULL, after a report, if the term has no reading. */
static const Inspection *read_inspection(Tram *tram, const Command *command, bool *good)
{
    Selection subject = {0};
    if (command->keyword.name[0] == ':') {
        const Subgoal *subgoal = citp_subgoal(tram, command->keyword, command->name);
        *good = subgoal;
        subject.module = subgoal ? subgoal->goal.module : NULL;
    } else if (!command->subject && !tram->session->current.module) {
        report_warning(&tram->host, command->keyword.place, "skipping this '%s': no module is selected",
                       command->keyword.name);
    } else {
        *good = choose_subject(tram, command, &subject);
    }
    const Pattern *term = *good && subject.module ? read_mildly(tram, subject, command->term) : NULL;
    return term ? NEW(Inspection, subject.module, term) : NULL;
}

static void print_formula(Text *text, Proposition *proposition, Spellings atoms, const char *separator)
{
    if (!print_proposition(text, proposition, atoms, separator))
        text_add(text, "too long to show with 'and' and 'or'");
    text_add(text, "\n");
}

static void print_solutions(Text *text, Proposition *proposition, Spellings names, Words options)
{
    bool all = false;
    size_t most_values = SIZE_MAX, shown = 0;
    EACH (option, options) {
        all |= spells(option.name, "all");
        if (strtoul(option.name, NULL, 10))
            most_values = strtoul(option.name, NULL, 10);
    }
    Cubes cubes = {0};
    if (all ? !proposition_cover(proposition, true, &cubes)
            : !proposition_smallest(proposition, true, SOLUTIONS_SHOWN + 1, &cubes)) {
        text_add(text, "it has too many solutions to list\n");
        return;
    }
    EACH (cube, cubes) {
        if (cube.count > most_values)
            continue;
        text_add(text, ++shown > SOLUTIONS_SHOWN ? "and more" : cube.count ? "true if: " : "always true");
        print_cube(text, shown > SOLUTIONS_SHOWN ? (Cube){0} : cube, names);
        text_add(text, "\n");
    }
    if (!shown)
        text_add(text, cubes.count ? "no assignment of so few atoms makes it true\n" : "no assignment makes it true\n");
}

static void show_inspection(Tram *tram, const Command *command, const Inspection *inspection)
{
    Text *text = &tram->transcript;
    Goal goal = goal_of(tram->library, inspection->module);
    const Pattern *normal_form = goal_reduce(goal, inspection->term), *truth = goal_truth(goal, true);
    if (!truth || !sorts_related(goal.module->signature, normal_form->sort, truth->sort)) {
        report_warning(&tram->host, command->keyword.place, "skipping this '%s': the term is not Bool",
                       command->keyword.name);
        return;
    }
    Proposition *proposition = proposition_of(normal_form);
    Spellings atoms = spell_atoms(goal, proposition), names = {0};
    if (strstr(command->keyword.name, "bgrind")) {
        print_formula(text, proposition, atoms, "\n  ");
        return;
    }
    for (size_t number = 1; number <= atoms.count; number++)
        PUSH(names, format_string("P%zu", number));
    if (strstr(command->keyword.name, "bresolve"))
        print_solutions(text, proposition, names, command->words);
    else
        print_formula(text, proposition, names, command->words.count ? "\n  " : " ");
    EACH (atom, atoms)
        text_format(text, "  %s is %s\n", names.items[atom_index], atom);
}

bool run_inspection(Tram *tram, const Command *command)
{
    bool good = true, has_term = command->term.tokens.count;
    const Inspection *inspection = has_term ? read_inspection(tram, command, &good) : *latest_inspection(tram);
    if (strstr(command->keyword.name, "binspect"))
        *latest_inspection(tram) = inspection;
    if (!inspection && !has_term)
        report_warning(&tram->host, command->keyword.place, "skipping this '%s': no term has been given to 'binspect'",
                       command->keyword.name);
    if (inspection && tram->spans->hooks.action == SECTION_RUN && signature_of(inspection->module, &tram->host))
        show_inspection(tram, command, inspection);
    return good;
}
