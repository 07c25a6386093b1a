/* The names within an element of a chemical program, whose draft is a tree and has no phrases.
 *
 * In `let f = replace x, y by g(x) in <f, 1>`, the `let` binds `f` in its body and, being a rule's, in its value too.
 * The patterns bind `x` and `y` in the rule. `g` is bound by neither, so it is an operator of a module that is used. */
#include "tram/command/state.h"
#include "tram/editing/walk.h"
#include "tram/elaborate/library.h"
#include "tram/support/stack.h"
#include "tram/syntax/hocl/element.h"
#include "tram/syntax/reader.h"

/* A name in scope, and through `outer` all the others. */
typedef struct Bound {
    Entity entity;
    const char *description;
    const Element *rule; /* whose patterns bind it; NULL for a `let` */
    bool is_rule;        /* a pattern matches that rule, and does not hide its name */
    const struct Bound *outer;
} Bound;

static const Bound *find_bound(const Bound *scope, Name name)
{
    while (scope && scope->entity.name != name)
        scope = scope->outer;
    return scope;
}

Place element_name_place(const Element *element)
{
    Place place = element->place;
    if (element->kind == ELEMENT_LET) {
        place.offset += strlen("let");
        place.offset += strspn(place.source->text + place.offset, " \t\r\n");
    }
    size_t end = place.offset + strlen(element->name);
    place.end = end < place.source->length ? end : place.source->length;
    return place;
}

static void mention_bound(Walk *walk, const Element *element, const Bound *bound, bool declares)
{
    walk_mention(walk, (Mention){element_name_place(element), bound->entity, .declares = declares, .is_inline = true,
                                 .description = bound->description});
}

static const Bound *bind(Walk *walk, const Element *element, Bound bound)
{
    bound.entity = (Entity){bound.rule ? ENTITY_VARIABLE : ENTITY_LET, element->name, element};
    if (walk->has_focus)
        bound.description = element->kind == ELEMENT_LET
                                ? format_string("let %s = %s", element->name, element_text(element->parts.items[0]))
                                : format_string("%s, in %s", element_text(element), element_text(bound.rule));
    mention_bound(walk, element, &bound, true);
    return duplicate(&bound, sizeof bound);
}

/* Returns whether a module that is used has the name. */
static bool mention_used(Walk *walk, const Element *element, bool is_type)
{
    Modules used = walk->analysis->tram->library->used;
    Mention mention = {element_name_place(element), .entity = {ENTITY_OPERATOR, .name = element->name}};
    for (size_t i = used.count; i-- > 0;) {
        Sorts sorts = is_type ? module_find_sorts(used.items[i], element->name) : (Sorts){0};
        if (sorts.count)
            mention.entity = (Entity){ENTITY_SORT, element->name, LAST(sorts)};
        EACH (declaration, used.items[i]->declarations)
            if (!is_type && declaration->notation.name == element->name)
                PUSH(mention.declarations, declaration);
    }
    bool found = mention.entity.object || mention.declarations.count;
    if (found)
        walk_mention(walk, mention);
    return found;
}

/* Returns the scope with what the pattern binds. */
static const Bound *mention_pattern(Walk *walk, const Element *pattern, const Element *rule, const Bound *scope)
{
    stack_check();
    bool is_name = pattern->kind == ELEMENT_NAME;
    if (!is_name && pattern->kind != ELEMENT_TYPED && pattern->kind != ELEMENT_REST) {
        EACH (part, pattern->parts)
            scope = mention_pattern(walk, part, rule, scope);
        return scope;
    }
    EACH (type, pattern->parts)
        if (type->name)
            mention_used(walk, type, true);
    const Bound *bound = find_bound(scope, pattern->name);
    if (bound && (bound->rule == rule || (bound->is_rule && is_name))) {
        mention_bound(walk, pattern, bound, false);
        return scope;
    }
    if (!pattern->name || (is_name && !bound && mention_used(walk, pattern, false)) ||
        is_constant_name(pattern->name) || is_one_of(pattern->name, "true false"))
        return scope;
    return bind(walk, pattern, (Bound){.rule = rule, .outer = scope});
}

bool element_is_rule(const Element *element)
{
    return element_unwrapped(element)->kind == ELEMENT_RULE;
}

static void mention_element(Walk *walk, const Element *element, const Bound *scope)
{
    stack_check();
    size_t first = 0;
    if (element->kind == ELEMENT_LET && element->name) {
        const Element *value = element->parts.items[first++];
        const Bound *bound = bind(walk, element, (Bound){.is_rule = element_is_rule(value), .outer = scope});
        mention_element(walk, value, bound->is_rule ? bound : scope);
        scope = bound;
    } else if (element->kind == ELEMENT_RULE) {
        scope = mention_pattern(walk, element->parts.items[first++], element, scope);
    } else if (element->name && (element->kind == ELEMENT_NAME || element->kind == ELEMENT_REST)) {
        const Bound *bound = find_bound(scope, element->name);
        if (bound)
            mention_bound(walk, element, bound, false);
        else
            mention_used(walk, element, false);
    }
    for (size_t i = first; i < element->parts.count; i++)
        mention_element(walk, element->parts.items[i], scope);
}

void index_element(Walk *walk, const Element *element)
{
    mention_element(walk, element, NULL);
}
