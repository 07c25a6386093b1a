/* The master: pairs workers that offer a fork with workers that can take one.
 *
 * It is a pure state machine: a message in, at most one grant out.
 *
 * Invariant: a worker is on at most one of the idle stack, the wait list and
 * the offers, and no offer stands while a worker is idle or waiting. */
#pragma once
#include "master/message.h"

typedef struct Master Master;

/* `donor` is RANK_NONE when there is nothing to do. */
typedef struct {
    RankId donor, taker;
    uint64_t ticket; /* of the taker's IDLE or WAITING message */
} Grant;

/* Every worker starts busy. NULL if there is no memory. */
Master *master_new(RankId workers);
void master_free(Master *master);
/* Makes every worker busy again, for another reduction. */
void master_reset(Master *master);

/* Takes an IDLE, WAITING, RESUMED or OFFER message. Each replaces what its sender said before. */
Grant master_step(Master *master, const Message *message);
