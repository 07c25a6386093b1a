/* The task loop: shares the forks of one reduction among the ranks that take part in it.
 *
 * The rank that began the reduction leads it: it rewrites like any other, and is its master too.
 * Among many ranks, those that act as masters take no tasks, so that they answer at once.
 *
 * Invariant: a rank takes part in one reduction at a time, and drops every
 * message about another. A task only waits for tasks that began after it, so
 * there is no deadlock even where a new task has to run on top of a waiting one. */
#pragma once
#include "tram/machine/machine.h"
#include "worker/mailbox.h"
#include "worker/scheduling.h"

typedef struct Tasks Tasks;

Tasks *tasks_new(Mailbox *mailbox, Scheduling scheduling);
void tasks_free(Tasks *tasks);
Scheduler tasks_scheduler(Tasks *tasks);

/* Does what machine_reduce does, with the help of any rank that comes. */
Term tasks_lead(Tasks *tasks, Machine *machine, Position position, const Pattern *input);
/* Takes tasks until the reduction that `invitation` announced is closed. The machine must have entered its module. */
void tasks_help(Tasks *tasks, Machine *machine, const Pattern *input, Message invitation);
/* Whether one of those two calls is under way. */
bool tasks_active(const Tasks *tasks);
/* Makes it raise FAULT_CANCELLED at its next heartbeat or wait. */
void tasks_cancel(Tasks *tasks);

/* Takes a packet of any kind up to MESSAGE_DISMISS. */
void tasks_receive(Tasks *tasks, Packet *packet);
