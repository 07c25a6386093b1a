/* Routing: takes each state to its owner, which is the member that its hash names.
 *
 * A state travels with a label, whose bytes mean something only to the caller. See U. Stern and D. L. Dill,
 * "Parallelizing the Murphi Verifier", CAV 1997.
 *
 * Invariant: equal states have one owner, for as long as the members stay the same. */
#pragma once
#include "tram/search/spread/post.h"
#include "tram/search/spread/shard.h"
#include "tram/search/spread/transfer.h"

typedef struct {
    Member from;
    Packed state;
    const uint8_t *label; /* not aligned */
    size_t label_size;
} Arrival;

/* It must not route a state, nor reduce a term. */
typedef void TakeArrival(void *context, const Arrival *arrival);

typedef struct {
    SendingDictionary sent;
    ReceivingDictionary received;
} Link;

typedef struct {
    Machine *machine;
    Post post;
    Shard shard;
    Member first_owner;
    Link *links; /* by member */
    TakeArrival *take;
    void *context;
} Router;

/* The exchange may be NULL. */
Router router_of(Machine *machine, Packer *packer, Exchange *exchange);
/* Starts again with an empty shard, and the members from `first_owner` up to `count` as the owners. */
void router_regroup(Router *router, Member first_owner, Member count);

/* Begins a round of the post, which the caller tends and ends. */
void router_begin_round(Router *router, TakeArrival *take, void *context);
/* Packs a reduced term. If it cannot be packed, the search gives up. */
void router_pack(Router *router, Term term);
/* Sends the state that was last packed. A label is whole words. */
void router_send(Router *router, const void *label, size_t label_size);
/* Lets `change` rewrite the label of each state that has not left yet. */
void router_relabel(Router *router, void (*change)(void *context, uint8_t *label), void *context);
