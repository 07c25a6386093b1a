/* Compares the naive rewriter and every tier of the engine on random specifications.
 *
 *     differential [--jobs N] [--native N] FIRST COUNT     tries these seeds, the first N of them in native code too
 *     differential [--native 1] --shrink SEED              prints a small specification with the seed's finding
 *
 * Seeds are tried in child processes, so a crash is reported with its seed like any other finding. */
#include "tests/random/generate.h"
#include "tests/random/print.h"
#include "tests/random/shrink.h"
#include "tests/random/trial.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_JOBS = 256 };

typedef struct {
    pid_t process;
    uint64_t seed; /* the one in hand */
    Tally tally;
    uint64_t failed_seeds;
} Job;

/* Shared by the processes. */
typedef struct {
    uint64_t first, count, native_count;
    atomic_uint_fast64_t taken;
    Job jobs[MOST_JOBS];
} Run;

/* A run of `cc` costs as much as hundreds of goals, so a seed in native code has more of them. */
static Specification *specification_for(uint64_t seed, bool native)
{
    return generate(seed, FEATURE_ALL, native ? MOST_GOALS : USUAL_GOALS);
}

static void add_tally(Tally *sum, Tally part)
{
    sum->goals += part.goals;
    sum->agreed += part.agreed;
    sum->judged += part.judged;
    sum->searches += part.searches;
    sum->executions += part.executions;
    sum->native += part.native;
    sum->forks += part.forks;
    sum->restarts += part.restarts;
}

static void start_job(Run *run, Job *job)
{
    pid_t process = fork();
    if (process < 0)
        abort();
    if (process) {
        job->process = process;
        return;
    }
    for (uint64_t index; (index = run->taken++) < run->count;) {
        bool native = index < run->native_count;
        Specification *specification = specification_for(job->seed = run->first + index, native);
        Tally tally = run_trial(specification, native, stdout);
        fflush(stdout);
        add_tally(&job->tally, tally);
        job->failed_seeds += tally.first_finding != NULL;
        free(specification);
    }
    exit(EXIT_SUCCESS);
}

static void run_jobs(Run *run, int job_count)
{
    for (int i = 0; i < job_count; i++)
        start_job(run, &run->jobs[i]);
    int status;
    for (pid_t ended; (ended = wait(&status)) > 0;) {
        for (Job *job = run->jobs; status && job < run->jobs + job_count; job++) {
            if (job->process != ended)
                continue;
            printf("seed %" PRIu64 ": crashed\n", job->seed);
            fflush(stdout);
            job->failed_seeds++;
            if (run->taken < run->count)
                start_job(run, job);
        }
    }
}

static bool try_seeds(uint64_t first, uint64_t count, uint64_t native_count, int job_count)
{
    Run *run = mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run == MAP_FAILED)
        abort();
    run->first = first;
    run->count = count;
    run->native_count = native_count;
    run_jobs(run, job_count);

    Tally sum = {0};
    uint64_t failed_seeds = 0;
    for (int i = 0; i < job_count; i++) {
        add_tally(&sum, run->jobs[i].tally);
        failed_seeds += run->jobs[i].failed_seeds;
    }
    printf("%" PRIu64 " specifications, %" PRIu64 " with findings\n", count, failed_seeds);
    printf("%" PRIu64 " of %" PRIu64 " goals agreed: %" PRIu64 " judged right by the naive rewriter, %" PRIu64
           " in native code\n",
           sum.agreed, sum.goals, sum.judged, sum.native);
    printf("%" PRIu64 " searches, %" PRIu64 " executions, %" PRIu64 " forks, %" PRIu64 " restarts\n", sum.searches,
           sum.executions, sum.forks, sum.restarts);
    bool vacuous =
        !sum.judged || !sum.searches || !sum.executions || !sum.forks || !sum.restarts || (native_count && !sum.native);
    if (vacuous)
        puts("a run proves too little if one of these counts is 0");
    return !failed_seeds && !vacuous;
}

static bool shrink_seed(uint64_t seed, bool native)
{
    Specification *specification = specification_for(seed, native);
    bool found = shrink(specification, native);
    char *text = specification_text(specification, NULL);
    fputs(found ? text : "that seed has no finding\n", stdout);
    fflush(stdout);
    if (found)
        run_trial(specification, native, stdout);
    free(text);
    free(specification);
    return found;
}

static int usage(void)
{
    fputs("usage: differential [--jobs N] [--native N] FIRST COUNT\n"
          "       differential [--native 1] --shrink SEED\n",
          stderr);
    return 2;
}

int main(int count, char **words)
{
    static const struct option options[] = {
        {"jobs", required_argument, NULL, 'j'}, {"native", required_argument, NULL, 'n'}, {"shrink", .val = 's'}, {0}};
    uint64_t job_count = 1, native_count = 0;
    bool shrinking = false;
    for (int option; (option = getopt_long(count, words, "", options, NULL)) != -1;) {
        switch (option) {
        case 'j': job_count = strtoull(optarg, NULL, 10); break;
        case 'n': native_count = strtoull(optarg, NULL, 10); break;
        case 's': shrinking = true; break;
        default: return usage();
        }
    }
    if (count - optind != (shrinking ? 1 : 2) || job_count < 1 || job_count > MOST_JOBS)
        return usage();
    uint64_t first = strtoull(words[optind], NULL, 10);
    if (shrinking)
        return !shrink_seed(first, native_count);
    return !try_seeds(first, strtoull(words[optind + 1], NULL, 10), native_count, (int)job_count);
}
