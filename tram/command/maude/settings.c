/* `set`, `show` and `load`. */
#include "tram/command/file.h"
#include "tram/command/maude/commands.h"
#include "tram/command/show.h"
#include "tram/command/switch.h"
#include "tram/elaborate/library.h"
#include "tram/syntax/maude/printer.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"

/* Those that change no answer, and nothing that tram prints. */
#define IDLE_SWITCHES "clear verbose oo omod trace"
#define IDLE_DISPLAYS "advisories loop breakdown gc resources"

static void set_include(Tram *tram, Word module, bool included)
{
    Words *includes = &tram->library->includes, kept = {0};
    EACH (other, *includes)
        if (other.name != module.name)
            PUSH(kept, other);
    if (spells(module.name, "BOOL"))
        tram->library->omit_bool = !included;
    else if (included)
        PUSH(kept, module);
    *includes = kept;
}

static bool *hidden_by(Switches *switches, Name display)
{
    if (is_one_of(display, "timing"))
        return &switches->hides_timing;
    if (is_one_of(display, "stats"))
        return &switches->hides_statistics;
    return is_one_of(display, "command") ? &switches->hides_commands : NULL;
}

bool run_switch(Tram *tram, const Command *command)
{
    const Words *words = &command->words;
    if (words->count < 2 || !is_one_of(LAST(*words).name, "on off"))
        return report_error(&tram->host, LAST(*words).place, "a switch must be set 'on' or 'off'");
    bool on = spells(LAST(*words).name, "on");
    Name first = words->items[0].name, second = words->items[1].name;
    bool shows = spells(first, "show"), *hidden = shows ? hidden_by(tram->switches, second) : NULL;
    if (hidden)
        *hidden = !on;
    else if (is_one_of(first, "include protect extend") && words->count == 3)
        set_include(tram, words->items[1], on);
    else if (spells(first, "clear") && spells(second, "rules"))
        tram->switches->keeps_rules = !on;
    else if (spells(first, "trace") && words->count == 2)
        tram->switches->trace = on;
    else if (spells(first, "print") && spells(second, "attribute") && words->count == 3)
        tram->switches->obeys_print = on;
    else if (spells(first, "print") && spells(second, "attribute"))
        tram->switches->joins_printed_lines = !on;
    else if (!is_one_of(first, IDLE_SWITCHES) && !(shows && is_one_of(second, IDLE_DISPLAYS)) &&
             (on || is_one_of(second, "mixfix flat number rat format")))
        report_warning(&tram->host, command->keyword.place,
                       "this switch is ignored: it changes only what Maude prints");
    return true;
}

static bool show_path(Tram *tram, const Command *command)
{
    Path path;
    if (!find_shown_path(tram, command, &path))
        return false;
    if (shows_only_labels(command))
        print_path_labels(tram, path);
    else
        print_path(tram, path);
    return true;
}

static void show_declaration(Text *text, const Signature *signature, const Declaration *declaration)
{
    text_format(text, "op %s :", notation_spelling(&declaration->notation));
    for (unsigned i = 0; i <= declaration->arity; i++) {
        const Sort *sort = i < declaration->arity ? declaration->arguments[i] : declaration->result;
        text_format(text, " %s%s", i < declaration->arity ? "" : "-> ",
                    sort->universal ? "Universal" : signature->sorts.items[signature_sort(signature, sort)].name);
    }
    text_add(text, " .\n");
}

static bool is_shown_by(const Axiom *axiom, Name aspect)
{
    if (axiom->transition)
        return is_one_of(aspect, "rls rules all");
    return is_one_of(aspect, axiom->membership ? "mbs all" : "eqs all");
}

/* What one module of the closure contributes. */
static void show_part(Text *text, const Signature *signature, const Module *member, Name aspect)
{
    EACH (sort, member->sorts)
        if (is_one_of(aspect, "sorts all") && !sort->universal)
            text_format(text, "sort %s .\n", sort->name);
    EACH (subsort, member->subsorts)
        if (is_one_of(aspect, "sorts all"))
            text_format(text, "subsort %s < %s .\n", subsort.lower->name, subsort.upper->name);
    EACH (declaration, member->declarations)
        if (is_one_of(aspect, "ops all") && !declaration->attributes.internal)
            show_declaration(text, signature, declaration);
    EACH (axiom, member->axioms) {
        if (!member->standard && is_shown_by(axiom, aspect)) {
            maude_print_axiom(text, signature, axiom);
            text_add(text, " .\n");
        }
    }
}

static bool show_module(Tram *tram, const Command *command, Name aspect)
{
    Selection subject;
    if (!choose_subject(tram, command, &subject) || !signature_of(subject.module, &tram->host))
        return false;
    Place text = subject.module->text;
    if (is_one_of(aspect, "module mod") && text.source) {
        text_append(&tram->transcript, text.source->text + text.offset, text.end - text.offset);
        text_add(&tram->transcript, "\n");
        return true;
    }
    EACH (member, subject.module->closure)
        show_part(&tram->transcript, subject.module->signature, member,
                  is_one_of(aspect, "module mod") ? "all" : aspect);
    return true;
}

bool run_display(Tram *tram, const Command *command)
{
    Name first = command->words.items[0].name;
    if (is_show_path(command))
        return show_path(tram, command);
    if (is_one_of(first, "module mod all sorts ops mbs eqs rls rules"))
        return show_module(tram, command, first);
    if (spells(first, "modules")) {
        EACH (module, tram->library->defined)
            text_format(&tram->transcript, "%s %s\n", module->keyword, module->name);
        return true;
    }
    report_warning(&tram->host, command->keyword.place, "'show %s' is skipped: it only displays information", first);
    return true;
}

/* The other files that come with Maude. Only the use of one of their modules is an error, which names the feature. */
#define ABSENT_LIBRARY "file socket process time smt linear machine-int term-order metaInterpreter"

static const char *stem_of(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *suffix = strstr(name, ".maude");
    return suffix && !suffix[strlen(".maude")] ? format_string("%.*s", (int)(suffix - name), name) : name;
}

/* Maude's own library is compiled in. Projects keep copies of it, which are known by their hooks into Maude's code. */
static bool is_library(Tram *tram, Word file)
{
    if (!is_one_of(stem_of(file.name), "prelude model-checker"))
        return false;
    const Source *copy = file_exists(tram, file.name, file.place) ? load_file(tram, file.name, file.place) : NULL;
    return !copy || strstr(copy->text, "id-hook");
}

bool run_read(Tram *tram, const Command *command)
{
    Word file = command->name;
    if (is_library(tram, file))
        return true;
    if (is_one_of(stem_of(file.name), ABSENT_LIBRARY) && !file_exists(tram, file.name, file.place))
        return true;
    if (spells(stem_of(file.name), "full-maude") && !file_exists(tram, file.name, file.place))
        return report_error(&tram->host, file.place, "Full Maude is not supported");
    return spells(command->keyword.name, "sload") ? run_file_once(tram, file.name, file.place)
                                                  : run_file(tram, file.name, file.place);
}
