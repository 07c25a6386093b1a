/* The reader of files that a host gets unless it brings its own. */
#include "tram/tram.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

char *tram_read_file(void *context, const char *path, size_t *length)
{
    (void)context;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    char *bytes = NULL, part[1 << 14];
    FILE *copy = open_memstream(&bytes, length);
    for (size_t count; copy && !ferror(copy) && (count = fread(part, 1, sizeof part, file));)
        fwrite(part, 1, count, copy);
    int cause = errno;
    bool whole = feof(file) && !ferror(copy);
    fclose(file);
    if (copy && fclose(copy) == 0 && whole)
        return bytes;
    free(bytes);
    errno = cause;
    return NULL;
}
