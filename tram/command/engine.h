/* The engine from inside: what a worker needs in order to share reductions among ranks. */
#pragma once
#include "tram/machine/machine.h"
#include "tram/support/diagnostic.h"

/* Stands in for machine_reduce in each red, exec and bred, after machine_enter.
 * If it returns TERM_NONE, no result is printed. */
typedef struct {
    void *context;
    Term (*reduce)(void *context, Machine *machine, const Pattern *input);
} Reducer;

/* The `reduce` of an engine that is alone. */
Term reduce_here(void *context, Machine *machine, const Pattern *input);

/* What an engine does with a section of the text: a span (see span.c), or what lies between two spans. */
typedef enum {
    SECTION_RUN,    /* runs it */
    SECTION_FOLLOW, /* runs what it takes to call the reducer for each reduction */
    SECTION_SKIP    /* runs only what later sections depend on */
} SectionAction;

typedef struct {
    SectionAction action; /* in the current section */
    void *context;
    /* Called as each span begins and ends, with the transcript written up to there. If NULL there are no spans. */
    SectionAction (*next_section)(void *context);
    /* Called when a search has ended. */
    void (*searched)(void *context);
    /* Called at each `show path`, in any section. Returns whether this engine is to answer it. If so, the text and the
     * diagnostics from here to `end_path` are its answer. */
    bool (*begin_path)(void *context);
    void (*end_path)(void *context, bool succeeded);
    /* Gives the front rank the outcome of the current span, which this engine runs. */
    void (*hand_in)(void *context, const char *bytes, size_t length);
    /* On the front rank: waits for the outcome of that earlier section, and returns it in a buffer from malloc. NULL if
     * it will not come soon, as when its rank is lost. */
    char *(*collect)(void *context, size_t section, size_t *length);
    /* Called at each `:save-proof`, which may change a file that is read later. */
    void (*saving)(void *context);
} SpanHooks;

Machine *tram_machine(Tram *tram);
/* Of the command under way. */
Place tram_place(const Tram *tram);
void tram_set_reducer(Tram *tram, Reducer reducer);
void tram_set_span_hooks(Tram *tram, SpanHooks hooks);
/* Before any text is run. Long searches then save their progress there, unless it is NULL. It is not copied. */
void tram_set_checkpoint_folder(Tram *tram, const char *path);
/* Gives the command under way its whole budget, from now on. */
void meter_start(Tram *tram);
