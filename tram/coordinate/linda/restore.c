/* Undoes the lowering, so that no hidden operator is ever shown: each gives way to the text that it stands for. */
#include "tram/coordinate/linda/lowered.h"

#include "tram/syntax/printer.h"

enum { SHOWN_BYTES_MOST = 400 };

typedef struct {
    const Lowered *program;
    Map done; /* what is shared stays shared */
} Restorer;

static const Pattern *restore(Restorer *restorer, const Pattern *term);

/* A copy of `model` in the original signature, whose arguments are there already. */
static const Pattern *rebuilt(const Restorer *restorer, const Pattern *model, const Patterns *arguments)
{
    const Signature *signature = restorer->program->original->signature;
    return model->count ? pattern_apply_declared(signature, model->declaration, arguments->items)
                        : signature_import(signature, model);
}

static const Pattern *instantiate(Restorer *restorer, const Pattern *source, const Pattern *call)
{
    stack_check();
    const Slots *parameters = &restorer->program->meanings[call->symbol->id].parameters;
    uint32_t slot = source->kind == PATTERN_VARIABLE ? slots_find(parameters, source) : SLOT_NONE;
    if (slot != SLOT_NONE)
        return restore(restorer, call->arguments[slot]);
    Patterns arguments = {0};
    for (size_t i = 0; i < source->count; i++)
        PUSH(arguments, instantiate(restorer, source->arguments[i], call));
    return rebuilt(restorer, source, &arguments);
}

static const Pattern *restore(Restorer *restorer, const Pattern *term)
{
    const Pattern *restored = term->count ? map_get(&restorer->done, term) : NULL;
    if (restored)
        return restored;
    stack_check();
    const Pattern *source = term->symbol ? restorer->program->meanings[term->symbol->id].source : NULL;
    Patterns arguments = {0};
    for (size_t i = 0; !source && i < term->count; i++)
        PUSH(arguments, restore(restorer, term->arguments[i]));
    restored = source ? instantiate(restorer, source, term) : rebuilt(restorer, term, &arguments);
    if (term->count)
        map_put(&restorer->done, term, restored);
    return restored;
}

const Pattern *linda_restore(const Linda *linda, Store *store, Term term)
{
    Restorer restorer = {.program = (const Lowered *)linda};
    return restore(&restorer, value_export(store, NEW_ARRAY(Names, 1), term));
}

const char *show_pattern(const Lowered *program, const Pattern *pattern)
{
    Text text = {0};
    print_term(&text, program->original->signature, term_of_pattern(pattern));
    return text_abridged(&text, SHOWN_BYTES_MOST);
}

const char *show_term(const Lowered *program, Store *store, Term term)
{
    return show_pattern(program, linda_restore(&program->linda, store, term));
}
