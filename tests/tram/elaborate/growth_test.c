/* Long texts and long sessions fit in a small memory limit. */
#include "tests/fixture/run.h"

#include <stdlib.h>

static Tram *small_engine(void)
{
    Tram *tram = tram_new(&(TramHost){.memory_limit = 96 << 20, .interpret = true});
    cr_assert_not_null(tram);
    return tram;
}

__attribute__((format(printf, 2, 3))) static void run_formatted(Tram *tram, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cr_assert(tram_run_text(tram, "test", text, (size_t)length), "status %d after %s", tram_status(tram), text);
}

static void expect_normal_form(TramModule *module, const char *input, const char *wanted)
{
    TramTerm *term = tram_parse(module, input), *result = tram_reduce(module, term);
    cr_assert_not_null(result);
    char *text = tram_print(result);
    cr_expect_str_eq(text, wanted);
    free(text);
}

Test(growth, a_chain_of_imports_keeps_few_signatures_but_those_that_the_host_holds)
{
    Tram *tram = small_engine();
    run_formatted(tram, "mod! M0 { [S] ops c0 d : -> S  eq d = c0 . }");
    TramModule *first = tram_module(tram, "M0");
    for (int i = 1; i < 700; i++)
        run_formatted(tram,
                      "mod! M%d { pr(M%d) op c%d : -> S  eq c%d = c%d . } open M%d . op e : -> S . red c%d . close", i,
                      i - 1, i, i, i - 1, i, i);
    expect_normal_form(first, "d", "c0");
    expect_normal_form(tram_module(tram, "M5"), "c5", "c0");
    expect_normal_form(tram_module(tram, "M699"), "c699", "c0");
    tram_free(tram);
}

Test(growth, a_long_passage_keeps_only_its_latest_tables)
{
    Tram *tram = small_engine();
    run_formatted(tram, "mod! M { [S] op f : S -> S } open M .");
    for (int i = 0; i < 1000; i++)
        run_formatted(tram, "ops c%d d%d : -> S . eq f(c%d) = d%d . red f(c%d) .", i, i, i, i, i);
    expect_normal_form(tram_module(tram, NULL), "f(c3)", "d3");
    tram_free(tram);
}

Test(growth, the_copies_of_a_module_go_when_it_is_defined_again)
{
    Tram *tram = small_engine();
    run_formatted(tram, "mod! BOX (X :: TRIV) { [Box] op box : Elt -> Box } mod! KEPT { pr(BOX(NAT)) }");
    for (int i = 0; i < 1000; i++)
        run_formatted(tram, "mod! M { pr(RAT) [S] op a : -> S } view V from TRIV to M { sort Elt -> S }\n"
                            "red in BOX(V) + STRING : box(a) . red in M * {op a -> b} : b .");
    /* BOX(NAT) is still one module: two would make `box` ambiguous. */
    expect_normal_form(tram_module(tram, "KEPT + BOX(NAT)"), "box(1)", "box(1)");
    tram_free(tram);
}

Test(growth, a_long_passage_that_adds_to_its_module_keeps_only_its_latest_tables)
{
    Tram *tram = tram_new(&(TramHost){.memory_limit = 96 << 20, .interpret = true, .language = "obj3"});
    run_formatted(tram, "obj M is sort S . op f : S -> S . endo openr M .");
    for (int i = 0; i < 1000; i++)
        run_formatted(tram, "ops c%d d%d : -> S . eq f(c%d) = d%d . red f(c%d) .", i, i, i, i, i);
    run_formatted(tram, "close");
    expect_normal_form(tram_module(tram, NULL), "f(c3)", "d3");
    tram_free(tram);
}

Test(growth, passages_that_repeat_nothing_leave_little_behind)
{
    Tram *tram = small_engine();
    run_formatted(tram, "mod! M { pr(NAT) op f : Nat -> Nat  eq f(0) = 0 . }");
    for (int i = 1; i <= 60000; i++)
        run_formatted(tram, "open M . op c : -> Nat . eq f(c + %d) = f(c) + %d . red f(c + %d) . close", i, i, i);
    run_formatted(tram, "open M . op c : -> Nat . eq f(c) = 1 . red f(c) .");
    expect_normal_form(tram_module(tram, NULL), "f(c)", "1");
    tram_free(tram);
}

Test(growth, a_passage_may_have_more_equations_than_are_patched)
{
    Tram *tram = small_engine();
    run_formatted(tram, "mod! M { pr(NAT) op f : Nat -> Nat  eq f(N:Nat) = 0 . } open M .");
    for (int i = 1; i <= 200; i++)
        run_formatted(tram, "eq f(%d) = %d .", i, 2 * i);
    run_formatted(tram, "red f(1) .");
    expect_normal_form(tram_module(tram, NULL), "f(1) + f(200)", "402");
    expect_normal_form(tram_module(tram, NULL), "f(201)", "0");
    tram_free(tram);
}
