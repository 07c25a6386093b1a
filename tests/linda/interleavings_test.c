/* Random programs on 1 to 5 ranks, whose messages arrive in a seeded order. Each must end in a way that the naive
 * explorer allows. The environment's SEEDS, such as "1 1000", gives a first seed and a count. */
#include "tests/fixture/random.h"
#include "tests/linda/sketch.h"
#include "tests/worker/shuffled_transport.h"
#include "tram/coordinate/linda/network.h"
#include "tram/machine/state.h"

#include <inttypes.h>
#include <sys/mman.h>

enum { ORDERS_PER_PROGRAM = 3 };

/* What the ranks have done, in memory that they share. */
static struct Seen {
    unsigned requests, shards, gifts, forks;
} * seen;

static Random chance;

/* A sketch is so short that it would never leave its rank, unless the linker put these in front of the real ones. */
// NOLINTBEGIN(bugprone-reserved-identifier)
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(machine_reduce);
WRAP(machine_run_fork);
WRAP(linda_tuning);
WRAP(placement_take_request);
WRAP(placement_take_shard);
WRAP(sharing_take_gift);
WRAP(sharing_take_fork);

Term __wrap_machine_reduce(Machine *machine, const Pattern *input)
{
    machine_force_tier(machine, FORCED_OPTIMISED);
    return __real_machine_reduce(machine, input);
}

/* Each step has a heartbeat somewhere within it, or just after it. */
Term __wrap_machine_run_fork(Machine *machine, Term term)
{
    machine->fuel = random_below(&chance, 12);
    Term value = __real_machine_run_fork(machine, term);
    machine->fuel = random_chance(&chance, 70) ? 0 : QUANTUM / 2;
    return value;
}

Tuning __wrap_linda_tuning(bool is_spread)
{
    (void)is_spread;
    return (Tuning){.turn = random_below(&chance, 4 * QUANTUM),
                    .slice = random_chance(&chance, 30) ? 1 : 1 << 20,
                    .lightness = 16,
                    .streak = random_below(&chance, 3),
                    .admission = random_chance(&chance, 90) ? 1 : 0};
}

void __wrap_placement_take_request(LindaRun *run, Member from, const Note *note, Term action)
{
    seen->requests++;
    __real_placement_take_request(run, from, note, action);
}

void __wrap_placement_take_shard(LindaRun *run, const Note *note, Term contents)
{
    seen->shards += !run->network->is_closing;
    __real_placement_take_shard(run, note, contents);
}

void __wrap_sharing_take_gift(LindaRun *run, Member from, Term list)
{
    seen->gifts++;
    __real_sharing_take_gift(run, from, list);
}

void __wrap_sharing_take_fork(LindaRun *run, Member from, const Note *note, Term term)
{
    seen->forks++;
    __real_sharing_take_fork(run, from, note, term);
}
// NOLINTEND(bugprone-reserved-identifier)

/* The index of the ending that the output shows, or their count. */
static size_t ending_shown(Endings endings, const char *output)
{
    size_t index = 0;
    while (index < endings.count && !strstr(output, endings.items[index]))
        index++;
    return index;
}

Test(linda, random_programs_end_only_as_some_interleaving_does)
{
    uint64_t first = 1, count = 150, runs = 0, deadlocks = 0, varied = 0;
    char *seeds = getenv("SEEDS");
    if (seeds) {
        first = strtoull(seeds, &seeds, 10);
        count = strtoull(seeds, NULL, 10);
    }
    seen = mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const Job job = {(const char *[]){"sketch.cafe"}, .path_count = 1};
    for (uint64_t seed = first; seed < first + count; seed++) {
        Sketch sketch = sketch_of_seed(seed);
        Endings endings = sketch_explore(&sketch);
        char *text = sketch_text(&sketch);
        /* A program that can only deadlock shows little. */
        int orders = endings.count == 1 && strcmp(endings.items[0], DEADLOCK) == 0 ? seed % 4 == 0 : ORDERS_PER_PROGRAM;
        for (size_t order = 0, earlier = 0; (int)order < orders; order++, runs++) {
            RankId ranks = (RankId)(1 + (seed + 2 * order) % 5);
            chance = (Random){seed * ORDERS_PER_PROGRAM + order};
            Outcome outcome = run_shuffled(&job, (const TestFile[]){{"sketch.cafe", text}, {0}}, ranks, chance.state);
            size_t index = ending_shown(endings, outcome.output);
            cr_assert_lt(index, endings.count, "seed %" PRIu64 " on %d ranks:\n%s\n%s", seed, ranks, text,
                         outcome.output);
            cr_assert_eq(outcome.succeeded, strcmp(endings.items[index], DEADLOCK) != 0);
            deadlocks += !outcome.succeeded;
            varied += order && index != earlier;
            earlier = index;
        }
        free(text);
        endings_free(endings);
    }
    printf("%" PRIu64 " runs, %" PRIu64 " deadlocks, %" PRIu64 " that ended unlike the one before; "
           "%u requests, %u shards moved, %u gifts, %u forks\n",
           runs, deadlocks, varied, seen->requests, seen->shards, seen->gifts, seen->forks);
    cr_expect(deadlocks && varied && seen->requests && seen->shards && seen->gifts && seen->forks);
}
