/* `reduce`, `rewrite`, `frewrite` and `continue`, and what every command writes around its answer. */
#include "tram/command/event.h"
#include "tram/command/least_sort.h"
#include "tram/command/maude/commands.h"
#include "tram/command/meter.h"
#include "tram/command/span.h"
#include "tram/command/switch.h"
#include "tram/elaborate/library.h"
#include "tram/machine/watch.h"
#include "tram/module/pattern.h"
#include "tram/program/lowering.h"
#include "tram/support/clock.h"
#include "tram/syntax/maude/printer.h"
#include "tram/syntax/reader.h"
#include "tram/theory/value.h"
#include <inttypes.h>

static const char *verb_of(const Command *command)
{
    Name keyword = command->keyword.name;
    if (spells(keyword, "red"))
        return "reduce";
    if (spells(keyword, "rew"))
        return "rewrite";
    return spells(keyword, "frew") ? "frewrite" : keyword;
}

bool begin_echo(Tram *tram, const Command *command, Selection subject)
{
    if (tram->host.quiet || tram->switches->hides_commands)
        return false;
    Text *text = &tram->transcript;
    text_format(text, "%s%s ", subject.module->language->spelling.heading, verb_of(command));
    bool first = command->bounds[0] != SIZE_MAX, second = command->bounds[1] != SIZE_MAX;
    if (command->kind != COMMAND_NORMALISE && (first || second))
        text_format(text, "[%s%s] ", first ? format_string("%zu", command->bounds[0]) : "",
                    second ? format_string(", %zu", command->bounds[1]) : "");
    text_format(text, "in %s : ", subject.title);
    return true;
}

void end_echo(Tram *tram, bool begun)
{
    text_add(&tram->transcript, begun ? " .\n" : "");
    text_flush(&tram->transcript);
    if (tram->host.flush)
        tram->host.flush(tram->host.context);
}

static void echo(Tram *tram, const Command *command, Selection subject, const Pattern *input)
{
    bool begun = begin_echo(tram, command, subject);
    if (begun)
        maude_print_pattern(&tram->transcript, subject.module->signature, input);
    end_echo(tram, begun);
}

void print_rewrites(Tram *tram, uint64_t rewrites, double seconds)
{
    Text *text = &tram->transcript;
    uint64_t milliseconds = (uint64_t)(seconds * 1e3);
    text_format(text, "rewrites: %" PRIu64, rewrites);
    if (!tram->switches->hides_timing)
        text_format(text, " in %" PRIu64 "ms cpu (%" PRIu64 "ms real) (%s rewrites/second)", milliseconds, milliseconds,
                    milliseconds ? format_string("%" PRIu64, (uint64_t)((double)rewrites / seconds)) : "~");
    text_add(text, "\n");
}

static void find_sort(Tram *tram, Module *module, Outcome *outcome)
{
    SortId sort = term_sort(module->signature, term_follow(outcome->result));
    if (may_have_lesser_sort(module, sort)) {
        const Pattern *value = value_export(machine_store(tram->machine), &tram->library->names, outcome->result);
        sort = least_sort(tram->machine, module, value);
        outcome->result = term_of_pattern(value);
    }
    outcome->sort = module->signature->sorts.items[sort].name;
}

Outcome reduce_input(Tram *tram, Selection subject, const Pattern *input, const Pattern *shown)
{
    double start = clock_seconds();
    uint64_t before = machine_rewrites(tram->machine);
    machine_enter(tram->machine, subject.module, MODE_REDUCE);
    watch_next_reduction(tram, subject.module, input);
    Term result = tram->spans->reducer.reduce(tram->spans->reducer.context, tram->machine,
                                              input_lowered(machine_store(tram->machine), input));
    Outcome outcome = {result, machine_rewrites(tram->machine) - before, .seconds = clock_seconds() - start};
    machine_watch(tram->machine, (Watcher){0});
    event_costs(tram);
    if (!result)
        return outcome;
    meter_check_rewrites(tram);
    event_search(tram);
    find_sort(tram, subject.module, &outcome);
    TramEvent event = {
        .module = subject.title, .sort = outcome.sort, .count = outcome.rewrites, .seconds = outcome.seconds};
    event_result(tram, event, shown, outcome.result);
    return outcome;
}

static bool answer(Tram *tram, Selection subject, const Pattern *input, const Pattern *shown)
{
    Outcome outcome = reduce_input(tram, subject, input, shown);
    if (!outcome.result)
        return true;
    if (!tram->host.quiet && !tram->switches->hides_statistics)
        print_rewrites(tram, outcome.rewrites, outcome.seconds);
    text_format(&tram->transcript, "result %s: ", outcome.sort);
    maude_print_term(&tram->transcript, subject.module->signature, outcome.result);
    text_add(&tram->transcript, "\n");
    return true;
}

bool run_normalise(Tram *tram, const Command *command)
{
    Selection subject;
    const Pattern *input = read_input(tram, command, &subject);
    if (!input)
        return false;
    echo(tram, command, subject, input);
    return answer(tram, subject, input, input);
}

const Pattern *pattern_of_bound(size_t bound)
{
    return pattern_of_literal(term_of_small(bound > SMALL_MAX ? -1 : (int64_t)bound));
}

static bool rewrite(Tram *tram, const Command *command, bool echoes)
{
    Selection subject;
    const Pattern *input = read_input(tram, command, &subject);
    if (!input)
        return false;
    if (echoes)
        echo(tram, command, subject, input);
    const Signature *signature = subject.module->signature;
    const Symbol *driver = signature_internal(signature, format_string("*%s*", verb_of(command)));
    const Pattern *arguments[] = {input, pattern_of_bound(command->bounds[0]),
                                  pattern_of_bound(command->bounds[1] == SIZE_MAX ? 1 : command->bounds[1])};
    return answer(tram, subject, pattern_apply(signature, driver, arguments), input);
}

bool run_rewrite(Tram *tram, const Command *command)
{
    if (tram->switches->keeps_rules && tram->session->resumable->follows_rewrite)
        report_warning(&tram->host, command->keyword.place,
                       "'set clear rules off' is ignored: 'counter' and the turns of the rules start afresh here");
    return rewrite(tram, command, true);
}

bool note_resumable(Tram *tram, const Command *command)
{
    const Resumable *before = tram->session->resumable;
    const Module *module = tram->session->current.module;
    bool follows_rewrite = before && before->module == module && before->command.kind == COMMAND_REWRITE;
    tram->session->resumable = NEW(Resumable, *command, module, .follows_rewrite = follows_rewrite);
    return true;
}

bool extend_resumable(Tram *tram, const Command *command)
{
    Resumable *latest = tram->session->resumable;
    bool wants_search = command->kind == COMMAND_SEARCH_GRAPH;
    if (!latest || latest->module != tram->session->current.module ||
        (wants_search && latest->command.kind != COMMAND_SEARCH))
        return report_error(&tram->host, command->keyword.place, "there has been no %s in this module",
                            wants_search ? "search" : "rewrite or search");
    size_t *bound = &latest->command.bounds[0];
    if (!wants_search) {
        latest->shown = *bound;
        *bound = *bound > SMALL_MAX || command->bounds[0] > SMALL_MAX ? SIZE_MAX : *bound + command->bounds[0];
    }
    return true;
}

bool run_continue(Tram *tram, const Command *command)
{
    (void)command;
    Resumable *latest = tram->session->resumable;
    return latest->command.kind == COMMAND_SEARCH ? continue_search(tram, latest)
                                                  : rewrite(tram, &latest->command, false);
}
