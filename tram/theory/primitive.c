#include "tram/theory/primitive.h"

static Term equal(Store *store, const Term *arguments)
{
    return term_of_truth(term_equal(store, arguments[0], arguments[1]));
}

static Term unequal(Store *store, const Term *arguments)
{
    return term_of_truth(!term_equal(store, arguments[0], arguments[1]));
}

static Term has_sort(Store *store, const Term *arguments)
{
    return term_of_truth(store_fits(store, arguments[0], store_sort(store, arguments[1])));
}

static const Primitive control_primitives[] = {
    {"equal", equal, .role = ROLE_EQUAL},
    {"unequal", unequal, .role = ROLE_UNEQUAL},
    {"has-sort", has_sort, .role = ROLE_SORT_TEST},
    {"if", .role = ROLE_IF},
    {"and-also", .role = ROLE_AND_ALSO},
    {"or-else", .role = ROLE_OR_ELSE},
    {"match", .role = ROLE_MATCH},
    {"search", .role = ROLE_SEARCH},
    {0},
};

const Primitive *primitive_named(const char *name)
{
    const Primitive *tables[] = {control_primitives, boolean_primitives, number_primitives, string_primitives};
    for (size_t i = 0; i < LENGTH(tables); i++)
        for (const Primitive *primitive = tables[i]; primitive->name; primitive++)
            if (spells(primitive->name, name))
                return primitive;
    return NULL;
}
