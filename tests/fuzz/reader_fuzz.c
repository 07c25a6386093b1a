/* Runs the input as a file named FILE_NAME, whose suffix chooses the language. */
#include "tests/fuzz/fuzz.h"

#include <errno.h>
#include <string.h>

typedef struct {
    size_t errors;
    unsigned checksum; /* so that every byte that the engine hands over is read */
} Seen;

static void take_text(void *context, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        ((Seen *)context)->checksum += (unsigned char)text[i];
}

static void take_diagnostic(void *context, const TramDiagnostic *diagnostic)
{
    assert(*diagnostic->message);
    assert(!diagnostic->line || (diagnostic->file && diagnostic->column));
    take_text(context, diagnostic->source_line, diagnostic->source_line_length);
    ((Seen *)context)->errors += diagnostic->severity == TRAM_ERROR;
}

static char *read_nothing(void *context, const char *path, size_t *length)
{
    take_text(context, path, strlen(path));
    *length = 0;
    errno = ENOENT;
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Seen seen = {0};
    Tram *tram = tram_new(&(TramHost){
        .context = &seen, .write = take_text, .diagnose = take_diagnostic, .read = read_nothing, FUZZ_LIMITS});
    assert(tram);
    bool succeeded = tram_run_text(tram, FILE_NAME, (const char *)data, size);
    assert(succeeded == !seen.errors);
    tram_free(tram);
    arena_release();
    return 0;
}
