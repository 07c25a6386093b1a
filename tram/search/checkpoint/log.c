#include "tram/search/checkpoint/log.h"

#include "tram/search/packing.h"
#include "tram/support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

LogMarks log_marks_read(const uint8_t **cursor, size_t count)
{
    LogMarks marks = {0};
    for (LogMark mark; marks.count < count;) {
        bytes_read(cursor, &mark, sizeof mark);
        PUSH_PLAIN(marks, mark);
    }
    return marks;
}

const char *log_path(const char *stem, LogMark mark)
{
    return format_string("%s.%016" PRIx64 ".%" PRIu64, stem, mark.attempt, mark.member);
}

static FILE *open_log(Log *log, const char *mode)
{
    FILE *file = log->error ? NULL : fopen(log_path(log->stem, log->mark), mode);
    if (!file && !log->error)
        log->error = errno;
    return file;
}

/* A file that ends too soon sets no `errno`. */
static void close_log(Log *log, FILE *file, bool succeeded)
{
    if (!succeeded)
        log->error = feof(file) ? EIO : errno;
    if (fclose(file) != 0 && !log->error)
        log->error = errno;
}

/* A chunk comes after its length. */
static void pass_chunk(Log *log, const Bytes *chunk)
{
    log->mark.length += sizeof(uint64_t) + chunk->count;
    log->mark.checksum = XXH3_64bits_withSeed(chunk->items, chunk->count, log->mark.checksum);
}

void log_add(Log *log, const Bytes *chunk)
{
    FILE *file = open_log(log, "ae");
    if (!file)
        return;
    bool written = fwrite(&(uint64_t){chunk->count}, sizeof(uint64_t), 1, file) == 1 &&
                   fwrite(chunk->items, 1, chunk->count, file) == chunk->count && fflush(file) == 0;
    /* The disk starts now, so that log_sync has little to wait for. This is only a hint. */
    if (written)
        sync_file_range(fileno(file), (off_t)log->mark.length, 0, SYNC_FILE_RANGE_WRITE);
    close_log(log, file, written);
    pass_chunk(log, chunk);
}

void log_sync(Log *log)
{
    FILE *file = open_log(log, "ae");
    if (file)
        close_log(log, file, fdatasync(fileno(file)) == 0);
}

static bool read_next(Log *log, size_t skipped, void *bytes, size_t length)
{
    FILE *file = open_log(log, "re");
    if (file)
        close_log(log, file,
                  fseeko(file, (off_t)(log->mark.length + skipped), SEEK_SET) == 0 &&
                      fread(bytes, 1, length, file) == length);
    return !log->error;
}

bool log_next(Log *log, LogMark end, Bytes *chunk)
{
    uint64_t length = 0;
    if (log->mark.length + sizeof length > end.length || !read_next(log, 0, &length, sizeof length) ||
        length > end.length - log->mark.length - sizeof length || length > LOG_CHUNK_MOST)
        return false;
    chunk->count = 0;
    RESERVE_PLAIN(*chunk, length + NUMBER_ROOM);
    chunk->count = length;
    if (!read_next(log, sizeof length, chunk->items, length))
        return false;
    pass_chunk(log, chunk);
    return true;
}

bool log_is_intact(const char *stem, LogMark mark)
{
    Log log = {stem, .mark = {mark.attempt, .member = mark.member}};
    for (Bytes chunk = {0}; log_next(&log, mark, &chunk);)
        check_limits(0);
    return log.mark.length == mark.length && log.mark.checksum == mark.checksum;
}
