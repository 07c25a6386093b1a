#include "tram/command/switch.h"

#include "tram/command/file.h"
#include "tram/command/meter.h"
#include "tram/elaborate/library.h"
#include "tram/syntax/reader.h"

#include <stdlib.h>

/* The first word of each harmless switch. */
#define HARMLESS                                                                                                       \
    "memo clean statistics stats verbose quiet all show print tree find check debug tram compiler "                    \
    "mel parse abbrev blips clear gc obj2 ? step stop exec auto reduce cond sys include variable variables fast no "   \
    "reg regularize development"
#define ON "on yes"

static bool starts(const char *line, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(line, prefix, length) == 0 && (!line[length] || line[length] == ' ');
}

static void set_folders(Tram *tram, const Words *words)
{
    bool removing = spells(words->items[1].name, "-");
    if (!is_one_of(words->items[1].name, "+ -"))
        tram->files->folders.count = 0;
    for (const char *next = LAST(*words).name; *next; next += strspn(next, ":")) {
        size_t length = strcspn(next, ":");
        const char *named = format_string("%.*s/", (int)length, next);
        size_t kept = 0;
        EACH (folder, tram->files->folders)
            if (!spells(folder, named))
                tram->files->folders.items[kept++] = folder;
        tram->files->folders.count = kept;
        if (!removing)
            PUSH(tram->files->folders, named);
        next += length;
    }
}

/* CafeOBJ would stop there and show the term as it stands. That is no answer, so here it is an error. */
static bool set_rewrite_limit(Tram *tram, const Words *words)
{
    char *end = "";
    tram->meter->rewrite_switch = words->count > 2 ? strtoull(LAST(*words).name, &end, 10) : 0;
    return !*end || report_error(&tram->host, LAST(*words).place, "this switch must be set to a number, or to '.'");
}

/* Whether the setting would change answers in a way that tram lacks. */
static bool is_refused(const char *line, Word value)
{
    if (starts(line, "exec limit") || starts(line, "stop pattern"))
        return !is_one_of(value.name, "limit pattern");
    return starts(line, "BOOL") ||
           (is_one_of(value.name, ON) && (starts(line, "step") || starts(line, "no idcomp") ||
                                          starts(line, "regularize signature") || starts(line, "reg signature")));
}

static bool *flag_named(Tram *tram, const char *line, bool *inverted)
{
    *inverted = starts(line, "include") || starts(line, "show retracts");
    if (starts(line, "show retracts"))
        return &tram->switches->style.no_retracts;
    if (starts(line, "print with parens"))
        return &tram->switches->style.parentheses;
    if (starts(line, "show var sorts") && !language_at(tram->place)->terms.declares_variables)
        return &tram->switches->style.variable_sorts;
    if (starts(line, "reduce conditions"))
        return &tram->switches->reduces_conditions;
    if (starts(line, "trace"))
        return starts(line, "trace whole") ? &tram->switches->trace_whole : &tram->switches->trace;
    if (starts(line, "auto context"))
        return &tram->switches->auto_context;
    if (starts(line, "always memo"))
        return &tram->library->always_memo;
    if (starts(line, "include BOOL"))
        return &tram->library->omit_bool;
    if (starts(line, "include RWL"))
        return &tram->library->omit_rwl;
    return starts(line, "accept =*= proof") ? &tram->library->accept_equivalence : NULL;
}

bool run_set(Tram *tram, const Command *command)
{
    const Words *words = &command->words;
    if (!words->count)
        return report_error(&tram->host, command->keyword.place, "'set' needs the name of a switch");
    Text text = {0};
    EACH (word, *words)
        text_format(&text, "%s%s", word_index ? " " : "", word.name);
    const char *line = text_string(&text);

    if (starts(line, "rwt limit") || starts(line, "rewrite limit"))
        return set_rewrite_limit(tram, words);
    if (starts(line, "libpath") && words->count > 1) {
        set_folders(tram, words);
        return true;
    }
    bool inverted, *flag = flag_named(tram, line, &inverted);
    if (flag && !is_one_of(LAST(*words).name, ON " off no"))
        return report_error(&tram->host, LAST(*words).place, "this switch must be set 'on' or 'off'");
    if (flag)
        *flag = is_one_of(LAST(*words).name, ON) != inverted;
    else if (is_refused(line, LAST(*words)))
        return report_error(&tram->host, words->items[0].place, "'set %s' is not supported", line);
    else if (!is_one_of(words->items[0].name, HARMLESS))
        report_warning(&tram->host, words->items[0].place, "skipping 'set %s': there is no such switch", line);
    return true;
}
