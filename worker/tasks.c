#include "worker/tasks.h"

#include "master/master.h"
#include "tram/support/clock.h"
#include "worker/info.h"
#include "worker/wire.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* A shorter reduction is over before another rank could come to its help. */
#define OPENING_SECONDS 500e-6
/* After wasting some time on a fork, a worker rewrites this many times as long before its next offer. */
#define RESTRAINT 16

/* This rank's part in one reduction. */
typedef struct {
    Machine *machine; /* NULL between reductions */
    Position position;
    RankId master;
    bool opened, closed;
    Fault fault; /* to be raised at the next chance */

    State announced; /* what the master believes */
    uint64_t ticket;
    bool offered;
    double next_offer; /* no offer before this time */
    double patience;   /* the share of RESTRAINT that is applied; it grows while forks keep losing time */

    Info info;
    ParcelQueue inbox; /* tasks that have not begun */
    uint64_t credit;   /* rewrites that others did for this rank, less those it did for others */
} Part;

struct Tasks {
    Post *post;
    Master *master;
    Part part;
};

Tasks *tasks_new(Post *post)
{
    Tasks *tasks = resize(NULL, 1, sizeof *tasks);
    *tasks = (Tasks){.post = post};
    return tasks;
}

void tasks_free(Tasks *tasks)
{
    master_free(tasks->master);
    free(tasks);
}

bool tasks_active(const Tasks *tasks)
{
    return tasks->part.machine;
}

void tasks_cancel(Tasks *tasks)
{
    tasks->part.fault = FAULT_CANCELLED;
}

static Message about(const Tasks *tasks, MessageKind kind)
{
    return (Message){.kind = kind, .position = tasks->part.position};
}

static void check_fault(const Tasks *tasks)
{
    if (tasks->part.fault)
        fault_raise(tasks->part.fault);
}

static Term unpack(const Part *part, const Parcel *parcel)
{
    Term term = wire_decode(&machine_store(part->machine)->heap, parcel);
    assert(term);
    return term;
}

/* Giving forks. */

static void delay_offers(Part *part, double seconds)
{
    part->next_offer = fmax(part->next_offer, clock_seconds() + seconds);
}

static void offer(Tasks *tasks)
{
    Part *part = &tasks->part;
    double now = clock_seconds();
    if (now < part->next_offer)
        return;
    if (!part->inbox.first && !machine_has_fork(part->machine)) {
        delay_offers(part, RESTRAINT * (clock_seconds() - now));
        return;
    }

    if (!part->opened)
        post_broadcast(tasks->post, parcel_new(about(tasks, MESSAGE_OPEN), NULL, 0));
    post_say(tasks->post, part->master, about(tasks, MESSAGE_OFFER));
    part->opened = part->offered = true;
}

static void heartbeat(void *context)
{
    Tasks *tasks = context;
    post_poll(tasks->post);
    check_fault(tasks);
    if (tasks_active(tasks) && !tasks->part.offered)
        offer(tasks);
}

/* The oldest fork as a TASK, or NULL. */
static Parcel *pack_fork(Tasks *tasks)
{
    Part *part = &tasks->part;
    double start = clock_seconds();
    Message task = about(tasks, MESSAGE_TASK);
    task.rank = tasks->post->world.rank;
    task.entry = info_add(&part->info);
    Term fork = machine_take_fork(part->machine, task.entry);
    if (!fork) {
        info_remove(&part->info, task.entry);
        return NULL;
    }
    Parcel *parcel = wire_encode(task, fork);
    part->info.entries[task.entry].cost_seconds = clock_seconds() - start;
    return parcel;
}

static void donate(Tasks *tasks, Message grant)
{
    /* A task that came just as this rank resumed its own is passed on as it is. */
    Parcel *parcel = queue_pop(&tasks->part.inbox);
    if (!parcel && tasks->part.offered)
        parcel = pack_fork(tasks);
    if (!parcel)
        parcel = parcel_new(about(tasks, MESSAGE_BOUNCE), NULL, 0);
    parcel->message.ticket = grant.ticket;
    post_send(tasks->post, grant.rank, parcel);
    tasks->part.offered = false;
}

/* Backs off while forks cost more time than they save. One loss may be bad luck, so it starts gently. */
static void judge(Part *part, double cost_seconds, double saved_seconds)
{
    if (cost_seconds <= saved_seconds) {
        part->patience /= 2;
        return;
    }
    part->patience = fmin(1, 2 * part->patience + 1.0 / RESTRAINT);
    delay_offers(part, part->patience * RESTRAINT * (cost_seconds - saved_seconds));
}

/* Taking tasks. */

static void announce(Tasks *tasks, State state)
{
    static const MessageKind kinds[] = {
        [STATE_BUSY] = MESSAGE_RESUMED, [STATE_WAITING] = MESSAGE_WAITING, [STATE_IDLE] = MESSAGE_IDLE};
    Part *part = &tasks->part;
    if (part->announced == state)
        return;
    Message message = about(tasks, kinds[state]);
    message.ticket = ++part->ticket;
    post_say(tasks->post, part->master, message);
    part->announced = state;
    part->offered = false;
}

static uint64_t rewrites_for_self(const Part *part)
{
    return machine_rewrites(part->machine) + part->credit;
}

static void run_task(Tasks *tasks)
{
    Part *part = &tasks->part;
    Message task = part->inbox.first->message, result = about(tasks, MESSAGE_RESULT);
    Term term = unpack(part, part->inbox.first);
    free(queue_pop(&part->inbox));

    uint64_t before = rewrites_for_self(part);
    double start = clock_seconds();
    term = machine_force(part->machine, term);
    result.seconds = clock_seconds() - start;
    result.count = rewrites_for_self(part) - before;
    result.entry = task.entry;
    part->credit -= result.count;
    post_send(tasks->post, task.rank, wire_encode(result, term));
    tasks->post->statistics->tasks++;
}

/* Runs a task if there is one, and else waits for a message. Returns how long it waited. */
static double work_or_wait(Tasks *tasks, State state)
{
    check_fault(tasks);
    if (tasks->part.inbox.first) {
        announce(tasks, STATE_BUSY);
        run_task(tasks);
        return 0;
    }
    double start = clock_seconds();
    announce(tasks, state);
    post_wait(tasks->post, state);
    return clock_seconds() - start;
}

static Term join(void *context, uint32_t entry)
{
    Tasks *tasks = context;
    Part *part = &tasks->part;
    double waited = 0;
    post_poll(tasks->post);
    while (!part->info.entries[entry].result)
        waited += work_or_wait(tasks, STATE_WAITING);
    announce(tasks, STATE_BUSY);

    double start = clock_seconds();
    InfoEntry joined = part->info.entries[entry];
    Term term = unpack(part, joined.result);
    judge(part, joined.cost_seconds + waited + clock_seconds() - start, joined.result->message.seconds);
    part->credit += joined.result->message.count;
    info_remove(&part->info, entry);
    return term;
}

Scheduler tasks_scheduler(Tasks *tasks)
{
    return (Scheduler){.context = tasks, .heartbeat = heartbeat, .join = join};
}

/* Messages. */

static void serve_as_master(Tasks *tasks, const Message *message)
{
    Grant grant = master_step(tasks->master, message);
    if (grant.donor == RANK_NONE)
        return;
    Message order = about(tasks, MESSAGE_GRANT);
    order.rank = grant.taker;
    order.ticket = grant.ticket;
    post_say(tasks->post, grant.donor, order);
}

void tasks_receive(Tasks *tasks, Parcel *parcel)
{
    Part *part = &tasks->part;
    Message message = parcel->message;
    bool current = part->machine && position_compare(message.position, part->position) == 0;
    if (current && message.kind == MESSAGE_TASK)
        queue_push(&part->inbox, parcel);
    else if (!current || message.kind != MESSAGE_RESULT || !info_answer(&part->info, parcel))
        free(parcel);
    if (!current)
        return;

    switch (message.kind) {
    case MESSAGE_IDLE:
    case MESSAGE_WAITING:
    case MESSAGE_RESUMED:
    case MESSAGE_OFFER: serve_as_master(tasks, &message); break;
    case MESSAGE_GRANT: donate(tasks, message); break;
    case MESSAGE_TASK:
    case MESSAGE_BOUNCE:
        /* The grant took this rank off the master's lists, unless it has spoken again since. */
        if (message.ticket == part->ticket)
            part->announced = STATE_BUSY;
        break;
    case MESSAGE_FAULT: part->fault = (Fault)message.count; break;
    case MESSAGE_CLOSE:
        /* A task that is still running belongs to a reduction that failed. */
        part->closed = true;
        tasks_cancel(tasks);
        break;
    default: break;
    }
}

/* Taking part. */

static void leave(Tasks *tasks, Fault fault)
{
    info_clear(&tasks->part.info);
    queue_clear(&tasks->part.inbox);
    tasks->part = (Part){0};
    if (fault)
        fault_raise(fault);
}

typedef struct {
    Machine *machine;
    const Pattern *input;
    Term result;
} Reduction;

static void reduce(void *argument)
{
    Reduction *reduction = argument;
    reduction->result = machine_reduce(reduction->machine, reduction->input);
}

Term tasks_lead(Tasks *tasks, Machine *machine, Position position, const Pattern *input)
{
    if (!tasks->master)
        tasks->master = master_new(tasks->post->world.size);
    if (!tasks->master)
        fault_raise(FAULT_MEMORY);
    master_reset(tasks->master);

    Part *part = &tasks->part;
    *part = (Part){.machine = machine, .position = position, .master = tasks->post->world.rank};
    delay_offers(part, OPENING_SECONDS);
    Reduction reduction = {.machine = machine, .input = input};
    Fault fault = fault_catch(reduce, &reduction);
    assert(fault || part->info.count == 0);

    if (part->opened)
        post_broadcast(tasks->post, parcel_new(about(tasks, MESSAGE_CLOSE), NULL, 0));
    machine_credit(machine, part->credit);
    tasks->post->statistics->rewrites -= part->credit;
    leave(tasks, fault);
    return reduction.result;
}

static void serve(void *argument)
{
    Tasks *tasks = argument;
    while (!tasks->part.closed)
        work_or_wait(tasks, STATE_IDLE);
}

void tasks_help(Tasks *tasks, Machine *machine, Position position, RankId master)
{
    tasks->part = (Part){.machine = machine, .position = position, .master = master, .opened = true};
    Fault fault = fault_catch(serve, tasks);
    if (fault && fault != FAULT_CANCELLED) {
        Message report = about(tasks, MESSAGE_FAULT);
        report.count = fault;
        post_say(tasks->post, master, report);
    }
    leave(tasks, fault);
}
