/* A rule that only moves an idle task makes `R1:<?w, fib:a>`, in which nothing is active. That is no work for rank 1,
 * and to send it there and back would be. So a placed task is first tried here, tentatively, and goes to its rank only
 * if it comes to a call or a rule. */
#include "tram/coordinate/chemical/placement.h"

#include "tram/coordinate/chemical/grid.h"
#include "tram/coordinate/chemical/tasks.h"

enum { DELAYS_MOST = 64 };

static int rank_for(const Grid *grid, Term task)
{
    return grid_rank_of(grid, term_node(task)->arguments[TASK_PLACE]);
}

/* TERM_NONE if it is real work. */
static Term attempt_tentatively(Chemistry *chemistry, Machine *machine, Term task)
{
    bool was_tentative = chemistry->tentative;
    chemistry->tentative = true;
    Term result = attempt_task(chemistry, machine, task);
    chemistry->tentative = was_tentative;
    return result;
}

Term perform_at_place(Chemistry *chemistry, Machine *machine, const Term *task)
{
    Grid *grid = chemistry->grid;
    int rank = rank_for(grid, *task);
    if (rank == NO_RANK || chemistry->tentative)
        return attempt_task(chemistry, machine, *task);
    Term result = attempt_tentatively(chemistry, machine, *task);
    if (result)
        return result;
    if ((unsigned)rank == grid_own_rank(grid))
        return grid_attempt(grid, *task, true);
    const Errand *errand = grid_send(grid, (unsigned)rank, *task);
    while (!errand->result.bytes)
        grid_wait(grid, false);
    grid_note_work(grid);
    return grid_result(grid, errand);
}

void collect_errands(Vessel *vessel)
{
    size_t kept = 0;
    EACH (errand, vessel->errands) {
        if (errand->result.bytes)
            vessel_pour(vessel, grid_result(vessel->chemistry->grid, errand));
        else
            vessel->errands.items[kept++] = errand;
    }
    vessel->errands.count = kept;
}

/* The tasks are a list in a root slot, and a task stays on it while it runs. */
static Term first_task(const Vessel *vessel)
{
    return term_node(*vessel->tasks)->arguments[0];
}

/* Takes the first task off the list. `result` is TERM_NONE if it turned out to belong elsewhere. */
static void finish_first(Vessel *vessel, Term result)
{
    list_pop(vessel->tasks);
    if (result)
        vessel_pour(vessel, result);
    else
        vessel->chemistry->trouble = TROUBLE_ELSEWHERE;
}

/* Leaves only the tasks that may run here. Returns whether there are new atoms. */
static bool send_placed(Vessel *vessel)
{
    Chemistry *chemistry = vessel->chemistry;
    Grid *grid = chemistry->grid;
    AtomId count = vessel->count;
    while (*vessel->tasks != TERM_FALSE && !chemistry->trouble) {
        int rank = rank_for(grid, first_task(vessel));
        Term result = rank == NO_RANK ? TERM_NONE : attempt_tentatively(chemistry, vessel->machine, first_task(vessel));
        if (result)
            finish_first(vessel, result);
        else if (rank == NO_RANK || (unsigned)rank == grid_own_rank(grid))
            list_push(vessel, vessel->spare, list_pop(vessel->tasks));
        else
            PUSH(vessel->errands, grid_send(grid, (unsigned)rank, list_pop(vessel->tasks)));
    }
    *vessel->tasks = *vessel->spare;
    *vessel->spare = TERM_FALSE;
    grid_poll(grid);
    collect_errands(vessel);
    return vessel->count > count;
}

/* The last task stays, so that this rank has something to do. */
static void run_or_share(Vessel *vessel)
{
    Grid *grid = vessel->chemistry->grid;
    bool is_placed = rank_for(grid, first_task(vessel)) != NO_RANK;
    int spare = is_placed || term_node(*vessel->tasks)->arguments[1] == TERM_FALSE ? NO_RANK : grid_spare_rank(grid);
    if (spare != NO_RANK) {
        PUSH(vessel->errands, grid_send(grid, (unsigned)spare, list_pop(vessel->tasks)));
        return;
    }
    finish_first(vessel, grid_attempt(grid, first_task(vessel), is_placed));
    grid_poll(grid);
}

void place_tasks(Vessel *vessel)
{
    Chemistry *chemistry = vessel->chemistry;
    if (chemistry->tentative) {
        while (*vessel->tasks != TERM_FALSE && !chemistry->trouble)
            finish_first(vessel, attempt_task(chemistry, vessel->machine, first_task(vessel)));
        return;
    }
    /* While this rank runs a task it makes no reactions, so those that may give other ranks work come first. */
    if (send_placed(vessel) && vessel->delays++ < DELAYS_MOST)
        return;
    vessel->delays = 0;
    while (*vessel->tasks != TERM_FALSE && !chemistry->trouble)
        run_or_share(vessel);
    collect_errands(vessel);
}
