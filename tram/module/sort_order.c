/* The order is a matrix of bits, with a row for each sort that marks the sorts at or below it. For
 * `[Zero NzNat < Nat] [Bool]`:
 *
 *               Zero NzNat Nat Bool
 *     Zero       1
 *     NzNat            1
 *     Nat        1     1    1
 *     Bool                       1
 *
 * Each declaration `lower < upper` adds the row of `lower` to every row that has `upper`, so the matrix is transitive
 * after each step. If the row of `lower` has `upper` already, the declaration closes a cycle.
 *
 * Meanwhile a union-find structure, with path halving, collects the sorts that are connected. Each such set is a kind,
 * and gets an error sort above all its members: here ?Nat and ?Bool. See Goguen and Meseguer, "Order-sorted algebra I"
 * (1992), for connected components and for the least sort of a term. */
#include "tram/module/sort_order.h"
#include "tram/module/structured_name.h"

#include <assert.h>

enum { SORT_LIMIT = 30000 }; /* each may bring an error sort, and all must fit a SortId */

static uint64_t *row(const Signature *signature, size_t sort)
{
    return signature->below + sort * signature->row_words;
}

/* Within its word of a row. */
static uint64_t bit_of(size_t sort)
{
    return (uint64_t)1 << sort % 64;
}

static void put_below(Signature *signature, size_t lower, size_t upper)
{
    row(signature, upper)[lower / 64] |= bit_of(lower);
}

/* `by_name` has the numbers so far, if sorts with one name are one. Otherwise it is NULL. */
static void number_sort(Signature *signature, const Sort *sort, Map *by_name)
{
    size_t id = sort->literal || !by_name ? sort->literal : map_get_number(by_name, sort->name);
    if (!sort->universal && !id) {
        id = signature->sorts.count;
        PUSH(signature->sorts, (SortInfo){0});
    }
    map_put_number(&signature->sort_ids, sort, id);
    if (by_name)
        map_put_number(by_name, sort->name, id);
    if (id && !signature->sorts.items[id].sort)
        signature->sorts.items[id] = (SortInfo){.sort = sort, .name = sort->name, .hidden = sort->hidden};
}

/* The parameter of an imported module is qualified in its turn, as in `Elt.X.PAIR`. */
static const char *qualifier(const Module *module, const Module *owner)
{
    EACH (member, module->closure)
        EACH (parameter, member->parameters)
            if (parameter == owner && member != module)
                return format_string("%s.%s", owner->name, member->name);
    return owner->title;
}

static void qualify_namesakes(Signature *signature)
{
    Map counts = {0};
    EACH (info, signature->sorts)
        if (info.sort)
            map_put_number(&counts, info.sort->name, map_get_number(&counts, info.sort->name) + 1);
    EACH (info, signature->sorts)
        if (info.sort && map_get_number(&counts, info.sort->name) > 1)
            signature->sorts.items[info_index].name =
                format_string("%s.%s", info.sort->name, qualifier(signature->module, info.sort->owner));
}

static SortId representative(SortId *parents, SortId sort)
{
    while (parents[sort] != sort) {
        parents[sort] = parents[parents[sort]];
        sort = parents[sort];
    }
    return sort;
}

static bool add_subsort(Signature *signature, Subsort subsort, SortId *parents, const TramHost *host)
{
    SortId lower = signature_sort(signature, subsort.lower), upper = signature_sort(signature, subsort.upper);
    if (sort_at_most(signature, upper, lower))
        return report_error(host, subsort.place, "'%s < %s' makes a cycle of subsorts", subsort.lower->name,
                            subsort.upper->name);
    for (size_t above = 1; above < signature->sorts.count; above++)
        if (sort_at_most(signature, upper, (SortId)above))
            for (size_t word = 0; word < signature->row_words; word++)
                row(signature, above)[word] |= row(signature, lower)[word];
    parents[representative(parents, lower)] = representative(parents, upper);
    return true;
}

/* A row that marks each sort which lies strictly below some other. */
static const uint64_t *find_lower_sorts(const Signature *signature)
{
    uint64_t *lower = NEW_ARRAY(uint64_t, signature->row_words);
    for (size_t sort = 1; sort < signature->sorts.count; sort++) {
        for (size_t word = 0; word < signature->row_words; word++) {
            uint64_t itself = word == sort / 64 ? bit_of(sort) : 0;
            lower[word] |= row(signature, sort)[word] & ~itself;
        }
    }
    return lower;
}

/* With one maximal sort the error sort is ?A. With more it is ?A+B, and the kind has no greatest sort. */
static void add_maximal_sort(SortInfo *error, SortId sort, const char *name)
{
    if (error->name) {
        error->greatest = SORT_UNIVERSAL;
        error->name = format_string("%s+%s", error->name, name);
    } else {
        error->greatest = sort;
        error->name = format_string("?%s", name);
    }
}

/* Puts an error sort on top of each group of connected sorts, and names it after the greatest of them. */
static void add_kinds(Signature *signature, SortId *parents)
{
    size_t count = signature->sorts.count;
    SortId *kinds = NEW_ARRAY(SortId, count);
    const uint64_t *lower = find_lower_sorts(signature);
    for (size_t sort = 1; sort < count; sort++) {
        if (!signature->sorts.items[sort].sort)
            continue;
        SortId *kind = &kinds[representative(parents, (SortId)sort)];
        if (!*kind) {
            *kind = (SortId)signature->sorts.count;
            PUSH(signature->sorts, (SortInfo){.kind = *kind});
        }
        SortInfo *info = &signature->sorts.items[sort], *error = &signature->sorts.items[*kind];
        info->kind = *kind;
        error->hidden |= info->hidden;
        put_below(signature, sort, *kind);
        if (!(lower[sort / 64] & bit_of(sort)))
            add_maximal_sort(error, (SortId)sort, info->name);
    }
    EACH (info, signature->sorts) {
        signature->sorts.items[info_index].greatest = signature->sorts.items[info.kind].greatest;
        put_below(signature, info_index, info_index);
        put_below(signature, info_index, SORT_UNIVERSAL);
        assert(sort_at_most(signature, (SortId)info_index, info.kind));
    }
}

void sort_order_share(Signature *signature, const Signature *base)
{
    signature->sorts = base->sorts;
    signature->sort_ids = base->sort_ids;
    signature->below = base->below;
    signature->row_words = base->row_words;
    if (!base->module->parameters.count || base->module->language->modules.layers_are_the_module)
        return;
    /* To a passage, the parameters of its module are an imported module's. */
    signature->sorts.items = duplicate(base->sorts.items, base->sorts.count * sizeof(SortInfo));
    signature->sorts.capacity = base->sorts.count;
    qualify_namesakes(signature);
}

bool sort_order_build(Signature *signature, const TramHost *host)
{
    for (int id = 0; id < SORT_FIRST_FREE; id++)
        PUSH(signature->sorts, (SortInfo){.name = "*Universal*"});
    /* The sorts of literals have their numbers already, so they come before their namesakes. */
    Map *by_name = signature->module->language->modules.identifies_by_name ? NEW_ARRAY(Map, 1) : NULL;
    for (size_t i = 0; by_name && i < signature->module->closure.count; i++)
        EACH (sort, signature->module->closure.items[i]->sorts)
            if (sort->literal)
                map_put_number(by_name, sort->name, sort->literal);
    EACH (module, signature->module->closure)
        EACH (sort, module->sorts)
            number_sort(signature, sort, by_name);
    size_t count = signature->sorts.count;
    if (count > SORT_LIMIT)
        return report_error(host, (Place){0}, "%s has more than %d sorts", signature->module->title, SORT_LIMIT);
    qualify_namesakes(signature);

    signature->row_words = 2 * count / 64 + 1;
    size_t size = 2 * count * signature->row_words * sizeof(uint64_t);
    signature->below = memset(allocate_bytes(size), 0, size);
    SortId *parents = NEW_ARRAY(SortId, count);
    for (size_t sort = 0; sort < count; sort++) {
        parents[sort] = (SortId)sort;
        put_below(signature, sort, sort);
    }
    EACH (module, signature->module->closure)
        EACH (subsort, module->subsorts)
            if (!add_subsort(signature, subsort, parents, host))
                return false;
    add_kinds(signature, parents);
    if (signature->module->language->terms.has_structured_sorts)
        name_kinds_in_brackets(signature);
    return true;
}
