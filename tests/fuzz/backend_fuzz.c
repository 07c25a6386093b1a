/* Gives the input to the CafeOBJ backend. Its output must be whole Lisp data. */
#include "tests/fuzz/fuzz.h"

#include "cli/backend/backend.h"
#include "cli/backend/datum.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text;
    size_t length;
    FILE *input = fmemopen((void *)data, size, "r"), *output = open_memstream(&text, &length);
    assert(backend_serve(&(TramHost){FUZZ_LIMITS}, input, output));
    fclose(input);
    /* If an answer were left open, this would be taken for a part of it. */
    fputs("(end)", output);
    fclose(output);

    FILE *answers = fmemopen(text, length, "r");
    bool ended = false;
    for (json_t *datum; (datum = datum_read(answers)); json_decref(datum))
        ended = datum_starts(datum, "END");
    assert(ended);
    fclose(answers);
    free(text);
    arena_release();
    return 0;
}
