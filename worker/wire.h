/* The wire format: a term as words that another rank with the same signature can read.
 *
 * The first word is the term. Every node that it reaches follows once, as its header and then its arguments or a
 * literal's length and bytes. A pointer is written as its node's number, from 1, shifted past the tag bits. A small
 * integer or a constant is no pointer, and is written as it is. For f(g(7), g(7)), where the two g(7) are one node:
 *
 *     node 1 | header of f, node 2, node 2 | header of g, 7
 *
 * Nodes are copied breadth first, and the packet is the queue, as in C. J. Cheney, "A Nonrecursive List Compacting
 * Algorithm", Communications of the ACM 13(11), 1970. Decoding makes all the nodes, and then turns numbers into
 * pointers.
 *
 * Invariant: sharing, sorts and flags survive, so a suspension arrives as one;
 * an indirection is replaced by its value. Neither direction recurses, and
 * neither is a safe point. */
#pragma once
#include "tram/term/heap.h"
#include "worker/packet.h"

typedef struct {
    const Term *shared; /* parts of the term that this rank goes on using, which must reach no suspension */
    size_t shared_count;
    size_t words;
} WireBounds;

Packet *wire_encode(Message message, Term term);
/* NULL if the term breaks the bounds, which takes at most as long as encoding that many words. */
Packet *wire_encode_within(Message message, Term term, WireBounds bounds);
/* TERM_NONE if the words are not in the form above. */
Term wire_decode_words(Heap *heap, const uint64_t *words, size_t count);

static inline Term wire_decode(Heap *heap, const Packet *packet)
{
    return wire_decode_words(heap, packet->words, packet->length / sizeof(uint64_t));
}
