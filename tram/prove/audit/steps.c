#include "tram/prove/audit/steps.h"

#include "tram/prove/terms.h"
#include "tram/prove/values.h"
#include "tram/syntax/printer.h"

/* The passages that conclude one operator with a constructor at one argument. */
struct Induction {
    const Declaration *invariant;
    size_t argument;
    Map constructors; /* by name */
    Module *module;   /* of a passage that has a hypothesis; NULL until there is one */
    Place place;      /* of that */
};

/* As in `inv(s,p) implies inv(want(s,r),p)`. */
static bool has_hypothesis(const Pattern *term, size_t argument)
{
    const Pattern *conclusion = conclusion_of(term), *step = conclusion->arguments[argument];
    for (; term != conclusion; term = term->arguments[1])
        for (size_t i = 0; term->arguments[0]->symbol == conclusion->symbol && i < step->count; i++)
            if (pattern_equal(term->arguments[0]->arguments[argument], step->arguments[i]))
                return true;
    return false;
}

static Induction *induction_on(Inductions *inductions, const Declaration *invariant, size_t argument)
{
    EACH (induction, *inductions)
        if (induction->invariant == invariant && induction->argument == argument)
            return induction;
    PUSH(*inductions, NEW(Induction, invariant, .argument = argument));
    return LAST(*inductions);
}

void inductions_add(Inductions *inductions, const Reduced *reduced)
{
    const Pattern *conclusion = conclusion_of(reduced->term);
    for (size_t i = 0; i < conclusion->count && !conclusion->declaration->owner->standard; i++) {
        const Pattern *state = conclusion->arguments[i];
        if (!state->symbol || !state->declaration->attributes.constructor)
            continue;
        Induction *induction = induction_on(inductions, conclusion->declaration, i);
        map_put(&induction->constructors, state->symbol->notation->name, state->declaration);
        if (!induction->module && has_hypothesis(reduced->term, i)) {
            induction->module = reduced->opened;
            induction->place = reduced->place;
        }
    }
}

void inductions_check(Inductions inductions, Library *library)
{
    EACH (induction, inductions) {
        const Sort *sort = induction->invariant->arguments[induction->argument];
        if (!induction->module || !module_includes(induction->module, sort->owner) ||
            !library_scope(library, induction->module, &(Scope){0}))
            continue;
        Declarations all = marked_constructors(goal_of(library, induction->module), sort);
        EACH (constructor, all)
            if (2 * induction->constructors.count >= all.count &&
                !map_get(&induction->constructors, constructor->notation.name))
                report_warning(
                    library->host, induction->place, "no passage covers the constructor '%s' in the proof of %s",
                    notation_spelling(&constructor->notation), notation_spelling(&induction->invariant->notation));
    }
}
