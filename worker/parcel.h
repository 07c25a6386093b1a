/* Parcels: a message and the bytes that follow it, in one block from malloc.
 *
 * They are kept out of the collector's heap, because MPI holds them where the
 * collector cannot see, and because a rank keeps talking after its heap is full. */
#pragma once
#include "master/message.h"

#include <stddef.h>

typedef struct Parcel {
    struct Parcel *next;
    /* From here on it travels, in whole words. */
    Message message;
    uint64_t length; /* in bytes */
    uint64_t words[];
} Parcel;

/* MPI counts them in an int, with the head. */
enum { PARCEL_WORDS_MOST = INT32_MAX - sizeof(Parcel) };

/* First in, first out. A zeroed queue is empty. */
typedef struct {
    Parcel *first, *last;
} ParcelQueue;

/* Like reallocarray, but ends the process if there is no memory: a rank that cannot talk cannot even fail. */
void *resize(void *block, size_t count, size_t size);

/* If `bytes` is NULL the caller fills them in. */
Parcel *parcel_new(Message message, const void *bytes, size_t length);
/* How many words travel, from `message` on. */
size_t parcel_words(const Parcel *parcel);
/* Room for that many words to arrive. */
Parcel *parcel_blank(size_t words);

static inline char *parcel_bytes(Parcel *parcel)
{
    return (char *)parcel->words;
}

void queue_push(ParcelQueue *queue, Parcel *parcel);
/* NULL if the queue is empty. */
Parcel *queue_pop(ParcelQueue *queue);
/* Frees every parcel in it. */
void queue_clear(ParcelQueue *queue);
