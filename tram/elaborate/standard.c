#include "tram/elaborate/standard.h"

#include "tram/elaborate/builder.h"
#include "tram/support/embedded.h"
#include "tram/syntax/languages.h"
#include "tram/syntax/reader.h"

/* In the standard files each module starts a line, with its keyword and then its name between spaces. */
static const char *name_defined(const char *line, bool view)
{
    if (view != (strncmp(line, "view ", strlen("view ")) == 0))
        return NULL;
    const char *space = line + strspn(line, "abcdefghijklmnopqrstuvwxyz!*");
    return *line >= 'a' && *space == ' ' ? space + 1 : NULL;
}

static const char *find_definition(const char *text, const char *name, bool view)
{
    size_t length = strlen(name);
    for (const char *line = strchr(text, '\n'); line; line = strchr(line, '\n')) {
        const char *defined = name_defined(++line, view);
        if (defined && strncmp(defined, name, length) == 0 && (defined[length] == ' ' || defined[length] == '{'))
            return line;
    }
    return NULL;
}

ModuleNames library_names(Library *library, const Language *language)
{
    ModuleNames names = {0};
    EACH (module, library->defined)
        if (module->language == language)
            PUSH(names, module->name);
    for (const EmbeddedFile *file = standard_modules; file->name; file++) {
        for (const char *line = file->text;
             language_of_suffix(file->name) == language && (line = strchr(line, '\n'));) {
            const char *name = name_defined(++line, false);
            if (name)
                PUSH(names, name_of_bytes(&library->names, name, strcspn(name, " {\n")));
        }
    }
    return names;
}

/* The command that defines the module or the view, or COMMAND_END. */
static Command read_definition(Library *library, const char *name, bool view, const Language *language)
{
    const EmbeddedFile *file = standard_modules;
    const char *definition = NULL;
    while (file->name &&
           !(language_of_suffix(file->name) == language && (definition = find_definition(file->text, name, view))))
        file++;
    if (!definition)
        return (Command){.kind = COMMAND_END};
    Source *source = NEW(Source, file->name, file->text, strlen(file->text), .standard = true, .language = language);
    Reader reader = {.host = library->host, .lexer = lexer_open(&library->names, source)};
    reader.lexer.offset = (size_t)(definition - file->text);
    Command command = language->read_command(&reader);
    return reader.failed ? (Command){.kind = COMMAND_END} : command;
}

Module *library_standard(Library *library, const char *name, const Language *language)
{
    Map *loaded = map_get(&library->standard, language);
    if (!loaded)
        map_put(&library->standard, language, loaded = NEW_ARRAY(Map, 1));
    Module *module = map_get(loaded, name_of(&library->names, name));
    if (module)
        return module;
    Command command = read_definition(library, name, false, language);
    module = command.kind == COMMAND_END ? NULL : build_module(library, &command.module);
    if (module)
        map_put(loaded, module->name, module);
    return module;
}

NamedView *library_standard_view(Library *library, Name name, const Language *language)
{
    NamedView *named = map_get(&library->standard_views, name);
    if (named)
        return named;
    Command command = read_definition(library, name, true, language);
    named = command.kind == COMMAND_END ? NULL : library_build_view(library, name, &command.view);
    if (named)
        map_put(&library->standard_views, name, named);
    return named;
}
