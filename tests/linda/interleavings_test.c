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
    unsigned requests, awaited, shards, gifts, forks;
} * seen;

static Random chance;
static bool keeps_tuning;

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
    if (keeps_tuning) {
        Tuning tuning = __real_linda_tuning(is_spread);
        tuning.admission = 1;
        return tuning;
    }
    return (Tuning){.turn = random_below(&chance, 4 * QUANTUM),
                    .slice = random_chance(&chance, 30) ? 1 : 1 << 20,
                    .lightness = 16,
                    .streak = random_below(&chance, 3),
                    .admission = random_chance(&chance, 90) ? 1 : 0};
}

void __wrap_placement_take_request(LindaRun *run, Member from, const Note *note, Term action)
{
    seen->requests++;
    seen->awaited += note->ticket.number != 0;
    __real_placement_take_request(run, from, note, action);
}

void __wrap_placement_take_shard(LindaRun *run, const Note *note, Term contents)
{
    seen->shards += !run->network->is_closing;
    __real_placement_take_shard(run, note, contents);
}

void __wrap_sharing_take_gift(LindaRun *run, Member from, const Note *note, Term list)
{
    seen->gifts++;
    __real_sharing_take_gift(run, from, note, list);
}

void __wrap_sharing_take_fork(LindaRun *run, Member from, const Note *note, Term term)
{
    seen->forks++;
    __real_sharing_take_fork(run, from, note, term);
}
// NOLINTEND(bugprone-reserved-identifier)

static void share_counts(void)
{
    seen = mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(seen, MAP_FAILED);
}

TestSuite(linda, .init = share_counts);

static Outcome run_text(const char *text, RankId ranks, uint64_t seed)
{
    const Job job = {(const char *[]){"sketch.cafe"}, .path_count = 1};
    chance = (Random){seed};
    return run_shuffled(&job, (const TestFile[]){{"sketch.cafe", text}, {0}}, ranks, seed);
}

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
    for (uint64_t seed = first; seed < first + count; seed++) {
        Sketch sketch = sketch_of_seed(seed);
        Endings endings = sketch_explore(&sketch);
        char *text = sketch_text(&sketch);
        /* A program that can only deadlock shows little. */
        int orders = endings.count == 1 && strcmp(endings.items[0], DEADLOCK) == 0 ? seed % 4 == 0 : ORDERS_PER_PROGRAM;
        for (size_t order = 0, earlier = 0; (int)order < orders; order++, runs++) {
            RankId ranks = (RankId)(1 + (seed + 2 * order) % 5);
            Outcome outcome = run_text(text, ranks, seed * ORDERS_PER_PROGRAM + order);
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

/* The rest is under the scheduler's real tuning. The program makes 300 tuples, and then does as it is told. */
static uint64_t bytes_sent_by(const char *process, const char *answer, RankId ranks)
{
    char text[2048];
    snprintf(
        text, sizeof text,
        "mod! USES { pr(LINDA + INT)\n"
        "  ops item left : Int -> Tuple {constr}  op cell : Int Int -> Tuple {constr}\n"
        "  op fill : Int Process -> Process  ops take copy consult : Int -> Process\n"
        "  vars N X : Int  var C : Nat  var S : Space  var P : Process\n"
        "  eq fill(N, P) = if N == 0 then P else out(item(N)) ; out(cell(N rem 3, N)) ; fill(N - 1, P) fi .\n"
        "  eq take(N) = in(item(X)) ; if N == 1 then left(0) else take(N - 1) fi .\n"
        "  eq consult(N) = rd(cell(N rem 3, X)) ; if N == 1 then left(0) else consult(N - 1) fi .\n"
        "  eq copy(N) = new(S) ; copy-collect(global, S, item(X), C) ; if N == 1 then left(C) else copy(N - 1) fi . }\n"
        "exec in USES : eval(stop) ; fill(300, %s) .\n",
        process);
    keeps_tuning = true;
    *seen = (struct Seen){0};
    Outcome outcome = run_text(text, ranks, 1);
    cr_assert(strstr(outcome.output, answer), "%s", outcome.output);
    uint64_t bytes = 0;
    for (RankId rank = 0; rank < ranks; rank++)
        bytes += outcome.statistics[rank].bytes_sent;
    return bytes;
}

Test(linda, a_queue_moves_to_the_rank_that_keeps_taking_from_it)
{
    unsigned moves = 0;
    for (RankId ranks = 2; ranks <= 4; ranks++) {
        bytes_sent_by("take(300)", "(left(0))", ranks);
        cr_expect_lt(seen->awaited, 30);
        moves += seen->shards;
    }
    cr_expect_gt(moves, 0, "the queue began on the first rank each time");
}

Test(linda, a_tuple_that_nothing_removes_is_fetched_once)
{
    bytes_sent_by("consult(300)", "(left(0))", 4);
    cr_expect(seen->awaited >= 1 && seen->awaited <= 3, "%u requests", seen->awaited);
}

Test(linda, a_collect_sends_no_tuple)
{
    for (RankId ranks = 2; ranks <= 4; ranks++) {
        uint64_t once = bytes_sent_by("copy(1)", "(left(300))", ranks);
        cr_expect_lt(bytes_sent_by("copy(11)", "(left(300))", ranks), once + 10 * 300 * sizeof(Term));
    }
}
