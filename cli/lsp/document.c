#include "cli/lsp/document.h"

#include "cli/memory.h"
#include "tram/tram.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistr.h>

#define FILE_SCHEME "file:"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Paths. */

char *canonical_path(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    /* A file that has yet to be saved has a folder already. */
    const char *slash = strrchr(path, '/');
    char *folder = slash ? formatted("%.*s/", (int)(slash - path), path) : formatted(".");
    real = realpath(folder, NULL);
    char *whole = real ? formatted("%s/%s", real[1] ? real : "", slash ? slash + 1 : path) : formatted("%s", path);
    free(folder);
    free(real);
    return whole;
}

/* In place, as from `a%20b` to `a b`. */
static void unescape(char *path)
{
    char *end = path;
    for (const char *next = path; *next; next++) {
        if (next[0] == '%' && isxdigit((unsigned char)next[1]) && isxdigit((unsigned char)next[2])) {
            *end++ = (char)strtol((char[]){next[1], next[2], '\0'}, NULL, 16);
            next += 2;
        } else {
            *end++ = *next;
        }
    }
    *end = '\0';
}

char *path_of_uri(const char *uri)
{
    const char *escaped = strncmp(uri, FILE_SCHEME, strlen(FILE_SCHEME)) == 0 ? uri + strlen(FILE_SCHEME) : NULL;
    if (escaped && strncmp(escaped, "//", 2) == 0)
        escaped = strchr(escaped + 2, '/');
    if (!escaped)
        return canonical_path(uri);
    char *path = formatted("%s", escaped);
    unescape(path);
    char *canonical = canonical_path(path);
    free(path);
    return canonical;
}

static char *uri_of_path(const char *path)
{
    Buffer buffer;
    FILE *stream = buffer_open(&buffer);
    fputs(FILE_SCHEME "//", stream);
    for (const unsigned char *next = (const unsigned char *)path; *next; next++)
        fprintf(stream, isalnum(*next) || strchr("/-._~", *next) ? "%c" : "%%%02X", *next);
    return buffer_close(&buffer, true);
}

/* Documents. */

static void replace(Document *document, size_t offset, size_t end, const char *text, size_t length)
{
    size_t rest = document->length - end, total = offset + length + rest;
    if (total > document->length)
        document->text = need(realloc(document->text, total + 1));
    memmove(document->text + offset + length, document->text + end, rest + 1);
    memcpy(document->text + offset, text, length);
    document->length = total;
    free(document->lines);
    document->lines = NULL;
}

Document *document_new(const char *uri, const char *text, size_t length)
{
    Document *document = need(calloc(1, sizeof *document));
    document->uri = formatted("%s", uri);
    document->path = path_of_uri(uri);
    document->text = need(calloc(1, 1));
    replace(document, 0, 0, text, length);
    return document;
}

/* To read a pipe or a device, which a half-typed import may name, might never end. */
Document *document_read(const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return NULL;
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    size_t length;
    char *text = S_ISREG(status.st_mode) ? tram_read_file(NULL, path, &length) : NULL;
    if (!text)
        return NULL;
    size_t mark = strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    char *uri = uri_of_path(path);
    Document *document = document_new(uri, text + mark, length - mark);
    free(uri);
    free(text);
    return document;
}

void document_free(Document *document)
{
    free(document->uri);
    free(document->path);
    free(document->text);
    free(document->lines);
    json_decref(document->reads);
    json_decref(document->results);
    free(document);
}

Document *document_find(Document *list, const char *path)
{
    while (list && strcmp(list->path, path) != 0)
        list = list->next;
    return list;
}

void document_change(Document *document, const json_t *change)
{
    const json_t *range = json_object_get(change, "range"), *text = json_object_get(change, "text");
    size_t offset = json_is_object(range) ? document_offset(document, json_object_get(range, "start")) : 0;
    size_t end = json_is_object(range) ? document_offset(document, json_object_get(range, "end")) : document->length;
    if (json_is_string(text))
        replace(document, offset, end > offset ? end : offset, json_string_value(text), json_string_length(text));
}

/* Positions. */

static void find_lines(Document *document)
{
    if (document->lines)
        return;
    const char *text = document->text;
    size_t capacity = 0;
    document->line_count = 0;
    for (size_t offset = 0; offset <= document->length; offset++) {
        if (offset && text[offset - 1] != '\n' && (text[offset - 1] != '\r' || text[offset] == '\n'))
            continue;
        if (document->line_count == capacity)
            document->lines = need(reallocarray(document->lines, capacity = 2 * capacity + 64, sizeof(size_t)));
        document->lines[document->line_count++] = offset;
    }
}

/* Moves past a character, and returns how many units it has in UTF-16. */
static int pass_character(const Document *document, size_t *offset)
{
    ucs4_t character;
    *offset += (size_t)u8_mbtouc(&character, (const uint8_t *)document->text + *offset, document->length - *offset);
    return character > 0xffff ? 2 : 1;
}

size_t document_offset(Document *document, const json_t *position)
{
    find_lines(document);
    json_int_t line = json_integer_value(json_object_get(position, "line"));
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    if (line < 0 || (size_t)line >= document->line_count)
        return line < 0 ? 0 : document->length;
    size_t offset = document->lines[line];
    while (units > 0 && offset < document->length && document->text[offset] != '\n' && document->text[offset] != '\r')
        units -= pass_character(document, &offset);
    return offset;
}

static json_t *position_of(Document *document, size_t offset)
{
    find_lines(document);
    size_t line = 0;
    for (size_t count = document->line_count; count > 1; count -= count / 2)
        if (document->lines[line + count / 2] <= offset)
            line += count / 2;
    json_int_t units = 0;
    for (size_t next = document->lines[line]; next < offset && next < document->length;)
        units += pass_character(document, &next);
    return json_pack("{sI sI}", "line", (json_int_t)line, "character", units);
}

json_t *document_range(Document *document, size_t offset, size_t end)
{
    return json_pack("{so so}", "start", position_of(document, offset), "end", position_of(document, end));
}
