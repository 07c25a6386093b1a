#include "tram/command/check.h"

#include "tram/command/command.h"
#include "tram/command/generate/audit.h"
#include "tram/command/session.h"
#include "tram/dialogue.h"
#include "tram/elaborate/library.h"
#include "tram/syntax/statement.h"

void tram_only_check(Tram *tram)
{
    tram->library->checking = true;
}

static bool selects(const Command *command)
{
    bool selects_subject = language_at(command->keyword.place)->selects_subject;
    return command_info(command)->selects || (selects_subject && command->kind == COMMAND_MODULE);
}

static void note_outcome(Tram *tram, const Command *command, bool good)
{
    Name name = command_defined_name(command);
    if (name)
        map_put_number(&tram->library->lost, name, !good);
    if (selects(command))
        tram->session->selection_lost = !good;
    else if (command->kind == COMMAND_CLOSE && !language_at(command->keyword.place)->selects_subject)
        tram->session->selection_lost = false;
}

static bool needs_selection(const Tram *tram, const Command *command)
{
    if (command_info(command)->has_term)
        return !command->subject;
    return command->kind == COMMAND_DECLARE || (command->kind == COMMAND_CLOSE && !tram->session->passage.open);
}

void check_command(Tram *tram, const Command *command, CommandRunner *run)
{
    bool left_out = tram->session->selection_lost && needs_selection(tram, command);
    audit_before(tram, command);
    bool good = left_out || run(tram, command);
    note_outcome(tram, command, good);
    if (good && !left_out)
        audit_after(tram, command);
}

bool check_recover(Tram *tram, Reader *reader, Command *command)
{
    Command wrong = *command;
    if (!reader_recover(reader, command->keyword, &command->module, &(ModuleDraft){0}))
        return false;
    note_outcome(tram, &wrong, false);
    command->kind = tram->session->passage.open && !selects(&wrong) ? COMMAND_DECLARE : COMMAND_NOTHING;
    return true;
}
