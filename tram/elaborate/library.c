#include "tram/elaborate/library.h"

#include "tram/elaborate/builder.h"
#include "tram/elaborate/expression.h"
#include "tram/elaborate/imports.h"
#include "tram/elaborate/standard.h"
#include "tram/elaborate/view.h"
#include "tram/module/signature.h"
#include "tram/support/collector.h"

/* About what a signature and a grammar take for each symbol, and what a program that has run does. */
enum { SYNTAX_BYTES = 700, PROGRAM_BYTES = 2000 };
/* The tables of idle modules may take a twentieth of the memory limit, but no more than this. */
enum { IDLE_BYTES_MOST = 48 << 20 };

static void add_values(Modules *modules, const Map *map)
{
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            PUSH(*modules, map->entries[i].value);
}

/* What was made from a module that has lost its name must not keep that module alive. */
static void prune_copies(Library *library)
{
    Modules roots = {0};
    add_values(&roots, &library->modules);
    for (size_t i = 0; i < library->standard.capacity; i++)
        if (library->standard.entries[i].key)
            add_values(&roots, library->standard.entries[i].value);
    for (size_t i = 0; i < library->views.capacity; i++) {
        const NamedView *named = library->views.entries[i].value;
        if (named)
            PUSH(roots, named->view->target);
    }
    copies_prune(&library->copies, roots);
}

static void outdate_views(Library *library, Name name)
{
    for (size_t i = 0; i < library->views.capacity; i++) {
        NamedView *named = library->views.entries[i].value;
        if (named && (module_uses(named->view->theory, name) || module_uses(named->view->target, name)))
            named->stale = true;
    }
}

static void remove_module(Modules *modules, const Module *module)
{
    size_t kept = 0;
    EACH (other, *modules)
        if (other != module)
            modules->items[kept++] = other;
    if (kept < modules->count)
        modules->items[kept] = NULL;
    modules->count = kept;
}

static size_t table_bytes(const Module *module)
{
    const Signature *signature = module->signature;
    if (!signature)
        return 0;
    size_t per_symbol = SYNTAX_BYTES;
    for (size_t mode = 0; mode < LENGTH(module->programs); mode++)
        per_symbol += module->programs[mode] ? PROGRAM_BYTES : 0;
    return signature->symbol_count * per_symbol + signature->sorts.count * signature->row_words * sizeof(uint64_t);
}

void library_touch(Library *library, Module *module, const Module *selected)
{
    Modules *recent = &library->recent;
    bool is_named = map_get(&library->modules, module->name) == module;
    if (!is_named || (recent->count && LAST(*recent) == module) || !signature_of(module, library->host))
        return;
    remove_module(recent, module);
    size_t bytes = 0, limit = library->host->memory_limit / 20;
    if (limit > IDLE_BYTES_MOST)
        limit = IDLE_BYTES_MOST;
    for (size_t i = recent->count; i-- > 0;) {
        Module *other = recent->items[i];
        bytes += table_bytes(other);
        if (bytes > limit && !module_is_layer_of(other, selected)) {
            module_drop_tables(other);
            remove_module(recent, other);
        }
    }
    PUSH(*recent, module);
}

void library_enter(Library *library, Module *module)
{
    const Module *replaced = map_get(&library->modules, module->name);
    map_put(&library->modules, module->name, module);
    if (!replaced) {
        PUSH(library->defined, module);
        return;
    }
    EACH (old, library->defined)
        if (old->name == module->name)
            library->defined.items[old_index] = module;
    remove_module(&library->recent, replaced);
    outdate_views(library, module->name);
}

void library_forget_openings(Library *library)
{
    memset(&library->openings, 0, sizeof library->openings);
}

void library_forget(Library *library)
{
    library->modules = library->definitions = library->views = (Map){0};
    library->defined = library->recent = library->used = (Modules){0};
    library_forget_openings(library);
    prune_copies(library);
}

typedef struct {
    ModuleDraft draft;
    bool adopted; /* and so its draft is empty */
    bool stale;   /* it was built on a module that has been redefined since */
} Definition;

static Module *build_definition(Library *library, const Definition *definition)
{
    Module *module = build_module(library, &definition->draft);
    if (!module)
        return NULL;
    if (!library->checking || library->derives_in_check)
        library->derive(library, module);
    library_enter(library, module);
    map_put(&library->definitions, module->name, definition);
    return module;
}

Module *library_find(Library *library, Name name, const Language *language)
{
    Module *known = map_get(&library->modules, name);
    if (!known || known->language != language)
        return library_standard(library, name, language);
    Definition *definition = map_get(&library->definitions, name);
    if (!language->modules.rebuilds_importers || !definition->stale)
        return known;
    stack_check();
    definition->stale = false;
    Module *module = build_definition(library, definition);
    definition->stale = !module;
    if (!module)
        report_note(library->host, definition->draft.name.place,
                    "%s was being built again, because a module that it uses has been redefined", name);
    return module;
}

static void outdate_users(Library *library, const Definition *definition, Name name)
{
    EACH (module, library->defined) {
        Definition *other = map_get(&library->definitions, module->name);
        if (module->language->modules.rebuilds_importers && !other->adopted)
            other->stale = other != definition && (other->stale || module_uses(module, name));
    }
    prune_copies(library);
}

void library_adopt(Library *library, Module *module)
{
    Definition *definition = NEW(Definition, .adopted = true);
    library_enter(library, module);
    map_put(&library->definitions, module->name, definition);
    outdate_users(library, definition, module->name);
}

static bool is_same_text(Place one, Place other)
{
    return one.source && other.source && one.end - one.offset == other.end - other.offset &&
           memcmp(one.source->text + one.offset, other.source->text + other.offset, one.end - one.offset) == 0;
}

/* Files that each load what they need define the same modules over and over. */
static bool is_repeated(const Library *library, const Definition *definition)
{
    const Definition *known = map_get(&library->definitions, definition->draft.name.name);
    return known && is_same_text(known->draft.text, definition->draft.text) &&
           known->draft.omit_bool == definition->draft.omit_bool &&
           known->draft.imports.count == definition->draft.imports.count;
}

static Definition *definition_of(const Library *library, const ModuleDraft *draft)
{
    Definition *definition = NEW(Definition, .draft = *draft);
    definition->draft.omit_bool |= library->omit_bool;
    EACH (name, library->includes)
        if (language_at(name.place) == language_at(draft->name.place))
            PUSH(definition->draft.imports, NEW(ModuleExpression, EXPRESSION_NAME, .word = name));
    return definition;
}

bool library_define(Library *library, const ModuleDraft *draft)
{
    Name name = draft->name.name;
    bool again = map_get(&library->modules, name);
    Definition *definition = definition_of(library, draft);
    if (is_repeated(library, definition))
        return library_find(library, name, language_at(draft->name.place));
    if (!build_definition(library, definition))
        return false;
    if (!again)
        return true;
    report_warning(library->host, draft->name.place, "redefining module %s", name);
    outdate_users(library, definition, name);
    return true;
}

static View *evaluate_view(Library *library, const ViewDraft *draft)
{
    Module *theory = evaluate_expression(library, draft->theory, NULL);
    Module *context = theory && draft->parameters.count ? module_new(theory->name, theory->language) : NULL;
    if (!theory || (context && !add_imports(library, context, &(ModuleDraft){.parameters = draft->parameters})))
        return NULL;
    Module *target = evaluate_expression(library, draft->target, context);
    View *view = target ? build_view(library, draft, theory, target) : NULL;
    if (view && context)
        view->parameters = context->parameters;
    return view;
}

NamedView *library_build_view(Library *library, Name name, const ViewDraft *draft)
{
    View *view = evaluate_view(library, draft);
    if (view && name)
        view->title = name;
    return view ? NEW(NamedView, *draft, .view = view) : NULL;
}

/* Which modules have instances under a view is not recorded, so all that might are built again. */
static void outdate_instances(Library *library, const View *view)
{
    EACH (module, library->defined)
        if (module->language->modules.names_instances && module_includes(module, view->target) &&
            module != view->target)
            ((Definition *)map_get(&library->definitions, module->name))->stale = true;
}

bool library_define_view(Library *library, Word name, const ViewDraft *draft)
{
    const NamedView *known = name.name ? map_get(&library->views, name.name) : NULL;
    if (known && is_same_text(known->draft.text, draft->text))
        return true;
    NamedView *named = library_build_view(library, name.name, draft);
    if (!named || !name.name)
        return named;
    if (known) {
        report_warning(library->host, name.place, "redefining view %s", name.name);
        outdate_instances(library, known->view);
    }
    map_put(&library->views, name.name, named);
    return true;
}

const View *library_current_view(Library *library, NamedView *named)
{
    if (!named->stale)
        return named->view;
    stack_check();
    /* Its target may have come to use the view itself. That use gets the view as it was. */
    named->stale = false;
    View *view = evaluate_view(library, &named->draft);
    named->stale = !view;
    if (!view) {
        report_note(library->host, named->draft.place,
                    "the view %s was being built again, because a module that it uses has been redefined",
                    named->view->title);
        return NULL;
    }
    view->title = named->view->title;
    named->view = view;
    return view;
}

bool library_scope(Library *library, Module *module, Scope *scope)
{
    *scope = (Scope){library->host, &library->names, .module = module};
    return signature_of(module, library->host);
}
