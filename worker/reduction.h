/* One rank's part in one reduction: what tasks.c, which takes work, shares with offers.c, news.c and exchange.c. */
#pragma once
#include "tram/machine/fiber.h"
#include "tram/machine/scheduler.h"
#include "worker/exchange.h"
#include "worker/info.h"
#include "worker/matchmakers.h"
#include "worker/tasks.h"

/* The reduction itself, or a fork of it that came from another rank. */
typedef struct Task {
    uint64_t rewrites; /* its own, and those of the forks that it has joined */
    Tasks *tasks;
    Fiber *fiber;     /* NULL on the engine's own stack */
    uint32_t awaited; /* the id of the fork that it has paused for */
    struct Task *next;
} Task;

/* When to look for messages, and whether to give work away. Times are in seconds. */
typedef struct {
    double rate; /* steps a second */
    double last_beat;
    uint64_t steps; /* at that beat */
    double last_grant;
    double next_offer; /* none before this */
    bool offered;      /* an OFFER or an ASK has had no GRANT yet */
} Offers;

/* It lies on the engine's stack, where the collector sees it. */
typedef struct {
    Machine *machine;
    Position position;
    RankId leader;    /* the rank that began the reduction */
    bool serves_many; /* it is the master of so many that it must answer at once, and so takes no tasks */
    bool invited, dismissed;
    Fault fault;                      /* to be raised at the next chance */
    Speculations failed_speculations; /* that a helper met, with FAULT_RESTART */

    State announced; /* what the master believes */
    uint64_t ticket;
    Offers offers;

    Info info;
    PacketQueue inbox; /* tasks that have not begun */
    Task *running;
    Task *paused, *spare; /* lists: those that wait for a result, and ended ones whose stacks can be used again */
    unsigned under_way;
    uint64_t counted; /* the machine's rewrites that some task has been credited with */

    Meeting *meeting; /* NULL until a message or a driver needs it */
} SharedReduction;

struct Tasks {
    Mailbox *mailbox;
    Scheduling scheduling;
    Matchmakers matchmakers;
    SharedReduction *reduction; /* NULL between reductions */
    Task whole;                 /* the reduction that this rank leads */
    uint64_t serial;            /* of the latest fork that left */
};

static inline Message message_about(const SharedReduction *reduction, MessageKind kind)
{
    return (Message){.kind = kind, .position = reduction->position};
}

static inline const View *tasks_view(const Tasks *tasks)
{
    return transport_view(tasks->mailbox->transport);
}

bool tasks_serves_many(const Tasks *tasks);
void tasks_tell_master(Tasks *tasks, Message message);
void tasks_send_invitations(Tasks *tasks);
/* Sends them, unless that has been done. */
void tasks_invite(Tasks *tasks);
void tasks_check_fault(const SharedReduction *reduction);
/* Credits the task that was running with its rewrites, and returns it. */
Task *tasks_switch_to(SharedReduction *reduction, Task *task);
void tasks_become_busy(Tasks *tasks);
/* For a driver, between its steps: runs the tasks that are ready here, since others may be waiting for them. */
void tasks_work_off(Tasks *tasks);
/* For a driver with nothing to do: runs a task, or waits for a message. */
void tasks_pass_time(Tasks *tasks);

/* In offers.c. */

void offers_begin(Tasks *tasks);
/* After a wait, which says nothing of how fast the machine is. */
void offers_resume(Tasks *tasks);
void offers_beat(Tasks *tasks);
/* The paper's policy, for a fork that has just been made: asks the master, and waits for the answer or a fault. */
void offers_ask(Tasks *tasks);
void offers_answer_grant(Tasks *tasks, Message grant);
/* Learns from a fork that has been joined. */
void offers_learn(Tasks *tasks, const InfoRecord *joined, double decoding_seconds);
