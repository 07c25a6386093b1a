/* Gives the ready processes of a rank their turns, fairly.
 *
 * A process is *light* if its steps have lately been short, as a master's are, and else *heavy*. Each class has a
 * queue, and the two get equal shares of the steps. So a master that deals out tasks never waits behind all its
 * workers.
 *
 * Turns are given on a fiber. If one step runs for a whole slice, the machine's heartbeat pauses that fiber, and
 * another goes on giving turns. So only a long step ever has a stack of its own, and a million processes cost only
 * their terms. */
#include "tram/coordinate/linda/network.h"

#include "tram/machine/state.h"
#include "tram/support/clock.h"

enum {
    SHORT_STEP = 512,      /* a step of this many rewrites takes about as long as a message */
    CREDIT_MOST = 1 << 18, /* the steps by which one class may get ahead of the other */
    LIGHT_WAIT = 1 << 14,  /* a long step keeps the light processes waiting for about this long */
    PAUSED_PER_SLICE = 16  /* with each of so many paused steps, slices grow by their first length */
};

static int64_t clamped(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static bool is_light(const LindaRun *run, const Process *process)
{
    return process->lightness >= run->tuning.lightness;
}

void turns_add(LindaRun *run, Process *process)
{
    Queue *queue = is_light(run, process) ? &run->turns.light : &run->turns.heavy;
    process->since = machine_steps(run->machine);
    ring_add(&queue->ring, process);
    queue->count++;
}

void turns_remove(Queue *queue, Process *process)
{
    ring_remove(&queue->ring, process);
    queue->count--;
}

static Process *take_next(Turns *turns)
{
    Queue *queue = turns->light.ring && (turns->light_credit > 0 || !turns->heavy.ring) ? &turns->light : &turns->heavy;
    Process *process = queue->ring;
    if (process)
        turns_remove(queue, process);
    return process;
}

/* Of the steps since the last call, which one class has had. */
static void account(LindaRun *run, bool was_light)
{
    Turns *turns = &run->turns;
    int64_t steps = (int64_t)(machine_steps(run->machine) - turns->accounted);
    turns->accounted += (uint64_t)steps;
    turns->light_credit = clamped(turns->light_credit + (was_light ? -steps : steps), -CREDIT_MOST, CREDIT_MOST);
}

/* Turns. */

static Term step(LindaRun *run, Process *process)
{
    Machine *machine = run->machine;
    Turns *turns = &run->turns;
    /* An action counts as a step, though not as a rewrite, so that a process with no other work comes to a poll. */
    machine->fuel--;
    machine->refunds++;
    if (machine->fuel < 0 || machine->store.heap.next > machine->store.heap.limit)
        machine_poll(machine);

    turns->step_start = turns->slice_start = turns->resumed_at = machine_steps(machine);
    turns->is_in_step = true;
    machine->routines = turns->routines;
    machine->observed = true;
    Term value = machine_run_fork(machine, process->held.term);
    turns->is_in_step = false;
    int64_t length = (int64_t)((machine_steps(machine) - turns->step_start) / SHORT_STEP);
    process->lightness = (int)clamped(process->lightness + 1 - length, 0, 2 * run->tuning.lightness);
    return value;
}

static void take_turn(LindaRun *run, Process *process)
{
    Turns *turns = &run->turns;
    bool was_light = is_light(run, process), goes_on;
    uint64_t start = machine_steps(run->machine), steps;
    turns->running = process;
    turns->spell_start = run->is_timed ? clock_seconds() : 0;
    do {
        Term value = step(run, process);
        if (process->kind == PROCESS_FORK)
            placement_answer(run, process->client, value);
        goes_on = process->kind != PROCESS_FORK && process_act(run, process, value);
        steps = machine_steps(run->machine) - start;
    } while (goes_on && steps < run->tuning.turn);
    if (goes_on)
        turns_add(run, process);
    if (run->is_timed) {
        timeline_add(run, process, turns->spell_start, SPELL_WORK);
        process->waits_since = clock_seconds();
    }
    turns->running = NULL;
    account(run, was_light && is_light(run, process));
}

/* Returns when the run has ended, or when a paused step is to go on, which needs its own fiber. */
static void give_turns(void *argument)
{
    LindaRun *run = argument;
    while (!run->ending) {
        Process *process = take_next(&run->turns);
        if (process && process->fiber) {
            run->turns.resumed = process->fiber;
            process->fiber = NULL;
            return;
        }
        if (process)
            take_turn(run, process);
        else if (run->network)
            network_idle(run);
        else
            run->ending = ENDING_QUIET;
    }
}

/* Pausing. */

/* A search keeps its state in the machine, so no other step may come between. */
static bool can_pause(LindaRun *run)
{
    Turns *turns = &run->turns;
    if (!turns->fiber || run->machine->plan->searches)
        return false;
    Fiber *successor = turns->spare.count ? NULL : fiber_new(run->machine);
    if (successor)
        PUSH(turns->spare, successor);
    return turns->spare.count;
}

bool turns_pause(LindaRun *run, Process *sleeper)
{
    Turns *turns = &run->turns;
    Machine *machine = run->machine;
    if (!can_pause(run))
        return false;
    Turns before = *turns;
    Routine **routines = machine->routines;
    bool observed = machine->observed;
    uint64_t paused_at = machine_steps(machine);
    if (run->is_timed)
        timeline_add(run, turns->running, turns->spell_start, SPELL_WORK);
    sleeper->fiber = turns->fiber;
    turns->running = NULL;
    turns->is_in_step = false;

    turns->paused++;
    stack_pause();
    turns->paused--;

    machine->routines = routines;
    machine->observed = observed;
    turns->running = before.running;
    turns->is_in_step = true;
    turns->resumed_at = machine_steps(machine);
    turns->step_start = before.step_start + (turns->resumed_at - paused_at);
    turns->slice_start = before.slice_start + (turns->resumed_at - paused_at);
    turns->spell_start = run->is_timed ? clock_seconds() : 0;
    return true;
}

/* Processes that were light together are likely to turn heavy together, and may then be worth giving away. */
static void reconsider_light_ones(LindaRun *run)
{
    Turns *turns = &run->turns;
    turns->running->lightness = 0;
    for (Process *process; (process = turns->light.ring); turns_add(run, process)) {
        turns_remove(&turns->light, process);
        process->lightness = 0;
    }
}

/* A long step lets the light processes in now and then, and goes to the back of the queue when its slice is over. */
static void share_step(LindaRun *run)
{
    Turns *turns = &run->turns;
    Process *process = turns->running;
    uint64_t now = machine_steps(run->machine), length = now - turns->step_start;
    if (is_light(run, process) && length >= run->tuning.patience)
        reconsider_light_ones(run);

    uint64_t slice = run->tuning.slice + run->tuning.slice * turns->paused / PAUSED_PER_SLICE;
    bool slice_is_over = now - turns->slice_start >= slice && (turns->heavy.ring || turns->light.ring);
    account(run, is_light(run, process));
    bool lets_light_in =
        turns->light.ring && turns->light_credit >= LIGHT_WAIT && now - turns->resumed_at >= LIGHT_WAIT;
    if (!(slice_is_over || lets_light_in) || !can_pause(run))
        return;
    process->lightness = 0;
    turns_add(run, process);
    if (slice_is_over)
        turns->slice_start = now;
    else
        turns->heavy.ring = process;
    turns_pause(run, process);
}

static void heartbeat(void *context)
{
    LindaRun *run = context;
    Turns *turns = &run->turns;
    Machine *machine = run->machine;
    if (run->network) {
        network_beat(run);
    } else if (turns->outer.heartbeat && machine_steps(machine) >= turns->outer_beat) {
        turns->outer.heartbeat(turns->outer.context);
        turns->outer_beat = machine->next_beat;
        machine->next_beat = 0;
    }
    if (run->ending)
        fault_raise(FAULT_ENOUGH);
    if (turns->is_in_step)
        share_step(run);
}

/* Fibers. */

static void switch_fibers(void *argument)
{
    LindaRun *run = argument;
    Turns *turns = &run->turns;
    Fiber *first = fiber_new(run->machine);
    if (!first) {
        give_turns(run);
        return;
    }
    PUSH(turns->spare, first);
    while (!run->ending) {
        Fiber *resumed = turns->resumed;
        turns->fiber = resumed ? resumed : turns->spare.items[--turns->spare.count];
        turns->resumed = NULL;
        if (fiber_run(run->machine, turns->fiber, resumed ? NULL : give_turns, run))
            PUSH(turns->spare, turns->fiber);
    }
}

void turns_give(LindaRun *run)
{
    Machine *machine = run->machine;
    Term *top = machine->store.heap.top;
    Pace pace = machine->pace;
    Scheduler outer = run->turns.outer = machine->scheduler;
    machine->scheduler.context = run;
    machine->scheduler.heartbeat = heartbeat;
    machine->scheduler.forked = NULL;
    machine->scheduler.join = outer.join ? sharing_join : NULL;
    machine_pace(machine, (Pace){.beat = 0, .grain = 4 * run->tuning.patience + 1});

    Fault fault = fault_catch(switch_fibers, run);

    machine->scheduler = outer;
    machine->routines = machine->plan->routines;
    machine->store.heap.top = top;
    machine_pace(machine, pace);
    fibers_free(machine);
    if (fault && !(fault == FAULT_ENOUGH && run->ending))
        fault_raise(fault);
}
