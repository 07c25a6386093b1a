#include "worker/mpi/stream.h"

#include <stdlib.h>
#include <string.h>

static char *word_of(Packet *packet, size_t index)
{
    return (char *)packet + offsetof(Packet, message) + index * sizeof(uint64_t);
}

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

size_t outflow_take(Outflow *outflow, uint64_t *piece, size_t capacity)
{
    size_t used = 0;
    for (Packet *packet; used < capacity && (packet = outflow->packets.first);) {
        size_t words = packet_words(packet);
        if (!outflow->taken) {
            piece[used++] = words;
            outflow->taken = 1;
        }
        size_t done = outflow->taken - 1, count = least(words - done, capacity - used);
        memcpy(piece + used, word_of(packet, done), count * sizeof *piece);
        used += count;
        outflow->taken += count;
        if (done + count == words) {
            free(queue_pop(&outflow->packets));
            outflow->taken = 0;
        }
    }
    return used;
}

void inflow_add(Inflow *inflow, const uint64_t *piece, size_t count, PacketQueue *arrived)
{
    for (size_t used = 0; used < count;) {
        if (!inflow->packet) {
            size_t words = piece[used++];
            *inflow = (Inflow){packet_blank(words), .words = words};
        }
        size_t taken = least(inflow->words - inflow->filled, count - used);
        memcpy(word_of(inflow->packet, inflow->filled), piece + used, taken * sizeof *piece);
        used += taken;
        inflow->filled += taken;
        if (inflow->filled == inflow->words) {
            queue_push(arrived, inflow->packet);
            inflow->packet = NULL;
        }
    }
}
