/* The matchmakers that a rank holds: one for each open reduction that it leads or is a submaster in.
 *
 * A submaster serves whatever else it is doing, and passes INVITE and DISMISS on to its group.
 *
 * Invariant: a worker hears of a reduction only from its master, so a message
 * for a matchmaker that is not here is about a reduction that has closed. */
#pragma once
#include "master/matchmaker.h"
#include "worker/mailbox.h"

/* Set the first two, and zero the rest. */
typedef struct {
    Mailbox *mailbox;
    Hierarchy hierarchy;
    struct Held *held;
} Matchmakers;

/* From the leader: sends an INVITE or a DISMISS on its way to every other rank. */
void matchmakers_broadcast(Matchmakers *matchmakers, Message message);
/* Looks at an INVITE, a DISMISS, or a message of any kind up to MESSAGE_PASS. */
void matchmakers_receive(Matchmakers *matchmakers, const Message *message);
void matchmakers_clear(Matchmakers *matchmakers);
