/* Sends a term of over 2 GiB from one rank to another, and fails unless it arrives whole. */
#include "tram/term/literal.h"
#include "tram/tram.h"
#include "worker/transport.h"
#include "worker/wire.h"

#include <err.h>
#include <stdlib.h>

enum { STRINGS = 9, STRING_LENGTH = 240 << 20, EXIT_SKIPPED = 77 };
#define MEMORY_NEEDED ((size_t)6 << 30)

typedef struct {
    Transport *transport;
    Heap heap;
    bool right;
} Check;

/* The strings lie outside the heap, where the pages that are never written take no memory. */
static Packet *encode(Heap *heap)
{
    Node *node = heap_node(heap, SYMBOL_FIRST_FREE, SORT_FIRST_FREE, STRINGS);
    for (int i = 0; i < STRINGS; i++) {
        Literal *string = calloc(1, sizeof *string + STRING_LENGTH);
        if (!string)
            fault_raise(FAULT_MEMORY);
        char *bytes = (char *)(string + 1);
        *string = (Literal){.symbol = SYMBOL_STRING, .sort = SORT_STRING, .length = STRING_LENGTH, .bytes = bytes};
        bytes[STRING_LENGTH - 1] = (char)('a' + i);
        node->arguments[i] = (Term)string;
    }
    return wire_encode((Message){0}, (Term)node);
}

static bool is_whole(Term term)
{
    bool whole = term && term_node(term)->size == STRINGS;
    for (int i = 0; whole && i < STRINGS; i++) {
        const Literal *string = term_literal(term_node(term)->arguments[i]);
        whole = string->length == STRING_LENGTH && string->bytes[STRING_LENGTH - 1] == 'a' + i;
    }
    return whole;
}

static void send_or_receive(void *argument)
{
    Check *check = argument;
    if (transport_world(check->transport).rank == RANK_FRONT) {
        transport_send(check->transport, RANK_FRONT + 1, encode(&check->heap));
        transport_drain(check->transport);
        check->right = true;
        return;
    }
    Packet *packet = transport_wait(check->transport);
    transport_drain(check->transport);
    check->right = packet->length > INT32_MAX && is_whole(wire_decode(&check->heap, packet));
    free(packet);
}

int main(void)
{
    if (tram_default_memory_limit(1) < MEMORY_NEEDED)
        errx(EXIT_SKIPPED, "skipped: this needs 8 GB of memory");
    Check check = {.transport = transport_open()};
    collector_start(MEMORY_NEEDED);
    Stack *stack = stack_new(1 << 20);
    if (!stack || !heap_open(&check.heap, MEMORY_NEEDED) || stack_run(stack, send_or_receive, &check) || !check.right)
        errx(EXIT_FAILURE, "the term did not arrive whole");
    transport_close(check.transport);
    return EXIT_SUCCESS;
}
