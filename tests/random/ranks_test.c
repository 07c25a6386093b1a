/* Random specifications on 1 to 4 ranks. The environment's SEEDS, such as "1 1000", gives a first seed and a count. */
#include "tests/random/generate.h"
#include "tests/worker/shuffled_transport.h"
#include "tram/machine/machine.h"

#include <inttypes.h>

/* A random goal is so short that it would have no forks unless the linker put this in front of the real one. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(machine_schedule) __real_machine_schedule, __wrap_machine_schedule;

void __wrap_machine_schedule(Machine *machine, Scheduler scheduler)
{
    machine_hurry(machine, HASTE_OPTIMISE);
    __real_machine_schedule(machine, scheduler);
}
// NOLINTEND(bugprone-reserved-identifier)

Test(random, ranks_give_the_transcript_of_a_lone_process)
{
    uint64_t first = 1, count = 60, tasks = 0, spans = 0, goals = 0;
    char *seeds = getenv("SEEDS");
    if (seeds) {
        first = strtoull(seeds, &seeds, 10);
        count = strtoull(seeds, NULL, 10);
    }
    /* The paper's policy offers even the smallest fork. */
    const Job job = {(const char *[]){"random.cafe"}, .path_count = 1, .scheduling.policy = POLICY_PAPER};
    for (uint64_t seed = first; seed < first + count; seed++) {
        Specification *specification = generate(seed, FEATURE_ALL);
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
