#include "cli/remote/proxy.h"

#include "worker/event.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SIZE = 1 << 16 };

static void flush(void *context)
{
    Proxy *proxy = context;
    if (frames_size(&proxy->output))
        proxy->send(proxy);
}

static void add(Proxy *proxy, FrameKind kind, uint32_t number, const void *bytes, size_t length)
{
    frames_add(&proxy->output, kind, number, bytes, length);
    if (frames_size(&proxy->output) >= BATCH_SIZE)
        flush(proxy);
}

static void add_packet(Proxy *proxy, FrameKind kind, Packet *packet)
{
    add(proxy, kind, (uint32_t)packet->message.from, packet_bytes(packet), packet->length);
    free(packet);
}

static void write_text(void *context, const char *text, size_t length)
{
    add(context, FRAME_TEXT, 0, text, length);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    add_packet(context, FRAME_DIAGNOSTIC, diagnostic_packet(0, diagnostic));
    flush(context);
}

static void observe(void *context, const TramEvent *event)
{
    add_packet(context, FRAME_EVENT, event_packet(0, event));
    if (event->kind == TRAM_EVENT_PULSE)
        flush(context);
}

static void reach(void *context, Milestone milestone)
{
    Proxy *proxy = context;
    proxy->reached = milestone;
    add(proxy, FRAME_MILESTONE, 0, &milestone, sizeof milestone);
}

/* Any other file was asked for by a front rank that has since been lost. */
static bool await_file(Proxy *proxy, const char *path, size_t path_size, Frame *file)
{
    do {
        while (frames_take(&proxy->input, file))
            if (file->head.length >= path_size && memcmp(file->bytes, path, path_size) == 0)
                return true;
    } while (proxy->receive(proxy));
    return false;
}

static char *read_file(void *context, const char *path, size_t *length)
{
    Proxy *proxy = context;
    size_t path_size = strlen(path) + 1;
    frames_add(&proxy->output, FRAME_READ, 0, path, path_size);
    proxy->reading = true;
    flush(proxy);
    proxy->reading = false;

    Frame file;
    int cause = await_file(proxy, path, path_size, &file) ? (int)file.head.number : EINTR;
    char *bytes = NULL;
    if (!cause) {
        *length = file.head.length - path_size;
        bytes = malloc(*length + 1);
        cause = ENOMEM;
    }
    if (bytes)
        memcpy(bytes, file.bytes + path_size, *length);
    frames_clear(&proxy->input);
    errno = cause;
    return bytes;
}

/* The file is the client's, and so is any error. */
static const char *save_file(void *context, const char *path, const char *bytes, size_t length)
{
    Proxy *proxy = context;
    size_t path_size = strlen(path) + 1;
    frames_append(&proxy->output, &(FrameHead){FRAME_SAVE, .length = path_size + length}, sizeof(FrameHead));
    frames_append(&proxy->output, path, path_size);
    frames_append(&proxy->output, bytes, length);
    flush(proxy);
    return NULL;
}

void proxy_attach(Proxy *proxy, Options *options)
{
    TramHost *host = &options->host;
    host->context = proxy;
    host->write = write_text;
    host->flush = flush;
    host->diagnose = diagnose;
    host->read = read_file;
    host->save = save_file;
    host->observe = observe;
    options->job.reached = reach;
    options->job.timeline = options->timeline_path;
    proxy->reached = options->job.start;
}

void proxy_add_statistics(Proxy *proxy, Packet *row)
{
    add_packet(proxy, FRAME_STATISTICS, row);
}

void proxy_close(Proxy *proxy)
{
    flush(proxy);
    frames_clear(&proxy->output);
    frames_clear(&proxy->input);
}
