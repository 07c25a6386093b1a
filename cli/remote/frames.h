/* Frames: what a client and the ranks that run its job say to each other, over a Unix socket.
 *
 * A frame is a head and then `length` bytes, in the host's own byte order, since both ends are one build of tram. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    /* From a client. Its first frame to a pool is one of the first three. */
    FRAME_JOB = 1, /* run the request that follows */
    FRAME_STATUS,  /* describe the pool */
    FRAME_STOP,    /* take no more jobs, and end after those that you have */
    FRAME_FILE,    /* a path follows, then the file's bytes unless reading gave the error `number` */
    FRAME_CANCEL,

    /* To a client. */
    FRAME_BEGIN,      /* the job starts, or starts again from its latest milestone, on at most `number` ranks */
    FRAME_READ,       /* I need the file whose path follows */
    FRAME_TEXT,       /* a part of the transcript */
    FRAME_DIAGNOSTIC, /* as in a packet */
    FRAME_EVENT,      /* likewise */
    FRAME_MILESTONE,  /* all before this Milestone has been sent */
    FRAME_STATISTICS, /* what the rank `number` did */
    FRAME_BEAT,       /* I am still here */
    FRAME_END,        /* the job is over, and `number` is whether every command ran */
    FRAME_WARNING,    /* a sentence for the user */
    FRAME_REFUSAL,    /* a sentence that says why the job cannot be run; `number` is the exit status */
    FRAME_REPORT,     /* the JSON that answers a STATUS */
    FRAME_SAVE,       /* write the file whose path and then bytes follow, or fail the job */
} FrameKind;

/* The most bytes that may follow the head of a JOB and of a FILE. */
enum { JOB_FRAME_MOST = 4 << 20, FILE_FRAME_MOST = 1 << 30 };

typedef struct {
    uint32_t kind, number;
    uint64_t length;
} FrameHead;

typedef struct {
    FrameHead head;
    const char *bytes; /* not aligned */
} Frame;

/* A queue of bytes that hold frames, of which the last may be incomplete. Zeroed, it is empty. */
typedef struct {
    char *bytes;
    size_t start, end, capacity;
} Frames;

static inline size_t frames_size(const Frames *frames)
{
    return frames->end - frames->start;
}

void frames_add(Frames *frames, FrameKind kind, uint32_t number, const void *bytes, size_t length);
/* For frames that are already encoded. */
void frames_append(Frames *frames, const void *bytes, size_t length);
/* False until the first frame's head has come. */
bool frames_peek(const Frames *frames, FrameHead *head);
/* False until all of the first frame has come. Its bytes are valid until the queue next grows. */
bool frames_take(Frames *frames, Frame *frame);
/* Empties the queue, which can be used again. */
void frames_clear(Frames *frames);

/* Each moves what it can in one call of the system, and returns false if the other end has gone. */
bool frames_receive(Frames *frames, int socket);
bool frames_send(Frames *frames, int socket);

/* Whether the process at the other end belongs to the same user as this one. */
bool socket_is_owners(int socket);
