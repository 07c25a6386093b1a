/* Spreads items over however many ranks it is started on, and fails unless each reply is right. */
#include "worker/farm.h"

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

static void check(Transport *transport, FarmHandler handler, const char *setting, long factor, size_t count)
{
    static char texts[COUNT][SIZE];
    const char *requests[COUNT];
    char *replies[COUNT];
    for (size_t i = 0; i < count; i++) {
        snprintf(texts[i], SIZE, "%zu", i);
        requests[i] = i == 1 ? setting : texts[i];
    }
    farm_broadcast(transport, setting);
    free(handler.run(handler.context, setting));
    farm_map(transport, handler, count, requests, replies);

    unsigned ranks = 0;
    for (size_t i = 0; i < count; i++) {
        char *rank = NULL;
        if (i == 1 ? replies[i] != NULL : strtol(replies[i], &rank, 10) != (long)i * factor)
            errx(EXIT_FAILURE, "item %zu got '%s'", i, replies[i]);
        ranks |= rank ? 1U << strtol(rank, NULL, 10) : 0;
        free(replies[i]);
    }
    if (count == COUNT && ranks != (1U << transport_world(transport).size) - 1)
        errx(EXIT_FAILURE, "some rank ran no item");
}

int main(void)
{
    Transport *transport = transport_open();
    Multiplier multiplier = {.rank = transport_world(transport).rank};
    FarmHandler handler = {&multiplier, multiply};
    if (multiplier.rank == RANK_FRONT) {
        check(transport, handler, "*3", 3, COUNT);
        check(transport, handler, "*5", 5, 0);
        check(transport, handler, "*7", 7, 3);
        farm_stop(transport);
    } else {
        farm_serve(transport, handler);
    }
    transport_close(transport);
    return EXIT_SUCCESS;
}
