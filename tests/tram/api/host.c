#include "tests/tram/api/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char shop[] = "mod! SHOP {\n"
                    "  pr(INT) pr(STRING) pr(FLOAT)\n"
                    "  [Item < Bag] [List Coin]\n"
                    "  ops a b c : -> Item {constr}\n"
                    "  ops dime : -> Coin op dime : -> List\n"
                    "  op none : -> Bag\n"
                    "  op __ : Bag Bag -> Bag {assoc comm id: none}\n"
                    "  op nil : -> List\n"
                    "  op _::_ : Int List -> List\n"
                    "  ops fib spin count grow : Int -> Int {strat: (1 0)}\n"
                    "  op upto : Int List -> List {strat: (1 2 0)}\n"
                    "  op twins : Int List -> List {strat: (1 2 0)}\n"
                    "  op both : List List -> List\n"
                    "  op tally : Int -> Coin\n"
                    "  var N : Int var L : List\n"
                    "  eq fib(N) = if N < 2 then N else fib(N - 1) + fib(N - 2) fi .\n"
                    "  eq spin(N) = spin(N + 1) .\n"
                    "  eq upto(N, L) = if N == 0 then L else upto(N - 1, N :: L) fi .\n"
                    "  eq twins(N, L) = if N == 0 then L else twins(N - 1, both(L, L)) fi .\n"
                    "  trans a => b . trans b => c .\n"
                    "  trans tally(N) => tally(N + 1) .\n"
                    "}\n";

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    Host *host = context;
    if (diagnostic->severity != TRAM_ERROR)
        return;
    snprintf(host->message, sizeof host->message, "%s", diagnostic->message);
    host->line = diagnostic->line;
    host->column = diagnostic->column;
}

void host_open(Host *host, TramHost settings)
{
    settings.context = host;
    settings.diagnose = diagnose;
    settings.interpret = true;
    settings.memory_limit = settings.memory_limit ? settings.memory_limit : 512 << 20;
    *host = (Host){.tram = tram_new(&settings)};
    cr_assert_not_null(host->tram);
}

void host_load(Host *host, const char *text, const char *name)
{
    cr_assert(tram_run_text(host->tram, "test.cafe", text, strlen(text)), "%s", host->message);
    host->module = tram_module(host->tram, name);
    cr_assert_not_null(host->module, "%s", host->message);
}

void host_open_shop(Host *host)
{
    host_open(host, (TramHost){0});
    host_load(host, shop, "SHOP");
}

void expect_text(const TramTerm *term, const char *wanted)
{
    char *text = tram_print(term);
    cr_assert_not_null(text, "there is no term, for %s", wanted);
    cr_expect_str_eq(text, wanted);
    free(text);
}

void expect_reduces(const TramModule *module, const char *input, const char *wanted)
{
    TramTerm *term = tram_parse(module, input), *result = tram_reduce(module, term);
    expect_text(result, wanted);
    tram_release(term);
    tram_release(result);
}

void expect_failure(const Host *host, const void *made, TramStatus status, const char *part)
{
    cr_expect_null(made, "should fail with: %s", part);
    cr_expect_eq(tram_status(host->tram), status, "status %d, with: %s", tram_status(host->tram), host->message);
    cr_expect_not_null(strstr(host->message, part), "'%s' lacks '%s'", host->message, part);
}
