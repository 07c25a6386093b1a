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

/* The record that a message is about, or NULL if that has its result or is gone. */
static InfoRecord *awaiting(const Info *info, const Message *message)
{
    InfoRecord *record = message->fork_id < info->capacity ? &info->records[message->fork_id] : NULL;
    return record && record->used && record->serial == message->serial && !record->result ? record : NULL;
}

bool info_answer(Info *info, Packet *result)
{
    InfoRecord *record = awaiting(info, &result->message);
    if (record)
        record->result = result;
    return record;
}

void info_move(Info *info, const Message *moved, const View *view)
{
    InfoRecord *record = awaiting(info, moved);
    if (!record)
        return;
    record->taker = RANK_NONE;
    /* It may have gone to a rank of whose loss this one has already heard. */
    record->lost |= moved->view != view->number;
}

void info_lose(Info *info, const View *view)
{
    bool has_lost = false;
    for (RankId rank = 0; rank < view->size; rank++)
        has_lost |= view_loses(view, rank);
    for (uint32_t fork_id = 0; has_lost && fork_id < info->capacity; fork_id++) {
        InfoRecord *record = &info->records[fork_id];
        if (record->used && (record->taker == RANK_NONE || view_loses(view, record->taker)))
            record->lost = true;
    }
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
