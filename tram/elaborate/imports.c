#include "tram/elaborate/imports.h"

#include "tram/elaborate/expression.h"
#include "tram/elaborate/standard.h"

static bool has_transitions(const ModuleDraft *draft)
{
    EACH (clause, draft->clauses)
        if (clause.transition)
            return true;
    return false;
}

static void import_once(Module *module, Module *imported)
{
    if (!module_includes(module, imported))
        module_import(module, imported);
}

static void add_implicit_imports(Library *library, Module *module, const ModuleDraft *draft)
{
    const Language *language = module->language;
    const char *common = language->modules.common_import;
    if (common && !(module->standard && spells(module->name, common)))
        import_once(module, library_standard(library, common, language));
    if (!module->standard && !module->base && !draft->omit_bool)
        import_once(module, library_standard(library, "BOOL", language));
    if (has_transitions(draft) && !library->omit_rwl && library_standard(library, "RWL", language))
        import_once(module, library_standard(library, "RWL", language));
}

static bool add_parameter(Library *library, Module *module, const ParameterDraft *draft)
{
    Module *theory = evaluate_expression(library, draft->theory, module);
    if (!theory)
        return false;
    EACH (earlier, module->parameters)
        if (earlier->name == draft->name.name)
            return report_error(library->host, draft->name.place, "there is a parameter %s already", earlier->name);
    /* The prelude's objects need no image in a view, so an instance must get them from here. */
    EACH (member, theory->closure)
        if (member->standard && member != theory && spells(member->keyword, "obj"))
            import_once(module, member);
    PUSH(module->parameters, module_parameter(&library->names, draft->name.name, theory));
    module_import(module, LAST(module->parameters));
    return true;
}

/* Failing a sort of its own, an OBJ3 module has the first principal sort that it meets. */
static void offer_principal_sort(Module *module, const Module *other)
{
    if (module->language->modules.inherits_principal_sort && !module->principal_sort && other)
        module->principal_sort = other->principal_sort;
}

bool add_imports(Library *library, Module *module, const ModuleDraft *draft)
{
    add_implicit_imports(library, module, draft);
    EACH (parameter, draft->parameters)
        if (!add_parameter(library, module, &parameter))
            return false;
    offer_principal_sort(module, module->base);
    bool whole = true;
    EACH (expression, draft->imports) {
        Module *imported = evaluate_expression(library, expression, module);
        whole = whole && imported;
        if (!imported && !library->checking)
            return false;
        if (!imported)
            continue;
        module_import(module, imported);
        offer_principal_sort(module, imported);
        if (expression->used)
            PUSH(module->used, imported);
    }
    EACH (parameter, module->parameters)
        offer_principal_sort(module, parameter);
    return whole;
}
