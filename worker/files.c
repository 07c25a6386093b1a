#include "worker/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static Parcel *find(const Files *files, const char *path)
{
    Parcel *file = files->known.first;
    while (file && strcmp(parcel_bytes(file), path) != 0)
        file = file->next;
    return file;
}

static Parcel *copy_of(const Parcel *file)
{
    return parcel_new(file->message, file->words, file->length);
}

/* On the front rank. */
static Parcel *load(Files *files, const char *path)
{
    Parcel *file = find(files, path);
    if (file)
        return file;

    size_t path_size = strlen(path) + 1, length = 0;
    char *bytes = files->host->read(files->host->context, path, &length);
    Message message = {.kind = MESSAGE_FILE, .count = bytes ? 0 : (uint64_t)errno};
    file = parcel_new(message, NULL, path_size + (bytes ? length : 0));
    memcpy(parcel_bytes(file), path, path_size);
    if (bytes)
        memcpy(parcel_bytes(file) + path_size, bytes, length);
    free(bytes);

    queue_push(&files->known, file);
    if (files->broadcast)
        post_broadcast(files->post, copy_of(file));
    return file;
}

bool files_known(const Files *files, const char *path)
{
    return find(files, path);
}

void files_request(Files *files, const char *path)
{
    if (files->post->world.rank == RANK_FRONT)
        load(files, path);
    else if (!find(files, path))
        post_send(files->post, RANK_FRONT, parcel_new((Message){.kind = MESSAGE_READ}, path, strlen(path) + 1));
}

char *files_copy(const Files *files, const char *path, size_t *length)
{
    Parcel *file = find(files, path);
    if (file->message.count) {
        errno = (int)file->message.count;
        return NULL;
    }
    size_t path_size = strlen(path) + 1;
    *length = file->length - path_size;
    char *bytes = malloc(*length + 1);
    return bytes ? memcpy(bytes, parcel_bytes(file) + path_size, *length) : NULL;
}

void files_receive(Files *files, Parcel *parcel)
{
    if (parcel->message.kind == MESSAGE_FILE) {
        queue_push(&files->known, parcel);
        return;
    }
    Parcel *file = load(files, parcel_bytes(parcel));
    if (!files->broadcast)
        post_send(files->post, parcel->message.from, copy_of(file));
    free(parcel);
}

void files_free(Files *files)
{
    queue_clear(&files->known);
}
