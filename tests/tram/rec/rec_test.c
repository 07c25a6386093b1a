#include "tests/fixture/run.h"

#include <string.h>

#define PEANO                                                                                                          \
    "SORTS Nat\n"                                                                                                      \
    "CONS z : -> Nat  s : Nat -> Nat\n"                                                                                \
    "OPNS add : Nat Nat -> Nat\n"                                                                                      \
    "VARS M N : Nat\n"                                                                                                 \
    "RULES add(z, N) -> N\n"                                                                                           \
    "      add(s(M), N) -> s(add(M, N))\n"

static const TestFile libraries[] = {
    {"peano.rec", PEANO},
    {"twice-rules.rec", "twice(N) -> add(N, N)"},
    {"nat.rec", "REC-SPEC Nat\n" PEANO "EVAL END-SPEC"},
    {"one.rec", "REC-SPEC One : Nat OPNS one : -> Nat RULES one -> s(z) EVAL add(one, z) END-SPEC"},
    {"loop.rec", "#include \"loop.rec\""},
    {"broken.rec", "SORTS S\nCONS a -> S"},
    {0},
};

static void check(const char *text, bool succeeds, const char *answers, const char *diagnostic)
{
    TestFile files[1 + sizeof libraries / sizeof *libraries] = {{"main.rec", text}};
    memcpy(files + 1, libraries, sizeof libraries);
    Run *run = run_new(false);
    run->files = files;
    cr_expect_eq(run_more(run, "in main.rec\n"), succeeds, "%s\n%s", text, run->diagnostics);
    cr_expect_str_eq(run->answers, answers, "%s\ngave:\n%s", text, run->answers);
    cr_expect(*diagnostic ? strstr(run->diagnostics, diagnostic) != NULL : !*run->diagnostics, "%s\nreported:\n%s",
              text, run->diagnostics);
    run_free(run);
}

static void gives(const char *text, const char *answers)
{
    check(text, true, answers, "");
}

static void refuses(const char *text, const char *diagnostic)
{
    check(text, false, "", diagnostic);
}

Test(rec, each_goal_is_a_reduction)
{
    gives("REC-SPEC A % a comment\n" PEANO "EVAL\n z\n add (s(z); s(z))\n add(z,\n  z)\nEND-SPEC\n",
          "(z):Nat\n(s(s(z))):Nat\n(z):Nat\n");
    gives("REC-SPEC A SORTS CONS OPNS VARS RULES END-SPEC", "");
}

Test(rec, arguments_are_reduced_before_any_rule_is_tried)
{
    gives("REC-SPEC A\n" PEANO "OPNS same : Nat Nat -> Nat\n"
          "RULES same(N, N) -> z  same(M, N) -> s(z)\n"
          "EVAL same(add(z, z), z) END-SPEC",
          "(z):Nat\n");
}

#define CHOICE(equal, unequal)                                                                                         \
    "REC-SPEC A\n" PEANO "OPNS f : Nat -> Nat\n"                                                                       \
    "RULES f(N) -> z if N " unequal " z and-if add(N, z) " unequal " s(z)\n"                                           \
    "      f(N) -> s(z) if N" equal "add(z, z)\n"                                                                      \
    "EVAL f(z) f(s(z)) f(s(s(z))) END-SPEC"

Test(rec, conditions_compare_normal_forms_in_both_dialects)
{
    gives(CHOICE("-><-", "->/<-"), "(s(z)):Nat\n(f(s(z))):Nat\n(z):Nat\n");
    gives(CHOICE("=", "<>"), "(s(z)):Nat\n(f(s(z))):Nat\n(z):Nat\n");
}

Test(rec, a_condition_is_not_reduced_once_an_earlier_one_has_failed)
{
    gives("REC-SPEC A\n" PEANO "OPNS endless : -> Nat  f : Nat -> Nat\n"
          "RULES endless -> s(endless)  f(N) -> z if N ->/<- z and-if endless -><- z\n"
          "EVAL f(z) END-SPEC",
          "(f(z)):Nat\n");
}

Test(rec, no_name_is_taken_by_a_standard_module)
{
    gives("REC-SPEC BOOL SORTS Bool Truth CONS true : -> Truth false : -> Truth 0 : -> Bool\n"
          "OPNS not : Truth -> Truth  _is_0_ : Bool -> Truth VARS B' B\"1 : Bool\n"
          "RULES not(true) -> false  _is_0_(B') -> true if B' -><- 0\n"
          "EVAL not(_is_0_(0)) true 0 END-SPEC",
          "(false):Truth\n(true):Truth\n(0):Bool\n");
}

Test(rec, an_included_file_holds_sections_or_a_part_of_one)
{
    gives("REC-SPEC A\n#include \"peano.rec\"\nOPNS twice : Nat -> Nat\n"
          "RULES\n  #include \"twice-rules.rec\"\nEVAL twice(s(z)) END-SPEC",
          "(s(s(z))):Nat\n");
}

Test(rec, a_library_is_read_once_and_its_goals_come_first)
{
    gives("# a comment\nREC-SPEC A : Nat One # another\n#include nothing\nEVAL add(one, one) END-SPEC",
          "(s(z)):Nat\n(s(s(z))):Nat\n");
}

Test(rec, a_file_saved_on_windows_reads_alike)
{
    gives(
        "\xef\xbb\xbfREC-SPEC A % caf\xe9\r\nSORTS\r\n\tS\r\nCONS\r\n\t\xce\xb1:->S\r\nEVAL\r\n\t\xce\xb1\r\nEND-SPEC",
        "(\xce\xb1):S\n");
}

Test(rec, answers_before_a_fault_are_kept)
{
    check("REC-SPEC A : Nat\nEVAL z\n", false, "(z):Nat\n",
          "main.rec:2:7: error: expected 'END-SPEC', but the text ends");
    check("REC-SPEC A : Nat\nEVAL z\ns(y) END-SPEC", false, "(z):Nat\n", "main.rec:3:3: error: A has no operator");
    check("REC-SPEC A : Nat\nEVAL z RULES END-SPEC", false, "(z):Nat\n", "RULES must come before EVAL");
    check("REC-SPEC A : Nat\nEVAL z END-SPEC z", false, "(z):Nat\n", "expected nothing after END-SPEC");
}

Test(rec, bad_input_is_refused_at_its_place)
{
    refuses(PEANO, "main.rec:1:1: error: expected 'REC-SPEC', but found 'SORTS'");
    refuses("REC-SPEC A z", "expected a section such as SORTS");
    refuses("REC-SPEC A SORTS S, T", "expected a name or a section, but found ','");
    refuses("REC-SPEC A SORTS \x01", "a control character");
    refuses("REC-SPEC A : Broken", "broken.rec:2:8: error: expected ':', but found '->'");
    refuses("REC-SPEC A : Missing", "main.rec:1:14: error: cannot read 'missing.rec'");
    refuses("REC-SPEC A #include \"loop.rec\"", "does 'loop.rec' include itself?");
    refuses("REC-SPEC A : Nat VARS X Y RULES", "expected a variable or ':'");
    refuses("REC-SPEC A : Nat RULES add(z, z) = z", "expected '->'");
    refuses("REC-SPEC A : Nat RULES add(z z) -> z", "expected ',' or ')', but found 'z'");
    refuses("REC-SPEC A : Nat RULES add(z, z) -> z if z EVAL", "expected '-><-'");
    refuses("REC-SPEC A : Nat CONS a : -> Other END-SPEC", "main.rec:1:30: error:");
    refuses("REC-SPEC A : Nat EVAL s() END-SPEC", "expected a term, but found ')'");
    refuses("REC-SPEC A : Nat EVAL META END-META END-SPEC", "a META block is not run");
}
