/* Compares the naive rewriter and every tier of the engine on random specifications.
 *
 *     differential FIRST COUNT [native]
 *
 * Each seed has a process of its own, so a crash is reported with its seed like any other finding. */
#include "tests/random/canonical.h"
#include "tests/random/generate.h"
#include "tests/random/naive.h"
#include "tests/random/tier.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const Tier tiers[] = {
    {.name = "careful"},
    {.name = "careful, collecting", .stress = true},
    {.name = "restarted", .forks = true},
    {.name = "optimised", .haste = HASTE_OPTIMISE},
    {.name = "optimised, collecting", .haste = HASTE_OPTIMISE, .stress = true},
    {.name = "optimised, collecting and forking", .haste = HASTE_OPTIMISE, .stress = true, .forks = true},
    {.name = "native", .haste = HASTE_NATIVE},
    {.name = "native, collecting", .haste = HASTE_NATIVE, .stress = true},
    {.name = "native, collecting and forking", .haste = HASTE_NATIVE, .stress = true, .forks = true},
};

typedef struct {
    uint64_t goals, judged, native_goals, forks, findings;
} Totals;

typedef struct {
    Specification *specification;
    Totals *totals;
    char *answers[MOST_GOALS];     /* of the first tier, canonical */
    uint64_t rewrites[MOST_GOALS]; /* of the interpreter under an optimised plan */
} Trial;

static void report(const Trial *trial, int goal, const char *who, const char *found, const char *wanted)
{
    printf("seed %" PRIu64 ", goal %d: %s gave %s, not %s\n", trial->specification->seed, goal + 1, who, found, wanted);
    trial->totals->findings++;
}

static void compare_with_naive(const Trial *trial, int index)
{
    Goal goal = trial->specification->goals[index];
    Verdict verdict = naive_reduce(trial->specification, goal);
    if (!verdict.unmodelled && !naive_allows(trial->specification, goal, trial->answers[index]))
        report(trial, index, tiers[0].name, trial->answers[index], verdict.answer);
    trial->totals->judged += !verdict.unmodelled;
    trial->totals->goals++;
    free(verdict.answer);
}

/* Native code does the very rewrites that the interpreter does under the same plan. */
static void compare_rewrites(Trial *trial, const Tier *tier, int index, const char *statistics)
{
    uint64_t rewrites = strtoull(strstr(statistics + 1, " sec for ") + strlen(" sec for "), NULL, 10);
    if (tier->haste == HASTE_OPTIMISE && !tier->forks)
        trial->rewrites[index] = rewrites;
    if (tier->haste == HASTE_NATIVE && !tier->forks && rewrites != trial->rewrites[index])
        report(trial, index, tier->name, "another count of rewrites", "the interpreter's");
}

static void compare_answers(Trial *trial, const Tier *tier, const char *transcript)
{
    for (int i = 0; i < trial->specification->goal_count; i++) {
        char *answer = canonical_next_answer(&transcript);
        if (!trial->answers[i]) {
            trial->answers[i] = answer;
            compare_with_naive(trial, i);
            continue;
        }
        if (strcmp(answer, trial->answers[i]) != 0)
            report(trial, i, tier->name, answer, trial->answers[i]);
        compare_rewrites(trial, tier, i, transcript);
        free(answer);
    }
}

/* Each answer, given to `parse` where its goal stood, must come back as it was. */
static void read_answers_back(const Trial *trial, const char *transcript)
{
    int count = trial->specification->goal_count;
    char *commands[MOST_GOALS] = {0};
    for (int i = 0; i < count; i++) {
        transcript = strstr(strstr(transcript, "-- reduce in "), "\n(") + 1;
        const char *colon = memrchr(transcript, ':', strcspn(transcript, "\n"));
        if (asprintf(&commands[i], "parse %.*s .\n", (int)(colon - transcript), transcript) < 0)
            abort();
    }
    char *text = specification_text(trial->specification, commands);
    TierResult result = tier_run(&tiers[0], text);
    char *rest = result.output;
    for (int i = 0; i < count; i++) {
        char *answer = canonical_answer(rest ? strsep(&rest, "\n") : "");
        if (strcmp(answer, trial->answers[i]) != 0)
            report(trial, i, "reading back", answer, trial->answers[i]);
        free(answer);
        free(commands[i]);
    }
    free(result.output);
    free(text);
}

static void try_seed(uint64_t seed, bool native, Totals *totals)
{
    Trial trial = {generate(seed, FEATURE_ALL), .totals = totals};
    char *text = specification_text(trial.specification, NULL);
    bool succeeded = true;
    for (const Tier *tier = tiers; succeeded && tier < tiers + LENGTH(tiers); tier++) {
        if (tier->haste == HASTE_NATIVE && !native)
            continue;
        TierResult result = tier_run(tier, text);
        succeeded = result.succeeded;
        if (succeeded)
            compare_answers(&trial, tier, result.output);
        else
            printf("seed %" PRIu64 ": %s failed:\n%s", seed, tier->name, result.output);
        if (succeeded && tier == tiers)
            read_answers_back(&trial, result.output);
        totals->forks += result.forks_sent;
        totals->native_goals += tier->stress ? 0 : result.native_goals;
        free(result.output);
    }
    totals->findings += !succeeded;
    for (int i = 0; i < MOST_GOALS; i++)
        free(trial.answers[i]);
    free(text);
    free(trial.specification);
}

int main(int count, char **words)
{
    bool native = count == 4 && strcmp(words[3], "native") == 0;
    if (count != 3 + native) {
        fputs("usage: differential FIRST COUNT [native]\n", stderr);
        return 2;
    }
    uint64_t first = strtoull(words[1], NULL, 10), seeds = strtoull(words[2], NULL, 10);
    Totals *totals = mmap(NULL, sizeof *totals, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    setlinebuf(stdout);
    for (uint64_t seed = first; seed < first + seeds; seed++) {
        pid_t child = fork();
        if (child == 0) {
            try_seed(seed, native, totals);
            exit(EXIT_SUCCESS);
        }
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0 || status) {
            printf("seed %" PRIu64 ": crashed\n", seed);
            totals->findings++;
        }
    }
    printf("%" PRIu64 " specifications, %" PRIu64 " goals (%" PRIu64 " judged by the naive rewriter, %" PRIu64
           " in native code), %" PRIu64 " forks, %" PRIu64 " findings\n",
           seeds, totals->goals, totals->judged, totals->native_goals, totals->forks, totals->findings);
    return totals->findings || !totals->judged || (native && !totals->native_goals);
}
