/* Streams: the packets from one rank to another as a row of words, which may be cut into pieces anywhere.
 *
 * Each packet is its number of words, and then those. So many small packets share a piece, and a large one takes many.
 *
 * Invariant: a packet comes out whole or not at all. Zeroed, either end is at the start of a stream. */
#pragma once
#include "worker/packet.h"

typedef struct {
    PacketQueue packets; /* push what is to be sent */
    size_t taken;        /* words of the first, with its count */
} Outflow;

typedef struct {
    Packet *packet; /* the one that is arriving, or NULL */
    size_t words, filled;
} Inflow;

/* Moves as many words as fit into `piece`, and returns how many. */
size_t outflow_take(Outflow *outflow, uint64_t *piece, size_t capacity);
/* Pushes each packet that the piece completes onto `arrived`. */
void inflow_add(Inflow *inflow, const uint64_t *piece, size_t count, PacketQueue *arrived);
