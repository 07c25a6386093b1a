/* One rank's part in a run, and the calls that its files make on one another.
 *
 * Invariant: each action takes effect at one instant, on the rank that owns its shard, and a process goes on only when
 * no other could tell that its last action has not. So every run, on any number of ranks, is an interleaving. */
#pragma once
#include "tram/coordinate/linda/shard.h"
#include "tram/machine/scheduler.h"

/* What the scheduler's choices are tuned by, in steps of the machine unless it says otherwise. */
typedef struct {
    uint64_t turn;     /* a process takes actions for this long before another gets a turn */
    uint64_t slice;    /* a step is paused after this long, if another process is ready */
    uint64_t patience; /* a ready process or a fork may leave for another rank once it has waited this long */
    int lightness;     /* a process counts as light after this many short steps, and then stays on its rank */
    uint32_t streak;   /* a shard moves after this many requests in a row from one rank */
    size_t sweep;      /* spaces are swept when at least this many more tuples are stored than after the last time */
    double admission;  /* seconds that the leader waits for the other ranks */
} Tuning;

/* In tuning.c, alone, so that a test can put another in its place. */
Tuning linda_tuning(bool is_spread);

/* Of one partition, on one rank. */
typedef struct {
    uint64_t actions, lookups, touched;
    uint64_t size, most;
    uint64_t moves; /* of its shards to another rank */
} Tally;

/* A time in which a process worked, or waited at a site. */
typedef struct {
    uint64_t process;
    double start, end; /* on the clock of that rank */
    int32_t site;      /* SPELL_WORK, or its number */
    int32_t rank;
} Spell;

enum { SPELL_WORK = -1 };

typedef struct {
    Process *ring;
    size_t count;
} Queue;

/* See turn.c. */
typedef struct {
    Queue light, heavy;
    int64_t light_credit; /* the steps that the light ones are owed */
    uint64_t accounted;
    Process *running; /* NULL between turns */
    bool is_in_step;
    uint64_t step_start, slice_start, resumed_at; /* the first two leave out the time that it was paused */
    double spell_start;
    Fiber *fiber;   /* that is running; NULL if none could be had */
    Fiber *resumed; /* the one to go on with, when that has ended */
    VECTOR(Fiber *) spare;
    size_t paused;
    struct Routine **routines; /* with which each step begins */
    Scheduler outer;           /* the machine's own, which the run stands in for */
    uint64_t outer_beat;
} Turns;

typedef enum { ENDING_NONE, ENDING_QUIET, ENDING_HALT, ENDING_STUCK, ENDING_FULL } Ending;

typedef struct {
    unsigned partition;
    uint64_t size;
} Largest;

struct LindaRun {
    const Lowered *program;
    Machine *machine;
    Store *store;
    Tuning tuning;
    Term stop, global;
    bool tuples_may_be_lazy;
    uint64_t made; /* processes and spaces */
    Turns turns;

    TupleShards *shards; /* by partition, then by number; each is NULL until it is needed */
    Tally *tallies;      /* by partition */
    Bucket **buckets;    /* room for one of each index of any partition */
    uint64_t waits;
    size_t stored, next_sweep; /* in tuples; the second is SIZE_MAX unless there may be spaces to free */

    struct Network *network; /* NULL if the run stays on one rank; see network.h */

    /* On the leader. */
    Ending ending;
    Holder *answer;  /* how the first process ended, the argument of `halt`, or what is stuck */
    Largest largest; /* where the memory ran out */

    /* See report.c. */
    uint64_t traced;
    bool is_counted, is_timed; /* the host wants the tallies; the spells */
    int rank;
    VECTOR(Spell) spells;
};

/* The first space of an action, which an `out` or an `eval` may leave out. */
static inline Term action_space(const LindaRun *run, Term action)
{
    bool is_left_out = !meaning_of(run->program, action)->site && term_node(action)->size == 1;
    return is_left_out ? run->global : term_node(action)->arguments[0];
}

static inline const TuplePartition *action_partition(const LindaRun *run, Term action)
{
    const ActionSite *site = meaning_of(run->program, action)->site;
    return site && !site_is_whole(site) ? site->partition : meaning_of(run->program, action_tuple(action))->partition;
}

/* In run.c. */

TupleShard *run_add_shard(LindaRun *run, const TuplePartition *partition, uint32_t number);

static inline TupleShard *run_shard(LindaRun *run, const TuplePartition *partition, uint32_t number)
{
    const TupleShards *shards = &run->shards[partition->number];
    return number < shards->count && shards->items[number] ? shards->items[number]
                                                           : run_add_shard(run, partition, number);
}

/* Those that this rank has made. */
TupleShards run_shards(const LindaRun *run);
/* How a process has ended the run. With ENDING_NONE, how the first one has ended. */
void run_conclude(LindaRun *run, Ending ending, Term term);

/* In action.c. */

Process *process_new(LindaRun *run, ProcessKind kind, uint64_t number, Term term, Term space);
/* Does what the process has reduced to. Returns whether it can go on at once. */
bool process_act(LindaRun *run, Process *process, Term value);
/* Gives a process that has waited the answer to its action. */
void process_wake(LindaRun *run, Process *process, Term answer);

/* In turn.c. */

void turns_add(LindaRun *run, Process *process);
void turns_remove(Queue *queue, Process *process);
/* Gives turns until the run has ended or, on a rank that does not lead it, until the exchange raises a fault. */
void turns_give(LindaRun *run);
/* From within a step: sets it aside until `sleeper` has its turn. False, at once, if it cannot be set aside. */
bool turns_pause(LindaRun *run, Process *sleeper);

/* In sweep.c. Frees the spaces that nothing can reach. Only on one rank, and between steps. */
void sweep_spaces(LindaRun *run);

/* In report.c. */

/* `answer` is TERM_NONE if the process must wait. */
void trace_action(LindaRun *run, const Process *process, Term action, Term answer);
void trace_ending(LindaRun *run, const Process *process, Term value);
/* The spell ends now. */
void timeline_add(LindaRun *run, const Process *process, double start, int32_t site);
void report_events(LindaRun *run);
void report_stuck(LindaRun *run, Term term);
/* Sets `largest` from this rank's tallies. It allocates nothing, nor does the next. */
void find_largest_partition(LindaRun *run);
/* Leaves the machine a remark for the message about the memory limit. */
void remark_on_largest_partition(LindaRun *run);

/* In deadlock.c. All shards must be on this rank. */
void report_deadlock(LindaRun *run);
