#include "cli/terminal.h"

#include "cli/ending.h"
#include "cli/save.h"
#include "cli/unicode.h"
#include "worker/launcher.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 16,
    EXCERPT_REACH = 100 /* characters shown on each side of a caret */
};

static const char *const colours[] = {
    [COLOUR_PLAIN] = "\033[0m",  [COLOUR_STRONG] = "\033[1m",      [COLOUR_FAINT] = "\033[2m",
    [COLOUR_BAD] = "\033[1;31m", [COLOUR_DOUBTFUL] = "\033[1;35m", [COLOUR_GOOD] = "\033[1;32m"};

static TramStatus failure = TRAM_FAILED;
static bool colour_output, colour_errors;
static bool status_shown, within_line;

const char *option_when(void *field, const char *argument)
{
    static const char *const words[] = {[WHEN_AUTOMATIC] = "auto", [WHEN_ALWAYS] = "always", [WHEN_NEVER] = "never"};
    for (When when = 0; when < sizeof words / sizeof *words; when++) {
        if (strcmp(argument ? argument : "always", words[when]) == 0) {
            *(When *)field = when;
            return NULL;
        }
    }
    return "always, never or auto";
}

bool terminal_is_at(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

void terminal_choose_colour(When when)
{
    const char *refusal = getenv("NO_COLOR");
    if (when == WHEN_NEVER || (refusal && *refusal))
        return;
    bool launched = launcher_read().rank_variable;
    colour_output = when == WHEN_ALWAYS || (!launched && terminal_is_at(STDOUT_FILENO));
    colour_errors = when == WHEN_ALWAYS || terminal_is_at(STDERR_FILENO);
}

const char *terminal_colour(Colour colour)
{
    return colour_errors ? colours[colour] : "";
}

void terminal_show_status(const char *line)
{
    if (line && !within_line) {
        /* A line that wrapped could not be taken away. */
        struct winsize size = {0};
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
        terminal_flush();
        fprintf(stderr, "\r%.*s\033[K", size.ws_col - 1, line);
        status_shown = true;
    } else if (status_shown) {
        fputs("\r\033[K", stderr);
        status_shown = false;
    }
}

TramStatus terminal_failure(void)
{
    return failure;
}

void terminal_flush(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        ending_lose_output(errno);
}

static void write_plain(const char *text, size_t length)
{
    if (!length)
        return;
    terminal_show_status(NULL);
    within_line = text[length - 1] != '\n';
    if (fwrite(text, 1, length, stdout) != length)
        ending_lose_output(errno);
}

void terminal_write_line(const char *line)
{
    write_plain(line, strlen(line));
    write_plain("\n", 1);
}

void terminal_finish_line(void)
{
    if (within_line)
        write_plain("\n", 1);
}

/* The echo of an input, and statistics, are made faint, so that the answers stand out. */
static bool is_aside(const char *line, size_t length)
{
    static const char statistics[] = " sec for parse, ";
    return !within_line && length > 3 &&
           (memcmp(line, "-- ", 3) == 0 ||
            (isdigit((unsigned char)line[1]) && memmem(line, length, statistics, strlen(statistics))));
}

static void write_transcript(void *context, const char *text, size_t length)
{
    (void)context;
    for (const char *end; colour_output && (end = memchr(text, '\n', length)); text = end + 1) {
        size_t size = (size_t)(end - text);
        bool aside = is_aside(text, size);
        write_plain(colours[COLOUR_FAINT], aside ? strlen(colours[COLOUR_FAINT]) : 0);
        write_plain(text, size);
        terminal_write_line(aside ? colours[COLOUR_PLAIN] : "");
        length -= size + 1;
    }
    write_plain(text, length);
}

static void flush_transcript(void *context)
{
    (void)context;
    terminal_flush();
}

int terminal_fitting(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    while (length && continues_character(text[length]))
        length--;
    return (int)length;
}

const char *scale_rate(double *rate)
{
    size_t steps = 0;
    for (; steps < 3 && *rate >= 1e3; steps++)
        *rate /= 1e3;
    return (const char *[]){"", "k", "M", "G"}[steps];
}

const char *severity_name(TramSeverity severity)
{
    return (const char *[]){[TRAM_ERROR] = "error", [TRAM_WARNING] = "warning", [TRAM_NOTE] = "note"}[severity];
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
    char *shown = strndup(start, (size_t)(end - start));
    /* A terminal would obey a control character. */
    for (char *next = shown; next && *next; next++)
        if (iscntrl((unsigned char)*next) && *next != '\t')
            *next = '?';
    fprintf(stderr, "%s%s%s\n", hidden ? "..." : "", shown ? shown : "", end < line_end ? "..." : "");
    free(shown);

    char margin[EXCERPT_REACH + 1] = {0};
    for (char *next = margin; start < caret; start = skip_characters(start, caret, 1))
        *next++ = *start == '\t' ? '\t' : ' ';
    fprintf(stderr, "%s%s%s^%s\n", hidden ? "   " : "", margin, terminal_colour(COLOUR_GOOD),
            terminal_colour(COLOUR_PLAIN));
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    static const Colour shades[] = {
        [TRAM_ERROR] = COLOUR_BAD, [TRAM_WARNING] = COLOUR_DOUBTFUL, [TRAM_NOTE] = COLOUR_STRONG};
    const char *severity = severity_name(diagnostic->severity), *file = diagnostic->file ? diagnostic->file : "tram";

    /* The answers before it come first, where the two streams are one. */
    flush_transcript(context);
    if (diagnostic->status != TRAM_OK)
        failure = diagnostic->status;
    if (diagnostic->status == TRAM_CANCELLED && ferror(stdout))
        return;
    terminal_show_status(NULL);

    char place[sizeof ":4294967295:4294967295"] = "";
    if (diagnostic->line)
        snprintf(place, sizeof place, ":%u:%u", diagnostic->line, diagnostic->column);
    fprintf(stderr, "%s%s%s: %s%s:%s %s\n", terminal_colour(COLOUR_STRONG), file, place,
            terminal_colour(shades[diagnostic->severity]), severity, terminal_colour(COLOUR_PLAIN),
            diagnostic->message);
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
    if (strcmp(path, STANDARD_INPUT_PATH) == 0) {
        save_protect(STDIN_FILENO);
        return read_to_end(STDIN_FILENO, length);
    }

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    save_protect(descriptor);
    char *bytes = read_to_end(descriptor, length);
    int cause = errno;
    close(descriptor);
    errno = cause;
    return bytes;
}

TramHost terminal_host(void)
{
    /* Under mpirun standard output always looks like a terminal, which would cost a write for each line. */
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    return (TramHost){.write = write_transcript,
                      .flush = flush_transcript,
                      .diagnose = diagnose,
                      .read = read_file,
                      .save = save_file};
}
