/* The protocol's methods. */
#include "cli/json_text.h"
#include "cli/lsp/server.h"
#include "tram/dialogue.h"

#include <stdlib.h>
#include <string.h>

enum { SYNC_INCREMENTAL = 2 };

/* The value at a path such as "textDocument.uri", or NULL. */
static json_t *field(const json_t *object, const char *path)
{
    size_t length = strcspn(path, ".");
    json_t *value = json_object_getn(object, path, length);
    return value && path[length] ? field(value, path + length + 1) : value;
}

/* Life. */

static void add_folder(Workspace *workspace, json_t *uri)
{
    if (json_is_string(uri))
        json_array_append(workspace->folders, uri);
}

static void initialize(Server *server, json_t *id, const json_t *parameters)
{
    Workspace *workspace = &server->workspace;
    const json_t *folders = field(parameters, "workspaceFolders"), *capabilities = field(parameters, "capabilities");
    for (size_t i = 0; i < json_array_size(folders); i++)
        add_folder(workspace, field(json_array_get(folders, i), "uri"));
    if (!json_array_size(folders))
        add_folder(workspace, field(parameters, "rootUri"));
    workspace->nests_symbols =
        json_is_true(field(capabilities, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"));
    server->refreshes_lenses = json_is_true(field(capabilities, "workspace.codeLens.refreshSupport"));
    server->initialized = true;

    json_t *offered = json_pack("{s{sb si sb} s{} s{} s{s[s]}}", "textDocumentSync", "openClose", true, "change",
                                SYNC_INCREMENTAL, "save", true, "completionProvider", "codeLensProvider",
                                "executeCommandProvider", "commands", RUN_COMMAND);
    const char *plain[] = {"hoverProvider", "definitionProvider", "referencesProvider", "documentSymbolProvider",
                           "codeActionProvider"};
    for (size_t i = 0; i < LENGTH(plain); i++)
        json_object_set_new(offered, plain[i], json_true());
    wire_respond(id, json_pack("{so s{ss ss}}", "capabilities", offered, "serverInfo", "name", "tram", "version",
                               tram_version()));
}

static void cancel(Server *server, const json_t *parameters)
{
    for (Job *job = server->jobs; job < server->jobs + JOBS_MOST; job++) {
        if (json_equal(job->id, field(parameters, "id"))) {
            wire_refuse(job->id, ERROR_CANCELLED, "this request was cancelled");
            server_abandon(job);
        }
    }
}

/* Documents. */

/* Takes the open document that the parameters name out of the list. NULL if there is none. */
static Document *take_document(Server *server, const json_t *parameters)
{
    const json_t *uri = field(parameters, "textDocument.uri");
    Document **link = &server->workspace.documents;
    while (*link && !json_spells(uri, (*link)->uri))
        link = &(*link)->next;
    Document *document = *link;
    if (document)
        *link = document->next;
    return document;
}

/* The first in the list is the first to be checked. */
static Document *put_first(Server *server, Document *document)
{
    if (document) {
        document->next = server->workspace.documents;
        server->workspace.documents = document;
    }
    return document;
}

/* The open document that the parameters name, which becomes the first. NULL if there is none. */
static Document *visit_document(Server *server, const json_t *parameters)
{
    return put_first(server, take_document(server, parameters));
}

static void did_close(Server *server, const json_t *parameters)
{
    Document *document = visit_document(server, parameters);
    if (!document)
        return;
    server_outdate(server, document->path);
    wire_notify("textDocument/publishDiagnostics", json_pack("{ss s[]}", "uri", document->uri, "diagnostics"));
    document_free(take_document(server, parameters));
}

static void did_open(Server *server, const json_t *parameters)
{
    const json_t *uri = field(parameters, "textDocument.uri"), *text = field(parameters, "textDocument.text");
    if (!json_is_string(uri) || !json_is_string(text))
        return;
    did_close(server, parameters);
    Document *document = document_new(json_string_value(uri), json_string_value(text), json_string_length(text));
    for (size_t i = 0; dialogue_language_at(i); i++)
        if (json_spells(field(parameters, "textDocument.languageId"), dialogue_language_at(i)))
            document->language = dialogue_language_at(i);
    document->version = json_integer_value(field(parameters, "textDocument.version"));
    document->results = json_object();
    server_outdate(server, put_first(server, document)->path);
}

static void did_change(Server *server, const json_t *parameters)
{
    Document *document = visit_document(server, parameters);
    if (!document)
        return;
    const json_t *changes = field(parameters, "contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++)
        document_change(document, json_array_get(changes, i));
    document->version = json_integer_value(field(parameters, "textDocument.version"));
    server_outdate(server, document->path);
}

/* A file that it reads may have been changed by another program. */
static void did_save(Server *server, const json_t *parameters)
{
    Document *document = visit_document(server, parameters);
    if (document)
        document->needs_check = true;
}

static void did_change_files(Server *server, const json_t *parameters)
{
    const json_t *changes = field(parameters, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const char *uri = json_string_value(field(json_array_get(changes, i), "uri"));
        char *path = uri ? path_of_uri(uri) : NULL;
        if (path)
            server_outdate(server, path);
        free(path);
    }
}

/* Questions. */

static void ask(Server *server, json_t *id, const json_t *parameters, Answerer *answer)
{
    Document *document = visit_document(server, parameters);
    const json_t *version = field(parameters, "textDocument.version");
    if (!document)
        wire_refuse(id, ERROR_INVALID_PARAMETERS, "this request names no document that is open");
    else if (answer == answer_run && json_integer_value(version) != document->version)
        wire_refuse(id, ERROR_REQUEST_FAILED, "the text has changed since this lens was made");
    else
        server_start(server, server_free_job(server),
                     (Job){.answer = answer,
                           .id = id,
                           .document = document,
                           .offset = document_offset(document, field(parameters, "position"))},
                     parameters);
}

static const struct {
    const char *method;
    Answerer *answer;
} questions[] = {
    {"textDocument/hover", answer_hover},
    {"textDocument/definition", answer_definition},
    {"textDocument/references", answer_references},
    {"textDocument/completion", answer_completion},
    {"textDocument/documentSymbol", answer_symbols},
    {"textDocument/codeLens", answer_lenses},
    {"textDocument/codeAction", answer_actions},
};

static const struct {
    const char *method;
    void (*act)(Server *server, const json_t *parameters);
} notifications[] = {
    {"textDocument/didOpen", did_open},
    {"textDocument/didChange", did_change},
    {"textDocument/didSave", did_save},
    {"textDocument/didClose", did_close},
    {"workspace/didChangeWatchedFiles", did_change_files},
    {"$/cancelRequest", cancel},
};

static void handle_request(Server *server, json_t *id, const json_t *method, const json_t *parameters)
{
    Answerer *answer = NULL;
    for (size_t i = 0; i < LENGTH(questions); i++)
        answer = json_spells(method, questions[i].method) ? questions[i].answer : answer;

    if (!server->initialized && json_spells(method, "initialize"))
        initialize(server, id, parameters);
    else if (!server->initialized)
        wire_refuse(id, ERROR_NOT_INITIALIZED, "the first request must be 'initialize'");
    else if (server->shut_down || json_spells(method, "initialize"))
        wire_refuse(id, ERROR_INVALID_REQUEST, server->shut_down ? "the server is shut down" : "this came already");
    else if (json_spells(method, "shutdown"))
        server->shutdown = json_incref(id);
    else if (answer)
        ask(server, id, parameters, answer);
    else if (!json_spells(method, "workspace/executeCommand"))
        wire_refuse(id, ERROR_NO_METHOD, "tram has no such method");
    else if (json_spells(field(parameters, "command"), RUN_COMMAND))
        ask(server, id, json_array_get(field(parameters, "arguments"), 0), answer_run);
    else
        wire_refuse(id, ERROR_INVALID_PARAMETERS, "the only command is " RUN_COMMAND);
}

void server_handle(Server *server, json_t *message)
{
    json_t *id = field(message, "id"), *method = field(message, "method"), *parameters = field(message, "params");
    if (!json_is_string(method)) {
        if (!field(message, "result") && !field(message, "error"))
            wire_refuse(id ? id : json_null(), ERROR_INVALID_REQUEST, "this message has no method");
    } else if (id) {
        handle_request(server, id, method, parameters);
    } else {
        server->exited = json_spells(method, "exit");
        for (size_t i = 0; server->initialized && !server->shut_down && i < LENGTH(notifications); i++)
            if (json_spells(method, notifications[i].method))
                notifications[i].act(server, parameters);
    }
}
