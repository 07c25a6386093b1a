#include "tram/prove/extension.h"

#include "tram/program/hazard.h"
#include "tram/prove/terms.h"
#include "tram/support/stack.h"

static Place first_place(const Module *module)
{
    if (module->axioms.count)
        return module->axioms.items[0]->place;
    if (module->declarations.count)
        return module->declarations.items[0]->place;
    return module->subsorts.count ? module->subsorts.items[0].place : (Place){0};
}

static bool is_same_text(const Module *one, const Module *other)
{
    Place here = first_place(one), there = first_place(other);
    if (!spells(one->title, other->title) || one->axioms.count != other->axioms.count ||
        one->declarations.count != other->declarations.count || one->subsorts.count != other->subsorts.count ||
        here.offset != there.offset)
        return false;
    if (!here.source || !there.source)
        return here.source == there.source;
    return here.source->length == there.source->length &&
           memcmp(here.source->text, there.source->text, here.source->length) == 0;
}

static bool is_same_operator(const Declaration *one, const Declaration *other)
{
    if (one->notation.name != other->notation.name || one->arity != other->arity ||
        one->result->name != other->result->name || !spells(one->owner->title, other->owner->title))
        return false;
    for (unsigned i = 0; i < one->arity; i++)
        if (one->arguments[i]->name != other->arguments[i]->name)
            return false;
    return true;
}

/* Either may be NULL. */
static bool is_same_term(const Pattern *one, const Pattern *other)
{
    if (!one || !other || one->kind != other->kind)
        return one == other;
    if (one->kind == PATTERN_VARIABLE)
        return one->variable->name == other->variable->name && one->variable->sort->name == other->variable->sort->name;
    if (one->kind == PATTERN_SORT_NAME)
        return one->named_sort->name == other->named_sort->name;
    if (one->kind == PATTERN_LITERAL)
        return pattern_equal(one, other);
    if (!is_same_operator(one->declaration, other->declaration))
        return false;
    stack_check();
    for (size_t i = 0; i < one->count; i++)
        if (!is_same_term(one->arguments[i], other->arguments[i]))
            return false;
    return true;
}

/* Two instances or renamings of a module have its text, and yet may say different things. */
static bool says_the_same(const Module *one, const Module *other)
{
    EACH (subsort, one->subsorts) {
        Subsort twin = other->subsorts.items[subsort_index];
        if (subsort.lower->name != twin.lower->name || subsort.upper->name != twin.upper->name)
            return false;
    }
    EACH (declaration, one->declarations) {
        const Declaration *twin = other->declarations.items[declaration_index];
        if (!is_same_operator(declaration, twin) ||
            !is_same_term(declaration->attributes.identity, twin->attributes.identity))
            return false;
    }
    EACH (axiom, one->axioms) {
        const Axiom *twin = other->axioms.items[axiom_index];
        if (!is_same_term(axiom->left, twin->left) || !is_same_term(axiom->right, twin->right) ||
            !is_same_term(axiom->condition, twin->condition))
            return false;
    }
    return true;
}

static bool has_member(const Module *module, const Module *member)
{
    EACH (candidate, module->closure)
        if (member == candidate || (is_same_text(member, candidate) && says_the_same(member, candidate)))
            return true;
    return false;
}

bool extends(const Module *whole, const Module *part)
{
    EACH (member, part->closure)
        if (!has_member(whole, member))
            return false;
    return true;
}

/* Those of the user's. */
static Modules added_members(const Module *whole, const Module *part)
{
    Modules added = {0};
    EACH (member, whole->closure)
        if (!member->standard && !has_member(part, member))
            PUSH(added, member);
    return added;
}

/* Two copies of a module have different sorts, so these go by name. */
static Map names_of_sorts_below(const Module *module, const Sort *sort)
{
    Map names = {0};
    EACH (member, module->closure)
        EACH (declared, member->sorts)
            if (!sort || declared->name == sort->name)
                map_put(&names, declared->name, declared);
    for (size_t known = 0; known != names.count;) {
        known = names.count;
        EACH (member, module->closure)
            EACH (subsort, member->subsorts)
                if (map_get(&names, subsort.upper->name))
                    map_put(&names, subsort.lower->name, subsort.lower);
    }
    return names;
}

bool extension_adds_values(const Module *whole, const Module *part, const Sort *sort)
{
    Map sorts = names_of_sorts_below(part, sort);
    Modules added = added_members(whole, part);
    EACH (member, added) {
        EACH (declaration, member->declarations)
            if (declaration->attributes.constructor && map_get(&sorts, declaration->result->name))
                return true;
        EACH (subsort, member->subsorts)
            if (map_get(&sorts, subsort.upper->name))
                return true;
    }
    return false;
}

/* An equation for `=` is taken to state a fact about equality, which was as true before. */
static bool rewrites_operator_of(const Module *part, const Axiom *axiom)
{
    if (axiom->left->kind != PATTERN_APPLICATION || is_standard(axiom->left, "_ = _"))
        return false;
    return axiom->executable && module_find_declarations(part, axiom->left->declaration->notation.name).count;
}

static bool makes_exception(const Module *part, const Axiom *added)
{
    EACH (member, part->closure)
        EACH (axiom, member->axioms)
            if (!member->standard && is_exception(NULL, added, axiom))
                return true;
    return false;
}

/* Whether the member may make two terms of the part the same, or lower the sort of one. */
static bool changes_terms_of(const Module *part, const Module *member)
{
    EACH (axiom, member->axioms)
        if (rewrites_operator_of(part, axiom))
            return true;
    EACH (subsort, member->subsorts)
        if (has_member(part, subsort.lower->owner) && has_member(part, subsort.upper->owner))
            return true;
    EACH (declaration, member->declarations)
        if (module_find_declarations(part, declaration->notation.name).count &&
            has_member(part, declaration->result->owner))
            return true;
    return false;
}

bool extension_sways_tests(const Module *whole, const Module *part, const Axiom *claim)
{
    bool has_tests = module_has_test(part) || has_test(claim->left) || axiom_has_test(claim);
    Modules added = added_members(whole, part);
    EACH (member, added) {
        if (has_tests && changes_terms_of(part, member))
            return true;
        EACH (axiom, member->axioms)
            if (makes_exception(part, axiom))
                return true;
    }
    return false;
}
