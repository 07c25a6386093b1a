#include "tram/command/auto_select.h"

#include "tram/command/command.h"
#include "tram/command/explore/apply.h"
#include "tram/command/session.h"
#include "tram/command/span.h"
#include "tram/elaborate/library.h"

static void print_heading(Tram *tram, const Command *command)
{
    Name name = command_defined_name(command);
    if (!tram->host.quiet && !language_at(command->keyword.place)->spelling.defines_silently)
        text_format(&tram->transcript, "%s%s %s\n", language_at(command->keyword.place)->spelling.heading,
                    command->keyword.name, name ? name : "");
}

/* The module that has been added to takes the place of its earlier self. */
static bool keep_additions(Tram *tram)
{
    if (!flush_passage(tram))
        return false;
    Module *module = tram->session->current.module;
    if (module && module->base && module_includes(module, library_find(tram->library, module->name, module->language)))
        library_enter(tram->library, module);
    tram->session->passage.before = tram->session->current;
    return true;
}

/* `red in M :` selects M. Every rank must do so, though only one reduces. */
static bool select_subject(Tram *tram, Command *command)
{
    if (!run_command(tram, &(Command){COMMAND_SELECT, command->keyword, .subject = command->subject}))
        return false;
    command->subject = NULL;
    return true;
}

/* An argument of an import, and the value of a `let`, may refer to what is still pending. */
static bool looks_back(const ModuleDraft *draft)
{
    return draft->imports.count || (draft->operators.count && !LAST(draft->operators).result.name);
}

static bool prepare(Tram *tram, Command *command)
{
    CommandKind kind = command->kind;
    const CommandInfo *info = command_info(command);
    if (kind == COMMAND_DECLARE)
        return !looks_back(&command->module) || flush_passage(tram);
    if (tram->session->passage.lasting && !keep_additions(tram))
        return false;
    /* Another rank may run these, so no term that is being rewritten by hand outlasts them. */
    if (info->ends_calculation)
        *tram->calculation = (Calculation){0};
    if (info->defines)
        print_heading(tram, command);
    if (kind == COMMAND_SELECT && !command->subject)
        command->kind = COMMAND_NOTHING;
    return !info->has_term || !command->subject || tram->session->passage.open || select_subject(tram, command);
}

/* The module stays selected after the passage, which sees its variables only if it lasts. */
static void adjust_passage(Tram *tram, bool lasting)
{
    Passage *passage = &tram->session->passage;
    passage->before = (Selection){tram->session->current.module, .title = tram->session->current.module->title};
    passage->pending.hides_variables = !lasting;
    if (lasting)
        tram->session->current = passage->before;
}

bool run_command_and_select(Tram *tram, const Command *command)
{
    Command adjusted = *command;
    CommandRunner *own_preparation = command_info(command)->prepare;
    if (!prepare(tram, &adjusted) || (own_preparation && !own_preparation(tram, &adjusted)) ||
        !run_command_in_section(tram, &adjusted))
        return false;
    if (adjusted.kind == COMMAND_OPEN)
        adjust_passage(tram, adjusted.lasting);
    if (adjusted.kind == COMMAND_MODULE) {
        Module *module = library_find(tram->library, adjusted.module.name.name, language_at(adjusted.keyword.place));
        *outer_selection(tram) = (Selection){module, .title = module->title};
    }
    return adjusted.kind != COMMAND_DECLARE || tram->session->passage.open || keep_additions(tram);
}
