/* Logs: files that are only ever added to, in chunks. Each member of a search has one for its states.
 *
 * A checkpoint names a log by a mark, and whatever was added after that is ignored. So a process may die at any time.
 *
 * Invariant: no file is open between two calls, so a fault leaks none. */
#pragma once
#include "tram/search/plain.h"

typedef struct {
    uint64_t attempt, member; /* these are in the file's name. No two runs of a search have the same attempt */
    uint64_t length, checksum;
} LogMark;

typedef VECTOR(LogMark) LogMarks;

LogMarks log_marks_read(const uint8_t **cursor, size_t count);

/* In bytes. A greater length can only be damage. */
enum { LOG_CHUNK_MOST = 1 << 30 };

/* A log that is written starts with no length, and so does one that is read. */
typedef struct {
    const char *stem; /* the start of the path of each file of a checkpoint */
    LogMark mark;     /* of the chunks so far */
    int error;        /* the first `errno`. Nothing is done after that */
} Log;

void log_add(Log *log, const Bytes *chunk);
/* Returns once the chunks so far are on the disk. */
void log_sync(Log *log);

/* False at `end`, or if the next chunk cannot be read. Any number can be read from the chunk's last byte. */
bool log_next(Log *log, LogMark end, Bytes *chunk);
/* Whether a log has just the bytes that it had when it was marked. */
bool log_is_intact(const char *stem, LogMark mark);
const char *log_path(const char *stem, LogMark mark);
