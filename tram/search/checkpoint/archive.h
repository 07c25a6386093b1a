/* Archives: the states in a member's log, as it packed them, with the parts that they need.
 *
 * Each chunk is of one depth. It spells out the parts that are new since the last, in the order of their numbers, and
 * then has the states. Only those of the deepest level are read with their positions.
 *
 * Invariant: each state of a checkpoint is in just one archive, however often it has changed owners. */
#pragma once
#include "tram/search/checkpoint/log.h"
#include "tram/search/spread/transfer.h"

/* The caller sets the first three. */
typedef struct {
    Log log;
    Packer *packer;
    Store *store;

    size_t depth;
    Bytes states, chunk;
    size_t parts_written;
    SendingDictionary dictionary;
} Archive;

void archive_add(Archive *archive, size_t depth, uint32_t position, Packed state);
/* Returns once all that was added is on the disk. */
void archive_sync(Archive *archive);

/* The term may move at the next safe point. */
typedef void TakeArchived(void *context, size_t depth, uint32_t position, Term term);

/* False if the log cannot be read. */
bool archive_read(const char *stem, LogMark mark, Packer *packer, Store *store, TakeArchived *take, void *context);
