/* The master: pairs workers that offer a fork, the donors, with workers that can take one, the takers.
 *
 * It is a pure state machine: a message in, at most one grant out. It never sees a term.
 *
 *     message           idle stack   wait list   offers   grant
 *     WAITING from 1                 1
 *     IDLE from 2       2            1
 *     OFFER from 3                   1                    3 gives to 2, for an idle worker goes before a waiting one
 *     OFFER from 0                                        0 gives to 1
 *     OFFER from 3                               3
 *     IDLE from 2                                         3 gives to 2
 *
 * The idle stack and the wait list are those of K. Ogata, H. Hirata, S. Ioroi and K. Futatsugi, "Experimental
 * Implementation of Parallel TRAM on Massively Parallel Computer", Euro-Par 1998. Offers that stand are tram's
 * addition. An ASK is an offer that does not stand: it is granted or refused at once.
 *
 * Invariant: a worker is on at most one of the idle stack, the wait list and
 * the offers, and no offer stands while a worker is idle or waiting. */
#pragma once
#include "master/message.h"

typedef struct Master Master;

/* `donor` is RANK_NONE when there is nothing to do, and `taker` alone is when an ASK is refused. */
typedef struct {
    RankId donor, taker;
    uint64_t ticket; /* of the taker's IDLE or WAITING message */
} Grant;

/* Every worker starts busy. NULL if there is no memory. */
Master *master_new(RankId workers);
void master_free(Master *master);

/* Takes an IDLE, WAITING, RESUMED, OFFER or ASK message. Each replaces what its sender said before. */
Grant master_step(Master *master, const Message *message);

/* How many workers are idle or waiting, and how many offers stand. */
uint64_t master_takers(const Master *master);
uint64_t master_offers(const Master *master);
bool master_lists(const Master *master, RankId worker);
/* Takes the oldest offer away, and returns whose it was. There must be one. */
RankId master_withdraw_offer(Master *master);
