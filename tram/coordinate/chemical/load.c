#include "tram/coordinate/chemical/load.h"

#include "tram/support/clock.h"
#include "tram/support/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

void usage_end_spell(Usage *usage, double end)
{
    /* Those that no longer count are dropped whenever the array is full. */
    if (usage->spells.count == usage->spells.capacity) {
        size_t kept = 0;
        EACH (spell, usage->spells)
            if (spell.end > end - LOAD_SECONDS)
                usage->spells.items[kept++] = spell;
        usage->spells.count = kept;
    }
    PUSH(usage->spells, (BusySpell){usage->since, end});
    usage->since = 0;
}

double usage_load(const Usage *usage)
{
    double now = clock_seconds(), start = now - LOAD_SECONDS, busy = usage->since ? now - fmax(usage->since, start) : 0;
    for (size_t i = usage->spells.count; i-- > 0 && usage->spells.items[i].end > start;)
        busy += usage->spells.items[i].end - fmax(usage->spells.items[i].start, start);
    return fmin(1, round(100 * busy / LOAD_SECONDS) / 100);
}

/* Leaves in `line` the first of the file's that starts so. Returns the rest of that after its colon, or NULL. */
static const char *read_field(const char *path, const char *name, char *line, int size)
{
    FILE *file = fopen(path, "re");
    const char *colon = NULL;
    while (file && !colon && fgets(line, size, file))
        colon = strncmp(line, name, strlen(name)) == 0 ? strchr(line, ':') : NULL;
    if (file)
        (void)fclose(file);
    return colon ? colon + 1 + strspn(colon + 1, " \t") : NULL;
}

/* Linux gives no model's name on some architectures. */
const char *processor_name(void)
{
    char line[256];
    const char *name = read_field("/proc/cpuinfo", "model name", line, sizeof line);
    struct utsname system = {0};
    uname(&system);
    return name ? format_string("%.*s", (int)strcspn(name, "\n"), name) : format_string("%s", system.machine);
}

size_t memory_left(size_t limit)
{
    char line[256];
    const char *kilobytes = read_field("/proc/self/status", "VmRSS", line, sizeof line);
    size_t used = kilobytes ? (size_t)strtoull(kilobytes, NULL, 10) << 10 : 0;
    return limit > used ? limit - used : 0;
}
