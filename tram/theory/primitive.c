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

static Term member(Store *store, const Term *arguments)
{
    return has_sort(store, arguments) == TERM_TRUE ? TERM_TRUE : TERM_NONE;
}

static Term retract(Store *store, const Term *arguments)
{
    return store_fits(store, arguments[0], store_sort(store, arguments[2])) ? arguments[0] : TERM_NONE;
}

/* OBJ3's connectives, which leave all but truth values to their equations. */
#define ON_TRUTHS(name, last, expression)                                                                              \
    static Term name(Store *store, const Term *arguments)                                                              \
    {                                                                                                                  \
        (void)store;                                                                                                   \
        bool known = term_is_truth(arguments[0]) && term_is_truth(arguments[last]);                                    \
        return known ? term_of_truth(expression) : TERM_NONE;                                                          \
    }

ON_TRUTHS(both, 1, arguments[0] == TERM_TRUE && arguments[1] == TERM_TRUE)
ON_TRUTHS(either, 1, arguments[0] == TERM_TRUE || arguments[1] == TERM_TRUE)
ON_TRUTHS(opposite, 0, arguments[0] == TERM_FALSE)

static const Primitive control_primitives[] = {
    {"equal", equal, .role = ROLE_EQUAL},
    {"unequal", unequal, .role = ROLE_UNEQUAL},
    {"has-sort", has_sort, .role = ROLE_SORT_TEST},
    {"member", .apply = member},
    {"retract", .apply = retract},
    {"both", both, .shortcut = SHORTCUT_AND},
    {"either", either, .shortcut = SHORTCUT_OR},
    {"opposite", opposite, .shortcut = SHORTCUT_NOT},
    {"if", .role = ROLE_IF},
    {"and-also", .role = ROLE_AND_ALSO},
    {"or-else", .role = ROLE_OR_ELSE},
    {"match", .role = ROLE_MATCH},
    {"reach", .role = ROLE_REACH},
    {"rewrite", .role = ROLE_REWRITE},
    {"search", .role = ROLE_SEARCH},
    {"model-check", .role = ROLE_MODEL_CHECK},
    {0},
};

const Primitive *primitive_named(const char *name)
{
    const Primitive *tables[] = {control_primitives, boolean_primitives, number_primitives, string_primitives,
                                 integer_primitives, float_primitives,   bytes_primitives};
    for (size_t i = 0; i < LENGTH(tables); i++)
        for (const Primitive *primitive = tables[i]; primitive->name; primitive++)
            if (spells(primitive->name, name))
                return primitive;
    return NULL;
}
