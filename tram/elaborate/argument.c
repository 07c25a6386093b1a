#include "tram/elaborate/argument.h"

#include "tram/elaborate/expression.h"
#include "tram/elaborate/view.h"
#include "tram/support/indexer.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"

/* Whether the theory has the module, perhaps as that was before it was defined again. */
static bool is_built_on(const Module *theory, const Module *module)
{
    EACH (member, theory->closure)
        if (member->name == module->name)
            return true;
    return false;
}

/* A view from an extension of the theory will do as it is. One from a part of the theory says how to map that part,
 * and the rest is mapped by default. */
static const View *evaluate_named_view(Library *library, NamedView *named, Module *theory, Place place)
{
    const View *view = library_current_view(library, named);
    if (!view || module_includes(view->theory, theory))
        return view;
    if (!is_built_on(theory, view->theory)) {
        report_error(library->host, place, "the view %s is from %s, but this parameter needs one from %s", view->title,
                     view->theory->title, theory->title);
        return NULL;
    }
    ViewDraft draft = named->draft;
    draft.place = place;
    View *wider = build_view(library, &draft, theory, view->target);
    if (wider)
        wider->title = view->title;
    return wider;
}

/* The most that can be looked into: of a module that is being built, its earlier part. */
static Module *finished_part(Module *context)
{
    return context && !context->signature && context->base ? context->base : context;
}

/* Only a module that is finished may be a target. A part of a parameter stands for the parameter. */
static Module *home_of(Module *context, const Module *owner)
{
    Modules parameters = module_free_parameters(context);
    EACH (parameter, parameters)
        if (owner->theory && module_includes(parameter, owner))
            return parameter;
    return (Module *)owner;
}

static bool has_operators(const Module *theory)
{
    EACH (member, theory->closure)
        if (member->declarations.count && module_is_theory(member))
            return true;
    return false;
}

/* The module that `name.MODULE` names, or else the context. */
static Module *qualifying_module(Library *library, Word *word, Module *context)
{
    const char *dot = strchr(word->name, '.');
    Module *module = dot ? library_find(library, name_of(&library->names, dot + 1), language_at(word->place)) : NULL;
    if (!module)
        return context;
    word->name = name_of_bytes(&library->names, word->name, (size_t)(dot - word->name));
    return module;
}

/* The sort's own module is the target, so that LIST[Nat] is LIST[NAT], unless the theory's operators may need more. */
static Module *target_for_sort(Module *context, const Sort *sort, const Module *theory)
{
    Module *finished = finished_part(context);
    if (has_operators(theory) && !sort->owner->theory && finished->signature && module_includes(finished, sort->owner))
        return finished;
    return home_of(context, sort->owner);
}

static const View *evaluate_shorthand(Library *library, ViewDraft draft, Module *theory, Module *context)
{
    Word word = draft.target ? draft.target->word : draft.sort;
    if (word.name)
        context = qualifying_module(library, &word, context);
    Scope scope = {library->host, &library->names, .module = context};
    Sorts sorts = context && word.name ? scope_sorts(&scope, word.name) : (Sorts){0};
    if (sorts.count) {
        const Sort *sort = scope_sort(&scope, word);
        draft.sort = (Word){sort->name, word.place};
        View *view = build_view(library, &draft, theory, target_for_sort(context, sort, theory));
        if (view)
            view->title = sort->name;
        return view;
    }

    if (draft.target) {
        draft.operation.source = word.place.source;
        PUSH(draft.operation.tokens, token_of_word(word));
    }
    Notation notation = phrase_notation(&library->names, draft.operation);
    Declarations found =
        context && !draft.sort.name ? module_find_declarations(context, notation.name) : (Declarations){0};
    if (found.count) {
        Module *finished = finished_part(context);
        const Module *owner = LAST(found)->owner;
        return build_view(library, &draft, theory,
                          finished->signature && module_includes(finished, owner) ? finished : home_of(context, owner));
    }
    const char *wanted = draft.sort.name ? "sort" : "operator";
    report_error(library->host, draft.place, "there is no %s '%s' in sight",
                 draft.target ? "module, view, sort or operator" : wanted,
                 word.name ? word.name : notation_spelling(&notation));
    return NULL;
}

const View *evaluate_argument(Library *library, const ViewDraft *draft, Module *theory, Module *context)
{
    if (!draft->target)
        return evaluate_shorthand(library, *draft, theory, context);
    Word name = draft->target->word;
    bool bare = draft->target->kind == EXPRESSION_NAME && !draft->maps.sorts.count && !draft->maps.operators.count;
    if (bare && !(context && find_parameter(library, context, name.name))) {
        NamedView *named = draft->operation.tokens.count ? NULL : map_get(&library->views, name.name);
        if (named) {
            index_use(name.place, (Entity){ENTITY_VIEW, .name = name.name});
            return evaluate_named_view(library, named, theory, name.place);
        }
        ViewDraft shorthand = *draft;
        /* What qualifies an operator may be a sort. */
        if (draft->operation.tokens.count)
            shorthand.target = NULL;
        if (draft->may_be_shorthand && !library_find(library, name.name, language_at(name.place)))
            return evaluate_shorthand(library, shorthand, theory, context);
    }
    Module *target = evaluate_expression(library, draft->target, context);
    ViewDraft unqualified = *draft;
    unqualified.selector.qualifier = (Word){0};
    return target ? build_view(library, &unqualified, theory, target) : NULL;
}
