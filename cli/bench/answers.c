/* Two answers are the same if their tokens are. A long one is recorded as a digest, so all are compared that way. */
#include "cli/bench/answers.h"

#include "cli/memory.h"
#include "cli/terminal.h"

#include <ctype.h>
#include <sha2.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n\f\v"
#define PUNCTUATION "()[]{},:"
#define DIGEST_PREFIX "sha256:"

enum { DIGEST_DIGITS = 24, TERM_SHOWN = 80, SORT_SHOWN = 40 };

typedef struct {
    const char *start, *end;
} Slice;

typedef struct {
    Slice term, sort;
    uint64_t rewrites;
} Answer;

/* What a recorded answer leaves open, by its first character. */
typedef enum { FREE_NOTHING = 0, FREE_GROUPING = '^', FREE_ORDER = '~' } Freedom;

static size_t length_of(Slice slice)
{
    return (size_t)(slice.end - slice.start);
}

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *next_line(const char *line)
{
    line = strchrnul(line, '\n');
    return *line ? line + 1 : line;
}

/* From `(term):Sort`. Any other text becomes a sort, which agrees with no answer. */
static Answer split_answer(Slice text)
{
    while (text.end > text.start && isspace((unsigned char)text.end[-1]))
        text.end--;
    for (const char *colon = text.end - 1; *text.start == '(' && colon > text.start + 1; colon--)
        if (colon[-1] == ')' && colon[0] == ':')
            return (Answer){.term = {text.start + 1, colon - 1}, .sort = {colon + 1, text.end}};
    return (Answer){.term = {text.start, text.start}, .sort = text};
}

/* The count in CafeOBJ's `(T sec for parse, T sec for N rewrites)`, or NULL for another line. */
static const char *count_in_statistics(const char *line)
{
    static const char number[] = "0123456789.";
    const char *at = *line == '(' ? after(line + 1 + strspn(line + 1, number), " sec for parse, ") : NULL;
    return at ? after(at + strspn(at, number), " sec for ") : NULL;
}

/* From what follows OBJ3's `result`: `Sort.MODULE: term`, which goes on over indented lines. */
static Answer split_result(const char *sort)
{
    const char *end = next_line(sort);
    const char *colon = memmem(sort, (size_t)(end - sort), ": ", 2);
    if (!colon)
        return split_answer((Slice){sort, end});
    while (after(end, "    "))
        end = next_line(end);
    const char *dot = memchr(sort, '.', (size_t)(colon - sort));
    return (Answer){.term = {colon + 2, end - (end[-1] == '\n')}, .sort = {sort, dot ? dot : colon}};
}

static bool next_answer(const char **transcript, Answer *answer)
{
    const char *opening = NULL;
    while (**transcript) {
        const char *line = *transcript, *count, *result;
        *transcript = next_line(line);
        if (opening && (count = count_in_statistics(line))) {
            *answer = split_answer((Slice){opening, line});
        } else if ((count = after(line, "rewrites: ")) && (result = after(*transcript, "result "))) {
            *answer = split_result(result);
        } else {
            opening = *line == '(' ? line : opening;
            continue;
        }
        answer->rewrites = strtoull(count, NULL, 10);
        return true;
    }
    return false;
}

uint64_t transcript_rewrites(const char *transcript)
{
    uint64_t rewrites = 0;
    for (Answer answer; next_answer(&transcript, &answer);)
        rewrites += answer.rewrites;
    return rewrites;
}

static bool next_token(Slice *text, Slice *token)
{
    const char *at = text->start + strspn(text->start, SPACE), *end = at + 1;
    if (at >= text->end)
        return false;
    if (*at == '"') {
        while (end < text->end && *end != '"')
            end += *end == '\\' ? 2 : 1;
        end++;
    } else if (!strchr(PUNCTUATION, *at)) {
        while (end < text->end && !strchr(SPACE PUNCTUATION "\"", *end))
            end++;
    }
    *token = (Slice){at, end < text->end ? end : text->end};
    text->start = token->end;
    return true;
}

static bool next_significant_token(Slice *text, Freedom freedom, Slice *token)
{
    while (next_token(text, token))
        if (freedom == FREE_NOTHING || (*token->start != '(' && *token->start != ')'))
            return true;
    return false;
}

static int by_bytes(const void *left_token, const void *right_token)
{
    const Slice *left = left_token, *right = right_token;
    size_t left_length = length_of(*left), right_length = length_of(*right);
    int order = memcmp(left->start, right->start, left_length < right_length ? left_length : right_length);
    return order ? order : (left_length > right_length) - (left_length < right_length);
}

static void digest_token(SHA2_CTX *digest, Slice token)
{
    SHA256Update(digest, (const uint8_t *)token.start, length_of(token));
    SHA256Update(digest, (const uint8_t *)" ", 1);
}

static void digest_sorted(SHA2_CTX *digest, Slice term)
{
    size_t count = 0;
    Slice *tokens = need(calloc(length_of(term) + 1, sizeof *tokens));
    while (next_significant_token(&term, FREE_ORDER, &tokens[count]))
        count++;
    qsort(tokens, count, sizeof *tokens, by_bytes);
    for (size_t i = 0; i < count; i++)
        digest_token(digest, tokens[i]);
    free(tokens);
}

static void digest_answer(Answer answer, Freedom freedom, char digits[SHA256_DIGEST_STRING_LENGTH])
{
    SHA2_CTX digest;
    SHA256Init(&digest);
    if (freedom == FREE_NOTHING)
        SHA256Update(&digest, (const uint8_t *)"( ", 2);
    if (freedom == FREE_ORDER)
        digest_sorted(&digest, answer.term);
    else
        for (Slice token; next_significant_token(&answer.term, freedom, &token);)
            digest_token(&digest, token);
    if (freedom == FREE_NOTHING)
        SHA256Update(&digest, (const uint8_t *)") ", 2);
    SHA256Update(&digest, (const uint8_t *)answer.sort.start, length_of(answer.sort));
    SHA256End(&digest, digits);
}

static bool agrees(Slice line, Answer answer)
{
    Freedom freedom = *line.start == FREE_GROUPING || *line.start == FREE_ORDER ? *line.start++ : FREE_NOTHING;
    char found[SHA256_DIGEST_STRING_LENGTH], wanted[SHA256_DIGEST_STRING_LENGTH];
    const char *recorded = after(line.start, DIGEST_PREFIX);
    digest_answer(answer, freedom, found);
    if (!recorded)
        digest_answer(split_answer(line), freedom, wanted);
    return strncmp(recorded ? recorded : wanted, found, DIGEST_DIGITS) == 0;
}

static bool next_recorded(const char **expected, Slice *line)
{
    line->start = *expected + strspn(*expected, SPACE);
    *expected = line->end = line->start + strcspn(line->start, "\r\n");
    return *line->start;
}

static int shown(Slice slice, size_t limit)
{
    return terminal_fitting(slice.start, length_of(slice) < limit ? length_of(slice) : limit);
}

bool transcript_agrees(const char *transcript, const char *expected, char message[MESSAGE_SIZE])
{
    for (size_t number = 1;; number++) {
        Answer answer;
        Slice line;
        bool answered = next_answer(&transcript, &answer), recorded = next_recorded(&expected, &line);
        if (answered != recorded) {
            snprintf(message, MESSAGE_SIZE, "answer %zu is %s", number, recorded ? "missing" : "more than expected");
            return false;
        }
        if (!answered)
            return true;
        if (!agrees(line, answer)) {
            snprintf(message, MESSAGE_SIZE, "answer %zu: expected %.*s%s, but got (%.*s%s):%.*s", number,
                     shown(line, TERM_SHOWN), line.start, length_of(line) > TERM_SHOWN ? "..." : "",
                     shown(answer.term, TERM_SHOWN), answer.term.start,
                     length_of(answer.term) > TERM_SHOWN ? "..." : "", shown(answer.sort, SORT_SHOWN),
                     answer.sort.start);
            return false;
        }
    }
}
