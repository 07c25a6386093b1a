#include "tram/search/checkpoint/checkpoint.h"

#include "tram/machine/scheduler.h"
#include "tram/support/clock.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define SUFFIX ".checkpoint"
#define TRAIL_MEMBER UINT32_MAX
/* The time from one save to the next is at least this, and at least so many times what the last one took. */
#define INTERVAL_LEAST_SECONDS 0.25
#define INTERVAL_FACTOR 50
enum { STEPS_IN_A_CHUNK = 1 << 20 };

static uint64_t hash_string(const char *string, uint64_t seed)
{
    return XXH3_64bits_withSeed(string, strlen(string), seed);
}

void checkpoint_notice_source(CheckpointFolder *folder, const Source *source)
{
    if (!source->standard)
        folder->text = XXH3_64bits_withSeed(source->text, source->length, folder->text);
}

void checkpoint_tell_unsaved(const CheckpointFolder *folder, const char *what)
{
    report_warning(folder->host, *folder->place, "%s cannot save checkpoints, so it would have to start again", what);
}

static uint64_t hash_symbols(const Signature *signature)
{
    uint64_t hash = 0;
    EACH (sort, signature->sorts)
        hash = hash_string(sort.name ? sort.name : "", hash);
    for (SymbolId id = 0; id < signature->symbol_count; id++) {
        const Symbol *symbol = signature->symbols[id];
        hash = hash_string(symbol && symbol->notation ? symbol->notation->name : "", hash);
    }
    return hash;
}

/* The folder. */

typedef VECTOR(const char *) Paths;

static Paths paths_in(const CheckpointFolder *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder->path, &entries, NULL, alphasort);
    Paths paths = {0};
    for (int i = 0; i < count; i++) {
        PUSH(paths, format_string("%s/%s", folder->path, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return paths;
}

static const char *manifest_path(const Checkpoint *checkpoint)
{
    return format_string("%s" SUFFIX, checkpoint->stem);
}

static bool names_log(const Checkpoint *checkpoint, LogMarks marks, const char *path)
{
    EACH (mark, marks)
        if (strcmp(log_path(checkpoint->stem, mark), path) == 0)
            return true;
    return false;
}

/* Removes the files of this search, but for the logs that a manifest names, and that itself. */
static void remove_files(const Checkpoint *checkpoint, const Manifest *kept)
{
    if (!kept)
        unlink(manifest_path(checkpoint));
    Paths paths = paths_in(checkpoint->folder);
    const char *prefix = format_string("%s.", checkpoint->stem);
    EACH (path, paths) {
        bool is_kept =
            kept && (strcmp(path, manifest_path(checkpoint)) == 0 || names_log(checkpoint, kept->archives, path) ||
                     names_log(checkpoint, kept->trails, path));
        if (!is_kept && strncmp(path, prefix, strlen(prefix)) == 0)
            unlink(path);
    }
}

void checkpoint_remove(Checkpoint *checkpoint)
{
    remove_files(checkpoint, NULL);
}

/* Opening. */

static void refuse(const Checkpoint *checkpoint, const char *path, const char *reason)
{
    report_warning(checkpoint->folder->host, *checkpoint->folder->place, "the checkpoint '%s' %s, so it is not used",
                   path, reason);
}

/* Reports a manifest that no search of this text could use. */
static bool is_usable(const Checkpoint *checkpoint, const char *path, ManifestState state, const Manifest *manifest)
{
    if (state == MANIFEST_DAMAGED)
        refuse(checkpoint, path, "is damaged");
    else if (state == MANIFEST_OF_ANOTHER_RELEASE)
        refuse(checkpoint, path, "is from another release");
    else if (state == MANIFEST_READ && manifest->provenance.text != checkpoint->folder->text)
        refuse(checkpoint, path, "is from another specification");
    else
        return state == MANIFEST_READ;
    return false;
}

/* They are left as they are, since they may be another job's. */
static void tell_of_others(const Checkpoint *checkpoint)
{
    if (checkpoint->folder->has_told_of_others)
        return;
    checkpoint->folder->has_told_of_others = true;
    Paths paths = paths_in(checkpoint->folder);
    EACH (path, paths) {
        Manifest other;
        if (strcmp(strrchr(path, '.') ? strrchr(path, '.') : "", SUFFIX) == 0)
            is_usable(checkpoint, path, manifest_read(path, &other), &other);
    }
}

static bool are_intact(const Checkpoint *checkpoint, LogMarks marks)
{
    EACH (mark, marks) {
        if (!log_is_intact(checkpoint->stem, mark)) {
            refuse(checkpoint, log_path(checkpoint->stem, mark), "is damaged");
            return false;
        }
    }
    return true;
}

static bool find_saved(Checkpoint *checkpoint, Machine *machine)
{
    const char *path = manifest_path(checkpoint);
    Manifest saved;
    if (!is_usable(checkpoint, path, manifest_read(path, &saved), &saved))
        return false;
    /* The same text gives other symbols only with other standard modules. */
    if (saved.provenance.symbols != checkpoint->manifest.provenance.symbols) {
        refuse(checkpoint, path, "is from another release");
        return false;
    }
    /* The saved states may break what this plan assumes. */
    Speculations failed = machine_failed_speculations(machine);
    if (saved.failed_speculations & ~failed) {
        machine_set_failed_speculations(machine, failed | saved.failed_speculations);
        fault_raise(FAULT_RESTART);
    }
    if (!are_intact(checkpoint, saved.trails) || !are_intact(checkpoint, saved.archives))
        return false;
    saved.failed_speculations = failed;
    checkpoint->manifest = saved;
    checkpoint->inherited_archives = saved.archives.count;
    report_note(checkpoint->folder->host, *checkpoint->folder->place,
                "this search goes on from its checkpoint, with %zu states and at depth %zu", saved.standpoint.known,
                saved.standpoint.depth);
    return true;
}

static void report_failure(const CheckpointFolder *folder, int error)
{
    report_warning(folder->host, *folder->place, "cannot save a checkpoint in '%s', so the search goes on without: %s",
                   folder->path, strerror(error));
}

Checkpoint *checkpoint_open(CheckpointFolder *folder, Machine *machine, size_t search)
{
    uint64_t attempt = 0;
    if ((mkdir(folder->path, 0777) != 0 && errno != EEXIST) || getrandom(&attempt, sizeof attempt, 0) < 0) {
        report_failure(folder, errno);
        return NULL;
    }
    uint64_t identity[] = {folder->place->offset, search, folder->host->random_seed};
    uint64_t name = XXH3_64bits_withSeed(identity, sizeof identity, folder->text);
    Checkpoint *checkpoint = NEW(Checkpoint, folder, .stem = format_string("%s/%016" PRIx64, folder->path, name));
    checkpoint->manifest.provenance =
        (Provenance){manifest_release(), folder->text, hash_symbols(machine_store(machine)->signature)};
    checkpoint->manifest.failed_speculations = machine_failed_speculations(machine);
    checkpoint->resumes = find_saved(checkpoint, machine);
    remove_files(checkpoint, checkpoint->resumes ? &checkpoint->manifest : NULL);
    if (!checkpoint->resumes)
        tell_of_others(checkpoint);
    checkpoint->trail = (Log){checkpoint->stem, .mark = {attempt, .member = TRAIL_MEMBER}};
    PUSH_PLAIN(checkpoint->manifest.trails, checkpoint->trail.mark);
    checkpoint->due = clock_seconds() + INTERVAL_LEAST_SECONDS;
    return checkpoint;
}

void checkpoint_read_trail(Checkpoint *checkpoint, Trail *trail)
{
    EACH (mark, checkpoint->manifest.trails) {
        Log log = {checkpoint->stem, .mark = {mark.attempt, .member = mark.member}};
        for (Bytes chunk = {0}; log_next(&log, mark, &chunk);)
            trail_read(trail, chunk);
    }
    checkpoint->trail_saved = trail->count;
}

/* Saving. */

bool checkpoint_has_failed(const Checkpoint *checkpoint)
{
    return checkpoint->trail.error;
}

bool checkpoint_is_due(const Checkpoint *checkpoint)
{
    return !checkpoint_has_failed(checkpoint) && clock_seconds() >= checkpoint->due;
}

static void save_trail(Checkpoint *checkpoint, const Trail *trail)
{
    for (Bytes chunk = {0}; checkpoint->trail_saved < trail->count; chunk.count = 0) {
        size_t first = checkpoint->trail_saved;
        checkpoint->trail_saved = first + STEPS_IN_A_CHUNK < trail->count ? first + STEPS_IN_A_CHUNK : trail->count;
        trail_write(trail, first, checkpoint->trail_saved, &chunk);
        log_add(&checkpoint->trail, &chunk);
    }
    log_sync(&checkpoint->trail);
    LAST(checkpoint->manifest.trails) = checkpoint->trail.mark;
}

void checkpoint_save(Checkpoint *checkpoint, const Log *archives, size_t count, const Trail *trail,
                     Standpoint standpoint, double since)
{
    Manifest *manifest = &checkpoint->manifest;
    int *error = &checkpoint->trail.error;
    manifest->standpoint = standpoint;
    manifest->archives.count = checkpoint->inherited_archives;
    for (size_t i = 0; i < count; i++) {
        PUSH_PLAIN(manifest->archives, archives[i].mark);
        *error = *error ? *error : archives[i].error;
    }
    save_trail(checkpoint, trail);
    const char *temporary = format_string("%s.new", log_path(checkpoint->stem, checkpoint->trail.mark));
    if (!*error)
        *error = manifest_write(manifest_path(checkpoint), temporary, manifest);
    if (*error)
        report_failure(checkpoint->folder, *error);
    double now = clock_seconds();
    checkpoint->due = now + fmax(INTERVAL_LEAST_SECONDS, INTERVAL_FACTOR * (now - since));
}
