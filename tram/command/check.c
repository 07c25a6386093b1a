/* Checking: reads and builds everything, reduces nothing, and goes on after each error.
 *
 * Invariant: what follows from an error is not reported. A module or view that could not be built is lost, and so
 * is whatever uses it. While the selection is lost, the commands that need one are left out. */
#include "tram/command/state.h"
#include "tram/dialogue.h"
#include "tram/syntax/statement.h"

void tram_only_check(Tram *tram)
{
    tram->library.checking = true;
}

static bool has_term(CommandKind kind)
{
    return kind == COMMAND_REDUCE || kind == COMMAND_EXECUTE || kind == COMMAND_REDUCE_BEHAVIOURALLY ||
           kind == COMMAND_WHY || kind == COMMAND_START;
}

static bool selects(const Command *command)
{
    return command->kind == COMMAND_OPEN || command->kind == COMMAND_SELECT ||
           (command->kind == COMMAND_MODULE && language_at(command->keyword.place)->selects_subject);
}

static void note_outcome(Tram *tram, const Command *command, bool good)
{
    Name name = command->kind == COMMAND_MODULE ? command->module.name.name
                : command->kind == COMMAND_VIEW ? command->name.name
                                                : NULL;
    if (name)
        map_put_number(&tram->library.lost, name, !good);
    if (selects(command))
        tram->selection_lost = !good;
    else if (command->kind == COMMAND_CLOSE && !language_at(command->keyword.place)->selects_subject)
        tram->selection_lost = false;
}

bool is_query(const Command *command)
{
    return has_term(command->kind) || command->kind == COMMAND_SHOW || command->kind == COMMAND_APPLY;
}

bool check_query(Tram *tram, const Command *command)
{
    return !has_term(command->kind) || note_reduction(tram, command);
}

void check_command(Tram *tram, const Command *command, CommandRunner *run)
{
    CommandKind kind = command->kind;
    bool needs_selection = kind == COMMAND_DECLARE ||
                           ((has_term(kind) || kind == COMMAND_PARSE) && !command->subject) ||
                           (kind == COMMAND_CLOSE && !tram->passage.open);
    note_outcome(tram, command, (tram->selection_lost && needs_selection) || run(tram, command));
}

bool check_recover(Tram *tram, Reader *reader, Command *command)
{
    Command wrong = *command;
    if (!reader_recover(reader, command->keyword, &command->module, &(ModuleDraft){0}))
        return false;
    note_outcome(tram, &wrong, false);
    command->kind = tram->passage.open && !selects(&wrong) ? COMMAND_DECLARE : COMMAND_NOTHING;
    return true;
}
