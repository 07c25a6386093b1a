/* The grid: the ranks as resources, their loads, and the errands by which a task runs on a rank of its choosing.
 *
 * The rank that leads the reduction opens an exchange for all of it. Each other rank serves errands until that closes.
 * Invariant: a rank is busy from a reaction or a task until it next waits, so to watch the loads adds to none. */
#pragma once
#include "tram/coordinate/chemical/chemistry.h"
#include "tram/machine/exchange.h"
#include "tram/theory/primitive.h"

typedef struct Grid Grid;

/* A task that was sent to another rank. */
typedef struct Errand {
    uint64_t number;
    unsigned rank;
    Parcel result; /* without bytes until it has come */
} Errand;

/* `R0:<>, R1:<>, ...`. It ignores its operand. */
extern const Primitive grid_primitive;
/* `Load`, `Cpu` or `MemSize`. NULL for any other name. */
const Primitive *grid_function(Name name);

/* Each of these two sets the chemistry's `grid`. Only a fault ends the second. */
void grid_open(Chemistry *chemistry, Machine *machine);
_Noreturn void grid_serve(Chemistry *chemistry, Machine *machine, Exchange *exchange);
void grid_close(Grid *grid);

enum { NO_RANK = -1 };

unsigned grid_own_rank(const Grid *grid);
/* The rank that does the work of this resource, or NO_RANK if the atom is none. */
int grid_rank_of(const Grid *grid, Term atom);
/* Another rank that could take a task which has no place. NO_RANK if there is none, or tasks have been too small. */
int grid_spare_rank(const Grid *grid);

Errand *grid_send(Grid *grid, unsigned rank, Term task);
Term grid_result(Grid *grid, const Errand *errand);
/* As attempt_task, for one that has its place here if `is_placed`. The tasks within such a one stay here too. */
Term grid_attempt(Grid *grid, Term task, bool is_placed);

/* These two take in the results that have come, and are safe points. */

void grid_poll(Grid *grid);
/* Serves an errand, or else sleeps until there may be news. With `briefly`, the passing of time is news too. */
void grid_wait(Grid *grid, bool briefly);

void grid_note_work(Grid *grid);
/* Whether every load is 0. */
bool grid_is_at_rest(const Grid *grid);
