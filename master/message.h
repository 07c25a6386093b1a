/* The protocol: everything that one rank can say to another.
 *
 * Invariant: messages between two ranks arrive in the order they were sent;
 * nothing is assumed about any other order. No message holds a pointer. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef int32_t RankId;

/* The front rank alone reads files and prints. */
enum { RANK_NONE = -1, RANK_FRONT = 0 };

typedef enum {
    /* From a worker to its master. */
    MESSAGE_IDLE,    /* I have no task */
    MESSAGE_WAITING, /* my task waits for a fork that left */
    MESSAGE_RESUMED, /* I am busy again */
    MESSAGE_OFFER,   /* I have a fork to give; the offer stands until it is granted */
    MESSAGE_ASK,     /* I have just made a fork; who takes it, if anyone? I wait for the GRANT */

    /* Between the submasters and the leader of a reduction. */
    MESSAGE_SHORTAGE, /* my group has `ticket` takers and no offers */
    MESSAGE_SURPLUS,  /* it has offers and no takers */
    MESSAGE_SHARE,    /* pass at most `ticket` offers to the submaster `rank` */
    MESSAGE_PASS,     /* take over the offer of `rank`, unless that is RANK_NONE; `count` more follow */

    /* From a worker to the leader. */
    MESSAGE_FAULT,   /* a task ended in the fault `count`, with `failed_speculations` */
    MESSAGE_PRESENT, /* the view has changed, and I am still in this reduction; dismiss me if it is over */

    /* From the master to a donor. */
    MESSAGE_GRANT, /* send a fork to `rank`; RANK_NONE refuses an ASK */

    /* From worker to worker. */
    MESSAGE_TASK,   /* reduce the term that follows, for `fork_id` in the INFO table of `rank` */
    MESSAGE_BOUNCE, /* you were to take my fork, but I have none left; tell the master again */
    MESSAGE_MOVED,  /* I have passed your fork `fork_id` on to another */
    MESSAGE_RESULT, /* the term that follows answers `fork_id`, and took `count` rewrites */

    /* From the leader of a reduction, `rank`, to everyone. */
    MESSAGE_INVITE,  /* this reduction has forks, and its plan has `failed_speculations` */
    MESSAGE_DISMISS, /* it is over */

    /* About the exchange of a reduction. `ticket` numbers the meeting: see worker/exchange.h. */
    MESSAGE_VOLUNTEER, /* I have reached the reduction, and am in no meeting */
    MESSAGE_ROSTER,    /* the ranks that follow are the members, and run the driver `count` */
    MESSAGE_PARCEL,    /* what follows is from the driver of member `count` */
    MESSAGE_TAKEN,     /* my driver has taken `count` more bytes of yours */
    MESSAGE_ADJOURN,   /* the meeting is over */
    MESSAGE_ADJOURNED, /* I made `count` rewrites in it */

    /* To the front rank. */
    MESSAGE_READ,       /* I need the file whose path follows */
    MESSAGE_CLAIM,      /* I can take `count` spans, from this section on */
    MESSAGE_SUSPECT,    /* I begin a span that a rank has died in; the diagnostic that follows has its place */
    MESSAGE_TEXT,       /* what follows belongs to the transcript of a section */
    MESSAGE_DIAGNOSTIC, /* so does this */
    MESSAGE_EVENT,      /* and this, unless it is urgent */
    MESSAGE_SEARCHED,   /* at this point of the section I made a search */
    MESSAGE_PATH,       /* at this point comes the answer to `show path` number `count` */
    MESSAGE_DONE,       /* the section is complete */
    MESSAGE_FAILED,     /* the section ended in an error */
    MESSAGE_OUTCOME,    /* what follows is what the section has worked out, for a later one to use */
    MESSAGE_REPLY,      /* the text that follows answers item number `count` */

    /* From the front rank. */
    MESSAGE_COMMON_ITEM, /* run the text that follows */
    MESSAGE_ITEM,        /* run it, and reply under the number `count` */
    MESSAGE_FILE,        /* a path follows, then the file's bytes unless reading gave the error `count` */
    MESSAGE_SPANS,   /* take `count` spans, from this section on; with 0, ask no more in this pass; `ticket` ranks have
                        died in the first */
    MESSAGE_VACANCY, /* some spans have to be run again */
    MESSAGE_STOP,    /* the job is over */

    /* In a pool. Between its ranks: */
    MESSAGE_ENVELOPE, /* a packet of a group's */
    MESSAGE_BILL,     /* to a group's front, in an envelope: send `rank` a CREDIT of `count` */
    /* From its coordinator. STOP ends the pool. */
    MESSAGE_JOIN, /* serve the group `count`, whose front is `rank`, from the milestone in `position`; its view and job
                     follow */
    MESSAGE_CANCEL, /* cancel the job */
    MESSAGE_INPUT,  /* what follows is from the job's client */
    MESSAGE_CREDIT, /* `count` more bytes have been taken; a front sends it too */
    /* To its coordinator. */
    MESSAGE_OUTPUT, /* what follows is for the client, up to the milestone in `position`; it asks for `count` files */
    MESSAGE_LOAD,   /* my Load is `count` */
    MESSAGE_FREE,   /* I have left my group; what follows is for its client */

    /* The transport's own. Of these it delivers only the first. */
    MESSAGE_VIEW,    /* the view that follows has just been installed */
    MESSAGE_SILENT,  /* from the failure detector: `rank` has not been heard for too long */
    MESSAGE_PART,    /* to the front rank, in a call that every member makes */
    MESSAGE_VERDICT, /* its answer, `count` */

    MESSAGE_KIND_COUNT
} MessageKind;

/* Whether a message of this kind is for a master or a submaster, in its work of pairing donors with takers. */
static inline bool message_is_for_matchmaker(MessageKind kind)
{
    switch (kind) {
    case MESSAGE_IDLE:
    case MESSAGE_WAITING:
    case MESSAGE_RESUMED:
    case MESSAGE_OFFER:
    case MESSAGE_ASK:
    case MESSAGE_SHORTAGE:
    case MESSAGE_SURPLUS:
    case MESSAGE_SHARE:
    case MESSAGE_PASS: return true;
    default: return false;
    }
}

static inline bool message_is_for_exchange(MessageKind kind)
{
    return MESSAGE_VOLUNTEER <= kind && kind <= MESSAGE_ADJOURNED;
}

/* A place in the run, the same on every rank. Odd sections are spans, which
 * one rank runs; even ones are the text between spans, which all ranks run. */
typedef struct {
    uint32_t section;
    uint32_t reduction; /* within the section, from 1 */
    uint32_t attempt;   /* a reduction may begin again under another plan */
    uint32_t view;      /* in which the attempt began, since after a loss another rank may begin the same reduction */
} Position;

/* By their order in the text. The attempt does not count. */
static inline int position_compare(Position left, Position right)
{
    if (left.section != right.section)
        return left.section < right.section ? -1 : 1;
    return (left.reduction > right.reduction) - (left.reduction < right.reduction);
}

static inline bool position_equal(Position left, Position right)
{
    return position_compare(left, right) == 0 && left.attempt == right.attempt && left.view == right.view;
}

typedef struct {
    MessageKind kind;
    RankId from;
    uint32_t view; /* the number of the sender's */
    Position position;
    RankId rank;
    uint32_t fork_id;
    uint32_t failed_speculations;
    /* If not 0, a TEXT, DIAGNOSTIC, DONE or FAILED belongs to no section, but to the sender's answer to the `show path`
     * of this number. */
    uint32_t path;
    /* Numbers a worker's IDLE, WAITING and RESUMED messages. A GRANT, TASK or BOUNCE has the number that the master
     * acted on. If that is the taker's latest, the taker knows that it is on none of the master's lists any more. */
    uint64_t ticket;
    uint64_t count;
    uint64_t serial; /* goes with a `fork_id`, which may have been given to another fork since the first was lost */
} Message;
