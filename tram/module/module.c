#include "tram/module/module.h"

#include "tram/support/collector.h"

#include <assert.h>

enum { PRECEDENCE_CLOSED = 0, PRECEDENCE_PREFIX = 15, PRECEDENCE_OPEN = 41 };

/* A closure of more modules than this shares its array with those that extend it. */
enum { LONG_CLOSURE = 64 };

Module *module_new(Name name, const Language *language)
{
    Module *module = NEW(Module, .name = name, .title = name, .keyword = "module", .language = language);
    PUSH(module->closure, module);
    return module;
}

Module *module_new_layer(Module *base, Name name)
{
    Module *layer = module_new(name, base->language);
    layer->base = base;
    if (base->language->modules.layers_are_the_module)
        layer->keyword = base->keyword;
    module_import(layer, base);
    return layer;
}

bool module_includes(const Module *module, const Module *other)
{
    EACH (member, module->closure)
        if (member == other)
            return true;
    return false;
}

bool module_is_layer_of(const Module *member, const Module *module)
{
    for (; module; module = module->base)
        if (module == member)
            return true;
    return false;
}

bool module_uses(const Module *module, Name name)
{
    EACH (member, module->closure)
        if (!member->standard && (member->theory ? member->theory : member)->name == name)
            return true;
    return false;
}

/* In a chain of imports each closure is the one before it and one more module, so long closures share one array.
 * An element beyond the end of a closure is NULL until some longer closure has claimed it. */
static void extend_closure(Modules *closure, Module *member)
{
    bool claimed = closure->count < closure->capacity && closure->items[closure->count];
    if (claimed) {
        closure->items = duplicate(closure->items, closure->count * sizeof(Module *));
        closure->capacity = closure->count;
    }
    PUSH(*closure, member);
}

static bool starts_with(Modules whole, Modules part)
{
    return part.count <= whole.count && memcmp(whole.items, part.items, part.count * sizeof(Module *)) == 0;
}

static void merge_closure(Modules *closure, Modules added)
{
    Map present = map_with_room(closure->count);
    EACH (member, *closure)
        map_put(&present, member, member);
    EACH (member, added)
        if (!map_get(&present, member))
            extend_closure(closure, member);
}

void module_import(Module *module, Module *imported)
{
    Modules *closure = &module->closure, added = imported->closure;
    PUSH(module->imports, imported);
    assert(!module->signature && LAST(*closure) == module);
    closure->items[--closure->count] = NULL;
    /* A shared array keeps its later members alive, and a passage must not outlive its `close`. */
    bool starts_passage = module->base && !module->base->base;
    if (!starts_with(added, *closure)) {
        merge_closure(closure, added);
    } else if (added.count > LONG_CLOSURE && !starts_passage) {
        *closure = added;
    } else {
        closure->items = NEW_ARRAY(Module *, closure->capacity = added.count + 1);
        memcpy(closure->items, added.items, added.count * sizeof(Module *));
        closure->count = added.count;
    }
    extend_closure(closure, module);
}

void module_drop_tables(Module *module)
{
    if (module->keeps_tables)
        return;
    module->signature = NULL;
    module->grammar = NULL;
    module->parse_cache = NULL;
    memset(module->programs, 0, sizeof module->programs);
}

Sort *module_add_sort(Module *module, Name name)
{
    assert(!module->signature);
    Sort *sort = NEW(Sort, .name = name, .owner = module);
    sort->error = NEW(Sort, .name = format_string("?%s", name), .owner = module, .proper = sort);
    PUSH(module->sorts, sort);
    map_put(&module->sorts_by_name, name, sort);
    return sort;
}

Sorts module_find_sorts(const Module *module, Name name)
{
    Sorts found = {0};
    EACH (member, module->closure) {
        const Sort *sort = map_get(&member->sorts_by_name, name);
        /* Copies of a sort of literals are one sort. */
        if (sort && !(found.count && sort->literal && sort->literal == found.items[0]->literal))
            PUSH(found, sort);
    }
    return found;
}

Declarations module_find_declarations(const Module *module, Name name)
{
    Declarations found = {0};
    EACH (member, module->closure)
        EACH (declaration, member->declarations)
            if (declaration->notation.name == name)
                PUSH(found, declaration);
    return found;
}

const Declaration *module_find_standard(const Module *module, Name name)
{
    Declarations found = module_find_declarations(module, name);
    return found.count && found.items[0]->owner->standard ? found.items[0] : NULL;
}

Module *module_find_import(const Module *module, Name name)
{
    for (size_t i = module->closure.count; i-- > 0;)
        if (module->closure.items[i]->name == name)
            return module->closure.items[i];
    return NULL;
}

const Variable *module_find_variable(const Module *module, Name name)
{
    for (const Module *layer = module; layer; layer = layer->base) {
        const Variable *variable = map_get(&layer->variables, name);
        if (variable || layer->hides_variables)
            return variable;
    }
    return NULL;
}

bool module_has_lost(const Module *module, Name name)
{
    EACH (member, module->closure)
        if (map_get(&member->lost, name))
            return true;
    return false;
}

const Pattern *module_find_let(const Module *module, Name name)
{
    const Pattern *value = NULL;
    for (size_t i = module->closure.count; !value && i-- > 0;)
        value = map_get(&module->closure.items[i]->lets, name);
    return value;
}

const Sort *module_principal_sort(const Module *module)
{
    if (module->principal_sort)
        return module->principal_sort;
    if (module->sorts.count)
        return module->sorts.items[0];
    if (!module->imports.count || module->language->modules.inherits_principal_sort)
        return NULL;
    return module_principal_sort(LAST(module->imports));
}

Modules module_free_parameters(const Module *module)
{
    Modules found = {0};
    for (size_t i = module->closure.count; i-- > 0;)
        EACH (parameter, module->closure.items[i]->parameters)
            PUSH(found, parameter);
    return found;
}

bool module_is_theory(const Module *module)
{
    return spells(module->keyword, "th") || spells(module->keyword, "fth");
}

Notation notation_of(Names *names, const Name *words, size_t count)
{
    Notation notation = {0};
    if (count == 1 && *words[0] && !strchr(words[0], '_')) {
        notation.name = name_of(names, words[0]);
        PUSH(notation.parts, notation.name);
        return notation;
    }
    Text spelling = {0};
    for (size_t i = 0; i < count; i++) {
        for (const char *next = words[i]; *next;) {
            bool is_hole = *next == '_';
            size_t length = is_hole ? 1 : strcspn(next, "_");
            PUSH(notation.parts, is_hole ? NULL : name_of_bytes(names, next, length));
            if (is_hole)
                notation.holes++;
            text_add(&spelling, spelling.length ? " " : "");
            text_append(&spelling, next, length);
            next += length;
        }
    }
    notation.name = name_of(names, text_string(&spelling));
    return notation;
}

int declaration_precedence(const Declaration *declaration)
{
    const Notation *notation = &declaration->notation;
    if (declaration->attributes.precedence >= 0)
        return declaration->attributes.precedence;
    if (notation->parts.items[0] && LAST(notation->parts))
        return PRECEDENCE_CLOSED;
    bool is_tight = notation->parts.items[0] || declaration->owner->language->terms.postfix_binds_tightly;
    return notation->holes == 1 && is_tight ? PRECEDENCE_PREFIX : PRECEDENCE_OPEN;
}

Pattern *pattern_new(PatternKind kind, size_t count)
{
    Pattern *pattern = allocate(sizeof(Pattern) + count * sizeof(Pattern *));
    pattern->kind = (uint8_t)kind;
    pattern->slot = SLOT_NONE;
    pattern->count = (uint32_t)count;
    return pattern;
}

Pattern *pattern_copy(const Pattern *pattern)
{
    return duplicate(pattern, sizeof(Pattern) + pattern->count * sizeof(Pattern *));
}

bool pattern_mentions(const Pattern *pattern, const Variable *variable)
{
    stack_check();
    for (size_t i = 0; i < pattern->count; i++)
        if (pattern_mentions(pattern->arguments[i], variable))
            return true;
    return pattern->kind == PATTERN_VARIABLE && pattern->variable == variable;
}
