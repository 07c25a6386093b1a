#include "worker/recovery/replay.h"

#include "worker/packet.h"

#define XXH_INLINE_ALL
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void replay_rewind(Replay *replay)
{
    replay->met = (Extent){0};
    replay->unmet = replay->diagnostic_count;
}

void replay_clear(Replay *replay)
{
    free(replay->diagnostics);
    *replay = (Replay){0};
}

static bool is_behind(const Replay *replay)
{
    const Extent *met = &replay->met, *shown = &replay->shown;
    return met->lines < shown->lines || (met->lines == shown->lines && met->bytes < shown->bytes);
}

static void count_text(Extent *extent, const char *text, size_t length)
{
    const char *end = text + length;
    for (const char *line_end; (line_end = memchr(text, '\n', (size_t)(end - text))); text = line_end + 1) {
        extent->lines++;
        extent->bytes = 0;
    }
    extent->bytes += (size_t)(end - text);
}

size_t replay_text(Replay *replay, const char *text, size_t length)
{
    size_t old = 0;
    for (; old < length && is_behind(replay); old++) {
        /* The line that was cut short is shorter this time, and must still be ended. */
        if (text[old] == '\n' && replay->met.lines == replay->shown.lines)
            break;
        count_text(&replay->met, text + old, 1);
    }
    count_text(&replay->met, text + old, length - old);
    if (old < length) {
        replay->shown.lines = replay->met.lines;
        replay->shown.bytes = replay->met.bytes;
    }
    return old;
}

bool replay_event(Replay *replay, TramEventKind kind)
{
    int bit = __builtin_ctz(kind);
    if (++replay->met.events[bit] <= replay->shown.events[bit])
        return false;
    replay->shown.events[bit]++;
    return true;
}

bool replay_diagnostic(Replay *replay, const char *encoding, size_t length)
{
    uint64_t hash = XXH3_64bits(encoding, length);
    for (size_t i = 0; i < replay->unmet; i++) {
        if (replay->diagnostics[i] == hash) {
            replay->diagnostics[i] = replay->diagnostics[--replay->unmet];
            replay->diagnostics[replay->unmet] = hash;
            return false;
        }
    }
    replay->diagnostics = resize(replay->diagnostics, replay->diagnostic_count + 1, sizeof hash);
    replay->diagnostics[replay->diagnostic_count++] = hash;
    return true;
}
