/* What OBJ3's reader refuses, and the files that it must read alike. Its answers are in tests/cases/obj3. */
#include "tests/fixture/run.h"

#include <stdlib.h>
#include <string.h>

#define BOX "obj BOX[X :: TRIV] is sort Box . op box : Elt -> Box . endo\n"
#define STEP "th STEP is sort Place . op step : Place -> Place . endth obj HOP[S :: STEP] is endo\n"
#define PAIR                                                                                                           \
    "obj PAIR is sort S . ops a b : -> S . op _+_ : S S -> S [assoc] . var X : S . [twice] eq X + X = X . endo\n"

/* `part` is of the diagnostics if the text is to fail, and else of the transcript. */
static void check(const char *text, bool succeeds, const char *part)
{
    Run *run = run_new(false);
    run->files = (TestFile[]){{"main.obj", text}, {"other.cafe", "mod! OTHER { [S] }"}, {0}};
    cr_expect_eq(run_more(run, "in main.obj\n"), succeeds, "%.200s\n%s", text, run->diagnostics);
    const char *output = succeeds ? run->transcript : run->diagnostics;
    cr_expect(strstr(output, part), "%.200s\ngave:\n%.400s\nnot: %s", text, output, part);
    run_free(run);
}

static void gives(const char *text, const char *part)
{
    check(text, true, part);
}

static void refuses(const char *text, const char *part)
{
    check(text, false, part);
}

Test(obj3, what_needs_lisp_is_refused_by_name)
{
    refuses("ev (print 1)", "main.obj:1:1: error: 'ev' needs Lisp");
    refuses("obj A is bsort S (a b c d) . endo", "1:10: error: 'bsort' needs Lisp");
    refuses("obj A is [label] bq a = (b) . endo", "'bq' needs Lisp");
    refuses("obj A is sort S . op f : S -> S [poly (f)] . endo", "'poly' needs Lisp");
    refuses("do save x .", "'save' works on OBJ3's own state");
}

Test(obj3, habits_from_cafeobj_are_named)
{
    refuses("-- a remark", "'--' starts no comment in OBJ3: write '---'");
    refuses("obj A is ** a remark\nendo", "write '***'");
    refuses("obj A is sorts S < T . endo", "'<' belongs in a 'subsort' declaration");
    refuses("obj A is sort S . op f : S -> S [prec: 1] . endo", "OBJ3 writes it without the colon");
    refuses("obj A is sort S . op _+_ : S S -> S [id:zero] . endo", "put a space after the colon");
    refuses("in other.cafe\nobj A is pr OTHER . endo", "2:13: error: OTHER is in another language");
}

Test(obj3, a_broken_declaration_is_refused_at_its_place)
{
    refuses("obj A is sort S .", "A has no 'endo'");
    refuses("th A is sort S . a endth", "1:18: error: expected a declaration or 'endth', but found 'a'");
    refuses("obj A is sort S. endo", "1:15: error: a final period needs a space before it");
    refuses("obj A is pr NAT. endo", "1:13: error: a final period needs a space before it");
    refuses("obj A is sort S\nop a : -> S . endo", "1:16: error: this 'sort' is left open");
    refuses("obj A is sort S . subsort S . endo", "expected '<'");
    refuses("obj A is sort S . op f : S -> S [gather (E E)] . endo", "one letter for each of the 1 arguments");
    refuses("obj A is sort S . op -_ : S -> S [gather (x)] . endo", "expected 'e', 'E', '&' or ')'");
    refuses("obj A is sort S . op _+_ : S S -> S [id: ] . endo", "expected the identity");
    refuses("obj A is [label] sort S . endo", "expected an equation after its labels");
    refuses("obj A is vars-of NAT . endo", "A does not import NAT");
    refuses("obj E is endo obj A is dfn S is E . endo", "E has no principal sort to call 'S'");
    refuses("***( never closed", "1:1: error: this comment starts with a parenthesis that is never closed");
}

Test(obj3, a_broken_command_is_refused)
{
    refuses("frobnicate .", "'frobnicate' is not a command");
    refuses("view V to NAT is endv", "expected 'from'");
    refuses("test red in NAT : expect: 1 .", "expected a term");
    refuses("select NAT . call-that x .", "there is no term before this");
    refuses("do something .", "expected 'clear memo' or 'gc'");
}

Test(obj3, an_argument_that_fits_no_parameter_is_refused)
{
    refuses(BOX "select BOX[Absent] .", "there is no module, view, sort or operator 'Absent'");
    refuses(BOX "select BOX[sort Absent] .", "there is no sort 'Absent'");
    refuses(STEP "select HOP[op absent] .", "there is no operator 'absent'");
    refuses(STEP "select HOP[op ] .", "expected an operator");
    refuses(STEP "select HOP[(_+_).NAT] .", "NAT has no operator '_+_' that could stand for one of STEP");
    refuses(STEP "select HOP[QID] .", "name one with 'op step to ...'");
    refuses(STEP "obj E is endo select HOP[E] .", "name one with 'sort Place to ...'");
    refuses(STEP "view V from TRIV to NAT is endv select HOP[V] .", "this parameter needs one from STEP");
    refuses(STEP "view V from STEP to NAT is op step to . endv", "expected an operator");
    refuses(STEP "view V from STEP to NAT is eq a = b . endv", "expected 'sort', 'op', 'var' or 'endv'");
    refuses("select NAT * (var A to B) .", "expected 'sort' or 'op'");
}

Test(obj3, a_step_that_names_nothing_is_refused)
{
    refuses(PAIR "apply .1 at term .", "use 'start' first");
    refuses(PAIR "open . start a . close apply .1 at term .", "use 'start' first");
    refuses(PAIR "start a . select NAT . apply red at term .", "use 'start' first");
    refuses(PAIR "start a . apply twice at term .", "an equation such as '.1'");
    refuses(PAIR "start a . apply .2 at term .", "PAIR has no equation '2'");
    refuses(PAIR "start a . apply NAT.1 at term .", "PAIR does not import NAT");
    refuses(PAIR "start a . apply .twice with Y = a at term .", "this equation has no variable 'Y'");
    refuses(PAIR "start a . apply .1 on term .", "expected 'at' or 'within'");
    refuses(PAIR "start a . apply .1 at it .", "expected 'term', or a part of it");
    refuses(PAIR "start a + b . apply .1 at (1 1) .", "2:27: error: the term has no such part");
    refuses(PAIR "start a + b . apply .1 at [2 .. 3] .", "the term has no such part");
    refuses(PAIR "start a + b . apply .1 at [2 .. 1] .", "the term has no such part");
    refuses(PAIR "start a + b . apply .1 at {1} .", "braces pick the elements of an assoc comm operator");
    refuses(PAIR "red a . apply -.1 at term . call-that x .", "there is no term before this");
}

Test(obj3, files_read_alike_however_they_were_saved)
{
    gives("\xef\xbb\xbf*** caf\xe9\r\nobj A is\r\n\tsort S .\r\n\top \xce\xb1 : -> S . ***(\r\n)\r\nendo\r\nred "
          "\xce\xb1 .",
          "result S: \xce\xb1\n");
    gives("*** old line ends\rred in NAT : 1 + 1 .\r", "result NzNat: 2\n");
}

/* `middle` is repeated. */
static void gives_when_long(const char *start, const char *middle, const char *end, const char *part)
{
    char *text;
    FILE *stream = open_memstream(&text, &(size_t){0});
    fputs(start, stream);
    for (int i = 0; i < 50000; i++)
        fputs(middle, stream);
    fputs(end, stream);
    fclose(stream);
    gives(text, part);
    free(text);
}

Test(obj3, long_chains_are_read)
{
    gives_when_long("red in INT : 0", " - 1", " .", "result NzInt: -50000\n");
    gives_when_long("red in NAT : 0", " + 2 * 3", " .", "result NzNat: 300000\n");
    gives_when_long("red in INT : 1 quo", " p", " 50001 .", "result NzNat: 1\n");
    gives_when_long(PAIR "start a", " + a", " + b . apply print at [50001 .. 50002] .", "term S: a + b\n");
}
