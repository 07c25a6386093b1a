#include "tests/random/tier.h"

#include "tests/random/print.h"
#include "tram/command/engine.h"
#include "tram/machine/scheduler.h"
#include "tram/machine/state.h"
#include "worker/wire.h"

#include <stdio.h>
#include <stdlib.h>

enum { MEMORY_LIMIT = 128 << 20, SECONDS_LIMIT = 10, REWRITE_LIMIT = 1000 * 1000, MOST_FORKS = 64 };

/* A goal in native code waits for `cc`. */
enum { NATIVE_SECONDS_LIMIT = 100 };

struct Runner {
    Tram *tram;
    Machine *machine;
    FILE *stream; /* takes what the engine prints, into `output` */
    char *output;
    size_t size;

    const Tier *tier;
    TierResult *result;
    const Specification *specification;
    int rehearsed;            /* goals, since the last one that was reduced */
    Packet *sent[MOST_FORKS]; /* by fork_id */
};

static void write_text(void *context, const char *text, size_t length)
{
    fwrite(text, 1, length, ((Runner *)context)->stream);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    Runner *runner = context;
    if (diagnostic->severity != TRAM_ERROR)
        return;
    /* A search that ran away has printed far too much to show. */
    rewind(runner->stream);
    fprintf(runner->stream, "%u:%u: error: %s\n", diagnostic->line, diagnostic->column, diagnostic->message);
}

/* What was printed since the last call. */
static char *take_output(Runner *runner)
{
    fflush(runner->stream);
    char *output = strndup(runner->output, runner->size);
    rewind(runner->stream);
    return output;
}

/* Sends each fork as soon as it is made, if the wire takes it. */
static void forked(void *context)
{
    Runner *runner = context;
    uint32_t fork_id = 0;
    while (fork_id < MOST_FORKS && runner->sent[fork_id])
        fork_id++;
    ForkView fork = {0};
    if (fork_id == MOST_FORKS || !machine_next_fork(runner->machine, &fork))
        return;
    runner->sent[fork_id] = wire_encode_within((Message){0}, machine_fork_term(runner->machine, fork),
                                               (WireBounds){fork.operands, fork.operand_count, SIZE_MAX});
    if (runner->sent[fork_id])
        machine_fork_leaves(runner->machine, fork, fork_id);
    else
        machine_fork_stays(runner->machine, fork);
    runner->result->forks += runner->sent[fork_id] != NULL;
}

static Term receive(Runner *runner, Packet *packet)
{
    Term term = wire_decode(&machine_store(runner->machine)->heap, packet);
    free(packet);
    return term;
}

static Term join(void *context, uint32_t fork_id)
{
    Runner *runner = context;
    Term task = receive(runner, runner->sent[fork_id]);
    runner->sent[fork_id] = NULL;
    return receive(runner, wire_encode((Message){0}, machine_run_fork(runner->machine, task)));
}

static void forget_forks(Runner *runner)
{
    for (size_t fork_id = 0; fork_id < MOST_FORKS; fork_id++) {
        free(runner->sent[fork_id]);
        runner->sent[fork_id] = NULL;
    }
}

static void restart(void *context)
{
    Runner *runner = context;
    runner->result->restarts += !runner->machine->plan->optimised;
    forget_forks(runner);
}

/* With no fuel left, each safe point counts as thousands of rewrites, so a careful plan is soon given up. */
static void burn_fuel(void *context)
{
    Machine *machine = ((Runner *)context)->machine;
    if (!machine->plan->optimised)
        machine->fuel = 0;
}

static bool is_native(const Plan *plan)
{
    bool any = false, all = true;
    EACH (callee, plan->reached) {
        if (!callee->rules.count || callee->inlined)
            continue;
        const Routine *routine = plan->routines[callee->symbol->id];
        any = true;
        all &= routine && routine->native;
    }
    return any && all;
}

/* All that was printed before a goal belongs to the one before it. */
static void finish_goal(Runner *runner)
{
    TierResult *result = runner->result;
    char *output = take_output(runner);
    if (result->goal_count && !result->goals[result->goal_count - 1].printed)
        result->goals[result->goal_count - 1].printed = output;
    else
        free(output);
}

/* How many goals are rehearsed just before this one: all of its layer, if it is the first of them. */
static int rehearsals_before(const Specification *specification, int index)
{
    int count = 0;
    for (int i = 0; i < specification->goal_count; i++) {
        if (specification->goals[i].layer != specification->goals[index].layer)
            continue;
        if (i < index)
            return 0;
        count++;
    }
    return count;
}

static Term reduce(void *context, Machine *machine, const Pattern *input)
{
    Runner *runner = context;
    Planning planning = runner->tier->planning;
    Program *program = machine->program;
    finish_goal(runner);
    if (planning == PLANNING_ALL_GOALS &&
        runner->rehearsed++ < rehearsals_before(runner->specification, runner->result->goal_count)) {
        /* Every plan of a program surveys the terms that were supplied to it. */
        PUSH(program->supplied, input);
        return TERM_NONE;
    }
    runner->rehearsed = 0;
    if (planning < PLANNING_KEPT) {
        program->optimised = NULL;
        program->failed_speculations = 0;
        program->work = 0;
    }
    if (planning == PLANNING_RESTARTED)
        machine->fuel = runner->result->goal_count % 4;

    GoalResult *goal = &runner->result->goals[runner->result->goal_count++];
    *goal = (GoalResult){0};
    uint64_t rewrites = machine_rewrites(machine);
    Term result = machine_reduce(machine, input);
    goal->rewrites = machine_rewrites(machine) - rewrites;
    goal->native = is_native(machine->plan);
    return result;
}

Runner *runner_new(const Specification *specification, bool native)
{
    Runner *runner = calloc(1, sizeof *runner);
    if (!runner)
        abort();
    runner->specification = specification;
    runner->stream = open_memstream(&runner->output, &runner->size);
    runner->tram = tram_new(&(TramHost){.context = runner,
                                        .write = write_text,
                                        .diagnose = diagnose,
                                        .quiet = true,
                                        .interpret = !native,
                                        .memory_limit = MEMORY_LIMIT,
                                        .budget = {REWRITE_LIMIT, native ? NATIVE_SECONDS_LIMIT : SECONDS_LIMIT}});
    if (!runner->tram)
        abort();
    runner->machine = tram_machine(runner->tram);
    tram_set_reducer(runner->tram, (Reducer){.context = runner, .reduce = reduce});
    return runner;
}

void runner_free(Runner *runner)
{
    tram_free(runner->tram);
    forget_forks(runner);
    fclose(runner->stream);
    free(runner->output);
    free(runner);
}

static void force_tier(Runner *runner, const Tier *tier)
{
    Machine *machine = runner->machine;
    machine_force_tier(machine, tier->native                          ? FORCED_NATIVE
                                : tier->planning > PLANNING_RESTARTED ? FORCED_OPTIMISED
                                                                      : FORCED_NONE);
    Heap *heap = &machine_store(machine)->heap;
    heap->stress = tier->collects;
    /* The flag counts from the next collection on, so that has to come at once. */
    heap->limit = heap->nursery;
    machine_schedule(machine, (Scheduler){.context = runner,
                                          .heartbeat = tier->planning == PLANNING_RESTARTED ? burn_fuel : NULL,
                                          .forked = tier->forks ? forked : NULL,
                                          .join = tier->forks ? join : NULL,
                                          .restart = restart,
                                          .automatic = true});
}

void runner_run(Runner *runner, const Tier *tier, const char *text, TierResult *result)
{
    *result = (TierResult){0};
    runner->tier = tier;
    runner->result = result;
    force_tier(runner, tier);
    if (tram_run_text(runner->tram, "random.cafe", text, strlen(text)))
        finish_goal(runner);
    else
        result->error = take_output(runner);
}

char *runner_read(Runner *runner, const char *text)
{
    tram_run_text(runner->tram, "random.cafe", text, strlen(text));
    return take_output(runner);
}

void tier_result_free(TierResult *result)
{
    for (int i = 0; i < result->goal_count; i++)
        free(result->goals[i].printed);
    free(result->error);
}

static void print_goal(FILE *stream, const Specification *specification, int index)
{
    char *text = goal_text(specification, &specification->goals[index]);
    fputs(text, stream);
    free(text);
}

char *rehearsed_text(const Specification *specification)
{
    char *commands[MOST_GOALS] = {0};
    const Goal *goals = specification->goals;
    for (int i = 0; i < specification->goal_count; i++) {
        FILE *stream = open_memstream(&commands[i], &(size_t){0});
        bool rehearses = rehearsals_before(specification, i) > 0;
        for (int k = i; rehearses && k < specification->goal_count; k++)
            if (goals[k].layer == goals[i].layer)
                print_goal(stream, specification, k);
        print_goal(stream, specification, i);
        fclose(stream);
    }
    char *text = specification_text(specification, commands);
    for (int i = 0; i < specification->goal_count; i++)
        free(commands[i]);
    return text;
}
