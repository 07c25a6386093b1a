/* Measures the real code for the cost model. Prints the seconds that one word takes to be encoded or
 * decoded, and the seconds that the master takes over one message. */
#include "master/master.h"
#include "tram/support/clock.h"
#include "worker/wire.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MEMORY_LIMIT = 512 << 20, LIST_LENGTH = 20000, WORKERS = 1024, MESSAGES = 100000, TRIALS = 20 };

typedef struct {
    Heap heap;
    Master *master;
    double word, message;
} Calibration;

static double time_word(Heap *heap)
{
    Term list = TERM_TRUE;
    for (int i = 0; i < LIST_LENGTH; i++) {
        Node *cell = heap_node(heap, SYMBOL_FIRST_FREE, SORT_FIRST_FREE, 2);
        cell->arguments[0] = term_of_small(i);
        cell->arguments[1] = list;
        list = (Term)cell;
    }
    double start = clock_seconds();
    Packet *packet = wire_encode((Message){0}, list);
    wire_decode(heap, packet);
    double seconds = (clock_seconds() - start) / (2.0 * (double)packet_words(packet));
    free(packet);
    heap_reset(heap);
    return seconds;
}

static double time_message(Master *master)
{
    double start = clock_seconds();
    for (int i = 0; i < MESSAGES; i++) {
        Message message = {.kind = i % 2 ? MESSAGE_IDLE : MESSAGE_OFFER, .from = i * 7 % WORKERS};
        Packet *packet = packet_new(message, NULL, 0);
        if (master_step(master, &packet->message).donor != RANK_NONE)
            free(packet_new((Message){.kind = MESSAGE_GRANT}, NULL, 0));
        free(packet);
    }
    return (clock_seconds() - start) / MESSAGES;
}

/* The least of several trials, since noise only ever adds. */
static void calibrate(void *argument)
{
    Calibration *calibration = argument;
    for (int trial = 0; trial < TRIALS; trial++) {
        calibration->word = fmin(calibration->word, time_word(&calibration->heap));
        calibration->message = fmin(calibration->message, time_message(calibration->master));
    }
}

int main(void)
{
    collector_start(MEMORY_LIMIT);
    Calibration calibration = {.master = master_new(WORKERS), .word = INFINITY, .message = INFINITY};
    Stack *stack = stack_new(1 << 20);
    if (!stack || !calibration.master || !heap_open(&calibration.heap, MEMORY_LIMIT) ||
        stack_run(stack, calibrate, &calibration)) {
        fputs("calibrate: error: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    printf("%.3g %.3g\n", calibration.word, calibration.message);
    return EXIT_SUCCESS;
}
