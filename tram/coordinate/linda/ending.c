/* Finds that no process on any rank can move, and closes the run.
 *
 * The leader asks every rank for the number of notes that it has sent and received, and each answers once it has no
 * work. One such wave proves nothing: a rank that has answered may be woken by a note, and send another that is counted
 * as received. But if two waves in a row give the same balanced counts, then nothing happened between them, and nothing
 * was on its way. This is the four-counter method of F. Mattern, "Algorithms for Distributed Termination Detection",
 * Distributed Computing 2, 1987. A busy rank holds a wave up, so there are few while there is work. */
#include "tram/coordinate/linda/network.h"

/* A wave takes the leader about this long for each member. Unless the end seems near, it waits for as long a silence.
 */
#define WAVE_SECONDS 1e-6

static void ask_all(LindaRun *run, Note note)
{
    Network *network = run->network;
    network->unanswered = network->exchange->count - 1;
    for (Member member = MEMBER_LEADER + 1; member < network->exchange->count; member++)
        post(run, member, note, TERM_NONE);
}

static bool lead_waves(LindaRun *run)
{
    Network *network = run->network;
    if (network->unanswered)
        return false;
    bool is_balanced = false;
    if (network->wave_is_out) {
        Counts wave = {network->wave.sent + network->counts.sent, network->wave.received + network->counts.received};
        is_balanced = wave.sent == wave.received;
        if (is_balanced && network->was_balanced && wave.sent == network->last_sent) {
            run->ending = ENDING_QUIET;
            return true;
        }
        network->wave_is_out = false;
        network->was_balanced = is_balanced;
        network->last_sent = wave.sent;
    }
    bool is_near_end = is_balanced || run->answer->term;
    if (!is_near_end && !network_stays_silent(run, WAVE_SECONDS * network->exchange->count))
        return true;
    network->wave = (Counts){0};
    network->wave_is_out = true;
    ask_all(run, (Note){.kind = NOTE_WAVE});
    return !network->unanswered;
}

bool ending_detect(LindaRun *run)
{
    Network *network = run->network;
    if (network->exchange->self == MEMBER_LEADER)
        return lead_waves(run);
    if (network->owes_counts)
        post(run, MEMBER_LEADER, (Note){NOTE_COUNTS, .counts = network->counts}, TERM_NONE);
    network->owes_counts = false;
    return false;
}

void ending_take_counts(LindaRun *run, const Note *note)
{
    Network *network = run->network;
    if (network->is_closing)
        return;
    network->wave.sent += note->counts.sent;
    network->wave.received += note->counts.received;
    network->unanswered--;
}

/* Closing. */

void ending_close(LindaRun *run, bool recalls_shards)
{
    Network *network = run->network;
    network->is_closing = true;
    network->unanswered = 0;
    if (recalls_shards || run->is_counted || run->is_timed)
        ask_all(run, (Note){NOTE_CLOSE, .recalls = recalls_shards});
    /* Shards that are recalled are no part of what the leader held during the run. */
    network->totals = duplicate(run->tallies, run->program->partitions.count * sizeof(Tally));
    while (network->unanswered) {
        network_flush(run);
        if (!network_receive(run))
            exchange_wait(network->exchange);
    }
    run->tallies = network->totals;
    exchange_close(network->exchange);
}

void ending_take_close(LindaRun *run, const Note *note)
{
    run->network->is_closing = true;
    TupleShards shards = note->recalls ? run_shards(run) : (TupleShards){0};
    EACH (shard, shards)
        if (shard->owner == run->network->exchange->self)
            placement_move(run, shard, MEMBER_LEADER);
    Text totals = {0};
    text_append(&totals, run->tallies, run->program->partitions.count * sizeof(Tally));
    if (run->spells.count)
        text_append(&totals, run->spells.items, run->spells.count * sizeof(Spell));
    post_bytes(run, MEMBER_LEADER, (Note){.kind = NOTE_TOTALS}, totals.bytes, totals.length);
    network_flush(run);
    run->ending = ENDING_QUIET;
}

void ending_take_totals(LindaRun *run, const void *bytes, size_t length)
{
    const Tally *tally = bytes;
    for (size_t i = 0; i < run->program->partitions.count; i++, tally++) {
        Tally *total = &run->network->totals[i];
        total->actions += tally->actions;
        total->lookups += tally->lookups;
        total->touched += tally->touched;
        total->moves += tally->moves;
        total->most = tally->most > total->most ? tally->most : total->most;
    }
    for (const Spell *spell = (const Spell *)tally; (const char *)spell < (const char *)bytes + length; spell++)
        PUSH(run->spells, *spell);
    run->network->unanswered--;
}

/* Running out of memory. */

void ending_report_full(LindaRun *run)
{
    find_largest_partition(run);
    Note note = {NOTE_FULL, .largest = run->largest};
    exchange_send(run->network->exchange, MEMBER_LEADER, &note, sizeof note);
}

void ending_take_full(LindaRun *run, const Note *note)
{
    /* That member will send no totals. */
    if (run->network->is_closing)
        run->network->unanswered--;
    if (run->ending)
        return;
    run->ending = ENDING_FULL;
    run->largest = note->largest;
}
