/* Decodes the input as a term on the wire. Whatever is accepted must survive a collection and a round trip. */
#include "tests/fuzz/fuzz.h"

#include "worker/wire.h"

#include <stdlib.h>
#include <string.h>

enum { MEMORY = 64 << 20 };

static Heap heap;

static void travel(void *packet)
{
    Term term = wire_decode(&heap, packet);
    if (!term)
        return;
    Packet *first = wire_encode((Message){0}, term);
    const Term *copy = heap_root(&heap, wire_decode(&heap, first));
    assert(*copy);
    heap_collect(&heap);
    Packet *second = wire_encode((Message){0}, *copy);
    assert(first->length == second->length && memcmp(first->words, second->words, first->length) == 0);
    free(first);
    free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Stack *stack;
    if (!stack) {
        collector_start(MEMORY);
        stack = stack_new(MEMORY);
    }
    assert(stack && heap_open(&heap, MEMORY));
    Packet *packet = packet_new((Message){0}, data, size);
    assert(stack_run(stack, travel, packet) == FAULT_NONE);
    free(packet);
    heap_close(&heap);
    arena_release();
    return 0;
}
