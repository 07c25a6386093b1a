/* Offers: decides which fork is worth sending, and when.
 *
 * Whatever is spent on a fork in vain is followed by a rest many times as long,
 * so a job with no useful parallelism runs at nearly a lone process's speed. */
#include "worker/part.h"

#include "tram/support/clock.h"
#include "worker/wire.h"

#include <math.h>

/* The heart beats fastest just after a grant, when others are likely to be idle still.
 * A deputy's group that runs dry waits for donors in other groups, so there it never slows as far. */
#define BEAT_LEAST_SECONDS 10e-6
#define BEAT_MOST_SECONDS 100e-6
#define BEAT_MOST_IN_GROUPS_SECONDS 30e-6
#define BEAT_SHARE 0.05
/* A call that is shorter than this earns no forks. */
#define GRAIN_SECONDS 150e-6
/* A shorter reduction is over before another rank could come to its help. */
#define OPENING_SECONDS 50e-6

/* Roughly what a task's four messages cost, and what a word costs at each end. */
#define MESSAGES_SECONDS 5e-6
#define WORD_SECONDS 10e-9
#define RESTRAINT 32
/* A fork may turn out to hold no work, so encoding it may take only this share of its age. */
#define WIRE_SHARE 0.0625
#define WORDS_FREE (size_t)(MESSAGES_SECONDS / WORD_SECONDS)

static void set_pace(Tasks *tasks, double now)
{
    Part *part = tasks->part;
    Offers *offers = &part->offers;
    double slowest = tasks->offices.hierarchy.group ? BEAT_MOST_IN_GROUPS_SECONDS : BEAT_MOST_SECONDS;
    double beat = part->serves_many ? 0 : fmin(slowest, BEAT_SHARE * (now - offers->last_grant));
    offers->last_beat = now;
    offers->steps = machine_steps(part->machine);
    machine_pace(part->machine, (Pace){.beat = (uint64_t)(fmax(BEAT_LEAST_SECONDS, beat) * offers->rate),
                                       .grain = 1 + (uint64_t)(GRAIN_SECONDS * offers->rate)});
}

void offers_begin(Tasks *tasks)
{
    Part *part = tasks->part;
    double now = clock_seconds();
    /* Until the first beat has measured it, the rate is about the interpreter's. */
    part->offers = (Offers){.rate = 50e6, .last_grant = now, .next_offer = part->opened ? now : now + OPENING_SECONDS};
    set_pace(tasks, now);
}

void offers_resume(Tasks *tasks)
{
    tasks->part->offers.last_grant = clock_seconds();
    set_pace(tasks, tasks->part->offers.last_grant);
}

static void restrain(Part *part, double since)
{
    double now = clock_seconds();
    part->offers.next_offer = fmax(part->offers.next_offer, now + RESTRAINT * (now - since));
}

static double age_of(const Part *part, ForkView fork)
{
    return (double)fork.age / part->offers.rate;
}

/* Work is saved only while both sides run, and a fork's age is the best guess at how long this side will. */
static bool choose_fork(Tasks *tasks, ForkView *fork)
{
    Part *part = tasks->part;
    *fork = (ForkView){0};
    if (tasks->scheduling.policy == POLICY_PAPER)
        return machine_next_fork(part->machine, fork);

    double now = clock_seconds();
    while (machine_next_fork(part->machine, fork) && age_of(part, *fork) >= MESSAGES_SECONDS)
        if (fork->standing->rests_until <= now)
            return true;
    restrain(part, now);
    return false;
}

static void offer(Tasks *tasks, MessageKind kind)
{
    Part *part = tasks->part;
    if (!part->opened) {
        Message opening = message_about(part, MESSAGE_OPEN);
        opening.doubts = machine_doubts(part->machine);
        offices_proclaim(&tasks->offices, opening);
    }
    tasks_tell_master(tasks, message_about(part, kind));
    part->opened = part->offers.offered = true;
}

static void offer_if_worthwhile(Tasks *tasks)
{
    Part *part = tasks->part;
    ForkView fork;
    if (tasks->scheduling.policy == POLICY_HEARTBEAT && !part->offers.offered &&
        clock_seconds() >= part->offers.next_offer && (part->inbox.first || choose_fork(tasks, &fork)))
        offer(tasks, MESSAGE_OFFER);
}

void offers_beat(Tasks *tasks)
{
    Part *part = tasks->part;
    Offers *offers = &part->offers;
    double now = clock_seconds();
    /* A collection, or another process, makes one beat slow, so the rate falls only by steps. */
    if (now > offers->last_beat)
        offers->rate =
            fmax(offers->rate / 2, (double)(machine_steps(part->machine) - offers->steps) / (now - offers->last_beat));

    post_poll(tasks->post);
    offer_if_worthwhile(tasks);
    post_deliver_own(tasks->post);
    set_pace(tasks, clock_seconds());
}

void offers_ask(Tasks *tasks)
{
    post_poll(tasks->post);
    if (!tasks->part->offers.offered) {
        offer(tasks, MESSAGE_ASK);
        post_deliver_own(tasks->post);
    }
}

/* The oldest fork that is worth sending, as a TASK, or NULL. */
static Parcel *pack_fork(Tasks *tasks)
{
    Part *part = tasks->part;
    ForkView fork;
    if (!choose_fork(tasks, &fork))
        return NULL;

    double start = clock_seconds();
    WireBounds bounds = {fork.operands, fork.operand_count, .words = SIZE_MAX};
    if (tasks->scheduling.policy == POLICY_HEARTBEAT)
        bounds.words = (size_t)(WIRE_SHARE * age_of(part, fork) / WORD_SECONDS) + WORDS_FREE;
    Message task = message_about(part, MESSAGE_TASK);
    task.rank = tasks->post->world.rank;
    Parcel *parcel = wire_encode_within(task, machine_fork_term(part->machine, fork), bounds);
    if (!parcel) {
        machine_fork_stays(part->machine, fork);
        restrain(part, start);
        return NULL;
    }

    uint32_t entry = parcel->message.entry = info_add(&part->info);
    part->info.entries[entry].standing = fork.standing;
    part->info.entries[entry].encoding_seconds = clock_seconds() - start;
    machine_fork_leaves(part->machine, fork, entry);
    return parcel;
}

void offers_answer_grant(Tasks *tasks, Message grant)
{
    Part *part = tasks->part;
    bool offered = part->offers.offered;
    part->offers.offered = false;
    if (grant.rank == RANK_NONE)
        return;

    /* A task that came just as this rank resumed its own is passed on as it is. */
    Parcel *parcel = queue_pop(&part->inbox);
    if (!parcel && offered)
        parcel = pack_fork(tasks);
    if (!parcel)
        parcel = parcel_new(message_about(part, MESSAGE_BOUNCE), NULL, 0);
    parcel->message.ticket = grant.ticket;
    post_send(tasks->post, grant.rank, parcel);
    part->offers.last_grant = clock_seconds();
    /* A master with much to answer may not get to its next heartbeat for a long time. */
    if (offered)
        offer_if_worthwhile(tasks);
}

/* A site backs off while its tasks cost more to send than to do. One loss may be bad luck, so it starts gently. */
void offers_judge(Tasks *tasks, const InfoEntry *joined, double decoding_seconds)
{
    Standing *standing = joined->standing;
    double cost = MESSAGES_SECONDS + joined->encoding_seconds + decoding_seconds;
    double saved = (double)joined->result->message.count / tasks->part->offers.rate;
    if (cost <= saved) {
        standing->losses /= 2;
        return;
    }
    standing->losses = fmin(RESTRAINT, 2 * standing->losses + 1);
    standing->rests_until = clock_seconds() + standing->losses * cost;
}
