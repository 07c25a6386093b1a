#include "tram/search/checkpoint/archive.h"

/* In bytes. */
enum { CHUNK_WORTH_WRITING = 256 << 10 };

typedef struct {
    uint64_t depth, part_count;
} ChunkHeading;

typedef struct __attribute__((packed)) {
    uint32_t position;
    uint16_t length;
} StateHeading;

/* Writes a chunk of parts until it is worth writing, or has them all. Then it takes the states too. */
static bool write_chunk(Archive *archive)
{
    Bytes *chunk = &archive->chunk;
    ChunkHeading heading = {.depth = archive->depth};
    size_t part_count = archive->packer->parts.all.count;
    archive->dictionary.slot_count = DICTIONARY_SLOTS_MOST;
    chunk->count = 0;
    bytes_extend(chunk, sizeof heading);
    for (; archive->parts_written < part_count && chunk->count < CHUNK_WORTH_WRITING; heading.part_count++) {
        PartNumber number = (PartNumber)++archive->parts_written;
        transfer_write_part(&archive->dictionary, archive->packer, archive->store, number, chunk);
    }
    memcpy(chunk->items, &heading, sizeof heading);
    bool is_last = archive->parts_written == part_count;
    if (is_last)
        bytes_add(chunk, archive->states.items, archive->states.count);
    log_add(&archive->log, chunk);
    return is_last;
}

static void write_states(Archive *archive)
{
    while (archive->states.count && !write_chunk(archive))
        continue;
    archive->states.count = 0;
}

void archive_add(Archive *archive, size_t depth, uint32_t position, Packed state)
{
    if (depth != archive->depth || archive->states.count >= CHUNK_WORTH_WRITING)
        write_states(archive);
    archive->depth = depth;
    bytes_add(&archive->states, &(StateHeading){position, (uint16_t)state.length}, sizeof(StateHeading));
    bytes_add(&archive->states, state.bytes, state.length);
}

void archive_sync(Archive *archive)
{
    write_states(archive);
    log_sync(&archive->log);
}

bool archive_read(const char *stem, LogMark mark, Packer *packer, Store *store, TakeArchived *take, void *context)
{
    Log log = {stem, .mark = {mark.attempt, .member = mark.member}};
    ReceivingDictionary dictionary = {0};
    /* It has the writer's numbers for the reader's own copies of the parts, which is all that unpacking needs. */
    Packer writer = {0};
    for (Bytes chunk = {0}; log_next(&log, mark, &chunk);) {
        const uint8_t *next = chunk.items;
        ChunkHeading heading;
        bytes_read(&next, &heading, sizeof heading);
        for (size_t i = 0; i < heading.part_count; i++)
            PUSH(writer.parts.all, (Part){.term = transfer_read_part(&dictionary, packer, store, &next)});
        for (StateHeading state; next < chunk.items + chunk.count; next += state.length) {
            bytes_read(&next, &state, sizeof state);
            take(context, heading.depth, state.position, unpack(&writer, store, next));
        }
    }
    return log.mark.length == mark.length && log.mark.checksum == mark.checksum;
}
