/* An argument is one of three things. For LIST{X :: TRIV}, whose sort is List{X}:
 *
 *     a view to a module    LIST{Nat}            has List{Nat}
 *     a parameter           LIST{Y}              has List{Y}, which changes again when Y is bound
 *     a view to a theory    LIST{TOTAL-ORDER}    has List{TOTAL-ORDER}{X}, and still awaits an X of that theory
 *
 * A view may have parameters too, and takes its arguments in the same way. */
#include "tram/elaborate/instance.h"
#include "tram/elaborate/standard.h"
#include "tram/support/collector.h"

typedef struct {
    VECTOR(Binding) bindings;
    Modules free; /* the parameters that the result still has */
} Arguments;

static const View *evaluate_view_expression(Library *library, const ModuleExpression *expression, Module *context);

static bool bind_argument(Library *library, Module *parameter, const ViewDraft *argument, Module *context,
                          Arguments *arguments)
{
    const View *view = evaluate_view_expression(library, argument->target, context);
    if (!view)
        return false;
    if (view->parameters.count)
        return report_error(library->host, argument->place, "the view %s needs arguments of its own", view->title);
    if (view->theory != parameter->theory)
        return report_error(library->host, argument->place, "%s is for %s, but this parameter needs a view from %s",
                            view->title, view->theory->title, parameter->theory->title);
    bool stays_free = module_is_theory(view->target) && !view->target->parameter;
    if (stays_free) {
        PUSH(arguments->free, module_parameter(&library->names, parameter->name, view->target));
        view = view_composed(view, parameter_view(LAST(arguments->free)));
    }
    PUSH(arguments->bindings, (Binding){parameter, view, stays_free});
    return true;
}

static bool bind_arguments(Library *library, const ModuleExpression *expression, const char *title, Modules parameters,
                           Module *context, Arguments *arguments)
{
    if (parameters.count != expression->arguments.count)
        return report_error(library->host, expression->word.place, "%s takes %zu argument%s, but has %zu here", title,
                            parameters.count, parameters.count == 1 ? "" : "s", expression->arguments.count);
    EACH (argument, expression->arguments)
        if (!bind_argument(library, parameters.items[argument_index], &argument.view, context, arguments))
            return false;
    return true;
}

static const View *view_named(Library *library, Word word, Module *context)
{
    for (size_t i = 0; context && i < context->parameters.count; i++)
        if (context->parameters.items[i]->name == word.name)
            return parameter_view(context->parameters.items[i]);
    NamedView *named = word.place.source->standard ? NULL : map_get(&library->views, word.name);
    if (!named)
        named = library_standard_view(library, word.name, language_at(word.place));
    if (!named && !map_get_number(&library->lost, word.name))
        report_error(library->host, word.place, "there is no view or parameter %s", word.name);
    return named ? library_current_view(library, named) : NULL;
}

static const View *evaluate_view_expression(Library *library, const ModuleExpression *expression, Module *context)
{
    if (expression->kind == EXPRESSION_NAME)
        return view_named(library, expression->word, context);
    if (expression->kind != EXPRESSION_INSTANCE) {
        report_error(library->host, expression->word.place, "an argument must name a view or a parameter");
        return NULL;
    }
    stack_check();
    const View *view = evaluate_view_expression(library, expression->left, context);
    Arguments arguments = {0};
    if (!view || !bind_arguments(library, expression, view->title, view->parameters, context, &arguments))
        return NULL;
    View *instance =
        view_instantiate(&library->copies, &library->names, view, arguments.bindings.items, arguments.bindings.count);
    instance->parameters = arguments.free;
    return instance;
}

Module *evaluate_named_instance(Library *library, const ModuleExpression *expression, Module *module, Module *context)
{
    Arguments arguments = {0};
    if (!bind_arguments(library, expression, module->title, module->parameters, context, &arguments))
        return NULL;
    Module *instance = module_instantiate(&library->copies, &library->names, module, arguments.bindings.items,
                                          arguments.bindings.count);
    instance->parameters = arguments.free;
    return instance;
}
