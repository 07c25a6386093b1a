/* Spreads errands over however many ranks it is started on, and fails unless each reply is right. */
#include "worker/errands.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 500, SIZE = 32 };

typedef struct {
    RankId rank;
    long factor;
} Multiplier;

/* "*N" sets the factor, and has no reply. "N" gets the product and the rank. */
static char *multiply(void *context, const char *request)
{
    Multiplier *multiplier = context;
    if (*request == '*') {
        multiplier->factor = strtol(request + 1, NULL, 10);
        return NULL;
    }
    char *reply = resize(NULL, SIZE, 1);
    snprintf(reply, SIZE, "%ld %d", strtol(request, NULL, 10) * multiplier->factor, multiplier->rank);
    return reply;
}

static void check(Link *link, Runner runner, const char *setting, long factor, size_t count)
{
    static char texts[COUNT][SIZE];
    const char *requests[COUNT];
    char *replies[COUNT];
    for (size_t i = 0; i < count; i++) {
        snprintf(texts[i], SIZE, "%zu", i);
        requests[i] = i == 1 ? setting : texts[i];
    }
    errands_tell(link, setting);
    free(runner.run(runner.context, setting));
    errands_spread(link, runner, count, requests, replies);

    unsigned ranks = 0;
    for (size_t i = 0; i < count; i++) {
        char *rank = NULL;
        if (i == 1 ? replies[i] != NULL : strtol(replies[i], &rank, 10) != (long)i * factor)
            errx(EXIT_FAILURE, "errand %zu got '%s'", i, replies[i]);
        ranks |= rank ? 1U << strtol(rank, NULL, 10) : 0;
        free(replies[i]);
    }
    if (count == COUNT && ranks != (1U << link_world(link).size) - 1)
        errx(EXIT_FAILURE, "some rank ran no errand");
}

int main(void)
{
    Link *link = link_open();
    Multiplier multiplier = {.rank = link_world(link).rank};
    Runner runner = {&multiplier, multiply};
    if (multiplier.rank == RANK_FRONT) {
        check(link, runner, "*3", 3, COUNT);
        check(link, runner, "*5", 5, 0);
        check(link, runner, "*7", 7, 3);
        errands_dismiss(link);
    } else {
        errands_serve(link, runner);
    }
    link_close(link);
    return EXIT_SUCCESS;
}
