/* Explorers: one member's work on a search that has spread. The leader has one too, and spread.c is the rest of its
 * work.
 *
 * For each level an explorer expands the states that it owns, and routes each successor to its owner with a key (see
 * level.h). An owner keeps the least key of each state that is new, and reports those to the leader. The leader's next
 * order says what position each has in the new level. The explorer does not wait for that, but expands the states at
 * once, and fills in the positions before the first batch leaves.
 *
 * Invariant: the states of a shard are in the order of their levels. */
#pragma once
#include "tram/search/solutions.h"
#include "tram/search/spread/level.h"
#include "tram/search/spread/routing.h"
#include "tram/search/successors.h"

/* A letter from the leader, which the positions of the states that were last reported follow. */
typedef struct {
    Member first_owner, members; /* if `regroups` */
    bool regroups;               /* every state is to go to its new owner first */
    bool pauses;                 /* the next order may regroup, so nothing is expanded before it */
} Order;

/* A letter to the leader. The degrees and the keys follow, and then each solution's key and its state. */
typedef struct {
    size_t expanded, found, solutions;
} Report;

typedef struct {
    Router router;
    Tester *tester;
    Successors successors;
    /* On the leader: the states from before it spread, until they have gone to their owners. Their places are their
     * numbers. */
    Space *inherited;

    size_t depth;
    size_t level_end;            /* the first state of the shard that is deeper than this level */
    Numbers places, next_places; /* of the states of this level, and of the next */
    Order order;
    bool has_order; /* for this level */
    Numbers positions;

    Key next_key; /* while a state is expanded. Until the order comes, its position is its index in the level */
    Words degrees, keys;
    Bytes letter;
} Explorer;

/* It has no states until an order regroups. */
Explorer explorer_of(Tester *tester, Packer *packer, Exchange *exchange, size_t depth);
/* Explores one level, and reports it. */
void explorer_step(Explorer *explorer);

/* The first letter to a member, which tells it the query. */
void explorer_write_welcome(const Explorer *explorer, Bytes *letter);
/* For a Driver. */
void explorer_take_part(Machine *machine, Names *names, Exchange *exchange);
