#include "tests/fixture/run.h"
#include "tram/dialogue.h"

#include <stdlib.h>
#include <string.h>

/* `lines` has the line of each error, in the order of the reports. */
static void expect_errors_in(const char *path, const char *text, const char *lines)
{
    Run *run = run_new(false);
    run->files = (TestFile[]){{path, text}, {0}};
    tram_only_check(run->tram);
    char command[32], found[200] = "";
    snprintf(command, sizeof command, "in %s", path);
    run_more(run, command);
    for (const char *line = run->diagnostics; *line; line = strchr(line, '\n') + 1)
        if (memmem(line, strcspn(line, "\n"), ": error: ", strlen(": error: ")))
            sprintf(found + strlen(found), "%s%ld", *found ? " " : "", strtol(line + strlen(path) + 1, NULL, 10));
    cr_expect_str_eq(found, lines, "errors at '%s', not '%s':\n%s", found, lines, run->diagnostics);
    cr_expect_str_empty(run->answers);
    run_free(run);
}

static void expect_errors(const char *text, const char *lines)
{
    expect_errors_in("a.cafe", text, lines);
}

Test(check, nothing_is_reduced)
{
    expect_errors("mod M { [S] ops a b : -> S eq a = b . eq b = a . }\n"
                  "select M . red a . exec a . why a . show path 1\n",
                  "");
}

Test(check, it_goes_on_after_each_kind_of_statement)
{
    expect_errors("mod M { [S]\n"
                  "  op a : -> S {asoc}\n"
                  "  op b : -> S\n"
                  "  eq b = b\n"
                  "  eq b = c .\n"
                  "  eq b = true .\n"
                  "}\n"
                  "rde b .\n"
                  "red in M : b b .\n"
                  "in absent\n"
                  "open M . eq d = b . red e . close\n"
                  "set trace maybe\n",
                  "2 4 5 6 8 9 10 11 11 12");
}

Test(check, the_uses_of_a_wrong_declaration_are_not_errors)
{
    expect_errors("mod M { [S] [T\n"
                  "  op f: S -> S\n"
                  "  ops g _*_ : S Wrong -> S\n"
                  "  vars X Y : Missing\n"
                  "  var Z:S\n"
                  "  op a : T -> S\n"
                  "  let l = nothing .\n"
                  "}\n"
                  "mod N { pr(M) eq f(X:S) = X . eq g(X:S, X) = X * X . }\n"
                  "red in M : Y . red in M : Z . red in M : l . red in M : V:T .\n"
                  "red in NAT : f(1) .\n",
                  "1 2 5 3 4 7 11");
}

Test(check, nor_are_those_of_a_module_that_could_not_be_built)
{
    expect_errors("mod M { pr(ABSENT) pr(MISSING) op a : -> Nat }\n"
                  "mod N { pr(M) eq a = a . }\n"
                  "open N . eq a = a . red a . close\n"
                  "mod P (X : TRIV) {\n"
                  "  op p : -> Elt }\n"
                  "select P . red p .\n"
                  "mod M { [S] }\n"
                  "red in M : a .\n",
                  "1 1 4 8");
}

Test(check, a_wrong_statement_in_a_passage_spoils_no_more_than_that_passage)
{
    expect_errors("open NAT .\n"
                  "  op n: -> Nat .\n"
                  "  op m : -> Nat .\n"
                  "  red n + m .\n"
                  "  red m + true .\n"
                  "close\n"
                  "open NAT .\n"
                  "  pr INT\n"
                  "  red -1 .\n"
                  "  red -2 .\n"
                  "close\n"
                  "red in NAT : n .\n",
                  "2 5 8 12");
}

Test(check, a_module_that_lacks_its_end_is_still_defined)
{
    expect_errors("mod M { [S] op a : -> S\n"
                  "red in M : a .\n"
                  "red in M : b .\n",
                  "2 3");
}

Test(check, operators_and_variables_may_be_named_like_keywords)
{
    expect_errors("mod M { [S] ops _eq_ _**_ _in_ : S S -> S ops a\n"
                  "  open : -> S var set : S op {_} : S -> S }\n"
                  "make N (M * {op a -> close})\n"
                  "red in M : (a\n"
                  "  eq a) ** {\n"
                  "  open\n"
                  "  } .\n"
                  "red in M : show:S\n"
                  "  in (set eq\n"
                  "  show) .\n"
                  "red in N : open eq\n"
                  "  close .\n",
                  "");
}

Test(check, obj3_is_checked_too)
{
    expect_errors_in("a.obj",
                     "obj M is sort S\n"
                     "  sort T .\n"
                     "  op a : -> S .\n"
                     "  op b : -> T .\n"
                     "  eq b = c .\n"
                     "endo\n"
                     "red a .\n"
                     "red d .\n"
                     "obj N is pr ABSENT . endo\n"
                     "red e .\n",
                     "1 5 8 9");
}

Test(check, text_that_cannot_be_cut_into_tokens_ends_the_file)
{
    expect_errors("red in NAT : a .\nmod M { eq \"open = a . }\nred in NAT : b .\n", "1 2");
}
