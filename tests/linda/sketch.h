/* Small random programs of LINDA, and every way in which one can end. It shares no code with the engine.
 *
 * Each process takes a few actions, and keeps a log of what they gave it. The first then gathers all the logs, and
 * weighs what is left in the spaces. Each `out` has a value of its own, so a tuple that is lost or taken twice shows.
 */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PROCESSES_MOST = 4, MOVES_MOST = 7, VALUES_MOST = 12, SPACE_COUNT = 2, KEY_COUNT = 2, LOG_BASE = 64 };

typedef enum {
    MOVE_OUT,
    MOVE_IN,
    MOVE_RD,
    MOVE_INP,
    MOVE_RDP,
    MOVE_COLLECT,
    MOVE_COPY,
    MOVE_EVAL,
    MOVE_WORK,
    MOVE_HALT
} MoveKind;

/* `keyed(K, V)`, `plain(V)`, the constant `token`, or in a template a variable that takes any of those. */
typedef enum { SHAPE_KEYED, SHAPE_PLAIN, SHAPE_TOKEN, SHAPE_ANY } Shape;

enum { KEY_FORMAL = -1, VALUE_FORMAL = 0, VALUE_OF_TOKEN = 1 };

typedef struct {
    Shape shape;
    int key, value;
} Tuple;

typedef struct {
    MoveKind kind;
    int space, target; /* the target is a collect's second space, or the process that `eval` starts */
    Tuple tuple;
} Move;

typedef struct {
    int process_count;
    int lengths[PROCESSES_MOST];
    Move moves[PROCESSES_MOST][MOVES_MOST];
    Tuple tuples[VALUES_MOST]; /* by value */
    int value_count;
    bool keeps_plain; /* nothing removes a `plain`, not even the census */
    bool probes;      /* it may have `inp`, `rdp` and the collects */
} Sketch;

Sketch sketch_of_seed(uint64_t seed);
/* In CafeOBJ, from malloc. */
char *sketch_text(const Sketch *sketch);

#define DEADLOCK "deadlock"

/* Each is an answer, such as `(ended(3,0,0,0,64,0)):Tuple`, or DEADLOCK. */
typedef struct {
    char **items;
    size_t count;
} Endings;

/* Tries every interleaving, and every choice among matching tuples. */
Endings sketch_explore(const Sketch *sketch);
void endings_free(Endings endings);
