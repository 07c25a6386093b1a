/* Questions about a document, each of which a child process answers from its copy of the server's memory.
 *
 * Invariant: only a child makes an engine. So the server's memory stays flat, a slow answer holds up no other, and one
 * that is no longer wanted ends with its process. A child frees nothing that lasts until then. */
#pragma once
#include "cli/lsp/document.h"
#include "tram/editing/editing.h"

typedef struct {
    TramHost host; /* the default language, and the limits */
    char *const *earlier;
    size_t earlier_count;
    Document *documents; /* the open ones; a child adds those that it reads */
    json_t *folders;     /* the URIs of the workspace */
    bool nests_symbols;  /* the editor takes an outline as a tree */
} Workspace;

typedef struct {
    Workspace *workspace;
    Document *document;
    const json_t *parameters;
    size_t offset; /* of their position */
    Analysis analysis;
    json_t *reads; /* the paths that were asked for, as keys */
    json_t *answer;
    const char *warning; /* to be shown beside the answer; may be NULL */
    void *state;         /* the answer's own */
} Question;

typedef json_t *Answerer(Question *question);

/* A fresh analysis of the document, by an engine with these callbacks. Their context, and its own, is the question. */
Analysis *question_analyse(Question *question, Document *document, TramHost callbacks);
/* The open document with that path, or else the file. NULL if there is neither. */
Document *question_document(Question *question, const char *path);
/* NULL if the file is no document, as a standard module's is not. */
json_t *question_location(Question *question, const char *path, size_t offset, size_t end);

/* An error or a warning, in the protocol's form. It takes over the range. */
json_t *diagnostic_entry(json_t *range, TramSeverity severity, const char *message);

/* An object with the `diagnostics`, and what was read as `reads`. */
Answerer answer_diagnostics;
Answerer answer_hover, answer_definition, answer_references;
Answerer answer_completion, answer_symbols, answer_lenses, answer_actions;
/* An object with the `transcript`, a `title` for the lens, and whether it `failed`. */
Answerer answer_run;

#define RUN_COMMAND "tram.run"
