/* Offers: decides which fork is worth sending, and when.
 *
 * To make a fork only writes a private record. At a heartbeat, some tens of microseconds apart, a worker looks at its
 * records and offers the oldest, which lies nearest the root of the call tree and so is likely to hold the most work.
 * Deep in fib(30) = add(fib(29), fib(28)) the records are fib(28), fib(27), fib(26), ..., and fib(28) leaves. So the
 * cost of messages follows the time that passes, and not the number of forks. See U. A. Acar, A. Chargueraud, A.
 * Guatto, M. Rainey and F. Sieczkowski, "Heartbeat Scheduling: Provable Efficiency for Nested Parallelism", PLDI 2018.
 *
 * Here a fork must also be copied to another rank, which may cost more than it saves. Time that was spent on a fork in
 * vain is followed by a back-off many times as long, so a job with no useful parallelism runs at nearly a lone
 * process's speed.
 *
 * Under POLICY_PAPER, offers_ask takes the place of the offers, and nothing backs off. */
#include "worker/reduction.h"

#include "tram/machine/scheduler.h"
#include "tram/support/clock.h"
#include "worker/wire.h"

#include <assert.h>
#include <math.h>

/* The time between two beats is BEAT_SHARE of the time since the last grant, within these bounds: just after a grant,
 * other workers are likely to be idle still. With submasters an offer takes longer to reach an idle group, so the upper
 * bound is lower. */
#define BEAT_LEAST_SECONDS 10e-6
#define BEAT_MOST_SECONDS 100e-6
#define BEAT_MOST_IN_GROUPS_SECONDS 30e-6
#define BEAT_SHARE 0.05
/* Forks are recorded only around calls that take at least this long: see tram/machine/fork.c. */
#define GRAIN_SECONDS 150e-6
/* A shorter reduction is over before another rank could come to its help. */
#define INVITATION_SECONDS 50e-6

/* Roughly what a task's four messages cost, and what a word costs at each end. */
#define MESSAGES_SECONDS 5e-6
#define WORD_SECONDS 10e-9
#define BACK_OFF_FACTOR 32
/* A fork may turn out to hold no work, so encoding it may take only this share of its age. */
#define WIRE_SHARE 0.0625
#define WORDS_FREE (size_t)(MESSAGES_SECONDS / WORD_SECONDS)

static void set_pace(Tasks *tasks, double now)
{
    SharedReduction *reduction = tasks->reduction;
    Offers *offers = &reduction->offers;
    double slowest = tasks->matchmakers.hierarchy.group ? BEAT_MOST_IN_GROUPS_SECONDS : BEAT_MOST_SECONDS;
    /* A master that many depend on, or that a worker stops to wait for, looks for messages as often as it can. */
    bool is_awaited = tasks->scheduling.policy == POLICY_PAPER && reduction->leader == tasks->mailbox->world.rank;
    double beat = reduction->serves_many || is_awaited ? 0 : fmin(slowest, BEAT_SHARE * (now - offers->last_grant));
    offers->last_beat = now;
    offers->steps = machine_steps(reduction->machine);
    machine_pace(reduction->machine, (Pace){.beat = (uint64_t)(fmax(BEAT_LEAST_SECONDS, beat) * offers->rate),
                                            .grain = 1 + (uint64_t)(GRAIN_SECONDS * offers->rate)});
}

void offers_begin(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    double now = clock_seconds();
    /* Until the first beat has measured it, the rate is about the interpreter's. */
    reduction->offers =
        (Offers){.rate = 50e6, .last_grant = now, .next_offer = reduction->invited ? now : now + INVITATION_SECONDS};
    set_pace(tasks, now);
}

void offers_resume(Tasks *tasks)
{
    tasks->reduction->offers.last_grant = clock_seconds();
    set_pace(tasks, tasks->reduction->offers.last_grant);
}

static void back_off(SharedReduction *reduction, double since)
{
    double now = clock_seconds();
    reduction->offers.next_offer = fmax(reduction->offers.next_offer, now + BACK_OFF_FACTOR * (now - since));
}

static double age_of(const SharedReduction *reduction, ForkView fork)
{
    return (double)fork.age / reduction->offers.rate;
}

/* Finds the oldest fork that is worth sending. To send one saves at most the time that this rank works on before the
 * join, and the fork's age is the best guess at that time. So a fork younger than its messages' cost stays. */
static bool choose_fork(Tasks *tasks, ForkView *fork)
{
    SharedReduction *reduction = tasks->reduction;
    *fork = (ForkView){0};
    if (tasks->scheduling.policy == POLICY_PAPER)
        return machine_next_fork(reduction->machine, fork);

    double now = clock_seconds();
    while (machine_next_fork(reduction->machine, fork) && age_of(reduction, *fork) >= MESSAGES_SECONDS)
        if (fork->backoff->rests_until <= now)
            return true;
    back_off(reduction, now);
    return false;
}

static void offer(Tasks *tasks, MessageKind kind)
{
    SharedReduction *reduction = tasks->reduction;
    tasks_invite(tasks);
    tasks_tell_master(tasks, message_about(reduction, kind));
    reduction->offers.offered = true;
}

static void offer_if_worthwhile(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    ForkView fork;
    if (tasks->scheduling.policy == POLICY_HEARTBEAT && !reduction->offers.offered &&
        clock_seconds() >= reduction->offers.next_offer && (reduction->inbox.first || choose_fork(tasks, &fork)))
        offer(tasks, MESSAGE_OFFER);
}

void offers_beat(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    Offers *offers = &reduction->offers;
    double now = clock_seconds();
    /* A collection, or another process, makes one beat slow, so the rate falls only by steps. */
    if (now > offers->last_beat)
        offers->rate = fmax(offers->rate / 2,
                            (double)(machine_steps(reduction->machine) - offers->steps) / (now - offers->last_beat));

    mailbox_poll(tasks->mailbox);
    offer_if_worthwhile(tasks);
    mailbox_deliver_own(tasks->mailbox);
    set_pace(tasks, clock_seconds());
}

void offers_ask(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    assert(!reduction->offers.offered);
    mailbox_poll(tasks->mailbox);
    double start = clock_seconds();
    offer(tasks, MESSAGE_ASK);
    while (reduction->offers.offered && !reduction->fault)
        mailbox_wait(tasks->mailbox, STATE_WAITING);
    /* The next beat measures the machine's rate, which must not include this wait. */
    reduction->offers.last_beat += clock_seconds() - start;
}

/* The oldest fork that is worth sending, as a TASK, or NULL. */
static Packet *pack_fork(Tasks *tasks, RankId taker)
{
    SharedReduction *reduction = tasks->reduction;
    ForkView fork;
    if (!choose_fork(tasks, &fork))
        return NULL;

    double start = clock_seconds();
    WireBounds bounds = {fork.operands, fork.operand_count, .words = SIZE_MAX};
    if (tasks->scheduling.policy == POLICY_HEARTBEAT)
        bounds.words = (size_t)(WIRE_SHARE * age_of(reduction, fork) / WORD_SECONDS) + WORDS_FREE;
    Message task = message_about(reduction, MESSAGE_TASK);
    task.rank = tasks->mailbox->world.rank;
    Packet *packet = wire_encode_within(task, machine_fork_term(reduction->machine, fork), bounds);
    if (!packet) {
        machine_fork_stays(reduction->machine, fork);
        back_off(reduction, start);
        return NULL;
    }

    uint32_t fork_id = packet->message.fork_id = info_add(&reduction->info);
    InfoRecord *record = &reduction->info.records[fork_id];
    record->taker = taker;
    record->serial = packet->message.serial = ++tasks->serial;
    record->backoff = fork.backoff;
    record->encoding_seconds = clock_seconds() - start;
    machine_fork_leaves(reduction->machine, fork, fork_id);
    return packet;
}

static void tell_owner_of_move(Tasks *tasks, Message task)
{
    task.kind = MESSAGE_MOVED;
    mailbox_send_message(tasks->mailbox, task.rank, task);
}

void offers_answer_grant(Tasks *tasks, Message grant)
{
    SharedReduction *reduction = tasks->reduction;
    bool offered = reduction->offers.offered;
    reduction->offers.offered = false;
    if (grant.rank == RANK_NONE)
        return;

    /* A task that came just as this rank resumed its own is passed on as it is. */
    Packet *packet = queue_pop(&reduction->inbox);
    if (packet)
        tell_owner_of_move(tasks, packet->message);
    else if (offered)
        packet = pack_fork(tasks, grant.rank);
    if (!packet)
        packet = packet_new(message_about(reduction, MESSAGE_BOUNCE), NULL, 0);
    packet->message.ticket = grant.ticket;
    mailbox_send(tasks->mailbox, grant.rank, packet);
    reduction->offers.last_grant = clock_seconds();
    /* A master with much to answer may not get to its next heartbeat for a long time. */
    if (offered)
        offer_if_worthwhile(tasks);
}

/* A site backs off while its tasks cost more to send than to do. One loss may be bad luck, so it starts gently. */
void offers_learn(Tasks *tasks, const InfoRecord *joined, double decoding_seconds)
{
    Backoff *backoff = joined->backoff;
    double cost = MESSAGES_SECONDS + joined->encoding_seconds + decoding_seconds;
    double saved = (double)joined->result->message.count / tasks->reduction->offers.rate;
    if (cost <= saved) {
        backoff->losses /= 2;
        return;
    }
    backoff->losses = fmin(BACK_OFF_FACTOR, 2 * backoff->losses + 1);
    backoff->rests_until = clock_seconds() + backoff->losses * cost;
}
