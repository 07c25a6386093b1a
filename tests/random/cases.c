/* The generator as a program, for scripts/compare-cafeobj.
 *
 *     cases write FEATURES FIRST COUNT                  prints the specifications with these seeds
 *     cases judge FEATURES FIRST COUNT CAFEOBJ TRAM     compares the transcripts that the two gave for them
 *
 * FEATURES is a sum of those in generate.h. A judgement is one line for each goal: its outcome, the seed and
 * the goal's number, and, unless all agree, the three answers. */
#include "tests/random/canonical.h"
#include "tests/random/generate.h"
#include "tests/random/naive/naive.h"
#include "tests/random/print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *read_whole(const char *path)
{
    FILE *stream = fopen(path, "r");
    if (!stream) {
        perror(path);
        exit(2);
    }
    char *text = NULL;
    if (getdelim(&text, &(size_t){0}, '\0', stream) < 0) {
        free(text);
        text = strdup("");
    }
    fclose(stream);
    return text;
}

/* The canonical outcome of the next goal in a transcript, which `*transcript` then moves past, or NULL. */
static char *next_outcome(const char **transcript)
{
    const char *header = strstr(*transcript, " in "), *end = header ? strstr(header, " sec for parse") : NULL;
    if (!end)
        return NULL;
    *transcript = end;
    while (*end != '\n' && end > header)
        end--;
    char *printed = strndup(header, (size_t)(end - header)), *outcome = canonical_of_printed(printed);
    free(printed);
    return outcome;
}

static const char *judgement(Specification *specification, const Goal *goal, Verdict verdict, const char *cafeobj,
                             const char *tram)
{
    if (!tram)
        return "tram-silent";
    if (!cafeobj)
        return "cafeobj-silent";
    if (strcmp(cafeobj, tram) == 0)
        return "same";
    if (!naive_allows(specification, goal, tram))
        return "different";
    if (naive_allows(specification, goal, cafeobj))
        return "free-choice";
    return naive_excuses_cafeobj(specification, goal, verdict) ? "known-difference" : "different";
}

static void print_field(const char *name, const char *outcome)
{
    printf("\t%s: ", name);
    for (; *outcome; outcome++)
        putchar(*outcome == '\n' ? ' ' : *outcome);
}

static void judge(Specification *specification, const char **cafeobj_transcript, const char **tram_transcript)
{
    for (int i = 0; i < specification->goal_count; i++) {
        const Goal *goal = &specification->goals[i];
        Verdict verdict = naive_reduce(specification, goal);
        char *cafeobj = next_outcome(cafeobj_transcript), *tram = next_outcome(tram_transcript);
        printf("%s %lu %d", judgement(specification, goal, verdict, cafeobj, tram), (unsigned long)specification->seed,
               i + 1);
        if (cafeobj && tram && strcmp(cafeobj, tram) != 0) {
            print_field("cafeobj", cafeobj);
            print_field("tram", tram);
            print_field("naive", verdict.answer);
        }
        putchar('\n');
        free(cafeobj);
        free(tram);
        free(verdict.answer);
    }
}

int main(int count, char **words)
{
    bool judging = count == 7 && strcmp(words[1], "judge") == 0;
    if (!judging && !(count == 5 && strcmp(words[1], "write") == 0)) {
        fputs("usage: cases write FEATURES FIRST COUNT\n       cases judge FEATURES FIRST COUNT CAFEOBJ TRAM\n",
              stderr);
        return 2;
    }
    unsigned features = strtoul(words[2], NULL, 0);
    uint64_t first = strtoull(words[3], NULL, 10), end = first + strtoull(words[4], NULL, 10);
    char *transcripts[] = {judging ? read_whole(words[5]) : NULL, judging ? read_whole(words[6]) : NULL};
    const char *cafeobj = transcripts[0], *tram = transcripts[1];
    for (uint64_t seed = first; seed < end; seed++) {
        Specification *specification = generate(seed, features, USUAL_GOALS);
        char *text = judging ? NULL : specification_text(specification, NULL);
        if (text)
            fputs(text, stdout);
        else
            judge(specification, &cafeobj, &tram);
        free(text);
        free(specification);
    }
    free(transcripts[0]);
    free(transcripts[1]);
    return 0;
}
