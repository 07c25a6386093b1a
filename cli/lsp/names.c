/* Hover, definitions and references. Two names mean the same if they have a definition in common. */
#include "cli/json_text.h"
#include "cli/lsp/question.h"
#include "cli/memory.h"
#include "tram/dialogue.h"
#include "tram/support/clock.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

static json_t *location_of(Question *question, Place place)
{
    return question_location(question, place.source->path, place.offset, place.end);
}

static json_t *explain(Question *question, ReferenceTaker *take)
{
    question->answer = json_null();
    editing_explain(question_analyse(question, question->document, (TramHost){0}), question->offset, take);
    return question->answer;
}

/* A block of code shows the text as it is, if its fence is longer than any run of backticks within it. */
static void take_hover(void *context, const Reference *reference)
{
    Question *question = context;
    char *fence = formatted("```");
    while (strstr(reference->description, fence)) {
        char *longer = formatted("%s`", fence);
        free(fence);
        fence = longer;
    }
    char *block = formatted("%s\n%s%s", fence, reference->description, fence);
    if (*reference->description)
        question->answer =
            json_pack("{s{ss so} so}", "contents", "kind", "markdown", "value", json_text(block), "range",
                      document_range(question->document, reference->place.offset, reference->place.end));
    free(block);
    free(fence);
}

json_t *answer_hover(Question *question)
{
    return explain(question, take_hover);
}

static void take_definitions(void *context, const Reference *reference)
{
    Question *question = context;
    question->answer = json_array();
    EACH (place, reference->definitions)
        json_array_append_new(question->answer, location_of(question, place));
}

json_t *answer_definition(Question *question)
{
    return explain(question, take_definitions);
}

/* References. */

typedef struct {
    const Document *document;
    size_t offset;
} Target;

typedef struct {
    Target *targets;
    size_t count;
    bool local, with_declarations;
    json_t *seen; /* each reference so far, as a key */
    double deadline;
} Hunt;

static void take_targets(void *context, const Reference *reference)
{
    Question *question = context;
    Hunt *hunt = question->state;
    hunt->local = reference->local;
    hunt->targets = need(calloc(reference->definitions.count + 1, sizeof(Target)));
    EACH (place, reference->definitions)
        hunt->targets[hunt->count++] = (Target){question_document(question, place.source->path), place.offset};
}

static bool means_target(Question *question, const Reference *reference)
{
    const Hunt *hunt = question->state;
    EACH (place, reference->definitions)
        for (size_t i = 0; i < hunt->count; i++)
            if (place.offset == hunt->targets[i].offset &&
                question_document(question, place.source->path) == hunt->targets[i].document)
                return true;
    return false;
}

static void take_reference(void *context, const Reference *reference)
{
    Question *question = context;
    Hunt *hunt = question->state;
    if ((reference->declares && !hunt->with_declarations) || !means_target(question, reference))
        return;
    Place place = reference->place;
    char *key = formatted("%p:%zu", (void *)question_document(question, place.source->path), place.offset);
    if (!json_object_get(hunt->seen, key))
        json_array_append_new(question->answer, location_of(question, place));
    json_object_set_new(hunt->seen, key, json_true());
    free(key);
}

static bool is_late(void *context)
{
    return clock_seconds() > ((const Hunt *)((Question *)context)->state)->deadline;
}

static void hunt_in(Question *question, Document *document)
{
    if (document && !is_late(question))
        editing_references(question_analyse(question, document, (TramHost){.poll = is_late}), take_reference);
}

/* A file may only make sense after another that a third reads first, so every file is tried, whatever names it has. */
static void hunt_below(Question *question, char *folder, const Document *open)
{
    FTS *tree = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; tree && !is_late(question) && (entry = fts_read(tree));) {
        if (entry->fts_level && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && dialogue_is_specification(entry->fts_name) &&
                 !document_find((Document *)open, entry->fts_path))
            hunt_in(question, question_document(question, entry->fts_path));
    }
    if (tree)
        fts_close(tree);
    free(folder);
}

static void hunt_everywhere(Question *question, Document *open)
{
    const json_t *folders = question->workspace->folders;
    for (Document *document = open; document; document = document->next)
        if (document != question->document)
            hunt_in(question, document);
    for (size_t i = 0; i < json_array_size(folders); i++)
        hunt_below(question, path_of_uri(json_string_value(json_array_get(folders, i))), open);
    const char *path = question->document->path, *slash = strrchr(path, '/');
    if (!json_array_size(folders) && slash && slash > path)
        hunt_below(question, formatted("%.*s", (int)(slash - path), path), open);
}

json_t *answer_references(Question *question)
{
    const json_t *context = json_object_get(question->parameters, "context");
    Hunt hunt = {.with_declarations = json_is_true(json_object_get(context, "includeDeclaration")),
                 .seen = json_object(),
                 .deadline = clock_seconds() + question->workspace->host.budget.seconds};
    Document *open = question->workspace->documents;
    question->state = &hunt;
    explain(question, take_targets);
    question->answer = json_array();
    if (hunt.count)
        hunt_in(question, question->document);
    if (hunt.count && !hunt.local)
        hunt_everywhere(question, open);
    if (is_late(question))
        question->warning = "The time limit ended the search for references, so some may be missing.";
    question->state = NULL;
    return question->answer;
}
