/* What a run shows of itself: the trace, the events for `--stats` and `--timeline`, and why it has failed. */
#include "tram/coordinate/linda/run.h"

#include "tram/machine/state.h"
#include "tram/support/clock.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SPELLS_MOST = 100000, /* on each rank; a viewer is slow to open more */
    CROWD_LEAST = 1000    /* fewer processes are not what fills the memory */
};

static const char *shown(const LindaRun *run, Term term)
{
    return show_term(run->program, run->store, term);
}

/* The trace. */

static Text *begin_line(LindaRun *run, const Process *process)
{
    Text *trace = run->program->audience.trace;
    text_format(trace, "[%" PRIu64 "] process %" PRIu64 ": ", ++run->traced, process->number);
    return trace;
}

static const char *outcome(const LindaRun *run, Verb verb, Term answer)
{
    if (verb == VERB_OUT)
        return "";
    if (!answer)
        return " waits";
    if (answer == run->stop)
        return " finds none";
    if (verb == VERB_EVAL)
        return format_string(" starts process %" PRId64, term_small(answer));
    if (verb_collects(verb))
        return format_string(" %s %" PRId64, verb_removes(verb) ? "moves" : "copies", term_small(answer));
    if (verb == VERB_NEW)
        return format_string(" makes %s", shown(run, answer));
    return format_string(" %s %s", verb_removes(verb) ? "takes" : "reads", shown(run, answer));
}

void trace_action(LindaRun *run, const Process *process, Term action, Term answer)
{
    text_format(begin_line(run, process), "%s%s\n", shown(run, action),
                outcome(run, meaning_of(run->program, action)->verb, answer));
}

void trace_ending(LindaRun *run, const Process *process, Term value)
{
    text_format(begin_line(run, process), "ends as %s\n", shown(run, value));
}

/* Events. */

void timeline_add(LindaRun *run, const Process *process, double start, int32_t site)
{
    if (run->spells.count < SPELLS_MOST)
        PUSH(run->spells, (Spell){process->number, start, clock_seconds(), site, .rank = run->rank});
}

static void tell(const LindaRun *run, TramEvent event, Place place)
{
    if (place.source) {
        Location location = place_locate(place);
        event.file = place.source->path;
        event.line = location.line;
        event.column = location.column;
    }
    const TramHost *host = run->program->audience.host;
    host->observe(host->context, &event);
}

static void tell_of_partitions(const LindaRun *run)
{
    EACH (partition, run->program->partitions) {
        const Tally *tally = &run->tallies[partition->number];
        TramEvent event = {TRAM_EVENT_PARTITION,      .subject = partition->name, .sort = partition->structure,
                           .count = tally->actions,   .tuples = tally->most,      .lookups = tally->lookups,
                           .touched = tally->touched, .moves = tally->moves};
        if (tally->actions)
            tell(run, event, run->program->audience.place);
    }
}

static void tell_of_spells(const LindaRun *run)
{
    const Lowered *program = run->program;
    Place *places = NEW_ARRAY(Place, program->sites.count + 1);
    const char **actions = NEW_ARRAY(const char *, program->sites.count + 1);
    EACH (spell, run->spells) {
        TramEvent event = {TRAM_EVENT_PROCESS, .state = spell.process, .origin = (size_t)spell.rank,
                           .start = spell.start, .seconds = spell.end - spell.start};
        if (spell.site != SPELL_WORK && !actions[spell.site]) {
            const ActionSite *site = program->sites.items[spell.site];
            places[spell.site] = process_text_place(site->origin, site->written);
            actions[spell.site] = show_pattern(program, site->written);
        }
        event.subject = spell.site == SPELL_WORK ? NULL : actions[spell.site];
        tell(run, event, spell.site == SPELL_WORK ? program->audience.place : places[spell.site]);
    }
}

void report_events(LindaRun *run)
{
    if (run->is_counted)
        tell_of_partitions(run);
    if (run->is_timed)
        tell_of_spells(run);
}

/* Failures. */

static void report_stuck_part(LindaRun *run, Term term, Term part, const char *wanted)
{
    const LindaAudience *audience = &run->program->audience;
    report_error(audience->host, audience->place, "a process is stuck at %s: %s is not %s", shown(run, term),
                 shown(run, part), wanted);
}

static void report_stuck_whole(LindaRun *run, Term term)
{
    const LindaAudience *audience = &run->program->audience;
    report_error(audience->host, audience->place,
                 "a process is stuck at %s, which is not 'A ; P', a tuple, 'stop' or 'halt'", shown(run, term));
    if (meaning_of(run->program, term)->verb >= VERB_OUT)
        report_note(audience->host, audience->place, "an action needs a process after it, as in '%s ; stop'",
                    shown(run, term));
    else if (run->program->matches_sequences)
        report_note(audience->host, audience->place, "an equation cannot match 'A ; P' where A binds a variable");
}

void report_stuck(LindaRun *run, Term term)
{
    Verb verb = meaning_of(run->program, term)->verb;
    if (verb != VERB_THEN && verb != VERB_HALT) {
        report_stuck_whole(run, term);
        return;
    }
    Term first = term_node(term)->arguments[0];
    if (verb == VERB_HALT)
        report_stuck_part(run, term, first, "a tuple");
    else if (meaning_of(run->program, first)->verb == VERB_OUT)
        report_stuck_part(run, term, action_tuple(first), "a tuple");
    else
        report_stuck_part(run, term, first, "an action");
}

void find_largest_partition(LindaRun *run)
{
    EACH (partition, run->program->partitions) {
        if (run->tallies[partition->number].size <= run->largest.size)
            continue;
        run->largest.partition = partition->number;
        run->largest.size = run->tallies[partition->number].size;
    }
}

void remark_on_largest_partition(LindaRun *run)
{
    Machine *machine = run->machine;
    size_t ready = run->turns.light.count + run->turns.heavy.count;
    if (ready > run->largest.size && ready > CROWD_LEAST)
        (void)snprintf(machine->remark, sizeof machine->remark, " (%zu processes were ready to move)", ready);
    else if (run->largest.size)
        (void)snprintf(machine->remark, sizeof machine->remark,
                       " (the largest partition, '%.80s', held %" PRIu64 " tuple%s%s)",
                       run->program->partitions.items[run->largest.partition]->name, run->largest.size,
                       run->largest.size == 1 ? "" : "s", run->network ? " on one rank" : "");
}
