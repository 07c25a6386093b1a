/* Lists the successors of terms, in modules that have no search predicate. */
#include "tram/search/successors.h"

#include "tests/fixture/run.h"
#include "tram/command/engine.h"
#include "tram/machine/state.h"
#include "tram/syntax/printer.h"

typedef struct {
    Machine *machine;
    bool assumes_conditions;
    size_t wanted;
    char lines[1000];
} Listing;

static bool list_successor(void *context, const Successor *successor)
{
    Listing *listing = context;
    const Signature *signature = listing->machine->store.signature;
    Text line = {0};
    text_format(&line, "%s: ", successor->transition->label);
    print_term(&line, signature, machine_value(listing->machine, *successor->term));
    if (listing->assumes_conditions) {
        text_add(&line, " if ");
        print_term(&line, signature, *successor->premise);
    }
    size_t used = strlen(listing->lines);
    (void)snprintf(listing->lines + used, sizeof listing->lines - used, "%s\n", text_string(&line));
    return --listing->wanted == 0;
}

static Term list_successors(void *context, Machine *machine, const Pattern *input)
{
    Listing *listing = context;
    listing->machine = machine;
    Successors successors = {.machine = machine, .assumes_conditions = listing->assumes_conditions};
    successors_of(&successors, machine_reduce(machine, input), list_successor, listing);
    return TERM_NONE;
}

static void expect_successors(Listing listing, const char *command, const char *lines)
{
    Run *run = run_new(false);
    cr_assert(run_more(run, "set include RWL off\n"
                            "mod! YARD { pr(NAT) [Thing < Heap, Shed]\n"
                            "  ops seed plant : -> Thing  op pot : Nat -> Thing  op shed : Heap Heap -> Shed\n"
                            "  op _&_ : Heap Heap -> Heap {assoc comm}\n"
                            "  trans [grow]: seed => plant .\n"
                            "  ctrans [pour]: pot(M:Nat) & pot(N:Nat) => pot(M + N) if M < N . }\n"),
              "%s", run->diagnostics);
    tram_set_reducer(run->tram, (Reducer){&listing, list_successors});
    cr_assert(run_more(run, command), "%s", run->diagnostics);
    cr_expect_str_eq(listing.lines, lines);
    run_free(run);
}

Test(successors, a_transition_applies_in_each_place_from_left_to_right)
{
    expect_successors((Listing){0}, "red in YARD : shed(seed, seed) .",
                      "grow: shed(plant,seed)\ngrow: shed(seed,plant)\n");
}

Test(successors, a_match_of_some_elements_keeps_the_others)
{
    expect_successors((Listing){0}, "red in YARD : pot(1) & pot(2) & pot(4) .",
                      "pour: pot(3) & pot(4)\npour: pot(2) & pot(5)\npour: pot(1) & pot(6)\n");
}

Test(successors, a_final_state_has_none)
{
    expect_successors((Listing){0}, "red in YARD : plant & pot(1) & pot(1) .", "");
}

Test(successors, the_taker_may_stop_early)
{
    expect_successors((Listing){.wanted = 1}, "red in YARD : shed(seed, seed) .", "grow: shed(plant,seed)\n");
}

Test(successors, an_assumed_condition_is_handed_over)
{
    expect_successors((Listing){.assumes_conditions = true}, "red in YARD : pot(1) & pot(2) .",
                      "pour: pot(3) if 1 < 2\npour: pot(3) if 2 < 1\n");
}
