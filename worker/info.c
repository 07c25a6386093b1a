#include "worker/info.h"

#include <stdlib.h>

uint32_t info_add(Info *info)
{
    if (info->first_free == info->capacity) {
        info->capacity = 2 * info->capacity + 16;
        info->entries = resize(info->entries, info->capacity, sizeof *info->entries);
        for (uint32_t entry = info->first_free; entry < info->capacity; entry++)
            info->entries[entry] = (InfoEntry){.next_free = entry + 1};
    }
    uint32_t entry = info->first_free;
    info->first_free = info->entries[entry].next_free;
    info->entries[entry].used = true;
    info->count++;
    return entry;
}

bool info_answer(Info *info, Parcel *result)
{
    uint32_t entry = result->message.entry;
    if (entry >= info->capacity || !info->entries[entry].used || info->entries[entry].result)
        return false;
    info->entries[entry].result = result;
    return true;
}

void info_remove(Info *info, uint32_t entry)
{
    free(info->entries[entry].result);
    info->entries[entry] = (InfoEntry){.next_free = info->first_free};
    info->first_free = entry;
    info->count--;
}

void info_clear(Info *info)
{
    for (uint32_t entry = 0; entry < info->capacity; entry++)
        free(info->entries[entry].result);
    free(info->entries);
    *info = (Info){0};
}
