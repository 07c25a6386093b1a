/* A host that runs for long: many engines and many calls must leave its memory flat, and another thread can cancel. */
#include "tram/tram.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { ENGINES = 10000, CALLS = 1000000, CALLS_PER_ROUND = 8, GROWTH_MOST_KILOBYTES = 4096 };

static const char text[] = "mod! M { [S] ops a b spin : -> S op f : S -> S eq f(a) = b . eq spin = spin . }";

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", what);
    exit(EXIT_FAILURE);
}

static Tram *loaded_engine(void)
{
    Tram *tram = tram_new(&(TramHost){.memory_limit = 1 << 30, .budget = {.seconds = 60}});
    require(tram && tram_run_text(tram, NULL, text, strlen(text)), "an engine loads the module");
    return tram;
}

static void make_calls(void *tram)
{
    TramModule *module = tram_module(tram, "M");
    TramTerm *argument = tram_parse(module, "a"), *input = tram_apply(module, "f", NULL, 1, &argument);
    TramTerm *result = tram_reduce(module, input);
    TramSolutions *matches = tram_match(module, input, input);
    char *printed = tram_print(result);
    int order;
    require(tram_next(matches) && tram_compare(module, input, result, &order) && order && strcmp(printed, "b") == 0,
            "the answers are right");
    free(printed);
    void *handles[] = {module, argument, input, result, matches};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; i++)
        tram_release(handles[i]);
}

static void use_engine(void *unused)
{
    (void)unused;
    Tram *tram = loaded_engine();
    make_calls(tram);
    tram_free(tram);
}

/* The first fifth lets the heap reach its working size. */
static void expect_flat(const char *what, int count, void (*step)(void *), void *context)
{
    struct rusage early = {0}, late;
    for (int i = 0; i < count; i++) {
        if (i == count / 5)
            getrusage(RUSAGE_SELF, &early);
        step(context);
    }
    getrusage(RUSAGE_SELF, &late);
    printf("%s: at most %ld KB after a fifth, and %ld KB at the end\n", what, early.ru_maxrss, late.ru_maxrss);
    require(late.ru_maxrss - early.ru_maxrss <= GROWTH_MOST_KILOBYTES, "memory stays flat");
}

static atomic_bool ended;

static void *cancel_until_ended(void *tram)
{
    while (!ended)
        tram_cancel(tram);
    return NULL;
}

static void expect_cancellation(Tram *tram)
{
    TramModule *module = tram_module(tram, "M");
    TramTerm *endless = tram_parse(module, "spin");
    pthread_t other;
    require(pthread_create(&other, NULL, cancel_until_ended, tram) == 0, "a thread starts");
    require(!tram_reduce(module, endless) && tram_status(tram) == TRAM_CANCELLED, "another thread cancels");
    ended = true;
    pthread_join(other, NULL);
    make_calls(tram);
}

int main(void)
{
    Tram *tram = loaded_engine();
    expect_flat("calls", CALLS / CALLS_PER_ROUND, make_calls, tram);
    expect_flat("engines", ENGINES, use_engine, NULL);
    expect_cancellation(tram);
    tram_free(tram);
    return EXIT_SUCCESS;
}
