/* Texts as the protocol sees them: known by a URI, and with positions that are a line and a count of UTF-16 units.
 *
 * Invariant: a file has one path, with no link in it, however a URI or an import spells it. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

typedef struct Document {
    struct Document *next;
    char *uri, *path;
    char *text; /* terminated */
    size_t length;
    size_t *lines, line_count; /* where each starts; made when first needed */

    /* Of one that the editor has open. */
    const char *language; /* that the editor names, if tram reads it; else NULL */
    json_int_t version;
    bool needs_check;
    json_t *reads;   /* the paths that its latest check asked for, as keys */
    json_t *results; /* the title of each lens that has run, by its offset */
} Document;

/* These strings are from malloc. A URI that is no file's, such as `untitled:1`, is its own path. */
char *path_of_uri(const char *uri);
char *canonical_path(const char *path);

Document *document_new(const char *uri, const char *text, size_t length);
/* From disk, without a byte order mark, as an editor would have it. NULL, with errno, unless it is a regular file. */
Document *document_read(const char *path);
void document_free(Document *document);
Document *document_find(Document *list, const char *path);

/* Applies one of a didChange's `contentChanges`. */
void document_change(Document *document, const json_t *change);
/* A position past the end of its line, or of the text, means that end. */
size_t document_offset(Document *document, const json_t *position);
json_t *document_range(Document *document, size_t offset, size_t end);
