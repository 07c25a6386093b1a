/* KEY.c is there while an entry is built. KEY.so appears whole, and its builder has put a checksum at its end. */
#include "tram/native/cache.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

enum { CACHE_SIZE_LIMIT = 64 << 20, SOURCE_DESCRIPTOR = 3, LEASH_DESCRIPTOR = 4, CHECKSUM_DIGITS = 10 };

/* It runs detached, so that it can outlive tram, but only a tram that has let it go: one that is killed
 * takes it along. The entry's path is $1: it is never a part of the script. */
static const char build_script[] =
    "(trap 'rm -f \"$1.$$\" \"$1.c\"; kill 0' EXIT; trap exit TERM; umask 077; ulimit -t 600; "
    "(trap - EXIT TERM; read -r _ <&4 || kill 0) 3<&- & "
    "timeout --foreground 600 cc -O2 -w -pipe -shared -fPIC -ffreestanding -nostdlib -fno-strict-aliasing "
    "-fno-stack-protector "
    "-fno-asynchronous-unwind-tables -fno-tree-vectorize -x c - -o \"$1.$$\" <&3 && "
    "sum=$(printf %s \"${1##*/}\" | cat - \"$1.$$\" | cksum) && printf %010u \"${sum%% *}\" >>\"$1.$$\" && "
    "mv \"$1.$$\" \"$1.so\") &";

static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static bool find_compiler(struct stat *status)
{
    for (const char *path = getenv("PATH"); path && *path; path += *path == ':') {
        int length = (int)strcspn(path, ":");
        if (stat(format_string("%.*s/cc", length, path), status) == 0)
            return true;
        path += length;
    }
    return false;
}

static const char *make_folder(void)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (!base || *base != '/')
        base = home && *home == '/' ? format_string("%s/.cache", home) : NULL;
    if (!base)
        return NULL;
    const char *folder = format_string("%s/tram", base);
    for (const char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(format_string("%.*s", (int)(slash - folder), folder), 0700);
    mkdir(folder, 0700);
    struct stat status;
    return stat(folder, &status) == 0 && S_ISDIR(status.st_mode) && is_private(&status) ? folder : NULL;
}

bool cache_open(Cache *cache)
{
    struct stat compiler;
    struct utsname system;
    if (!cache->opened && find_compiler(&compiler) && uname(&system) == 0) {
        const char *toolchain = format_string("%s %jd %jd %s", system.machine, (intmax_t)compiler.st_size,
                                              (intmax_t)compiler.st_mtime, build_script);
        cache->toolchain = XXH3_64bits(toolchain, strlen(toolchain));
        cache->folder = make_folder();
    }
    cache->opened = true;
    return cache->folder;
}

static void let_build_go(Cache *cache)
{
    if (cache->leashed)
        send(cache->leash, "\n", 1, MSG_NOSIGNAL);
    cache_abandon(cache);
}

void cache_close(Cache *cache)
{
    let_build_go(cache);
    EACH (handle, cache->loaded)
        dlclose(handle);
    *cache = (Cache){0};
}

CacheKey cache_key(const Cache *cache, const Text *source)
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(source->bytes, source->length, cache->toolchain);
    CacheKey key;
    (void)snprintf(key.digits, sizeof key.digits, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return key;
}

static const char *path_of(const Cache *cache, CacheKey key, const char *suffix)
{
    return format_string("%s/%s%s", cache->folder, key.digits, suffix);
}

/* Empty unless the whole file was read, and is private. */
static Text read_entry(const char *path)
{
    Text bytes = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return bytes;
    struct stat status;
    if (fstat(file, &status) == 0 && is_private(&status) && status.st_size < CACHE_SIZE_LIMIT) {
        text_reserve(&bytes, (size_t)status.st_size);
        if (read(file, bytes.bytes, (size_t)status.st_size) == status.st_size)
            bytes.length = (size_t)status.st_size;
    }
    /* The cache drops first what was used least lately. */
    futimens(file, NULL);
    close(file);
    return bytes;
}

static uint32_t add_to_checksum(uint32_t sum, const uint32_t *table, const void *bytes, size_t length)
{
    for (const uint8_t *byte = bytes; length--; byte++)
        sum = sum << 8 ^ table[sum >> 24 ^ *byte];
    return sum;
}

/* What POSIX's cksum gives for the key and then the bytes: it is the one checksum that any shell can make. */
static uint32_t checksum(CacheKey key, const char *bytes, size_t length)
{
    uint32_t table[256] = {0};
    for (unsigned i = 1; i < LENGTH(table); i++)
        table[i] = table[i / 2] << 1 ^ ((table[i / 2] >> 31 ^ (i & 1)) ? 0x04c11db7 : 0);
    uint32_t sum = add_to_checksum(add_to_checksum(0, table, key.digits, strlen(key.digits)), table, bytes, length);
    for (size_t total = strlen(key.digits) + length; total; total >>= 8)
        sum = add_to_checksum(sum, table, &(uint8_t){(uint8_t)total}, 1);
    return ~sum;
}

static bool is_sound(CacheKey key, Text entry)
{
    if (entry.length <= CHECKSUM_DIGITS)
        return false;
    size_t length = entry.length - CHECKSUM_DIGITS;
    const char *sum = format_string("%0*" PRIu32, CHECKSUM_DIGITS, checksum(key, entry.bytes, length));
    return memcmp(entry.bytes + length, sum, CHECKSUM_DIGITS) == 0;
}

void *cache_load(Cache *cache, CacheKey key, const char *symbol)
{
    const char *path = path_of(cache, key, ".so");
    void *handle = is_sound(key, read_entry(path)) ? dlopen(path, RTLD_NOW) : NULL;
    if (!handle)
        return NULL;
    PUSH(cache->loaded, handle);
    return dlsym(handle, symbol);
}

typedef struct {
    const char *path;
    struct stat status;
} Entry;

static int newer_first(const void *left, const void *right)
{
    return ORDER(((const Entry *)right)->status.st_mtime, ((const Entry *)left)->status.st_mtime);
}

static void prune(const Cache *cache)
{
    DIR *folder = opendir(cache->folder);
    if (!folder)
        return;
    VECTOR(Entry) entries = {0};
    for (const struct dirent *found; (found = readdir(folder));) {
        Entry entry = {.path = format_string("%s/%s", cache->folder, found->d_name)};
        if (strspn(found->d_name, "0123456789abcdef") == sizeof(CacheKey) - 1 && lstat(entry.path, &entry.status) == 0)
            PUSH(entries, entry);
    }
    closedir(folder);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(Entry), newer_first);
    off_t size = 0;
    EACH (entry, entries)
        if ((size += entry.status.st_size) > CACHE_SIZE_LIMIT)
            unlink(entry.path);
}

/* Open MPI would take a child with its variables for a rank. */
static char **child_environment(void)
{
    VECTOR(char *) kept = {0};
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "OMPI_", 5) != 0 && strncmp(*variable, "PMIX_", 5) != 0)
            PUSH(kept, *variable);
    PUSH(kept, NULL);
    return kept.items;
}

static bool spawn_builder(int source, int leash, const char *entry)
{
    char *arguments[] = {"sh", "-c", (char *)build_script, "tram", (char *)entry, NULL},
         **environment = child_environment();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, source, SOURCE_DESCRIPTOR);
    posix_spawn_file_actions_adddup2(&files, leash, LEASH_DESCRIPTOR);
    for (int stream = 0; stream < SOURCE_DESCRIPTOR; stream++)
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, LEASH_DESCRIPTOR + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

    /* A launcher binds a rank to its core, and the compiler should be free to take another. */
    cpu_set_t bound, all;
    memset(&all, 0xff, sizeof all);
    bool unbound = sched_getaffinity(0, sizeof bound, &bound) == 0 && sched_setaffinity(0, sizeof all, &all) == 0;
    pid_t shell;
    bool spawned = posix_spawn(&shell, "/bin/sh", &files, &attributes, arguments, environment) == 0;
    if (spawned)
        waitpid(shell, NULL, 0);
    if (unbound)
        sched_setaffinity(0, sizeof bound, &bound);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return spawned;
}

static bool start_build(Cache *cache, int source, const char *entry)
{
    let_build_go(cache);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    cache->leashed = true;
    cache->leash = ends[0];
    bool spawned = spawn_builder(source, ends[1], entry);
    close(ends[1]);
    return spawned;
}

void cache_build(Cache *cache, CacheKey key, const Text *source)
{
    const char *path = path_of(cache, key, ".c");
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0)
        return;
    /* The build inherits the lock, and holds it for as long as it lives. */
    if (flock(file, LOCK_EX | LOCK_NB) == 0) {
        bool written =
            ftruncate(file, 0) == 0 && pwrite(file, source->bytes, source->length, 0) == (ssize_t)source->length;
        if (!written || !start_build(cache, file, path_of(cache, key, "")))
            unlink(path);
        prune(cache);
    }
    close(file);
}

bool cache_is_building(const Cache *cache, CacheKey key)
{
    int file = open(path_of(cache, key, ".c"), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool locked = flock(file, LOCK_SH | LOCK_NB) != 0;
    close(file);
    return locked;
}

void cache_abandon(Cache *cache)
{
    if (cache->leashed)
        close(cache->leash);
    cache->leashed = false;
}
