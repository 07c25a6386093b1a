/* What OBJ3 does around the commands that it shares with CafeOBJ: it keeps another kind of
 * selection, and `openr` and `let` add to a module for good. */
#include "tram/command/state.h"

static void print_heading(Tram *tram, const Command *command)
{
    bool module = command->kind == COMMAND_MODULE;
    Name name = module ? command->module.name.name : command->name.name;
    if (!tram->host.quiet)
        text_format(&tram->transcript, "%s%s %s\n", language_at(command->keyword.place)->spelling.heading,
                    command->keyword.name, name ? name : "");
}

/* The module that has been added to takes the place of its earlier self. */
static bool keep_additions(Tram *tram)
{
    if (!flush_passage(tram))
        return false;
    Module *module = tram->current.module;
    if (module && module->base && module_includes(module, library_find(&tram->library, module->name, module->language)))
        library_enter(&tram->library, module);
    tram->passage.before = tram->current;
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
    if (kind == COMMAND_DECLARE)
        return !looks_back(&command->module) || flush_passage(tram);
    if (tram->passage.lasting && !keep_additions(tram))
        return false;
    /* Another rank may run these, so no term that is being rewritten by hand outlasts them. */
    if (kind == COMMAND_REDUCE || kind == COMMAND_OPEN || kind == COMMAND_CLOSE)
        tram->calculation = (Calculation){0};
    if (kind == COMMAND_MODULE || kind == COMMAND_VIEW)
        print_heading(tram, command);
    if (kind == COMMAND_SELECT && !command->subject)
        command->kind = COMMAND_NOTHING;
    bool selects = kind == COMMAND_REDUCE || kind == COMMAND_PARSE || kind == COMMAND_WHY || kind == COMMAND_START;
    return !selects || !command->subject || tram->passage.open || select_subject(tram, command);
}

/* The module stays selected after the passage, which sees its variables only if it lasts. */
static void adjust_passage(Tram *tram, bool lasting)
{
    Passage *passage = &tram->passage;
    passage->before = (Selection){tram->current.module, .title = tram->current.module->title};
    passage->pending.hides_variables = !lasting;
    if (lasting)
        tram->current = passage->before;
}

bool run_obj3_command(Tram *tram, const Command *read)
{
    Command command = *read;
    if (!prepare(tram, &command) || !run_command_in_section(tram, &command))
        return false;
    if (command.kind == COMMAND_OPEN)
        adjust_passage(tram, command.lasting);
    if (command.kind == COMMAND_MODULE) {
        Module *module = library_find(&tram->library, command.module.name.name, language_at(command.keyword.place));
        *(tram->passage.open ? &tram->passage.before : &tram->current) = (Selection){module, .title = module->title};
    }
    return command.kind != COMMAND_DECLARE || tram->passage.open || keep_additions(tram);
}
