#include "tram/elaborate/expression.h"

#include "tram/elaborate/argument.h"
#include "tram/elaborate/instance.h"
#include "tram/elaborate/standard.h"
#include "tram/elaborate/view.h"
#include "tram/support/collector.h"
#include "tram/support/indexer.h"
#include "tram/support/spelling.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"

Module *find_parameter(Library *library, Module *context, Name name)
{
    Modules found = scope_qualifiers(&(Scope){library->host, &library->names, .module = context}, name);
    return found.count && LAST(found)->parameter ? LAST(found) : NULL;
}

static const char *near_modules(Library *library, Word word)
{
    Speller speller = {.word = word.name};
    ModuleNames names = library_names(library, language_at(word.place));
    EACH (name, names)
        speller_offer(&speller, name);
    return speller_advice(&speller);
}

static Module *evaluate_name(Library *library, Word word, Module *context)
{
    const Language *language = language_at(word.place);
    Module *module = context && !language->modules.names_instances ? find_parameter(library, context, word.name) : NULL;
    if (!module && !word.place.source->standard && map_get_number(&library->lost, word.name))
        return NULL;
    if (!module)
        module = word.place.source->standard ? library_standard(library, word.name, language)
                                             : library_find(library, word.name, language);
    if (module)
        index_use(word.place, (Entity){ENTITY_MODULE, word.name, module});
    /* A module of this language that is known has failed to build again, and has said why. */
    const Module *known = map_get(&library->modules, word.name);
    if (module || (known && known->language == language))
        return module;
    const Advice *missing = language->missing_modules;
    while (missing && missing->keywords && !is_one_of(word.name, missing->keywords))
        missing++;
    if (missing && missing->keywords)
        report_error(library->host, word.place, "%s is not supported: tram lacks %s", word.name, missing->text);
    else if (known)
        report_error(library->host, word.place, "%s is in another language, and languages cannot share modules",
                     word.name);
    else if (word.name[strlen(word.name) - 1] == '.')
        report_error(library->host, word.place, "there is no module %s: a final period needs a space before it",
                     word.name);
    else
        report_error(library->host, word.place, "there is no module %s%s", word.name, near_modules(library, word));
    return NULL;
}

/* The phrase up to `mark`, which points into its last token. */
static Phrase phrase_before(Names *names, Phrase phrase, const char *mark)
{
    Phrase stem = {.source = phrase.source, .end = phrase.end};
    for (size_t i = 0; i + 1 < phrase.tokens.count; i++)
        PUSH(stem.tokens, phrase.tokens.items[i]);
    Token last = LAST(phrase.tokens);
    if (mark > last.name) {
        last.name = name_of_bytes(names, last.name, (size_t)(mark - last.name));
        PUSH(stem.tokens, last);
    }
    return stem;
}

/* The operators that `f`, `f.M`, `(f).M` or `f/2` names. */
static Declarations operators_named(const Scope *scope, Phrase phrase)
{
    Declarations found = module_find_declarations(scope->module, phrase_notation(scope->names, phrase).name);
    Token last = LAST(phrase.tokens);
    const char *mark = strpbrk(last.name, "./");
    for (; !found.count && mark; mark = strpbrk(mark + 1, "./")) {
        Phrase stem = phrase_before(scope->names, phrase, mark);
        Declarations namesakes = module_find_declarations(scope->module, phrase_notation(scope->names, stem).name);
        Modules owners = scope_qualifiers(scope, mark + 1);
        EACH (declaration, namesakes)
            if (*mark == '/' ? spells(mark + 1, format_string("%u", declaration->arity))
                             : owners.count && module_includes(LAST(owners), declaration->owner))
                PUSH(found, declaration);
    }
    return found;
}

static bool rename_operator(const Scope *scope, Renaming *renaming, const OperatorMap *map)
{
    Notation from = phrase_notation(scope->names, map->from), to = phrase_notation(scope->names, map->to);
    Declarations found = operators_of_kinds(scope, operators_named(scope, map->from), &map->from_selector);
    if (!found.count)
        report_warning(scope->host, phrase_place(&map->from, 0), "%s has no operator '%s' to rename",
                       scope->module->title, notation_spelling(&from));
    bool renamed = !found.count;
    EACH (declaration, found) {
        if (to.holes && (to.holes != declaration->arity || to.parts.count == 1))
            continue;
        map_put(&renaming->declarations, declaration, duplicate(&to, sizeof to));
        if (map->syntax && (!map->syntax->gather || strlen(map->syntax->gather) == declaration->arity))
            map_put(&renaming->syntax, declaration, map->syntax);
        index_use(phrase_range(&map->from, 0, map->from.tokens.count),
                  (Entity){ENTITY_OPERATOR, from.name, declaration});
        renamed = true;
    }
    return renamed ||
           report_error(scope->host, phrase_place(&map->to, 0), "'%s' cannot name an operator of %u arguments",
                        notation_spelling(&to), found.items[0]->arity);
}

static Module *evaluate_renaming(Library *library, const Maps *maps, Module *module)
{
    Scope scope = {library->host, &library->names, .module = module};
    Renaming renaming = {0};
    EACH (map, maps->sorts) {
        if (!map.from.name && !module->principal_sort) {
            report_error(library->host, map.from.place, "%s has no principal sort to call '%s'", module->title,
                         map.to.name);
            return NULL;
        }
        Sorts found = map.from.name ? scope_sorts(&scope, map.from.name) : (Sorts){0};
        if (found.count && module->language->modules.identifies_by_name)
            found = module_find_sorts(module, map.from.name);
        if (!map.from.name)
            PUSH(found, module->principal_sort);
        if (!found.count)
            report_warning(library->host, map.from.place, "%s has no sort '%s' to rename", module->title,
                           map.from.name);
        EACH (sort, found) {
            map_put(&renaming.sorts, sort, map.to.name);
            index_use(map.from.place, (Entity){ENTITY_SORT, sort->name, sort});
        }
        index_declaration(map.to.place, (Entity){ENTITY_SORT, .name = map.to.name});
    }
    EACH (map, maps->operators)
        if (!rename_operator(&scope, &renaming, &map))
            return NULL;
    EACH (map, maps->labels)
        map_put(&renaming.labels, map.from.name, map.to.name);
    return module_rename(&library->copies, module, &renaming);
}

static Module *choose_parameter(Library *library, Module *module, const Argument *argument, size_t position)
{
    Modules unbound = module_free_parameters(module);
    Name name = argument->parameter.name;
    if (!name && position < unbound.count)
        return unbound.items[position];
    EACH (parameter, unbound)
        if (parameter->name == name)
            return parameter;
    Module *parameter = name ? find_parameter(library, module, name) : NULL;
    if (!parameter && name)
        report_error(library->host, argument->parameter.place, "%s has no parameter %s", module->title, name);
    else if (!parameter)
        report_error(library->host, argument->view.place, "%s has no parameter left for this argument", module->title);
    return parameter;
}

static Module *evaluate_instance(Library *library, const ModuleExpression *expression, Module *module, Module *context)
{
    VECTOR(Binding) bindings = {0};
    EACH (argument, expression->arguments) {
        Module *parameter = choose_parameter(library, module, &argument, argument_index);
        if (!parameter)
            return NULL;
        EACH (binding, bindings) {
            if (binding.parameter == parameter) {
                report_error(library->host, argument.view.place, "%s has an argument already", parameter->name);
                return NULL;
            }
        }
        const View *view = evaluate_argument(library, &argument.view, (Module *)parameter->theory, context);
        if (!view)
            return NULL;
        PUSH(bindings, (Binding){parameter, .view = view});
    }
    return module_instantiate(&library->copies, &library->names, module, bindings.items, bindings.count);
}

/* OBJ3's `N is M`. */
static Module *evaluate_naming(Library *library, Name name, Module *module)
{
    Module *named = module_new(name, module->language);
    named->keyword = module->keyword;
    named->principal_sort = module->principal_sort;
    module_import(named, module);
    library_enter(library, named);
    return named;
}

Module *evaluate_expression(Library *library, const ModuleExpression *expression, Module *context)
{
    if (expression->kind == EXPRESSION_NAME)
        return evaluate_name(library, expression->word, context);
    stack_check();
    Module *left = evaluate_expression(library, expression->left, context);
    if (!left)
        return NULL;
    if (expression->kind == EXPRESSION_RENAMING)
        return evaluate_renaming(library, &expression->renaming, left);
    if (expression->kind == EXPRESSION_NAMING)
        return evaluate_naming(library, expression->word.name, left);
    if (expression->kind == EXPRESSION_INSTANCE && left->language->modules.names_instances)
        return evaluate_named_instance(library, expression, left, context);
    if (expression->kind == EXPRESSION_INSTANCE)
        return evaluate_instance(library, expression, left, context);
    Module *right = evaluate_expression(library, expression->right, context);
    return right ? module_sum(&library->copies, left, right) : NULL;
}
