/* Counts the states of spaces whose size is known, for each way in which a state is stored. */
#include "tests/fixture/run.h"

typedef struct {
    Tram *tram;
    TramEvent search;
    size_t steps; /* calls of the host's function */
    char message[400];
} Explorer;

static Explorer explorer;

static void observe(void *context, const TramEvent *event)
{
    (void)context;
    explorer.search = *event;
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    (void)context;
    (void)snprintf(explorer.message, sizeof explorer.message, "%s", diagnostic->message);
}

static TramTerm *step(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    (void)context, (void)count;
    int64_t value;
    explorer.steps++;
    return tram_to_integer(arguments[0], &value) ? tram_integer(module, value + 1) : NULL;
}

static void run(const char *text)
{
    cr_assert(tram_run_text(explorer.tram, "test.cafe", text, strlen(text)), "%s", explorer.message);
}

static void begin(void)
{
    explorer.tram = tram_new(&(TramHost){.diagnose = diagnose,
                                         .interpret = true,
                                         .memory_limit = 64 << 20,
                                         .events = TRAM_EVENT_SEARCH,
                                         .observe = observe});
    cr_assert(tram_define(explorer.tram, "CLOCK", "step", step, NULL));
}

static void end(void)
{
    tram_free(explorer.tram);
}

TestSuite(space, .init = begin, .fini = end);

static void expect_size(const char *text, size_t states, size_t transitions, size_t depth)
{
    run(text);
    cr_expect_eq(explorer.search.states, states, "%zu states: %s", explorer.search.states, text);
    cr_expect_eq(explorer.search.transitions, transitions, "%zu transitions: %s", explorer.search.transitions, text);
    cr_expect_eq(explorer.search.depth, depth, "depth %zu: %s", explorer.search.depth, text);
}

/* Two walkers pass through the rocks in 30 steps each, so the bag is cut in another way on each path to a state. */
Test(space, a_bag_is_one_state_however_it_is_cut)
{
    run("mod! TRAIL { pr(INT) [Thing < Trail]  vars N K : Int\n"
        "  op at : Int Int -> Thing  op __ : Trail Trail -> Trail {assoc comm}  op rocks : Int -> Trail\n"
        "  eq rocks(N) = if N == 0 then at(0, 1) at(0, 2) else at(N, 0) rocks(N - 1) fi .\n"
        "  ctrans at(N, K) => at(N + 11, K) if K > 0 and N < 330 . }\n"
        "select TRAIL .\n");
    expect_size("red rocks(9) =(1,*)=>* at(0, 0) .", 961, 1860, 60);
    expect_size("red rocks(100) =(1,*)=>* at(0, 0) .", 961, 1860, 60);
    expect_size("red rocks(330) =(1,*)=>* at(0, 0) .", 961, 1860, 60);
}

Test(space, literals_that_are_made_apart_are_one_state)
{
    expect_size("mod! WORDS { pr(STRING) pr(INT) [Page]  var S : String  var N : Int\n"
                "  op page : String Int -> Page\n"
                "  ctrans page(S, N) => page(S ++ \"a\", N) if length(S) < 199 .\n"
                "  ctrans page(S, N) => page(S, N * 2) if N < 1000000000000000000000000000000 . }\n"
                "red in WORDS : page(\"\", 1) =(1,*)=>* page(\"b\", 0) .",
                200 * 101, 199 * 101 + 200 * 100, 299);
}

Test(space, a_term_with_very_many_paths_is_walked_by_its_nodes)
{
    expect_size("mod! TWINS { pr(INT) [Tree, Top]  var T : Tree  var N : Int\n"
                "  op leaf : Int -> Tree  op fork : Tree Tree -> Tree  op grow : Int Tree -> Tree\n"
                "  op top : Int Tree -> Top\n"
                "  eq grow(N, T) = if N == 0 then T else grow(N - 1, fork(T, T)) fi .\n"
                "  trans top(N, T) => top((N + 1) rem 50, grow(60, leaf((N + 1) rem 50))) .\n"
                "  op spin : Int -> Int  eq spin(N) = if N == 0 then 0 else spin(N - 1) fi . }\n"
                "red in TWINS : top(spin(30000), leaf(99)) =(1,*)=>* top(70, T) .",
                51, 51, 50);
}

Test(space, a_state_that_was_packed_is_found_after_others_hold_suspensions)
{
    expect_size("mod! LAZY { pr(INT) [Box]  var N : Int\n"
                "  op shut : Int -> Box {strat: (0)}  op bare : Int -> Box\n"
                "  ctrans bare(N) => bare(N + 1) if N < 50 .\n"
                "  trans bare(50) => shut(1 + 1) .  trans shut(N) => bare(1) . }\n"
                "red in LAZY : bare(0) =(1,*)=>* bare(99) .",
                52, 52, 51);
}

Test(space, a_path_is_shown_after_work_in_another_module)
{
    Run *other = run_new(false);
    cr_assert(run_more(other, "mod! ROW { pr(INT) [Int < Row]  var N : Int  op _;_ : Row Row -> Row {assoc}\n"
                              "  op row : Int -> Row  eq row(N) = if N == 0 then 0 else N ; row(N - 1) fi .\n"
                              "  ctrans [swap]: N ; 0 => 0 ; N if N > 0 . }\n"
                              "red in ROW : row(40) =(1,*)=>* 0 ; R:Row .\n"
                              "red in BOOL : true .\n"),
              "%s", other->diagnostics);
    cr_assert(run_more(other, "show path 1\n"), "%s", other->diagnostics);
    cr_expect(strstr(other->transcript, "[state 0-1] (40 ; ") && strstr(other->transcript, "0 ; 1"), "%s",
              other->transcript);
    run_free(other);
}

static const char clock_module[] = "mod! CLOCK { pr(INT) [Time]  var N : Int\n"
                                   "  op time : Int -> Time  op step : Int -> Int  op unknown : -> Bool\n"
                                   "  ctrans time(N) => time(step(N)) if N >= 0 and N < 50000 .\n"
                                   "  trans time(49990) => if unknown then time(-1) else time(-2) fi . }\n"
                                   "select CLOCK .\n";

/* Each of three dials has 30 settings. Two transitions make different elements of the same inputs. */
Test(space, an_element_is_recalled_by_its_place_in_the_code_and_its_inputs)
{
    run(clock_module);
    expect_size(
        "mod! DIALS { pr(CLOCK) [Field < Fields, Dial < Lock, Box]  vars I N : Int  var F : Fields  var L : Lock\n"
        "  ops id setting : Int -> Field  op _,_ : Fields Fields -> Fields {assoc comm}\n"
        "  op dial : Fields -> Dial  op __ : Lock Lock -> Lock {assoc comm}  op box : Lock -> Box\n"
        "  op low : Int -> Bool  eq low(N) = step(N) < 30 .\n"
        "  op zero : Int -> Dial  eq zero(I) = dial(id(I), setting(0)) .\n"
        "  ctrans box(dial(setting(N), F) L) => box(dial(setting(step(N)), F) L) if low(N) .\n"
        "  trans box(dial(setting(N), F) L) => box(dial(setting(N quo 2), F) L) . }\n"
        "red in DIALS : box(zero(1) zero(2) zero(3)) =(1,*)=>* box(dial(setting(30), F) L) .",
        27000, 3 * 29 * 900 + 3 * 27000, 87);
    cr_expect_lt(explorer.steps, 27000, "each was computed a few times, not once for each state");
}

/* The states are the sets of numbers up to 12 that hold 0. The second search must stop at the last of them. */
Test(space, an_element_that_is_put_back_in_a_set_stays_once)
{
    expect_size("mod! SETS { pr(INT) [Item < Set, Box]  var X : Item  var S : Set  var N : Int\n"
                "  ops item seed : Int -> Item  op _,_ : Set Set -> Set {assoc comm}  op box : Set -> Box\n"
                "  op seeds : Int -> Set  eq seeds(N) = if N == 0 then item(0) else seed(N), seeds(N - 1) fi .\n"
                "  eq X, X = X .  eq item(-1) = item(0) .\n"
                "  trans box(seed(N), item(0), S) => box(item(N), seed(N), item(0), S) . }\n"
                "red in SETS : box(seeds(12)) =(*,*)=>* box(item(1), item(12), item(N), item(13), S) .",
                4096, 12 * 4096, 12);
    expect_size("red in SETS : box(seeds(12)) =(1,*)=>* box(item(1), item(2), item(3), item(4), item(5), item(6),\n"
                "  item(7), item(8), item(9), item(10), item(11), item(12), S) .",
                4096, 12 * 4083 + 12, 12);
}

Test(space, a_search_goes_on_after_a_speculation_fails)
{
    run(clock_module);
    expect_size("red time(0) =(1,*)=>* time(-3) .", 50002, 50001, 50000);
    cr_expect_lt(explorer.steps, 60000, "only the careful plan's steps are taken twice");
}

/* The second search is the one that is interrupted, and the first must not take its states. */
Test(space, only_the_search_that_was_interrupted_goes_on)
{
    run(clock_module);
    expect_size("red (time(49000) =(1,20)=>* time(49500)) or-else (time(40000) =(1,*)=>* time(-3)) .", 10002, 10001,
                10000);
    cr_expect_lt(explorer.steps, 20000);
}

Test(space, an_iterator_goes_on_after_each_solution_and_each_limit)
{
    run(clock_module);
    TramModule *module = tram_module(explorer.tram, NULL);
    TramSolutions *found = tram_search(module, tram_parse(module, "time(0)"), TRAM_ALL_STATES, 49000,
                                       tram_parse(module, "time(N)"), tram_parse(module, "N rem 7000 == 0"));
    tram_set_budget(explorer.tram, (TramBudget){.rewrites = 10000});
    int64_t wanted = 0, value;
    size_t limits = 0;
    for (bool more = true; more && limits < 1000;) {
        if (tram_next(found)) {
            cr_assert(tram_to_integer(tram_solution_value(found, 0), &value) && value == wanted);
            wanted += 7000;
            continue;
        }
        more = tram_status(explorer.tram) == TRAM_OUT_OF_REWRITES;
        limits += more;
    }
    cr_expect_eq(tram_status(explorer.tram), TRAM_OK, "%s", explorer.message);
    cr_expect_eq(wanted, 56000);
    cr_expect_gt(limits, 0);
    cr_expect_lt(explorer.steps, 60000);
}

Test(space, states_count_towards_the_memory_limit_and_are_then_let_go)
{
    const char endless[] = "mod! GROW { pr(INT) [Pair]  vars M N : Int  op pair : Int Int -> Pair\n"
                           "  trans pair(M, N) => pair(M + 1, N) .  trans pair(M, N) => pair(M, N + 1) . }\n"
                           "red in GROW : pair(0, 0) =(1,*)=>* pair(-1, 0) .";
    cr_assert_not(tram_run_text(explorer.tram, "test.cafe", endless, strlen(endless)));
    cr_expect_eq(tram_status(explorer.tram), TRAM_OUT_OF_MEMORY);
    cr_expect(strstr(explorer.message, "states, and was complete to depth "), "%s", explorer.message);
    expect_size("red in GROW : pair(0, 0) =(1,400)=>* pair(-1, 0) .", 401 * 402 / 2, 400 * 401, 400);
}
