#include "tram/program/numerals.h"
#include "tram/module/pattern.h"
#include "tram/support/collector.h"
#include "tram/theory/primitive.h"

typedef struct {
    const char *primitive; /* that makes such a number */
    const char *test, *parts[2];
    bool counts; /* a chain of them is taken at once, and its length is the second argument of the others */
} Inverse;

static const Inverse inverses[] = {
    {"successor", "*has-successors*", {"*without-successors*"}, true},
    {"negate", "*is-negation*", {"*negated*"}, false},
    {"divide", "*is-division*", {"*dividend*", "*divisor*"}, false},
};

typedef struct {
    Store *store;
    Patterns conjuncts;
    size_t variables;
} Lowering;

static const Inverse *inverse_of(const Signature *signature, const Pattern *pattern)
{
    const Primitive *primitive = pattern->count ? signature_symbol(signature, pattern->declaration)->primitive : NULL;
    for (size_t i = 0; primitive && i < LENGTH(inverses); i++)
        if (spells(primitive->name, inverses[i].primitive) && signature_internal(signature, inverses[i].test))
            return &inverses[i];
    return NULL;
}

bool pattern_is_numeral(const Signature *signature, const Pattern *pattern)
{
    return inverse_of(signature, pattern);
}

static const Pattern *apply(const Lowering *lowering, const char *name, const Pattern *first, const Pattern *second)
{
    const Signature *signature = lowering->store->signature;
    return pattern_apply(signature, signature_internal(signature, name), (const Pattern *[]){first, second});
}

static const Pattern *lower(Lowering *lowering, const Pattern *pattern);

/* The match comes before whatever its own pattern adds. */
static void add_match(Lowering *lowering, const char *name, const Pattern *pattern, const Pattern *term)
{
    size_t place = lowering->conjuncts.count;
    PUSH(lowering->conjuncts, NULL);
    pattern = lower(lowering, pattern);
    lowering->conjuncts.items[place] = apply(lowering, name, pattern, term);
}

static const Pattern *lower_numeral(Lowering *lowering, const Inverse *inverse, const Pattern *numeral)
{
    const Signature *signature = lowering->store->signature;
    const Pattern *last = numeral;
    int64_t length = 1;
    for (; inverse->counts && last->arguments[0]->symbol == numeral->symbol; length++)
        last = last->arguments[0];
    const Pattern *below = last->arguments[0];
    if (inverse->counts && below->kind == PATTERN_LITERAL && below->literal == term_of_small(0))
        return pattern_of_literal(term_of_small(length));

    const Variable *variable =
        NEW(Variable, format_string(" #%zu", lowering->variables++), signature_sort_numbered(signature, numeral->sort));
    const Pattern *value = pattern_of_variable(signature, variable), *count = pattern_of_literal(term_of_small(length));
    const Pattern *truth = pattern_apply(signature, signature->symbols[SYMBOL_TRUE], NULL);
    PUSH(lowering->conjuncts, apply(lowering, "*equal*", apply(lowering, inverse->test, value, count), truth));
    for (size_t i = 0; i < last->count; i++)
        add_match(lowering, "*match*", last->arguments[i], apply(lowering, inverse->parts[i], value, count));
    return value;
}

static const Pattern *lower_arguments(Lowering *lowering, const Pattern *pattern)
{
    stack_check();
    Pattern *copy = pattern_copy(pattern);
    for (size_t i = 0; i < pattern->count; i++)
        copy->arguments[i] = lower(lowering, pattern->arguments[i]);
    return copy;
}

static const Pattern *lower(Lowering *lowering, const Pattern *pattern)
{
    const Inverse *inverse = inverse_of(lowering->store->signature, pattern);
    stack_check();
    return inverse ? lower_numeral(lowering, inverse, pattern) : lower_arguments(lowering, pattern);
}

static void add_condition(Lowering *lowering, const Pattern *condition)
{
    stack_check();
    const Symbol *symbol = condition->symbol;
    if (symbol_has_role(symbol, ROLE_AND_ALSO)) {
        add_condition(lowering, condition->arguments[0]);
        add_condition(lowering, condition->arguments[1]);
    } else if (symbol_has_role(symbol, ROLE_MATCH) || symbol_has_role(symbol, ROLE_REACH)) {
        add_match(lowering, symbol->notation->name, condition->arguments[0], condition->arguments[1]);
    } else {
        PUSH(lowering->conjuncts, condition);
    }
}

void numerals_lower(Store *store, const Pattern **application, const Pattern **condition)
{
    Lowering lowering = {.store = store};
    *application = lower_arguments(&lowering, *application);
    if (*condition)
        add_condition(&lowering, *condition);
    *condition = NULL;
    for (size_t i = lowering.conjuncts.count; i-- > 0;)
        *condition = pattern_join(store->signature, signature_internal(store->signature, "*and*"),
                                  lowering.conjuncts.items[i], *condition);
}
