#include "cli/ranks.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void ranks_show_statistics(Transport *transport, const Statistics *own)
{
    if (transport_is_front(transport))
        fprintf(stderr, "%4s %14s %7s %7s %12s %11s %9s %9s %9s\n", "rank", "rewrites", "spans", "tasks", "bytes sent",
                "collections", "busy s", "waiting s", "idle s");
    PacketQueue all = transport_gather(transport, packet_new((Message){0}, own, sizeof *own));
    for (RankId rank = 0; all.first; rank++, free(queue_pop(&all))) {
        Statistics row;
        memcpy(&row, all.first->words, sizeof row);
        fprintf(stderr, "%4d %14" PRIu64 " %7" PRIu64 " %7" PRIu64 " %12" PRIu64 " %11" PRIu64 " %9.4f %9.4f %9.4f\n",
                rank, row.rewrites, row.spans, row.tasks, row.bytes_sent, row.collections, row.seconds[STATE_BUSY],
                row.seconds[STATE_WAITING], row.seconds[STATE_IDLE]);
    }
}

/* The timeline, in Chrome's trace event format. A rank is a process there. */

static uint64_t microseconds(double seconds)
{
    return (uint64_t)(seconds * 1e6);
}

static void write_state(FILE *file, RankId rank, State state, double start, double end)
{
    static const char *const names[] = {[STATE_BUSY] = "busy", [STATE_WAITING] = "waiting", [STATE_IDLE] = "idle"};
    if (microseconds(end) > microseconds(start))
        fprintf(file,
                ",\n{\"name\":\"%s\",\"cat\":\"state\",\"ph\":\"X\",\"pid\":%d,\"tid\":0,\"ts\":%" PRIu64
                ",\"dur\":%" PRIu64 "}",
                names[state], rank, microseconds(start), microseconds(end) - microseconds(start));
}

/* Tasks overlap without nesting, which only asynchronous events may. */
static void write_work(FILE *file, RankId rank, const Interval *work, size_t id)
{
    const char *name = work->kind == INTERVAL_TASK ? "task" : "span";
    for (int ending = 0; ending < 2; ending++) {
        fprintf(file,
                ",\n{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"%c\",\"id2\":{\"local\":\"%zu\"},\"pid\":%d,\"tid\":0,"
                "\"ts\":%" PRIu64,
                name, name, "be"[ending], id, rank, microseconds(ending ? work->end : work->start));
        if (ending)
            fputs("}", file);
        else if (work->kind == INTERVAL_TASK)
            fprintf(file, ",\"args\":{\"from\":%d,\"rewrites\":%" PRIu64 "}}", work->donor, work->rewrites);
        else
            fprintf(file, ",\"args\":{\"number\":%" PRIu32 "}}", work->number);
    }
}

static void write_rank(FILE *file, RankId rank, const Packet *packet)
{
    fprintf(file, "%s\n{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"args\":{\"name\":\"rank %d\"}}",
            rank == RANK_FRONT ? "" : ",", rank, rank);
    double busy_since = 0;
    for (size_t i = 0; i < packet->length / sizeof(Interval); i++) {
        Interval interval;
        memcpy(&interval, (const char *)packet->words + i * sizeof interval, sizeof interval);
        if (interval.kind != INTERVAL_WAIT) {
            write_work(file, rank, &interval, i);
            continue;
        }
        write_state(file, rank, STATE_BUSY, busy_since, interval.start);
        write_state(file, rank, interval.state, interval.start, interval.end);
        busy_since = interval.end;
    }
    write_state(file, rank, STATE_BUSY, busy_since, (double)packet->message.count * 1e-6);
}

static bool refuse(const char *path)
{
    warn("error: cannot write the timeline to '%s'", path);
    return false;
}

bool ranks_open_timeline(Transport *transport, const char *path, FILE **file)
{
    *file = transport_is_front(transport) ? fopen(path, "we") : NULL;
    return transport_agree(transport, *file || !transport_is_front(transport) || refuse(path));
}

bool ranks_write_timeline(Transport *transport, const Statistics *own, const char *path, FILE *file)
{
    const double *seconds = own->seconds;
    Message length = {.count = microseconds(seconds[STATE_BUSY] + seconds[STATE_WAITING] + seconds[STATE_IDLE])};
    PacketQueue all = transport_gather(transport, packet_new(length, own->intervals, own->count * sizeof(Interval)));
    if (!transport_is_front(transport))
        return true;

    fputs("{\"version\":1,\"traceEvents\":[", file);
    for (RankId rank = 0; all.first; rank++, free(queue_pop(&all)))
        write_rank(file, rank, all.first);
    fputs("\n]}\n", file);
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) || refuse(path);
}
