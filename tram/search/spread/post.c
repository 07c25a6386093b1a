#include "tram/search/spread/post.h"

#include <assert.h>

/* The last byte of a parcel. A last batch has the tally before that. */
typedef enum { PARCEL_BATCH, PARCEL_LAST_BATCH, PARCEL_LETTER } ParcelKind;

/* In bytes. A larger batch would save little, and push the states that are in use out of the processor's cache. */
enum { BATCH_LEAST = 4 << 10, BATCH_MOST = 16 << 10, ALL_BATCHES = 1 << 20 };
enum { CALLS_BETWEEN_POLLS = 64 };

/* Parcels that wait. */

static size_t padded(size_t length)
{
    return (length + sizeof(size_t) - 1) / sizeof(size_t) * sizeof(size_t);
}

static void hold(Held *held, Parcel parcel)
{
    bytes_add(&held->bytes, &parcel.length, sizeof parcel.length);
    memcpy(bytes_extend(&held->bytes, padded(parcel.length)), parcel.bytes, parcel.length);
}

static Parcel first_held(const Held *held, Member from)
{
    Parcel parcel = {.from = from};
    const uint8_t *cursor = held->bytes.items + held->front;
    bytes_read(&cursor, &parcel.length, sizeof parcel.length);
    parcel.bytes = cursor;
    return parcel;
}

static void drop_held(Held *held)
{
    held->front += sizeof(size_t) + padded(first_held(held, 0).length);
    if (held->front == held->bytes.count)
        held->front = held->bytes.count = 0;
}

/* Receiving. */

static Correspondent *correspondent_of(Post *post, Member member)
{
    while (post->correspondents.count <= member)
        PUSH(post->correspondents, NEW_ARRAY(Correspondent, 1));
    return post->correspondents.items[member];
}

static ParcelKind kind_of(Parcel parcel)
{
    return ((const uint8_t *)parcel.bytes)[parcel.length - 1];
}

static void hand_over(Post *post, Parcel parcel)
{
    const uint8_t *bytes = parcel.bytes;
    size_t length = parcel.length - 1;
    if (kind_of(parcel) == PARCEL_LAST_BATCH) {
        uint64_t tally;
        length -= sizeof tally;
        memcpy(&tally, bytes + length, sizeof tally);
        post->tally += tally;
        post->ended++;
        correspondent_of(post, parcel.from)->has_ended = true;
    }
    post->take(post->context, parcel.from, bytes, length);
}

/* False if nothing has come. */
static bool receive(Post *post)
{
    Parcel parcel;
    if (!post->exchange || !exchange_receive(post->exchange, &parcel))
        return false;
    Correspondent *sender = correspondent_of(post, parcel.from);
    if (kind_of(parcel) == PARCEL_LETTER)
        hold(&sender->letters, parcel);
    else if (!post->take || sender->has_ended || parcel.from >= post->count)
        hold(&sender->early_batches, parcel);
    else
        hand_over(post, parcel);
    return true;
}

static void receive_or_wait(Post *post)
{
    if (!receive(post))
        exchange_wait(post->exchange);
}

/* Rounds. */

void post_resize(Post *post, Member count)
{
    assert(!post->take);
    post->self = post->exchange ? post->exchange->self : MEMBER_LEADER;
    post->count = count;
    correspondent_of(post, count - 1);
    size_t share = ALL_BATCHES / count;
    post->batch_size = share < BATCH_LEAST ? BATCH_LEAST : share > BATCH_MOST ? BATCH_MOST : share;
}

void post_begin_round(Post *post, TakeBatch *take, void *context)
{
    post->take = take;
    post->context = context;
    post->ended = 0;
    post->tally = 0;
    for (Member from = 0; from < post->count; from++) {
        Correspondent *sender = correspondent_of(post, from);
        for (sender->has_ended = false; !sender->has_ended && sender->early_batches.bytes.count;) {
            hand_over(post, first_held(&sender->early_batches, from));
            drop_held(&sender->early_batches);
        }
    }
}

static void send_batch(Post *post, Member to, ParcelKind kind)
{
    Bytes *batch = &correspondent_of(post, to)->batch;
    PUSH_PLAIN(*batch, (uint8_t)kind);
    if (to == post->self) {
        hand_over(post, (Parcel){to, batch->items, batch->count});
    } else {
        while (exchange_is_congested(post->exchange, to))
            if (!receive(post) && exchange_is_congested(post->exchange, to))
                exchange_wait(post->exchange);
        exchange_send(post->exchange, to, batch->items, batch->count);
    }
    batch->count = 0;
}

void post_tend(Post *post)
{
    if (!post->has_full_batch && ++post->calls_since_poll < CALLS_BETWEEN_POLLS)
        return;
    for (Member to = 0; post->has_full_batch && to < post->count; to++)
        if (post->correspondents.items[to]->batch.count >= post->batch_size)
            send_batch(post, to, PARCEL_BATCH);
    post->has_full_batch = false;
    post->calls_since_poll = 0;
    while (receive(post))
        continue;
}

/* Each member begins with the one after it, so that they do not all write to the same one at once. */
uint64_t post_end_round(Post *post, uint64_t tally)
{
    for (Member step = 1; step <= post->count; step++) {
        Member to = (post->self + step) % post->count;
        bytes_add(post_batch(post, to), &tally, sizeof tally);
        send_batch(post, to, PARCEL_LAST_BATCH);
    }
    post->has_full_batch = false;
    while (post->ended < post->count)
        receive_or_wait(post);
    post->take = NULL;
    return post->tally;
}

static void take_nothing(void *context, Member from, const uint8_t *bytes, size_t length)
{
    (void)context, (void)from, (void)bytes, (void)length;
}

uint64_t post_sum(Post *post, uint64_t tally)
{
    post_begin_round(post, take_nothing, NULL);
    return post_end_round(post, tally);
}

/* Letters. */

void post_send_letter(Post *post, Member to, Bytes *letter)
{
    PUSH_PLAIN(*letter, PARCEL_LETTER);
    if (to == post->self)
        hold(&correspondent_of(post, to)->letters, (Parcel){to, letter->items, letter->count});
    else
        exchange_send(post->exchange, to, letter->items, letter->count);
    letter->count = 0;
}

Parcel post_await_letter(Post *post, Member from)
{
    const Held *letters = &correspondent_of(post, from)->letters;
    while (!letters->bytes.count)
        receive_or_wait(post);
    Parcel letter = first_held(letters, from);
    letter.length--;
    return letter;
}

void post_drop_letter(Post *post, Member from)
{
    drop_held(&correspondent_of(post, from)->letters);
}

void letter_add_term(Bytes *letter, Exchange *exchange, Term term)
{
    Parcel encoded = exchange_encode(exchange, term);
    bytes_add(letter, &encoded.length, sizeof encoded.length);
    bytes_add(letter, encoded.bytes, encoded.length);
}

Term letter_read_term(const uint8_t **cursor, Exchange *exchange)
{
    size_t length;
    bytes_read(cursor, &length, sizeof length);
    *cursor += length;
    return exchange_decode(exchange, *cursor - length, length);
}
