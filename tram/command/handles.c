#include "tram/command/handles.h"

#include "tram/command/meter.h"
#include "tram/command/runtime.h"

#include <stdlib.h>

enum { FIRST_CHUNK_SIZE = 64 };

struct HandleChunk {
    struct HandleChunk *older;
    RootRange roots;
    Handle *used, *end;
    Handle handles[];
};

static bool add_chunk(Tram *tram)
{
    HandleChunk *older = tram->handles->newest;
    size_t count = older ? 2 * (size_t)(older->end - older->handles) : FIRST_CHUNK_SIZE;
    HandleChunk *chunk = calloc(1, sizeof *chunk + count * sizeof(Handle));
    if (!chunk)
        return false;
    chunk->older = older;
    chunk->used = chunk->handles;
    chunk->end = chunk->handles + count;
    chunk->roots = (RootRange){.base = chunk->handles, .top = (void **)&chunk->used, .owner = tram->runtime->stack};
    collector_add_roots(&chunk->roots);
    tram->handles->newest = chunk;
    return true;
}

void *handle_new(Tram *tram, Module *module, const void *object)
{
    Handles *handles = tram->handles;
    Handle *handle = handles->free;
    if (handle) {
        handles->free = handle->next_free;
    } else if ((handles->newest && handles->newest->used < handles->newest->end) || add_chunk(tram)) {
        handle = handles->newest->used++;
    } else {
        tram->runtime->status = meter_report(tram, FAULT_MEMORY);
        return NULL;
    }
    for (Module *layer = module; layer && !layer->keeps_tables; layer = layer->base)
        layer->keeps_tables = true;
    *handle = (Handle){tram, module, .object = (void *)object};
    return handle;
}

void tram_release(void *held)
{
    Handle *handle = held;
    if (!handle || handle->lent)
        return;
    /* A collection on another thread may have passed a newer handle that alone would now hold a part of this. */
    collector_wait();
    Handles *handles = handle->tram->handles;
    *handle = (Handle){.next_free = handles->free};
    handles->free = handle;
}

void handles_free(Handles *handles)
{
    for (HandleChunk *chunk; (chunk = handles->newest);) {
        handles->newest = chunk->older;
        collector_remove_roots(&chunk->roots);
        free(chunk);
    }
}
