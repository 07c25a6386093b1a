#include "tests/random/canonical.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \n"

/* A word, a call `f(...)` whose parts are its arguments, or, with no word, a group of parts side by side. */
typedef struct Phrase {
    char *word;
    struct Phrase *parts;
    size_t count;
} Phrase;

static void add_part(Phrase *phrase, Phrase part)
{
    Phrase *parts = realloc(phrase->parts, (phrase->count + 1) * sizeof part);
    if (!parts)
        abort();
    parts[phrase->count++] = part;
    phrase->parts = parts;
}

static void phrase_free(Phrase phrase)
{
    for (size_t i = 0; i < phrase.count; i++)
        phrase_free(phrase.parts[i]);
    free(phrase.parts);
    free(phrase.word);
}

static int compare_phrases(const void *left, const void *right)
{
    const Phrase *one = left, *other = right;
    int order = strcmp(one->word ? one->word : "", other->word ? other->word : "");
    for (size_t i = 0; !order && i < one->count && i < other->count; i++)
        order = compare_phrases(&one->parts[i], &other->parts[i]);
    return order ? order : (int)one->count - (int)other->count;
}

static bool starts_with(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words;
}

/* Turns `a bag1 b` into the call `bag1(a,b)`, flattened and sorted as far as the theory allows. */
static Phrase arrange(Phrase group)
{
    if (group.count < 3 || !group.parts[1].word || group.parts[1].count)
        return group;
    const char *word = group.parts[1].word;
    bool both = starts_with(word, "bag") || is_one_of(word, (const char *[]){"+", "*", "and", "or", "xor", NULL});
    bool assoc = both || starts_with(word, "list"), comm = both || starts_with(word, "swap") || strcmp(word, "=") == 0;
    if (!assoc && !comm)
        return group;

    Phrase call = {.word = strdup(word)};
    for (size_t i = 0; i < group.count; i += 2) {
        Phrase *part = &group.parts[i];
        if (assoc && part->word && strcmp(part->word, word) == 0) {
            for (size_t k = 0; k < part->count; k++)
                add_part(&call, part->parts[k]);
            part->count = 0;
        } else {
            add_part(&call, *part);
            *part = (Phrase){0};
        }
    }
    phrase_free(group);
    if (comm && call.parts)
        qsort(call.parts, call.count, sizeof *call.parts, compare_phrases);
    return call;
}

static Phrase read_group(const char **text);

/* CafeOBJ may break a line between a name and its arguments, so only `sd` and a name with a digit can be called. */
static Phrase read_word(const char **text)
{
    size_t length = strcspn(*text, SPACES "(),");
    Phrase phrase = {.word = strndup(*text, length)};
    *text += length;
    /* An error sort's name lists the greatest sorts of its kind, in an order that each engine chooses. */
    if (strcmp(phrase.word, ":?NzNat*+Int") == 0)
        memcpy(phrase.word, ":?Int+NzNat*", length);
    bool distance = strcmp(phrase.word, "sd") == 0;
    bool callable = distance || (strchr("cfpm", *phrase.word) && strpbrk(phrase.word, "0123456789"));
    if (!callable || (*text)[strspn(*text, SPACES)] != '(')
        return phrase;
    *text += strspn(*text, SPACES);
    while (**text && *(*text)++ != ')')
        add_part(&phrase, read_group(text));
    if (distance && phrase.parts)
        qsort(phrase.parts, phrase.count, sizeof *phrase.parts, compare_phrases);
    return phrase;
}

/* Reads up to a comma or a closing parenthesis. */
static Phrase read_group(const char **text)
{
    Phrase group = {0};
    while (!strchr(",)", *(*text += strspn(*text, SPACES)))) {
        if (**text == '(') {
            ++*text;
            add_part(&group, read_group(text));
            *text += **text != '\0';
        } else {
            add_part(&group, read_word(text));
        }
    }
    if (group.count != 1)
        return arrange(group);
    Phrase only = group.parts[0];
    free(group.parts);
    return only;
}

static void print_phrase(FILE *stream, Phrase phrase)
{
    fputs(phrase.word ? phrase.word : "", stream);
    for (size_t i = 0; i < phrase.count; i++) {
        fputs(!i ? "(" : phrase.word ? "," : " ", stream);
        print_phrase(stream, phrase.parts[i]);
    }
    fputs(phrase.count ? ")" : "", stream);
}

static int compare_lines(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static char *canonical_line(const char *answer)
{
    char *line;
    size_t size;
    FILE *stream = open_memstream(&line, &size);
    Phrase phrase = read_group(&answer);
    print_phrase(stream, phrase);
    putc('\n', stream);
    phrase_free(phrase);
    fclose(stream);
    return line;
}

char *canonical_outcome(char *const *answers, size_t count)
{
    if (count == 1)
        return canonical_line(answers[0]);
    char *outcome, *lines[count];
    for (size_t i = 0; i < count; i++)
        lines[i] = canonical_line(answers[i]);
    qsort(lines + 1, count - 1, sizeof *lines, compare_lines);
    size_t size;
    FILE *stream = open_memstream(&outcome, &size);
    for (size_t i = 0; i < count; i++) {
        fputs(lines[i], stream);
        free(lines[i]);
    }
    fclose(stream);
    return outcome;
}

/* `(term):Sort`, which may run over several lines, from its opening parenthesis. */
static char *copy_answer(const char *start)
{
    const char *end = strstr(start, "):");
    return strndup(start, end ? (size_t)(end - start) + strcspn(end, SPACES) : strlen(start));
}

const char *printed_result(const char *printed)
{
    const char *result = printed;
    for (const char *line = printed; (line = strstr(line, "\n("));)
        result = ++line;
    return result;
}

char *canonical_of_printed(const char *printed)
{
    static const char solution[] = "** Found [state ";
    size_t count = 1;
    for (const char *found = printed; (found = strstr(found, solution)); found++)
        count++;
    char *answers[count];
    answers[0] = copy_answer(printed_result(printed));
    for (size_t i = 1; i < count; i++) {
        printed = strchr(strstr(printed, solution), ']');
        answers[i] = copy_answer(printed + 1);
    }
    char *outcome = canonical_outcome(answers, count);
    for (size_t i = 0; i < count; i++)
        free(answers[i]);
    return outcome;
}
