#include "tram/command/generate/audit.h"

#include "tram/command/command.h"
#include "tram/command/reduce.h"
#include "tram/command/runtime.h"
#include "tram/dialogue.h"
#include "tram/prove/audit/assumptions.h"
#include "tram/prove/audit/observers.h"

void tram_audit(Tram *tram)
{
    tram->audit->wanted = true;
}

static void end_passage(Tram *tram)
{
    Audit *audit = tram->audit;
    if (audit->opening.source && !audit->is_used)
        report_warning(&tram->host, audit->opening, "this passage reduces nothing, so it proves nothing");
    audit->opening = (Place){0};
}

void audit_before(Tram *tram, const Command *command)
{
    if (!tram->audit->wanted)
        return;
    if (command->kind == COMMAND_CLOSE || command_info(command)->selects)
        end_passage(tram);
    else if (command->kind != COMMAND_DECLARE && command->kind != COMMAND_NOTHING && command->kind != COMMAND_END &&
             command->kind != COMMAND_SET && command->kind != COMMAND_SHOW)
        tram->audit->is_used = true;
}

static bool is_in_passage(const Tram *tram)
{
    return tram->session->passage.open && !tram->session->passage.lasting;
}

/* A base case is often reduced outside any passage. */
static void audit_reduction(Tram *tram, const Command *command)
{
    Audit *audit = tram->audit;
    Selection subject;
    const Pattern *term = read_input(tram, command, &subject);
    if (!term)
        return;
    bool is_case = is_in_passage(tram) && subject.module == tram->session->current.module;
    Module *opened = is_case ? (Module *)tram->session->passage.opened : subject.module;
    Reduced reduced = {opened, subject.module, command->keyword.place, .term = term};
    inductions_add(&audit->inductions, &reduced);
    if (!is_case)
        return;
    audit_assumptions(tram->library, &reduced, &audit->warned);
    const Signature *signature = subject.module->signature;
    if (sorts_related(signature, term->sort, signature->constant_sorts[SYMBOL_TRUE]))
        coverage_add(&audit->coverage, tram->library, &reduced);
}

void audit_after(Tram *tram, const Command *command)
{
    Audit *audit = tram->audit;
    if (!audit->wanted || tram->session->selection_lost)
        return;
    if (command->kind == COMMAND_OPEN && is_in_passage(tram)) {
        audit->opening = command->keyword.place;
        audit->is_used = false;
        map_put(&audit->opened, tram->session->passage.opened, audit);
    } else if (command->kind == COMMAND_REDUCE) {
        audit_reduction(tram, command);
    }
}

/* A module that another imports may be completed there. */
static bool is_imported(const Library *library, const Module *module)
{
    EACH (other, library->defined)
        if (other != module && module_includes(other, module))
            return true;
    return false;
}

static bool conclude(Tram *tram, void *argument)
{
    (void)argument;
    Audit *audit = tram->audit;
    Library *library = tram->library;
    end_passage(tram);
    coverage_check(&audit->coverage, library);
    inductions_check(audit->inductions, library);
    EACH (module, library->defined)
        if (map_get(&audit->opened, module) || !is_imported(library, module))
            audit_observers(library, module, &audit->warned);
    return true;
}

bool tram_conclude_audit(Tram *tram)
{
    return engine_call(tram, conclude, NULL);
}
