#include "tram/command/library.h"

#include "tram/module/signature.h"
#include "tram/support/embedded.h"
#include "tram/syntax/cafeobj/cafeobj.h"

/* In the standard files each module starts a line, as `mod! NAME ` or `mod* NAME `. */
static const char *find_definition(const char *text, const char *name)
{
    size_t length = strlen(name), prefix = strlen("\nmod! ");
    for (const char *next = strstr(text, "\nmod"); next; next = strstr(next + 1, "\nmod"))
        if (strncmp(next + prefix, name, length) == 0 && next[prefix + length] == ' ')
            return next;
    return NULL;
}

static Module *load(Library *library, const EmbeddedFile *file, const char *definition)
{
    Source *source = NEW(Source, file->name, file->text, strlen(file->text), .standard = true);
    Reader reader = {.host = library->host, .lexer = lexer_open(&library->names, source)};
    reader.lexer.offset = (size_t)(definition - file->text);
    Command command = cafeobj_read_command(&reader);
    return reader.failed ? NULL : build_module(library, &command.module);
}

Module *library_standard(Library *library, const char *name)
{
    Module *module = map_get(&library->standard, name_of(&library->names, name));
    for (const EmbeddedFile *file = standard_modules; !module && file->name; file++) {
        const char *definition = find_definition(file->text, name);
        module = definition ? load(library, file, definition) : NULL;
        if (module)
            map_put(&library->standard, module->name, module);
    }
    return module;
}

Module *library_find(Library *library, Name name)
{
    Module *module = map_get(&library->modules, name);
    return module ? module : library_standard(library, name);
}

bool library_define(Library *library, const ModuleDraft *draft)
{
    Module *module = build_module(library, draft);
    if (!module)
        return false;
    if (map_get(&library->modules, module->name)) {
        report_warning(library->host, draft->name.place, "redefining module %s", module->name);
        EACH (old, library->defined)
            if (old->name == module->name)
                library->defined.items[old_index] = module;
    } else {
        PUSH(library->defined, module);
    }
    map_put(&library->modules, module->name, module);
    return true;
}

bool library_scope(Library *library, Module *module, Scope *scope)
{
    *scope = (Scope){library->host, &library->names, .module = module};
    return signature_of(module, library->host);
}
