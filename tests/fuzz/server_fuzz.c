/* Gives the input to the server as its client's bytes. Each line of the output must be JSON. */
#include "tests/fuzz/fuzz.h"

#include "cli/serve/serve.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int input = memfd_create("input", 0);
    assert(pwrite(input, data, size, 0) == (ssize_t)size);
    char *text;
    size_t length;
    FILE *output = open_memstream(&text, &length);
    Transport *transport = transport_open();
    assert(serve(transport, &(ServeSettings){.host = {FUZZ_LIMITS}}, input, output));
    transport_close(transport);
    fclose(output);
    close(input);

    for (char *line = text, *end; *line; line = end + 1) {
        assert((end = strchr(line, '\n')));
        json_t *message = json_loadb(line, (size_t)(end - line), JSON_ALLOW_NUL, NULL);
        assert(json_is_array(message) || json_object_get(message, "jsonrpc"));
        json_decref(message);
    }
    free(text);
    arena_release();
    return 0;
}
