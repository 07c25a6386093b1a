/* Carries notes between ranks. All that is posted to one rank between two heartbeats travels as one parcel. */
#include "tram/coordinate/linda/network.h"

#include "tram/support/clock.h"

/* A busy rank answers a request within about this long. */
#define ANSWER_SECONDS 30e-6

enum {
    QUIET_POLL_STEPS = 6000, /* after a look that found no parcel, a heartbeat is left out */
    PARCELS_PER_FLUSH = 4,   /* answers are not held back while a long queue of requests is served */
    MUSTER_STEPS = 1 << 20   /* between two looks for ranks that have become free */
};

void network_open(LindaRun *run, Exchange *exchange)
{
    if (exchange->self == MEMBER_LEADER)
        exchange_admit(exchange, run->tuning.admission);
    run->network = NEW(Network, exchange, .homes = exchange->self == MEMBER_LEADER ? exchange->count : 0);
    run->network->district = run->network->homes;
    run->network->replicas = NEW_ARRAY(TupleShard *, run->program->partitions.count);
    run->rank = exchange_rank(exchange, exchange->self);
    PUSH(run->network->absent, NULL);
}

Correspondent *correspondent(Network *network, Member member)
{
    while (network->correspondents.count <= member)
        PUSH(network->correspondents, (Correspondent){0});
    return &network->correspondents.items[member];
}

/* Sending. */

void post_bytes(LindaRun *run, Member to, Note note, const void *bytes, size_t length)
{
    Network *network = run->network;
    Text *outbox = &correspondent(network, to)->outbox;
    if (!outbox->length)
        PUSH(network->unsent, to);
    note.homes = network->homes;
    note.length = length;
    text_append(outbox, &note, sizeof note);
    if (length)
        text_append(outbox, bytes, length);
    network->counts.sent += note.kind <= NOTE_LAST_COUNTED;
}

void post(LindaRun *run, Member to, Note note, Term term)
{
    Parcel encoded = term ? exchange_encode(run->network->exchange, term) : (Parcel){0};
    post_bytes(run, to, note, encoded.bytes, encoded.length);
}

void list_add(LindaRun *run, List *list, const Term *item, unsigned size)
{
    Node *node = heap_node(&run->store->heap, SYMBOL_UNDER_WAY, SORT_UNIVERSAL, 1 + size);
    node->arguments[0] = run->stop;
    memcpy(node->arguments + 1, item, size * sizeof(Term));
    if (list->last)
        list->last->arguments[0] = (Term)node;
    else
        list->first = (Term)node;
    list->last = node;
}

/* Returns a member that has much to catch up on, or this one if there is none. */
static Member send_outboxes(Network *network)
{
    Exchange *exchange = network->exchange;
    Member congested = exchange->self;
    size_t kept = 0;
    EACH (to, network->unsent) {
        /* A rank that has just been admitted may be heard from before the leader's news of it comes. */
        if (to >= exchange->count) {
            network->unsent.items[kept++] = to;
            continue;
        }
        Text *outbox = &correspondent(network, to)->outbox;
        exchange_send(exchange, to, outbox->bytes, outbox->length);
        outbox->length = 0;
        congested = exchange_is_congested(exchange, to) && to != exchange->self ? to : congested;
    }
    network->unsent.count = kept;
    return congested;
}

void network_flush(LindaRun *run)
{
    send_outboxes(run->network);
}

/* Receiving. */

static void take_note(LindaRun *run, Member from, const Note *note)
{
    Network *network = run->network;
    network->homes = network->homes ? network->homes : note->homes;
    network->counts.received += note->kind <= NOTE_LAST_COUNTED;
    Term term =
        note->kind <= NOTE_LAST_COUNTED ? exchange_decode(network->exchange, note + 1, note->length) : TERM_NONE;
    switch (note->kind) {
    case NOTE_REQUEST: placement_take_request(run, from, note, term); break;
    case NOTE_ANSWER: placement_take_answer(run, note, term); break;
    case NOTE_SHARD: placement_take_shard(run, note, term); break;
    case NOTE_GIFT: sharing_take_gift(run, from, note, term); break;
    case NOTE_FORK: sharing_take_fork(run, from, note, term); break;
    case NOTE_END: run_conclude(run, note->ending, term); break;
    case NOTE_OWNER: placement_take_owner(run, note); break;
    case NOTE_HUNGER: sharing_take_hunger(run, from); break;
    case NOTE_WAVE: network->owes_counts = true; break;
    case NOTE_COUNTS: ending_take_counts(run, note); break;
    case NOTE_FULL: ending_take_full(run, note); break;
    case NOTE_CLOSE: ending_take_close(run, note); break;
    case NOTE_TOTALS: ending_take_totals(run, note + 1, note->length); break;
    }
}

bool network_receive(LindaRun *run)
{
    Network *network = run->network;
    uint64_t before = network->parcels;
    /* A rank that is flooded must still come to its own processes. */
    for (Parcel parcel;
         network->parcels - before < network->exchange->count && exchange_receive(network->exchange, &parcel);) {
        network->parcels++;
        for (const char *next = parcel.bytes, *end = next + parcel.length; next < end;) {
            const Note *note = (const Note *)next;
            take_note(run, parcel.from, note);
            next += sizeof *note + note->length;
        }
        if (network->parcels % PARCELS_PER_FLUSH == 0)
            send_outboxes(network);
    }
    return network->parcels != before;
}

bool network_stays_silent(LindaRun *run, double seconds)
{
    network_flush(run);
    for (double deadline = clock_seconds() + seconds; clock_seconds() < deadline;)
        if (network_receive(run))
            return false;
    return true;
}

/* A rank that was busy with another part of the text joins late. It is home to no shard, but takes processes. */
static void admit_latecomers(LindaRun *run)
{
    Network *network = run->network;
    if (network->exchange->self != MEMBER_LEADER || run->ending)
        return;
    if (exchange_muster(network->exchange).volunteers)
        exchange_admit(network->exchange, 0);
}

void network_beat(LindaRun *run)
{
    Network *network = run->network;
    uint64_t now = machine_steps(run->machine);
    if (now >= network->next_poll)
        network->next_poll = network_receive(run) || !run->tuning.patience ? 0 : now + QUIET_POLL_STEPS;
    if (now >= network->next_muster) {
        network->next_muster = now + MUSTER_STEPS;
        admit_latecomers(run);
    }
    sharing_give(run);
    /* A process that adds tuples faster than their rank can store them is held back here. */
    Member congested = send_outboxes(network);
    while (congested != network->exchange->self && !run->ending &&
           exchange_is_congested(network->exchange, congested)) {
        if (!network_receive(run) && exchange_is_congested(network->exchange, congested))
            exchange_wait(network->exchange);
        send_outboxes(network);
    }
}

void network_idle(LindaRun *run)
{
    Network *network = run->network;
    /* No step is under way, so this is a safe point, and notes that only pass through leave garbage too. */
    if (run->store->heap.next > run->store->heap.limit)
        heap_make_room(&run->store->heap);
    send_outboxes(network);
    /* An answer may be about to bring work, and to ask for more would only make another rank idle. */
    bool awaits_answers = network->absent.count - 1 > network->free_tickets.count;
    if (network_receive(run) || (awaits_answers && !network_stays_silent(run, ANSWER_SECONDS))) {
        sharing_give(run);
        send_outboxes(network);
        return;
    }
    sharing_ask(run);
    if (ending_detect(run))
        return;
    send_outboxes(network);
    exchange_wait(network->exchange);
    if (!network->wave_is_out)
        admit_latecomers(run);
}
