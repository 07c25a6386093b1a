/* The generator as a program, for scripts/compare-cafeobj.
 *
 *     cases write FEATURES FIRST COUNT                  prints the specifications with these seeds
 *     cases judge FEATURES FIRST COUNT CAFEOBJ TRAM     compares the transcripts that the two gave for them
 *
 * FEATURES is a sum of those in generate.h. A judgement is one line for each goal: its outcome, the seed and
 * the goal's number, and, unless all agree, the three answers. */
#include "tests/random/canonical.h"
#include "tests/random/generate.h"
#include "tests/random/naive.h"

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

static const char *outcome(Specification *specification, Goal goal, Verdict verdict, const char *cafeobj,
                           const char *tram)
{
    if (!tram)
        return "tram-silent";
    if (!cafeobj)
        return "cafeobj-silent";
    if (strcmp(cafeobj, tram) == 0)
        return "same";
    if (!verdict.unmodelled && !naive_allows(specification, goal, tram))
        return "different";
    if (verdict.free_choice && (verdict.unmodelled || naive_allows(specification, goal, cafeobj)))
        return "free-choice";
    return verdict.cafeobj_departs ? "known-difference" : "different";
}

static void judge(Specification *specification, const char **cafeobj_transcript, const char **tram_transcript)
{
    for (int i = 0; i < specification->goal_count; i++) {
        Verdict verdict = naive_reduce(specification, specification->goals[i]);
        char *cafeobj = canonical_next_answer(cafeobj_transcript), *tram = canonical_next_answer(tram_transcript);
        const char *name = outcome(specification, specification->goals[i], verdict, cafeobj, tram);
        printf("%s %lu %d", name, (unsigned long)specification->seed, i + 1);
        if (cafeobj && tram && strcmp(cafeobj, tram) != 0)
            printf("\tcafeobj: %s\ttram: %s\tnaive: %s", cafeobj, tram, verdict.unmodelled ? "?" : verdict.answer);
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
        Specification *specification = generate(seed, features);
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
