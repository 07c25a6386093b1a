/* Searches and model checks that are large enough to spread, on shuffled ranks. */
#include "tests/worker/shuffled_transport.h"

/* 7,776 states, in levels of up to 780. The parts hold strings, big integers, and terms as deep as their counts. */
#define GRID(more)                                                                                                     \
    "mod! GRID { pr(NAT + STRING + MODEL-CHECKER) [Cell < Cells] [Tag]\n"                                              \
    "  op seed : Nat -> Tag  op wrap : Tag -> Tag  op cell : String Nat Tag -> Cell\n"                                 \
    "  op _&_ : Cells Cells -> Cells {assoc comm}  op grid : Cells -> State\n"                                         \
    "  op at : String Nat -> Cell  op init : -> State  op has : String Nat -> Prop\n"                                  \
    "  var S : String  vars M N : Nat  vars T U : Tag  var C : Cells\n"                                                \
    "  eq at(S, 0) = cell(S, 0, seed(100000000000000000000)) .\n"                                                      \
    "  eq init = grid(at(\"a\", 0) & at(\"b\", 0) & at(\"c\", 0) & at(\"d\", 0) & at(\"e\", 0)) .\n"                   \
    "  eq grid(cell(S, N, T) & C) |= has(S, N) = true .\n"                                                             \
    "  ctrans [up]: grid(cell(S, N, T) & C) => grid(cell(S, N + 1, wrap(T)) & C) if N < 5 .\n" more "}\n"              \
    "select GRID .\n"

#define THREE_FULL "grid(cell(\"a\", 5, T) & cell(\"b\", 5, U) & cell(\"c\", 5, V:Tag) & C)"
#define HALTS                                                                                                          \
    "  op done : Nat -> State\n"                                                                                       \
    "  trans [halt]: grid(cell(\"a\", 5, T) & cell(\"b\", 5, U) & cell(\"c\", 5, V:Tag) & cell(\"d\", N, W:Tag) & C)"  \
    "    => done(N) .\n"

enum { SEEDS = 4 };

typedef struct {
    Outcome alone;
    unsigned rosters, faults, losses;
} Runs;

static Runs expect_same_despite(Troubles troubles, const char *text)
{
    const TestFile files[] = {{"main.cafe", text}, {0}};
    Runs runs = {.alone = run_shuffled(&main_job, files, 1, 0)};
    for (int seed = 1; seed <= SEEDS; seed++) {
        RankId ranks = troubles.changes ? 4 : 2 * seed;
        /* A pooled job begins alone, and then takes far fewer turns. */
        if (troubles.changes)
            troubles.turns = run_shuffled(&main_job, files, ranks, seed).turns / (troubles.pooled ? 16 : 1);
        Outcome outcome = run_troubled(&main_job, files, ranks, seed, troubles);
        cr_assert_str_eq(outcome.output, runs.alone.output, "seed %d gave\n%s", seed, outcome.output);
        cr_assert_eq(outcome.succeeded, runs.alone.succeeded, "seed %d", seed);
        runs.rosters += outcome.sent[MESSAGE_ROSTER];
        runs.faults += outcome.sent[MESSAGE_FAULT];
        runs.losses += outcome.losses;
    }
    cr_expect_gt(runs.rosters, 0, "nothing spread");
    return runs;
}

static void expect_same(const char *text, const char *part)
{
    Runs runs = expect_same_despite((Troubles){0}, text);
    cr_expect(strstr(runs.alone.output, part), "no '%s' in\n%s", part, runs.alone.output);
}

Test(spread, solutions_have_the_numbers_and_the_order_of_a_lone_search)
{
    expect_same(GRID("") "red init =(*,*)=>* " THREE_FULL " .", "[state 0-7775]");
}

Test(spread, a_search_stops_within_a_level_and_has_no_later_state)
{
    expect_same(GRID("") "red init =(3,*)=>+ grid(cell(\"e\", N:Nat, T:Tag) & cell(\"c\", M:Nat, U:Tag) & C:Cells)"
                         " suchThat N + M == 10 and not (cell(\"a\", 0, V:Tag) & D:Cells := C) and"
                         " (cell(\"d\", 5, W:Tag) & E:Cells := C) .\n"
                         "show path 7000\n",
                "the latest search has no state 7000");
}

Test(spread, the_path_to_any_state_is_shown_even_from_another_module)
{
    expect_same(GRID(HALTS) "red init =(*,*)=>* done(5) .\nshow path 5\nshow path 4000\nred in NAT : 1 + 1 .\n"
                            "show path 7777\nshow path 6056\n",
                "[halt]");
}

Test(spread, final_states_are_found_in_order_and_at_the_depth_limit)
{
    expect_same(GRID(HALTS) "open GRID .\nred init =(*,*)=>! X:State .\nred init =(2,*)=>! X:State .\n"
                            "red init =(*,18)=>! X:State .\nclose\n",
                "reached to the specified search depth 18");
}

Test(spread, a_depth_limit_holds)
{
    expect_same(GRID("") "red init =(*,16)=>* " THREE_FULL " .\nshow path 7000\n", "search depth 16");
}

Test(spread, a_rank_that_was_busy_is_admitted_late)
{
    const char *text = GRID(
        "op count : Nat -> Nat  eq count(0) = 0 .  eq count(X:NzNat) = count(p X) .\n") "red init =(*,*)=>* " THREE_FULL
                                                                                        " .\nred count(300000) .\nred "
                                                                                        "count(900000) .\n";
    Runs runs = expect_same_despite((Troubles){0}, text);
    cr_expect_gt(runs.rosters, 1 + 3 + 5 + 7, "each member was told of the others only once");
}

Test(spread, a_suspension_brings_the_search_home)
{
    Runs runs = expect_same_despite(
        (Troubles){0}, GRID("op box : Nat -> State {strat: (0)}\n"
                            "trans " THREE_FULL " => box(1 + 1) .\n") "red init =(*,*)=>! X:State .\nshow path 7000\n");
    cr_expect(strstr(runs.alone.output, "box((1 + 1))"), "%s", runs.alone.output);
}

Test(spread, a_search_inside_it_brings_the_search_home)
{
    expect_same(GRID("[Step] ops here there : -> Step  trans here => there .  op end : -> State\n"
                     "ctrans " THREE_FULL " => end if here =(1,*)=>* there .\n") "red init =(1,*)=>* end .\n",
                "(end):State");
}

Test(spread, a_long_narrow_tail_brings_the_search_home)
{
    expect_same(GRID("op tail : Nat -> State  trans " THREE_FULL " => tail(0) .\n"
                     "ctrans tail(N) => tail(N + 1) if N < 600 .\n") "red init =(*,*)=>! tail(N:Nat) .\n",
                "(tail(600)):State");
}

Test(spread, a_failed_speculation_on_a_member_repeats_no_solution)
{
    expect_same(
        GRID("op unknown : -> Bool  op end : Nat -> State\n"
             "trans grid(cell(\"a\", 5, T) & cell(\"b\", 5, U) & cell(\"c\", 5, V:Tag) & cell(\"d\", 3, W:Tag) & C)"
             " => end(if unknown then 1 else 2 fi) .\n") "red init =(*,*)=>* " THREE_FULL " .\n",
        "No more possible transitions");
}

Test(spread, a_search_outlives_lost_ranks_and_uses_those_that_join)
{
    const char *text = GRID("") "red init =(*,*)=>* " THREE_FULL " .\nshow path 7000\n";
    cr_expect_gt(expect_same_despite((Troubles){.changes = 2}, text).losses, 0);
    expect_same_despite((Troubles){.changes = 6, .pooled = true}, text);
}

Test(spread, a_model_check_gives_the_same_verdicts)
{
    expect_same(
        GRID("") "open GRID .\nred modelCheck(init, has(\"a\", 1) |-> [] has(\"b\", 5)) .\n"
                 "red modelCheck(init, [] ~ (has(\"a\", 4) /\\ has(\"b\", 2) /\\ has(\"c\", 4) /\\ has(\"d\", 2)"
                 " /\\ has(\"e\", 3))) == true .\nclose\n",
        "(false):Bool");
}
