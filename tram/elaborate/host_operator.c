#include "tram/elaborate/host_operator.h"

#include "tram/syntax/printer.h"

static bool bind(Library *library, Declaration *declaration, const Primitive *primitive)
{
    Attributes *attributes = &declaration->attributes;
    if (attributes->theory)
        return report_error(library->host, declaration->place,
                            "the host computes '%s', so it cannot have assoc, comm, idem or an identity",
                            notation_spelling(&declaration->notation));
    attributes->primitive = primitive;
    if (!attributes->strategy.count)
        attributes->strategy = strategy_default(
            declaration->arity, NULL, allocate_bytes(STRATEGY_DEFAULT_ROOM(declaration->arity) * sizeof(Step)));
    return true;
}

bool bind_host_operators(Library *library, Module *module, Place place)
{
    EACH (defined, library->host_operators) {
        if (defined.module != module->name || module->standard)
            continue;
        bool declared = false;
        EACH (declaration, module->declarations) {
            declared |= declaration->notation.name == defined.name;
            if (declaration->notation.name == defined.name && !bind(library, declaration, defined.primitive))
                return false;
        }
        if (!declared && !module->base)
            return report_error(library->host, place, "the host computes '%s', but %s does not declare it",
                                defined.name, module->title);
    }
    return true;
}
