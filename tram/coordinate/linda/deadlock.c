/* Explains a deadlock: each template that is waited for, at its place, with the tuples that come nearest to it. */
#include "tram/coordinate/linda/run.h"

#include "tram/theory/theory.h"

#include <stdlib.h>

enum { NEAREST_MOST = 3, TEMPLATES_PER_SITE_MOST = 5 };

typedef struct {
    const TupleEntry *entry;
    unsigned likeness;
} Candidate;

static const ActionSite *site_of(const LindaRun *run, Term action)
{
    return meaning_of(run->program, action)->site;
}

/* The constructor counts most, then each field that agrees, and last the space. */
static unsigned likeness(LindaRun *run, Term action, const TupleEntry *entry)
{
    const ActionSite *site = site_of(run, action);
    Term tuple = entry->held.term;
    const Symbol *top = site_is_whole(site) ? store_symbol(run->store, action_tuple(action)) : site->pattern->symbol;
    unsigned score = term_equal(run->store, action_space(run, action), entry->held.space);
    if (!top || top->id != term_symbol(tuple))
        return score;
    for (unsigned i = 0; !symbol_has_theory(top) && i < top->arity; i++) {
        Term given = template_field(site, action, i);
        score += given && term_equal(run->store, given, term_node(tuple)->arguments[i]) ? 2 : 0;
    }
    return score + 2;
}

/* Ties are broken by the order of terms, so that the report is the same on any number of ranks. */
static bool is_nearer(Store *store, Candidate one, Candidate other)
{
    if (!other.entry)
        return true;
    if (one.likeness != other.likeness)
        return one.likeness > other.likeness;
    return term_compare(store, one.entry->held.term, other.entry->held.term) < 0;
}

static void consider(Store *store, Candidate *nearest, Candidate candidate)
{
    for (size_t i = 0; i < NEAREST_MOST && nearest[i].entry; i++)
        if (term_equal(store, nearest[i].entry->held.term, candidate.entry->held.term) &&
            term_equal(store, nearest[i].entry->held.space, candidate.entry->held.space))
            return;
    for (size_t i = 0; i < NEAREST_MOST && candidate.entry; i++) {
        if (!is_nearer(store, candidate, nearest[i]))
            continue;
        Candidate displaced = nearest[i];
        nearest[i] = candidate;
        candidate = displaced;
    }
}

static const char *nearest_tuples(LindaRun *run, Term action, TupleEntries entries)
{
    Candidate nearest[NEAREST_MOST] = {0};
    EACH (entry, entries)
        consider(run->store, nearest, (Candidate){entry, likeness(run, action, entry)});
    if (!nearest[0].entry)
        return "there are no tuples";
    Text text = {0};
    text_add(&text, nearest[1].entry ? "the nearest tuples are " : "the nearest tuple is ");
    for (size_t i = 0; i < NEAREST_MOST && nearest[i].entry; i++) {
        const Holder *held = &nearest[i].entry->held;
        text_format(&text, "%s%s", i ? ", " : "", show_term(run->program, run->store, held->term));
        if (!term_equal(run->store, held->space, action_space(run, action)))
            text_format(&text, " in %s", show_term(run->program, run->store, held->space));
    }
    return text_string(&text);
}

/* The first process, and then the others by site and by template. */
static int compare_waiters(const void *left, const void *right, void *context)
{
    LindaRun *run = context;
    const Process *one = *(Process *const *)left, *other = *(Process *const *)right;
    int order = ORDER(one->number != PROCESS_FIRST, other->number != PROCESS_FIRST);
    if (!order)
        order = ORDER(site_of(run, process_action(one))->number, site_of(run, process_action(other))->number);
    return order ? order : term_compare(run->store, process_action(one), process_action(other));
}

static const char *who_waits(const Process *first, size_t count)
{
    if (first->number == PROCESS_FIRST)
        return "the first process waits";
    return count == 1 ? "a process waits" : format_string("%zu processes wait", count);
}

/* Of the waiters from `start` up to `end`, which wait at one site. */
static void note_site(LindaRun *run, Process *const *start, Process *const *end, TupleEntries entries)
{
    const TramHost *host = run->program->audience.host;
    const ActionSite *site = site_of(run, process_action(*start));
    Place place = process_text_place(site->origin, site->written);
    for (size_t shown = 0; start < end && shown < TEMPLATES_PER_SITE_MOST; shown++) {
        size_t count = 1;
        while (start + count < end && !compare_waiters(start, start + count, run))
            count++;
        Term action = process_action(*start);
        report_note(host, place, "%s for %s; %s", who_waits(*start, count), show_term(run->program, run->store, action),
                    nearest_tuples(run, action, entries));
        start += count;
    }
    if (start < end)
        report_note(host, place, "%td more %s here", end - start, end - start == 1 ? "waits" : "wait");
}

void report_deadlock(LindaRun *run)
{
    TupleEntries entries = {0};
    Processes waiters = {0};
    TupleShards shards = run_shards(run);
    EACH (shard, shards) {
        shard_list_entries(shard, &entries);
        shard_list_waiters(shard, &waiters);
    }
    const LindaAudience *audience = &run->program->audience;
    report_error(audience->host, audience->place, "deadlock: the first process is waiting, and no other can move");
    if (!waiters.count)
        return;
    qsort_r(waiters.items, waiters.count, sizeof(Process *), compare_waiters, run);
    for (size_t start = 0, end; start < waiters.count; start = end) {
        const ActionSite *site = site_of(run, process_action(waiters.items[start]));
        for (end = start + 1; end < waiters.count && site_of(run, process_action(waiters.items[end])) == site;)
            end++;
        note_site(run, waiters.items + start, waiters.items + end, entries);
    }
}
