/* Plain vectors: those whose items hold no pointer, so that the collector does not scan them. */
#pragma once
#include "tram/support/memory.h"

#include <string.h>

#define NUMBER_NONE UINT32_MAX

typedef VECTOR(uint8_t) Bytes;
typedef VECTOR(uint32_t) Numbers;
typedef VECTOR(uint64_t) Words;

/* As `enlarge`. Raises FAULT_MEMORY before an index could reach NUMBER_NONE. */
void *enlarge_plain(const void *items, size_t *capacity, size_t item_size);

/* Makes room for that many more items. */
#define RESERVE_PLAIN(vector, more)                                                                                    \
    while ((vector).capacity - (vector).count < (more))                                                                \
    (vector).items = enlarge_plain((vector).items, &(vector).capacity, sizeof *(vector).items)

#define PUSH_PLAIN(vector, ...)                                                                                        \
    do {                                                                                                               \
        RESERVE_PLAIN(vector, 1);                                                                                      \
        (vector).items[(vector).count] = __VA_ARGS__;                                                                  \
        (vector).count++;                                                                                              \
    } while (0)

/* An array in which each is NUMBER_NONE. */
uint32_t *numbers_unset(size_t count);

/* Adds that many bytes for the caller to fill in. */
static inline void *bytes_extend(Bytes *bytes, size_t length)
{
    RESERVE_PLAIN(*bytes, length + 1);
    bytes->count += length;
    return bytes->items + bytes->count - length;
}

static inline void bytes_add(Bytes *bytes, const void *source, size_t length)
{
    if (length)
        memcpy(bytes_extend(bytes, length), source, length);
}

/* Copies from the cursor, and moves it on. */
static inline void bytes_read(const uint8_t **cursor, void *target, size_t length)
{
    memcpy(target, *cursor, length);
    *cursor += length;
}
