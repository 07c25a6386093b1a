/* Starts the server's jobs, and tells the editor how they ended. */
#include "cli/json_text.h"
#include "cli/lsp/server.h"
#include "cli/memory.h"
#include "cli/unicode.h"

#include <stdlib.h>
#include <string.h>

enum { MESSAGE_ERROR = 1, MESSAGE_WARNING, MESSAGE_INFORMATION, MESSAGE_LOG };
enum { MESSAGE_BYTES_MOST = 1000 };
/* Each command has the budget to itself. This many of them bound a whole check. */
enum { BUDGETS_A_QUESTION = 3 };

Job *server_free_job(Server *server)
{
    for (Job *job = server->jobs; job < server->jobs + JOBS_MOST; job++)
        if (!job->child.process)
            return job;
    return NULL;
}

static void show(const char *method, int type, json_t *text)
{
    wire_notify(method, json_pack("{si so}", "type", type, "message", text));
}

static void publish(Document *document, json_t *diagnostics)
{
    wire_notify("textDocument/publishDiagnostics", json_pack("{ss sI so}", "uri", document->uri, "version",
                                                             document->version, "diagnostics", diagnostics));
}

/* A check that failed must not leave the text looking right. */
static void report_failure(const Job *job, const char *reason)
{
    if (job->id)
        wire_refuse(job->id, ERROR_REQUEST_FAILED, reason);
    else
        publish(job->document,
                json_pack("[o]", diagnostic_entry(document_range(job->document, 0, 0), TRAM_ERROR, reason)));
}

void server_start(Server *server, Job *slot, Job job, const json_t *parameters)
{
    Question question = {&server->workspace, job.document, parameters, .offset = job.offset};
    double seconds = job.answer == answer_run ? 0 : BUDGETS_A_QUESTION * server->workspace.host.budget.seconds;
    if (!child_start(&job.child, job.answer, question, seconds)) {
        report_failure(&job, "tram cannot start a process");
        return;
    }
    json_incref(job.id);
    *slot = job;
}

void server_abandon(Job *job)
{
    if (job->child.process)
        json_decref(child_end(&job->child));
    json_decref(job->id);
    *job = (Job){0};
}

/* The end of a long transcript, where its last result or its error is. */
static json_t *last_part(const json_t *transcript)
{
    const char *start = json_string_value(transcript), *end = start + json_string_length(transcript);
    end -= end > start && end[-1] == '\n';
    const char *part = end - start > MESSAGE_BYTES_MOST ? end - MESSAGE_BYTES_MOST : start;
    while (continues_character(*part))
        part++;
    return json_pack("s+%", part > start ? "..." : "", part, (size_t)(end - part));
}

static void show_run(Server *server, const Job *job, json_t *outcome)
{
    json_t *transcript = json_object_get(outcome, "transcript");
    if (json_string_length(transcript) > MESSAGE_BYTES_MOST)
        show("window/logMessage", MESSAGE_LOG, json_incref(transcript));
    show("window/showMessage", json_is_true(json_object_get(outcome, "failed")) ? MESSAGE_ERROR : MESSAGE_INFORMATION,
         last_part(transcript));
    if (!job->document)
        return;
    char *key = formatted("%zu", job->offset);
    json_object_set(job->document->results, key, json_object_get(outcome, "title"));
    free(key);
    if (server->refreshes_lenses)
        wire_send(json_pack("{sI ss}", "id", ++server->requests, "method", "workspace/codeLens/refresh"));
}

void server_finish(Server *server, Job *job)
{
    json_t *outcome = child_end(&job->child), *answer = json_object_get(outcome, "answer");
    if (json_object_get(outcome, "warning"))
        show("window/showMessage", MESSAGE_WARNING, json_incref(json_object_get(outcome, "warning")));
    if (answer && job->answer == answer_run)
        show_run(server, job, answer);

    if (!answer) {
        report_failure(job, json_string_value(json_object_get(outcome, "failed")));
    } else if (job->id) {
        wire_respond(job->id, json_incref(answer));
    } else {
        json_decref(job->document->reads);
        job->document->reads = json_incref(json_object_get(answer, "reads"));
        publish(job->document, json_incref(json_object_get(answer, "diagnostics")));
    }
    json_decref(outcome);
    server_abandon(job);
}

/* What the check under way reads is not known yet, so it starts again too. */
void server_outdate(Server *server, const char *path)
{
    for (Document *document = server->workspace.documents; document; document = document->next) {
        bool depends = strcmp(document->path, path) == 0 || json_object_get(document->reads, path);
        document->needs_check |= depends || document == server->check.document;
        if (!depends)
            continue;
        json_object_clear(document->results);
        for (Job *job = server->jobs; job < server->jobs + JOBS_MOST; job++)
            job->document = job->document == document ? NULL : job->document;
    }
    server_abandon(&server->check);
}

void server_check(Server *server)
{
    for (Document *document = server->workspace.documents; document; document = document->next) {
        if (server->check.child.process || !document->needs_check)
            continue;
        document->needs_check = false;
        server_start(server, &server->check, (Job){.answer = answer_diagnostics, .document = document}, NULL);
    }
}
