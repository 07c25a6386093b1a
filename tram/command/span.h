/* How an engine shares a text with others. span.c explains spans, and engine.h has the hooks that a worker sets. */
#pragma once
#include "tram/command/engine.h"
#include "tram/command/state.h"
#include "tram/syntax/draft.h"

typedef struct Spans {
    SpanHooks hooks;
    Reducer reducer;
    bool inside;     /* a span */
    bool has_proofs; /* a text with a `:goal` has been met */
    bool is_kept;    /* every engine runs the declarations of the current span */
    bool is_held;    /* the current span goes on, for any more of HOCL's elements */
    size_t section;  /* the number of the current one */
} Spans;

void spans_notice_source(Tram *tram, const Source *source);
void spans_notice_search(Tram *tram);
/* Whether a passage is open whose declarations this engine has no use for. */
bool spans_skip_passage(const Tram *tram);
/* Runs the command if this engine is in its audience, and begins or ends a span where one does. */
bool run_command_in_section(Tram *tram, const Command *command);

/* For a command that makes spans of its own work. It must stand outside any span. The first gives the span's number. */
size_t spans_begin(Tram *tram);
void spans_end(Tram *tram);
/* As the hooks of the same names, for an engine that may be alone. What is collected is empty if nothing came. */
void spans_hand_in(Tram *tram, Text outcome);
Text spans_collect(Tram *tram, size_t span);
void spans_notice_save(Tram *tram);
