#include "cli/serve/feed.h"

#include "cli/memory.h"

#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREAD_LENGTH = 4096, /* a shorter batch is read before a thread would have started */
    USUAL_SIZE = 1280,    /* of a small request's values */
    CHUNK_SIZE = 60 << 10
};

typedef struct Chunk {
    struct Chunk *next;
    max_align_t blocks[];
} Chunk;

/* Where this thread's values go while it reads a batch. Jansson gives its allocator no context. */
static _Thread_local Region *memory;

static void *take_block(size_t size)
{
    if (!memory)
        return malloc(size);
    size += -size % _Alignof(max_align_t);
    if (size > memory->left) {
        size_t room = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        Chunk *chunk = need(malloc(sizeof *chunk + room));
        chunk->next = memory->chunks;
        *memory = (Region){chunk, (char *)chunk->blocks, room};
    }
    memory->left -= size;
    memory->next += size;
    return memory->next - size;
}

static void give_block(void *block)
{
    if (!memory)
        free(block);
}

void feed_prepare(void)
{
    json_set_alloc_funcs(take_block, give_block);
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r");
}

static bool read_requests(Feed *feed)
{
    const char *next = skip_space(feed->text), *end = feed->text + feed->length;
    size_t count = 0;
    for (char separator = '['; *next == separator; separator = ',') {
        json_error_t error;
        next++;
        feed->requests[count] =
            json_loadb(next, (size_t)(end - next), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
        if (!feed->requests[count])
            return false;
        atomic_store_explicit(&feed->count, ++count, memory_order_release);
        next = skip_space(next + error.position);
    }
    return count && *next == ']' && skip_space(next + 1) == end;
}

static void *read_batch(void *context)
{
    Feed *feed = context;
    memory = &feed->memory;
    feed->state = read_requests(feed) ? FEED_WHOLE : FEED_FLAWED;
    memory = NULL;
    return NULL;
}

/* Left to itself the kernel now and then puts the thread on this core, where it saves nothing. */
static bool start_on_another_core(Feed *feed)
{
    cpu_set_t cores;
    pthread_attr_t attributes;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 || pthread_attr_init(&attributes) != 0)
        return false;
    CPU_CLR(sched_getcpu(), &cores);
    bool started = CPU_COUNT(&cores) && pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores) == 0 &&
                   pthread_create(&feed->thread, &attributes, read_batch, feed) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void feed_open(Feed *feed, const char *text, size_t length)
{
    *feed =
        (Feed){.text = text, .length = length, .requests = need(reallocarray(NULL, length / 2 + 1, sizeof(json_t *)))};
    feed->threaded = length >= THREAD_LENGTH && start_on_another_core(feed);
    if (!feed->threaded)
        read_batch(feed);
}

bool feed_finish(Feed *feed)
{
    if (feed->threaded)
        pthread_join(feed->thread, NULL);
    feed->threaded = false;
    return feed->state == FEED_WHOLE;
}

void feed_close(Feed *feed)
{
    feed_finish(feed);
    for (Chunk *chunk = feed->memory.chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    free(feed->requests);
}

const json_t *feed_request(Feed *feed, size_t index)
{
    while (index >= feed->seen) {
        bool ended = feed->state != FEED_READING;
        feed->seen = feed->count;
        if (ended)
            break;
        if (index >= feed->seen)
            sched_yield();
    }
    /* The next one lies in the other core's cache. */
    for (size_t offset = 0; index + 1 < feed->seen && offset < USUAL_SIZE; offset += 64)
        __builtin_prefetch((char *)feed->requests[index + 1] + offset);
    return index < feed->seen && feed->state != FEED_FLAWED ? feed->requests[index] : NULL;
}
