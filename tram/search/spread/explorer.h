/* Explorers: one member's work on a search that has spread. The leader has one too, and spread.c is the rest of its
 * work.
 *
 * For each level an explorer expands the states that it owns, and routes each successor to its owner with a key (see
 * level.h). An owner keeps the least key of each state that is new, and reports those to the leader. The leader's next
 * order says what position each has in the new level. The explorer does not wait for that, but expands the states at
 * once, and fills in the positions before the first batch leaves.
 *
 * Invariant: the states that a level finds come after all others in the shard. */
#pragma once
#include "tram/search/checkpoint/archive.h"
#include "tram/search/solutions.h"
#include "tram/search/spread/level.h"
#include "tram/search/spread/routing.h"
#include "tram/search/successors.h"

/* A letter from the leader, which the positions of the states that were last reported follow. */
typedef struct {
    Member first_owner, members; /* if `regroups` */
    bool regroups;               /* every state is to go to its new owner first */
    bool resumes;                /* and those are the states of a checkpoint */
    bool archives;               /* the states of the level are to be added to the archive */
    bool saves;                  /* that is then to be synced, and its Log sent to the leader */
    bool pauses;                 /* the next order may regroup or save, so nothing is expanded before it */
} Order;

/* A letter to the leader. The degrees and the keys follow, and then each solution's key and its state. */
typedef struct {
    size_t expanded, found, solutions;
} Report;

typedef struct {
    uint32_t place, length;
} StoredState;

typedef VECTOR(StoredState) StoredStates;

typedef struct {
    Router router;
    Tester *tester;
    Successors successors;
    /* On the leader: the states from before it spread, until they have gone to their owners. Meanwhile `level_end` is
     * where the current level begins among them. */
    Space *inherited;

    size_t depth;
    size_t level_end;                 /* the first state of the shard that is deeper than this level */
    StoredStates states, next_states; /* of this level, and of the next */
    Order order;
    bool has_order; /* for this level */
    Numbers positions;

    Key next_key; /* while a state is expanded. Until the order comes, its position is its index in the level */
    Words degrees, keys;
    Bytes letter;

    Archive archive;  /* its log has no stem if the search saves no checkpoints */
    LogMarks resumed; /* the archives that the members share out, at an order that resumes */
} Explorer;

/* It has no states until an order regroups. */
Explorer explorer_of(Tester *tester, Packer *packer, Exchange *exchange, size_t depth);
/* Does all that the order for this level says, but to explore it. */
void explorer_await_order(Explorer *explorer);
/* Explores one level, and reports it. */
void explorer_step(Explorer *explorer);

/* In regroup.c. Every member calls it at the same order. */
void explorer_regroup(Explorer *explorer);
