/* How an object gets into the cache, for the key 3f...9a:
 *
 *   1. tram writes the source to 3f...9a.c and locks that. If another process holds the lock, that one is building it.
 *   2. It starts a shell, which inherits the lock, and goes on with its own work.
 *   3. The shell has `cc` write a temporary file, appends a checksum of the key and the file, and renames it to
 *      3f...9a.so. So the object appears whole or not at all. Whatever happens, the shell then removes the source.
 *   4. tram sees that the lock is gone, verifies the checksum, and loads the object.
 *
 * When the folder outgrows its limit, the objects that were used least recently are removed. */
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

enum { CACHE_SIZE_LIMIT = 64 << 20, SOURCE_DESCRIPTOR = 3, CONTROL_DESCRIPTOR = 4, CHECKSUM_DIGITS = 10 };
enum { CRC_POLYNOMIAL = 0x04c11db7 };

/* The build runs in a session of its own, so that it can outlive a tram that ends normally. It reads from a socket to
 * tram: a line there tells it to go on alone, for 20 seconds at most, and an end of file without one, as when tram
 * is killed, stops it at once.
 * The object's path is $1: it is never a part of the script. */
static const char build_script[] =
    "(trap 'rm -f \"$1.$$\" \"$1.c\"; kill 0' EXIT; trap exit TERM; umask 077; ulimit -t 600; "
    "(trap - EXIT TERM; read -r _ <&4 && sleep 20; kill 0) 3<&- & "
    "timeout --foreground 600 cc -O2 -w -pipe -shared -fPIC -ffreestanding -nostdlib -fno-strict-aliasing "
    "-fno-stack-protector --param=max-inline-insns-auto=30 "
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

static void detach_build(Cache *cache)
{
    if (cache->controlling)
        send(cache->control, "\n", 1, MSG_NOSIGNAL);
    cache_abandon(cache);
}

void cache_close(Cache *cache)
{
    detach_build(cache);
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
static Text read_object(const char *path)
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
    /* Mark it as used, for prune. */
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
    for (uint32_t byte = 0; byte < LENGTH(table); byte++) {
        uint32_t remainder = byte << 24;
        for (int bit = 0; bit < 8; bit++)
            remainder = remainder >> 31 ? remainder << 1 ^ CRC_POLYNOMIAL : remainder << 1;
        table[byte] = remainder;
    }
    uint32_t sum = add_to_checksum(add_to_checksum(0, table, key.digits, strlen(key.digits)), table, bytes, length);
    for (size_t total = strlen(key.digits) + length; total; total >>= 8)
        sum = add_to_checksum(sum, table, &(uint8_t){(uint8_t)total}, 1);
    return ~sum;
}

static bool has_right_checksum(CacheKey key, Text object)
{
    if (object.length <= CHECKSUM_DIGITS)
        return false;
    size_t length = object.length - CHECKSUM_DIGITS;
    const char *sum = format_string("%0*" PRIu32, CHECKSUM_DIGITS, checksum(key, object.bytes, length));
    return memcmp(object.bytes + length, sum, CHECKSUM_DIGITS) == 0;
}

void *cache_load(Cache *cache, CacheKey key, const char *symbol)
{
    const char *path = path_of(cache, key, ".so");
    void *handle = has_right_checksum(key, read_object(path)) ? dlopen(path, RTLD_NOW) : NULL;
    if (!handle)
        return NULL;
    PUSH(cache->loaded, handle);
    return dlsym(handle, symbol);
}

typedef struct {
    const char *path;
    struct stat status;
} CachedFile;

static int newer_first(const void *left, const void *right)
{
    return ORDER(((const CachedFile *)right)->status.st_mtime, ((const CachedFile *)left)->status.st_mtime);
}

static void prune(const Cache *cache)
{
    DIR *folder = opendir(cache->folder);
    if (!folder)
        return;
    VECTOR(CachedFile) files = {0};
    for (const struct dirent *found; (found = readdir(folder));) {
        CachedFile file = {.path = format_string("%s/%s", cache->folder, found->d_name)};
        if (strspn(found->d_name, "0123456789abcdef") == sizeof(CacheKey) - 1 && lstat(file.path, &file.status) == 0)
            PUSH(files, file);
    }
    closedir(folder);
    if (files.count)
        qsort(files.items, files.count, sizeof(CachedFile), newer_first);
    off_t size = 0;
    EACH (file, files) {
        size += file.status.st_size;
        if (size > CACHE_SIZE_LIMIT)
            unlink(file.path);
    }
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

static bool spawn_builder(int source, int control, const char *stem)
{
    char *arguments[] = {"sh", "-c", (char *)build_script, "tram", (char *)stem, NULL},
         **environment = child_environment();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, source, SOURCE_DESCRIPTOR);
    posix_spawn_file_actions_adddup2(&files, control, CONTROL_DESCRIPTOR);
    for (int stream = 0; stream < SOURCE_DESCRIPTOR; stream++)
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, CONTROL_DESCRIPTOR + 1);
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

static bool start_build(Cache *cache, int source, const char *stem)
{
    detach_build(cache);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    cache->controlling = true;
    cache->control = ends[0];
    bool spawned = spawn_builder(source, ends[1], stem);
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
    if (cache->controlling)
        close(cache->control);
    cache->controlling = false;
}
