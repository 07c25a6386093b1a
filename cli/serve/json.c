#include "cli/serve/json.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>

enum { GRAIN = 16, CLASS_COUNT = 12, SPARE_MOST = 1 << 16 };

/* By size in grains. A batch frees its blocks in thousands, and malloc keeps only a few of a size at hand. */
static struct {
    void *first; /* each block starts with the address of the next */
    size_t count;
} spare[CLASS_COUNT];

static void *take_block(size_t size)
{
    size_t grains = (size + GRAIN - 1) / GRAIN;
    if (grains >= CLASS_COUNT)
        return malloc(size);
    void **block = spare[grains].first;
    if (!block)
        return malloc(grains * GRAIN);
    spare[grains].first = *block;
    spare[grains].count--;
    return block;
}

static void give_block(void *block)
{
    size_t grains = malloc_usable_size(block) / GRAIN;
    if (!grains || grains >= CLASS_COUNT || spare[grains].count == SPARE_MOST) {
        free(block);
        return;
    }
    *(void **)block = spare[grains].first;
    spare[grains].first = block;
    spare[grains].count++;
}

void recycle_json_blocks(void)
{
    json_set_alloc_funcs(take_block, give_block);
}

static bool needs_no_escape(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || text[i] == '"' || text[i] == '\\')
            return false;
    return true;
}

static void write_quoted(FILE *output, const char *text)
{
    putc_unlocked('"', output);
    for (; *text; text++)
        putc_unlocked(*text, output);
    putc_unlocked('"', output);
}

static void write_natural(FILE *output, json_int_t number)
{
    if (number >= 10)
        write_natural(output, number / 10);
    putc_unlocked('0' + (int)(number % 10), output);
}

static void write_object(FILE *output, json_t *object)
{
    char before = '{';
    for (void *entry = json_object_iter(object); entry; entry = json_object_iter_next(object, entry), before = ',') {
        putc_unlocked(before, output);
        write_quoted(output, json_object_iter_key(entry));
        putc_unlocked(':', output);
        write_message(output, json_object_iter_value(entry));
    }
    putc_unlocked('}', output);
}

void write_message(FILE *output, const json_t *value)
{
    if (json_is_object(value) && json_object_size(value))
        write_object(output, (json_t *)value);
    else if (json_is_string(value) && needs_no_escape(json_string_value(value), json_string_length(value)))
        write_quoted(output, json_string_value(value));
    else if (json_is_integer(value) && json_integer_value(value) >= 0)
        write_natural(output, json_integer_value(value));
    else
        json_dumpf(value, output, JSON_COMPACT | JSON_ENCODE_ANY);
}
