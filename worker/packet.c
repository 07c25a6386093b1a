#include "worker/packet.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), HEAD_WORDS = (sizeof(Packet) - offsetof(Packet, message)) / WORD };

void *resize(void *block, size_t count, size_t size)
{
    block = reallocarray(block, count, size);
    if (!block)
        errx(EXIT_FAILURE, "error: out of memory for messages between ranks");
    return block;
}

static size_t words_for(size_t length)
{
    return HEAD_WORDS + (length + WORD - 1) / WORD;
}

Packet *packet_blank(size_t words)
{
    return resize(NULL, offsetof(Packet, message) / WORD + words, WORD);
}

Packet *packet_new(Message message, const void *bytes, size_t length)
{
    Packet *packet = packet_blank(words_for(length));
    *packet = (Packet){.message = message, .length = length};
    if (length % WORD)
        packet->words[length / WORD] = 0;
    if (bytes)
        memcpy(packet->words, bytes, length);
    return packet;
}

Packet *packet_copy(const Packet *packet)
{
    return packet_new(packet->message, packet->words, packet->length);
}

size_t packet_words(const Packet *packet)
{
    return words_for(packet->length);
}

void queue_push(PacketQueue *queue, Packet *packet)
{
    packet->next = NULL;
    if (queue->first)
        queue->last->next = packet;
    else
        queue->first = packet;
    queue->last = packet;
}

Packet *queue_pop(PacketQueue *queue)
{
    Packet *packet = queue->first;
    if (packet)
        queue->first = packet->next;
    return packet;
}

Packet *queue_take_after(PacketQueue *queue, Packet *before)
{
    if (!before)
        return queue_pop(queue);
    Packet *packet = before->next;
    before->next = packet->next;
    if (queue->last == packet)
        queue->last = before;
    return packet;
}

void queue_move(PacketQueue *to, PacketQueue *from)
{
    while (from->first)
        queue_push(to, queue_pop(from));
}

void queue_clear(PacketQueue *queue)
{
    while (queue->first)
        free(queue_pop(queue));
}
