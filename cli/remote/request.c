#include "cli/remote/request.h"

#include "cli/memory.h"
#include "worker/launcher.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The front rank keeps a queue for each section up to the first that it shows. No text that fits in memory has more. */
enum { SECTIONS_MOST = 1 << 24 };

void words_add(Words *words, const char *format, ...)
{
    words->items = need(reallocarray(words->items, (size_t)words->count + 2, sizeof *words->items));
    char *word;
    va_list values;
    va_start(values, format);
    words->items[words->count++] = need(vasprintf(&word, format, values) < 0 ? NULL : word);
    va_end(values);
    words->items[words->count] = NULL;
}

Words words_split(const char *bytes, size_t length)
{
    Words words = {0};
    for (const char *word = bytes; word < bytes + length; word += strlen(word) + 1)
        words_add(&words, "%s", word);
    return words;
}

void words_free(Words *words)
{
    for (int i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    free(words->read);
    *words = (Words){0};
}

Words request_write(const Options *options, Milestone start)
{
    Words request = {0};
    words_add(&request, TRAM_VERSION);
    words_add(&request, "%u", options->host.events);
    words_add(&request, "%" PRIu32, start.section);
    words_add(&request, "%" PRIu32, start.searched);
    char *folder = getcwd(NULL, 0);
    words_add(&request, "%s", folder ? folder : ".");
    free(folder);
    for (int i = 0; i < options->given_count; i++)
        words_add(&request, "%s", options->given[i]);
    for (size_t i = 0; i < options->job.path_count; i++)
        words_add(&request, "%s", options->job.paths[i]);
    return request;
}

static bool read_number(const char *word, uint32_t most, uint32_t *number)
{
    char *end;
    uintmax_t value = strtoumax(word, &end, 10);
    *number = (uint32_t)value;
    return isdigit((unsigned char)*word) && !*end && value <= most;
}

const char *request_read(Options *options, Words *request)
{
    if (request->count <= WORD_COMMAND + 1)
        return "the request is incomplete";
    if (strcmp(request->items[WORD_RELEASE], TRAM_VERSION) != 0)
        return "the ranks run tram " TRAM_VERSION ", and the request is from another release";
    uint32_t events;
    Milestone start;
    if (!read_number(request->items[WORD_EVENTS], UINT32_MAX, &events) ||
        !read_number(request->items[WORD_SECTION], SECTIONS_MOST, &start.section) ||
        !read_number(request->items[WORD_SEARCHED], start.section, &start.searched))
        return "the request has a wrong number";

    /* To read a command line replaces some of its words, which must still be freed. So a copy of the array is read. */
    int count = request->count - WORD_COMMAND;
    request->read = need(reallocarray(request->read, (size_t)count + 1, sizeof(char *)));
    memcpy(request->read, request->items + WORD_COMMAND, ((size_t)count + 1) * sizeof(char *));
    UsageOutcome outcome = options_read(options, count, request->read);
    /* --alone was meant for the client. */
    unsetenv(ALONE_VARIABLE);
    if (outcome != USAGE_RUN || options->interactive || options->version || !options->job.path_count)
        return "the request has a wrong command line";
    options->host.events = events;
    options->job.start = start;
    /* The one path that the ranks open themselves. A pool's are in another folder than their client. */
    if (options->job.checkpoint_folder && *options->job.checkpoint_folder != '/') {
        words_add(request, "%s/%s", request->items[WORD_FOLDER], options->job.checkpoint_folder);
        options->job.checkpoint_folder = request->items[request->count - 1];
    }
    return NULL;
}
