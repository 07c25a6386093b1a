/* A feed reads the requests of a batch, on a second thread if it is long, so that the first can be answered meanwhile.
 * To read a small request takes as long as to answer it. */
#pragma once
#include <jansson.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum { FEED_READING, FEED_WHOLE, FEED_FLAWED } FeedState;

/* Blocks that are freed together. */
typedef struct {
    struct Chunk *chunks;
    char *next;
    size_t left;
} Region;

/* What the reader writes at each request has cache lines of its own. */
typedef struct {
    _Alignas(64) atomic_size_t count;
    Region memory;

    _Alignas(64) _Atomic FeedState state;
    bool threaded;
    pthread_t thread;
    const char *text;
    size_t length;
    json_t **requests;
    size_t seen; /* the count, when it was last looked at */
} Feed;

/* Has Jansson allocate through this file. Call it before any feed is opened. */
void feed_prepare(void);
/* `text` ends in a zero byte. It is flawed unless it is a JSON array with something in it. */
void feed_open(Feed *feed, const char *text, size_t length);
/* Frees the requests, whatever their reference counts. */
void feed_close(Feed *feed);
/* Waits until it has been read. NULL past the last, and once a flaw has been found. */
const json_t *feed_request(Feed *feed, size_t index);
/* Waits for the end, and tells whether there was no flaw. */
bool feed_finish(Feed *feed);
