#include "tram/stepper/pick.h"

#include "tram/support/collector.h"

static void flatten(const Symbol *symbol, const Pattern *term, Patterns *elements)
{
    stack_check();
    for (; term->symbol == symbol; term = term->arguments[1])
        flatten(symbol, term->arguments[0], elements);
    PUSH(*elements, term);
}

static const Pattern **argument_of(const Pattern **place, size_t index)
{
    return &((Pattern *)*place)->arguments[index];
}

static bool is_picked(const Pick *pick, size_t number)
{
    if (pick->kind == PICK_RUN)
        return pick->numbers.items[0] <= number && number <= pick->numbers.items[1];
    EACH (picked, pick->numbers)
        if (picked == number)
            return true;
    return false;
}

/* Groups the chain anew, so that the elements that were picked form one subterm. */
static const Pattern **pick_elements(const Signature *signature, const Pick *pick, const Pattern **place)
{
    const Symbol *symbol = (*place)->symbol;
    unsigned needed = THEORY_ASSOC | (pick->kind == PICK_SET ? THEORY_COMM : 0);
    if (!symbol || (symbol->theory & needed) != needed)
        return NULL;
    Patterns elements = {0};
    flatten(symbol, *place, &elements);
    EACH (number, pick->numbers)
        if (number > elements.count)
            return NULL;
    const Pattern *before = NULL, *picked = NULL, *after = NULL;
    for (size_t i = elements.count; i > 0; i--) {
        /* The walk is from the right. Of a set, all that is not picked goes after it. */
        const Pattern **part = &after;
        if (is_picked(pick, i))
            part = &picked;
        else if (picked && pick->kind == PICK_RUN)
            part = &before;
        *part = pattern_join(signature, symbol, elements.items[i - 1], *part);
    }
    *place = pattern_join(signature, symbol, before, pattern_join(signature, symbol, picked, after));
    if (!picked)
        return NULL;
    if (before)
        place = argument_of(place, 1);
    return after ? argument_of(place, 0) : place;
}

static const Pattern **pick_path(const Pick *pick, const Pattern **place)
{
    EACH (number, pick->numbers) {
        const Symbol *symbol = (*place)->symbol;
        if (number > (symbol && symbol->retract ? 1 : (*place)->count))
            return NULL;
        place = argument_of(place, number - 1);
    }
    return place;
}

const Pattern **pick_part(const Signature *signature, const Pick *pick, const Pattern **place)
{
    return pick->kind == PICK_PATH ? pick_path(pick, place) : pick_elements(signature, pick, place);
}

static bool find_path(const Pattern *const *here, const Pattern *const *place, Pick *path)
{
    stack_check();
    for (size_t i = 0; here != place && i < (*here)->count; i++) {
        PUSH(path->numbers, i + 1);
        if (find_path(&(*here)->arguments[i], place, path))
            return true;
        path->numbers.count--;
    }
    return here == place;
}

Pick pick_path_to(const Pattern *const *whole, const Pattern *const *place)
{
    Pick path = {.kind = PICK_PATH};
    find_path(whole, place, &path);
    return path;
}
