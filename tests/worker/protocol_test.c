#include "tests/worker/shuffled_transport.h"
#include "tests/worker/texts.h"

enum { SEEDS = 12 };

/* What all the runs of one job did together. */
typedef struct {
    Outcome alone;
    uint64_t tasks, spans; /* on ranks other than the front one */
    unsigned sent[MESSAGE_KIND_COUNT];
} Runs;

static Runs expect_same_as_alone(const Job *job, const TestFile *files)
{
    Runs runs = {.alone = run_shuffled(job, files, 1, 0)};
    for (int seed = 1; seed <= SEEDS; seed++) {
        RankId ranks = (job->scheduling.masters ? RANKS_MOST - 3 : 2) + seed % 4;
        Outcome outcome = run_shuffled(job, files, ranks, seed);
        cr_assert_str_eq(outcome.output, runs.alone.output, "seed %d gave\n%s", seed, outcome.output);
        cr_assert_eq(outcome.succeeded, runs.alone.succeeded, "seed %d", seed);

        uint64_t rewrites = outcome.statistics[RANK_FRONT].rewrites;
        for (RankId rank = 1; rank < ranks; rank++) {
            runs.tasks += outcome.statistics[rank].tasks;
            runs.spans += outcome.statistics[rank].spans;
            rewrites += outcome.statistics[rank].rewrites;
        }
        if (outcome.succeeded)
            cr_expect_eq(outcome.shown_rewrites, rewrites, "seed %d: each rewrite is counted once", seed);
        for (int kind = 0; kind < MESSAGE_KIND_COUNT; kind++)
            runs.sent[kind] += outcome.sent[kind];
    }
    return runs;
}

static Runs expect_scheduled_same_as_alone(Scheduling scheduling, const char *text)
{
    Job job = main_job;
    job.scheduling = scheduling;
    return expect_same_as_alone(&job, (TestFile[]){{"main.cafe", text}, {0}});
}

static Runs expect_text_same_as_alone(const char *text)
{
    return expect_scheduled_same_as_alone((Scheduling){0}, text);
}

Test(protocol, forks_are_answered_in_any_order_of_messages)
{
    Runs runs = expect_text_same_as_alone(WORK "red fib(25) .");

    expect_output(&runs.alone, true, "(75025):NzNat");
    cr_expect_gt(runs.tasks, SEEDS);
    cr_expect_gt(runs.sent[MESSAGE_WAITING], 0);
    cr_expect_gt(runs.sent[MESSAGE_BOUNCE], 0);
}

Test(protocol, the_papers_policy_asks_and_never_offers)
{
    Runs runs = expect_scheduled_same_as_alone((Scheduling){.policy = POLICY_PAPER}, WORK "red fib(22) .");

    expect_output(&runs.alone, true, "(17711):NzNat");
    cr_expect_gt(runs.tasks, SEEDS);
    cr_expect_gt(runs.sent[MESSAGE_ASK], 0);
    cr_expect_eq(runs.sent[MESSAGE_OFFER], 0);
}

Test(protocol, under_the_papers_policy_a_worker_waits_for_each_answer)
{
    Job job = main_job;
    job.scheduling.policy = POLICY_PAPER;
    Outcome outcome = run_shuffled(&job, (TestFile[]){{"main.cafe", WORK "red fib(22) ."}, {0}}, 3, 1);

    cr_expect_gt(outcome.sent[MESSAGE_ASK], 100);
    cr_expect_eq(outcome.sent[MESSAGE_GRANT], outcome.sent[MESSAGE_ASK]);
    cr_expect_eq(outcome.polls_while_asking, 0);
}

Test(protocol, a_fault_reaches_a_worker_that_waits_for_an_answer)
{
    Runs runs = expect_scheduled_same_as_alone((Scheduling){.policy = POLICY_PAPER},
                                               WORK "red both(fib(25), both(deep(0), fib(25))) .");

    expect_output(&runs.alone, false, "out of stack");
    cr_expect_gt(runs.sent[MESSAGE_ASK], 0);
}

Test(protocol, submasters_pass_offers_between_groups_whichever_rank_leads)
{
    Runs runs = expect_scheduled_same_as_alone((Scheduling){.masters = 3}, WORK "red fib(25) .\nred fib(26) .");

    expect_output(&runs.alone, true, "(121393):NzNat");
    cr_expect_gt(runs.tasks, SEEDS);
    cr_expect_gt(runs.sent[MESSAGE_PASS], 0);
}

#define UNMARKED                                                                                                       \
    "mod! UNMARKED { pr(INT) op fib : Int -> Int {strat: (1 0)}\n"                                                     \
    "  eq fib(N:Int) = if N < 2 then N else fib(N - 1) + fib(N - 2) fi . }\n"                                          \
    "red in UNMARKED : fib(24) ."

Test(protocol, arguments_fork_without_braces_unless_that_is_turned_off)
{
    Runs automatic = expect_text_same_as_alone(UNMARKED);
    Runs marked = expect_scheduled_same_as_alone((Scheduling){.only_marked_forks = true}, UNMARKED);

    expect_output(&automatic.alone, true, "(46368):NzNat");
    cr_expect_gt(automatic.tasks, SEEDS);
    cr_expect_eq(marked.sent[MESSAGE_INVITE], 0);
}

Test(protocol, lists_and_big_numbers_come_back_from_tasks)
{
    Runs runs = expect_text_same_as_alone(WORK "red sum(tree(7, 0)) .");

    expect_output(&runs.alone, true, "(7808000000000000000008128):NzNat");
    cr_expect_gt(runs.tasks, SEEDS);
}

Test(protocol, a_seed_always_gives_the_same_run)
{
    const TestFile files[] = {{"main.cafe", WORK "red fib(24) ."}, {0}};
    Outcome first = run_shuffled(&main_job, files, 4, 7), second = run_shuffled(&main_job, files, 4, 7);

    cr_expect_arr_eq(first.sent, second.sent, sizeof first.sent);
}

Test(protocol, a_fault_in_a_task_is_an_error_on_the_front_rank)
{
    Runs runs = expect_text_same_as_alone(WORK "red fib(5) .\n"
                                               "red both(both(fib(25), deep(0)), deep(0)) .\n"
                                               "red fib(6) .");

    expect_output(&runs.alone, false, "(5):NzNat");
    cr_expect_null(strstr(runs.alone.output, "(8):NzNat"));
    cr_expect_gt(runs.sent[MESSAGE_FAULT], 0);
}

Test(protocol, only_the_front_rank_reads_and_it_reads_each_file_once)
{
    const TestFile files[] = {{"main.cafe", "in work.cafe\nred fib(24) ."}, {"work.cafe", WORK}, {0}};
    Runs runs = expect_same_as_alone(&main_job, files);

    expect_output(&runs.alone, true, "(46368):NzNat");
    cr_expect_gt(runs.tasks, 0);
    cr_expect_eq(run_shuffled(&main_job, files, 4, 1).reads, runs.alone.reads);
}

Test(protocol, a_missing_file_stops_every_rank)
{
    Runs runs = expect_text_same_as_alone(WORK "red fib(20) .\nin absent.cafe\nred endless(0) .");

    expect_output(&runs.alone, false, "absent.cafe");
}

Test(protocol, separate_files_run_on_different_ranks_with_modules_of_their_own)
{
    const char *const paths[] = {"a.cafe", "b.cafe", "a.cafe", "c.cafe", "a.cafe"};
    const TestFile files[] = {
        {"a.cafe", WORK "red fib(23) ."}, {"b.cafe", "red in INT : 1 + 1 ."}, {"c.cafe", "select WORK ."}, {0}};
    Runs runs = expect_same_as_alone(&(Job){.paths = paths, .path_count = 5, .separately = true}, files);

    expect_output(&runs.alone, false, "c.cafe:1:8");
    cr_expect_geq(runs.spans, SEEDS);
}

Test(protocol, passages_and_reductions_run_on_different_ranks_and_print_in_order)
{
    Runs runs = expect_text_same_as_alone(
        WORK TIMES_4("--> a case\n"
                     "open WORK . op n : -> Int . eq n = 22 . red fib(n) . --> within\n red fib(n - 10) . close\n"
                     "red fib(9) .\n"
                     "open WORK . var X : Int . eq X = 1 . red fib(3) . close\n"
                     "mod! LATER { pr(WORK) }\n") "open LATER . red fib(11) .");

    expect_output(&runs.alone, true, "(17711):NzNat\n--> within\n");
    expect_output(&runs.alone, true, "never applied");
    expect_output(&runs.alone, true, "(89):NzNat");
    cr_expect_gt(runs.spans, 2 * SEEDS);
}

Test(protocol, a_rank_goes_back_to_help_with_a_passage_that_it_skipped)
{
    Runs runs = expect_text_same_as_alone(WORK "red 1 .\n"
                                               "open WORK . op n : -> Int . eq n = 3 . red n . eq n = 25 .\n"
                                               "  red fib(n) . red fib(n - 1) . close\n"
                                               "mod! WORK { [Other] op other : -> Other }\n"
                                               "red other .");

    expect_output(&runs.alone, true, "(46368):NzNat");
    cr_expect_gt(runs.tasks, SEEDS);
}

Test(protocol, what_a_passage_leaves_behind_reaches_every_rank)
{
    Runs runs = expect_text_same_as_alone(WORK "open WORK . red 1 . mod! INNER { pr(WORK) } red 2 . select INNER .\n"
                                               "let k = 7 .\n" TIMES_4("red fib(k) .\n"));

    expect_output(&runs.alone, true, "(13):NzNat");
    cr_expect_gt(runs.spans, SEEDS);
}

Test(protocol, the_first_error_in_the_text_is_reported_and_cancels_what_follows)
{
    Runs runs = expect_text_same_as_alone(WORK "red fib(24) .\nred first .\nred endless(0) .\nred second .");

    expect_output(&runs.alone, false, "(46368):NzNat");
    expect_output(&runs.alone, false, "first");
    cr_expect_null(strstr(runs.alone.output, "second"));
}

Test(protocol, a_path_is_shown_by_the_rank_that_searched)
{
    Runs runs = expect_text_same_as_alone(SEARCH "show path 2\n");

    expect_output(&runs.alone, true, "[state 0-1] (b):S");
}

Test(protocol, a_path_is_shown_in_a_later_file_and_in_one_that_is_read_by_in)
{
    const char *const paths[] = {"main.cafe", "path.cafe"};
    const TestFile files[] = {{"main.cafe", SEARCH "in path.cafe"}, {"path.cafe", "show path 2\n"}, {0}};
    Runs runs = expect_same_as_alone(&(Job){.paths = paths, .path_count = 2}, files);

    expect_output(&runs.alone, true, "[state 0-2] (c):S\n[state 0-0] (a):S");
    cr_expect_geq(runs.spans, SEEDS);
}

Test(protocol, a_path_is_from_the_latest_search_whichever_rank_made_it)
{
    Runs runs = expect_text_same_as_alone(SEARCH TIMES_4("open STEPS . op d : -> S . trans [da] : d => a .\n"
                                                         "  red d =(1,*)=>* c . close\n"
                                                         "red a .\nshow path labels 3\n"
                                                         "red b =(1,*)=>* c .\n"
                                                         "open STEPS . red a . show path 1\n"
                                                         "  red a =(1,*)=>* c . sh path labels 2\nclose\n"));

    expect_output(&runs.alone, true, "[da]\n[ab]\n[bc]\n");
    expect_output(&runs.alone, true, "[state 0-0] (b):S");
    cr_expect_gt(runs.spans, 2 * SEEDS);
}

Test(protocol, a_state_that_only_an_earlier_search_had_is_an_error)
{
    Runs in_span = expect_text_same_as_alone(SEARCH "red b =(1,*)=>* c .\nshow path 2\nred c .");
    Runs between_spans = expect_text_same_as_alone(SEARCH "why b =(1,*)=>* c .\nshow path 2\nred c .");

    expect_output(&in_span.alone, false, "the latest search has no state 2");
    expect_output(&between_spans.alone, false, "the latest search has no state 2");
}

Test(protocol, a_path_with_no_search_before_it_is_an_error)
{
    Runs runs = expect_text_same_as_alone("red in BOOL : true .\nopen BOOL . show path 0\nclose");

    expect_output(&runs.alone, false, "the latest search has no state 0");
}
