/* Each mistake is one change to a correct text. A run and a check must both report it first, at the same place. */
#include "tests/fixture/run.h"
#include "tram/dialogue.h"

#include <stdlib.h>
#include <string.h>

static const char cafeobj[] = "mod! PEANO {\n"
                              "  [Nat]\n"
                              "  op 0 : -> Nat {constr}\n"
                              "  op s_ : Nat -> Nat {constr}\n"
                              "  op _+_ : Nat Nat -> Nat\n"
                              "  op double : Nat -> Nat\n"
                              "  pred even : Nat\n"
                              "  vars M N : Nat\n"
                              "  eq 0 + N = N .\n"
                              "  eq s M + N = s (M + N) .\n"
                              "  ceq even(s N) = true if not even(N) .\n"
                              "}\n"
                              "select PEANO .\n"
                              "red double(0) .\n"
                              "red even(0) .\n";

static const char obj3[] = "obj PEANO is\n"
                           "  sort Nat .\n"
                           "  op 0 : -> Nat .\n"
                           "  op _+_ : Nat Nat -> Nat [assoc] .\n"
                           "  var N : Nat .\n"
                           "  eq 0 + N = N .\n"
                           "endo\n"
                           "red 0 + 0 .\n"
                           "red 0 .\n";

static void expect_first(const char *path, const char *text, const char *right, const char *wrong, const char *message)
{
    const char *place = strstr(text, right);
    char *changed, command[32];
    cr_assert_not_null(place, "%s", right);
    cr_assert_gt(asprintf(&changed, "%.*s%s%s", (int)(place - text), text, wrong, place + strlen(right)), 0);
    snprintf(command, sizeof command, "in %s", path);
    for (int checking = 0; checking < 2; checking++) {
        Run *run = run_new(false);
        run->files = (TestFile[]){{path, changed}, {0}};
        if (checking)
            tram_only_check(run->tram);
        run_more(run, command);
        const char *found = *run->diagnostics ? run->diagnostics + strlen(path) + 1 : "";
        cr_expect(strncmp(found, message, strlen(message)) == 0, "%s '%s' gave\n%sand not\n%s",
                  checking ? "checking" : "running", wrong, found, message);
        run_free(run);
    }
    free(changed);
}

static void mistake(const char *right, const char *wrong, const char *message)
{
    expect_first("a.cafe", cafeobj, right, wrong, message);
}

static void obj3_mistake(const char *right, const char *wrong, const char *message)
{
    expect_first("a.obj", obj3, right, wrong, message);
}

static void wrong_term(const char *term, const char *message)
{
    mistake("double(0)", term, message);
}

Test(messages, a_missing_period_is_reported_where_it_belongs)
{
    mistake("even(N) .", "even(N)", "11:38: error: this 'ceq' is left open: it needs a final ' .' here\n");
    mistake("N = N .", "N = N -- the (base case", "9:15: error: this 'eq' is left open");
    mistake("N = N .\n ", "N = N", "9:15: error: this 'eq' is left open");
    mistake("double(0) .", "double(0)", "14:14: error: this 'red' is left open");
    mistake("even(0) .", "even(0)", "15:12: error: this 'red' is left open");
    mistake("even(0) .", "0.", "15:6: error: this 'red' is left open: its final period needs a space before it");
    mistake("= s (M + N) .", "=\n s (M + N)",
            "11:11: error: this 'eq' is left open: it needs a final ' .' here\na.cafe:10:3: note: it starts here");
    mistake("= s (M", "= -- step\n s (M", "10:16: error: a comment cannot stand inside a term");
    mistake("PEANO .", "PEANO.", "13:8: error: there is no module PEANO.: a final period needs a space");
}

Test(messages, so_is_one_in_obj3)
{
    obj3_mistake("sort Nat .", "sort Nat", "2:11: error: this 'sort' is left open: it needs a final ' .' here");
    obj3_mistake("[assoc] .", "[assoc]", "4:34: error: this 'op' is left open");
    obj3_mistake("N = N .", "N = N", "6:15: error: this 'eq' is left open");
    obj3_mistake("0 + 0 .", "0 + 0", "8:10: error: this 'red' is left open");
    obj3_mistake("endo\n", "", "7:1: error: 'red' cannot stand inside a module: is the 'endo' of PEANO missing?");
}

Test(messages, an_unknown_name_comes_with_those_near_it)
{
    wrong_term("Double(0)", "14:5: error: PEANO has no operator or variable 'Double': did you mean 'double'?");
    wrong_term("0+s 0", "14:5: error: PEANO has no operator or variable '0+s': put spaces in it, as in '0 + s'");
    wrong_term("Count:Nat + Cuont", "14:17: error: PEANO has no operator or variable 'Cuont': did you mean 'Count'?");
    wrong_term("quadruple(0)", "14:5: error: PEANO has no operator or variable 'quadruple'\n");
    wrong_term("0. + 0", "14:5: error: PEANO has no operator or variable '0.': a final period needs a space");
    wrong_term("X:Nta", "14:7: error: PEANO has no sort 'Nta': did you mean 'Nat'?");
    mistake("s M +", "s m +", "10:8: error: PEANO has no operator or variable 'm': did you mean 'M'?");
    mistake("double : Nat", "double : Int", "6:15: error: PEANO has no sort 'Int': declare it, or import INT");
    mistake("select PEANO", "select Peano", "13:8: error: there is no module Peano: did you mean 'PEANO'?");
    mistake("[Nat]", "pr(STRNG)", "2:6: error: there is no module STRNG: did you mean 'STRING'?");
    mistake("{constr}", "{asoc}", "3:18: error: 'asoc' is not an attribute of operators: did you mean 'assoc'?");
    mistake("red d", "rde d", "14:1: error: 'rde' is not a command: did you mean 'red'?");
    mistake("op d", "opp d", "6:3: error: expected a declaration or '}', but found 'opp': did you mean 'op' or 'ops'?");
    obj3_mistake("0 + N = N", "0 + K = K",
                 "6:10: error: PEANO has no operator or variable 'K': declare it with 'var K : Sort .'");
}

Test(messages, a_literal_names_the_module_that_has_it)
{
    wrong_term("-2", "14:5: error: PEANO has no literal -2: it would have to import INT");
    wrong_term("1/2", "14:5: error: PEANO has no literal 1/2: it would have to import RAT");
    wrong_term("1.5", "14:5: error: PEANO has no literal 1.5: it would have to import FLOAT");
    wrong_term("\"a\"", "14:5: error: PEANO has no literal \"a\": it would have to import STRING");
}

Test(messages, a_wrong_sort_is_shown_beside_the_one_expected)
{
    wrong_term("0 and true", "14:5: error: argument 1 of '_and_' must be of sort Bool, but '0' is of sort Nat");
    wrong_term("0 == true", "14:10: error: argument 2 of '_==_' must be of sort Nat, but 'true' is of sort Bool");
    mistake("N = N", "N = true", "9:14: error: the left side is of sort Nat, but the right side is Bool");
    mistake("if not even(N)", "if N", "11:27: error: a condition must be Bool, but this is Nat");
    expect_error("mod M { [A B C] op f : A -> A op f : B -> B op c : -> C } red in M : f(c) .", " or ");
}

Test(messages, the_first_token_that_does_not_fit_is_named)
{
    wrong_term("double(0, 0)", "14:5: error: 'double' takes 1 argument, but has 2 here\n"
                               "a.cafe:6:6: note: it is 'double : Nat -> Nat', of PEANO");
    wrong_term("double 0", "14:5: error: 'double' takes 1 argument in parentheses, but has 0 here");
    wrong_term("0 + + 0", "14:9: error: expected a term after '+', but found '+'");
    wrong_term("0 +", "14:9: error: expected a term after '+', but the term ends here");
    wrong_term("0 0", "14:7: error: expected an operator or the end after a term of sort Nat, but found '0'");
    wrong_term("s(0, 0)", "14:8: error: expected an operator or ')' after a term of sort Nat, but found ','");
    wrong_term("if true then 0 else 0", "14:27: error: expected 'fi', as in 'if_then_else_fi', but the term ends here");
    wrong_term("double(0", "14:11: error: this parenthesis is never closed");
    wrong_term("double(0))", "14:14: error: this parenthesis was never opened");
}

Test(messages, readings_that_look_alike_are_told_apart_by_their_operators)
{
    const char *text = "mod M { [A B] op c : -> A op c : -> B pred p : A pred p : B } red in M : not p(c) .";
    expect_error(text, "test.cafe:1:78: error: this term is ambiguous");
    expect_error(text, "uses 'p : A -> Bool', of M");
    expect_error(text, "uses 'p : B -> Bool', of M");
}

Test(messages, a_broken_declaration_is_blamed_and_not_the_next)
{
    mistake("double : Nat -> Nat", "double : Nat->Nat", "6:18: error: 'Nat->Nat' is read as one word");
    mistake("double : Nat -> Nat", "double : Nat Nat", "6:22: error: this 'op' is left open: expected a sort or '->'");
    mistake("double :", "double", "6:23: error: this 'op' is left open: expected ':'");
    mistake("vars M N :", "var M: Nat\n var N :", "8:8: error: 'M:' is read as one word");
    mistake("[Nat]", "[Nat", "2:7: error: this '[' is left open: expected a sort or ']'");
    mistake("{constr}", "{constr", "4:3: error: 'op' is not an attribute of operators: is a '}' missing before it?");
    mistake("red d", "red in PEANO: d", "14:13: error: 'PEANO:' is read as one word");
    expect_error("mod M {\n [S]\n", "2:5: error: the text ends here, but M has no '}'\ntest.cafe:1:5: note: M starts");
}

Test(messages, the_habits_of_other_languages_are_recognised)
{
    mistake("[Nat]", "sort Nat .", "2:3: error: expected a declaration or '}', but found 'sort': CafeOBJ declares");
    mistake("Nat Nat -> Nat", "Nat Nat -> Nat [assoc]", "5:27: warning: these brackets declare sorts");
    mistake("select", "// go\nselect", "13:1: error: '//' is not a command: a comment starts with '--' and a space");
    mistake("mod! PEANO {", "obj PEANO is", "1:1: error: 'obj' is not a command: for OBJ3, give the file the suffix");
    obj3_mistake("obj PEANO is", "mod PEANO {", "1:1: error: 'mod' is not a command of OBJ3: for CafeOBJ");
    obj3_mistake("red 0 .", "# go", "9:1: error: '#' is not a command of OBJ3: a comment starts with '***'");
}

Test(messages, a_module_of_the_other_language_is_refused_by_name)
{
    Run *run = run_new(false);
    run->files = (TestFile[]){{"a.obj", obj3}, {0}};
    cr_expect_not(run_more(run, "in a.obj\nselect PEANO ."));
    cr_expect_not_null(strstr(run->diagnostics, "2:8: error: PEANO is in another language"), "%s", run->diagnostics);
    run_free(run);
}

Test(messages, a_display_command_without_its_period_swallows_nothing)
{
    mistake("red double(0) .", "match N to 0", "14:13: error: this 'match' is left open");
    mistake("red double(0) .\n", "bgrind true ", "14:12: error: this 'bgrind' is left open");
    mistake("red double(0) .", "parse double(0)", "14:16: error: this 'parse' is left open");
    obj3_mistake("red 0 + 0 .", "show op _+_", "8:12: error: this 'show' is left open");
    obj3_mistake("red 0 + 0 .", "set trace on", "8:13: error: this 'set' is left open");
    obj3_mistake("red 0 + 0 .", "parse 0", "8:8: error: this 'parse' is left open");
}

Test(messages, a_display_command_that_ends_with_its_line_needs_no_period)
{
    expect_answers("select NAT .\ncheck regularity\nlook up _+_\nshow sorts\nred 1 + 1 .\n", "(2):NzNat\n");
}

Test(messages, a_term_that_fails_by_precedence_says_so_at_the_loose_operator)
{
    const char *module = "mod! M { [S] op z : -> S  op -_ : S -> S {prec: 10}  op ~_ : S -> S {prec: 50}\n"
                         "op _*_ : S S -> S {prec: 30}  op _! : S -> S {prec: 60}  op f : S -> S }\n";
    const char *const cases[][2] = {
        {"red in M : - ~ z .", "3:14: error: '~_' has precedence 50, but this argument of '-_' may have at most 10"},
        {"red in M : f(z * ~ z) .", "3:18: error: '~_' has precedence 50, but this argument of '_*_'"},
        {"red in M : z ! * z .", "3:14: error: '_!' has precedence 60, but this argument of '_*_'"},
        {"red in M : - ~ - ~ z .", "3:14: error: '~_' has precedence 50"},
        {"open M . eq f(z) = - ~ z . close", "3:22: error: '~_' has precedence 50"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[512];
        snprintf(text, sizeof text, "%s%s", module, cases[i][0]);
        expect_error(text, cases[i][1]);
    }
}

Test(messages, precedence_is_blamed_in_a_long_term_too)
{
    char text[2048] = "mod! M { pr(INT) op ~_ : Int -> Int {prec: 50} } red in M :";
    size_t length = strlen(text);
    for (int i = 0; i < 100; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, " %d * 2 +", i);
    snprintf(text + length, sizeof text - length, "\n~ 1 .");
    expect_error(text, "2:1: error: '~_' has precedence 50, but this argument of '_+_'");
}
