#include "master/dealer.h"

#include <stdlib.h>

typedef struct {
    RankId owner; /* RANK_NONE if it has none, or has lost it */
    bool finished;
    uint8_t deaths;
} SpanRecord;

struct Dealer {
    SpanRecord *spans; /* up to `undealt` */
    uint32_t undealt, limit;
    size_t capacity;
    uint32_t vacancies; /* so that a run with no loss never looks for one */
};

static bool is_vacant(const SpanRecord *span)
{
    return span->owner == RANK_NONE && !span->finished;
}

/* Adds records like `like` up to `end`. */
static bool extend(Dealer *dealer, uint32_t end, SpanRecord like)
{
    if (end > dealer->capacity) {
        SpanRecord *spans = reallocarray(dealer->spans, 2 * (size_t)end, sizeof *spans);
        if (!spans)
            return false;
        dealer->spans = spans;
        dealer->capacity = 2 * (size_t)end;
    }
    for (; dealer->undealt < end; dealer->vacancies += is_vacant(&like))
        dealer->spans[dealer->undealt++] = like;
    return true;
}

Dealer *dealer_new(uint32_t first)
{
    Dealer *dealer = malloc(sizeof *dealer);
    if (!dealer)
        return NULL;
    *dealer = (Dealer){.limit = NO_SPAN};
    if (extend(dealer, first, (SpanRecord){.owner = RANK_NONE, .finished = true}))
        return dealer;
    free(dealer);
    return NULL;
}

void dealer_free(Dealer *dealer)
{
    if (dealer)
        free(dealer->spans);
    free(dealer);
}

void dealer_limit(Dealer *dealer, uint32_t spans)
{
    dealer->limit = spans;
}

uint32_t dealer_next_vacancy(const Dealer *dealer, uint32_t span)
{
    for (; dealer->vacancies && span < dealer->undealt && span < dealer->limit; span++)
        if (is_vacant(&dealer->spans[span]))
            return span;
    return NO_SPAN;
}

unsigned dealer_deaths(const Dealer *dealer, uint32_t span)
{
    return dealer->spans[span].deaths;
}

static bool can_be_had(const Dealer *dealer, uint32_t span, bool wary)
{
    if (span >= dealer->undealt || span >= dealer->limit)
        return span < dealer->limit;
    return is_vacant(&dealer->spans[span]) && !(wary && dealer->spans[span].deaths);
}

Hand dealer_choose(const Dealer *dealer, Hand wanted, bool wary)
{
    Hand hand = {.first = dealer_next_vacancy(dealer, wanted.first)};
    while (hand.first != NO_SPAN && !can_be_had(dealer, hand.first, wary))
        hand.first = dealer_next_vacancy(dealer, hand.first + 1);
    if (hand.first == NO_SPAN)
        hand.first = wanted.first > dealer->undealt ? wanted.first : dealer->undealt;
    while (hand.count < wanted.count && can_be_had(dealer, hand.first + hand.count, wary))
        hand.count++;
    return hand;
}

bool dealer_give(Dealer *dealer, Hand hand, RankId rank)
{
    if (hand.count && !extend(dealer, hand.first + hand.count, (SpanRecord){.owner = RANK_NONE}))
        return false;
    for (uint32_t i = 0; i < hand.count; i++)
        dealer->spans[hand.first + i].owner = rank;
    dealer->vacancies -= hand.count;
    return true;
}

void dealer_finish(Dealer *dealer, uint32_t span)
{
    dealer->spans[span].finished = true;
}

uint32_t dealer_lose(Dealer *dealer, RankId rank, bool died)
{
    uint32_t killer = NO_SPAN;
    for (uint32_t number = 0; number < dealer->undealt; number++) {
        SpanRecord *span = &dealer->spans[number];
        if (span->owner != rank)
            continue;
        span->owner = RANK_NONE;
        if (died && !span->finished && number < dealer->limit) {
            died = false;
            span->finished = ++span->deaths > SPAN_DEATHS_MOST;
            killer = span->finished ? number : NO_SPAN;
        }
        dealer->vacancies += is_vacant(span);
    }
    return killer;
}

bool dealer_reopen(Dealer *dealer, uint32_t span)
{
    if (dealer->spans[span].owner != RANK_NONE || !dealer->spans[span].finished)
        return false;
    dealer->spans[span].finished = false;
    dealer->vacancies++;
    return true;
}
