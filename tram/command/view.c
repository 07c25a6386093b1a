/* Builds views: finds the image of every sort and operator of a theory. */
#include "tram/command/library.h"
#include "tram/module/signature.h"
#include "tram/syntax/parser.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"
#include "tram/term/literal.h"

typedef struct {
    const TramHost *host;
    const ViewDraft *draft;
    View *view;
    Mapping *mapping;
    Scope source, target;
} Mapper;

/* What the theory and the target both import stands for itself. */
static bool needs_image(const Mapper *mapper, const Module *member)
{
    if (member == mapper->view->theory)
        return true;
    return !module_includes(mapper->view->target, member) && !(member->standard && spells(member->keyword, "module!"));
}

static const Sort *default_sort(const Mapper *mapper, const Sort *sort)
{
    Module *target = mapper->view->target;
    Sorts namesakes = module_find_sorts(target, sort->name);
    const Sort *principal = module_principal_sort(target);
    EACH (namesake, namesakes)
        if (namesake == principal)
            return principal;
    /* The Elt of a parameter that is still free is no candidate for the Elt of another. */
    bool is_principal = sort == module_principal_sort(mapper->view->theory);
    if (namesakes.count && !(is_principal && LAST(namesakes)->owner->parameter && principal))
        return LAST(namesakes);
    if (is_principal)
        return principal;
    return sort->owner != mapper->view->theory && sort == module_principal_sort(sort->owner) ? principal : NULL;
}

static bool map_sorts(Mapper *mapper)
{
    EACH (map, mapper->draft->maps.sorts) {
        const Sort *from = scope_sort(&mapper->source, map.from);
        const Sort *to = from ? scope_sort(&mapper->target, map.to) : NULL;
        if (!to)
            return false;
        map_put(&mapper->mapping->sorts, from, to);
    }
    EACH (member, mapper->view->theory->closure) {
        EACH (sort, member->sorts) {
            if (map_get(&mapper->mapping->sorts, sort) || !needs_image(mapper, member))
                continue;
            const Sort *image = default_sort(mapper, sort);
            if (!image)
                return report_error(mapper->host, mapper->draft->place,
                                    "%s has no sort for '%s' of %s: name one with 'sort %s -> ...'",
                                    mapper->view->target->title, sort->name, member->title, sort->name);
            map_put(&mapper->mapping->sorts, sort, image);
        }
    }
    return true;
}

/* 0 if `image` cannot stand for the declaration; the more of its sorts are just right, the higher. */
static unsigned likeness(const Mapper *mapper, const Declaration *declaration, const Declaration *image)
{
    const Signature *signature = mapper->view->target->signature;
    if (image->arity != declaration->arity)
        return 0;
    unsigned score = 1;
    for (unsigned i = 0; i <= image->arity; i++) {
        const Sort *sort = i < image->arity ? declaration->arguments[i] : declaration->result;
        SortId wanted = signature_sort(signature, mapping_sort(mapper->mapping, sort));
        SortId found = signature_sort(signature, i < image->arity ? image->arguments[i] : image->result);
        if (!sorts_related(signature, wanted, found))
            return 0;
        score += wanted == found;
    }
    return score;
}

static const Image *literal_image(const Mapper *mapper, const Declaration *declaration, Name name)
{
    const Signature *signature = mapper->view->target->signature;
    Term literal = declaration->arity ? TERM_NONE : literal_read(name);
    SortId wanted = signature_sort(signature, mapping_sort(mapper->mapping, declaration->result));
    if (!literal || sort_kind(signature, term_sort(signature, literal)) != sort_kind(signature, wanted))
        return NULL;
    Pattern *pattern = pattern_new(PATTERN_LITERAL, 0);
    pattern->literal = literal;
    pattern->sort = term_sort(signature, literal);
    return NEW(Image, .term = pattern);
}

static const Image *image_named(const Mapper *mapper, const Declaration *declaration, Name name)
{
    Declarations candidates = module_find_declarations(mapper->view->target, name);
    const Declaration *best = NULL;
    unsigned highest = 0;
    EACH (candidate, candidates) {
        unsigned score = likeness(mapper, declaration, candidate);
        if (score && score >= highest) {
            best = candidate;
            highest = score;
        }
    }
    return best ? NEW(Image, .declaration = best) : literal_image(mapper, declaration, name);
}

/* The target's one operator of just the right sorts, if there is only one. */
static const Image *only_image(const Mapper *mapper, const Declaration *declaration)
{
    const Declaration *only = NULL;
    EACH (member, mapper->view->target->closure) {
        EACH (candidate, member->declarations) {
            if (likeness(mapper, declaration, candidate) != declaration->arity + 2)
                continue;
            if (only && only->notation.name != candidate->notation.name)
                return NULL;
            only = candidate;
        }
    }
    return only ? NEW(Image, .declaration = only) : NULL;
}

static bool map_to_term(Mapper *mapper, const OperatorMap *map)
{
    const Pattern *head = parse_term(&mapper->source, &map->from, NULL);
    if (!head)
        return false;
    const Variable **parameters = NEW_ARRAY(const Variable *, head->count);
    Scope target = mapper->target;
    bool plain = head->kind == PATTERN_APPLICATION;
    for (size_t i = 0; plain && i < head->count; i++) {
        const Variable *variable = head->arguments[i]->variable;
        plain = head->arguments[i]->kind == PATTERN_VARIABLE && !map_get(&target.variables, variable->name);
        if (plain) {
            parameters[i] = NEW(Variable, variable->name, mapping_sort(mapper->mapping, variable->sort));
            map_put(&target.variables, variable->name, parameters[i]);
        }
    }
    if (!plain)
        return report_error(mapper->host, phrase_place(&map->from, 0),
                            "expected an operator, or one applied to distinct variables");
    const Pattern *term = parse_term(&target, &map->to, mapping_sort(mapper->mapping, head->declaration->result));
    if (!term)
        return false;
    EACH (rank, head->symbol->ranks)
        map_put(&mapper->mapping->declarations, rank.declaration, NEW(Image, .term = term, .parameters = parameters));
    return true;
}

static bool map_operator(Mapper *mapper, const OperatorMap *map)
{
    Names *names = mapper->source.names;
    Notation from = phrase_notation(names, map->from), to = phrase_notation(names, map->to);
    Declarations found = module_find_declarations(mapper->view->theory, from.name);
    if (!found.count && from.holes && map->from.tokens.count == 1)
        return report_error(mapper->host, phrase_place(&map->from, 0), "%s has no operator '%s'",
                            mapper->view->theory->title, notation_spelling(&from));
    bool mapped = false, constant = false;
    EACH (declaration, found) {
        const Image *image = image_named(mapper, declaration, to.name);
        if (image && (!declaration->owner->standard || needs_image(mapper, declaration->owner)))
            map_put(&mapper->mapping->declarations, declaration, image);
        mapped |= image != NULL;
        constant |= !declaration->arity;
    }
    if (mapped)
        return true;
    if (!found.count || constant)
        return map_to_term(mapper, map);
    return report_error(mapper->host, phrase_place(&map->to, 0), "%s has no operator '%s' whose sorts fit '%s'",
                        mapper->view->target->title, notation_spelling(&to), notation_spelling(&from));
}

/* A declaration that overloads a mapped one goes the same way. */
static const Image *default_image(const Mapper *mapper, const Declaration *declaration)
{
    const Symbol *symbol = signature_symbol(mapper->view->theory->signature, declaration);
    const Image *image = image_named(mapper, declaration, declaration->notation.name);
    EACH (rank, symbol->ranks)
        if (!image)
            image = map_get(&mapper->mapping->declarations, rank.declaration);
    return image ? image : only_image(mapper, declaration);
}

static bool map_operators(Mapper *mapper)
{
    EACH (draft, mapper->draft->maps.variables) {
        const Sort *sort = scope_sort(&mapper->source, draft.sort);
        if (!sort)
            return false;
        map_put(&mapper->source.variables, draft.name.name, NEW(Variable, draft.name.name, sort));
    }
    EACH (map, mapper->draft->maps.operators)
        if (!map_operator(mapper, &map))
            return false;
    EACH (member, mapper->view->theory->closure) {
        EACH (declaration, member->declarations) {
            if (map_get(&mapper->mapping->declarations, declaration) || !needs_image(mapper, member))
                continue;
            const Image *image = default_image(mapper, declaration);
            const char *name = notation_spelling(&declaration->notation);
            if (!image)
                return report_error(mapper->host, mapper->draft->place,
                                    "%s has no operator for '%s' of %s: name one with 'op %s -> ...'",
                                    mapper->view->target->title, name, member->title, name);
            map_put(&mapper->mapping->declarations, declaration, image);
        }
    }
    return true;
}

View *build_view(Library *library, const ViewDraft *draft, Module *theory, Module *target)
{
    View *view = NEW(View, target->title, theory, .target = target);
    Mapper mapper = {library->host, draft, view, .mapping = &view->mapping};
    bool built = library_scope(library, theory, &mapper.source) && library_scope(library, target, &mapper.target) &&
                 map_sorts(&mapper) && map_operators(&mapper);
    return built ? view : NULL;
}
