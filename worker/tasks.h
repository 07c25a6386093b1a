/* The task loop: shares the forks of one reduction among the ranks that take part in it.
 *
 * The rank that began the reduction leads it: it rewrites like any other, and is its master too. Among many ranks,
 * those that act as masters take no tasks, so that they answer at once. A task is a fork that has left its rank.
 *
 * Rank 0 reduces add(fib(29), fib(28)), has recorded fib(28) as a fork, and is at work on fib(29):
 *
 *     rank 1, work_or_wait           tells the master IDLE
 *     rank 0, offers_beat            tells the master OFFER, and goes on
 *     master, master_step            tells rank 0 GRANT, for rank 1
 *     rank 0, offers_answer_grant    enters the fork in INFO, sends rank 1 the TASK fib(28), and goes on
 *     rank 1, run_task               reduces it, and sends rank 0 the RESULT with the fork's id
 *     rank 0, tasks_receive          keeps the result in INFO
 *     rank 0, join                   has finished fib(29): decodes the result, and hands it to the machine
 *
 * If the result is late, `join` tells the master WAITING, and the rank may be given a task meanwhile. That runs on a
 * stack of its own, so either can go on first. docs/parallel.md has the machine's side of each step.
 *
 * Invariant: a rank takes part in one reduction at a time, and drops every
 * message about another. A task only waits for tasks that began after it, so
 * there is no deadlock even where a new task has to run on top of a waiting one. */
#pragma once
#include "master/groups.h"
#include "tram/machine/machine.h"
#include "tram/machine/scheduler.h"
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
/* LOAD_BUSY unless it is in a reduction that others may share. */
Load tasks_load(const Tasks *tasks);
/* Makes it raise FAULT_CANCELLED at its next heartbeat or wait. */
void tasks_cancel(Tasks *tasks);

/* Whether it is in that very attempt. */
bool tasks_is_at(const Tasks *tasks, Position position);

/* Call it as each view is installed. A fork whose taker is lost will be reduced at home. */
void tasks_change_view(Tasks *tasks);
/* Whether a message was about the masters' lists in an earlier view, and must be dropped. */
bool tasks_is_outdated(const Tasks *tasks, const Message *message);
/* Takes a packet about a shared reduction: one that is not about files, spans or the transcript. */
void tasks_receive(Tasks *tasks, Packet *packet);
