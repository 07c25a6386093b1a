/* The server's loop, and the host that its engine sees. */
#include "cli/serve/server.h"

#include "cli/json_text.h"
#include "cli/memory.h"
#include "cli/terminal.h"
#include "worker/farm.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* While a request runs, the input is searched this often for a `cancel`. A small request is over before that. */
enum { POLLS_PER_LOOK = 32 };

static void write_transcript(void *context, const char *text, size_t length)
{
    Server *server = context;
    if (server->exchange.transcript && charge_text(server, length))
        fwrite(text, 1, length, server->exchange.transcript);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    Server *server = context;
    Exchange *exchange = &server->exchange;
    json_t *object =
        json_pack("{ssso}", "severity", severity_name(diagnostic->severity), "message", json_text(diagnostic->message));
    if (diagnostic->line)
        json_object_update_new(object,
                               json_pack("{sosIsI}", "file", json_text(diagnostic->file), "line",
                                         (json_int_t)diagnostic->line, "column", (json_int_t)diagnostic->column));
    if (!exchange->diagnostics)
        exchange->diagnostics = json_array();
    json_array_append_new(exchange->diagnostics, object);
    if (diagnostic->severity == TRAM_ERROR)
        refuse(server, (int)diagnostic->status, "%s", diagnostic->message);
}

static bool is_below(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

/* A file outside the root is as absent as one that does not exist, so a client learns nothing of it. */
static char *read_below(const char *root, const char *path, size_t *length)
{
    char *joined = formatted("%s/%s", path[0] == '/' ? "" : root, path), *bytes = NULL;
    char *real = realpath(joined, NULL);
    struct stat status;
    int cause = ENOENT;
    if (real && is_below(real, root) && stat(real, &status) == 0 && S_ISREG(status.st_mode)) {
        bytes = tram_read_file(NULL, real, length);
        cause = errno;
    }
    free(joined);
    free(real);
    errno = cause;
    return bytes;
}

static char *read_file(void *context, const char *path, size_t *length)
{
    Server *server = context;
    const json_t *given = json_object_get(server->exchange.files, path);
    if (given) {
        char *text = json_to_text(given);
        *length = strlen(text);
        return text;
    }
    errno = ENOENT;
    char *bytes = server->settings->root ? read_below(server->settings->root, path, length) : NULL;
    /* The other ranks get the file with the request. JSON cannot carry one in a legacy encoding. */
    if (bytes && transport_world(server->transport).size > 1)
        server->diverged |= memchr(bytes, 0, *length) ||
                            json_object_set_new(server->exchange.files, path, json_stringn(bytes, *length)) != 0;
    return bytes;
}

static bool poll_input(void *context)
{
    Server *server = context;
    if (++server->exchange.polls % POLLS_PER_LOOK == 0)
        inbox_fill(&server->inbox, false);
    return inbox_cancels(&server->inbox, server->exchange.id) || is_result_too_large(server);
}

static void answer_all(void *context)
{
    Server *server = context;
    while (!ferror(server->output)) {
        Line *line = inbox_take(&server->inbox);
        if (line) {
            answer_line(server, line);
            line_free(line);
            fflush(server->output);
        } else if (server->inbox.ended) {
            return;
        } else {
            inbox_fill(&server->inbox, true);
        }
    }
}

static void help_front(void *context)
{
    Server *server = context;
    farm_serve(server->transport, (FarmHandler){server, run_item});
}

bool serve(Transport *transport, const ServeSettings *settings, int input, FILE *output)
{
    assert(settings->host.memory_limit);
    bool front = transport_is_front(transport);
    Server server = {settings, transport, {.descriptor = input, .ended = !front}, .output = output};
    TramHost host = settings->host;
    host.context = &server;
    host.write = write_transcript;
    host.diagnose = diagnose;
    host.read = read_file;
    host.save = NULL;
    host.poll = poll_input;
    server.tram = tram_new(&host);
    if (!server.tram)
        return false;

    inbox_open(&server.inbox);
    if (front) {
        tram_within(server.tram, answer_all, &server);
        farm_stop(transport);
    } else {
        tram_within(server.tram, help_front, &server);
    }
    inbox_close(&server.inbox);
    names_free(server.passages);
    names_free(server.cursors);
    definitions_free(&server);
    free(server.recent.name);
    free(server.held);
    tram_free(server.tram);
    return true;
}
