#include "tram/module/structured_name.h"
#include "tram/support/collector.h"

size_t structured_name_length(const char *text)
{
    size_t length = 0;
    for (size_t depth = 0; text[length] && (depth || !strchr(",}]", text[length])); length++)
        depth += (text[length] == '{') - (text[length] == '}');
    return length;
}

typedef struct {
    const Binding *bindings;
    size_t count;
    Text text;
} Substitution;

static const Binding *binding_named(const Substitution *substitution, const char *name)
{
    for (size_t i = 0; i < substitution->count; i++)
        if (spells(substitution->bindings[i].parameter->name, name))
            return &substitution->bindings[i];
    return NULL;
}

static void substitute(Substitution *substitution, const char *name);

/* `next` is at an opening brace. Stops at its partner. */
static const char *substitute_group(Substitution *substitution, const char *next)
{
    Text free = {0};
    while (*next == '{' || *next == ',') {
        text_append(&substitution->text, next++, 1);
        const char *argument = format_string("%.*s", (int)structured_name_length(next), next);
        const Binding *binding = binding_named(substitution, argument);
        if (binding)
            text_add(&substitution->text, binding->view->title);
        else
            substitute(substitution, argument);
        if (binding && binding->stays_free)
            text_format(&free, "%s%s", free.length ? "," : "}{", argument);
        next += strlen(argument);
    }
    text_add(&substitution->text, text_string(&free));
    return next;
}

static void substitute(Substitution *substitution, const char *name)
{
    stack_check();
    while (*name) {
        if (*name == '{')
            name = substitute_group(substitution, name);
        else
            text_append(&substitution->text, name++, 1);
    }
}

const char *structured_name_bound(const char *name, const Binding *bindings, size_t count)
{
    Substitution substitution = {bindings, .count = count};
    substitute(&substitution, name);
    return text_string(&substitution.text);
}

/* Kinds. Maude lists the maximal sorts as a depth-first walk meets them, which goes down from each sort before up. */

typedef struct {
    VECTOR(SortId) below, above;
    bool met;
} Neighbours;

static void meet(Signature *signature, Neighbours *all, SortId sort, Text *name)
{
    if (all[sort].met)
        return;
    stack_check();
    all[sort].met = true;
    EACH (lower, all[sort].below)
        meet(signature, all, lower, name);
    if (!all[sort].above.count)
        text_format(name, "%s%s", name->length ? "," : "[", signature->sorts.items[sort].name);
    EACH (upper, all[sort].above)
        meet(signature, all, upper, name);
}

void name_kinds_in_brackets(Signature *signature)
{
    Neighbours *all = NEW_ARRAY(Neighbours, signature->sorts.count);
    EACH (module, signature->module->closure) {
        EACH (subsort, module->subsorts) {
            SortId lower = signature_sort(signature, subsort.lower), upper = signature_sort(signature, subsort.upper);
            PUSH(all[lower].above, upper);
            PUSH(all[upper].below, lower);
        }
    }
    EACH (module, signature->module->closure) {
        EACH (sort, module->sorts) {
            SortId id = signature_sort(signature, sort);
            if (sort->universal || all[id].met)
                continue;
            Text name = {0};
            meet(signature, all, id, &name);
            text_add(&name, "]");
            signature->sorts.items[sort_kind(signature, id)].name = text_string(&name);
        }
    }
}
