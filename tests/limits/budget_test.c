#include "tests/fixture/run.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const char loops[] = "mod! LOOPS { pr(NAT) [Bag] [Nat < Bag]\n"
                            "  op _;_ : Bag Bag -> Bag {assoc comm}\n"
                            "  ops count spin dive : Nat -> Nat {strat: (1 0)}\n"
                            "  op split : Bag -> Bag  op bag : Nat -> Bag  op never : Bag Bag -> Bool\n"
                            "  eq count(0) = 0 . eq count(N:NzNat) = count(p N) .\n"
                            "  eq spin(N:Nat) = spin(N) . eq dive(N:Nat) = 1 + dive(N) .\n"
                            "  eq bag(0) = 0 . eq bag(N:NzNat) = N ; bag(p N) .\n"
                            "  ceq split(A:Bag ; B:Bag) = A if never(A, B) . }\n"
                            "select LOOPS\n";

static Run *run_loops(void)
{
    Run *run = run_new(false);
    cr_assert(run_more(run, loops), "%s", run->diagnostics);
    return run;
}

static void expect_stop(Run *run, const char *text, TramStatus status, const char *part)
{
    cr_expect_not(run_more(run, text));
    cr_expect_eq(tram_status(run->tram), status, "%s", run->diagnostics);
    cr_expect_not_null(strstr(run->diagnostics, part), "%s", run->diagnostics);

    tram_set_budget(run->tram, (TramBudget){0});
    cr_expect(run_more(run, "red count(50000) + 6 * 7 ."), "%s", run->diagnostics);
    cr_expect_str_eq(run->answers, "(42):NzNat\n");
    cr_expect_eq(tram_status(run->tram), TRAM_OK);
}

Test(budget, a_command_may_make_exactly_its_rewrites)
{
    Run *run = run_loops();
    cr_assert(run_more(run, "red count(100) ."));
    uint64_t needed =
        strtoull(strstr(run->transcript, "sec for parse, ") + strlen("sec for parse, 0.0000 sec for"), NULL, 10);
    cr_assert_geq(needed, 100);
    tram_set_budget(run->tram, (TramBudget){.rewrites = needed});
    cr_expect(run_more(run, "red count(100) . red count(100) ."), "each command has the whole budget");
    tram_set_budget(run->tram, (TramBudget){.rewrites = needed - 1});
    expect_stop(run, "red count(1) .\nred count(100) .", TRAM_OUT_OF_REWRITES, "test.cafe:2:1: error: too many");
    run_free(run);
}

Test(budget, an_endless_reduction_stops_at_each_limit)
{
    Run *run = run_loops();
    tram_set_budget(run->tram, (TramBudget){.rewrites = 100000});
    expect_stop(run, "red spin(0) .", TRAM_OUT_OF_REWRITES, "limit of 100000");
    tram_set_budget(run->tram, (TramBudget){.seconds = 0.05});
    expect_stop(run, "red spin(0) .", TRAM_OUT_OF_TIME, "limit of 50 ms");
    expect_stop(run, "red dive(0) .", TRAM_OUT_OF_MEMORY, "512 MB");
    run_free(run);
}

Test(budget, matching_that_makes_no_rewrite_times_out)
{
    Run *run = run_loops();
    tram_set_budget(run->tram, (TramBudget){.seconds = 0.05});
    expect_stop(run, "red split(bag(60)) .", TRAM_OUT_OF_TIME, "timeout");
    run_free(run);
}

typedef struct {
    Tram *tram;
    atomic_bool done;
} Canceller;

static void *keep_cancelling(void *argument)
{
    Canceller *canceller = argument;
    while (!canceller->done) {
        usleep(10000);
        tram_cancel(canceller->tram);
    }
    return NULL;
}

Test(budget, another_thread_cancels_only_the_call_under_way)
{
    Run *run = run_loops();
    Canceller canceller = {.tram = run->tram};
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, keep_cancelling, &canceller), 0);
    cr_expect_not(run_more(run, "red spin(0) ."));
    cr_expect_eq(tram_status(run->tram), TRAM_CANCELLED);
    canceller.done = true;
    pthread_join(thread, NULL);

    cr_expect(run_more(run, "red count(50000) ."), "%s", run->diagnostics);
    run_free(run);
}

/* Timeouts of every length strike while modules load, while terms are parsed and while rules are compiled. */
Test(budget, an_engine_is_whole_wherever_it_was_stopped)
{
    static const char text[] = "red in STRING : length(\"abc\") + 1 . red in RAT : 1/2 + 1/3 .\n"
                               "red in LOOPS : (bag(40) == bag(40)) and count(30000) == 0 .";
    for (int step = 0; step < 40; step++) {
        Run *run = run_loops();
        tram_set_budget(run->tram, (TramBudget){.seconds = 1e-6 * (1 + step * step)});
        run_more(run, text);
        tram_set_budget(run->tram, (TramBudget){0});
        cr_expect(run_more(run, text), "%s", run->diagnostics);
        cr_expect_str_eq(run->answers, "(4):NzNat\n(5/6):NzRat\n(true):Bool\n");
        run_free(run);
    }
}
