#include "cli/ranks.h"

#include "cli/json_text.h"
#include "cli/memory.h"
#include "cli/report/report.h"

#include <err.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

Packet *ranks_row(const Transport *transport, const Statistics *own)
{
    size_t intervals_size = own->count * sizeof(Interval);
    Packet *row = packet_new((Message){.from = transport_world(transport).rank}, NULL, sizeof *own + intervals_size);
    memcpy(packet_bytes(row), own, sizeof *own);
    if (intervals_size)
        memcpy(packet_bytes(row) + sizeof *own, own->intervals, intervals_size);
    return row;
}

static Statistics statistics_in(const Packet *row)
{
    Statistics statistics;
    memcpy(&statistics, row->words, sizeof statistics);
    return statistics;
}

void ranks_show_statistics(PacketQueue rows)
{
    fprintf(stderr, "%4s %14s %7s %7s %12s %11s %9s %9s %9s\n", "rank", "rewrites", "spans", "tasks", "bytes sent",
            "collections", "busy s", "waiting s", "idle s");
    for (const Packet *packet = rows.first; packet; packet = packet->next) {
        RankId rank = packet->message.from;
        Statistics row = statistics_in(packet);
        fprintf(stderr, "%4d %14" PRIu64 " %7" PRIu64 " %7" PRIu64 " %12" PRIu64 " %11" PRIu64 " %9.4f %9.4f %9.4f\n",
                rank, row.rewrites, row.spans, row.tasks, row.bytes_sent, row.collections, row.seconds[STATE_BUSY],
                row.seconds[STATE_WAITING], row.seconds[STATE_IDLE]);
    }
}

/* The timeline, in Chrome's trace event format. A rank is a process there. */

static json_int_t microseconds(double seconds)
{
    return (json_int_t)(seconds * 1e6);
}

/* A long run has millions of events, so each is written as soon as it is made. Takes over the event. */
static void write_event(FILE *file, const char *separator, json_t *event)
{
    fputs(separator, file);
    json_dumpf(need(event), file, JSON_COMPACT);
    json_decref(event);
}

static void write_state(FILE *file, RankId rank, State state, double start, double end)
{
    static const char *const names[] = {[STATE_BUSY] = "busy", [STATE_WAITING] = "waiting", [STATE_IDLE] = "idle"};
    json_int_t duration = microseconds(end) - microseconds(start);
    if (duration > 0)
        write_event(file, ",\n",
                    json_pack("{ss ss ss si si sI sI}", "name", names[state], "cat", "state", "ph", "X", "pid", rank,
                              "tid", 0, "ts", microseconds(start), "dur", duration));
}

/* Tasks overlap without nesting, which only asynchronous events may. Each has a phase "b" and a phase "e". */
static json_t *work_event(RankId rank, const Interval *work, size_t id, const char *phase, double time)
{
    const char *name = work->kind == INTERVAL_TASK ? "task" : "span";
    return json_pack("{ss ss ss s{so} si si sI}", "name", name, "cat", name, "ph", phase, "id2", "local",
                     json_sprintf("%zu", id), "pid", rank, "tid", 0, "ts", microseconds(time));
}

static void write_work(FILE *file, RankId rank, const Interval *work, size_t id)
{
    json_t *begin = work_event(rank, work, id, "b", work->start);
    json_object_set_new(begin, "args",
                        work->kind == INTERVAL_TASK
                            ? json_pack("{si sI}", "from", work->donor, "rewrites", (json_int_t)work->rewrites)
                            : json_pack("{sI}", "number", (json_int_t)work->number));
    write_event(file, ",\n", begin);
    write_event(file, ",\n", work_event(rank, work, id, "e", work->end));
}

static void write_rank(FILE *file, const char *separator, const Packet *row)
{
    RankId rank = row->message.from;
    Statistics statistics = statistics_in(row);
    write_event(file, separator,
                json_pack("{ss ss si s{so}}", "name", "process_name", "ph", "M", "pid", rank, "args", "name",
                          json_sprintf("rank %d", rank)));
    double busy_since = 0;
    for (size_t i = 0; i < statistics.count; i++) {
        Interval interval;
        memcpy(&interval, (const char *)row->words + sizeof statistics + i * sizeof interval, sizeof interval);
        if (interval.kind != INTERVAL_WAIT) {
            write_work(file, rank, &interval, i);
            continue;
        }
        write_state(file, rank, STATE_BUSY, busy_since, interval.start);
        write_state(file, rank, interval.state, interval.start, interval.end);
        busy_since = interval.end;
    }
    const double *seconds = statistics.seconds;
    write_state(file, rank, STATE_BUSY, busy_since, seconds[STATE_BUSY] + seconds[STATE_WAITING] + seconds[STATE_IDLE]);
}

typedef struct {
    FILE *file;
    PacketQueue rows;
} Timeline;

/* Thread 0 shows the rank's own state, so a process is the thread after its number. */
static void write_spell(void *context, const ProcessSpell *spell)
{
    const Timeline *timeline = context;
    const Packet *row = timeline->rows.first;
    while (row && row->message.from != spell->rank)
        row = row->next;
    if (!row)
        return;
    double start = spell->start - statistics_in(row).origin;
    json_t *event = json_pack(
        "{so ss ss si sI sI sI s{sI}}", "name", json_text(spell->wait ? spell->wait : "work"), "cat", "process", "ph",
        "X", "pid", spell->rank, "tid", (json_int_t)spell->process + 1, "ts", microseconds(start), "dur",
        microseconds(start + spell->seconds) - microseconds(start), "args", "process", (json_int_t)spell->process);
    if (spell->place)
        json_object_set_new(json_object_get(event, "args"), "at", json_text(spell->place));
    write_event(timeline->file, ",\n", event);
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

bool ranks_write_timeline(PacketQueue rows, const char *path, FILE *file)
{
    fputs("{\"version\":1,\"traceEvents\":[", file);
    for (const Packet *row = rows.first; row; row = row->next)
        write_rank(file, row == rows.first ? "\n" : ",\n", row);
    processes_drain(write_spell, &(Timeline){file, rows});
    fputs("\n]}\n", file);
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) || refuse(path);
}
