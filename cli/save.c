#include "cli/save.h"

#include "cli/memory.h"

#include <errno.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file is known by these, whatever path or link leads to it. */
typedef struct {
    dev_t device;
    ino_t inode;
} Identity;

static struct {
    Identity *items;
    size_t count;
} protected_files;

static bool is_protected(const struct stat *status)
{
    for (size_t i = 0; i < protected_files.count; i++)
        if (protected_files.items[i].device == status->st_dev && protected_files.items[i].inode == status->st_ino)
            return true;
    return false;
}

void save_protect(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || is_protected(&status))
        return;
    protected_files.items = need(reallocarray(protected_files.items, protected_files.count + 1, sizeof(Identity)));
    protected_files.items[protected_files.count++] = (Identity){status.st_dev, status.st_ino};
}

/* Each of these returns why not, or NULL. */

static const char *check_folder(const char *path)
{
    char *copy = need(strdup(path)), *folder = realpath(dirname(copy), NULL);
    char *working = folder ? realpath(".", NULL) : NULL;
    const char *refusal = working ? NULL : strerror(errno);
    if (working) {
        size_t length = strcmp(working, "/") == 0 ? 0 : strlen(working);
        if (strncmp(folder, working, length) != 0 || (folder[length] && folder[length] != '/'))
            refusal = "it is not below the working folder";
    }
    free(working);
    free(folder);
    free(copy);
    return refusal;
}

/* `mode` gets the permissions that the new file is to have. */
static const char *check_old_file(const char *path, mode_t *mode)
{
    mode_t mask = umask(0);
    umask(mask);
    *mode = DEFFILEMODE & ~mask;
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT ? NULL : strerror(errno);
    *mode = status.st_mode & ACCESSPERMS;
    if (!S_ISREG(status.st_mode))
        return S_ISLNK(status.st_mode) ? "it is a symbolic link" : "it is not a plain file";
    if (is_protected(&status))
        return "this run has read that file";
    return access(path, W_OK) == 0 ? NULL : strerror(errno);
}

/* Takes over the descriptor. */
static bool fill(int descriptor, mode_t mode, const char *bytes, size_t length)
{
    FILE *file = need(fdopen(descriptor, "w"));
    bool filled = fchmod(descriptor, mode) == 0 && fwrite(bytes, 1, length, file) == length && fflush(file) == 0 &&
                  fsync(descriptor) == 0;
    return fclose(file) == 0 && filled;
}

const char *save_file(void *context, const char *path, const char *bytes, size_t length)
{
    (void)context;
    mode_t mode;
    const char *refusal = check_folder(path);
    if (!refusal)
        refusal = check_old_file(path, &mode);
    if (refusal)
        return refusal;

    char *temporary;
    temporary = need(asprintf(&temporary, "%s.XXXXXX", path) < 0 ? NULL : temporary);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0 || !fill(descriptor, mode, bytes, length) || rename(temporary, path) != 0) {
        refusal = strerror(errno);
        if (descriptor >= 0)
            unlink(temporary);
    }
    free(temporary);
    return refusal;
}
