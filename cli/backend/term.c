/* Translates terms: from CafeOBJ's data to tram's text, and from tram's terms to data. */
#include "cli/backend/translation.h"
#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

/* A term with shared parts may stand for a tree that no memory holds. */
enum { ANSWER_NODE_LIMIT = 1 << 22 };

typedef struct {
    Translation *translation;
    FILE *output;
    const json_t *variables;
    size_t nodes;
} Writer;

static bool is_word(const char *text)
{
    return *text && !strpbrk(text, " \t\n\v\f\r(),[]{}");
}

static bool write_literal(const Writer *writer, const json_t *term)
{
    const json_t *value = json_array_get(term, 1);
    const char *string = table_get(value, "string"), *character = table_get(value, "character");
    const char *word = datum_symbol(term, 1), *sort = translate_sort(writer->translation, json_array_get(term, 2));
    if (!sort || (sort[0] == 'S' && strcmp(sort, "String") != 0))
        return complain(writer->translation, "tram has no literals of the sort %s", datum_symbol(term, 2));
    if (string)
        fputs(string, writer->output);
    else if (character && is_word(character))
        fprintf(writer->output, "'%s'", character);
    else if (word[0] == '\'' && is_word(word))
        fputs(word, writer->output);
    else if (*word && !word[strspn(word, "0123456789+-./DE")] && strpbrk(word, "0123456789"))
        for (; *word; word++)
            fputc(*word == 'D' || *word == 'E' ? 'd' : *word, writer->output);
    else
        return complain(writer->translation, "this literal of the sort %s cannot be translated", sort);
    return true;
}

static bool write_variable(const Writer *writer, unsigned long number, const json_t *sort)
{
    const char *name = translate_sort(writer->translation, sort);
    if (name)
        fprintf(writer->output, "V%lu:%s", number, name);
    return name || complain(writer->translation, "a variable has a sort that was not declared");
}

static bool write_rule_variable(const Writer *writer, const json_t *name)
{
    EACH_DATUM (pair, writer->variables, 0)
        if (json_equal(json_array_get(pair, 0), name))
            return write_variable(writer, pair_index, json_array_get(pair, 1));
    return complain(writer->translation, "the variable %s has no sort", json_string_value(name));
}

static bool write_sort_constant(const Writer *writer, const json_t *term)
{
    json_t *spelling = spelling_of(datum_symbol(term, 0));
    const char *sort = table_get(writer->translation->sort_constants, json_string_value(spelling));
    if (sort)
        fputs(sort, writer->output);
    else
        complain(writer->translation, "'%s' names no sort, or several", json_string_value(spelling));
    json_decref(spelling);
    return sort;
}

static bool write_term(const Writer *writer, const json_t *term);

/* Every application of a mixfix operator is parenthesised, so precedences do not matter. */
static bool write_application(const Writer *writer, const char *spelling, const json_t *term)
{
    size_t count = json_array_size(term) - 1, holes = 0;
    for (const char *next = spelling; *next; next++)
        holes += *next == '_';
    if (holes && holes != count)
        return complain(writer->translation, "'%s' has the wrong number of arguments", spelling);
    fputs(holes ? "(" : "", writer->output);
    for (size_t i = 1; i <= count; i++) {
        size_t length = strcspn(spelling, "_");
        fprintf(writer->output, "%.*s%s", (int)length, spelling, holes ? " " : i == 1 ? "(" : ", ");
        bool names_sort = strcmp(spelling, ":is_") == 0;
        if (!(names_sort ? write_sort_constant : write_term)(writer, json_array_get(term, i)))
            return false;
        spelling += length + (holes != 0);
        fputs(holes ? " " : "", writer->output);
    }
    fprintf(writer->output, "%s%s", spelling, count ? ")" : "");
    return true;
}

static bool write_term(const Writer *writer, const json_t *term)
{
    const Translation *translation = writer->translation;
    const char *name = datum_symbol(term, 0), *ours = table_get(translation->operators, name);
    if (json_is_null(term))
        return complain(writer->translation, "a term may be at most %d deep", DEPTH_LIMIT);
    if (json_is_string(term))
        return write_rule_variable(writer, term);
    if (datum_starts(term, ":BUILTIN-VALUE"))
        return write_literal(writer, term);
    if (datum_starts(term, ":VARIABLE"))
        return write_variable(writer, strtoul(datum_symbol(term, 1), NULL, 10), json_array_get(term, 2));
    if (ours)
        return write_application(writer, ours, term);

    /* Not every operator of a built-in module is declared. */
    json_t *spelling = spelling_of(name);
    bool standard = !strchr(name, '?') && json_object_get(translation->standard_operators, json_string_value(spelling));
    writer->translation->met_unknown_operator = !standard;
    bool good = standard ? write_application(writer, json_string_value(spelling), term)
                         : complain(writer->translation, "the protocol cannot express '%s'; use CafeOBJ's own 'red'",
                                    json_string_value(spelling));
    json_decref(spelling);
    return good;
}

char *translate_term(Translation *translation, const json_t *term, const json_t *variables)
{
    Buffer buffer;
    translation->met_unknown_operator = false;
    bool good = write_term(&(Writer){translation, buffer_open(&buffer), .variables = variables}, term);
    return buffer_close(&buffer, good);
}

static bool answer_literal(const Writer *writer, const TramTerm *term)
{
    const char *sort = tram_sort(term), *theirs = table_get(writer->translation->answer_sorts, sort);
    char *text = tram_print(term);
    bool good = text && theirs && !strstr(text, TRAM_NUL) &&
                (tram_kind(term) != TRAM_LITERAL || text[0] == '\'' || strchr(text, '/'));
    if (good) {
        fputs("(:builtin-value ", writer->output);
        if (strcmp(sort, "Character") == 0)
            fprintf(writer->output, "#\\%.*s", (int)strlen(text) - 2, text + 1);
        else if (text[0] == '\'')
            datum_write_quoted(writer->output, '|', text);
        else
            fputs(text, writer->output);
        fputc(' ', writer->output);
        datum_write_quoted(writer->output, '|', theirs);
    }
    free(text);
    return good || complain(writer->translation, "the protocol cannot express a literal in this answer");
}

static void answer_operator(const Writer *writer, const char *name, size_t arity)
{
    const char *theirs = table_get(writer->translation->answer_operators, name);
    json_t *stem = spelling_of(theirs ? theirs : "");
    bool standard = strcmp(json_string_value(stem), name) == 0;
    /* One standard spelling may have several arities, and each has a name of its own. */
    json_t *numbered = need(strchr(name, '_') ? json_string(name) : json_sprintf("%s/%zu", name, arity));
    bool fits =
        theirs && (!standard || strncmp(theirs, json_string_value(numbered), json_string_length(numbered)) == 0);
    fputc('(', writer->output);
    datum_write_quoted(writer->output, '|', fits ? theirs : json_string_value(numbered));
    json_decref(numbered);
    json_decref(stem);
}

static bool answer_term(Writer *writer, const TramTerm *term, unsigned depth)
{
    if (depth > DEPTH_LIMIT || ++writer->nodes > ANSWER_NODE_LIMIT)
        return complain(writer->translation, "CafeOBJ cannot take an answer over %d deep or with over %d nodes",
                        DEPTH_LIMIT, ANSWER_NODE_LIMIT);
    TramKind kind = tram_kind(term);
    const char *name = tram_name(term);
    bool good = name;
    if (kind == TRAM_VARIABLE)
        fprintf(writer->output, "(:variable %s", name + 1);
    else if (kind != TRAM_APPLICATION)
        good = answer_literal(writer, term);
    else if (name)
        answer_operator(writer, name, tram_arity(term));
    for (size_t i = 0; good && i < tram_arity(term); i++) {
        TramTerm *argument = tram_argument(term, i);
        fputc(' ', writer->output);
        good = answer_term(writer, argument, depth + 1);
        tram_release(argument);
    }
    fputc(')', writer->output);
    return good;
}

char *translate_answer(Translation *translation, const TramTerm *term)
{
    Buffer buffer;
    bool good = answer_term(&(Writer){translation, .output = buffer_open(&buffer)}, term, 1);
    return buffer_close(&buffer, good);
}
