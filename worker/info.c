#include "worker/info.h"

#include <assert.h>
#include <stdlib.h>

uint32_t info_add(Info *info)
{
    if (info->first_free == info->capacity) {
        info->capacity = 2 * info->capacity + 16;
        info->records = resize(info->records, info->capacity, sizeof *info->records);
        for (uint32_t fork_id = info->first_free; fork_id < info->capacity; fork_id++)
            info->records[fork_id] = (InfoRecord){.next_free = fork_id + 1};
    }
    uint32_t fork_id = info->first_free;
    info->first_free = info->records[fork_id].next_free;
    info->records[fork_id].used = true;
    info->count++;
    return fork_id;
}

bool info_answer(Info *info, Packet *result)
{
    uint32_t fork_id = result->message.fork_id;
    if (fork_id >= info->capacity || !info->records[fork_id].used || info->records[fork_id].result)
        return false;
    info->records[fork_id].result = result;
    return true;
}

void info_remove(Info *info, uint32_t fork_id)
{
    assert(fork_id < info->capacity && info->records[fork_id].used);
    free(info->records[fork_id].result);
    info->records[fork_id] = (InfoRecord){.next_free = info->first_free};
    info->first_free = fork_id;
    info->count--;
}

void info_clear(Info *info)
{
    for (uint32_t fork_id = 0; fork_id < info->capacity; fork_id++)
        free(info->records[fork_id].result);
    free(info->records);
    *info = (Info){0};
}
