#include "tram/syntax/scope.h"

#include "tram/module/structured_name.h"
#include "tram/support/collector.h"
#include "tram/support/indexer.h"
#include "tram/support/spelling.h"

static bool spells_but_for_spaces(const char *one, const char *other, size_t length)
{
    for (const char *end = other + length; other < end; other++) {
        one += strspn(one, " ");
        if ((unsigned char)*other > ' ' && *one++ != *other)
            return false;
    }
    return !*one;
}

/* `(LIST[NAT])` is known by its title or, if it was written in another way, by its first name. */
static Modules expression_qualifiers(const Scope *scope, const char *inside)
{
    Modules found = {0};
    EACH (member, scope->module->closure)
        if (*inside && spells_but_for_spaces(member->title, inside, strlen(inside) - 1))
            PUSH(found, member);
    inside += strspn(inside, "( ");
    return found.count ? found : scope_qualifiers(scope, name_of_bytes(scope->names, inside, strcspn(inside, "[() ")));
}

Modules scope_qualifiers(const Scope *scope, const char *qualifier)
{
    stack_check();
    if (qualifier[0] == '(')
        return expression_qualifiers(scope, qualifier + 1);
    Modules found = {0};
    EACH (member, scope->module->closure)
        if (spells(member->name, qualifier))
            PUSH(found, member);
    const char *dot = strchr(qualifier, '.');
    if (found.count || !dot)
        return found;
    Name inner = name_of_bytes(scope->names, qualifier, (size_t)(dot - qualifier));
    Modules outers = scope_qualifiers(scope, dot + 1);
    EACH (outer, outers) {
        Module *member = module_find_import(outer, inner);
        if (member)
            PUSH(found, member);
    }
    return found;
}

static Sorts qualified_sorts(const Scope *scope, Name name, const char *qualifier)
{
    Modules modules = scope_qualifiers(scope, qualifier);
    Sorts found = {0};
    EACH (module, modules) {
        const Sort *own = map_get(&module->sorts_by_name, name);
        if (own)
            PUSH(found, own);
    }
    return found.count || !modules.count ? found : module_find_sorts(LAST(modules), name);
}

static Sorts proper_sorts(const Scope *scope, const char *name)
{
    Sorts found = module_find_sorts(scope->module, name_of(scope->names, name));
    if (found.count && scope->module->language->modules.identifies_by_name)
        found.count = 1;
    const char *dot = strchr(name, '.');
    if (found.count || !dot)
        return found;
    return qualified_sorts(scope, name_of_bytes(scope->names, name, (size_t)(dot - name)), dot + 1);
}

Sorts scope_sorts(const Scope *scope, const char *name)
{
    Sorts found = proper_sorts(scope, name);
    bool bracketed = scope->module->language->terms.has_structured_sorts;
    if (found.count || name[0] != (bracketed ? '[' : '?'))
        return found;
    found = proper_sorts(scope,
                         bracketed ? format_string("%.*s", (int)structured_name_length(name + 1), name + 1) : name + 1);
    EACH (sort, found)
        found.items[sort_index] = sort->error;
    return found;
}

/* A transition brings in the standard Nat unasked, so the user's own sorts come first. */
static int nearness(const Scope *scope, const Sort *sort)
{
    int nearness = sort->owner->standard ? 0 : 1;
    return sort->owner == scope->module ? nearness + 1 : nearness;
}

const char *scope_sort_advice(const Scope *scope, const char *name)
{
    static const char *const homes[][2] = {{"Nat", "NAT"}, {"NzNat", "NAT"},   {"Int", "INT"},
                                           {"Rat", "RAT"}, {"Float", "FLOAT"}, {"String", "STRING"}};
    if (*name && name[strlen(name) - 1] == '.')
        return ": a final period needs a space before it";
    Speller speller = {.word = name};
    EACH (member, scope->module->closure)
        EACH (sort, member->sorts)
            if (!sort->universal)
                speller_offer(&speller, sort->name);
    /* A name that differs only in case is the likelier meaning. */
    for (size_t i = 0; i < LENGTH(homes) && !(speller.count && strcasecmp(speller.nearest[0], name) == 0); i++)
        if (spells(name, homes[i][0]))
            return format_string(": declare it, or import %s", homes[i][1]);
    return speller.count ? speller_advice(&speller) : "";
}

const Sort *scope_sort(const Scope *scope, Word word)
{
    Sorts found = scope_sorts(scope, word.name);
    if (!found.count) {
        if (!module_has_lost(scope->module, word.name))
            report_error(scope->host, word.place, "%s has no sort '%s'%s", scope->module->title, word.name,
                         scope_sort_advice(scope, word.name));
        return NULL;
    }
    const Sort *best = found.items[0], *rival = NULL;
    for (size_t i = 1; i < found.count; i++) {
        int order = nearness(scope, found.items[i]) - nearness(scope, best);
        if (order > 0) {
            best = found.items[i];
            rival = NULL;
        } else if (order == 0) {
            rival = found.items[i];
        }
    }
    if (rival)
        report_warning(scope->host, word.place, "both %s and %s have a sort '%s'; taking '%s.%s'", best->owner->title,
                       rival->owner->title, word.name, best->name, best->owner->name);
    index_use(word.place, (Entity){ENTITY_SORT, best->name, best});
    return best;
}
