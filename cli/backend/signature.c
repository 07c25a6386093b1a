/* Translates the imports, sorts and operators. */
#include "cli/backend/translation.h"
#include "cli/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

json_t *spelling_of(const char *name)
{
    /* The name goes on with the arity if it has no underscore, and then with `?Kind.MODULE` unless it is built in. */
    const char *kind = strrchr(name, '?');
    size_t length = kind && kind > name && strchr(kind, '.') ? (size_t)(kind - name) : strlen(name), end = length;
    while (end && isdigit((unsigned char)name[end - 1]))
        end--;
    bool numbered = end > 1 && end < length && name[end - 1] == '/' && !memchr(name, '_', length);
    Buffer buffer;
    FILE *text = buffer_open(&buffer);
    for (size_t i = 0; i < (numbered ? end - 1 : length); i++)
        if (name[i] != '\\' || !name[i + 1] || !strchr("()[]{},", name[i + 1]))
            fputc(name[i], text);
    char *plain = buffer_close(&buffer, true);
    json_t *spelling = need(json_string_nocheck(plain));
    free(plain);
    return spelling;
}

const char *translate_sort(const Translation *translation, const json_t *sort)
{
    const char *name = json_string_value(sort);
    return name ? table_get(translation->sorts, name) : json_is_array(sort) ? "*Cosmos*" : NULL;
}

static bool has_spelling(const json_t *term, const char *wanted)
{
    json_t *spelling = spelling_of(datum_symbol(term, 0));
    bool same = strcmp(json_string_value(spelling), wanted) == 0;
    json_decref(spelling);
    return same;
}

/* The standard module that a message needs, or NULL. `use` names neither BOOL nor QID. */
static const char *import_for(const json_t *message)
{
    if (datum_starts(message, "USE"))
        return datum_symbol(message, 1);
    if (datum_starts(message, "RULE") && has_spelling(json_array_get(message, 2), "_iff_") &&
        has_spelling(json_array_get(message, 3), "_xor_"))
        return "BOOL";
    if (datum_starts(message, "SORT"))
        EACH_DATUM (sort, message, 1)
            if (strcmp(datum_symbol(message, sort_index), "Qid.QID") == 0)
                return "QID";
    return NULL;
}

static TramModule *open_imports(Translation *translation)
{
    Buffer buffer;
    FILE *text = buffer_open(&buffer);
    bool good = true;
    EACH_DATUM (message, translation->messages, 0) {
        const char *name = import_for(message);
        if (name && (!*name || name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-")]))
            good = complain(translation, "there is no built-in module '%s'", name);
        else if (name)
            fprintf(text, "pr(%s)\n", name);
    }
    char *imports = buffer_close(&buffer, good);
    TramModule *base = imports ? tram_module(translation->tram, REFUSAL_MODULE) : NULL;
    TramModule *module = tram_open(base, imports);
    tram_release(base);
    free(imports);
    return module;
}

static void enter_sort(Translation *translation, const char *theirs, const char *ours)
{
    json_object_set_new(translation->sorts, theirs, json_string(ours));
    json_object_set_new(translation->answer_sorts, ours, json_string(theirs));
    size_t length = strcspn(theirs, ".");
    bool taken = json_object_getn(translation->sort_constants, theirs, length);
    json_object_setn_new(translation->sort_constants, theirs, length, taken ? json_null() : json_string(ours));
}

static void enter_standard(Translation *translation, TramModule *standard)
{
    static const char *const universal[] = {"*Cosmos*", "*Universal*", "*HUniversal*"};
    for (size_t i = 0; i < sizeof universal / sizeof *universal; i++)
        enter_sort(translation, universal[i], universal[i]);
    const TramSort *sort;
    for (size_t i = 0; (sort = tram_sort_at(standard, i)); i++) {
        json_t *name = need(json_sprintf("%s.%s", sort->name, sort->module));
        enter_sort(translation, json_string_value(name), sort->name);
        json_decref(name);
    }
    const TramOperator *known;
    for (size_t i = 0; (known = tram_operator_at(standard, i)); i++) {
        if (strcmp(known->name, REFUSAL) == 0)
            continue;
        if (!json_object_get(translation->standard_operators, known->name))
            json_object_set_new(translation->standard_operators, known->name, json_array());
        json_t *overload = json_array();
        for (size_t j = 0; j <= known->arity; j++)
            json_array_append_new(overload, json_string(j < known->arity ? known->arguments[j] : known->result));
        json_array_append_new(json_object_get(translation->standard_operators, known->name), overload);
    }
}

static void declare_sorts(Translation *translation, const json_t *message, FILE *text)
{
    EACH_DATUM (sort, message, 1) {
        const char *name = datum_symbol(message, sort_index);
        if (name[0] == '?' || strcmp(name, SORT_OF_SORTS) == 0 || json_object_get(translation->sorts, name))
            continue;
        char ours[32];
        snprintf(ours, sizeof ours, "S%zu", json_object_size(translation->sorts));
        enter_sort(translation, name, ours);
        fprintf(text, "[%s]\n", ours);
    }
}

/* An error sort is known only by what lies below it. */
static void declare_order(Translation *translation, const json_t *message, FILE *text)
{
    EACH_DATUM (pair, message, 1) {
        const char *lower = table_get(translation->sorts, datum_symbol(pair, 0)), *name = datum_symbol(pair, 1);
        const char *upper = table_get(translation->sorts, name);
        if (lower && lower[0] != '?' && name[0] == '?' && !upper)
            json_object_set_new(translation->sorts, name, json_sprintf("?%s", lower));
        else if (lower && upper && name[0] != '?')
            fprintf(text, "[%s < %s]\n", lower, upper);
    }
}

/* An overload is an array: the sorts of the arguments, then that of the result. NULL if one is not known. */
static json_t *overload_of(const Translation *translation, const json_t *message)
{
    const json_t *arguments = json_array_get(message, 2);
    json_t *overload = need(json_array());
    for (size_t i = 0, arity = json_array_size(arguments); overload && i <= arity; i++) {
        const char *sort =
            translate_sort(translation, json_array_get(i < arity ? arguments : message, i < arity ? i : 3));
        if (json_array_append_new(overload, json_string(sort)) != 0) {
            json_decref(overload);
            overload = NULL;
        }
    }
    return overload;
}

static bool is_standard_overload(const Translation *translation, const json_t *spelling, const json_t *overload)
{
    const json_t *overloads = json_object_get(translation->standard_operators, json_string_value(spelling));
    EACH_DATUM (known, overloads, 0)
        if (json_equal(known, overload))
            return true;
    return false;
}

/* CafeOBJ declares each operator again on the error sorts, which tram does unasked. */
static bool is_on_error_sorts(const json_t *overload)
{
    EACH_DATUM (sort, overload, 0)
        if (json_string_value(sort)[0] != '?')
            return false;
    return json_array_size(overload) > 1;
}

/* The search predicates are left out too, since the transitions are not sent as such. */
static bool is_left_out(const json_t *overload, const char *spelling)
{
    const char *result = datum_symbol(overload, json_array_size(overload) - 1);
    return !overload || strcmp(result, "*Cosmos*") == 0 || strstr(result, "Universal*") ||
           (strstr(spelling, "=>") && datum_symbol(overload, 0)[0] == '*');
}

/* Whether the name is a standard operator's, or that of one which overloads it in the same kinds. */
static bool is_standard(const Translation *translation, const char *name, const json_t *spelling,
                        const json_t *overload)
{
    return json_object_get(translation->standard_operators, json_string_value(spelling)) &&
           (!strchr(name, '?') || is_standard_overload(translation, spelling, overload));
}

static void name_operator(Translation *translation, const json_t *message, bool standard_only)
{
    const char *name = datum_symbol(message, 1);
    json_t *spelling = spelling_of(name), *overload = overload_of(translation, message), *ours = NULL;
    bool named = json_object_get(translation->operators, name);
    if (!named && is_standard(translation, name, spelling, overload))
        ours = json_incref(spelling);
    /* Only a built-in operator has no kind in its name and yet a declaration on the error sorts alone. */
    else if (!named && !standard_only && !is_left_out(overload, json_string_value(spelling)) &&
             (strchr(name, '?') || !is_on_error_sorts(overload)))
        ours = json_sprintf("o%zu", json_object_size(translation->operators));
    if (ours) {
        json_object_set_new(translation->answer_operators, json_string_value(ours), json_string(name));
        json_object_set_new(translation->operators, name, ours);
    }
    json_decref(spelling);
    json_decref(overload);
}

static bool write_attributes(Translation *translation, const json_t *message, FILE *text)
{
    const json_t *strategy = json_array_get(message, 4), *attributes = json_array_get(message, 5);
    size_t steps = json_array_size(strategy);
    EACH_DATUM (attribute, attributes, 0)
        if (steps && strcmp(datum_symbol(attributes, attribute_index), ":NO-FINAL-0") == 0)
            steps--;
    for (size_t i = 0; i < steps; i++)
        fprintf(text, "%s%ld%s", i ? "" : " strat: (", strtol(datum_symbol(strategy, i), NULL, 10),
                i + 1 < steps ? " " : ")");

    /* `:idem` comes with its equation, and the rest do not bear on a reduction. */
    EACH_DATUM (attribute, attributes, 0) {
        const char *name = datum_symbol(attributes, attribute_index);
        if (strcmp(name, ":ASSOC") == 0 || strcmp(name, ":COMM") == 0 || strcmp(name, ":MEMO") == 0)
            fputs(name[1] == 'A' ? " assoc" : name[1] == 'C' ? " comm" : " memo", text);
        if (!datum_starts(attribute, ":ID") && !datum_starts(attribute, ":IDR"))
            continue;
        json_object_set_new(translation->with_identity, datum_symbol(message, 1), json_true());
        char *identity = translate_term(translation, json_array_get(attribute, 1), NULL);
        if (!identity)
            return false;
        fprintf(text, " %s (%s)", datum_starts(attribute, ":ID") ? "id:" : "idr:", identity);
        free(identity);
    }
    return true;
}

/* `declared` holds the names that have a declaration already. */
static bool declare_operator(Translation *translation, const json_t *message, json_t *declared, FILE *text)
{
    const char *name = datum_symbol(message, 1);
    json_t *ours = json_object_get(translation->operators, name), *overload = overload_of(translation, message);
    const char *spelling = json_string_value(ours);
    bool standard = ours && json_object_get(translation->standard_operators, spelling), good = true;
    bool generated = is_on_error_sorts(overload) ? standard || json_object_get(declared, name)
                                                 : standard && datum_symbol(overload, 0)[0] == '?';
    if (ours && !is_left_out(overload, spelling) && !generated && !is_standard_overload(translation, ours, overload)) {
        json_object_set(declared, name, ours);
        fprintf(text, "op (%s) :", spelling);
        EACH_DATUM (sort, overload, 0)
            fprintf(text, sort_index + 1 < json_array_size(overload) ? " %s" : " -> %s {", json_string_value(sort));
        good = write_attributes(translation, message, text);
        fputs(" } .\n", text);
    }
    json_decref(overload);
    return good;
}

static bool declare_all(Translation *translation, FILE *text)
{
    EACH_DATUM (message, translation->messages, 0) {
        if (datum_starts(message, "SORT"))
            declare_sorts(translation, message, text);
        else if (!datum_starts(message, "SORT-ORDER") && !datum_starts(message, "OP") &&
                 !datum_starts(message, "RULE") && !datum_starts(message, "USE"))
            return complain(translation, "the protocol has no message '%s'", datum_symbol(message, 0));
    }
    EACH_DATUM (message, translation->messages, 0)
        if (datum_starts(message, "SORT-ORDER"))
            declare_order(translation, message, text);
    /* Any one of a name's declarations may show it to be standard. */
    for (int pass = 0; pass < 2; pass++)
        EACH_DATUM (message, translation->messages, 0)
            if (datum_starts(message, "OP"))
                name_operator(translation, message, pass == 0);

    json_t *declared = need(json_object());
    bool good = true;
    EACH_DATUM (message, translation->messages, 0)
        good = good && (!datum_starts(message, "OP") || declare_operator(translation, message, declared, text));
    json_decref(declared);
    return good;
}

TramModule *translate_signature(Translation *translation)
{
    json_t **tables[] = {TABLES_OF(translation)};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        *tables[i] = need(json_object());
    TramModule *standard = open_imports(translation);
    if (!standard)
        return NULL;
    enter_standard(translation, standard);

    Buffer buffer;
    bool good = declare_all(translation, buffer_open(&buffer));
    char *declarations = buffer_close(&buffer, good);
    TramModule *signature = declarations ? tram_open(standard, declarations) : NULL;
    free(declarations);
    tram_release(standard);
    return signature;
}
