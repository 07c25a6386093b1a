#include "tram/command/command.h"

#include "tram/command/citp/citp.h"
#include "tram/command/explore/apply.h"
#include "tram/command/explore/inspect.h"
#include "tram/command/explore/match.h"
#include "tram/command/explore/why.h"
#include "tram/command/file.h"
#include "tram/command/generate/generate.h"
#include "tram/command/hocl/run.h"
#include "tram/command/maude/commands.h"
#include "tram/command/meter.h"
#include "tram/command/reduce.h"
#include "tram/command/session.h"
#include "tram/command/show.h"
#include "tram/command/switch.h"
#include "tram/elaborate/library.h"
#include "tram/machine/machine.h"

#include <assert.h>

static bool do_nothing(Tram *tram, const Command *command)
{
    (void)tram, (void)command;
    return true;
}

static bool run_clean_memo(Tram *tram, const Command *command)
{
    (void)command;
    machine_clear_memo(tram->machine);
    return true;
}

static bool check_term(Tram *tram, const Command *command)
{
    return read_input(tram, command, &(Selection){0});
}

#define REDUCTION                                                                                                      \
    {                                                                                                                  \
        .run = run_reduction, .check = note_reduction, .remember = note_reduction, .audience = AUDIENCE_PARTICIPANTS,  \
        .begins_span = true, .has_term = true, .ends_calculation = true                                                \
    }

#define IN_ITS_OWN_SPAN .audience = AUDIENCE_PARTICIPANTS, .begins_span = true

static const CommandInfo commands[COMMAND_KIND_COUNT] = {
    [COMMAND_END] = {.run = do_nothing},
    [COMMAND_QUIT] = {.run = run_quit},
    [COMMAND_NOTHING] = {.run = do_nothing},
    [COMMAND_MODULE] = {.run = run_module, .defines = true},
    [COMMAND_DECLARE] = {.run = run_declaration, .audience = AUDIENCE_PASSAGE},
    [COMMAND_VIEW] = {.run = run_view, .defines = true},
    [COMMAND_SELECT] = {.run = run_select, .selects = true},
    [COMMAND_OPEN] = {.run = run_open, .begins_span = true, .selects = true, .ends_calculation = true},
    [COMMAND_CLOSE] = {.run = run_close, .ends_calculation = true},
    [COMMAND_REDUCE] = REDUCTION,
    [COMMAND_EXECUTE] = REDUCTION,
    [COMMAND_REDUCE_BEHAVIOURALLY] = REDUCTION,
    [COMMAND_PARSE] = {.run = run_parse, .remember = run_parse, .audience = AUDIENCE_PARTICIPANTS, .has_term = true},
    [COMMAND_WHY] = {.run = run_why, .check = check_term, .audience = AUDIENCE_OWNER, .has_term = true},
    [COMMAND_START] = {.run = run_start, .check = check_term, .audience = AUDIENCE_OWNER, .has_term = true},
    [COMMAND_APPLY] = {.run = run_apply, .check = do_nothing, .audience = AUDIENCE_OWNER},
    [COMMAND_SET_TERM] = {.run = run_set_term,
                          .remember = run_set_term,
                          .audience = AUDIENCE_PARTICIPANTS,
                          .has_term = true},
    [COMMAND_STEP] = {.run = run_step, .check = do_nothing, .audience = AUDIENCE_PASSAGE},
    [COMMAND_MATCH] = {.run = run_match, .check = do_nothing, .audience = AUDIENCE_OWNER},
    [COMMAND_INSPECT] = {.run = run_inspection, .check = do_nothing, .audience = AUDIENCE_PASSAGE},
    [COMMAND_INPUT] = {.run = run_input, .runs_file = true},
    [COMMAND_REQUIRE] = {.run = run_require, .runs_file = true},
    [COMMAND_PROVIDE] = {.run = run_provide},
    [COMMAND_CHANGE_DIRECTORY] = {.run = run_change_directory},
    [COMMAND_SHOW] = {.run = run_show, .check = do_nothing, .audience = AUDIENCE_OWNER},
    [COMMAND_SET] = {.run = run_set},
    [COMMAND_CLEAN_MEMO] = {.run = run_clean_memo},
    [COMMAND_RESET] = {.run = run_reset},
    [COMMAND_USE] = {.run = run_use, .runs_file = true},
    [COMMAND_REACT] = {.run = run_element,
                       .check = check_element,
                       .audience = AUDIENCE_PARTICIPANTS,
                       .begins_span = true},
    [COMMAND_NORMALISE] = {.run = run_normalise, .check = check_term, IN_ITS_OWN_SPAN, .has_term = true},
    [COMMAND_REWRITE] =
        {.run = run_rewrite, .check = check_term, .prepare = note_resumable, IN_ITS_OWN_SPAN, .has_term = true},
    [COMMAND_SEARCH] =
        {.run = run_search, .check = check_problem, .prepare = note_resumable, IN_ITS_OWN_SPAN, .has_term = true},
    [COMMAND_SEARCH_GRAPH] = {.run = run_search_graph,
                              .check = do_nothing,
                              .prepare = extend_resumable,
                              IN_ITS_OWN_SPAN},
    [COMMAND_CONTINUE] = {.run = run_continue, .check = do_nothing, .prepare = extend_resumable, IN_ITS_OWN_SPAN},
    [COMMAND_MATCHERS] = {.run = run_matchers, .check = check_problem, .audience = AUDIENCE_OWNER, .has_term = true},
    [COMMAND_DISPLAY] = {.run = run_display, .check = do_nothing, .audience = AUDIENCE_OWNER},
    [COMMAND_SWITCH] = {.run = run_switch},
    [COMMAND_READ] = {.run = run_read, .runs_file = true},
    [COMMAND_CITP] = {.run = run_citp, .check = check_citp},
    [COMMAND_LOAD] = {.run = run_load, .runs_file = true},
    [COMMAND_GENERATE] = {.run = run_generation, .check = check_generation},
    [COMMAND_SET_OUTPUT] = {.run = run_set_output},
    [COMMAND_SAVE_PROOF] = {.run = run_save_proof, .check = do_nothing},
};

const CommandInfo *command_info(const Command *command)
{
    assert(commands[command->kind].run);
    return &commands[command->kind];
}

Name command_defined_name(const Command *command)
{
    if (!command_info(command)->defines)
        return NULL;
    return command->module.name.name ? command->module.name.name : command->name.name;
}

bool run_command(Tram *tram, const Command *command)
{
    const CommandInfo *info = command_info(command);
    CommandRunner *run = tram->library->checking && info->check ? info->check : info->run;
    if (!info->runs_file)
        meter_start(tram);
    bool good = run(tram, command);
    meter_stop(tram);
    return good;
}
