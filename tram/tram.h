/* tram: a term-rewriting engine for CafeOBJ specifications.
 *
 * An engine reads text, runs its commands, and hands the transcript and any
 * diagnostics to its host. It never prints and never exits. */
#pragma once
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Tram Tram;

/* How a call ended. Whatever it was, the engine can be used again. */
typedef enum {
    TRAM_OK,
    TRAM_FAILED, /* the input was wrong */
    TRAM_OUT_OF_REWRITES,
    TRAM_OUT_OF_TIME,
    TRAM_OUT_OF_MEMORY,
    TRAM_CANCELLED
} TramStatus;

/* What each command may spend. 0 is no limit. */
typedef struct {
    uint64_t rewrites;
    double seconds;
} TramBudget;

enum { TRAM_MEMORY_LEAST = 32 << 20 };

typedef enum { TRAM_ERROR, TRAM_WARNING, TRAM_NOTE } TramSeverity;

/* Valid only during the call that delivers it. `line` is 0, and `source_line` NULL, when there is no place. */
typedef struct {
    TramSeverity severity;
    const char *file;
    unsigned line, column; /* from 1; a column counts characters */
    const char *message;
    const char *source_line; /* not terminated */
    size_t source_line_length;
    TramStatus status; /* what an error makes of the call; TRAM_OK for the rest */
} TramDiagnostic;

/* Each kind is a bit, so that a host can ask for several. After it are the fields that it sets. */
typedef enum {
    /* A reduction has ended: `module`, the input as `subject`, `term` and `sort`, rewrites as `count`, `seconds`. */
    TRAM_EVENT_RESULT = 1,
    /* A search has reached a new state, or found that one is a solution: `search`, `state`, `term` and `sort`. */
    TRAM_EVENT_STATE = 2,
    TRAM_EVENT_SOLUTION = 4,
    /* A search has gone from `origin` to `state`: also `search`, and the label, if there is one, as `subject`. */
    TRAM_EVENT_TRANSITION = 8,
    /* What a reduction spent on `subject`: `count` rewrites or calls, and `seconds`. To ask for these slows it. */
    TRAM_EVENT_EQUATION_COST = 16,
    TRAM_EVENT_OPERATOR_COST = 32,
    /* A passage has been closed. */
    TRAM_EVENT_PASSAGE = 64,
    /* Some times a second, while there is work: the engine's rewrites as `count`, and the process's peak `memory`. */
    TRAM_EVENT_PULSE = 128
} TramEventKind;

/* Valid only during the call that delivers it. */
typedef struct {
    TramEventKind kind;
    const char *file; /* of the transition, equation or operator, else of the command; NULL for the last two kinds */
    unsigned line, column;
    const char *module, *subject, *term, *sort;
    uint64_t count;
    double seconds;
    size_t search; /* tells the searches of one reduction apart, if states are asked for */
    size_t state, origin;
    size_t memory; /* in bytes */
} TramEvent;

typedef struct {
    void *context; /* the first argument of every callback */

    /* Takes a part of the transcript. */
    void (*write)(void *context, const char *text, size_t length);
    /* Called before work that may take long, so that finished answers can be shown. May be NULL. */
    void (*flush)(void *context);
    void (*diagnose)(void *context, const TramDiagnostic *diagnostic);
    /* Returns the file's bytes in a buffer from malloc, which the engine frees, or NULL with errno set. */
    char *(*read)(void *context, const char *path, size_t *length);

    bool interpret;      /* never build native code */
    size_t memory_limit; /* in bytes; 0 asks for tram_default_memory_limit(1) */
    TramBudget budget;
    /* While this is not 0, whatever the engine is asked to run is cancelled. May be NULL. */
    const volatile sig_atomic_t *stop;

    /* Of text whose name has no known suffix: "cafeobj", which NULL means too, "obj3" or "rec". */
    const char *language;

    bool quiet;      /* leave out of the transcript each input, its statistics, and the comments that echo */
    unsigned events; /* the kinds to observe */
    void (*observe)(void *context, const TramEvent *event);
} TramHost;

bool tram_reads_language(const char *name);

/* What one of `sharers` engines on this machine may use. */
size_t tram_default_memory_limit(unsigned sharers);

/* Returns NULL if there is no memory for an engine. */
Tram *tram_new(const TramHost *host);
void tram_free(Tram *tram);

void tram_set_budget(Tram *tram, TramBudget budget);
/* Ends the call under way, if there is one. Any thread or signal handler may call it. */
void tram_cancel(Tram *tram);
/* Of the latest call that did any work. */
TramStatus tram_status(const Tram *tram);

/* Each runs commands until the first error, and returns whether there was none. Modules outlive the call. */
bool tram_run_file(Tram *tram, const char *path);
bool tram_run_text(Tram *tram, const char *name, const char *text, size_t length);
