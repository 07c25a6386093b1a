#include "worker/part.h"

#include "tram/support/clock.h"
#include "worker/wire.h"

#include <assert.h>
#include <stdlib.h>

enum {
    TASKS_MOST = 32,   /* under way on one rank, which bounds its memory */
    MASTER_WORKS = 16, /* a master of more ranks takes no tasks */
    GROUP_SIZE = 32
};

static Hierarchy hierarchy_for(RankId size, Scheduling scheduling)
{
    uint64_t masters = scheduling.masters ? scheduling.masters : ((uint64_t)size + GROUP_SIZE / 2) / GROUP_SIZE;
    if (masters <= 1 || scheduling.policy == POLICY_PAPER)
        return (Hierarchy){.size = size};
    return (Hierarchy){size, (RankId)(((uint64_t)size - 1) / masters + 1)};
}

Tasks *tasks_new(Post *post, Scheduling scheduling)
{
    Tasks *tasks = resize(NULL, 1, sizeof *tasks);
    *tasks = (Tasks){post, scheduling, .offices = {post, .hierarchy = hierarchy_for(post->world.size, scheduling)}};
    return tasks;
}

void tasks_free(Tasks *tasks)
{
    offices_clear(&tasks->offices);
    free(tasks);
}

bool tasks_active(const Tasks *tasks)
{
    return tasks->part;
}

void tasks_cancel(Tasks *tasks)
{
    if (tasks->part)
        tasks->part->fault = FAULT_CANCELLED;
}

static RankId own_master(const Tasks *tasks)
{
    return master_of(tasks->offices.hierarchy, tasks->part->leader, tasks->post->world.rank);
}

void tasks_tell_master(Tasks *tasks, Message message)
{
    post_say(tasks->post, own_master(tasks), message);
}

static void check_fault(const Part *part)
{
    if (part->fault == FAULT_RESTART)
        machine_share_doubts(part->machine, part->doubts | machine_doubts(part->machine));
    if (part->fault)
        fault_raise(part->fault);
}

static Term unpack(const Part *part, const Parcel *parcel)
{
    Term term = wire_decode(&machine_store(part->machine)->heap, parcel);
    assert(term);
    return term;
}

/* Running tasks. */

/* Credits the task that was running with its rewrites, and returns it. */
static Task *switch_to(Part *part, Task *task)
{
    Task *before = part->running;
    uint64_t rewrites = machine_rewrites(part->machine);
    if (before)
        before->rewrites += rewrites - part->counted;
    part->counted = rewrites;
    part->running = task;
    return before;
}

static void run_task(void *argument)
{
    Task *task = argument;
    Post *post = task->tasks->post;
    Part *part = task->tasks->part;
    Message order = part->inbox.first->message, result = message_about(part, MESSAGE_RESULT);
    double start = clock_seconds();
    Term term = unpack(part, part->inbox.first);
    free(queue_pop(&part->inbox));

    part->under_way++;
    task->rewrites = 0;
    term = machine_run_fork(part->machine, term);
    switch_to(part, task);
    part->under_way--;

    result.count = task->rewrites;
    result.entry = order.entry;
    post_send(post, order.rank, wire_encode(result, term));
    statistics_add_task(post->statistics, start, order.rank, result.count);
}

/* Begins a task, or resumes one, and returns when it has ended or paused. */
static void give_turn(Part *part, Task *task, bool begins)
{
    Task *before = switch_to(part, task);
    if (task->strand) {
        Task **list =
            strand_run(part->machine, task->strand, begins ? run_task : NULL, task) ? &part->spare : &part->paused;
        task->next = *list;
        *list = task;
    } else {
        run_task(task);
    }
    switch_to(part, before);
}

/* A waiting task must be able to go on before the new one is over, so the new one gets a strand if there is one. */
static Task *new_task(Tasks *tasks)
{
    Part *part = tasks->part;
    Task *task = part->spare;
    if (!part->running || !task)
        return NEW(Task, .tasks = tasks, .strand = part->running ? strand_new(part->machine) : NULL);
    part->spare = task->next;
    return task;
}

static Task *take_answered(Part *part)
{
    for (Task **link = &part->paused, *task; (task = *link); link = &task->next) {
        if (part->info.entries[task->awaited].result) {
            *link = task->next;
            return task;
        }
    }
    return NULL;
}

static void announce(Tasks *tasks, State state)
{
    static const MessageKind kinds[] = {
        [STATE_BUSY] = MESSAGE_RESUMED, [STATE_WAITING] = MESSAGE_WAITING, [STATE_IDLE] = MESSAGE_IDLE};
    Part *part = tasks->part;
    if (part->announced == state)
        return;
    Message message = message_about(part, kinds[state]);
    message.ticket = ++part->ticket;
    tasks_tell_master(tasks, message);
    part->announced = state;
    part->offers.offered = false;
}

static void become_busy(Tasks *tasks)
{
    announce(tasks, STATE_BUSY);
    offers_resume(tasks);
}

/* Runs a task if there is one, and else waits for a message. Only on the engine's own stack. */
static void work_or_wait(Tasks *tasks)
{
    Part *part = tasks->part;
    check_fault(part);
    Task *answered = take_answered(part);
    if (answered || part->inbox.first) {
        become_busy(tasks);
        give_turn(part, answered ? answered : new_task(tasks), !answered);
        post_poll(tasks->post);
        return;
    }
    State state = part->running || part->paused ? STATE_WAITING : STATE_IDLE;
    if (part->under_way < TASKS_MOST && !part->serves_many)
        announce(tasks, state);
    post_wait(tasks->post, state);
}

/* What the machine calls. */

static Term join(void *context, uint32_t entry)
{
    Tasks *tasks = context;
    Part *part = tasks->part;
    Task *task = part->running;
    task->awaited = entry;
    post_poll(tasks->post);
    while (!part->info.entries[entry].result) {
        if (task->strand)
            stack_pause();
        else
            work_or_wait(tasks);
    }
    become_busy(tasks);

    double start = clock_seconds();
    const InfoEntry *joined = &part->info.entries[entry];
    Term term = unpack(part, joined->result);
    offers_judge(tasks, joined, clock_seconds() - start);
    task->rewrites += joined->result->message.count;
    info_remove(&part->info, entry);
    return term;
}

static void heartbeat(void *context)
{
    Tasks *tasks = context;
    if (!tasks->part) {
        post_poll(tasks->post);
        return;
    }
    offers_beat(tasks);
    check_fault(tasks->part);
}

static void forked(void *context)
{
    Tasks *tasks = context;
    offers_ask(tasks);
    check_fault(tasks->part);
}

/* Taking part. */

static void drop_tasks(Part *part)
{
    info_clear(&part->info);
    queue_clear(&part->inbox);
    strands_free(part->machine);
}

static void take_part(Tasks *tasks)
{
    Hierarchy hierarchy = tasks->offices.hierarchy;
    RankId rank = tasks->post->world.rank;
    tasks->part->serves_many = (rank == tasks->part->leader || rank == own_master(tasks)) &&
                               (hierarchy.group ? hierarchy.group : hierarchy.size) > MASTER_WORKS;
    offers_begin(tasks);
}

static void begin_attempt(Tasks *tasks, Position position)
{
    Part *part = tasks->part;
    tasks->whole = (Task){.tasks = tasks};
    *part = (Part){part->machine, position, .leader = tasks->post->world.rank,
                   .counted = machine_rewrites(part->machine), .running = &tasks->whole};
    take_part(tasks);
}

static void end_attempt(Tasks *tasks)
{
    if (tasks->part->opened)
        offices_proclaim(&tasks->offices, message_about(tasks->part, MESSAGE_CLOSE));
    drop_tasks(tasks->part);
}

static void restart(void *context)
{
    Tasks *tasks = context;
    if (!tasks->part)
        return;
    Position position = tasks->part->position;
    position.attempt++;
    end_attempt(tasks);
    begin_attempt(tasks, position);
}

Scheduler tasks_scheduler(Tasks *tasks)
{
    return (Scheduler){tasks, heartbeat, tasks->scheduling.policy == POLICY_PAPER ? forked : NULL,
                       join,  restart,   .automatic = !tasks->scheduling.only_marked_forks};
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
    Part part = {.machine = machine};
    tasks->part = &part;
    begin_attempt(tasks, position);
    uint64_t before = machine_rewrites(machine);
    Reduction reduction = {.machine = machine, .input = input};
    Fault fault = fault_catch(reduce, &reduction);
    assert(fault || (!part.info.count && !part.paused));
    end_attempt(tasks);
    tasks->part = NULL;
    if (fault)
        fault_raise(fault);

    switch_to(&part, NULL);
    uint64_t credit = tasks->whole.rewrites - (machine_rewrites(machine) - before);
    machine_credit(machine, credit);
    tasks->post->statistics->rewrites -= credit;
    return reduction.result;
}

static void serve(void *argument)
{
    Tasks *tasks = argument;
    while (!tasks->part->closed)
        work_or_wait(tasks);
}

void tasks_help(Tasks *tasks, Machine *machine, const Pattern *input, Message opening)
{
    machine_prepare(machine, input, opening.doubts);
    Part part = {machine, opening.position, opening.rank, .opened = true};
    tasks->part = &part;
    take_part(tasks);
    Fault fault = fault_catch(serve, tasks);
    if (fault && !part.closed) {
        Message report = message_about(&part, MESSAGE_FAULT);
        report.count = fault;
        report.doubts = machine_doubts(machine);
        post_say(tasks->post, part.leader, report);
    }
    drop_tasks(&part);
    tasks->part = NULL;
    if (fault)
        fault_raise(fault);
}

/* Messages. */

void tasks_receive(Tasks *tasks, Parcel *parcel)
{
    Part *part = tasks->part;
    Message message = parcel->message;
    if (message.kind <= MESSAGE_PASS || message.kind >= MESSAGE_OPEN)
        offices_receive(&tasks->offices, &message);

    bool current = part && position_equal(message.position, part->position);
    if (current && message.kind == MESSAGE_TASK)
        queue_push(&part->inbox, parcel);
    else if (!current || message.kind != MESSAGE_RESULT || !info_answer(&part->info, parcel))
        free(parcel);
    if (!current)
        return;

    switch (message.kind) {
    case MESSAGE_GRANT: offers_answer_grant(tasks, message); break;
    case MESSAGE_TASK:
    case MESSAGE_BOUNCE:
        /* The grant took this rank off the master's lists, unless it has spoken again since. */
        if (message.ticket == part->ticket)
            part->announced = STATE_BUSY;
        break;
    case MESSAGE_FAULT:
        if (!part->fault) {
            part->fault = (Fault)message.count;
            part->doubts = message.doubts;
        }
        break;
    case MESSAGE_CLOSE:
        /* A task that is still running belongs to an attempt that failed. */
        part->closed = true;
        tasks_cancel(tasks);
        break;
    default: break;
    }
}
