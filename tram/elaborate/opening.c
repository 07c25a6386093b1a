#include "tram/elaborate/opening.h"

#include "tram/elaborate/builder.h"
#include "tram/module/signature.h"
#include "tram/syntax/parse_cache.h"

/* The library keeps so many, since the cases that need a lemma's constants alternate with those that do not. */
enum { OPENING_LIMIT = 4 };

struct Opening {
    Module *layer;
    const OperatorDraft *drafts; /* one for each of its declarations */
};

/* Whether it has no attribute that needs a term, or that could add to another declaration. */
static bool is_plain(const OperatorDraft *draft)
{
    const Attributes *attributes = &draft->attributes;
    return draft->result.name && !attributes->theory && attributes->precedence < 0 && !attributes->grouping &&
           !attributes->gather && !attributes->strategy.count && !attributes->memo;
}

static bool has_opening(const Library *library, const ModuleDraft *draft)
{
    if (library->checking || library->always_memo || library->host_operators.count || draft->hides_variables ||
        draft->imports.count || draft->sorts.count || draft->subsorts.count || draft->principal_sort.name)
        return false;
    for (size_t i = 0; i < draft->operators.count; i++)
        if (!is_plain(&draft->operators.items[i]))
            return false;
    return true;
}

static bool declare_alike(const OperatorDraft *one, const OperatorDraft *other)
{
    if (one->notation.name != other->notation.name || one->result.name != other->result.name ||
        one->arguments.count != other->arguments.count ||
        one->attributes.constructor != other->attributes.constructor ||
        one->attributes.behavioural != other->attributes.behavioural ||
        one->attributes.coherent != other->attributes.coherent)
        return false;
    EACH (argument, one->arguments)
        if (argument.name != other->arguments.items[argument_index].name)
            return false;
    return true;
}

/* The tables of a module that has long been idle are dropped, and a layer is of no use without those that it extends.
 */
static bool has_tables(const Module *layer)
{
    return layer->parse_cache && layer->base->signature &&
           (!layer->signature->base || layer->signature->base == layer->base->signature);
}

static bool serves(Opening opening, const Module *opened, const ModuleDraft *draft)
{
    const Module *layer = opening.layer;
    if (layer->base != opened || layer->declarations.count != draft->operators.count || !has_tables(layer) ||
        parse_cache_is_full(layer->parse_cache))
        return false;
    for (size_t i = 0; i < draft->operators.count; i++)
        if (!declare_alike(&opening.drafts[i], &draft->operators.items[i]))
            return false;
    return true;
}

/* Takes it out of the library. It has no layer if none serves. */
static Opening take_opening(Library *library, const Module *opened, const ModuleDraft *draft)
{
    for (size_t i = library->openings.count; i-- > 0;) {
        Opening *place = &library->openings.items[i], opening = *place;
        if (serves(opening, opened, draft)) {
            memmove(place, place + 1, (--library->openings.count - i) * sizeof *place);
            return opening;
        }
    }
    return (Opening){0};
}

static void keep_opening(Library *library, Opening opening)
{
    Opening *oldest = library->openings.items;
    if (library->openings.count == OPENING_LIMIT)
        memmove(oldest, oldest + 1, --library->openings.count * sizeof *oldest);
    PUSH(library->openings, opening);
}

/* A plain declaration draws a warning only if it is left out, or if the name of one of its sorts is ambiguous. */
static bool was_quiet(Library *library, Module *layer, const ModuleDraft *draft)
{
    Scope scope = {library->host, &library->names, .module = layer};
    EACH (declared, draft->operators) {
        EACH (argument, declared.arguments)
            if (scope_sorts(&scope, argument.name).count != 1)
                return false;
        if (scope_sorts(&scope, declared.result.name).count != 1)
            return false;
    }
    return layer->declarations.count == draft->operators.count;
}

static Module *opening_for(Library *library, Module *opened, const char *title, const ModuleDraft *draft)
{
    Opening opening = take_opening(library, opened, draft);
    if (opening.layer) {
        EACH (declaration, opening.layer->declarations)
            declaration->place = draft->operators.items[declaration_index].place;
    } else {
        opening.drafts = duplicate(draft->operators.items, draft->operators.count * sizeof(OperatorDraft));
        opening.layer = build_layer(library, opened, title, &(ModuleDraft){.operators = draft->operators});
        if (!opening.layer || !was_quiet(library, opening.layer, draft))
            return opening.layer;
        opening.layer->parse_cache = parse_cache_new();
    }
    keep_opening(library, opening);
    return opening.layer;
}

Module *build_passage(Library *library, Module *opened, const char *title, const ModuleDraft *draft)
{
    if (!has_opening(library, draft))
        return build_layer(library, opened, title, draft);
    Module *opening = opening_for(library, opened, title, draft);
    return opening ? build_layer(library, opening, title, &(ModuleDraft){.clauses = draft->clauses}) : NULL;
}
