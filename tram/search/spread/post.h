/* The post: what the members of an exchange say to one another, in rounds of batches and in single letters.
 *
 * In a round each member adds to a batch for each other, which leaves when it is full. The round ends for a member when
 * it has the last batch of every other. This is a superstep of L. G. Valiant, "A Bridging Model for Parallel
 * Computation", Communications of the ACM 33(8), 1990. A member's batch for itself never reaches the exchange, so one
 * member needs none.
 *
 * Invariant: a batch is handed over in the round in which it was sent, and a member that is behind makes the others
 * wait, so that what is on its way stays bounded. */
#pragma once
#include "tram/machine/exchange.h"
#include "tram/search/plain.h"

/* It must not add to a batch. It may move terms. The bytes are aligned as a word is. */
typedef void TakeBatch(void *context, Member from, const uint8_t *bytes, size_t length);

/* Parcels that have come before they were wanted, each after its length. */
typedef struct {
    Bytes bytes;
    size_t front;
} Held;

typedef struct {
    Bytes batch;
    bool has_ended; /* this round */
    Held letters, early_batches;
} Correspondent;

/* With its exchange set, which may be NULL, and the rest zeroed, it is ready for post_resize. */
typedef struct {
    Exchange *exchange;
    Member self, count;
    VECTOR(Correspondent *) correspondents;
    size_t batch_size;
    bool has_full_batch;
    unsigned calls_since_poll;

    /* Of the current round. */
    TakeBatch *take; /* NULL between rounds */
    void *context;
    Member ended;
    uint64_t tally;
} Post;

/* Between rounds: the members below that number take part in those that follow. */
void post_resize(Post *post, Member count);

void post_begin_round(Post *post, TakeBatch *take, void *context);
/* To add to. The receiver gets it cut only where post_tend was called. */
static inline Bytes *post_batch(Post *post, Member to)
{
    Bytes *batch = &post->correspondents.items[to]->batch;
    post->has_full_batch |= batch->count >= post->batch_size;
    return batch;
}
/* Call it often: it sends the batches that are full, and hands over those that have come. */
void post_tend(Post *post);
/* Returns the sum of the tallies of all members. */
uint64_t post_end_round(Post *post, uint64_t tally);
/* A round with nothing but tallies. */
uint64_t post_sum(Post *post, uint64_t tally);

/* Empties `letter`. */
void post_send_letter(Post *post, Member to, Bytes *letter);
/* Waits for the oldest letter from that member. It is aligned as a word is, and lasts until another comes. */
Parcel post_await_letter(Post *post, Member from);
void post_drop_letter(Post *post, Member from);

/* A term in a letter, at a place that is aligned as a word is. Unlike a state, it may hold anything. */
void letter_add_term(Bytes *letter, Exchange *exchange, Term term);
Term letter_read_term(const uint8_t **cursor, Exchange *exchange);
