#include "tests/tram/api/host.h"

#include <string.h>

static const char sums[] = "mod! SUMS {\n"
                           "  pr(INT) [Box]\n"
                           "  op box : Int -> Box\n"
                           "  op host : Int -> Int\n"
                           "  ops sum twice : Int -> Int {strat: (1 0)}\n"
                           "  op first : Int Int -> Int\n"
                           "  op spin : -> Int\n"
                           "  var N : Int\n"
                           "  eq host(-5) = 5 .\n"
                           "  eq twice(N) = N + N .\n"
                           "  eq first(N, M:Int) = N .\n"
                           "  eq spin = spin .\n"
                           "  eq sum(N) = if N == 0 then 0 else host(N) + sum(N - 1) fi .\n"
                           "}\n";

static Host host;

static void close_host(void)
{
    tram_free(host.tram);
}

TestSuite(functions, .fini = close_host);

static void open_with(TramFunction *function, void *context)
{
    host_open(&host, (TramHost){0});
    cr_assert(tram_define(host.tram, "SUMS", "host", function, context));
    host_load(&host, sums, "SUMS");
}

static TramTerm *reduced(const char *text)
{
    return tram_reduce(host.module, tram_parse(host.module, text));
}

static TramTerm *square(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    int64_t value;
    cr_assert(count == 1 && !context);
    return tram_to_integer(arguments[0], &value) ? tram_integer(module, value * value) : NULL;
}

Test(functions, a_function_gets_reduced_arguments_after_the_equations_have_been_tried)
{
    open_with(square, NULL);
    expect_reduces(host.module, "host(host(1 + 2))", "81");
    expect_reduces(host.module, "host(-5)", "5");
    expect_reduces(host.module, "host(X:Int)", "host(X:Int)");
    expect_reduces(tram_open(host.module, "op n : -> Int . eq n = 4 ."), "host(n)", "16");
    expect_reduces(host.module, "sum(100000)", "333338333350000");
}

/* The context is the text of the answer. */
static TramTerm *answer(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    int64_t value;
    return count && tram_to_integer(arguments[0], &value) && value == 1 ? tram_parse(module, context) : arguments[0];
}

Test(functions, a_result_may_use_operators_that_an_optimised_reduction_had_not_met)
{
    open_with(answer, "first(twice(1), spin)");
    expect_reduces(host.module, "sum(100000)", "5000050001");
}

Test(functions, a_result_of_the_wrong_sort_is_an_error)
{
    open_with(answer, "box(1)");
    expect_failure(&host, reduced("host(1)"), TRAM_FAILED, "sort Box");
    expect_reduces(host.module, "host(2)", "2");
}

static TramTerm *refuse(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    (void)context, (void)count;
    tram_fail(module, "not today");
    cr_expect_null(tram_integer(module, 1), "the reduction is over");
    return tram_keep(arguments[0]);
}

Test(functions, a_function_can_fail_the_reduction)
{
    open_with(refuse, NULL);
    expect_failure(&host, reduced("1 + host(1)"), TRAM_FAILED, "not today");
    expect_reduces(host.module, "twice(2)", "4");
}

static TramTerm *meddle(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    (void)count;
    *(TramTerm **)context = tram_keep(arguments[0]);
    tram_release(arguments[0]);
    expect_failure(&host, tram_reduce(module, arguments[0]), TRAM_FAILED, "may only make terms");
    cr_expect_not(tram_run_text(host.tram, NULL, "", 0));
    int order;
    TramModule *other = tram_module(host.tram, "NAT");
    cr_expect_null(other);
    cr_expect(tram_compare(module, arguments[0], arguments[0], &order) && order == 0);
    return NULL;
}

Test(functions, a_function_may_keep_an_argument_but_not_rewrite)
{
    TramTerm *kept = NULL;
    open_with(meddle, &kept);
    expect_reduces(host.module, "host(twice(3))", "host(6)");
    expect_text(kept, "6");
}

static TramTerm *ask_other(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    const Host *other = context;
    int64_t value;
    cr_assert(count == 1 && tram_to_integer(arguments[0], &value));
    TramTerm *input = tram_apply(other->module, "fib", NULL, 1, (TramTerm *[]){tram_integer(other->module, value)});
    cr_assert(tram_to_integer(tram_reduce(other->module, input), &value));
    return tram_integer(module, value);
}

Test(functions, a_function_may_use_another_engine)
{
    Host other;
    host_open_shop(&other);
    open_with(ask_other, &other);
    expect_reduces(host.module, "sum(20)", "17710");
    tram_free(other.tram);
}

Test(functions, a_definition_that_cannot_hold_is_reported)
{
    open_with(square, NULL);
    expect_failure(&host, tram_define(host.tram, "SUMS", "twice", square, NULL) ? &host : NULL, TRAM_FAILED, "already");

    const char *texts[][2] = {{"mod! LATER { [S] }", "does not declare it"},
                              {"mod! LATER { [S] op _+_ : S S -> S {comm} }", "cannot have assoc"}};
    cr_assert(tram_define(host.tram, "LATER", "_+_", square, NULL));
    for (size_t i = 0; i < 2; i++) {
        bool loaded = tram_run_text(host.tram, NULL, texts[i][0], strlen(texts[i][0]));
        expect_failure(&host, loaded ? &host : NULL, TRAM_FAILED, texts[i][1]);
    }
}
