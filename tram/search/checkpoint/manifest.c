/* The file has a checksum of the rest, and then a Heading and the three arrays that it counts. The checksum and the
 * release must stay first in every format. */
#include "tram/search/checkpoint/manifest.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Change it with the layout of any file of a checkpoint, and with the order in which successors are found. */
enum { FORMAT = 1 };

typedef struct {
    Provenance provenance;
    uint64_t current, known, depth, found, transitions;
    uint64_t failed_speculations;
    uint64_t archive_count, trail_count, solution_count;
} Heading;

uint64_t manifest_release(void)
{
    return XXH3_64bits_withSeed(TRAM_VERSION, strlen(TRAM_VERSION), FORMAT);
}

static uint64_t checksum_of(Bytes file)
{
    return XXH3_64bits(file.items + sizeof(uint64_t), file.count - sizeof(uint64_t));
}

static Bytes bytes_of(const Manifest *manifest)
{
    const Standpoint *at = &manifest->standpoint;
    Heading heading = {.provenance = manifest->provenance,
                       .current = at->current,
                       .known = at->known,
                       .depth = at->depth,
                       .found = at->found,
                       .transitions = at->transitions,
                       .failed_speculations = manifest->failed_speculations,
                       .archive_count = manifest->archives.count,
                       .trail_count = manifest->trails.count,
                       .solution_count = manifest->solutions.count};
    Bytes file = {0};
    bytes_extend(&file, sizeof(uint64_t));
    bytes_add(&file, &heading, sizeof heading);
    bytes_add(&file, manifest->archives.items, manifest->archives.count * sizeof(LogMark));
    bytes_add(&file, manifest->trails.items, manifest->trails.count * sizeof(LogMark));
    bytes_add(&file, manifest->solutions.items, manifest->solutions.count * sizeof(uint64_t));
    memcpy(file.items, &(uint64_t){checksum_of(file)}, sizeof(uint64_t));
    return file;
}

int manifest_write(const char *path, const char *temporary, const Manifest *manifest)
{
    Bytes bytes = bytes_of(manifest);
    FILE *file = fopen(temporary, "we");
    if (!file)
        return errno;
    bool written =
        fwrite(bytes.items, 1, bytes.count, file) == bytes.count && fflush(file) == 0 && fdatasync(fileno(file)) == 0;
    int error = written ? 0 : errno;
    if (fclose(file) != 0 && !error)
        error = errno;
    return error || rename(temporary, path) == 0 ? error : errno;
}

static ManifestState parse(Bytes file, Manifest *manifest)
{
    uint64_t first[2];
    if (file.count < sizeof first)
        return MANIFEST_DAMAGED;
    memcpy(first, file.items, sizeof first);
    if (first[0] != checksum_of(file))
        return MANIFEST_DAMAGED;
    if (first[1] != manifest_release())
        return MANIFEST_OF_ANOTHER_RELEASE;

    const uint8_t *cursor = file.items + sizeof(uint64_t);
    Heading heading;
    bytes_read(&cursor, &heading, sizeof heading);
    *manifest = (Manifest){heading.provenance,
                           {.current = heading.current,
                            .known = heading.known,
                            .depth = heading.depth,
                            .level_end = heading.known,
                            .found = heading.found,
                            .transitions = heading.transitions},
                           .failed_speculations = (Speculations)heading.failed_speculations};
    manifest->archives = log_marks_read(&cursor, heading.archive_count);
    manifest->trails = log_marks_read(&cursor, heading.trail_count);
    for (uint64_t state; manifest->solutions.count < heading.solution_count;) {
        bytes_read(&cursor, &state, sizeof state);
        PUSH_PLAIN(manifest->solutions, state);
    }
    return MANIFEST_READ;
}

ManifestState manifest_read(const char *path, Manifest *manifest)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return MANIFEST_ABSENT;
    if (!S_ISREG(status.st_mode) || status.st_size > LOG_CHUNK_MOST)
        return MANIFEST_DAMAGED;
    Bytes bytes = {0};
    bytes_extend(&bytes, (size_t)status.st_size);
    FILE *file = fopen(path, "re");
    if (!file)
        return MANIFEST_DAMAGED;
    bytes.count = fread(bytes.items, 1, bytes.count, file);
    (void)fclose(file);
    return parse(bytes, manifest);
}
