/* The language server: it keeps the editor's documents, and has each question answered by a child. */
#pragma once
#include "cli/lsp/child.h"

enum { JOBS_MOST = 8 };

/* A request that is being answered or, with no `id`, a check. */
typedef struct {
    Child child;
    Answerer *answer;
    json_t *id;
    Document *document; /* NULL once it has changed */
    size_t offset;
} Job;

typedef struct {
    Workspace workspace;
    bool initialized, shut_down, exited;
    json_t *shutdown;      /* the id of that request, while it waits for the jobs */
    bool refreshes_lenses; /* the editor can be asked to */
    json_int_t requests;   /* of the server's own, so far */
    Job check;             /* one document is checked at a time */
    Job jobs[JOBS_MOST];
} Server;

/* Acts on a message. There must be room for a job. */
void server_handle(Server *server, json_t *message);

/* NULL if all are taken. */
Job *server_free_job(Server *server);
void server_start(Server *server, Job *slot, Job job, const json_t *parameters);
/* Sends the job's answer. */
void server_finish(Server *server, Job *job);
/* Ends the job without an answer. */
void server_abandon(Job *job);
/* Has the documents that depend on this file checked again, and forgets their results. */
void server_outdate(Server *server, const char *path);
/* Starts the next check, if one is due and none is under way. */
void server_check(Server *server);
