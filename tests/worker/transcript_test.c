#include "worker/transcript.h"

#include <criterion/criterion.h>
#include <stdio.h>

static char shown[256];

static void show_text(void *context, const char *text, size_t length)
{
    (void)context;
    snprintf(shown + strlen(shown), sizeof shown - strlen(shown), "%.*s", (int)length, text);
}

static void show_diagnostic(void *context, const TramDiagnostic *diagnostic)
{
    (void)context;
    snprintf(shown + strlen(shown), sizeof shown - strlen(shown), "[%d %s:%u:%u %s|%.*s]", diagnostic->severity,
             diagnostic->file ? diagnostic->file : "none", diagnostic->line, diagnostic->column, diagnostic->message,
             diagnostic->source_line ? (int)diagnostic->source_line_length : 4,
             diagnostic->source_line ? diagnostic->source_line : "none");
}

static const TramHost host = {.write = show_text, .diagnose = show_diagnostic};
static Transcript transcript = {.host = &host};

static void tear_down(void)
{
    transcript_free(&transcript);
}

TestSuite(transcript, .fini = tear_down);

static void add(uint32_t section, MessageKind kind, const char *text)
{
    transcript_add(&transcript, packet_new((Message){.kind = kind, .position.section = section}, text, strlen(text)));
}

Test(transcript, a_section_is_held_until_those_before_it_are_done)
{
    add(2, MESSAGE_TEXT, "c");
    add(1, MESSAGE_TEXT, "b");
    add(1, MESSAGE_DONE, "");
    add(0, MESSAGE_TEXT, "a");
    cr_expect_str_eq(shown, "a");

    add(0, MESSAGE_DONE, "");
    cr_expect_str_eq(shown, "abc");
    cr_expect_eq(transcript.head, 2);
}

Test(transcript, the_first_failure_in_source_order_is_the_last_thing_shown)
{
    add(2, MESSAGE_TEXT, "later");
    add(2, MESSAGE_FAILED, "");
    add(1, MESSAGE_TEXT, "earlier");
    add(1, MESSAGE_FAILED, "");
    cr_expect_not(transcript.failed, "section 0 may yet fail");

    add(0, MESSAGE_DONE, "");
    cr_expect(transcript.failed);
    cr_expect_str_eq(shown, "earlier");
}

Test(transcript, a_diagnostic_keeps_its_place)
{
    TramDiagnostic placed = {TRAM_WARNING, "a.cafe", 3, 7, "odd", "red x . -- more", 7, TRAM_OK};
    TramDiagnostic nowhere = {.severity = TRAM_ERROR, .message = "bad"};

    transcript_add(&transcript, diagnostic_packet(0, &placed));
    transcript_add(&transcript, diagnostic_packet(0, &nowhere));

    cr_expect_str_eq(shown, "[1 a.cafe:3:7 odd|red x .][0 none:0:0 bad|none]");
}

Test(transcript, a_section_that_is_run_again_shows_only_what_is_new)
{
    TramDiagnostic warning = {.severity = TRAM_WARNING, .message = "odd"};
    add(0, MESSAGE_TEXT, "one\n(10.5 sec)\n");
    transcript_add(&transcript, diagnostic_packet(0, &warning));
    add(0, MESSAGE_TEXT, "tw");
    add(1, MESSAGE_TEXT, "held");

    transcript_redo(&transcript, 0);
    transcript_redo(&transcript, 1);
    add(0, MESSAGE_TEXT, "one\n(9.5");
    add(0, MESSAGE_TEXT, " sec)\n");
    transcript_add(&transcript, diagnostic_packet(0, &warning));
    add(0, MESSAGE_TEXT, "two\n");
    add(0, MESSAGE_DONE, "");
    add(1, MESSAGE_TEXT, "three");

    cr_expect_str_eq(shown, "one\n(10.5 sec)\n[1 none:0:0 odd|none]two\nthree");
}

Test(transcript, a_line_that_is_shorter_the_second_time_still_ends)
{
    add(0, MESSAGE_TEXT, "(10.5 sec)");
    transcript_redo(&transcript, 0);
    add(0, MESSAGE_TEXT, "(9.5 sec)\nnext");

    cr_expect_str_eq(shown, "(10.5 sec)\nnext");
}
