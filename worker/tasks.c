#include "worker/reduction.h"

#include "tram/machine/fiber.h"
#include "tram/machine/scheduler.h"
#include "tram/support/clock.h"
#include "worker/wire.h"

#include <assert.h>
#include <stdlib.h>

enum {
    TASKS_MOST = 32,          /* under way on one rank, which bounds its memory */
    WORKING_MASTER_MOST = 16, /* ranks; a master of more takes no tasks */
    GROUP_SIZE = 32
};

static Hierarchy hierarchy_for(RankId size, Scheduling scheduling)
{
    uint64_t masters = scheduling.masters ? scheduling.masters : ((uint64_t)size + GROUP_SIZE / 2) / GROUP_SIZE;
    if (masters <= 1 || scheduling.policy == POLICY_PAPER)
        return (Hierarchy){.size = size};
    return (Hierarchy){size, (RankId)(((uint64_t)size - 1) / masters + 1)};
}

Tasks *tasks_new(Mailbox *mailbox, Scheduling scheduling)
{
    Tasks *tasks = resize(NULL, 1, sizeof *tasks);
    *tasks = (Tasks){mailbox, scheduling,
                     .matchmakers = {mailbox, .hierarchy = hierarchy_for(mailbox->world.size, scheduling)}};
    /* A rank that has left and come back may still be sent results for its earlier forks. */
    tasks->serial = (uint64_t)tasks_view(tasks)->number << 32;
    return tasks;
}

void tasks_free(Tasks *tasks)
{
    matchmakers_clear(&tasks->matchmakers);
    free(tasks);
}

bool tasks_active(const Tasks *tasks)
{
    return tasks->reduction;
}

Load tasks_load(const Tasks *tasks)
{
    const SharedReduction *reduction = tasks->reduction;
    if (!reduction || !reduction->invited)
        return LOAD_BUSY;
    if (reduction->leader == tasks->mailbox->world.rank)
        return meeting_is_open(reduction->meeting) ? LOAD_MUSTERING : LOAD_SHARING;
    return meeting_is_open(reduction->meeting) ? LOAD_ENLISTED : LOAD_HELPING;
}

void tasks_cancel(Tasks *tasks)
{
    if (tasks->reduction)
        tasks->reduction->fault = FAULT_CANCELLED;
}

static RankId own_master(const Tasks *tasks)
{
    return master_of(tasks->matchmakers.hierarchy, tasks_view(tasks), tasks->reduction->leader,
                     tasks->mailbox->world.rank);
}

void tasks_tell_master(Tasks *tasks, Message message)
{
    mailbox_send_message(tasks->mailbox, own_master(tasks), message);
}

void tasks_send_invitations(Tasks *tasks)
{
    Message invitation = message_about(tasks->reduction, MESSAGE_INVITE);
    invitation.failed_speculations = machine_failed_speculations(tasks->reduction->machine);
    matchmakers_broadcast(&tasks->matchmakers, invitation);
}

void tasks_invite(Tasks *tasks)
{
    if (!tasks->reduction->invited)
        tasks_send_invitations(tasks);
    tasks->reduction->invited = true;
}

void tasks_check_fault(const SharedReduction *reduction)
{
    if (reduction->fault == FAULT_RESTART)
        machine_set_failed_speculations(reduction->machine, reduction->failed_speculations |
                                                                machine_failed_speculations(reduction->machine));
    if (reduction->fault)
        fault_raise(reduction->fault);
}

static Term unpack(const SharedReduction *reduction, const Packet *packet)
{
    Term term = wire_decode(&machine_store(reduction->machine)->heap, packet);
    assert(term);
    return term;
}

/* Running tasks. */

Task *tasks_switch_to(SharedReduction *reduction, Task *task)
{
    Task *before = reduction->running;
    uint64_t rewrites = machine_rewrites(reduction->machine);
    if (before)
        before->rewrites += rewrites - reduction->counted;
    reduction->counted = rewrites;
    reduction->running = task;
    return before;
}

static void run_task(void *argument)
{
    Task *task = argument;
    Mailbox *mailbox = task->tasks->mailbox;
    SharedReduction *reduction = task->tasks->reduction;
    Message order = reduction->inbox.first->message, result = message_about(reduction, MESSAGE_RESULT);
    double start = clock_seconds();
    Term term = unpack(reduction, reduction->inbox.first);
    free(queue_pop(&reduction->inbox));

    reduction->under_way++;
    task->rewrites = 0;
    term = machine_run_fork(reduction->machine, term);
    tasks_switch_to(reduction, task);
    reduction->under_way--;

    result.count = task->rewrites;
    result.fork_id = order.fork_id;
    result.serial = order.serial;
    mailbox_send(mailbox, order.rank, wire_encode(result, term));
    statistics_add_task(mailbox->statistics, start, order.rank, result.count);
}

/* Begins a task, or resumes one, and returns when it has ended or paused. */
static void give_turn(SharedReduction *reduction, Task *task, bool begins)
{
    Task *before = tasks_switch_to(reduction, task);
    if (task->fiber) {
        bool ended = fiber_run(reduction->machine, task->fiber, begins ? run_task : NULL, task);
        Task **list = ended ? &reduction->spare : &reduction->paused;
        task->next = *list;
        *list = task;
    } else {
        run_task(task);
    }
    tasks_switch_to(reduction, before);
}

/* A waiting task must be able to go on before the new one is over, so the new one gets a fiber if there is one. */
static Task *new_task(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    Task *task = reduction->spare;
    if (!reduction->running || !task)
        return NEW(Task, .tasks = tasks, .fiber = reduction->running ? fiber_new(reduction->machine) : NULL);
    reduction->spare = task->next;
    return task;
}

/* A paused task whose result has come or is lost, or NULL. */
static Task *take_answered(SharedReduction *reduction)
{
    for (Task **place = &reduction->paused, *task; (task = *place); place = &task->next) {
        if (info_is_settled(&reduction->info, task->awaited)) {
            *place = task->next;
            return task;
        }
    }
    return NULL;
}

/* Tells the master of this rank's state, if it has changed. That also withdraws any offer. */
static void announce(Tasks *tasks, State state)
{
    static const MessageKind kinds[] = {
        [STATE_BUSY] = MESSAGE_RESUMED, [STATE_WAITING] = MESSAGE_WAITING, [STATE_IDLE] = MESSAGE_IDLE};
    SharedReduction *reduction = tasks->reduction;
    if (reduction->announced == state)
        return;
    Message message = message_about(reduction, kinds[state]);
    message.ticket = ++reduction->ticket;
    tasks_tell_master(tasks, message);
    reduction->announced = state;
    reduction->offers.offered = false;
}

void tasks_become_busy(Tasks *tasks)
{
    announce(tasks, STATE_BUSY);
    offers_resume(tasks);
}

/* Returns whether there was a task to run. Only on the engine's own stack. */
static bool work(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    tasks_check_fault(reduction);
    Task *answered = take_answered(reduction);
    if (!answered && !reduction->inbox.first)
        return false;
    tasks_become_busy(tasks);
    give_turn(reduction, answered ? answered : new_task(tasks), !answered);
    mailbox_poll(tasks->mailbox);
    return true;
}

static void work_or_wait(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    if (work(tasks))
        return;
    State state = reduction->running || reduction->paused ? STATE_WAITING : STATE_IDLE;
    if (reduction->under_way < TASKS_MOST && !reduction->serves_many)
        announce(tasks, state);
    mailbox_wait(tasks->mailbox, state);
}

void tasks_work_off(Tasks *tasks)
{
    while (work(tasks))
        continue;
}

/* The master is not troubled where there can be no forks. */
void tasks_pass_time(Tasks *tasks)
{
    if (!machine_makes_forks(tasks->reduction->machine)) {
        mailbox_wait(tasks->mailbox, STATE_WAITING);
        return;
    }
    work_or_wait(tasks);
    tasks_become_busy(tasks);
}

/* What the machine calls. */

static Term join(void *context, uint32_t fork_id)
{
    Tasks *tasks = context;
    SharedReduction *reduction = tasks->reduction;
    Task *task = reduction->running;
    task->awaited = fork_id;
    mailbox_poll(tasks->mailbox);
    while (!info_is_settled(&reduction->info, fork_id)) {
        if (task->fiber)
            stack_pause();
        else
            work_or_wait(tasks);
    }
    tasks_become_busy(tasks);

    double start = clock_seconds();
    const InfoRecord *joined = &reduction->info.records[fork_id];
    Term term = TERM_NONE;
    if (joined->result) {
        term = unpack(reduction, joined->result);
        offers_learn(tasks, joined, clock_seconds() - start);
        task->rewrites += joined->result->message.count;
    }
    info_remove(&reduction->info, fork_id);
    return term;
}

static void heartbeat(void *context)
{
    Tasks *tasks = context;
    if (!tasks->reduction) {
        mailbox_poll(tasks->mailbox);
        return;
    }
    offers_beat(tasks);
    tasks_check_fault(tasks->reduction);
}

static void forked(void *context)
{
    Tasks *tasks = context;
    offers_ask(tasks);
    tasks_check_fault(tasks->reduction);
}

/* Taking part. */

static void drop_tasks(SharedReduction *reduction)
{
    info_clear(&reduction->info);
    queue_clear(&reduction->inbox);
    fibers_free(reduction->machine);
    meeting_free(reduction->meeting);
    reduction->meeting = NULL;
}

bool tasks_serves_many(const Tasks *tasks)
{
    RankId rank = tasks->mailbox->world.rank, group = tasks->matchmakers.hierarchy.group;
    return (rank == tasks->reduction->leader || rank == own_master(tasks)) && (!group || group > WORKING_MASTER_MOST) &&
           view_count(tasks_view(tasks)) > WORKING_MASTER_MOST;
}

static void take_part(Tasks *tasks)
{
    tasks->reduction->serves_many = tasks_serves_many(tasks);
    offers_begin(tasks);
}

static void begin_attempt(Tasks *tasks, Position position)
{
    SharedReduction *reduction = tasks->reduction;
    tasks->whole = (Task){.tasks = tasks};
    position.view = tasks_view(tasks)->number;
    *reduction = (SharedReduction){reduction->machine, position, .leader = tasks->mailbox->world.rank,
                                   .counted = machine_rewrites(reduction->machine), .running = &tasks->whole};
    take_part(tasks);
}

static void end_attempt(Tasks *tasks)
{
    if (tasks->reduction->invited)
        matchmakers_broadcast(&tasks->matchmakers, message_about(tasks->reduction, MESSAGE_DISMISS));
    drop_tasks(tasks->reduction);
}

static void restart(void *context)
{
    Tasks *tasks = context;
    if (!tasks->reduction)
        return;
    Position position = tasks->reduction->position;
    position.attempt++;
    end_attempt(tasks);
    begin_attempt(tasks, position);
}

Scheduler tasks_scheduler(Tasks *tasks)
{
    return (Scheduler){tasks,
                       heartbeat,
                       tasks->scheduling.policy == POLICY_PAPER ? forked : NULL,
                       join,
                       restart,
                       meeting_open,
                       .automatic = !tasks->scheduling.only_marked_forks,
                       .ranks = (unsigned)tasks->mailbox->world.size};
}

typedef struct {
    Machine *machine;
    const Pattern *input;
    Term result;
} RootCall;

static void reduce(void *argument)
{
    RootCall *call = argument;
    call->result = machine_reduce(call->machine, call->input);
}

Term tasks_lead(Tasks *tasks, Machine *machine, Position position, const Pattern *input)
{
    assert(!tasks->reduction);
    SharedReduction reduction = {.machine = machine};
    tasks->reduction = &reduction;
    begin_attempt(tasks, position);
    uint64_t before = machine_rewrites(machine);
    RootCall call = {.machine = machine, .input = input};
    Fault fault = fault_catch(reduce, &call);
    /* After a loss, tasks whose results nobody wants may be left. */
    assert(fault || tasks_view(tasks)->number != reduction.position.view ||
           (!reduction.info.count && !reduction.paused));
    end_attempt(tasks);
    tasks->reduction = NULL;
    if (fault)
        fault_raise(fault);

    tasks_switch_to(&reduction, NULL);
    /* The transcript shows the rewrites of all ranks. The machine has counted this rank's, so it is credited with the
     * rest, which the statistics then leave out again. */
    uint64_t credit = tasks->whole.rewrites - (machine_rewrites(machine) - before);
    machine_credit(machine, credit);
    tasks->mailbox->statistics->rewrites -= credit;
    return call.result;
}

static void serve(void *argument)
{
    Tasks *tasks = argument;
    meeting_volunteer(tasks);
    while (!tasks->reduction->dismissed)
        if (!meeting_attend(tasks))
            work_or_wait(tasks);
}

void tasks_help(Tasks *tasks, Machine *machine, const Pattern *input, Message invitation)
{
    assert(!tasks->reduction);
    machine_prepare(machine, input, invitation.failed_speculations);
    SharedReduction reduction = {machine, invitation.position, invitation.rank, .invited = true};
    tasks->reduction = &reduction;
    take_part(tasks);
    Fault fault = fault_catch(serve, tasks);
    if (fault && !reduction.dismissed) {
        Message report = message_about(&reduction, MESSAGE_FAULT);
        report.count = fault;
        report.failed_speculations = machine_failed_speculations(machine);
        mailbox_send_message(tasks->mailbox, reduction.leader, report);
    }
    drop_tasks(&reduction);
    tasks->reduction = NULL;
    if (fault)
        fault_raise(fault);
}
