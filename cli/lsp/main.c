/* The command line of `tram lsp`, and the loop that waits for the editor and for the children. */
#include "cli/ending.h"
#include "cli/lsp/lsp.h"
#include "cli/lsp/server.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_SECONDS 10
/* So many engines may be at work at once, in the memory that one command would have. */
enum { MEMORY_SHARERS = 4 };

static const Option lsp_options[] = {
    {"language", "NAME", option_language, offsetof(Workspace, host.language),
     "read a document in this language, unless its name or the editor tells"},
    LIMIT_OPTIONS(offsetof(Workspace, host)),
    {"stdio", NULL, NULL, 0, "accepted for the editors that pass it"},
    {0},
};

static const Usage lsp_usage = {
    .command = "tram lsp",
    .opening = "Usage: tram lsp [OPTION]... [FILE]...\n"
               "Serve an editor by the Language Server Protocol, on standard input and output.\n"
               "The FILEs are read before each document, as in 'tram check FILE... DOCUMENT'.\n",
    .options = lsp_options,
    .closing = "Only a lens reduces anything. The limits hold for each command, and the default timeout is 10 s.\n",
};

/* A request to shut down waits for the answers that are under way, and the messages after it wait too. */
static bool takes_messages(Server *server)
{
    return !server->exited && !server->shutdown && server_free_job(server);
}

static void shut_down_if_idle(Server *server)
{
    bool busy = server->check.child.process;
    for (size_t i = 0; i < JOBS_MOST; i++)
        busy |= server->jobs[i].child.process != 0;
    if (busy || !server->shutdown)
        return;
    wire_respond(server->shutdown, json_null());
    json_decref(server->shutdown);
    server->shutdown = NULL;
    server->shut_down = true;
}

/* Returns false when the editor's input has ended. */
static bool wait_for_news(Server *server, Inflow *input)
{
    struct pollfd sources[JOBS_MOST + 2] = {{takes_messages(server) ? STDIN_FILENO : -1, .events = POLLIN}};
    Job *jobs[JOBS_MOST + 2];
    for (size_t i = 1; i < LENGTH(sources); i++) {
        jobs[i] = i == 1 ? &server->check : &server->jobs[i - 2];
        sources[i] = (struct pollfd){jobs[i]->child.process ? jobs[i]->child.descriptor : -1, .events = POLLIN};
    }
    if (poll(sources, LENGTH(sources), -1) < 0)
        return errno == EINTR;
    for (size_t i = 1; i < LENGTH(sources); i++)
        if (sources[i].revents && !child_listen(&jobs[i]->child))
            server_finish(server, jobs[i]);
    return !sources[0].revents || inflow_read(input, STDIN_FILENO);
}

/* All the edits that have arrived are applied before a check starts. */
static void serve(Server *server)
{
    Inflow input = {0};
    while (!server->exited) {
        server_check(server);
        shut_down_if_idle(server);
        json_t *message = takes_messages(server) ? wire_take(&input) : NULL;
        if (!message && !wait_for_news(server, &input))
            break;
        for (; message; message = takes_messages(server) ? wire_take(&input) : NULL) {
            server_handle(server, message);
            json_decref(message);
        }
    }
    free(input.bytes);
}

static void close_server(Server *server)
{
    server_abandon(&server->check);
    for (size_t i = 0; i < JOBS_MOST; i++)
        server_abandon(&server->jobs[i]);
    for (Document *document; (document = server->workspace.documents);) {
        server->workspace.documents = document->next;
        document_free(document);
    }
    json_decref(server->workspace.folders);
    json_decref(server->shutdown);
}

int lsp_main(int count, char **arguments)
{
    Server server = {.workspace.host = {.budget.seconds = DEFAULT_SECONDS,
                                        .memory_limit = tram_default_memory_limit(MEMORY_SHARERS)}};
    int first;
    UsageOutcome outcome = usage_read(&lsp_usage, &server.workspace, count, arguments, &first);
    if (outcome != USAGE_RUN)
        return usage_status(outcome);
    for (int i = first; i < count; i++)
        if (access(arguments[i], R_OK))
            return usage_status(usage_refuse(&lsp_usage, "cannot read '%s': %s", arguments[i], strerror(errno)));

    server.workspace.earlier = arguments + first;
    server.workspace.earlier_count = (size_t)(count - first);
    server.workspace.folders = json_array();
    serve(&server);
    close_server(&server);
    return server.shut_down ? EXIT_SUCCESS : EXIT_FAILURE;
}
