/* What a rank's part in a reduction makes of each message, and of each new view. Nothing here runs a task or raises a
 * fault: it leaves notes in the SharedReduction, on which tasks.c acts at its next chance. */
#include "worker/reduction.h"

#include <stdlib.h>

/* Views. */

static void forget_master(SharedReduction *reduction)
{
    reduction->announced = STATE_BUSY;
    reduction->offers.offered = false;
}

/* The masters' lists are not mended but begun again, so a new submaster needs nothing from the old one. */
void tasks_change_view(Tasks *tasks)
{
    SharedReduction *reduction = tasks->reduction;
    matchmakers_clear(&tasks->matchmakers);
    if (!reduction)
        return;
    forget_master(reduction);
    reduction->serves_many = tasks_serves_many(tasks);
    info_lose(&reduction->info, tasks_view(tasks));
    if (reduction->leader == tasks->mailbox->world.rank) {
        if (!meeting_survives(reduction->meeting, tasks_view(tasks)) && !reduction->fault)
            reduction->fault = FAULT_RESTART;
        if (reduction->invited)
            tasks_send_invitations(tasks);
    } else if (view_loses(tasks_view(tasks), reduction->leader)) {
        reduction->dismissed = true;
        tasks_cancel(tasks);
    } else if (tasks->matchmakers.hierarchy.group) {
        /* A DISMISS may have got no further than the submaster. */
        mailbox_send_message(tasks->mailbox, reduction->leader, message_about(reduction, MESSAGE_PRESENT));
    }
}

/* Messages. */

bool tasks_is_outdated(const Tasks *tasks, const Message *message)
{
    bool is_for_one_view =
        message_is_for_matchmaker(message->kind) || message->kind == MESSAGE_GRANT || message->kind == MESSAGE_INVITE;
    return is_for_one_view && message->view != tasks_view(tasks)->number;
}

bool tasks_is_at(const Tasks *tasks, Position position)
{
    return tasks->reduction && position_equal(position, tasks->reduction->position);
}

/* Returns whether it has kept the packet. A term is decoded only when it is needed. */
static bool keep_term(SharedReduction *reduction, Packet *packet)
{
    if (packet->message.kind == MESSAGE_RESULT)
        return info_answer(&reduction->info, packet);
    if (packet->message.kind != MESSAGE_TASK)
        return false;
    queue_push(&reduction->inbox, packet);
    return true;
}

void tasks_receive(Tasks *tasks, Packet *packet)
{
    SharedReduction *reduction = tasks->reduction;
    Message message = packet->message;
    matchmakers_receive(&tasks->matchmakers, &message);
    bool current = tasks_is_at(tasks, message.position);
    if (!current && message.kind == MESSAGE_PRESENT)
        mailbox_send_message(tasks->mailbox, message.from, (Message){MESSAGE_DISMISS, .position = message.position});
    if (current && meeting_receive(tasks, packet))
        return;
    if (!current || !keep_term(reduction, packet))
        free(packet);
    if (!current)
        return;

    switch (message.kind) {
    case MESSAGE_GRANT: offers_answer_grant(tasks, message); break;
    case MESSAGE_TASK:
    case MESSAGE_BOUNCE:
        /* The grant took this rank off the master's lists. If it has announced a state since, it is on one again. */
        if (message.ticket == reduction->ticket)
            reduction->announced = STATE_BUSY;
        break;
    case MESSAGE_MOVED: info_move(&reduction->info, &message, tasks_view(tasks)); break;
    case MESSAGE_INVITE:
        /* The view has changed. What this rank has said since may have reached its submaster before the news did. */
        if (tasks->matchmakers.hierarchy.group)
            forget_master(reduction);
        break;
    case MESSAGE_FAULT:
        if (!reduction->fault) {
            reduction->fault = (Fault)message.count;
            reduction->failed_speculations = message.failed_speculations;
        }
        break;
    case MESSAGE_DISMISS:
        /* A task that is still running belongs to an attempt that failed. */
        reduction->dismissed = true;
        tasks_cancel(tasks);
        break;
    default: break;
    }
}
