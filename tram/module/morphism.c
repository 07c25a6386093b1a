#include "tram/module/morphism.h"

#include "tram/support/collector.h"

typedef struct {
    Copies *copies;
    const Renaming *renaming;
    Mapping mapping;
    Map modules; /* each affected module to what stands for it */
    Map keys;    /* each affected module to a name for how it was affected */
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
    Module *copy = module_new(module->name);
    copy->title = module->title;
    copy->keyword = module->keyword;
    copy->dialect = module->dialect;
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
    /* Only OBJ3 can ask for the variables of a copy. */
    for (size_t i = 0; module->dialect == DIALECT_OBJ3 && i < module->variables.capacity; i++) {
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

/* Keys hold addresses, so the table keeps what they point to alive, lest an address be used again. */
static void add_to_key(Copies *copies, Text *key, const void *part)
{
    text_append(key, &part, sizeof part);
    if (part && !map_get(&copies->modules, part))
        map_put(&copies->modules, part, part);
}

static Name finish_key(Copies *copies, const Text *key)
{
    return name_of_bytes(&copies->keys, key->bytes, key->length);
}

/* NULL if the translation leaves the module as it is. */
static Name key_of(Translation *translation, const Module *module)
{
    Text key = {0};
    bool affected = false;
    add_to_key(translation->copies, &key, module);
    EACH (imported, module->imports) {
        Name part = map_get(&translation->keys, imported);
        text_append(&key, &part, sizeof part);
        affected |= part != NULL;
    }
    EACH (sort, module->sorts) {
        Name name = map_get(&translation->renaming->sorts, sort);
        text_append(&key, &name, sizeof name);
        affected |= name != NULL;
    }
    EACH (declaration, module->declarations) {
        const Notation *notation = map_get(&translation->renaming->declarations, declaration);
        text_append(&key, notation ? &notation->name : &(Name){NULL}, sizeof(Name));
        affected |= notation != NULL;
    }
    return affected ? finish_key(translation->copies, &key) : NULL;
}

static Module *translate(Translation *translation, Module *root)
{
    EACH (module, root->closure) {
        Name key = map_get(&translation->modules, module) ? NULL : key_of(translation, module);
        if (!key)
            continue;
        Module *copy = map_get(&translation->copies->modules, key);
        if (copy)
            map_contents(&translation->mapping, module, copy);
        else
            map_put(&translation->copies->modules, key, copy = copy_module(translation, module));
        map_put(&translation->modules, module, copy);
        map_put(&translation->keys, module, key);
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
    Text key = {0};
    add_to_key(translation->copies, &key, binding.view->target);
    EACH (module, binding.parameter->closure) {
        const Module *source = module == binding.parameter          ? binding.view->theory
                               : is_part(module, binding.parameter) ? module->theory
                                                                    : module;
        EACH (sort, source->sorts) {
            const Sort *image = map_get(&view->sorts, sort);
            add_to_key(translation->copies, &key, image);
            if (image && sort_index < module->sorts.count)
                map_put(&translation->mapping.sorts, module->sorts.items[sort_index], image);
        }
        EACH (declaration, source->declarations) {
            const Image *image = map_get(&view->declarations, declaration);
            if (!image || declaration_index >= module->declarations.count)
                continue;
            const Pattern *term = image->term;
            if (term && term->kind == PATTERN_LITERAL && term_is_small(term->literal))
                text_append(&key, &term->literal, sizeof term->literal);
            else
                add_to_key(translation->copies, &key, term ? (const void *)term : image->declaration);
            map_put(&translation->mapping.declarations, module->declarations.items[declaration_index], image);
        }
    }
    Name name = finish_key(translation->copies, &key);
    EACH (module, binding.parameter->closure) {
        if (module == binding.parameter || is_part(module, binding.parameter)) {
            map_put(&translation->modules, module, binding.view->target);
            map_put(&translation->keys, module, name);
        }
    }
}

Module *module_instantiate(Copies *copies, Module *module, const Binding *bindings, size_t count)
{
    Translation translation = {.copies = copies, .renaming = &(Renaming){.sorts = {0}}};
    Text title = {0};
    for (size_t i = 0; i < count; i++) {
        bind(&translation, bindings[i]);
        if (module->dialect == DIALECT_OBJ3)
            text_format(&title, "%s%s", i ? "," : "", bindings[i].view->title);
        else
            text_format(&title, "%s%s <= %s", i ? ", " : "", bindings[i].parameter->name, bindings[i].view->title);
    }
    Module *instance = translate(&translation, module);
    instance->title =
        format_string(module->dialect == DIALECT_OBJ3 ? "%s[%s]" : "%s(%s)", module->title, text_string(&title));
    return instance;
}

Module *module_rename(Copies *copies, Module *module, const Renaming *renaming)
{
    Translation translation = {.copies = copies, .renaming = renaming};
    Module *renamed = translate(&translation, module);
    if (renamed != module)
        renamed->title = format_string(module->dialect == DIALECT_OBJ3 ? "%s * (...)" : "%s * { ... }", module->title);
    return renamed;
}

Module *module_sum(Copies *copies, Module *left, Module *right)
{
    Text text = {0};
    text_add(&text, "+");
    add_to_key(copies, &text, left);
    add_to_key(copies, &text, right);
    Name key = finish_key(copies, &text);
    Module *sum = map_get(&copies->modules, key);
    if (!sum) {
        sum = module_new(format_string("%s + %s", left->title, right->title));
        sum->dialect = left->dialect;
        sum->keyword = left->dialect == DIALECT_OBJ3 ? left->keyword : sum->keyword;
        module_import(sum, left);
        module_import(sum, right);
        sum->principal_sort = module_principal_sort(left);
        map_put(&copies->modules, key, sum);
    }
    return sum;
}
