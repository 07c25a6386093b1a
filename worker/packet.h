/* Packets: a message and the bytes that follow it, in one block from malloc.
 *
 * They are kept out of the collector's heap, because MPI holds them where the
 * collector cannot see, and because a rank keeps talking after its heap is full. */
#pragma once
#include "master/message.h"

#include <stddef.h>

typedef struct Packet {
    struct Packet *next;
    /* From here on it travels, in whole words. */
    Message message;
    uint64_t length; /* in bytes */
    uint64_t words[];
} Packet;

/* MPI counts them in an int, with the head. */
enum { PACKET_WORDS_MOST = INT32_MAX - sizeof(Packet) };

/* First in, first out. A zeroed queue is empty. */
typedef struct {
    Packet *first, *last;
} PacketQueue;

/* Like reallocarray, but ends the process if there is no memory: without a packet a rank could not report the error. */
void *resize(void *block, size_t count, size_t size);

/* If `bytes` is NULL the caller fills them in. */
Packet *packet_new(Message message, const void *bytes, size_t length);
Packet *packet_copy(const Packet *packet);
/* How many words travel, from `message` on. */
size_t packet_words(const Packet *packet);
/* Room for that many words to arrive. */
Packet *packet_blank(size_t words);

static inline char *packet_bytes(Packet *packet)
{
    return (char *)packet->words;
}

void queue_push(PacketQueue *queue, Packet *packet);
/* NULL if the queue is empty. */
Packet *queue_pop(PacketQueue *queue);
/* Takes out the packet that follows `before`, or with NULL the first. There must be one. */
Packet *queue_take_after(PacketQueue *queue, Packet *before);
/* Puts all of `from` at the end of `to`. */
void queue_move(PacketQueue *to, PacketQueue *from);
/* Frees every packet in it. */
void queue_clear(PacketQueue *queue);
