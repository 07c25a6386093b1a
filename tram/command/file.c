#include "tram/command/file.h"

#include "tram/command/source.h"
#include "tram/elaborate/library.h"
#include "tram/elaborate/standard.h"
#include "tram/support/collector.h"
#include "tram/syntax/languages.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { NESTING_LIMIT = 64 };

static Source *source_of(const Tram *tram, const char *path, const char *text, size_t length)
{
    char *copy = allocate_bytes(length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return NEW(Source, format_string("%s", path), copy, length, .indexer = tram->files->indexer);
}

/* UTF-16 and UTF-32 show in a byte order mark, or in zero bytes around the first characters. */
static bool check_encoding(Tram *tram, const Source *source)
{
    const char *text = source->text;
    bool wide = source->length >= 4 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0 ||
                                        (!text[0] && !text[2]) || (!text[1] && !text[3]));
    return !wide ||
           report_error(&tram->host, (Place){0}, "'%s' is in UTF-16 or UTF-32: save it as UTF-8", source->path);
}

/* `asker` is the text that asked for this one, or NULL. */
static bool enter_source(Tram *tram, Source *source, const Source *asker)
{
    source->language = language_of(tram, source->path, asker);
    PUSH(tram->files->reading, source);
    if (asker && source->language->looks_beside_first)
        PUSH(tram->files->read, source);
    bool good = run_source(tram, source);
    tram->files->reading.count--;
    return good;
}

bool run_text(Tram *tram, const char *path, const char *text, size_t length)
{
    Source *source = source_of(tram, path, text, length);
    return check_encoding(tram, source) && enter_source(tram, source, NULL);
}

typedef struct {
    const char *path;
    char *text; /* from malloc; NULL until a file is found */
    size_t length;
    const Language *language; /* of the text that asks for it */
    int error;                /* the most telling so far */
} Found;

static void try_folder(Tram *tram, const char *folder, size_t folder_length, const char *name, Found *found)
{
    const char *const suffixes[] = {"", found->language->suffix, found->language->other_suffix, NULL};
    for (const char *const *suffix = suffixes; !found->text && *suffix; suffix++) {
        found->path = format_string("%.*s%s%s", (int)folder_length, folder, name, *suffix);
        found->text = tram->host.read(tram->host.context, found->path, &found->length);
        if (!found->text && found->error == ENOENT)
            found->error = errno;
    }
}

static void try_beside(Tram *tram, const Source *source, const char *name, Found *found)
{
    const char *slash = source ? strrchr(source->path, '/') : NULL;
    if (source && name[0] != '/')
        try_folder(tram, source->path, slash ? (size_t)(slash + 1 - source->path) : 0, name, found);
}

const char *path_from_directory(const Tram *tram, const char *name)
{
    bool has_moved = name[0] != '/' && tram->files->directories.count;
    return has_moved ? format_string("%s%s", LAST(tram->files->directories), name) : name;
}

static Found find_file(Tram *tram, const char *name, Place place)
{
    Found found = {.language = place.source ? place.source->language : languages[0], .error = ENOENT};
    bool relative = name[0] != '/';
    const char *plain = name;
    if (place.source)
        name = path_from_directory(tram, name);
    if (found.language->looks_beside_first)
        try_beside(tram, place.source, name, &found);
    /* CafeOBJ looks only where it was started, which its users do in the folder of the outermost file. */
    EACH (source, tram->files->reading)
        try_beside(tram, source, name, &found);
    try_beside(tram, place.source, name, &found);
    try_folder(tram, "", 0, name, &found);
    EACH (folder, tram->files->folders)
        if (relative)
            try_folder(tram, folder, strlen(folder), plain, &found);
    return found;
}

static bool may_read(Tram *tram, const char *path, Place place)
{
    EACH (source, tram->files->reading)
        if (spells(source->path, path))
            return report_error(&tram->host, place, "'%s' is being read already, so this would never end", path);
    if (tram->files->reading.count >= NESTING_LIMIT)
        return report_error(&tram->host, place, "files are nested %d deep: does '%s' read itself?", NESTING_LIMIT,
                            path);
    return true;
}

typedef struct {
    const Tram *tram;
    Found found;
    Source *source;
} Input;

static void copy_input(void *argument)
{
    Input *input = argument;
    input->source = source_of(input->tram, input->found.path, input->found.text, input->found.length);
}

static Source *load_found(Tram *tram, const char *name, Found found, Place place)
{
    if (!found.text) {
        report_error(&tram->host, place, "cannot read '%s': %s", name, strerror(found.error));
        return NULL;
    }
    Input input = {tram, .found = found};
    Fault fault = fault_catch(copy_input, &input);
    free(found.text);
    if (fault)
        fault_raise(fault);
    return may_read(tram, found.path, place) && check_encoding(tram, input.source) ? input.source : NULL;
}

const Source *load_file(Tram *tram, const char *name, Place place)
{
    Source *source = load_found(tram, name, find_file(tram, name, place), place);
    if (source)
        source->language = place.source->language;
    return source;
}

static bool run_found(Tram *tram, const char *name, Found found, Place place)
{
    Source *source = load_found(tram, name, found, place);
    return source && enter_source(tram, source, place.source);
}

bool run_file(Tram *tram, const char *name, Place place)
{
    return run_found(tram, name, find_file(tram, name, place), place);
}

bool file_exists(Tram *tram, const char *name, Place place)
{
    Found found = find_file(tram, name, place);
    bool exists = found.text;
    free(found.text);
    return exists;
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

bool run_file_once(Tram *tram, const char *name, Place place)
{
    Found found = find_file(tram, name, place);
    EACH (source, tram->files->read) {
        if (found.text && spells(base_name(source->path), base_name(found.path)) && source->length == found.length &&
            memcmp(source->text, found.text, found.length) == 0) {
            free(found.text);
            return true;
        }
    }
    return run_found(tram, name, found, place);
}

/* CafeOBJ keeps its standard modules in files such as `base_bool`, which people require. */
static bool names_standard_module(Tram *tram, Word feature)
{
    char *name = duplicate(feature.name, strlen(feature.name) + 1);
    for (char *next = name; *next; next++)
        *next = (char)(*next == '_' ? '-' : toupper((unsigned char)*next));
    return library_standard(tram->library, name, language_at(feature.place));
}

bool run_input(Tram *tram, const Command *command)
{
    return run_file(tram, command->name.name, command->name.place);
}

bool run_load(Tram *tram, const Command *command)
{
    EACH (file, command->words) {
        Found found = {.language = file.place.source->language, .error = ENOENT};
        try_folder(tram, "", 0, path_from_directory(tram, file.name), &found);
        if (!run_found(tram, file.name, found.text ? found : find_file(tram, file.name, file.place), file.place))
            return false;
    }
    return true;
}

bool run_provide(Tram *tram, const Command *command)
{
    map_put(&tram->files->features, command->name.name, command->name.name);
    return true;
}

bool run_quit(Tram *tram, const Command *command)
{
    (void)command;
    tram->files->quit = true;
    return true;
}

bool run_require(Tram *tram, const Command *command)
{
    Word feature = command->name, path = command->words.count ? command->words.items[0] : feature;
    if (map_get(&tram->files->features, feature.name))
        return true;
    /* `require a::b` means the file a/b. */
    Text name = {0};
    for (const char *next = path.name; *next; next++) {
        bool separator = next[0] == ':' && next[1] == ':';
        text_append(&name, separator ? "/" : next, 1);
        next += separator;
    }
    Found found = find_file(tram, text_string(&name), feature.place);
    if (!found.text && names_standard_module(tram, feature))
        return true;
    if (found.text)
        map_put(&tram->files->features, feature.name, feature.name);
    return run_found(tram, path.name, found, path.place);
}

/* Only the engine's idea of the directory changes, never the process's. */
bool run_change_directory(Tram *tram, const Command *command)
{
    const char *keyword = command->keyword.name, *name = command->name.name;
    if (!tram->files->directories.count)
        PUSH(tram->files->directories, "");
    if (spells(keyword, "popd")) {
        tram->files->directories.count--;
        return true;
    }
    if (spells(keyword, "pushd"))
        PUSH(tram->files->directories, LAST(tram->files->directories));
    LAST(tram->files->directories) = format_string("%s%s/", name[0] == '/' ? "" : LAST(tram->files->directories), name);
    return true;
}
