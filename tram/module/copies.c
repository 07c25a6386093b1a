#include "tram/module/copies.h"

#include "tram/support/collector.h"
#include "tram/term/literal.h"

void derivation_add_address(Derivation *derivation, const void *address)
{
    text_append(&derivation->key, &address, sizeof address);
}

void derivation_add_source(Derivation *derivation, const void *source)
{
    derivation_add_address(derivation, source);
    if (source)
        PUSH(derivation->sources, source);
}

void derivation_add_term(Derivation *derivation, const Pattern *term)
{
    stack_check();
    text_append(&derivation->key, &(uint8_t){term->kind}, 1);
    switch (term->kind) {
    case PATTERN_APPLICATION: derivation_add_address(derivation, term->declaration); break;
    case PATTERN_VARIABLE: derivation_add_address(derivation, term->variable->name); break;
    case PATTERN_SORT_NAME: derivation_add_address(derivation, term->named_sort); break;
    default: literal_print(&derivation->key, term->literal); derivation_add_address(derivation, NULL);
    }
    for (size_t i = 0; i < term->count; i++)
        derivation_add_term(derivation, term->arguments[i]);
}

Derivation *copies_enter(Copies *copies, Derivation *derivation)
{
    Name key = name_of_bytes(&copies->keys, derivation->key.bytes, derivation->key.length);
    Derivation *known = map_get(&copies->by_key, key);
    if (known)
        return known;
    map_put(&copies->by_key, key, derivation);
    PUSH(copies->all, derivation);
    return derivation;
}

static void mark_in_use(Map *in_use, const Module *module)
{
    if (!module || map_get(in_use, module))
        return;
    stack_check();
    map_put(in_use, module, module);
    EACH (imported, module->imports)
        mark_in_use(in_use, imported);
}

void copies_prune(Copies *copies, Modules roots)
{
    Map in_use = {0};
    EACH (root, roots)
        mark_in_use(&in_use, root);
    Copies kept = {0};
    /* A derivation comes after its sources, so one pass will do. */
    EACH (derivation, copies->all) {
        bool needed = true;
        EACH (source, derivation->sources)
            needed = needed && map_get(&in_use, source);
        if (!needed)
            continue;
        copies_enter(&kept, derivation);
        map_put(&in_use, derivation, derivation);
        mark_in_use(&in_use, derivation->module);
    }
    *copies = kept;
}
