/* A run from its beginning to its end, on the rank that leads it and on those that take part.
 *
 * A run is one attempt at a reduction. When the machine changes its plan, or a rank is lost, it begins again with an
 * empty space. Nobody can tell, since a run has no effect but its answer. It spreads over the ranks only under an
 * optimised plan, so one that is over within some thousands of steps never troubles them. */
#include "tram/coordinate/linda/network.h"

#include "tram/machine/state.h"

TupleShard *run_add_shard(LindaRun *run, const TuplePartition *partition, uint32_t number)
{
    TupleShards *shards = &run->shards[partition->number];
    while (shards->count <= number)
        PUSH(*shards, NULL);
    TupleShard *shard = shard_new(partition, number);
    shard->owner = run->network ? placement_home(run, shard) : MEMBER_LEADER;
    return shards->items[number] = shard;
}

TupleShards run_shards(const LindaRun *run)
{
    TupleShards all = {0};
    EACH (partition, run->program->partitions)
        EACH (shard, run->shards[partition->number])
            if (shard)
                PUSH(all, shard);
    return all;
}

void run_conclude(LindaRun *run, Ending ending, Term term)
{
    if (run->network && run->network->exchange->self != MEMBER_LEADER) {
        post(run, MEMBER_LEADER, (Note){NOTE_END, .ending = ending}, term);
    } else if (!run->ending) {
        run->ending = ending;
        hold(&run->store->heap, run->answer, term, TERM_NONE);
    }
}

static bool is_observed(const Lowered *program, TramEventKind kind)
{
    return program->audience.observes && program->audience.host->events & kind;
}

static LindaRun *run_new(const Lowered *program, Machine *machine)
{
    size_t index_count = 1;
    EACH (partition, program->partitions)
        index_count = partition->indexes.count > index_count ? partition->indexes.count : index_count;
    EACH (site, program->sites)
        if (site->pattern && !site_is_whole(site) && !site->compiled)
            site->compiled = compile_binding_pattern(&machine->store, site->pattern);

    LindaRun *run = NEW(
        LindaRun, program, machine, &machine->store, linda_tuning(false),
        .stop = TERM_CONSTANT(program->verbs[VERB_STOP]->id), .global = TERM_CONSTANT(program->verbs[VERB_GLOBAL]->id),
        .tuples_may_be_lazy = plan_keeps_suspensions(machine->plan) || program->keeps_processes,
        .turns.routines = machine->plan->routines, .shards = NEW_ARRAY(TupleShards, program->partitions.count),
        .tallies = NEW_ARRAY(Tally, program->partitions.count), .buckets = NEW_ARRAY(Bucket *, index_count),
        .answer = NEW_ARRAY(Holder, 1), .is_counted = is_observed(program, TRAM_EVENT_PARTITION),
        .is_timed = is_observed(program, TRAM_EVENT_PROCESS));
    *run->answer = holder_new();
    run->next_sweep = SIZE_MAX;
    return run;
}

static bool may_fork(const LindaRun *run)
{
    Machine *machine = run->machine;
    bool forks = forks_begin(machine, run->program->linda.input);
    EACH (rest, machine->program->supplied)
        forks |= forks_begin(machine, rest);
    machine->routines = machine->plan->routines;
    return forks;
}

static void spread(LindaRun *run, Exchange *exchange)
{
    run->tuning = linda_tuning(true);
    if (may_fork(run))
        run->turns.routines = run->machine->plan->forking;
    network_open(run, exchange);
}

static void give_turns(void *run)
{
    turns_give(run);
}

/* A table of a million tuples must be garbage at once, though a stale pointer may keep the run itself. */
static void let_go(LindaRun *run)
{
    memset(run->shards, 0, run->program->partitions.count * sizeof(TupleShards));
    if (run->network)
        run->network->replicas = NULL;
    run->turns = (Turns){0};
}

/* The leader. */

static void begin(LindaRun *run)
{
    Machine *machine = run->machine;
    const Lowered *program = run->program;
    bool is_worth_spreading = machine->plan->optimised && !machine->plan->searches && !program->audience.trace &&
                              (program->spawns || may_fork(run));
    Exchange *exchange = is_worth_spreading ? exchange_open(machine, DRIVER_LINDA) : NULL;
    if (exchange)
        spread(run, exchange);
    Term first = machine_instantiate(machine, program->linda.input, NULL);
    turns_add(run, process_new(run, PROCESS_LIVE, PROCESS_FIRST, first, run->global));
}

Term run_conduct(const void *context, Machine *machine)
{
    LindaRun *run = run_new(context, machine);
    begin(run);
    Fault fault = fault_catch(give_turns, run);
    if (fault == FAULT_MEMORY)
        find_largest_partition(run);
    if (fault == FAULT_MEMORY || run->ending == ENDING_FULL) {
        remark_on_largest_partition(run);
        fault = FAULT_MEMORY;
    }
    if (fault) {
        let_go(run);
        fault_raise(fault);
    }

    bool is_deadlock = run->ending == ENDING_QUIET && !run->answer->term;
    if (run->network)
        ending_close(run, is_deadlock);
    /* A trace goes before the error that it leads up to. */
    if (run->program->audience.trace)
        text_flush(run->program->audience.trace);
    report_events(run);
    if (is_deadlock)
        report_deadlock(run);
    if (run->ending == ENDING_STUCK)
        report_stuck(run, run->answer->term);
    let_go(run);
    if (is_deadlock || run->ending == ENDING_STUCK)
        fault_raise(FAULT_REPORTED);
    return run->answer->term;
}

/* The other ranks. */

static void take_part(void *context, Exchange *exchange)
{
    Machine *machine = context;
    LindaRun *run = run_new(machine->program->conductor.context, machine);
    spread(run, exchange);
    Fault fault = fault_catch(give_turns, run);
    let_go(run);
    if (fault == FAULT_MEMORY)
        ending_report_full(run);
    else if (fault)
        fault_raise(fault);
}

void linda_attach(Machine *machine)
{
    machine_add_driver(machine, DRIVER_LINDA, (Driver){machine, take_part});
}
