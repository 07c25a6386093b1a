/* Random specifications on 2 to 4 ranks. The environment's SEEDS, such as "1 1000", gives a first seed and a count. */
#include "tests/random/generate.h"
#include "tests/random/print.h"
#include "tests/worker/shuffled_transport.h"
#include "tram/machine/scheduler.h"
#include "tram/machine/state.h"

#include <inttypes.h>

enum { BEATS_AT_ONCE = 6 };

static Machine *scheduled;
static Scheduler real;

/* With no fuel left, the next safe point is a poll, and each fork seems thousands of rewrites older by then. */
static void beat_at_next_safe_point(void)
{
    scheduled->fuel = 0;
    scheduled->next_beat = 0;
}

/* Each heartbeat lets another rank run, which has to read up to this goal before it can help with it. */
static void let_others_run(void *context)
{
    for (int i = 0; i < BEATS_AT_ONCE; i++)
        real.heartbeat(context);
}

static void beat_again(void *context)
{
    let_others_run(context);
    beat_at_next_safe_point();
}

static void ask_after_others(void *context)
{
    let_others_run(context);
    real.forked(context);
}

/* A random goal is so short that it would have no forks, and no heartbeat to offer them at, unless the linker put
 * these in front of the real ones. Only the paper's policy is told of each fork. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(machine_schedule) __real_machine_schedule, __wrap_machine_schedule;
__typeof__(machine_reduce) __real_machine_reduce, __wrap_machine_reduce;

void __wrap_machine_schedule(Machine *machine, Scheduler scheduler)
{
    scheduled = machine;
    real = scheduler;
    if (real.forked)
        scheduler.forked = ask_after_others;
    else
        scheduler.heartbeat = beat_again;
    machine_force_tier(machine, FORCED_OPTIMISED);
    __real_machine_schedule(machine, scheduler);
}

Term __wrap_machine_reduce(Machine *machine, const Pattern *input)
{
    if (scheduled && !real.forked)
        beat_at_next_safe_point();
    return __real_machine_reduce(machine, input);
}
// NOLINTEND(bugprone-reserved-identifier)

/* Goals that stand alone are dealt out, and keep every rank busy. In one passage they are all one rank's, which leaves
 * the others free to take its forks. */
static char *text_with_goals_together(const Specification *specification)
{
    char *commands[MOST_GOALS] = {0}, opening[64];
    snprintf(opening, sizeof opening, "open CASE-%" PRIu64 " .\n", specification->seed);
    const Goal *goals = specification->goals;
    int count = specification->goal_count;
    for (int i = 0; i < count; i++) {
        bool alone = goals[i].layer == LAYER_MODULE;
        bool first = alone && (i == 0 || goals[i - 1].layer != LAYER_MODULE);
        bool last = alone && (i == count - 1 || goals[i + 1].layer != LAYER_MODULE);
        char *goal = goal_text(specification, &goals[i]);
        cr_assert_gt(asprintf(&commands[i], "%s%s%s", first ? opening : "", goal, last ? "close\n" : ""), 0);
        free(goal);
    }
    char *text = specification_text(specification, commands);
    for (int i = 0; i < count; i++)
        free(commands[i]);
    return text;
}

static bool has_a_loop(const Specification *specification)
{
    bool found = false;
    for (int i = 0; i < specification->operator_count; i++)
        found |= specification->operators[i].loops;
    return found;
}

static void expect_the_transcripts_of_a_lone_process(Policy policy)
{
    uint64_t first = 1, count = 80, tasks = 0, spans = 0, goals = 0;
    char *seeds = getenv("SEEDS");
    if (seeds) {
        first = strtoull(seeds, &seeds, 10);
        count = strtoull(seeds, NULL, 10);
    }
    const Job job = {(const char *[]){"random.cafe"}, .path_count = 1, .scheduling.policy = policy};
    for (uint64_t seed = first; seed < first + count; seed++) {
        Specification *specification = generate(seed, FEATURE_ALL, USUAL_GOALS);
        /* Only recursion is forked. A seed with none could test only the dealing of spans, which needs fewer. */
        bool for_forks = seed % 4;
        if (for_forks && !has_a_loop(specification)) {
            free(specification);
            continue;
        }
        char *text = for_forks ? text_with_goals_together(specification) : specification_text(specification, NULL);
        const TestFile files[] = {{"random.cafe", text}, {0}};
        RankId ranks = 2 + seed % 3;
        Outcome alone = run_shuffled(&job, files, 1, seed), together = run_shuffled(&job, files, ranks, seed);

        cr_expect(alone.succeeded && together.succeeded, "seed %" PRIu64 " failed", seed);
        cr_expect_str_eq(together.output, alone.output, "seed %" PRIu64 " differs on %d ranks", seed, ranks);
        for (RankId rank = 0; rank < ranks; rank++) {
            tasks += together.statistics[rank].tasks;
            spans += rank == RANK_FRONT ? 0 : together.statistics[rank].spans;
        }
        goals += specification->goal_count;
        free(text);
        free(specification);
    }
    printf("%s policy: %" PRIu64 " goals, %" PRIu64 " spans dealt, %" PRIu64 " tasks\n",
           policy == POLICY_PAPER ? "paper" : "default", goals, spans, tasks);
    cr_expect_gt(spans, 0);
    cr_expect_gt(tasks, 0);
}

Test(random, ranks_give_the_transcript_of_a_lone_process_under_the_default_policy)
{
    expect_the_transcripts_of_a_lone_process(POLICY_HEARTBEAT);
}

Test(random, ranks_give_the_transcript_of_a_lone_process_under_the_papers_policy)
{
    expect_the_transcripts_of_a_lone_process(POLICY_PAPER);
}
