/* Ranks are lost, and in a pooled job gained, at seeded turns. SEEDS='FIRST COUNT' in the environment runs others. */
#include "master/dealer.h"
#include "tests/worker/shuffled_transport.h"
#include "tests/worker/texts.h"

/* What all the runs of one job did together. */
typedef struct {
    Outcome alone;
    unsigned losses, joins;
    uint64_t pooled_work; /* spans and tasks of ranks that had joined */
    unsigned sent[MESSAGE_KIND_COUNT];
} Runs;

static void add_run(Runs *runs, const Outcome *outcome, bool pooled)
{
    runs->losses += outcome->losses;
    runs->joins += outcome->joins;
    for (RankId rank = 1; pooled && rank < RANKS_MOST; rank++)
        runs->pooled_work += outcome->statistics[rank].spans + outcome->statistics[rank].tasks;
    for (int kind = 0; kind < MESSAGE_KIND_COUNT; kind++)
        runs->sent[kind] += outcome->sent[kind];
}

/* Every third seed is of a pooled job. It has too few ranks for one span to lose more than SPAN_DEATHS_MOST. */
static Runs expect_same_despite_troubles(const Job *job, const TestFile *files)
{
    char *seeds = getenv("SEEDS");
    unsigned first = seeds ? strtoul(seeds, &seeds, 10) : 1, count = seeds ? strtoul(seeds, NULL, 10) : 18;
    Runs runs = {.alone = run_shuffled(job, files, 1, 0)};
    unsigned turns = run_shuffled(job, files, 4, 1).turns;
    for (unsigned seed = first; seed < first + count; seed++) {
        Troubles troubles = {.changes = 1 + seed / 3 % SPAN_DEATHS_MOST, .turns = turns};
        RankId ranks = (job->scheduling.masters ? RANKS_MOST - 3 : 2) + seed % 4;
        if (seed % 3 == 0) {
            troubles = (Troubles){.changes = CHANGES_MOST, .turns = turns, .pooled = true};
            ranks = ranks > SPAN_DEATHS_MOST + 1 ? SPAN_DEATHS_MOST + 1 : ranks;
        }
        Outcome outcome = run_troubled(job, files, ranks, seed, troubles);
        cr_assert_str_eq(outcome.output, runs.alone.output, "seed %u gave\n%s", seed, outcome.output);
        cr_assert_eq(outcome.succeeded, runs.alone.succeeded, "seed %u", seed);
        cr_assert_leq(outcome.loss_warnings, outcome.losses, "seed %u", seed);
        add_run(&runs, &outcome, troubles.pooled);
    }
    cr_expect_gt(runs.losses, 0);
    cr_expect_gt(runs.joins, 0);
    return runs;
}

static Runs expect_scheduled_same(Scheduling scheduling, const char *text)
{
    Job job = main_job;
    job.scheduling = scheduling;
    return expect_same_despite_troubles(&job, (TestFile[]){{"main.cafe", text}, {0}});
}

static Runs expect_text_same(const char *text)
{
    return expect_scheduled_same((Scheduling){0}, text);
}

Test(recovery, lost_forks_are_reduced_at_home)
{
    Runs runs = expect_text_same(WORK "red sum(tree(7, 0)) .");

    expect_output(&runs.alone, true, "(7808000000000000000008128):NzNat");
    cr_expect_gt(runs.pooled_work, 0);
}

Test(recovery, a_reduction_whose_leader_is_lost_begins_again_on_another)
{
    Runs runs = expect_text_same(WORK "red 1 .\nred fib(25) .");

    expect_output(&runs.alone, true, "(75025):NzNat");
    cr_expect_gt(runs.sent[MESSAGE_VACANCY], 0);
}

Test(recovery, a_question_to_the_master_is_not_awaited_across_views)
{
    Runs runs = expect_scheduled_same((Scheduling){.policy = POLICY_PAPER}, WORK "red fib(21) .\nred fib(22) .");

    expect_output(&runs.alone, true, "(17711):NzNat");
    cr_expect_gt(runs.sent[MESSAGE_ASK], 0);
}

Test(recovery, the_next_rank_of_its_group_takes_over_from_a_submaster)
{
    Runs runs = expect_scheduled_same((Scheduling){.masters = 3}, WORK "red fib(23) .\nred fib(25) .\nred fib(22) .");

    expect_output(&runs.alone, true, "(75025):NzNat");
    cr_expect_gt(runs.sent[MESSAGE_PRESENT], 0);
}

Test(recovery, no_answer_or_warning_of_a_passage_is_lost_or_shown_twice)
{
    Runs runs = expect_text_same(WORK TIMES_4("--> a case\n"
                                              "open WORK . op n : -> Int . eq n = 20 . red fib(n - 10) .\n"
                                              "  var X : Int . eq X = 1 . red fib(n) . --> within\n red n . close\n"
                                              "red fib(9) .\n"));

    expect_output(&runs.alone, true, "(6765):NzNat\n--> within\n");
    expect_output(&runs.alone, true, "never applied");
    cr_expect_gt(runs.sent[MESSAGE_VACANCY], 0);
}

Test(recovery, a_lost_ranks_files_are_run_again)
{
    const char *const paths[] = {"a.cafe", "b.cafe", "a.cafe", "b.cafe", "a.cafe", "b.cafe"};
    const TestFile files[] = {{"a.cafe", "in work.cafe\nred 1 .\nred fib(20) ."},
                              {"b.cafe", "red in INT : 1 + 1 ."},
                              {"work.cafe", WORK},
                              {0}};
    Runs runs = expect_same_despite_troubles(&(Job){.paths = paths, .path_count = 6, .separately = true}, files);

    expect_output(&runs.alone, true, "(6765):NzNat");
    cr_expect_gt(runs.sent[MESSAGE_VACANCY], 0);
}

Test(recovery, a_search_is_made_again_if_a_path_is_asked_of_a_lost_rank)
{
    Runs runs = expect_text_same(SEARCH TIMES_4("open STEPS . op d : -> S . trans [da] : d => a .\n"
                                                "  red d =(1,*)=>* c . close\n"
                                                "red a .\nshow path labels 3\n"
                                                "red b =(1,*)=>* c .\n"
                                                "open STEPS . red a . show path 1\n"
                                                "  red a =(1,*)=>* c . sh path labels 2\nclose\n"));

    expect_output(&runs.alone, true, "[da]\n[ab]\n[bc]\n");
    cr_expect_gt(runs.sent[MESSAGE_VACANCY], 0);
}

#define DIALS                                                                                                          \
    "mod! DIALS { pr(INT) [State] op <_,_,_,_> : Int Int Int Int -> State  vars A B C D : Int\n"                       \
    "  ctrans [a]: < A, B, C, D > => < A + 1, B, C, D > if A < 8 .\n"                                                  \
    "  ctrans [b]: < A, B, C, D > => < A, B + 1, C, D > if B < 8 .\n"                                                  \
    "  ctrans [c]: < A, B, C, D > => < A, B, C + 1, D > if C < 8 .\n"                                                  \
    "  ctrans [d]: < A, B, C, D > => < A, B, C, D + 1 > if D < 8 . }\nselect DIALS .\n"

Test(recovery, a_search_that_loses_a_member_or_its_leader_shows_each_solution_once)
{
    Runs runs = expect_text_same(DIALS "red 1 .\nred < 0, 0, 0, 0 > =(*,*)=>* < N:Int, N, N, N > .\nshow path 6560\n");

    expect_output(&runs.alone, true, "[state 0-6560] (< 8 , 8 , 8 , 8 >):State");
    cr_expect_gt(runs.sent[MESSAGE_ROSTER], 0);
}

Test(recovery, an_error_in_a_span_that_is_run_again_is_reported_once)
{
    Runs runs = expect_text_same(WORK "red fib(22) .\nopen WORK . red fib(22) . red first . close\nred second .");

    expect_output(&runs.alone, false, "first");
}

static Outcome run_poisoned(RankId ranks)
{
    const TestFile files[] = {{"main.cafe", WORK "red 1 .\nopen WORK . red 2 . red fib(7) . close\nred 3 ."}, {0}};
    return run_troubled(&main_job, files, ranks, 1, (Troubles){.poison = "fib(7)"});
}

Test(recovery, a_span_that_keeps_killing_ranks_is_an_error)
{
    Outcome outcome = run_poisoned(RANKS_MOST);

    cr_expect_not(outcome.succeeded);
    cr_expect_eq(outcome.loss_warnings, SPAN_DEATHS_MOST + 1);
    cr_expect(strstr(outcome.output, "(1):NzNat"), "%s", outcome.output);
    cr_expect(strstr(outcome.output, "main.cafe:22:1: 4 ranks were lost in turn"), "%s", outcome.output);
    cr_expect_null(strstr(outcome.output, "(3):NzNat"));
}

Test(recovery, the_front_rank_runs_a_suspected_span_once_it_is_alone)
{
    Outcome outcome = run_poisoned(3);

    cr_expect(outcome.succeeded);
    cr_expect_eq(outcome.loss_warnings, 2);
    cr_expect_str_eq(outcome.output, run_poisoned(1).output);
}
