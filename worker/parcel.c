#include "worker/parcel.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), HEAD_WORDS = (sizeof(Parcel) - offsetof(Parcel, message)) / WORD };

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

Parcel *parcel_blank(size_t words)
{
    return resize(NULL, offsetof(Parcel, message) / WORD + words, WORD);
}

Parcel *parcel_new(Message message, const void *bytes, size_t length)
{
    Parcel *parcel = parcel_blank(words_for(length));
    *parcel = (Parcel){.message = message, .length = length};
    if (length % WORD)
        parcel->words[length / WORD] = 0;
    if (bytes)
        memcpy(parcel->words, bytes, length);
    return parcel;
}

size_t parcel_words(const Parcel *parcel)
{
    return words_for(parcel->length);
}

void queue_push(ParcelQueue *queue, Parcel *parcel)
{
    parcel->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = parcel;
    queue->last = parcel;
}

Parcel *queue_pop(ParcelQueue *queue)
{
    Parcel *parcel = queue->first;
    if (parcel)
        queue->first = parcel->next;
    return parcel;
}

void queue_clear(ParcelQueue *queue)
{
    while (queue->first)
        free(queue_pop(queue));
}
