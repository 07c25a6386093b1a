/* Compiled matching against the general matcher, which is all that a careful plan uses: the transcripts must be the
 * same.
 *
 * SEEDS='FIRST COUNT' chooses other seeds. A specification that fails is left in a file that the message names. */
#include "tests/fixture/run.h"
#include "tests/tram/machine/theories.h"
#include "tram/command/engine.h"
#include "tram/machine/state.h"

#include <stdlib.h>

typedef struct {
    size_t loops, native_routines;
} Census;

static void count_routine(Census *census, const Routine *routine)
{
    for (uint32_t i = 0; routine && i < routine->length; i++)
        census->loops += routine->code[i].opcode == OP_NEXT;
    census->native_routines += routine && routine->native;
}

/* The transcript up to its line of statistics. The caller frees it. */
static char *transcript_in(ForcedTier tier, const char *text, Census *census)
{
    Run *run = run_new(tier == FORCED_NATIVE);
    Machine *machine = tram_machine(run->tram);
    machine_force_tier(machine, tier);
    machine->store.heap.stress = tier == FORCED_OPTIMISED && strlen(text) % 4 == 0;
    cr_assert(run_more(run, text), "%s", run->diagnostics);
    cr_assert_eq(machine->plan->optimised, tier != FORCED_CAREFUL);
    for (size_t i = 0; i < machine->store.signature->symbol_count; i++)
        count_routine(census, machine->plan->routines[i]);
    const char *statistics = strstr(run->transcript, " sec for parse");
    cr_assert_not_null(statistics);
    while (*statistics != '\n')
        statistics--;
    char *transcript = strndup(run->transcript, (size_t)(statistics - run->transcript));
    run_free(run);
    return transcript;
}

static void keep_failure(const char *text, unsigned long seed)
{
    char path[64];
    (void)snprintf(path, sizeof path, "theories-%lu.cafe", seed);
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    cr_expect_fail("seed %lu: the tiers differ, or leave a rule unapplied, on %s", seed, path);
}

static Census compare_tiers(ForcedTier tier, unsigned long count)
{
    unsigned long first = 1;
    char *chosen = getenv("SEEDS");
    if (chosen) {
        first = strtoul(chosen, &chosen, 10);
        count = strtoul(chosen, NULL, 10);
    }
    Census general = {0}, compiled = {0};
    for (unsigned long seed = first; seed < first + count; seed++) {
        char *text = theories_specification(seed);
        size_t loops = compiled.loops;
        char *expected = transcript_in(FORCED_CAREFUL, text, &general), *found = transcript_in(tier, text, &compiled);
        cr_expect_gt(compiled.loops, loops, "seed %lu: no pattern was compiled", seed);
        if (strcmp(expected, found) != 0 || strstr(expected, UNFINISHED))
            keep_failure(text, seed);
        free(text);
        free(expected);
        free(found);
    }
    cr_expect_eq(general.loops, 0);
    return compiled;
}

Test(matching, the_interpreter_finds_the_matches_of_the_general_matcher)
{
    compare_tiers(FORCED_OPTIMISED, 40);
}

Test(matching, native_code_finds_the_matches_of_the_general_matcher)
{
    cr_expect_gt(compare_tiers(FORCED_NATIVE, 1).native_routines, 10);
}
