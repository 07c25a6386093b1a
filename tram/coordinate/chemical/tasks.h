/* Tasks: the elements that take work to make, such as sub-solutions and applications, when other ranks may help.
 *
 * A body gives `task(job, tuple(reactants, values...), place)` for each, and its vessel goes on reacting. When nothing
 * else is left, the vessel performs all its tasks as one term, which the machine forks.
 *
 * Trouble is noted on the rank where it arises, so no part of a condition or a body may be forked by itself. The
 * lowering's functions therefore run as plain routines. Only a batch of tasks, and a module's function, may fork.
 *
 * Invariant: an error comes back from a task as a `failure` term, and there is no trouble while a task waits. */
#pragma once
#include "tram/coordinate/chemical/vessel.h"
#include "tram/theory/primitive.h"

enum { TASK_JOB, TASK_OPERANDS, TASK_PLACE };

/* Runs the chemistry's element, and gives its value or a failure. */
extern const Primitive start_primitive;
/* The inert solution that a molecule comes to. It is in settle.c. */
extern const Primitive settle_primitive;
/* Calls a module's function, by its job and a tuple of its arguments, unless there is trouble. */
extern const Primitive invoke_primitive;
/* Performs a task here, and gives its atom or a failure. */
extern const Primitive attempt_primitive;
/* Performs a task at its place, and waits for it. A failure becomes trouble. */
extern const Primitive perform_primitive;

/* As attempt_primitive. TERM_NONE if the chemistry is tentative, and the task is real work. */
Term attempt_task(Chemistry *chemistry, Machine *machine, Term task);
bool tasks_may_fork(const Vessel *vessel);
/* Pops the roots from `tasks` on, and gives their results in order, as the leaves of a tree of `both`. */
Term perform_together(Vessel *vessel, Term *tasks);
/* Performs those that the vessel has, or sends them away, and pours in the results that there are. */
void vessel_perform_tasks(Vessel *vessel);
