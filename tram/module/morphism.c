/* An instance is made by copying, which builds the pushout of Burstall and Goguen, "Putting theories together to make
 * specifications" (1977); see also Goguen, "Parameterized programming" (1984). Take
 *
 *     mod! LIST (X :: TRIV) { [Elt < List] ... }    mod! SORT (Y :: TRIV) { pr(LIST(Y)) ... }
 *
 * A parameter is itself a copy of its theory. For SORT(NAT), `bind` says that NAT stands for Y, and Nat for Y's Elt.
 * `translate` then goes through all that SORT imports, each module after its own imports. BOOL is not affected, and
 * stays. LIST(Y) imports Y, so it is copied with its sorts, operators and axioms mapped. Its copy's sorts and operators
 * join the mapping, and so SORT is copied in its turn. A renaming works alike, but starts from the modules that own the
 * names.
 *
 * Before a module is copied, the way in which it is affected is looked up in copies.h. */
#include "tram/module/morphism.h"

#include "tram/module/structured_name.h"
#include "tram/support/collector.h"

typedef struct {
    Copies *copies;
    const Renaming *renaming;
    Mapping mapping;
    Map modules;     /* each affected module to what stands for it */
    Map derivations; /* each affected module to the Derivation that says how it was affected */
    Map variables;
    /* Only where instances have names of their own. */
    Names *names;
    Name prefix; /* of the sorts of a parameter */
    const Binding *bindings;
    size_t binding_count;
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

static Name name_of_copy(const Translation *translation, const Sort *sort)
{
    Name name = map_get(&translation->renaming->sorts, sort);
    if (name || !translation->names)
        return name ? name : sort->name;
    return name_of(translation->names, translation->prefix ? format_string("%s$%s", translation->prefix, sort->name)
                                                           : structured_name_bound(sort->name, translation->bindings,
                                                                                   translation->binding_count));
}

static void copy_signature(Translation *translation, const Module *module, Module *copy)
{
    const Renaming *renaming = translation->renaming;
    EACH (sort, module->sorts) {
        Sort *copied = module_add_sort(copy, name_of_copy(translation, sort));
        copied->hidden = sort->hidden;
        copied->universal = sort->universal;
        copied->literal = sort->literal;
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
    EACH (copied, copy->declarations) {
        const Notation *notation = map_get(&renaming->declarations, module->declarations.items[copied_index]);
        if (notation)
            copied->notation = *notation;
        const Attributes *syntax = map_get(&renaming->syntax, module->declarations.items[copied_index]);
        if (syntax) {
            copied->attributes.precedence = syntax->precedence;
            copied->attributes.gather = syntax->gather;
            copied->attributes.format = syntax->format;
        }
        copied->owner = copy;
        copied->result = mapping_sort(mapping, copied->result);
        copied->arguments = duplicate(copied->arguments, copied->arity * sizeof(Sort *));
        for (unsigned i = 0; i < copied->arity; i++)
            copied->arguments[i] = mapping_sort(mapping, copied->arguments[i]);
        copied->attributes.identity = translate_pattern(translation, copied->attributes.identity);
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
        Axiom *copied = duplicate(axiom, sizeof *axiom);
        copied->left = translate_pattern(translation, axiom->left);
        copied->right = translate_pattern(translation, axiom->right);
        copied->condition = translate_pattern(translation, axiom->condition);
        if (axiom->label && map_get(&translation->renaming->labels, axiom->label))
            copied->label = map_get(&translation->renaming->labels, axiom->label);
        PUSH(copy->axioms, copied);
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

/* NULL if the translation leaves the module as it is. */
static Derivation *derivation_for(Translation *translation, const Module *module)
{
    Derivation derivation = {0};
    bool affected = false;
    derivation_add_source(&derivation, module);
    EACH (imported, module->imports) {
        const Derivation *part = map_get(&translation->derivations, imported);
        derivation_add_source(&derivation, part);
        affected |= part != NULL;
    }
    EACH (sort, module->sorts) {
        Name name = map_get(&translation->renaming->sorts, sort);
        derivation_add_address(&derivation, name);
        affected |= name != NULL;
    }
    EACH (declaration, module->declarations) {
        const Notation *notation = map_get(&translation->renaming->declarations, declaration);
        derivation_add_address(&derivation, notation ? notation->name : NULL);
        const Attributes *syntax = map_get(&translation->renaming->syntax, declaration);
        if (syntax)
            text_format(&derivation.key, "%d%s", syntax->precedence, syntax->gather ? syntax->gather : "");
        affected |= notation != NULL;
    }
    for (size_t i = 0; translation->renaming->labels.count && i < module->axioms.count; i++) {
        Name old = module->axioms.items[i]->label, label = old ? map_get(&translation->renaming->labels, old) : NULL;
        if (label)
            text_format(&derivation.key, " %zu %s", i, label);
        affected |= label != NULL;
    }
    return affected ? copies_enter(translation->copies, duplicate(&derivation, sizeof derivation)) : NULL;
}

static Module *translate(Translation *translation, Module *root)
{
    EACH (module, root->closure) {
        Derivation *derivation = map_get(&translation->modules, module) ? NULL : derivation_for(translation, module);
        if (!derivation)
            continue;
        if (derivation->module)
            map_contents(&translation->mapping, module, derivation->module);
        else
            derivation->module = copy_module(translation, module);
        map_put(&translation->modules, module, derivation->module);
        map_put(&translation->derivations, module, derivation);
    }
    return translated(translation, root);
}

Module *module_parameter(Names *names, Name name, Module *theory)
{
    Translation translation = {.renaming = &(Renaming){.sorts = {0}},
                               .names = theory->language->modules.names_instances ? names : NULL,
                               .prefix = name};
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

View *parameter_view(Module *parameter)
{
    View *view = NEW(View, parameter->name, (Module *)parameter->theory, .target = parameter);
    EACH (module, parameter->closure)
        if (module == parameter || is_part(module, parameter))
            map_contents(&view->mapping, module->theory, module);
    return view;
}

/* The view with its images translated, for a target that has been. */
static View *translate_view(Translation *translation, const View *view, Module *target)
{
    View *copy = NEW(View, view->title, view->theory, .target = target);
    for (size_t i = 0; i < view->mapping.sorts.capacity; i++) {
        MapEntry entry = view->mapping.sorts.entries[i];
        if (entry.key)
            map_put(&copy->mapping.sorts, entry.key, mapping_sort(&translation->mapping, entry.value));
    }
    for (size_t i = 0; i < view->mapping.declarations.capacity; i++) {
        MapEntry entry = view->mapping.declarations.entries[i];
        const Image *image = entry.value;
        if (image && image->term)
            image = NEW(Image, .term = translate_pattern(translation, image->term), .parameters = image->parameters);
        else if (image && map_get(&translation->mapping.declarations, image->declaration))
            image = map_get(&translation->mapping.declarations, image->declaration);
        if (image)
            map_put(&copy->mapping.declarations, entry.key, image);
    }
    return copy;
}

View *view_composed(const View *first, const View *second)
{
    return translate_view(&(Translation){.mapping = second->mapping}, first, second->target);
}

static void add_image(Derivation *derivation, const Image *image, unsigned arity)
{
    derivation_add_address(derivation, image->declaration);
    for (unsigned i = 0; image->parameters && i < arity; i++)
        derivation_add_address(derivation, image->parameters[i]->name);
    if (image->term)
        derivation_add_term(derivation, image->term);
}

/* A parameter is a copy of its theory, so the view's mapping is carried over by position. */
static void bind(Translation *translation, Binding binding)
{
    const Mapping *view = &binding.view->mapping;
    Derivation *derivation = NEW(Derivation, .module = binding.view->target);
    derivation_add_source(derivation, binding.view->target);
    if (translation->names)
        text_add(&derivation->key, binding.view->title);
    EACH (module, binding.parameter->closure) {
        const Module *source =
            module == binding.parameter || is_part(module, binding.parameter) ? module->theory : module;
        EACH (sort, source->sorts) {
            const Sort *image = map_get(&view->sorts, sort);
            derivation_add_address(derivation, image);
            if (image && sort_index < module->sorts.count)
                map_put(&translation->mapping.sorts, module->sorts.items[sort_index], image);
        }
        EACH (declaration, source->declarations) {
            const Image *image = map_get(&view->declarations, declaration);
            if (!image || declaration_index >= module->declarations.count)
                continue;
            add_image(derivation, image, declaration->arity);
            map_put(&translation->mapping.declarations, module->declarations.items[declaration_index], image);
        }
    }
    derivation = copies_enter(translation->copies, derivation);
    EACH (module, binding.parameter->closure) {
        if (module == binding.parameter || is_part(module, binding.parameter)) {
            map_put(&translation->modules, module, binding.view->target);
            map_put(&translation->derivations, module, derivation);
        }
    }
}

static Translation translation_binding(Copies *copies, Names *names, const Binding *bindings, size_t count)
{
    Translation translation = {copies, NEW_ARRAY(Renaming, 1), .bindings = bindings, .binding_count = count};
    for (size_t i = 0; i < count; i++) {
        translation.names = bindings[i].parameter->language->modules.names_instances ? names : NULL;
        bind(&translation, bindings[i]);
    }
    return translation;
}

static const char *title_of_instance(const char *generic, const Spelling *spelling, const Binding *bindings,
                                     size_t count)
{
    Text title = {0};
    for (size_t i = 0; i < count; i++) {
        if (spelling->names_parameters)
            text_format(&title, "%s%s <= %s", i ? ", " : "", bindings[i].parameter->name, bindings[i].view->title);
        else
            text_format(&title, "%s%s", i ? "," : "", bindings[i].view->title);
    }
    return format_string("%s%s%s%s", generic, spelling->arguments.open, text_string(&title), spelling->arguments.close);
}

View *view_instantiate(Copies *copies, Names *names, const View *view, const Binding *bindings, size_t count)
{
    Translation translation = translation_binding(copies, names, bindings, count);
    Module *target = translate(&translation, view->target);
    View *instance = translate_view(&translation, view, target);
    instance->title = title_of_instance(view->title, &target->language->spelling, bindings, count);
    return instance;
}

Module *module_instantiate(Copies *copies, Names *names, Module *module, const Binding *bindings, size_t count)
{
    Translation translation = translation_binding(copies, names, bindings, count);
    Module *instance = translate(&translation, module);
    instance->title = title_of_instance(module->title, &module->language->spelling, bindings, count);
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
    Derivation *derivation = NEW_ARRAY(Derivation, 1);
    text_add(&derivation->key, "+");
    derivation_add_source(derivation, left);
    derivation_add_source(derivation, right);
    derivation = copies_enter(copies, derivation);
    if (derivation->module)
        return derivation->module;
    Module *sum = module_new(format_string("%s + %s", left->title, right->title), left->language);
    if (left->language->modules.layers_are_the_module)
        sum->keyword = left->keyword;
    module_import(sum, left);
    module_import(sum, right);
    sum->principal_sort = module_principal_sort(left);
    derivation->module = sum;
    return sum;
}
