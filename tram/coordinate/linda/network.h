/* A run on several ranks: the notes that they send one another, and what each keeps for that.
 *
 * No rank is a server. Each is a state machine that takes notes and posts others, and never waits for a reply: only a
 * process does. So the notes of different ranks may arrive in any order. */
#pragma once
#include "tram/coordinate/linda/run.h"

/* After each is what it carries. */
typedef enum {
    /* These may give a rank work, so the end of a run is found by counting them. */
    NOTE_REQUEST, /* take this action: `ticket`, `process`, the action */
    NOTE_ANSWER,  /* to a request or a fork: `ticket`, the answer */
    NOTE_SHARD,   /* own this shard: `shard`, its contents */
    NOTE_GIFT,    /* run these processes: `district`, a list of them */
    NOTE_FORK,    /* reduce this term: `ticket`, `process`, the term */
    NOTE_END,     /* to the leader, as for run_conclude: `ending`, the term */
    NOTE_LAST_COUNTED = NOTE_END,

    NOTE_OWNER,  /* that shard has moved: `shard` */
    NOTE_HUNGER, /* the sender has no work */
    NOTE_WAVE,   /* from the leader: send your counts once you have no work */
    NOTE_COUNTS, /* `counts` */
    NOTE_FULL,   /* to the leader: the memory has run out; `largest` */
    NOTE_CLOSE,  /* from the leader: send your totals, and first all your shards if `recalls` */
    NOTE_TOTALS  /* the tallies and the spells, as bytes */
} NoteKind;

typedef struct {
    uint64_t sent, received;
} Counts;

typedef struct {
    NoteKind kind;
    Member homes; /* the sender's */
    union {
        struct {
            Ticket ticket;
            uint64_t process;
        };
        struct {
            uint32_t partition, number, moves;
            Member owner;
        } shard;
        Member district;
        Ending ending;
        Counts counts;
        Largest largest;
        bool recalls;
    };
    uint64_t length; /* of the bytes that follow */
} Note;

typedef struct {
    Text outbox;
    bool is_asked; /* for work, by this rank, and has given none since */
} Correspondent;

typedef VECTOR(Member) Members;

typedef struct Network {
    Exchange *exchange;
    /* The members among which shards are hashed: those that were there at the start. 0 until the first note tells. */
    Member homes;
    VECTOR(Correspondent) correspondents; /* by member */
    Members unsent;                       /* those whose outbox is not empty */
    uint64_t parcels;                     /* that have come */
    uint64_t next_poll, next_muster;      /* in steps */

    TupleShard **replicas; /* by partition: the tuples that this rank has read on others, and that nothing can remove */
    Processes absent;      /* by ticket: those that await an answer from another rank */
    VECTOR(uint32_t) free_tickets;

    Members hungry;  /* those that have asked this rank for work, and have been given none since */
    Member district; /* the ranks, from this one on, that have yet to get their share of its processes */

    /* See ending.c. */
    Counts counts;
    bool owes_counts, is_closing;
    Member unanswered; /* on the leader, as are the rest */
    bool wave_is_out, was_balanced;
    Counts wave;
    uint64_t last_sent;
    Tally *totals;
} Network;

/* In network.c. */

void network_open(LindaRun *run, Exchange *exchange);
Correspondent *correspondent(Network *network, Member member);
/* Each puts a note in an outbox. The term may be TERM_NONE. */
void post(LindaRun *run, Member to, Note note, Term term);
void post_bytes(LindaRun *run, Member to, Note note, const void *bytes, size_t length);
void network_flush(LindaRun *run);
/* Takes the notes that have come, and returns whether there were any. */
bool network_receive(LindaRun *run);
/* Sends all, and then looks for notes until one comes or the time is up. */
bool network_stays_silent(LindaRun *run, double seconds);
/* At each heartbeat of the machine. */
void network_beat(LindaRun *run);
/* When no process is ready. It returns once something has happened. */
void network_idle(LindaRun *run);

/* Several terms travel as one, so that what they share stays shared. A list is `stop`, or a node with the rest of the
 * list and then the terms of one item. */
typedef struct {
    Term first;
    Node *last;
} List;

void list_add(LindaRun *run, List *list, const Term *item, unsigned size);

static inline Term list_term(const LindaRun *run, List list)
{
    return list.first ? list.first : run->stop;
}

#define EACH_ITEM(item, list)                                                                                          \
    for (Term rest_ = (list), *item; term_is_node(rest_) && (item = term_node(rest_)->arguments + 1); rest_ = item[-1])

/* In placement.c. */

/* Where the shard lies until it first moves. */
Member placement_home(const LindaRun *run, const TupleShard *shard);
/* As shard_serve, wherever the shard is. */
Term placement_request(LindaRun *run, Term action, Process *process);
Ticket placement_ticket(LindaRun *run, Process *process);
/* The process of that ticket, which is then free. */
Process *placement_redeem(LindaRun *run, uint32_t number);
void placement_answer(LindaRun *run, Ticket ticket, Term answer);
void placement_move(LindaRun *run, TupleShard *shard, Member to);
void placement_take_request(LindaRun *run, Member from, const Note *note, Term action);
void placement_take_answer(LindaRun *run, const Note *note, Term answer);
void placement_take_shard(LindaRun *run, const Note *note, Term contents);
void placement_take_owner(LindaRun *run, const Note *note);

/* In sharing.c. */

void sharing_ask(LindaRun *run);
/* Gives the hungry ranks what this one can spare. */
void sharing_give(LindaRun *run);
void sharing_take_hunger(LindaRun *run, Member from);
void sharing_take_gift(LindaRun *run, Member from, const Note *note, Term list);
void sharing_take_fork(LindaRun *run, Member from, const Note *note, Term term);
/* The Scheduler's `join`. */
Term sharing_join(void *context, uint32_t fork_id);

/* In ending.c. */

/* When no process is ready. Returns whether something has happened, so that the caller must not sleep. */
bool ending_detect(LindaRun *run);
void ending_take_counts(LindaRun *run, const Note *note);
void ending_take_close(LindaRun *run, const Note *note);
void ending_take_totals(LindaRun *run, const void *bytes, size_t length);
/* On the leader: gathers what the reports need, and lets the others go. */
void ending_close(LindaRun *run, bool recalls_shards);
/* On another member. It allocates nothing. */
void ending_report_full(LindaRun *run);
void ending_take_full(LindaRun *run, const Note *note);
