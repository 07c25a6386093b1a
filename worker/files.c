#include "worker/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static Packet *find(const Files *files, const char *path)
{
    Packet *file = files->known.first;
    while (file && strcmp(packet_bytes(file), path) != 0)
        file = file->next;
    return file;
}

/* On the front rank. */
static Packet *load(Files *files, const char *path)
{
    Packet *file = find(files, path);
    if (file)
        return file;

    size_t path_size = strlen(path) + 1, length = 0;
    char *bytes = files->host->read(files->host->context, path, &length);
    Message message = {.kind = MESSAGE_FILE, .count = bytes ? 0 : (uint64_t)errno};
    file = packet_new(message, NULL, path_size + (bytes ? length : 0));
    memcpy(packet_bytes(file), path, path_size);
    if (bytes)
        memcpy(packet_bytes(file) + path_size, bytes, length);
    free(bytes);

    queue_push(&files->known, file);
    if (files->broadcast)
        mailbox_broadcast(files->mailbox, packet_copy(file));
    return file;
}

bool files_known(const Files *files, const char *path)
{
    return find(files, path);
}

void files_request(Files *files, const char *path)
{
    if (files->mailbox->world.rank == RANK_FRONT)
        load(files, path);
    else if (!find(files, path))
        mailbox_send(files->mailbox, RANK_FRONT, packet_new((Message){.kind = MESSAGE_READ}, path, strlen(path) + 1));
}

char *files_copy(const Files *files, const char *path, size_t *length)
{
    Packet *file = find(files, path);
    if (file->message.count) {
        errno = (int)file->message.count;
        return NULL;
    }
    size_t path_size = strlen(path) + 1;
    *length = file->length - path_size;
    char *bytes = malloc(*length + 1);
    return bytes ? memcpy(bytes, packet_bytes(file) + path_size, *length) : NULL;
}

void files_receive(Files *files, Packet *packet)
{
    if (packet->message.kind == MESSAGE_FILE) {
        queue_push(&files->known, packet);
        return;
    }
    Packet *file = load(files, packet_bytes(packet));
    if (!files->broadcast)
        mailbox_send(files->mailbox, packet->message.from, packet_copy(file));
    free(packet);
}

void files_welcome(Files *files, RankId rank)
{
    for (const Packet *file = files->known.first; file && files->broadcast; file = file->next)
        mailbox_send(files->mailbox, rank, packet_copy(file));
}

void files_free(Files *files)
{
    queue_clear(&files->known);
}
