#include "tram/command/reduce.h"

#include "tram/command/event.h"
#include "tram/command/last_result.h"
#include "tram/command/meter.h"
#include "tram/command/processes.h"
#include "tram/command/session.h"
#include "tram/command/span.h"
#include "tram/command/switch.h"
#include "tram/command/trace.h"
#include "tram/elaborate/library.h"
#include "tram/stepper/describe.h"
#include "tram/support/clock.h"
#include "tram/syntax/parser.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"
#include "tram/theory/theory.h"

#include <inttypes.h>

/* Chooses the module, and readies the command's phrase and a scope in which to parse it. */
static bool prepare_input(Tram *tram, const Command *command, Selection *subject, Scope *scope, Phrase *phrase)
{
    *phrase = command->term;
    return choose_subject(tram, command, subject) && bind_last_result(tram, *subject, phrase) &&
           library_scope(tram->library, subject->module, scope);
}

const Pattern *read_input(Tram *tram, const Command *command, Selection *subject)
{
    Scope scope;
    Phrase phrase;
    return prepare_input(tram, command, subject, &scope, &phrase) ? parse_term(&scope, &phrase, NULL) : NULL;
}

void print_line(Tram *tram, const Signature *signature, Term term)
{
    if (sort_comes_first(signature)) {
        text_format(&tram->transcript, "%s: ", signature->sorts.items[term_sort(signature, term_follow(term))].name);
        print_styled(&tram->transcript, signature, term, tram->switches->style);
    } else {
        print_sorted(&tram->transcript, signature, term);
    }
    text_add(&tram->transcript, "\n");
}

void show_now(Tram *tram)
{
    text_flush(&tram->transcript);
    if (tram->host.flush)
        tram->host.flush(tram->host.context);
}

void announce(Tram *tram, const char *verb, Selection subject, const Pattern *input)
{
    const Signature *signature = subject.module->signature;
    if (!tram->host.quiet) {
        text_format(&tram->transcript, "%s%s in %s : ", subject.module->language->spelling.heading, verb,
                    subject.title);
        if (sort_comes_first(signature))
            print_styled(&tram->transcript, signature, term_of_pattern(input), tram->switches->style);
        else
            print_sorted(&tram->transcript, signature, term_of_pattern(input));
        text_add(&tram->transcript, "\n");
    }
    show_now(tram);
}

static void diagnose_mildly(void *context, const TramDiagnostic *diagnostic)
{
    const TramHost *host = context;
    TramDiagnostic milder = *diagnostic;
    milder.severity = diagnostic->severity == TRAM_ERROR ? TRAM_WARNING : diagnostic->severity;
    milder.status = TRAM_OK;
    host->diagnose(host->context, &milder);
}

const Pattern *read_mildly(Tram *tram, Selection subject, Phrase phrase)
{
    Scope scope;
    if (!library_scope(tram->library, subject.module, &scope))
        return NULL;
    if ((phrase_count(&phrase, "$$term") || phrase_count(&phrase, "$$subterm")) && last_calculation(tram, subject))
        bind_last_result(tram, subject, &phrase);
    scope.host = &(TramHost){.context = &tram->host, .diagnose = diagnose_mildly};
    return parse_term(&scope, &phrase, NULL);
}

/* That a term has no reading is an answer to `parse`, so the run goes on. */
bool run_parse(Tram *tram, const Command *command)
{
    Selection subject;
    Scope scope;
    Phrase phrase;
    if (!prepare_input(tram, command, &subject, &scope, &phrase))
        return false;
    scope.host = &(TramHost){.context = &tram->host, .diagnose = diagnose_mildly};
    const Pattern *input = parse_term(&scope, &phrase, NULL);
    if (!input)
        return true;
    remember_term(tram, subject, input);
    /* The point of OBJ3's `parse` is to see the grouping. */
    Style style = tram->switches->style;
    tram->switches->style.parentheses = true;
    print_line(tram, subject.module->signature, term_of_pattern(input));
    tram->switches->style = style;
    return true;
}

/* Written without %f, whose decimal point follows the host's locale. */
static void print_seconds(Text *text, double seconds)
{
    uint64_t ticks = (uint64_t)(seconds * 1e4);
    text_format(text, "%" PRIu64 ".%04" PRIu64 " sec", ticks / 10000, ticks % 10000);
}

void print_statistics(Tram *tram, double parsing, double reducing, uint64_t rewrites)
{
    Text *transcript = &tram->transcript;
    text_add(transcript, "(");
    print_seconds(transcript, parsing);
    text_add(transcript, " for parse, ");
    print_seconds(transcript, reducing);
    text_format(transcript, " for %" PRIu64 " rewrites)\n", rewrites);
}

/* OBJ3's `test reduction` goes on after a result that was not expected. */
static bool check_expectation(Tram *tram, Module *module, const Phrase *phrase, Term result)
{
    Scope scope = {&tram->host, &tram->library->names, .module = module};
    const Pattern *expected = parse_term(&scope, phrase, NULL);
    Store *store = machine_store(tram->machine);
    if (expected && !term_equal(store, result, value_as_written(store, expected)))
        report_warning(&tram->host, phrase_place(phrase, 0), "the result is not this expected term");
    return expected;
}

static Mode mode_of(const Command *command)
{
    if (command->kind == COMMAND_EXECUTE)
        return MODE_EXECUTE;
    return command->kind == COMMAND_REDUCE_BEHAVIOURALLY ? MODE_BEHAVIOURAL : MODE_REDUCE;
}

bool note_reduction(Tram *tram, const Command *command)
{
    Selection subject;
    const Pattern *input = read_input(tram, command, &subject);
    if (input)
        remember_reduction(tram, subject, input, mode_of(command));
    return input;
}

/* `command` is NULL if the term is no command's own. */
static Term reduce_or_run(Tram *tram, Module *module, const Pattern *input, Mode mode, Reducer reducer,
                          const Command *command)
{
    if (command && runs_processes(module, mode, input)) {
        const Pattern *answer = run_processes(tram, module, input, command);
        return answer ? value_import(machine_store(tram->machine), answer) : TERM_NONE;
    }
    machine_enter(tram->machine, module, mode);
    trace_next_reduction(tram, module->signature);
    return reducer.reduce(reducer.context, tram->machine, input);
}

static Term show_command(Tram *tram, Selection subject, const Pattern *input, Mode mode, Reducer reducer,
                         double parsing, const Command *command)
{
    static const char *const verbs[] = {
        [MODE_REDUCE] = "reduce", [MODE_EXECUTE] = "execute", [MODE_BEHAVIOURAL] = "behavioural reduce"};
    Text *transcript = &tram->transcript;
    const Signature *signature = subject.module->signature;
    announce(tram, verbs[mode], subject, input);

    double start = clock_seconds();
    uint64_t rewrites = machine_rewrites(tram->machine);
    Term result = reduce_or_run(tram, subject.module, input, mode, reducer, command);
    double reducing = clock_seconds() - start;
    rewrites = machine_rewrites(tram->machine) - rewrites;
    machine_watch(tram->machine, (Watcher){0});
    event_costs(tram);
    if (result == TERM_NONE)
        return result;
    meter_check_rewrites(tram);
    event_search(tram);
    event_result(tram, (TramEvent){.module = subject.title, .count = rewrites, .seconds = reducing}, input, result);
    if (sort_comes_first(signature) && !tram->host.quiet)
        text_format(transcript, "rewrites: %" PRIu64 "\n", rewrites);
    text_add(transcript, sort_comes_first(signature) ? "result " : "");
    print_line(tram, signature, result);
    if (!tram->host.quiet && !sort_comes_first(signature))
        print_statistics(tram, parsing, reducing, rewrites);
    return result;
}

Term show_reduction(Tram *tram, Selection subject, const Pattern *input, Mode mode, Reducer reducer, double parsing)
{
    return show_command(tram, subject, input, mode, reducer, parsing, NULL);
}

bool run_reduction(Tram *tram, const Command *command)
{
    double start = clock_seconds();
    Selection subject;
    const Pattern *input = read_input(tram, command, &subject);
    if (!input)
        return false;
    Mode mode = mode_of(command);
    Term result = show_command(tram, subject, input, mode, tram->spans->reducer, clock_seconds() - start, command);
    /* Another run of the same processes might end in another way. */
    if (result && runs_processes(subject.module, mode, input))
        remember_term(tram, subject, value_export(machine_store(tram->machine), &tram->library->names, result));
    else
        remember_reduction(tram, subject, input, mode);
    return result == TERM_NONE || !command->expected.tokens.count ||
           check_expectation(tram, subject.module, &command->expected, result);
}

static void report_solution(void *context, const Solution *solution)
{
    Tram *tram = context;
    Text *transcript = &tram->transcript;
    const Signature *signature = machine_store(tram->machine)->signature;
    if (tram->events->replaying)
        return;
    event_solution(tram, solution);
    text_format(transcript, "\n** Found [state 0-%zu] ", solution->state);
    print_line(tram, signature, solution->term);
    text_add(transcript, "-- target: ");
    print_term(transcript, signature, solution->target);
    text_add(transcript, "\n    ");
    print_assignments(transcript, signature, solution->assignments, solution->assignment_count);
    text_add(transcript, "\n");
    if (solution->remark) {
        text_add(transcript, "    --> ");
        print_line(tram, signature, solution->remark);
    }
    show_now(tram);
}

static void report_end(void *context, SearchEnd end, size_t bound)
{
    Tram *tram = context;
    Text *transcript = &tram->transcript;
    if (tram->events->replaying)
        return;
    spans_notice_search(tram);
    if (end == SEARCH_FOUND_ENOUGH)
        text_format(transcript, "\n-- found required number of solutions %zu.\n", bound);
    else if (end == SEARCH_REACHED_DEPTH)
        text_format(transcript, "\n-- reached to the specified search depth %zu.\n", bound);
    else
        text_add(transcript, "\n** No more possible transitions.\n");
}

SearchListener search_reporter(Tram *tram)
{
    bool moves = tram->host.events & (TRAM_EVENT_STATE | TRAM_EVENT_TRANSITION);
    return (SearchListener){tram, report_solution, report_end, .moved = moves ? event_move : NULL,
                            .refuted = event_counterexample};
}
