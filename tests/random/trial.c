#include "tests/random/trial.h"

#include "tests/random/canonical.h"
#include "tests/random/naive/naive.h"
#include "tests/random/print.h"
#include "tests/random/tier.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const Tier careful = {.name = "careful"};

static const Tier interpreted_tiers[] = {
    {"careful, collecting", PLANNING_CAREFUL, .collects = true},
    {"optimised", PLANNING_EACH_GOAL, .collects = false},
    {"restarted and forking", PLANNING_RESTARTED, .forks = true},
    {"kept, collecting", PLANNING_KEPT, .collects = true},
    {"kept, collecting and forking", PLANNING_KEPT, .collects = true, .forks = true},
    {0},
};

/* The interpreter under the plan that native code has. */
static const Tier rehearsed = {.name = "rehearsed", .planning = PLANNING_ALL_GOALS};

static const Tier native_tiers[] = {
    {"native", PLANNING_ALL_GOALS, .native = true},
    {"native, collecting", PLANNING_ALL_GOALS, .native = true, .collects = true},
    {"native, collecting and forking", PLANNING_ALL_GOALS, .native = true, .collects = true, .forks = true},
    {0},
};

typedef struct {
    Specification *specification;
    FILE *report;
    Tally tally;
    bool stopped;       /* a tier has failed, and left its engine in the middle of the text */
    TierResult careful; /* what the other tiers are held to */
    bool disputed[MOST_GOALS], native[MOST_GOALS];
} Trial;

static void print_indented(FILE *stream, const char *title, const char *text)
{
    fprintf(stream, "  %s:\n", title);
    for (size_t length; *text; text += length + (text[length] != '\0'))
        if ((length = strcspn(text, "\n")))
            fprintf(stream, "    %.*s\n", (int)length, text);
}

/* Only a goal's first finding is shown, since the rest most often repeat it. */
static void report(Trial *trial, int goal, const char *check, const char *found, const char *wanted)
{
    if (!trial->tally.first_finding)
        trial->tally.first_finding = check;
    if (trial->disputed[goal])
        return;
    trial->disputed[goal] = true;
    fprintf(trial->report, "seed %" PRIu64 ", goal %d: %s\n", trial->specification->seed, goal + 1, check);
    print_indented(trial->report, "gave", found);
    print_indented(trial->report, "and not", wanted);
}

/* Returns whether the tier answered every goal. */
static bool run_tier(Trial *trial, Runner *runner, const Tier *tier, const char *text, TierResult *result)
{
    runner_run(runner, tier, text, result);
    trial->tally.forks += result->forks;
    trial->tally.restarts += result->restarts;
    if (!result->error && result->goal_count == trial->specification->goal_count)
        return true;
    trial->stopped = true;
    int goal = result->goal_count ? result->goal_count - 1 : 0;
    trial->disputed[goal] = false;
    report(trial, goal, tier->name, result->error ? result->error : "too few answers", "an answer");
    return false;
}

static void compare_with_naive(Trial *trial, int index, const char *outcome)
{
    const Goal *goal = &trial->specification->goals[index];
    if (naive_allows(trial->specification, goal, outcome)) {
        trial->tally.judged++;
        return;
    }
    Verdict verdict = naive_reduce(trial->specification, goal);
    report(trial, index, "careful, against the naive rewriter", outcome, verdict.answer);
    free(verdict.answer);
}

/* A result that has kept a stale sort is read back with the sort that it would get now. */
static bool reads_back(const Trial *trial, int index, const char *result, const char *line)
{
    size_t term_length = (size_t)(strrchr(result, ':') - result), length = strcspn(result, "\n");
    if (strncmp(line, result, term_length + 1) != 0)
        return false;
    if (strlen(line) == length && strncmp(line, result, length) == 0)
        return true;
    Verdict verdict = naive_reduce(trial->specification, &trial->specification->goals[index]);
    free(verdict.answer);
    return verdict.stale_sort;
}

/* Each result, given to `parse` where its goal stood, must come back as it was. */
static void read_results_back(Trial *trial, Runner *runner)
{
    int count = trial->specification->goal_count;
    char *commands[MOST_GOALS] = {0};
    for (int i = 0; i < count; i++) {
        const char *result = printed_result(trial->careful.goals[i].printed);
        if (asprintf(&commands[i], "parse %.*s .\n", (int)(strrchr(result, ':') - result), result) < 0)
            abort();
    }
    char *text = specification_text(trial->specification, commands), *output = runner_read(runner, text);
    char *rest = output;
    for (int i = 0; i < count; i++) {
        const char *result = printed_result(trial->careful.goals[i].printed), *line = rest ? strsep(&rest, "\n") : "";
        if (!reads_back(trial, i, result, line))
            report(trial, i, "reading back", line, result);
        free(commands[i]);
    }
    free(output);
    free(text);
}

static void check_careful_tier(Trial *trial, Runner *runner, const char *text)
{
    if (!run_tier(trial, runner, &careful, text, &trial->careful))
        return;
    for (int i = 0; i < trial->specification->goal_count; i++) {
        char *outcome = canonical_of_printed(trial->careful.goals[i].printed);
        compare_with_naive(trial, i, outcome);
        free(outcome);
    }
    read_results_back(trial, runner);
}

/* To the letter: the arrangement of each term, and the order and numbers of a search's solutions too. */
static void check_tier(Trial *trial, Runner *runner, const Tier *tier, const char *text, TierResult *result)
{
    if (!run_tier(trial, runner, tier, text, result))
        return;
    for (int i = 0; i < result->goal_count; i++)
        if (strcmp(result->goals[i].printed, trial->careful.goals[i].printed) != 0)
            report(trial, i, tier->name, result->goals[i].printed, trial->careful.goals[i].printed);
}

/* Native code does the very rewrites that the interpreter does under the same plan. */
static void compare_rewrites(Trial *trial, const Tier *tier, const TierResult *native, const TierResult *interpreted)
{
    for (int i = 0; i < native->goal_count; i++) {
        if (native->goals[i].rewrites != interpreted->goals[i].rewrites)
            report(trial, i, tier->name, "another count of rewrites", "the interpreter's");
        trial->native[i] = native->goals[i].native && native->goals[i].rewrites;
    }
}

static void check_native_tiers(Trial *trial, Runner *interpreter)
{
    char *text = rehearsed_text(trial->specification);
    Runner *runner = runner_new(trial->specification, true);
    TierResult interpreted, result;
    check_tier(trial, interpreter, &rehearsed, text, &interpreted);
    for (const Tier *tier = native_tiers; tier->name && !trial->stopped; tier++) {
        check_tier(trial, runner, tier, text, &result);
        if (!trial->stopped && !tier->forks)
            compare_rewrites(trial, tier, &result, &interpreted);
        tier_result_free(&result);
    }
    tier_result_free(&interpreted);
    runner_free(runner);
    free(text);
}

static void count_goals(Trial *trial)
{
    Tally *tally = &trial->tally;
    tally->goals = (uint64_t)trial->specification->goal_count;
    for (int i = 0; !trial->stopped && i < trial->specification->goal_count; i++) {
        if (trial->disputed[i])
            continue;
        const Goal *goal = &trial->specification->goals[i];
        tally->agreed++;
        tally->native += trial->native[i];
        tally->searches += goal->search.arrow != 0;
        tally->executions += goal->executes;
    }
}

Tally run_trial(Specification *specification, bool native, FILE *report)
{
    Trial trial = {specification, .report = report};
    char *text = specification_text(specification, NULL);
    Runner *runner = runner_new(specification, false);
    check_careful_tier(&trial, runner, text);
    for (const Tier *tier = interpreted_tiers; tier->name && !trial.stopped; tier++) {
        TierResult result;
        check_tier(&trial, runner, tier, text, &result);
        tier_result_free(&result);
    }
    if (native && !trial.stopped)
        check_native_tiers(&trial, runner);
    count_goals(&trial);
    tier_result_free(&trial.careful);
    runner_free(runner);
    free(text);
    return trial.tally;
}
