/* `reduce`, `rewrite`, `frewrite` and `continue`, and what every command writes around its answer. */
#include "tram/command/event.h"
#include "tram/command/maude/commands.h"
#include "tram/command/meter.h"
#include "tram/command/span.h"
#include "tram/command/switch.h"
#include "tram/elaborate/library.h"
#include "tram/machine/watch.h"
#include "tram/module/pattern.h"
#include "tram/program/lowering.h"
#include "tram/program/membership.h"
#include "tram/program/program.h"
#include "tram/support/clock.h"
#include "tram/syntax/maude/printer.h"
#include "tram/syntax/reader.h"
#include "tram/theory/value.h"
#include <inttypes.h>

static const char *verb_of(const Command *command)
{
    Name keyword = command->keyword.name;
    return is_one_of(keyword, "red")        ? "reduce"
           : is_one_of(keyword, "rew frew") ? format_string("%srite", keyword)
                                            : keyword;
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

Outcome reduce_input(Tram *tram, Selection subject, const Pattern *input, const Pattern *shown)
{
    double start = clock_seconds();
    uint64_t before = machine_rewrites(tram->machine);
    machine_enter(tram->machine, subject.module, MODE_REDUCE);
    watch_next_reduction(tram, subject.module, input);
    Term result = tram->spans->reducer.reduce(tram->spans->reducer.context, tram->machine,
                                              input_lowered(machine_store(tram->machine), input));
    Outcome outcome = {result, machine_rewrites(tram->machine) - before, clock_seconds() - start};
    machine_watch(tram->machine, (Watcher){0});
    event_costs(tram);
    if (!result)
        return outcome;
    meter_check_rewrites(tram);
    event_result(tram, (TramEvent){.module = subject.title, .count = outcome.rewrites, .seconds = outcome.seconds},
                 shown, result);
    return outcome;
}

/* With memberships, each refined sort below the one that the term holds is asked for. That may move the term. */
static SortId least_sort(Tram *tram, Module *module, Term term)
{
    const Signature *signature = module->signature;
    const Memberships *memberships = program_of(module, MODE_REDUCE)->memberships;
    SortId least = term_sort(signature, term_follow(term));
    const Pattern *value = memberships ? value_export(machine_store(tram->machine), &tram->library->names, term) : NULL;
    for (SortId sort = 1; value && sort < (SortId)signature->sorts.count; sort++)
        if (memberships->refined[sort] && sort != least && sort_at_most(signature, sort, least) &&
            machine_reduce(tram->machine, membership_test(memberships, value, sort)) == TERM_TRUE)
            least = sort;
    return least;
}

static bool answer(Tram *tram, Selection subject, const Pattern *input, const Pattern *shown)
{
    Outcome outcome = reduce_input(tram, subject, input, shown);
    if (!outcome.result)
        return true;
    if (!tram->host.quiet && !tram->switches->hides_statistics)
        print_rewrites(tram, outcome.rewrites, outcome.seconds);
    const Signature *signature = subject.module->signature;
    Text term = {0};
    maude_print_term(&term, signature, outcome.result);
    text_format(&tram->transcript,
                "result %s: ", signature->sorts.items[least_sort(tram, subject.module, outcome.result)].name);
    text_add(&term, "\n");
    text_append(&tram->transcript, term.bytes, term.length);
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
    return rewrite(tram, command, true);
}

bool note_resumable(Tram *tram, const Command *command)
{
    tram->session->resumable = NEW(Resumable, *command, .module = tram->session->current.module);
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
