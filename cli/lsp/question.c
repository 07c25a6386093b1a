#include "cli/lsp/question.h"

#include "cli/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

Document *question_document(Question *question, const char *path)
{
    Workspace *workspace = question->workspace;
    Document *document = document_find(workspace->documents, path);
    char *canonical = document ? formatted("%s", path) : canonical_path(path);
    json_object_set_new(question->reads, canonical, json_true());
    document = document_find(workspace->documents, canonical);
    if (!document && (document = document_read(canonical))) {
        document->next = workspace->documents;
        workspace->documents = document;
    }
    free(canonical);
    return document;
}

json_t *question_location(Question *question, const char *path, size_t offset, size_t end)
{
    Document *document = question_document(question, path);
    return document ? json_pack("{ss so}", "uri", document->uri, "range", document_range(document, offset, end)) : NULL;
}

static char *read_document(void *context, const char *path, size_t *length)
{
    const Document *document = question_document(context, path);
    if (!document)
        return NULL;
    *length = document->length;
    return memcpy(need(malloc(*length + 1)), document->text, *length + 1);
}

Analysis *question_analyse(Question *question, Document *document, TramHost callbacks)
{
    const Workspace *workspace = question->workspace;
    callbacks.context = question;
    callbacks.read = read_document;
    callbacks.language = document->language ? document->language : workspace->host.language;
    callbacks.budget = workspace->host.budget;
    callbacks.memory_limit = workspace->host.memory_limit;
    /* Native code would start a compiler, and write to its cache. */
    callbacks.interpret = true;
    callbacks.quiet = true;

    size_t earlier = 0;
    while (earlier < workspace->earlier_count && question_document(question, workspace->earlier[earlier]) != document)
        earlier++;
    tram_free(question->analysis.tram);
    question->analysis =
        (Analysis){need(tram_new(&callbacks)), workspace->earlier, earlier, document->path, document->text,
                   document->length,           .context = question};
    return &question->analysis;
}
