/* Stands in for libFuzzer in an ordinary build: runs a target once on each file of a folder. */
#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static size_t replayed;

static int replay(const char *path, const struct stat *status, int kind)
{
    if (kind != FTW_F)
        return 0;
    size_t size = (size_t)status->st_size;
    uint8_t *data = malloc(size);
    FILE *file = fopen(path, "rb");
    assert(data && file && fread(data, 1, size, file) == size);
    fclose(file);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
    replayed++;
    return 0;
}

int main(int count, char **arguments)
{
    return count == 2 && ftw(arguments[1], replay, 4) == 0 && replayed ? EXIT_SUCCESS : EXIT_FAILURE;
}
