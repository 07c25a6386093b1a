/* Random specifications on 1 to 4 ranks. The environment's SEEDS, such as "1 1000", gives a first seed and a count. */
#include "tests/random/generate.h"
#include "tests/random/print.h"
#include "tests/worker/shuffled_transport.h"
#include "tram/machine/scheduler.h"
#include "tram/machine/state.h"

#include <inttypes.h>

static Machine *scheduled;
static void (*real_heartbeat)(void *context);

/* With no fuel left, the next safe point is a poll, and each fork seems thousands of rewrites older by then. */
static void beat_at_next_safe_point(void)
{
    scheduled->fuel = 0;
    scheduled->next_beat = 0;
}

static void beat_again(void *context)
{
    real_heartbeat(context);
    beat_at_next_safe_point();
}

/* A random goal is so short that it would have no forks, and no heartbeat to offer them at, unless the linker put
 * these in front of the real ones. The paper's policy, which is told of each fork, needs no heartbeat. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(machine_schedule) __real_machine_schedule, __wrap_machine_schedule;
__typeof__(machine_reduce) __real_machine_reduce, __wrap_machine_reduce;

void __wrap_machine_schedule(Machine *machine, Scheduler scheduler)
{
    if (!scheduler.forked) {
        scheduled = machine;
        real_heartbeat = scheduler.heartbeat;
        scheduler.heartbeat = beat_again;
    }
    machine_force_tier(machine, FORCED_OPTIMISED);
    __real_machine_schedule(machine, scheduler);
}

Term __wrap_machine_reduce(Machine *machine, const Pattern *input)
{
    if (scheduled)
        beat_at_next_safe_point();
    return __real_machine_reduce(machine, input);
}
// NOLINTEND(bugprone-reserved-identifier)

static void expect_the_transcripts_of_a_lone_process(Policy policy)
{
    uint64_t first = 1, count = 20, tasks = 0, spans = 0, goals = 0;
    char *seeds = getenv("SEEDS");
    if (seeds) {
        first = strtoull(seeds, &seeds, 10);
        count = strtoull(seeds, NULL, 10);
    }
    const Job job = {(const char *[]){"random.cafe"}, .path_count = 1, .scheduling.policy = policy};
    for (uint64_t seed = first; seed < first + count; seed++) {
        Specification *specification = generate(seed, FEATURE_ALL, USUAL_GOALS);
        char *text = specification_text(specification, NULL);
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
    printf("%" PRIu64 " goals, %" PRIu64 " spans dealt, %" PRIu64 " tasks\n", goals, spans, tasks);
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
