/* The matchmakers that a rank holds: one for each shared reduction that it leads or is a submaster in.
 *
 * A submaster answers its group even while it works on something else. It passes INVITE and DISMISS on to its group.
 *
 * Invariant: a worker hears of a reduction only from its master, so a message
 * for a matchmaker that is not here is about a reduction that is over.
 * All are dropped when the view changes, and each leader then invites again. */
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
/* Acts on an INVITE, a DISMISS, or a message for a matchmaker, and ignores any other. */
void matchmakers_receive(Matchmakers *matchmakers, const Message *message);
void matchmakers_clear(Matchmakers *matchmakers);
