#include "tram/module/morphism.h"

#include "tram/support/collector.h"
#include "tram/term/literal.h"

/* An entry of the table of copies. Its key spells out how it is made, partly in addresses. */
typedef struct Copy {
    Text key;
    VECTOR(const void *) sources; /* the modules and entries that those addresses lie in, and so keep in use */
    Module *module;               /* of a binding, the view's target; NULL until it is made */
} Copy;

typedef struct {
    Copies *copies;
    const Renaming *renaming;
    Mapping mapping;
    Map modules; /* each affected module to what stands for it */
    Map entries; /* each affected module to the Copy that says how it was affected */
    Map variables;
} Translation;

const Sort *mapping_sort(const Mapping *mapping, const Sort *sort)
{
    if (sort->proper)
        return mapping_sort(mapping, sort->proper)->error;
    const Sort *image = map_get(&mapping->sorts, sort);
    return image ? image : sort;
}

static const Variable *translate_variable(Translation *translation, const Variable *variable)
{
    const Variable *image = map_get(&translation->variables, variable);
    if (!image) {
        image = NEW(Variable, variable->name, mapping_sort(&translation->mapping, variable->sort));
        map_put(&translation->variables, variable, image);
    }
    return image;
}

static const Pattern *expand(const Image *image, const Pattern *term, const Pattern *application)
{
    for (size_t i = 0; term->kind == PATTERN_VARIABLE && i < application->count; i++)
        if (image->parameters[i]->name == term->variable->name)
            return application->arguments[i];
    stack_check();
    Pattern *copy = pattern_copy(term);
    for (size_t i = 0; i < term->count; i++)
        copy->arguments[i] = expand(image, term->arguments[i], application);
    return copy;
}

static const Pattern *translate_pattern(Translation *translation, const Pattern *pattern)
{
    if (!pattern || pattern->kind == PATTERN_LITERAL)
        return pattern;
    stack_check();
    Pattern *copy = pattern_copy(pattern);
    for (size_t i = 0; i < pattern->count; i++)
        copy->arguments[i] = translate_pattern(translation, pattern->arguments[i]);
    if (pattern->kind == PATTERN_VARIABLE) {
        copy->variable = translate_variable(translation, pattern->variable);
    } else if (pattern->kind == PATTERN_SORT_NAME) {
        copy->named_sort = mapping_sort(&translation->mapping, pattern->named_sort);
    } else {
        const Image *image = map_get(&translation->mapping.declarations, pattern->declaration);
        if (image && image->term)
            return expand(image, image->term, copy);
        if (image)
            copy->declaration = image->declaration;
    }
    return copy;
}

static Module *translated(const Translation *translation, Module *module)
{
    Module *image = map_get(&translation->modules, module);
    return image ? image : module;
}

/* A copy lists its sorts and declarations in the order of its original. */
static void map_contents(Mapping *mapping, const Module *original, const Module *copy)
{
    EACH (sort, original->sorts)
        map_put(&mapping->sorts, sort, copy->sorts.items[sort_index]);
    EACH (declaration, original->declarations)
        map_put(&mapping->declarations, declaration,
                NEW(Image, .declaration = copy->declarations.items[declaration_index]));
}

static void copy_signature(Translation *translation, const Module *module, Module *copy)
{
    const Renaming *renaming = translation->renaming;
    EACH (sort, module->sorts) {
        Name name = map_get(&renaming->sorts, sort);
        Sort *twin = module_add_sort(copy, name ? name : sort->name);
        twin->hidden = sort->hidden;
        twin->universal = sort->universal;
        twin->literal = sort->literal;
    }
    EACH (declaration, module->declarations)
        PUSH(copy->declarations, duplicate(declaration, sizeof *declaration));
    Mapping *mapping = &translation->mapping;
    map_contents(mapping, module, copy);

    EACH (subsort, module->subsorts) {
        Subsort image = {mapping_sort(mapping, subsort.lower), mapping_sort(mapping, subsort.upper), subsort.place};
        if (image.lower != image.upper)
            PUSH(copy->subsorts, image);
    }
    EACH (twin, copy->declarations) {
        const Notation *notation = map_get(&renaming->declarations, module->declarations.items[twin_index]);
        if (notation)
            twin->notation = *notation;
        twin->owner = copy;
        twin->result = mapping_sort(mapping, twin->result);
        twin->arguments = duplicate(twin->arguments, twin->arity * sizeof(Sort *));
        for (unsigned i = 0; i < twin->arity; i++)
            twin->arguments[i] = mapping_sort(mapping, twin->arguments[i]);
        twin->attributes.identity = translate_pattern(translation, twin->attributes.identity);
    }
    if (module->principal_sort)
        copy->principal_sort = mapping_sort(mapping, module->principal_sort);
}

static Module *copy_module(Translation *translation, const Module *module)
{
    Module *copy = module_new(module->name, module->language);
    copy->title = module->title;
    copy->keyword = module->keyword;
    copy->standard = module->standard;
    copy->parameter = module->parameter;
    copy->theory = module->theory;
    copy->lost = module->lost;
    EACH (imported, module->imports)
        module_import(copy, translated(translation, imported));
    EACH (used, module->used)
        PUSH(copy->used, translated(translation, used));
    EACH (parameter, module->parameters) {
        Module *image = translated(translation, parameter);
        if (image->parameter && image->name == parameter->name)
            PUSH(copy->parameters, image);
    }
    copy_signature(translation, module, copy);

    EACH (axiom, module->axioms) {
        Axiom *twin = duplicate(axiom, sizeof *axiom);
        twin->left = translate_pattern(translation, axiom->left);
        twin->right = translate_pattern(translation, axiom->right);
        twin->condition = translate_pattern(translation, axiom->condition);
        PUSH(copy->axioms, twin);
    }
    for (size_t i = 0; module->language->modules.scopes_variables && i < module->variables.capacity; i++) {
        MapEntry entry = module->variables.entries[i];
        if (entry.key)
            map_put(&copy->variables, entry.key, translate_variable(translation, entry.value));
    }
    for (size_t i = 0; i < module->lets.capacity; i++) {
        MapEntry entry = module->lets.entries[i];
        if (entry.key)
            map_put(&copy->lets, entry.key, translate_pattern(translation, entry.value));
    }
    return copy;
}

/* The table of copies. */

static void add_address(Copy *entry, const void *address)
{
    text_append(&entry->key, &address, sizeof address);
}

static void add_source(Copy *entry, const void *source)
{
    add_address(entry, source);
    if (source)
        PUSH(entry->sources, source);
}

static void add_term(Copy *entry, const Pattern *term)
{
    stack_check();
    text_append(&entry->key, &term->kind, sizeof term->kind);
    switch (term->kind) {
    case PATTERN_APPLICATION: add_address(entry, term->declaration); break;
    case PATTERN_VARIABLE: add_address(entry, term->variable->name); break;
    case PATTERN_SORT_NAME: add_address(entry, term->named_sort); break;
    default: literal_print(&entry->key, term->literal); add_address(entry, NULL);
    }
    for (size_t i = 0; i < term->count; i++)
        add_term(entry, term->arguments[i]);
}

static void add_image(Copy *entry, const Image *image, unsigned arity)
{
    add_address(entry, image->declaration);
    for (unsigned i = 0; image->parameters && i < arity; i++)
        add_address(entry, image->parameters[i]->name);
    if (image->term)
        add_term(entry, image->term);
}

/* The table's entry with that key. If there is none, this one goes in. */
static Copy *enter(Copies *copies, Copy *entry)
{
    Name key = name_of_bytes(&copies->keys, entry->key.bytes, entry->key.length);
    Copy *known = map_get(&copies->by_key, key);
    if (known)
        return known;
    map_put(&copies->by_key, key, entry);
    PUSH(copies->all, entry);
    return entry;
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
    /* An entry comes after its sources, so one pass will do. */
    EACH (entry, copies->all) {
        bool needed = true;
        EACH (source, entry->sources)
            needed = needed && map_get(&in_use, source);
        if (!needed)
            continue;
        enter(&kept, entry);
        map_put(&in_use, entry, entry);
        mark_in_use(&in_use, entry->module);
    }
    *copies = kept;
}

/* Translating a module and all that it imports. */

/* NULL if the translation leaves the module as it is. */
static Copy *entry_for(Translation *translation, const Module *module)
{
    Copy entry = {0};
    bool affected = false;
    add_source(&entry, module);
    EACH (imported, module->imports) {
        const Copy *part = map_get(&translation->entries, imported);
        add_source(&entry, part);
        affected |= part != NULL;
    }
    EACH (sort, module->sorts) {
        Name name = map_get(&translation->renaming->sorts, sort);
        add_address(&entry, name);
        affected |= name != NULL;
    }
    EACH (declaration, module->declarations) {
        const Notation *notation = map_get(&translation->renaming->declarations, declaration);
        add_address(&entry, notation ? notation->name : NULL);
        affected |= notation != NULL;
    }
    return affected ? enter(translation->copies, duplicate(&entry, sizeof entry)) : NULL;
}

static Module *translate(Translation *translation, Module *root)
{
    EACH (module, root->closure) {
        Copy *entry = map_get(&translation->modules, module) ? NULL : entry_for(translation, module);
        if (!entry)
            continue;
        if (entry->module)
            map_contents(&translation->mapping, module, entry->module);
        else
            entry->module = copy_module(translation, module);
        map_put(&translation->modules, module, entry->module);
        map_put(&translation->entries, module, entry);
    }
    return translated(translation, root);
}

Module *module_parameter(Name name, Module *theory)
{
    Translation translation = {.renaming = &(Renaming){.sorts = {0}}};
    /* In OBJ3, each parameter has its own copy of the theories that its theory is built from. */
    EACH (member, theory->closure) {
        if (member == theory || member->theory || !module_is_theory(member))
            continue;
        Module *part = copy_module(&translation, member);
        part->title = part->name = name;
        part->standard = false;
        part->theory = member;
        map_put(&translation.modules, member, part);
    }
    Module *parameter = copy_module(&translation, theory);
    parameter->title = parameter->name = name;
    parameter->parameter = true;
    parameter->standard = false;
    parameter->theory = theory;
    return parameter;
}

static bool is_part(const Module *module, const Module *parameter)
{
    return module->theory && !module->parameter && module->name == parameter->name;
}

/* A parameter is a copy of its theory, so the view's mapping is carried over by position. */
static void bind(Translation *translation, Binding binding)
{
    const Mapping *view = &binding.view->mapping;
    Copy *entry = NEW(Copy, .module = binding.view->target);
    add_source(entry, binding.view->target);
    EACH (module, binding.parameter->closure) {
        const Module *source =
            module == binding.parameter || is_part(module, binding.parameter) ? module->theory : module;
        EACH (sort, source->sorts) {
            const Sort *image = map_get(&view->sorts, sort);
            add_address(entry, image);
            if (image && sort_index < module->sorts.count)
                map_put(&translation->mapping.sorts, module->sorts.items[sort_index], image);
        }
        EACH (declaration, source->declarations) {
            const Image *image = map_get(&view->declarations, declaration);
            if (!image || declaration_index >= module->declarations.count)
                continue;
            add_image(entry, image, declaration->arity);
            map_put(&translation->mapping.declarations, module->declarations.items[declaration_index], image);
        }
    }
    entry = enter(translation->copies, entry);
    EACH (module, binding.parameter->closure) {
        if (module == binding.parameter || is_part(module, binding.parameter)) {
            map_put(&translation->modules, module, binding.view->target);
            map_put(&translation->entries, module, entry);
        }
    }
}

Module *module_instantiate(Copies *copies, Module *module, const Binding *bindings, size_t count)
{
    Translation translation = {.copies = copies, .renaming = &(Renaming){.sorts = {0}}};
    const Spelling *spelling = &module->language->spelling;
    Text title = {0};
    for (size_t i = 0; i < count; i++) {
        bind(&translation, bindings[i]);
        if (spelling->names_parameters)
            text_format(&title, "%s%s <= %s", i ? ", " : "", bindings[i].parameter->name, bindings[i].view->title);
        else
            text_format(&title, "%s%s", i ? "," : "", bindings[i].view->title);
    }
    Module *instance = translate(&translation, module);
    instance->title = format_string("%s%s%s%s", module->title, spelling->arguments.open, text_string(&title),
                                    spelling->arguments.close);
    return instance;
}

Module *module_rename(Copies *copies, Module *module, const Renaming *renaming)
{
    Translation translation = {.copies = copies, .renaming = renaming};
    Module *renamed = translate(&translation, module);
    if (renamed != module)
        renamed->title = format_string("%s * %s", module->title, module->language->spelling.renaming);
    return renamed;
}

Module *module_sum(Copies *copies, Module *left, Module *right)
{
    Copy *entry = NEW_ARRAY(Copy, 1);
    text_add(&entry->key, "+");
    add_source(entry, left);
    add_source(entry, right);
    entry = enter(copies, entry);
    if (entry->module)
        return entry->module;
    Module *sum = module_new(format_string("%s + %s", left->title, right->title), left->language);
    if (left->language->modules.layers_are_the_module)
        sum->keyword = left->keyword;
    module_import(sum, left);
    module_import(sum, right);
    sum->principal_sort = module_principal_sort(left);
    entry->module = sum;
    return sum;
}
