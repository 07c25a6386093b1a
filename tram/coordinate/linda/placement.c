/* Places tuples on ranks, takes each action to the rank that has its tuples, and moves shards to where they are used.
 *
 * A tuple's shard is the hash of its placing field, never of its space, so a collect moves no tuple between ranks. Each
 * shard has a home by hash too, and so any rank knows where to send a request with no directory.
 *
 * A process waits for the answer to a request. Only an `out` need not: a tuple that comes late is like one that no `in`
 * or `rd` happened to choose. But `inp`, `rdp` and the collects can see that a tuple is absent, so an `out` to a
 * partition that they look at waits as well.
 *
 * If no action of the program could remove a tuple, a rank that has read it once keeps it, and asks no more.
 *
 * A rank that keeps asking one shard is given it, with its tuples and waiters. The old owner passes on what still
 * comes, and tells the sender of the new one (Fowler's forwarding addresses, 1986). */
#include "tram/coordinate/linda/network.h"

enum {
    SHARDS_PER_HOME = 16,
    SHARDS_LEAST = 256,
    TUPLES_PER_REQUEST = 32, /* to move so many takes about as long as one request */
    MOVES_COUNTED = 20
};

/* The items of a NOTE_SHARD are told apart by their first term: a waiter has no copies. */
enum {
    ITEM_COPIES,
    ITEM_TERM,
    ITEM_SPACE,
    ITEM_TUPLE_SIZE,
    ITEM_MEMBER = ITEM_SPACE,
    ITEM_TICKET,
    ITEM_PROCESS,
    ITEM_WAITER_SIZE
};

static Member self_of(const LindaRun *run)
{
    return run->network->exchange->self;
}

Member placement_home(const LindaRun *run, const TupleShard *shard)
{
    return (Member)((hash_mix(shard->partition->number, 1) % run->network->homes + shard->number) %
                    run->network->homes);
}

static TupleShard *shard_for(LindaRun *run, Term action)
{
    const TuplePartition *partition = action_partition(run, action);
    if (partition->placing_field == FIELD_NONE)
        return run_shard(run, partition, 0);
    const ActionSite *site = meaning_of(run->program, action)->site;
    unsigned field = (unsigned)partition->placing_field;
    Term key = site ? template_field(site, action, field) : term_node(action_tuple(action))->arguments[field];
    uint32_t count = SHARDS_LEAST + SHARDS_PER_HOME * run->network->homes;
    return run_shard(run, partition, (uint32_t)(key_hash(run->store, key) % count));
}

/* Requests and answers. */

Ticket placement_ticket(LindaRun *run, Process *process)
{
    Network *network = run->network;
    if (!network->free_tickets.count) {
        PUSH(network->free_tickets, (uint32_t)network->absent.count);
        PUSH(network->absent, NULL);
    }
    uint32_t number = network->free_tickets.items[--network->free_tickets.count];
    network->absent.items[number] = process;
    return (Ticket){self_of(run), number};
}

Process *placement_redeem(LindaRun *run, uint32_t number)
{
    Network *network = run->network;
    Process *process = network->absent.items[number];
    network->absent.items[number] = NULL;
    PUSH(network->free_tickets, number);
    return process;
}

void placement_answer(LindaRun *run, Ticket ticket, Term answer)
{
    post(run, ticket.member, (Note){NOTE_ANSWER, .ticket = ticket}, answer);
}

/* NULL unless the action reads a partition that never shrinks. */
static TupleShard *replica_for(LindaRun *run, Term action)
{
    Verb verb = meaning_of(run->program, action)->verb;
    const TuplePartition *partition = action_partition(run, action);
    if (partition->shrinks || (verb != VERB_RD && verb != VERB_RDP))
        return NULL;
    TupleShard **replica = &run->network->replicas[partition->number];
    if (!*replica)
        *replica = shard_new(partition, 0);
    return *replica;
}

void placement_take_answer(LindaRun *run, const Note *note, Term answer)
{
    Process *process = run->network->absent.items[note->ticket.number];
    if (process->kind == PROCESS_JOIN) {
        hold(&run->store->heap, &process->held, answer, TERM_NONE);
        if (process->fiber)
            turns_add(run, process);
        return;
    }
    Term action = process_action(process);
    TupleShard *replica = answer == run->stop ? NULL : replica_for(run, action);
    if (replica)
        shard_add(run, replica, action_space(run, action), answer);
    process_wake(run, placement_redeem(run, note->ticket.number), answer);
}

/* Whether the action is one for which a process would rather have the shard on its own rank. */
static bool consumes(const LindaRun *run, const TupleShard *shard, Term action)
{
    Verb verb = meaning_of(run->program, action)->verb;
    return verb == VERB_OUT ? shard->partition->probed : !verb_collects(verb);
}

Term placement_request(LindaRun *run, Term action, Process *process)
{
    TupleShard *shard = shard_for(run, action);
    if (shard->owner == self_of(run)) {
        shard->streak = consumes(run, shard, action) ? 0 : shard->streak;
        return shard_serve(run, shard, action, process);
    }
    TupleShard *replica = replica_for(run, action);
    Term known = replica ? shard_peek(run, replica, action) : TERM_NONE;
    if (known)
        return known;
    bool waits = process && (shard->partition->probed || meaning_of(run->program, action)->verb != VERB_OUT);
    Note note = {NOTE_REQUEST, .ticket = waits ? placement_ticket(run, process) : (Ticket){self_of(run), 0},
                 .process = process ? process->number : 0};
    post(run, shard->owner, note, action);
    return waits ? TERM_NONE : run->stop;
}

static Process *new_proxy(LindaRun *run, Ticket ticket, uint64_t number, Term action)
{
    Term form = store_node(run->store, run->program->verbs[VERB_THEN], (Term[]){action, run->stop}, 0);
    Process *proxy = process_new(run, PROCESS_PROXY, number, form, TERM_NONE);
    proxy->client = ticket;
    return proxy;
}

static Note note_about(const TupleShard *shard, NoteKind kind)
{
    return (Note){kind, .shard = {shard->partition->number, shard->number, shard->moves, shard->owner}};
}

/* Requests that come in one parcel waited together, and count as one. Each move doubles the streak that is needed, so
 * a shard that two ranks want soon stays where it is. */
static void follow_consumer(LindaRun *run, TupleShard *shard, Member consumer)
{
    if (shard->consumer != consumer)
        shard->streak = 0;
    shard->streak += !shard->streak || shard->latest_parcel != run->network->parcels;
    shard->consumer = consumer;
    shard->latest_parcel = run->network->parcels;
    size_t needed = (size_t)run->tuning.streak << (shard->moves < MOVES_COUNTED ? shard->moves : MOVES_COUNTED);
    if (consumer != self_of(run) && shard->streak >= needed + shard->size / TUPLES_PER_REQUEST)
        placement_move(run, shard, consumer);
}

void placement_take_request(LindaRun *run, Member from, const Note *note, Term action)
{
    TupleShard *shard = shard_for(run, action);
    Ticket client = note->ticket;
    if (shard->owner != self_of(run)) {
        post(run, shard->owner, *note, action);
        if (from != shard->owner && from != self_of(run))
            post(run, from, note_about(shard, NOTE_OWNER), TERM_NONE);
        return;
    }
    Verb verb = meaning_of(run->program, action)->verb;
    bool may_wait = verb == VERB_IN || verb == VERB_RD;
    Term answer = shard_serve(run, shard, action, may_wait ? new_proxy(run, client, note->process, action) : NULL);
    if (answer && client.number)
        placement_answer(run, client, answer);
    if (client.number && consumes(run, shard, action))
        follow_consumer(run, shard, client.member);
}

/* Moving. */

void placement_move(LindaRun *run, TupleShard *shard, Member to)
{
    TupleEntries entries = {0};
    Processes waiters = {0};
    shard_list_entries(shard, &entries);
    shard_list_waiters(shard, &waiters);
    List contents = {0};
    EACH (entry, entries)
        list_add(run, &contents, (Term[]){term_of_small(entry->copies), entry->held.term, entry->held.space},
                 ITEM_TUPLE_SIZE);
    EACH (waiter, waiters) {
        Ticket ticket = waiter->kind == PROCESS_PROXY ? waiter->client : placement_ticket(run, waiter);
        Term item[ITEM_WAITER_SIZE] = {[ITEM_COPIES] = term_of_small(0),
                                       [ITEM_TERM] = process_action(waiter),
                                       [ITEM_MEMBER] = term_of_small(ticket.member),
                                       [ITEM_TICKET] = term_of_small(ticket.number),
                                       [ITEM_PROCESS] = term_of_small((int64_t)waiter->number)};
        list_add(run, &contents, item, ITEM_WAITER_SIZE);
        waiter->next = waiter->previous = NULL;
    }

    Tally *tally = &run->tallies[shard->partition->number];
    tally->size -= shard->size;
    run->stored -= shard->size;
    tally->moves += !run->network->is_closing;
    memset(shard->tables, 0, shard->partition->indexes.count * sizeof(BucketTable));
    shard->size = shard->streak = 0;
    shard->spare = NULL;
    shard->owner = to;
    shard->moves++;
    post(run, to, note_about(shard, NOTE_SHARD), list_term(run, contents));
}

static TupleShard *shard_named(LindaRun *run, const Note *note)
{
    return run_shard(run, run->program->partitions.items[note->shard.partition], note->shard.number);
}

/* A waiter that has come home is its own process again. */
static Process *waiter_of_item(LindaRun *run, const Term *item)
{
    Ticket ticket = {(Member)term_small(item[ITEM_MEMBER]), (uint32_t)term_small(item[ITEM_TICKET])};
    if (ticket.member == self_of(run))
        return placement_redeem(run, ticket.number);
    return new_proxy(run, ticket, (uint64_t)term_small(item[ITEM_PROCESS]), item[ITEM_TERM]);
}

void placement_take_shard(LindaRun *run, const Note *note, Term contents)
{
    TupleShard *shard = shard_named(run, note);
    shard->owner = self_of(run);
    shard->moves = note->shard.moves;
    EACH_ITEM (item, contents) {
        int64_t copies = term_small(item[ITEM_COPIES]);
        if (!copies)
            shard_add_waiter(run, shard, waiter_of_item(run, item));
        for (int64_t i = 0; i < copies; i++)
            shard_add(run, shard, item[ITEM_SPACE], item[ITEM_TERM]);
    }
}

/* News may be stale. And a rank comes to own a shard only when the shard itself arrives. */
void placement_take_owner(LindaRun *run, const Note *note)
{
    TupleShard *shard = shard_named(run, note);
    if (note->shard.moves <= shard->moves || note->shard.owner == self_of(run))
        return;
    shard->owner = note->shard.owner;
    shard->moves = note->shard.moves;
}
