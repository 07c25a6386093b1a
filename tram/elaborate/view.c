/* A view maps each sort and operator of a theory to one of a target, or an operator to a term. What it leaves out is
 * mapped by default, much as in "Introducing OBJ" (Goguen, Winkler, Meseguer, Futatsugi and Jouannaud, 2000). From
 *
 *     mod* ORDER { [Elt] pred _<_ : Elt Elt }
 *
 * to NAT, with nothing said, sorts come first: Elt is the theory's principal sort, so it goes to Nat. Then each
 * operator goes to the namesake whose sorts are most like its mapped ones, here `_<_ : Nat Nat -> Bool`, or else to the
 * target's only operator of just those sorts. The theory's axioms are not checked in the target. */
#include "tram/elaborate/view.h"

#include "tram/module/signature.h"
#include "tram/support/indexer.h"
#include "tram/syntax/leaf.h"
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
    Module *supplement; /* the target, and the operators that it lacks; NULL if it lacks none */
} Mapper;

static bool has_sort_named(const Scope *scope, const Sort *sort, const char *name)
{
    Sorts named = scope_sorts(scope, name);
    EACH (other, named)
        if (other == sort)
            return true;
    return false;
}

static bool is_selected(const Scope *scope, const Declaration *declaration, const Selector *selector)
{
    if (selector->sorts.count && selector->sorts.count != declaration->arity + 1)
        return false;
    EACH (sort, selector->sorts)
        if (!has_sort_named(scope,
                            sort_index < declaration->arity ? declaration->arguments[sort_index] : declaration->result,
                            sort.name))
            return false;
    const char *qualifier = selector->qualifier.name;
    Modules modules = qualifier ? scope_qualifiers(scope, qualifier) : (Modules){0};
    EACH (module, modules)
        if (module_includes(module, declaration->owner))
            return true;
    return !qualifier || has_sort_named(scope, declaration->result, qualifier);
}

static bool has_kinds(const Scope *scope, const Declaration *declaration, Words sorts)
{
    const Signature *signature = signature_of(scope->module, scope->host);
    bool has = signature && sorts.count == declaration->arity + 1;
    for (size_t i = 0; has && i < sorts.count; i++) {
        Sorts named = scope_sorts(scope, sorts.items[i].name);
        const Sort *own = i < declaration->arity ? declaration->arguments[i] : declaration->result;
        has = named.count &&
              sorts_related(signature, signature_sort(signature, own), signature_sort(signature, named.items[0]));
    }
    return has;
}

Declarations operators_of_kinds(const Scope *scope, Declarations namesakes, const Selector *selector)
{
    if (!scope->module->language->modules.identifies_by_name || !selector->sorts.count)
        return namesakes;
    Declarations found = {0};
    EACH (declaration, namesakes)
        if (has_kinds(scope, declaration, selector->sorts))
            PUSH(found, declaration);
    return found;
}

static Declarations select_operators(const Scope *scope, Name name, const Selector *selector)
{
    Declarations namesakes = module_find_declarations(scope->module, name), found = {0};
    if (scope->module->language->modules.identifies_by_name)
        return operators_of_kinds(scope, namesakes, selector);
    EACH (declaration, namesakes)
        if (is_selected(scope, declaration, selector))
            PUSH(found, declaration);
    return found;
}

/* What the theory and the target both import stands for itself. */
static bool needs_image(const Mapper *mapper, const Module *member)
{
    if (member->language->modules.names_instances)
        return module_is_theory(member);
    if (member == mapper->view->theory)
        return true;
    return !module_includes(mapper->view->target, member) &&
           !(member->standard && is_one_of(member->keyword, "module! obj"));
}

static const Sort *default_sort(const Mapper *mapper, const Sort *sort)
{
    Module *target = mapper->view->target;
    Sorts namesakes = module_find_sorts(target, sort->name);
    const Sort *principal = module_principal_sort(target);
    EACH (namesake, namesakes)
        if (namesake == principal)
            return principal;
    bool is_principal = sort == module_principal_sort(mapper->view->theory);
    if (is_principal && target->principal_sort && !target->language->modules.inherits_principal_sort)
        return principal;
    /* The Elt of a parameter that is still free is no candidate for the Elt of another. */
    if (namesakes.count && !(is_principal && LAST(namesakes)->owner->parameter && principal))
        return LAST(namesakes);
    if (is_principal)
        return principal;
    return sort->owner != mapper->view->theory && sort == module_principal_sort(sort->owner) ? principal : NULL;
}

static void map_sort_once(Mapper *mapper, const Sort *sort, const Sort *image)
{
    if (sort && needs_image(mapper, sort->owner) && !map_get(&mapper->mapping->sorts, sort))
        map_put(&mapper->mapping->sorts, sort, image);
}

/* The first of the theory's operators that has as many arguments, or one that has the same name too. */
static const Declaration *preimage(const Mapper *mapper, const Declaration *image)
{
    const Declaration *found = NULL;
    EACH (member, mapper->view->theory->closure)
        EACH (declaration, member->declarations)
            if (declaration->arity == image->arity && needs_image(mapper, member) &&
                (!found || declaration->notation.name == image->notation.name))
                found = declaration;
    return found;
}

/* A sort that stands for the view is the image of the principal sort. An operator brings the images of its sorts. */
static bool map_shorthand(Mapper *mapper)
{
    const ViewDraft *draft = mapper->draft;
    const Module *theory = mapper->view->theory, *target = mapper->view->target;
    if (draft->sort.name)
        map_sort_once(mapper, theory->principal_sort, scope_sort(&mapper->target, draft->sort));
    if (!draft->operation.tokens.count)
        return true;
    Notation notation = phrase_notation(mapper->target.names, draft->operation);
    Declarations found = select_operators(&mapper->target, notation.name, &draft->selector);
    const Declaration *image = NULL;
    EACH (candidate, found)
        if (preimage(mapper, candidate) && (!image || image->result != target->principal_sort))
            image = candidate;
    if (!image)
        return report_error(mapper->host, draft->place, "%s has no operator '%s' that could stand for one of %s",
                            target->title, notation_spelling(&notation), theory->title);
    const Declaration *declaration = preimage(mapper, image);
    for (unsigned i = 0; i < image->arity; i++)
        map_sort_once(mapper, declaration->arguments[i], image->arguments[i]);
    map_sort_once(mapper, declaration->result, image->result);
    map_put(&mapper->mapping->declarations, declaration, NEW(Image, .declaration = image));
    mapper->view->title = format_string("(%s).%s", notation_spelling(&notation), target->title);
    return true;
}

static const char *arrow(const Module *module)
{
    return module->language->spelling.map_arrow;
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
                                    "%s has no sort for '%s' of %s: name one with 'sort %s %s ...'",
                                    mapper->view->target->title, sort->name, member->title, sort->name, arrow(member));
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
    if (declaration->arity)
        return NULL;
    SortId wanted = signature_sort(signature, mapping_sort(mapper->mapping, declaration->result));
    const Pattern *literal = leaf_literal(signature, name);
    /* With ID every name is a literal, but one that the theory chose is not meant as one. */
    if ((!literal || !sorts_related(signature, literal->sort, wanted)) && literal_read(name))
        literal = leaf_by_default(signature, name);
    return literal && sorts_related(signature, literal->sort, wanted) ? NEW(Image, .term = literal) : NULL;
}

static const Image *image_named(const Mapper *mapper, const Declaration *declaration, Name name,
                                const Selector *selector)
{
    Declarations candidates = select_operators(&mapper->target, name, selector);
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
            unsigned lacking =
                declaration->attributes.theory & ~candidate->attributes.theory & (THEORY_ASSOC | THEORY_COMM);
            if (likeness(mapper, declaration, candidate) != declaration->arity + 2 ||
                (lacking && member->language->modules.has_strict_views))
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
    EACH (overload, head->symbol->overloads)
        map_put(&mapper->mapping->declarations, overload.declaration,
                NEW(Image, .term = term, .parameters = parameters));
    return true;
}

static void index_operator(const Phrase *name, const Declaration *declaration)
{
    index_use(phrase_range(name, 0, name->tokens.count),
              (Entity){ENTITY_OPERATOR, declaration->notation.name, declaration});
}

static bool map_operator(Mapper *mapper, const OperatorMap *map)
{
    Names *names = mapper->source.names;
    Notation from = phrase_notation(names, map->from), to = phrase_notation(names, map->to);
    Declarations found = select_operators(&mapper->source, from.name, &map->from_selector);
    if (!found.count && from.holes && map->from.tokens.count == 1)
        return report_error(mapper->host, phrase_place(&map->from, 0), "%s has no operator '%s'",
                            mapper->view->theory->title, notation_spelling(&from));
    bool mapped = false, constant = false;
    EACH (declaration, found) {
        const Image *image = image_named(mapper, declaration, to.name, &map->to_selector);
        if (image && (!declaration->owner->standard || needs_image(mapper, declaration->owner)))
            map_put(&mapper->mapping->declarations, declaration, image);
        if (image && image->declaration) {
            index_operator(&map->from, declaration);
            index_operator(&map->to, image->declaration);
        }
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

static const Image *default_image(const Mapper *mapper, const Declaration *declaration);

/* In OBJ3, the identity of an operator goes to the identity of its image. */
static const Image *identity_image(const Mapper *mapper, const Declaration *constant)
{
    if (!constant->owner->language->modules.has_strict_views || constant->arity)
        return NULL;
    EACH (member, mapper->view->theory->closure) {
        EACH (declaration, member->declarations) {
            const Pattern *identity = declaration->attributes.identity;
            if (!identity || identity->kind != PATTERN_APPLICATION || identity->declaration != constant)
                continue;
            const Image *image = map_get(&mapper->mapping->declarations, declaration);
            image = image ? image : default_image(mapper, declaration);
            const Declaration *source =
                image && image->declaration
                    ? signature_symbol(mapper->view->target->signature, image->declaration)->identity_source
                    : NULL;
            if (source)
                return NEW(Image, .term = source->attributes.identity);
        }
    }
    return NULL;
}

/* Whether some declaration of the image's operator takes all the arguments that this declaration does. */
static bool takes_all_arguments(const Mapper *mapper, const Declaration *declaration, const Declaration *image)
{
    const Signature *signature = mapper->view->target->signature;
    SortId sorts[ARITY_LIMIT];
    for (unsigned i = 0; i < declaration->arity; i++)
        sorts[i] = signature_sort(signature, mapping_sort(mapper->mapping, declaration->arguments[i]));
    return symbol_overload(signature, signature_symbol(signature, image), sorts);
}

/* A namesake on narrower sorts, such as Nat's `_<_` when Nat < Word, gives way to the one operator that fits. */
static const Image *namesake_image(const Mapper *mapper, const Declaration *declaration)
{
    const Image *namesake = image_named(mapper, declaration, declaration->notation.name, &(Selector){0});
    if (!namesake || !namesake->declaration || takes_all_arguments(mapper, declaration, namesake->declaration))
        return namesake;
    const Image *only = only_image(mapper, declaration);
    return only ? only : namesake;
}

/* A declaration that overloads a mapped one goes the same way. */
static const Image *default_image(const Mapper *mapper, const Declaration *declaration)
{
    const Symbol *symbol = signature_symbol(mapper->view->theory->signature, declaration);
    const Image *image = namesake_image(mapper, declaration);
    EACH (overload, symbol->overloads)
        if (!image)
            image = map_get(&mapper->mapping->declarations, overload.declaration);
    if (!image)
        image = identity_image(mapper, declaration);
    return image ? image : only_image(mapper, declaration);
}

/* CafeOBJ lets a view leave out an operator, which then has no equations. */
static const Image *supply_image(Mapper *mapper, const Declaration *declaration)
{
    if (!mapper->supplement) {
        mapper->supplement = module_new(mapper->view->target->name, mapper->view->target->language);
        module_import(mapper->supplement, mapper->view->target);
    }
    Declaration *copy = duplicate(declaration, sizeof *declaration);
    copy->owner = mapper->supplement;
    copy->attributes.theory &= THEORY_ASSOC | THEORY_COMM;
    copy->attributes.identity = NULL;
    copy->result = mapping_sort(mapper->mapping, declaration->result);
    copy->arguments = NEW_ARRAY(const Sort *, copy->arity);
    for (unsigned i = 0; i < copy->arity; i++)
        copy->arguments[i] = mapping_sort(mapper->mapping, declaration->arguments[i]);
    PUSH(mapper->supplement->declarations, copy);
    return NEW(Image, .declaration = copy);
}

static bool map_by_default(Mapper *mapper, const Declaration *declaration)
{
    const Image *image = default_image(mapper, declaration);
    if (!image) {
        const char *name = notation_spelling(&declaration->notation);
        const char *lack = format_string("%s has no operator for '%s' of %s: name one with 'op %s %s ...'",
                                         mapper->view->target->title, name, declaration->owner->title, name,
                                         arrow(declaration->owner));
        if (mapper->view->theory->language->modules.has_strict_views)
            return report_error(mapper->host, mapper->draft->place, "%s", lack);
        report_warning(mapper->host, mapper->draft->place, "%s", lack);
        image = supply_image(mapper, declaration);
    }
    map_put(&mapper->mapping->declarations, declaration, image);
    return true;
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
    EACH (member, mapper->view->theory->closure)
        EACH (declaration, member->declarations)
            if (!map_get(&mapper->mapping->declarations, declaration) && needs_image(mapper, member) &&
                !map_by_default(mapper, declaration))
                return false;
    if (mapper->supplement)
        mapper->view->target = mapper->supplement;
    return true;
}

View *build_view(Library *library, const ViewDraft *draft, Module *theory, Module *target)
{
    View *view = NEW(View, target->title, theory, .target = target);
    Mapper mapper = {library->host, draft, view, .mapping = &view->mapping};
    bool built = library_scope(library, theory, &mapper.source) && library_scope(library, target, &mapper.target) &&
                 map_shorthand(&mapper) && map_sorts(&mapper) && map_operators(&mapper);
    return built ? view : NULL;
}
