/* Translates the rules, less those that tram has already. */
#include "cli/backend/translation.h"
#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

enum { VARIABLES = 1, LEFT, RIGHT, CONDITIONS };

static void drop_error(Translation *translation)
{
    json_decref(translation->error);
    translation->error = NULL;
}

/* CafeOBJ spells out `==`, `=/=`, `:is` and `if` as rules, which tram computes. */
static bool is_generated(const json_t *rule)
{
    static const char *const tops[] = {"_:is_", "!if", "==-aux", "=/=-aux"};
    for (size_t i = 0; i < sizeof tops / sizeof *tops; i++)
        if (datum_starts(json_array_get(rule, LEFT), tops[i]))
            return true;
    const char *first_sort = datum_symbol(json_array_get(json_array_get(rule, VARIABLES), 0), 1);
    return datum_starts(json_array_get(rule, RIGHT), "!if") || strcmp(first_sort, "?" SORT_OF_SORTS) == 0;
}

/* Nothing marks the rules of the standard modules, or those for an identity. But their sides meet without them. */
static bool is_implied(Translation *translation, const TramModule *signature, const char *left, const char *right)
{
    TramTerm *sides[] = {tram_parse(signature, left), tram_parse(signature, right)};
    TramTerm *forms[] = {tram_reduce(signature, sides[0]), tram_reduce(signature, sides[1])};
    int order;
    bool implied = tram_compare(signature, forms[0], forms[1], &order) && order == 0;
    for (size_t i = 0; i < 2; i++) {
        tram_release(sides[i]);
        tram_release(forms[i]);
    }
    drop_error(translation);
    return implied;
}

static bool may_be_implied(const Translation *translation, const json_t *rule)
{
    const char *name = datum_symbol(json_array_get(rule, LEFT), 0), *ours = table_get(translation->operators, name);
    return !ours || json_object_get(translation->standard_operators, ours) ||
           json_object_get(translation->with_identity, name);
}

static char *translate_conditions(Translation *translation, const json_t *rule)
{
    const json_t *conditions = json_array_get(rule, CONDITIONS), *variables = json_array_get(rule, VARIABLES);
    Buffer buffer;
    FILE *text = buffer_open(&buffer);
    bool good = true;
    EACH_DATUM (pair, conditions, 0) {
        char *left = translate_term(translation, json_array_get(pair, 0), variables);
        char *right = translate_term(translation, json_array_get(pair, 1), variables);
        good = good && left && right;
        if (good && strcmp(right, "true") == 0)
            fprintf(text, "%s%s", pair_index ? " /\\ " : "", left);
        else if (good)
            fprintf(text, "%s(%s == %s)", pair_index ? " /\\ " : "", left, right);
        free(left);
        free(right);
    }
    return buffer_close(&buffer, good);
}

static bool write_rule(Translation *translation, const TramModule *signature, const json_t *rule, FILE *text)
{
    const json_t *variables = json_array_get(rule, VARIABLES);
    char *left = translate_term(translation, json_array_get(rule, LEFT), variables);
    /* An operator that was left out is in no term that is reduced, so a left side with one never matches. */
    if (!left && !translation->met_unknown_operator)
        return false;
    char *right = translate_term(translation, json_array_get(rule, RIGHT), variables);
    char *condition = translate_conditions(translation, rule);
    drop_error(translation);
    if (left && (!right || !condition))
        fprintf(text, "ceq %s = %s if " REFUSAL " .\n", left, left);
    else if (left && *condition)
        fprintf(text, "ceq %s = %s if %s .\n", left, right, condition);
    else if (left && !(may_be_implied(translation, rule) && is_implied(translation, signature, left, right)))
        fprintf(text, "eq %s = %s .\n", left, right);
    free(left);
    free(right);
    free(condition);
    return true;
}

TramModule *translate_rules(Translation *translation, const TramModule *signature)
{
    Buffer buffer;
    FILE *text = buffer_open(&buffer);
    bool good = true;
    EACH_DATUM (message, translation->messages, 0) {
        if (!datum_starts(message, "RULE"))
            continue;
        translation->rule_count++;
        good = good && (is_generated(message) || write_rule(translation, signature, message, text));
    }
    char *equations = buffer_close(&buffer, good);
    TramModule *module = equations ? tram_open(signature, equations) : NULL;
    free(equations);
    return module;
}
