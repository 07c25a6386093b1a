#include "tests/prompt/pseudo_terminal.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define CONTROL_C "\003"
#define CONTROL_D "\004"
#define CONTROL_U "\025"
#define UP "\033[A"
#define ENDLESS "../limits/endless.cafe"

TestSuite(prompt, .init = terminal_set_up, .fini = terminal_clean_up);
TestSuite(terminal, .init = terminal_set_up, .fini = terminal_clean_up);

/* Types a line, and waits for what it should give and for the next prompt. */
static void exchange(const char *line, const char *answer, const char *prompt)
{
    type(line);
    type("\r");
    await(answer);
    await_prompt(prompt);
}

static void start_empty(void)
{
    START(NULL);
    await_prompt("tram> ");
}

/* Types keys that end with a tab, and then takes the line back. */
static void expect_completion(const char *keys, const char *shown, const char *prompt)
{
    type(keys);
    await(shown);
    type(CONTROL_U);
    exchange("", "\n", prompt);
}

Test(prompt, modules_outlive_an_error_and_an_interrupted_reduction)
{
    start_empty();
    exchange("mod! LOOPING {", "\n", "... ");
    exchange("pr(NAT) ops forever triple : Nat -> Nat", "\n", "... ");
    exchange("eq forever(N:Nat) = forever(N + 1) . eq triple(N:Nat) = 3 * N .", "\n", "... ");
    exchange("}", "\n", "tram> ");
    exchange("sel\tLOO\t.", "select LOOPING .", "LOOPING> ");
    exchange("red tripel(1) .", "no operator or variable 'tripel': did you mean 'triple'?", "LOOPING> ");

    type("red fore\t(0) .\r");
    await("-- reduce in LOOPING : (forever(0)):Nat");
    await("rewrites/s");
    type(CONTROL_C);
    await("this command was cancelled");
    await_prompt("LOOPING> ");

    exchange("red tri\t(14) .", "(42):NzNat", "LOOPING> ");
    type("quit\r");
    cr_expect_eq(await_end(), 0);
}

Test(prompt, an_open_passage_outlives_a_wrong_declaration)
{
    start_empty();
    exchange("open NAT .", "\n", "%NAT> ");
    exchange("op n : -> Nat . eq n = 7 .", "\n", "%NAT> ");
    exchange("eq n = true .", "the right side is Bool", "%NAT> ");
    exchange("red n * n .", "(49):NzNat", "%NAT> ");
    exchange("close", "\n", "tram> ");
    type(CONTROL_D);
    cr_expect_eq(await_end(), 0);
}

Test(prompt, a_goal_takes_several_lines_and_its_proof_outlives_a_wrong_tactic)
{
    start_empty();
    exchange("select NAT .", "\n", "NAT> ");
    exchange(":goal { eq 1 + 1 = 2 .", "\n", "... ");
    exchange("eq 2 * 2 = 4 . }", "a new proof in NAT", "NAT> ");
    exchange(":apply (dr)", "has no tactic 'dr'", "NAT> ");
    exchange(":apply (rd)", "All goals are successfully discharged", "NAT> ");
    type(CONTROL_D);
    cr_expect_eq(await_end(), 0);
}

Test(prompt, a_block_of_requests_goes_on_until_its_close)
{
    start_empty();
    exchange("mod M { [S] op a : -> S {constr} pred ok : S eq ok(a) = true . }", "\n", "tram> ");
    exchange("ipsgopen M .", "\n", "... ");
    exchange("generate ok(X:S)", "\n", "... ");
    exchange("induction on X:S .", "\n", "... ");
    exchange("", "\n", "... ");
    exchange("close", "All goals are successfully discharged", "tram> ");
}

Test(prompt, a_module_that_fails_leaves_the_earlier_one)
{
    start_empty();
    exchange("mod M { [S] op a : -> S }", "\n", "tram> ");
    exchange("mod M { [S] opp b : -> S", "\n", "... ");
    exchange("op c : -> S", "\n", "... ");
    exchange("}", "did you mean 'op'", "tram> ");
    exchange("red in M : a .", "\n(a):S", "tram> ");
}

Test(prompt, a_closing_brace_shows_a_missing_period_at_once)
{
    start_empty();
    exchange("mod M { [S] ops a b : -> S eq a = b", "\n", "... ");
    exchange("}", "it needs a final ' .' here", "tram> ");
}

Test(prompt, a_term_goes_on_until_its_period_or_an_empty_line)
{
    start_empty();
    exchange("red in NAT : 1 +", "\n", "... ");
    exchange("\t2 .", "(3):NzNat", "tram> ");
    exchange("red in NAT : 1 + 2", "\n", "... ");
    exchange("", "it needs a final ' .' here", "tram> ");
    exchange("red in NAT : 1 + 2.", "its final period needs a space before it", "tram> ");
}

Test(prompt, control_c_drops_what_is_being_typed)
{
    start_empty();
    exchange("mod M {", "\n", "... ");
    type(CONTROL_C);
    await_prompt("tram> ");
    exchange("red in NAT : 2 * 4 .", "(8):NzNat", "tram> ");
}

Test(prompt, history_holds_whole_commands_and_outlives_the_prompt)
{
    start_empty();
    exchange("red in NAT : 6", "\n", "... ");
    exchange("* 9 .", "(54):NzNat", "tram> ");
    exchange(UP, "(54):NzNat", "tram> ");
    type(CONTROL_D);
    cr_assert_eq(await_end(), 0);

    start_empty();
    exchange(UP, "(54):NzNat", "tram> ");
}

Test(prompt, completion_suits_the_place_in_the_command)
{
    START("-i", ENDLESS, NULL);
    await_prompt("ENDLESS> ");
    expect_completion("red s\t", "square", "ENDLESS> ");
    expect_completion("red X:Ch\t", "X:Chain ", "ENDLESS> ");
    expect_completion("red in STRING : substri\t", "STRING : substring", "ENDLESS> ");
    expect_completion("red end . show modu\t", "show modules", "ENDLESS> ");
    expect_completion("set t\tw\t", "set trace whole", "ENDLESS> ");
    expect_completion("help exe\t", "help execute", "ENDLESS> ");
    expect_completion("in ../lim\tendl\t", "limits/endless.cafe", "ENDLESS> ");
    expect_completion("red zzz\t", "\a", "ENDLESS> ");

    exchange("mod M { pr(ENDL\t) op walkabout : -> Chain", "pr(ENDLESS )", "... ");
    exchange("eq walk\t= lin\t(end) . }", "eq walkabout = link (end)", "ENDLESS> ");
}

Test(prompt, pasted_tabs_and_lines_are_text)
{
    start_empty();
    exchange("\033[200~mod M { [S] op\tsé\t: -> S }\r\nred in M : sé\t.\r\033[201~", "\n(sé):S", "tram> ");
}

Test(prompt, help_lists_the_commands_and_explains_each)
{
    start_empty();
    exchange("help", "say why the result goes no further", "tram> ");
    exchange("help red", "6 * 7", "tram> ");
    exchange("help me", "There is no help on 'me'", "tram> ");
    type("exit\r");
    cr_expect_eq(await_end(), 0);
}

Test(prompt, it_comes_even_after_an_error_in_a_file)
{
    START("-i", ENDLESS, "absent.cafe", NULL);
    await("cannot read 'absent.cafe'");
    await_prompt("ENDLESS> ");
    exchange("red double(end) .", "(pair(end,end)):Chain", "ENDLESS> ");
}

Test(prompt, a_limit_ends_only_the_command)
{
    START("--max-memory", "64M", "-i", ENDLESS, NULL);
    await_prompt("ENDLESS> ");
    exchange("red grow(end) .", "out of memory", "ENDLESS> ");
    exchange("red double(end) .", "(pair(end,end)):Chain", "ENDLESS> ");
}

Test(prompt, it_speaks_the_language_of_the_last_file)
{
    START("-i", "greeting.obj", NULL);
    await_prompt("GREETING> ");
    exchange("obj REPLY is pr GREE\t.", "pr GREETING .", "... ");
    exchange("op reply : -> Word . eq reply = hello .", "\n", "... ");
    exchange("endo", "\n", "REPLY> ");
    exchange("red reply .", "result Word: hello", "REPLY> ");
}

Test(prompt, other_signals_end_it)
{
    start_empty();
    send_signal(SIGTERM);
    cr_expect_eq(await_end(), 128 + SIGTERM);
}

Test(prompt, options_of_batch_runs_are_refused)
{
    START("--stats", NULL);
    await("the prompt cannot be used with --stats");
    cr_expect_eq(await_end(), 2);
}

Test(terminal, messages_and_asides_are_coloured)
{
    START(ENDLESS, "absent.cafe", NULL);
    await("\033[2m-- reduce");
    await("\033[1;31merror:");
    cr_expect_eq(await_end(), 1);
}

static void expect_no_colour(const char *option)
{
    START(option, ENDLESS, "absent.cafe", NULL);
    cr_expect_null(strchr(await("cannot read"), '\033'));
    cr_expect_eq(await_end(), 1);
}

Test(terminal, colour_can_be_refused)
{
    expect_no_colour("--color=never");
    setenv("NO_COLOR", "1", 1);
    expect_no_colour("--color=auto");
    unsetenv("NO_COLOR");
    setenv("TERM", "dumb", 1);
    expect_no_colour("--color=auto");
}

Test(terminal, the_progress_line_is_wiped_before_anything_else_is_written)
{
    START("--color=never", ENDLESS, "../reports/spin.cafe", NULL);
    await(" s, 1/2 passages");
    await("1/1 ranks busy");
    send_signal(SIGINT);
    await("\r\033[K../reports/spin.cafe:5:3: error:");
    cr_expect_eq(await_end(), 128 + SIGINT);
}
