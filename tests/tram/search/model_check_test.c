/* modelCheck under each tier, and the work that it does. scripts/check-ltl tests its verdicts. */
#include "tests/fixture/run.h"
#include "tram/command/engine.h"
#include "tram/machine/state.h"

#include <stdlib.h>

#define TOKENS                                                                                                         \
    "mod! TOKENS { pr(NAT + MODEL-CHECKER) [Token < Bag]\n"                                                            \
    "  op token : Nat -> Token  op _&_ : Bag Bag -> Bag {assoc comm}  op bag : Bag Bool -> State\n"                    \
    "  op has : Bag -> Prop  var N : Nat  var T : Token  var B : Bag  var X : Bool\n"                                  \
    "  trans [turn]: token(N) => token((N + 1) rem 5) .\n"                                                             \
    "  eq bag(T & B, X) |= has(T) = true . }\n"                                                                        \
    "select TOKENS .\n"

static char *answers_in_tier(ForcedTier tier, bool collects)
{
    Run *run = run_new(tier == FORCED_NATIVE);
    Machine *machine = tram_machine(run->tram);
    machine_force_tier(machine, tier);
    machine->store.heap.stress = collects;
    cr_assert(run_more(run,
                       TOKENS "red modelCheck(bag(token(0) & token(1), true), <> ~ has(token(1))) .\n"
                              "red modelCheck(bag(token(0) & token(0), true), has(token(2)) |-> ~ has(token(7))) .\n"
                              /* The second argument stays as it is, though a transition matches a part of it. */
                              "red modelCheck(bag(token(0), bag(token(1), true) |= has(token(1))), False) .\n"),
              "%s", run->diagnostics);
    cr_assert_eq(machine->plan->optimised, tier != FORCED_CAREFUL);
    char *answers = strdup(run->answers);
    run_free(run);
    return answers;
}

Test(model_check, every_tier_gives_the_same_answers, .timeout = 120)
{
    char *careful = answers_in_tier(FORCED_CAREFUL, false);
    cr_expect_not_null(strstr(careful, "):ModelCheckResult\n(true):Bool\n(counterexample(nil,"), "%s", careful);
    cr_expect_null(strstr(careful, "has(token(2))"), "%s", careful);
    for (ForcedTier tier = FORCED_CAREFUL; tier <= FORCED_NATIVE; tier++) {
        char *answers = answers_in_tier(tier, true);
        cr_expect_str_eq(answers, careful);
        free(answers);
    }
    free(careful);
}

/* `costly` takes a thousand times as many rewrites as all else, so the total says how often it was reduced. */
static uint64_t costly_evaluations(const char *formula)
{
    enum { COST = 10000 };
    Run *run = run_new(false);
    Machine *machine = tram_machine(run->tram);
    machine_force_tier(machine, FORCED_CAREFUL);
    char text[1000];
    (void)snprintf(text, sizeof text,
                   "mod! RING { pr(NAT + MODEL-CHECKER) ops a b c : -> State  ops cheap costly : -> Prop\n"
                   "  op count : Nat -> Bool  eq count(0) = true .  eq count(N:NzNat) = count(p N) .\n"
                   "  trans a => b .  trans b => c .  trans c => a .\n"
                   "  eq a |= cheap = true .  eq S:State |= costly = count(%d) . }\n"
                   "red in RING : count(%d) .\n",
                   COST, COST);
    cr_assert(run_more(run, text), "%s", run->diagnostics);
    uint64_t once = machine_rewrites(machine);
    (void)snprintf(text, sizeof text, "red in RING : modelCheck(a, %s) .\n", formula);
    cr_assert(run_more(run, text), "%s", run->diagnostics);
    cr_expect_str_eq(run->answers, "(true):Bool\n");
    uint64_t evaluations = (machine_rewrites(machine) - once) / once;
    run_free(run);
    return evaluations;
}

Test(model_check, a_proposition_is_reduced_once_for_each_state)
{
    cr_expect_eq(costly_evaluations("[] (costly /\\ O costly /\\ O O (costly U cheap))"), 3);
}

Test(model_check, a_proposition_is_reduced_only_where_it_matters)
{
    cr_expect_eq(costly_evaluations("[] (cheap -> costly)"), 1);
    cr_expect_eq(costly_evaluations("cheap \\/ [] costly"), 0);
}
