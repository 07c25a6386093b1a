/* Finds files, and runs the commands in them. */
#include "tram/command/state.h"
#include "tram/syntax/cafeobj/cafeobj.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { NESTING_LIMIT = 64 };

bool run_source(Tram *tram, const char *path, const char *text, size_t length)
{
    char *copy = allocate_bytes(length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    Source *source = NEW(Source, format_string("%s", path), copy, .length = length);
    Reader reader = {.host = &tram->host, .lexer = lexer_open(&tram->library.names, source)};
    PUSH(tram->reading, source);
    spans_notice_source(tram, source);
    bool good = true;
    for (bool ended = false; good && !ended && !tram->quit;) {
        tram->place = (Place){source, reader.lexer.offset};
        Command command = cafeobj_read_command(&reader);
        tram->place = command.keyword.place;
        if (command.echo.length)
            text_append(&tram->transcript, command.echo.bytes, command.echo.length);
        good = !reader.failed && run_command_in_role(tram, &command);
        text_flush(&tram->transcript);
        ended = command.kind == COMMAND_END;
    }
    tram->reading.count--;
    return good;
}

typedef struct {
    const char *path;
    char *text; /* from malloc; NULL until a file is found */
    size_t length;
    int error; /* the most telling so far */
} Found;

static void try_folder(Tram *tram, const char *folder, size_t folder_length, const char *name, Found *found)
{
    static const char *const suffixes[] = {"", ".cafe", ".mod"};
    for (size_t i = 0; !found->text && i < LENGTH(suffixes); i++) {
        found->path = format_string("%.*s%s%s", (int)folder_length, folder, name, suffixes[i]);
        found->text = tram->host.read(tram->host.context, found->path, &found->length);
        if (!found->text && found->error == ENOENT)
            found->error = errno;
    }
}

static Found find_file(Tram *tram, const char *name, Place place)
{
    Found found = {.error = ENOENT};
    bool relative = name[0] != '/';
    const char *slash = place.source && relative ? strrchr(place.source->path, '/') : NULL;
    if (slash)
        try_folder(tram, place.source->path, (size_t)(slash + 1 - place.source->path), name, &found);
    try_folder(tram, "", 0, name, &found);
    EACH (folder, tram->folders)
        if (relative)
            try_folder(tram, folder, strlen(folder), name, &found);
    return found;
}

static bool may_read(Tram *tram, const char *path, Place place)
{
    EACH (source, tram->reading)
        if (spells(source->path, path))
            return report_error(&tram->host, place, "'%s' is being read already, so this would never end", path);
    if (tram->reading.count >= NESTING_LIMIT)
        return report_error(&tram->host, place, "files are nested %d deep: does '%s' read itself?", NESTING_LIMIT,
                            path);
    return true;
}

typedef struct {
    Tram *tram;
    Found found;
    Place place;
    bool good;
} Input;

static void run_input(void *argument)
{
    Input *input = argument;
    const Found *found = &input->found;
    input->good = may_read(input->tram, found->path, input->place) &&
                  run_source(input->tram, found->path, found->text, found->length);
}

static bool run_found(Tram *tram, const char *name, Found found, Place place)
{
    if (!found.text)
        return report_error(&tram->host, place, "cannot read '%s': %s", name, strerror(found.error));
    Input input = {tram, found, .place = place};
    Fault fault = fault_catch(run_input, &input);
    free(found.text);
    if (fault)
        fault_raise(fault);
    return input.good;
}

bool run_file(Tram *tram, const char *name, Place place)
{
    return run_found(tram, name, find_file(tram, name, place), place);
}

/* CafeOBJ keeps its standard modules in files such as `base_bool`, which people require. */
static bool names_standard_module(Tram *tram, Name feature)
{
    char *name = duplicate(feature, strlen(feature) + 1);
    for (char *next = name; *next; next++)
        *next = (char)(*next == '_' ? '-' : toupper((unsigned char)*next));
    return library_standard(&tram->library, name);
}

bool run_require(Tram *tram, Word feature)
{
    if (map_get(&tram->features, feature.name))
        return true;
    /* `require a::b` means the file a/b. */
    Text name = {0};
    for (const char *next = feature.name; *next; next++) {
        bool separator = next[0] == ':' && next[1] == ':';
        text_append(&name, separator ? "/" : next, 1);
        next += separator;
    }
    Found found = find_file(tram, text_string(&name), feature.place);
    if (!found.text && names_standard_module(tram, feature.name))
        return true;
    if (found.text)
        map_put(&tram->features, feature.name, feature.name);
    return run_found(tram, feature.name, found, feature.place);
}
