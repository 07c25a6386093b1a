/* The dealer: remembers which rank has each span, so that those of a lost rank can be dealt again.
 *
 * Spans are dealt in order, but a vacant one goes first to any rank that has not yet read past it:
 *
 *     span                        0   1   2   3   4   5
 *     rank 1 has finished 1       0   1   2   1   1
 *     rank 1 dies                 0   -   2   .   .       3 and 4 are vacant, and 3 is suspected of the death
 *     rank 2, at span 4, claims   0   -   2   .   2
 *     rank 2, at span 5, claims   0   -   2   .   2   2   3 waits for a rank that reads the text again
 *
 * Like the master it is a pure state machine.
 *
 * Invariant: a span is dealt again only after the rank that had it is lost. */
#pragma once
#include "master/message.h"

#define NO_SPAN UINT32_MAX

/* A span may be unlucky, and lose so many ranks to other causes. One that loses more is taken to kill them. */
enum { SPAN_DEATHS_MOST = 3 };

typedef struct Dealer Dealer;

/* Spans in a row. */
typedef struct {
    uint32_t first, count;
} Hand;

/* The spans before `first` were finished in an earlier run. NULL if there is no memory. */
Dealer *dealer_new(uint32_t first);
void dealer_free(Dealer *dealer);
/* The text has turned out to have so many spans. */
void dealer_limit(Dealer *dealer, uint32_t spans);

/* The earliest spans within `wanted.count` that can be had from `wanted.first` on; there may be none. A `wary` rank is
 * given no span that a rank has died in. */
Hand dealer_choose(const Dealer *dealer, Hand wanted, bool wary);
/* Any spans that this passes over become vacant. False if there is no memory. */
bool dealer_give(Dealer *dealer, Hand hand, RankId rank);
void dealer_finish(Dealer *dealer, uint32_t span);

/* Makes the rank's unfinished spans vacant. If it died, the first of them is suspected. Returns that span if it has now
 * cost too many ranks, and is never to be dealt again, and else NO_SPAN. */
uint32_t dealer_lose(Dealer *dealer, RankId rank, bool died);
/* Makes a finished span vacant if the rank that ran it is gone, and returns whether it did. */
bool dealer_reopen(Dealer *dealer, uint32_t span);
/* How many ranks have died in a span that has been dealt. */
unsigned dealer_deaths(const Dealer *dealer, uint32_t span);
/* The first vacant span from that one on, or NO_SPAN. */
uint32_t dealer_next_vacancy(const Dealer *dealer, uint32_t span);
