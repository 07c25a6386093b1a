/* Operators are known by name here, which errs on the safe side. */
#include "tram/prove/split/leaks.h"

#include "tram/prove/terms.h"
#include "tram/theory/primitive.h"

static bool keeps_falsehood(const Pattern *term)
{
    return is_standard(term, "_ and _") || is_standard(term, "_ or _") || is_standard(term, "_ and-also _") ||
           is_standard(term, "_ or-else _") || is_standard(term, "_ /\\ _");
}

/* `leaky` has the operators that may be false because a sort test was. */
static bool is_leaky(const Map *leaky, const Pattern *term)
{
    return term->kind == PATTERN_APPLICATION &&
           (symbol_has_role(term->symbol, ROLE_SORT_TEST) || map_get(leaky, term->symbol->notation->name));
}

static bool leaks(const Map *leaky, const Pattern *term)
{
    stack_check();
    return is_leaky(leaky, term) ||
           (keeps_falsehood(term) && (leaks(leaky, term->arguments[0]) || leaks(leaky, term->arguments[1])));
}

static bool is_exposed(const Map *leaky, const Pattern *term, bool harmless)
{
    if (!term)
        return false;
    stack_check();
    for (size_t i = 0; i < term->count; i++)
        if (is_exposed(leaky, term->arguments[i], harmless && keeps_falsehood(term)))
            return true;
    return !harmless && is_leaky(leaky, term);
}

bool sort_tests_leak(Assumptions equations, const Map *defaults, Patterns claims)
{
    Map leaky = {0};
    for (size_t known = SIZE_MAX; known != leaky.count;) {
        known = leaky.count;
        EACH (equation, equations)
            if (leaks(&leaky, equation->right))
                map_put(&leaky, equation->left->symbol->notation->name, equation);
    }
    /* A default fires on the strength of a condition that is false. */
    Map otherwise = {0};
    EACH (equation, equations)
        if (map_get(defaults, equation))
            map_put(&otherwise, equation->left->symbol->notation->name, equation);
    EACH (equation, equations)
        if (is_exposed(&leaky, equation->right, true) ||
            is_exposed(&leaky, equation->condition, !map_get(&otherwise, equation->left->symbol->notation->name)))
            return true;
    EACH (claim, claims)
        if (is_exposed(&leaky, claim, false))
            return true;
    return false;
}
