/* Gives ready processes, and the forks of long steps, to ranks that have no work.
 *
 * An idle rank asks those that are 1, 2, 4, ... places before it, and then sleeps. Each remembers the request until it
 * has something to spare. So work reaches n ranks in log n hops, and a run with no work to spare sends nothing. These
 * are the lifelines of V. Saraswat and others, "Lifeline-based Global Load Balancing", PPoPP 2011.
 *
 * If each kept as much as it gave to one lifeline, the first ranks would hoard, and nothing would be left for those
 * that are many hops away. So the first gifts divide the ranks too: of 8, rank 0 gives half of its processes to rank 4,
 * for the *district* 4 to 7, and half of the rest to rank 2.
 *
 * A process is worth sending only if it is heavy and has been kept waiting. Two that pass a tuple back and forth are
 * neither, so they stay on one rank, where a round trip costs less than one message. */
#include "tram/coordinate/linda/network.h"

enum {
    GIFT_MOST = 1024,   /* processes */
    STEPS_PER_WORD = 16 /* a fork must have waited this long for each word that it takes to send */
};

enum { ITEM_TERM, ITEM_SPACE, ITEM_NUMBER, ITEM_SIZE };

void sharing_ask(LindaRun *run)
{
    Network *network = run->network;
    Member self = network->exchange->self, count = network->exchange->count;
    for (Member distance = 1; distance < count; distance *= 2) {
        Member lifeline = (self + count - distance) % count;
        if (correspondent(network, lifeline)->is_asked)
            continue;
        correspondent(network, lifeline)->is_asked = true;
        post(run, lifeline, (Note){.kind = NOTE_HUNGER}, TERM_NONE);
    }
}

void sharing_take_hunger(LindaRun *run, Member from)
{
    PUSH(run->network->hungry, from);
}

static Member feed(Network *network, size_t index)
{
    Member *taker = &network->hungry.items[index], fed = *taker;
    memmove(taker, taker + 1, (--network->hungry.count - index) * sizeof(Member));
    return fed;
}

/* Processes. */

typedef struct {
    size_t taker; /* an index among the hungry */
    size_t size;
    Member district; /* the part of this rank's that goes with it, or 0 */
} Share;

/* For the farthest hungry rank in the district. If there is none, it is for the one that has asked longest ago, and the
 * hungry ranks and this one get equal shares. */
static Share next_share(const Network *network, size_t ready)
{
    Member self = network->exchange->self, count = network->exchange->count, farthest = 0;
    Share share = {.size = ready / (network->hungry.count + 1)};
    EACH (taker, network->hungry) {
        Member distance = (taker + count - self) % count;
        if (distance <= farthest || distance >= network->district)
            continue;
        farthest = distance;
        Member district = network->district - distance;
        share = (Share){taker_index, ready * district / network->district, district};
    }
    if (share.size < 1)
        share.size = 1;
    if (share.size > GIFT_MOST)
        share.size = GIFT_MOST;
    return share;
}

static bool can_leave(const Process *process)
{
    return process->kind == PROCESS_LIVE && !process->fiber;
}

/* Returns whether it gave any. */
static bool give_processes(LindaRun *run)
{
    Network *network = run->network;
    Queue *heavy = &run->turns.heavy;
    size_t ready = heavy->count + (run->turns.running ? 1 : 0);
    if (ready < 2)
        return false;
    Share share = next_share(network, ready);
    bool is_in_transit = share.district && network->exchange->self != MEMBER_LEADER;
    uint64_t now = machine_steps(run->machine);
    List gift = {0};
    for (Process *process = heavy->ring, *next; process && share.size; process = next) {
        next = ring_next(heavy->ring, process);
        if (!can_leave(process))
            continue;
        if (!gift.first && !is_in_transit && now - process->since < run->tuning.patience)
            break;
        turns_remove(heavy, process);
        list_add(run, &gift, (Term[]){process->held.term, process->held.space, term_of_small((int64_t)process->number)},
                 ITEM_SIZE);
        process->held.term = process->held.space = TERM_NONE;
        share.size--;
    }
    if (!gift.first)
        return false;
    network->district -= share.district;
    post(run, feed(network, share.taker), (Note){NOTE_GIFT, .district = share.district}, gift.first);
    return true;
}

void sharing_take_gift(LindaRun *run, Member from, const Note *note, Term list)
{
    if (note->district > 1)
        run->network->district = note->district;
    correspondent(run->network, from)->is_asked = false;
    EACH_ITEM (item, list) {
        Process *process =
            process_new(run, PROCESS_LIVE, (uint64_t)term_small(item[ITEM_NUMBER]), item[ITEM_TERM], item[ITEM_SPACE]);
        turns_add(run, process);
        /* It has waited long enough to be passed on at once, unless the shares are even already. */
        process->since -= note->district ? 0 : run->tuning.patience;
    }
}

/* Forks. */

static bool shares_suspension(Store *store, ForkView fork)
{
    for (size_t i = 0; i < fork.operand_count; i++)
        if (!term_is_settled(store, fork.operands[i]))
            return true;
    return false;
}

/* The oldest fork of the step under way holds the most work. Returns whether it gave that. */
static bool give_fork(LindaRun *run)
{
    Machine *machine = run->machine;
    ForkView fork = {0};
    if (!run->turns.is_in_step || !machine_next_fork(machine, &fork) || fork.age < run->tuning.patience)
        return false;
    Parcel encoded = {0};
    if (!shares_suspension(run->store, fork))
        encoded = exchange_encode(run->network->exchange, machine_fork_term(machine, fork));
    if (!encoded.length || (run->tuning.patience && encoded.length / sizeof(Term) * STEPS_PER_WORD > fork.age)) {
        machine_fork_stays(machine, fork);
        return false;
    }
    uint64_t number = run->turns.running->number;
    Ticket ticket = placement_ticket(run, process_new(run, PROCESS_JOIN, number, TERM_NONE, TERM_NONE));
    machine_fork_leaves(machine, fork, ticket.number);
    post_bytes(run, feed(run->network, 0), (Note){NOTE_FORK, .ticket = ticket, .process = number}, encoded.bytes,
               encoded.length);
    return true;
}

void sharing_take_fork(LindaRun *run, Member from, const Note *note, Term term)
{
    correspondent(run->network, from)->is_asked = false;
    Process *fork = process_new(run, PROCESS_FORK, note->process, term, TERM_NONE);
    fork->client = note->ticket;
    turns_add(run, fork);
}

Term sharing_join(void *context, uint32_t fork_id)
{
    LindaRun *run = context;
    Process *join = run->network->absent.items[fork_id];
    while (!join->held.term && !turns_pause(run, join)) {
        network_flush(run);
        if (!network_receive(run))
            exchange_wait(run->network->exchange);
        if (run->ending)
            fault_raise(FAULT_ENOUGH);
    }
    Term result = join->held.term;
    placement_redeem(run, fork_id)->held.term = TERM_NONE;
    return result;
}

void sharing_give(LindaRun *run)
{
    while (run->network->hungry.count && (give_processes(run) || give_fork(run)))
        continue;
}
