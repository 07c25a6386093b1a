#include "cli/terminal.h"

#include "cli/ending.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 16,
    EXCERPT_REACH = 100 /* characters shown on each side of a caret */
};

static TramStatus failure = TRAM_FAILED;

TramStatus terminal_failure(void)
{
    return failure;
}

void terminal_flush(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        ending_lose_output(errno);
}

static void write_transcript(void *context, const char *text, size_t length)
{
    (void)context;
    if (fwrite(text, 1, length, stdout) != length)
        ending_lose_output(errno);
}

static void flush_transcript(void *context)
{
    (void)context;
    terminal_flush();
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static const char *skip_characters(const char *at, const char *end, size_t count)
{
    for (; count && at < end; count--)
        do
            at++;
        while (at < end && continues_character(*at));
    return at;
}

/* A generated file may be one line of megabytes, so only the part around the caret is shown. */
static void show_excerpt(const TramDiagnostic *diagnostic)
{
    const char *line = diagnostic->source_line, *line_end = line + diagnostic->source_line_length;
    size_t before = diagnostic->column - 1, hidden = before > EXCERPT_REACH ? before - EXCERPT_REACH : 0;
    const char *start = skip_characters(line, line_end, hidden);
    const char *caret = skip_characters(start, line_end, before - hidden);
    const char *end = skip_characters(caret, line_end, EXCERPT_REACH);
    fprintf(stderr, "%s%.*s%s\n", hidden ? "..." : "", (int)(end - start), start, end < line_end ? "..." : "");

    char margin[EXCERPT_REACH + 1] = {0};
    for (char *next = margin; start < caret; start = skip_characters(start, caret, 1))
        *next++ = *start == '\t' ? '\t' : ' ';
    fprintf(stderr, "%s%s^\n", hidden ? "   " : "", margin);
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    static const char *const severities[] = {[TRAM_ERROR] = "error", [TRAM_WARNING] = "warning", [TRAM_NOTE] = "note"};
    const char *severity = severities[diagnostic->severity], *file = diagnostic->file ? diagnostic->file : "tram";

    /* The answers before it come first, where the two streams are one. */
    flush_transcript(context);
    if (diagnostic->status != TRAM_OK)
        failure = diagnostic->status;
    if (diagnostic->status == TRAM_CANCELLED && ferror(stdout))
        return;
    if (diagnostic->line)
        fprintf(stderr, "%s:%u:%u: %s: %s\n", file, diagnostic->line, diagnostic->column, severity,
                diagnostic->message);
    else
        fprintf(stderr, "%s: %s: %s\n", file, severity, diagnostic->message);
    if (diagnostic->source_line)
        show_excerpt(diagnostic);
}

static char *read_to_end(int descriptor, size_t *length)
{
    char *bytes = NULL;
    *length = 0;
    for (size_t capacity = 0;;) {
        if (*length == capacity) {
            capacity = 2 * capacity + READ_SIZE;
            char *larger = realloc(bytes, capacity);
            if (!larger)
                break;
            bytes = larger;
        }
        ssize_t count = read(descriptor, bytes + *length, capacity - *length);
        if (count == 0)
            return bytes;
        if (count > 0)
            *length += (size_t)count;
        else if (errno != EINTR || ending_stopping())
            break;
    }
    free(bytes);
    return NULL;
}

static char *read_file(void *context, const char *path, size_t *length)
{
    /* The read may wait, on a pipe or a terminal. */
    flush_transcript(context);
    if (strcmp(path, STANDARD_INPUT_PATH) == 0)
        return read_to_end(STDIN_FILENO, length);

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    char *bytes = read_to_end(descriptor, length);
    int cause = errno;
    close(descriptor);
    errno = cause;
    return bytes;
}

TramHost terminal_host(void)
{
    /* Under mpirun standard output always looks like a terminal, which would cost a write for each line. */
    setvbuf(stdout, NULL, _IOFBF, 0);
    return (TramHost){.write = write_transcript, .flush = flush_transcript, .diagnose = diagnose, .read = read_file};
}
