#include "cli/remote/client.h"

#include "cli/ending.h"
#include "cli/memory.h"
#include "worker/event.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A job that loses its ranks more often than this, and finishes nothing in between, is likely to be the cause. */
enum { SETBACKS_MOST = 3 };

void client_connect(Client *client, int socket)
{
    client->socket = socket;
}

void client_disconnect(Client *client)
{
    close(client->socket);
    frames_clear(&client->input);
    frames_clear(&client->output);
}

bool client_forgives(Client *client)
{
    return ++client->setbacks <= SETBACKS_MOST;
}

static void say(const Client *client, TramSeverity severity, const char *message)
{
    const TramHost *host = &client->options->host;
    host->diagnose(host->context, &(TramDiagnostic){severity, .message = message});
}

void client_fail(Client *client, int status, const char *format, ...)
{
    char *message;
    va_list values;
    va_start(values, format);
    say(client, TRAM_ERROR, need(vasprintf(&message, format, values) < 0 ? NULL : message));
    va_end(values);
    free(message);
    client->ended = true;
    client->outcome.status = status;
}

Outcome client_close(Client *client)
{
    frames_clear(&client->files);
    replay_clear(&client->replay);
    return client->outcome;
}

/* Files. */

static bool find_file(const Client *client, const char *path, Frame *file)
{
    for (Frames files = client->files; frames_take(&files, file);)
        if (strcmp(file->bytes, path) == 0)
            return true;
    return false;
}

static void load_file(Client *client, const char *path)
{
    const TramHost *host = &client->options->host;
    size_t path_size = strlen(path) + 1, length = 0;
    char *bytes = host->read(host->context, path, &length);
    int cause = !bytes ? errno : path_size + length > FILE_FRAME_MOST ? EFBIG : 0;
    length = cause ? 0 : length;
    frames_append(&client->files, &(FrameHead){FRAME_FILE, (uint32_t)cause, path_size + length}, sizeof(FrameHead));
    frames_append(&client->files, path, path_size);
    frames_append(&client->files, bytes, length);
    free(bytes);
}

static void send_file(Client *client, const char *path)
{
    Frame file;
    while (!find_file(client, path, &file))
        load_file(client, path);
    frames_add(&client->output, FRAME_FILE, file.head.number, file.bytes, file.head.length);
}

static void write_file(Client *client, Frame frame)
{
    const TramHost *host = &client->options->host;
    size_t path_size = strlen(frame.bytes) + 1;
    const char *refusal =
        host->save(host->context, frame.bytes, frame.bytes + path_size, frame.head.length - path_size);
    if (refusal)
        client_fail(client, EXIT_FAILURE, "cannot write '%s': %s", frame.bytes, refusal);
}

/* Output. */

static Packet *packet_of(Frame frame)
{
    return packet_new((Message){.from = (RankId)frame.head.number}, frame.bytes, frame.head.length);
}

static void show_text(Client *client, Frame frame)
{
    const TramHost *host = &client->options->host;
    size_t old = replay_text(&client->replay, frame.bytes, frame.head.length);
    host->write(host->context, frame.bytes + old, frame.head.length - old);
}

static void show_diagnostic(Client *client, Frame frame)
{
    const TramHost *host = &client->options->host;
    Packet *packet = packet_of(frame);
    TramDiagnostic diagnostic = diagnostic_in(packet);
    /* A warning with no place is about the ranks, as when one is lost, and is news each time. */
    bool about_ranks = !diagnostic.file && diagnostic.severity == TRAM_WARNING;
    if (about_ranks || replay_diagnostic(&client->replay, frame.bytes, frame.head.length))
        host->diagnose(host->context, &diagnostic);
    free(packet);
}

static void show_event(Client *client, Frame frame)
{
    const TramHost *host = &client->options->host;
    Packet *packet = packet_of(frame);
    TramEvent event = event_in(packet);
    if (event_is_urgent(event.kind) || replay_event(&client->replay, event.kind))
        host->observe(host->context, &event);
    free(packet);
}

static void obey(Client *client, Frame frame)
{
    switch (frame.head.kind) {
    case FRAME_BEGIN:
        replay_rewind(&client->replay);
        progress_count_ranks(frame.head.number);
        break;
    case FRAME_READ: send_file(client, frame.bytes); break;
    case FRAME_SAVE: write_file(client, frame); break;
    case FRAME_TEXT: show_text(client, frame); break;
    case FRAME_DIAGNOSTIC: show_diagnostic(client, frame); break;
    case FRAME_EVENT: show_event(client, frame); break;
    case FRAME_MILESTONE:
        memcpy(&client->reached, frame.bytes, sizeof client->reached);
        replay_clear(&client->replay);
        client->setbacks = 0;
        break;
    case FRAME_STATISTICS: queue_push(&client->outcome.statistics, packet_of(frame)); break;
    case FRAME_END:
        client->lingers = client->options->reports.statistics;
        client->ended = true;
        client->outcome.status = ending_status_of(frame.head.number ? TRAM_OK : terminal_failure());
        break;
    case FRAME_WARNING: say(client, TRAM_WARNING, frame.bytes); break;
    case FRAME_REFUSAL: client_fail(client, (int)frame.head.number, "%s", frame.bytes); break;
    default: break;
    }
}

Heard client_listen(Client *client)
{
    /* If the other end has gone, what it said last is still to be read. */
    if (!frames_send(&client->output, client->socket))
        frames_clear(&client->output);
    struct pollfd socket = {client->socket, .events = frames_size(&client->output) ? POLLIN | POLLOUT : POLLIN};
    if (poll(&socket, 1, TICK) <= 0)
        return HEARD_NOTHING;
    if (!frames_receive(&client->input, client->socket))
        return HEARD_CLOSE;
    for (Frame frame; frames_take(&client->input, &frame);)
        if (!client->ended || frame.head.kind == FRAME_STATISTICS)
            obey(client, frame);
    terminal_flush();
    return HEARD_SOMETHING;
}
