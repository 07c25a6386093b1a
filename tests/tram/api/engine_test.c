#include "tests/tram/api/host.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static TramTerm *reduced(const Host *host, const char *text)
{
    TramTerm *input = tram_parse(host->module, text), *result = tram_reduce(host->module, input);
    tram_release(input);
    return result;
}

Test(engines, an_engine_is_usable_after_each_budget)
{
    Host host;
    host_open(&host, (TramHost){.memory_limit = 64 << 20});
    host_load(&host, shop, "SHOP");
    TramTerm *held = reduced(&host, "upto(2, nil)");
    expect_failure(&host, reduced(&host, "upto(-1, nil)"), TRAM_OUT_OF_MEMORY, "64 MB");
    tram_set_budget(host.tram, (TramBudget){.rewrites = 100});
    expect_failure(&host, reduced(&host, "fib(12)"), TRAM_OUT_OF_REWRITES, "100");
    tram_set_budget(host.tram, (TramBudget){.seconds = 0.05});
    expect_failure(&host, reduced(&host, "spin(0)"), TRAM_OUT_OF_TIME, "50 ms");
    tram_set_budget(host.tram, (TramBudget){0});
    expect_reduces(host.module, "fib(20)", "6765");
    expect_text(held, "1 :: (2 :: nil)");
    tram_free(host.tram);
}

Test(engines, a_small_engine_is_held_to_its_limit_beside_a_large_one)
{
    Host small, large;
    host_open(&large, (TramHost){.memory_limit = (size_t)2 << 30});
    host_load(&large, shop, "SHOP");
    host_open(&small, (TramHost){.memory_limit = 32 << 20});
    host_load(&small, shop, "SHOP");
    cr_assert_not_null(reduced(&large, "upto(500000, nil)"), "%s", large.message);
    expect_reduces(small.module, "fib(20)", "6765");
    expect_failure(&small, reduced(&small, "upto(3000000, nil) == nil"), TRAM_OUT_OF_MEMORY, "32 MB");
    expect_reduces(small.module, "upto(1000, nil) == nil", "false");
    tram_free(small.tram);
    tram_free(large.tram);
}

static bool stop_soon(void *context)
{
    Host *host = context;
    return ++host->line > 20;
}

Test(engines, the_host_can_cancel_from_its_poll)
{
    Host host;
    host_open(&host, (TramHost){.poll = stop_soon});
    cr_expect_not(tram_run_text(host.tram, NULL, "mod! M { [S] op a : -> S eq a = a . } red in M : a .", 52));
    cr_expect_eq(tram_status(host.tram), TRAM_CANCELLED);
    tram_free(host.tram);
}

typedef struct {
    int number;
    bool right;
    char message[256];
} Job;

static void note_failure(void *job, const TramDiagnostic *diagnostic)
{
    snprintf(((Job *)job)->message, sizeof((Job *)job)->message, "%s", diagnostic->message);
}

/* Criterion's assertions are for the main thread. */
static void *work(void *argument)
{
    Job *job = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    Tram *tram = tram_new(&(TramHost){job, .diagnose = note_failure, .interpret = true, .memory_limit = 256 << 20});
    job->right = tram_run_text(tram, NULL, shop, strlen(shop));
    TramModule *module = tram_module(tram, "SHOP");
    for (int round = 0; job->right && round < 10; round++) {
        int64_t length = 30000 + 1000 * job->number + round, value, expected = 0;
        char text[64];
        snprintf(text, sizeof text, "upto(%d, nil)", (int)length);
        TramTerm *list = tram_reduce(module, tram_parse(module, text));
        while (list && tram_arity(list)) {
            TramTerm *head = tram_argument(list, 0), *rest = tram_argument(list, 1);
            job->right &= tram_to_integer(head, &value) && value == ++expected;
            tram_release(head);
            tram_release(list);
            list = rest;
        }
        job->right &= expected == length;
    }
    tram_free(tram);
    return NULL;
}

Test(engines, engines_on_several_threads_give_the_right_answers_though_they_block_signals)
{
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    Job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (Job){.number = i};
        cr_assert_eq(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        cr_expect(jobs[i].right, "thread %d: %s", i, jobs[i].message);
    }
    cr_expect_gt(GC_get_gc_no(), 2, "the threads should have met in collections");
}

Test(engines, a_term_outlives_collections_wherever_it_is_kept)
{
    Host host;
    host_open_shop(&host);
    uintptr_t disguised = ~(uintptr_t)reduced(&host, "\"ab\" ++ \"cd\"");
    for (size_t before = GC_get_gc_no(); GC_get_gc_no() < before + 3;)
        tram_release(reduced(&host, "upto(50000, nil)"));
    expect_text((TramTerm *)~disguised, "\"abcd\""); // NOLINT(performance-no-int-to-ptr)
    tram_free(host.tram);
}

static void reduce_many_numbers(void *context)
{
    const Host *host = context;
    for (int i = 0; i < 60000; i++) {
        char text[512];
        snprintf(text, sizeof text, "length(\"%0400d\")", i);
        TramTerm *result = reduced(host, text);
        cr_assert_not_null(result, "call %d: %s", i, host->message);
        tram_release(result);
    }
}

Test(engines, calls_leave_nothing_behind_that_would_fill_a_small_engine)
{
    Host host;
    host_open(&host, (TramHost){.memory_limit = 32 << 20});
    host_load(&host, shop, "SHOP");
    tram_within(host.tram, reduce_many_numbers, &host);
    tram_free(host.tram);
}

static void call_outer(void *outer)
{
    expect_failure(outer, reduced(outer, "1"), TRAM_FAILED, "waiting for another");
}

static void enter_inner(void *outer)
{
    Tram *inner = tram_new(NULL);
    tram_within(inner, call_outer, outer);
    tram_free(inner);
    expect_reduces(((Host *)outer)->module, "1 + 1", "2");
}

Test(engines, an_engine_that_waits_for_another_refuses_calls)
{
    Host host;
    host_open_shop(&host);
    tram_within(host.tram, enter_inner, &host);
    tram_free(host.tram);
}

Test(engines, a_host_built_for_an_earlier_release_gets_defaults_for_newer_fields)
{
    TramHost host = {.poll = stop_soon};
    Tram *tram = tram_new_sized(&host, offsetof(TramHost, poll));
    expect_reduces(tram_module(tram, "NAT"), "1 + 1", "2");
    cr_expect_str_eq(tram_version(), TRAM_VERSION);
    tram_free(tram);
}

Test(engines, a_host_that_does_not_use_libgc_has_no_thread_registered_between_calls)
{
    Host host;
    host_open_shop(&host);
    cr_expect_not(GC_thread_is_registered());
    cr_expect_not(GC_get_all_interior_pointers());
    tram_free(host.tram);
}
