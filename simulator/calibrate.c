/* Measures the real code for the cost model. Prints the seconds that it takes to encode or decode a word, for the
 * master to deal with a message, to send and store a byte of a packed state, and for the leader to number a state. */
#include "master/master.h"
#include "tram/search/spread/level.h"
#include "tram/search/spread/shard.h"
#include "tram/search/spread/transfer.h"
#include "tram/support/clock.h"
#include "worker/wire.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MEMORY_LIMIT = 512 << 20, LIST_LENGTH = 20000, WORKERS = 1024, MESSAGES = 100000, TRIALS = 20 };
enum { STATES = 1 << 16, STATE_PARTS = 32, PARTS = 200, DEGREE = 4 };

typedef struct {
    Store store;
    Master *master;
    double word, message, state_byte, numbering;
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

/* Each state comes DEGREE times, and is new the first. Its parts are numbers, and it is never unpacked. */
static double time_state_byte(Store *store)
{
    Packer sender = {0}, receiver = {0};
    packer_bytes(&sender);
    for (int part = 0; part < PARTS; part++)
        parts_number(&sender.parts, store, term_of_small(part));
    SendingDictionary sent = {.slot_count = DICTIONARY_SLOTS_MOST};
    ReceivingDictionary received = {0};
    Shard shard = {store, .packer = &receiver};
    Bytes batch = {0};
    size_t bytes = 0;
    sender.number_count = STATE_PARTS;
    for (uint32_t i = 0; i < STATE_PARTS; i++)
        sender.numbers[i] = 1 + i * (PARTS / STATE_PARTS);

    double start = clock_seconds();
    for (uint32_t i = 0; i < DEGREE * STATES; i++) {
        uint32_t state = i * 40503 % STATES;
        for (uint32_t digit = 0, rest = state; digit < 3; digit++, rest /= PARTS)
            sender.numbers[digit] = 1 + rest % PARTS;
        batch.count = 0;
        transfer_write(&sent, &sender, store, &batch);
        Packed packed = transfer_read(&received, &receiver, store, &(const uint8_t *){batch.items});
        packed.hash = (uint64_t)(state * 2654435769U) << 33;
        shard_enter(&shard, packed);
        bytes += packed.length;
    }
    return (clock_seconds() - start) / (double)bytes;
}

/* Each state finds one, and they are reported in no order. */
static double time_numbering(Level *level)
{
    Words degrees = {0}, keys = {0};
    for (uint32_t i = 0; i < STATES; i++) {
        PUSH_PLAIN(degrees, key_of(i * 40503 % STATES, DEGREE));
        PUSH_PLAIN(keys, key_of(i * 25173 % STATES, i % DEGREE));
    }
    double start = clock_seconds();
    level_begin(level, STATES);
    level_add_degrees(level, degrees.items, STATES);
    level_end_degrees(level);
    level_add_keys(level, keys.items, STATES);
    level_end_keys(level, &(Trail){0}, 0);
    level_positions(level, keys.items, STATES, &(Bytes){0});
    return (clock_seconds() - start) / STATES;
}

/* The least of several trials, since noise only ever adds. */
static void calibrate(void *argument)
{
    Calibration *calibration = argument;
    Level level = {0}; /* one serves every trial, as one serves a whole search */
    for (int trial = 0; trial < TRIALS; trial++) {
        calibration->word = fmin(calibration->word, time_word(&calibration->store.heap));
        calibration->message = fmin(calibration->message, time_message(calibration->master));
        calibration->state_byte = fmin(calibration->state_byte, time_state_byte(&calibration->store));
        calibration->numbering = fmin(calibration->numbering, time_numbering(&level));
    }
}

int main(void)
{
    collector_start(MEMORY_LIMIT);
    Calibration calibration = {.master = master_new(WORKERS),
                               .word = INFINITY,
                               .message = INFINITY,
                               .state_byte = INFINITY,
                               .numbering = INFINITY};
    Stack *stack = stack_new(1 << 20);
    if (!stack || !calibration.master || !heap_open(&calibration.store.heap, MEMORY_LIMIT) ||
        stack_run(stack, calibrate, &calibration)) {
        fputs("calibrate: error: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    printf("%.3g %.3g %.3g %.3g\n", calibration.word, calibration.message, calibration.state_byte,
           calibration.numbering);
    return EXIT_SUCCESS;
}
