/* --timeline: the work and the waits of each process. A process is a thread of the rank that it was on. */
#include "cli/memory.h"
#include "cli/report/report.h"

#include <stdlib.h>

static struct {
    ProcessSpell *items;
    size_t count, capacity;
} spells;

static void observe(const TramEvent *event)
{
    if (spells.count == spells.capacity) {
        spells.capacity = 2 * spells.capacity + 64;
        spells.items = need(reallocarray(spells.items, spells.capacity, sizeof(ProcessSpell)));
    }
    spells.items[spells.count++] =
        (ProcessSpell){event->state,
                       (RankId)event->origin,
                       event->start,
                       event->seconds,
                       .wait = event->subject ? formatted("%s", event->subject) : NULL,
                       .place = event->subject ? formatted("%s:%u", event->file, event->line) : NULL};
}

void processes_drain(void (*take)(void *context, const ProcessSpell *spell), void *context)
{
    for (size_t i = 0; i < spells.count; i++) {
        take(context, &spells.items[i]);
        free(spells.items[i].wait);
        free(spells.items[i].place);
    }
    free(spells.items);
    spells.items = NULL;
    spells.count = spells.capacity = 0;
}

const Report processes_report = {TRAM_EVENT_PROCESS, observe, NULL};
