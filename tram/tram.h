/* libtram: a term-rewriting engine for CafeOBJ, OBJ3, Maude, REC and HOCL. docs/embedding.md is the reference.
 *
 * Engines are independent. Each may be used by one thread at a time, and none ever prints or exits.
 *
 * A call that fails returns NULL or false, after it has told the host why and set the engine's status. A call that is
 * given NULL for a module, a term or solutions fails too, without a report, so a chain of calls needs only one check.
 *
 * Modules, terms and solutions are handles. Each that a call returns is the host's, wherever it stores it, until
 * tram_release or tram_free. No call takes over a handle that it is given. Text is UTF-8.
 *
 * A later release may add calls, values to an enumeration, and fields at the end of any struct but TramBudget. */
#pragma once
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct Tram Tram;
typedef struct TramModule TramModule;
typedef struct TramTerm TramTerm;
typedef struct TramSolutions TramSolutions;

/* Engines */

/* How a call ended. Whatever it was, the engine can be used again. */
typedef enum {
    TRAM_OK,
    TRAM_FAILED, /* the input was wrong */
    TRAM_OUT_OF_REWRITES,
    TRAM_OUT_OF_TIME,
    TRAM_OUT_OF_MEMORY,
    TRAM_CANCELLED
} TramStatus;

/* What each call may spend, or each command of a text. 0 is no limit. */
typedef struct {
    uint64_t rewrites;
    double seconds;
} TramBudget;

enum { TRAM_MEMORY_LEAST = 32 << 20 };

/* A string in a term may hold a NUL, which would end a C string. So tram_print and the events write these two bytes
 * for it, as Java's modified UTF-8 does, and in any literal that the engine reads they mean a NUL. */
#define TRAM_NUL "\xc0\x80"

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
    /* Some times a second, while there is work: the engine's rewrites as `count`, and the process's peak `memory`.
     * During a search, also its `states`, `transitions` and `depth` so far. */
    TRAM_EVENT_PULSE = 128,
    /* Just before the result of a reduction that searched: the `states`, `transitions` and `depth` of its last search.
     */
    TRAM_EVENT_SEARCH = 256,
    /* As for an equation, for each transition that a reduction's searches could take. `count` is 0 if none did. */
    TRAM_EVENT_TRANSITION_COST = 512,
    /* A step of a counterexample, as for a transition. `count` is 1 in the cycle, and 0 on the path to it. */
    TRAM_EVENT_COUNTEREXAMPLE = 1024,
    /* A run of processes has ended, and used the partition of tuples `subject`: its structure as `sort`, its actions as
     * `count`, and its `tuples`, `lookups`, `touched` and `moves`. */
    TRAM_EVENT_PARTITION = 2048,
    /* In such a run, the process numbered `state` worked on the rank `origin` for `seconds` from `start`. If there is a
     * `subject`, it waited in that action instead. */
    TRAM_EVENT_PROCESS = 4096
} TramEventKind;

/* Valid only during the call that delivers it. */
typedef struct {
    TramEventKind kind;
    const char *file; /* of the transition, equation or operator, else of the command; NULL for a passage or a pulse */
    unsigned line, column;
    const char *module, *subject, *term, *sort;
    uint64_t count;
    double seconds;
    size_t search; /* tells the searches of one reduction apart, if states are asked for */
    size_t state, origin;
    size_t memory; /* in bytes */
    size_t states, transitions, depth;
    uint64_t tuples;           /* the most that one rank held at once */
    uint64_t lookups, touched; /* the actions that had a template, and the tuples that were compared with those */
    uint64_t moves;            /* of a part of the partition to another rank */
    double start;              /* in seconds of CLOCK_MONOTONIC, on that rank's host */
} TramEvent;

/* What a host gives an engine. Zero is a good value for every field. None of these callbacks may use the engine. */
typedef struct {
    void *context; /* the first argument of every callback */

    /* Takes a part of the transcript of tram_run_file or tram_run_text. */
    void (*write)(void *context, const char *text, size_t length);
    /* Called before work that may take long, so that finished answers can be shown. */
    void (*flush)(void *context);
    void (*diagnose)(void *context, const TramDiagnostic *diagnostic);
    /* Returns the file's bytes in a buffer from malloc, which the engine frees, or NULL with errno set.
     * The engine reads no specification in any other way. NULL means tram_read_file. */
    char *(*read)(void *context, const char *path, size_t *length);

    bool interpret;      /* never build native code */
    size_t memory_limit; /* in bytes, and at least TRAM_MEMORY_LEAST; 0 asks for tram_default_memory_limit(1) */
    TramBudget budget;
    /* While this is not 0, whatever the engine is asked to run is cancelled. */
    const volatile sig_atomic_t *stop;

    /* Of text whose name has no known suffix: "cafeobj", which NULL means too, "obj3", "maude", "rec" or "hocl". */
    const char *language;

    bool quiet;      /* leave out of the transcript each input, its statistics, and the comments that echo */
    unsigned events; /* the kinds to observe */
    void (*observe)(void *context, const TramEvent *event);

    /* Called as work begins, and every few thousand steps of it. Returns whether to cancel it. */
    bool (*poll)(void *context);

    bool trace; /* begin as after `set trace on` */

    /* Writes a file for `:save-proof`. Returns NULL, or why it did not. The engine writes none in any other way, so
     * with NULL here that command fails. The path is as the text gave it, and a host should trust it no more. */
    const char *(*save)(void *context, const char *path, const char *bytes, size_t length);

    uint32_t random_seed; /* of Maude's `random` */
} TramHost;

/* Of the library that is running, such as "0.1.0". */
const char *tram_version(void);
bool tram_reads_language(const char *name);
/* What one of `sharers` engines on this machine may use. */
size_t tram_default_memory_limit(unsigned sharers);
/* Reads a file from disk, as TramHost.read does. It ignores `context`. */
char *tram_read_file(void *context, const char *path, size_t *length);

/* tram_new, for a host that was built when a TramHost had `size` bytes. A binding for another language calls this. */
Tram *tram_new_sized(const TramHost *host, size_t size);

/* Copies `host`, which may be NULL, but not what it points to. Returns NULL if there is no memory for an engine. */
static inline Tram *tram_new(const TramHost *host)
{
    return tram_new_sized(host, sizeof *host);
}

/* Releases all of the engine's handles too. Not from a callback. */
void tram_free(Tram *tram);
/* Takes a module, a term, solutions or NULL. Whatever was made from the handle stays valid. */
void tram_release(void *held);

void tram_set_budget(Tram *tram, TramBudget budget);
/* Changes the kinds that the host observes. Not from a callback. */
void tram_set_events(Tram *tram, unsigned events);
/* Ends the call under way, if there is one. Any thread or signal handler may call it. */
void tram_cancel(Tram *tram);
/* Of the latest call that did any work. */
TramStatus tram_status(const Tram *tram);
/* Since the engine was made. */
uint64_t tram_rewrites(const Tram *tram);
/* Runs `body` on the engine's own stack, where a call costs no change of stacks: for many small calls. */
bool tram_within(Tram *tram, void (*body)(void *context), void *context);

/* Modules */

/* Each runs commands until the first error, and returns whether there was none. Modules outlive the call.
 * `name`, which may be NULL, stands for the text's path: in diagnostics, for its language, and to find its imports. */
bool tram_run_file(Tram *tram, const char *path);
bool tram_run_text(Tram *tram, const char *name, const char *text, size_t length);

/* By a name or an expression, such as "NAT + QID", or with NULL the selected module. It never changes afterwards. */
TramModule *tram_module(Tram *tram, const char *expression);
/* A scratch passage: the module with more declarations, written as in its body. The module stays as it was. */
TramModule *tram_open(const TramModule *module, const char *declarations);
/* Another handle to the same module. */
TramModule *tram_keep_module(const TramModule *module);
/* Valid while the handle is. */
const char *tram_module_name(const TramModule *module);

typedef struct {
    const char *name, *module; /* the one that declares it */
    const char *const *supersorts;
    size_t supersort_count;
} TramSort;

enum { TRAM_ASSOC = 1, TRAM_COMM = 2, TRAM_IDEM = 4, TRAM_IDENTITY = 8, TRAM_CONSTRUCTOR = 16, TRAM_MEMO = 32 };

/* One declaration of an operator. */
typedef struct {
    const char *name, *module;
    const char *const *arguments; /* their sorts */
    size_t arity;
    const char *result;
    unsigned attributes;
} TramOperator;

/* All that the module sees, from index 0 until the result is NULL. Each is valid while the handle is. */
const TramSort *tram_sort_at(TramModule *module, size_t index);
const TramOperator *tram_operator_at(TramModule *module, size_t index);

/* Terms. A term never changes. It can be used in its own module, and in any that imports or opens that. */

TramTerm *tram_parse(const TramModule *module, const char *text);
/* `name` is as declared: "_+_". `sort`, which may be NULL, chooses among operators that differ only in their result.
 * An assoc operator takes any number of arguments from two up. */
TramTerm *tram_apply(const TramModule *module, const char *name, const char *sort, size_t count,
                     TramTerm *const *arguments);
TramTerm *tram_variable(const TramModule *module, const char *name, const char *sort);
/* The module must import the sort of the value. For a larger integer, use tram_parse and tram_print. */
TramTerm *tram_integer(const TramModule *module, int64_t value);
TramTerm *tram_float(const TramModule *module, double value);
TramTerm *tram_string(const TramModule *module, const char *bytes, size_t length);
/* Another handle to the same term. */
TramTerm *tram_keep(const TramTerm *term);

typedef enum {
    TRAM_NO_TERM, /* NULL */
    TRAM_APPLICATION,
    TRAM_VARIABLE,
    TRAM_INTEGER,
    TRAM_FLOAT,
    TRAM_STRING,
    TRAM_LITERAL /* any other, such as a fraction, a character or a quoted identifier: print it */
} TramKind;

/* The strings that these return are valid while the handle is. */
TramKind tram_kind(const TramTerm *term);
/* Of the operator on top, or of the variable. NULL for any other kind. */
const char *tram_name(const TramTerm *term);
/* The least. Maude's memberships count only for a whole result of tram_reduce or tram_execute. */
const char *tram_sort(const TramTerm *term);
/* An application of an assoc operator has two arguments, and is grouped to the right once it has been reduced. */
size_t tram_arity(const TramTerm *term);
/* From index 0 until the result is NULL. */
TramTerm *tram_argument(const TramTerm *term, size_t index);
/* Each gives false or NULL, without a report, unless the term is such a value and fits. `length` may be NULL. */
bool tram_to_integer(const TramTerm *term, int64_t *value);
bool tram_to_float(const TramTerm *term, double *value);
const char *tram_to_string(const TramTerm *term, size_t *length);

/* In the syntax of the term's module, from malloc. The host frees it. */
char *tram_print(const TramTerm *term);
/* Sets `order` to -1, 0 or 1, by a total order in which terms that are equal modulo the attributes tie.
 * Nothing is reduced, but the numerals of a sum or a product count as one. The order may differ between modules and
 * between releases. */
bool tram_compare(const TramModule *module, const TramTerm *left, const TramTerm *right, int *order);
/* Whether they are the same term modulo the attributes, even if neither's module imports the other's. */
bool tram_equal(const TramTerm *left, const TramTerm *right, bool *equal);
/* Terms that tram_equal finds equal have the same hash. It may differ between releases. */
bool tram_hash(const TramTerm *term, uint64_t *hash);

/* Rewriting */

/* The normal form by the equations, as from `red`. A variable stands for itself. */
TramTerm *tram_reduce(const TramModule *module, const TramTerm *term);
/* By the transitions too, as from `exec`. */
TramTerm *tram_execute(const TramModule *module, const TramTerm *term);

/* The ways in which the pattern matches the whole subject, modulo the attributes. Neither is reduced. */
TramSolutions *tram_match(const TramModule *module, const TramTerm *pattern, const TramTerm *subject);

typedef enum {
    TRAM_ALL_STATES,   /* =>* */
    TRAM_LATER_STATES, /* =>+ */
    TRAM_FINAL_STATES  /* =>! */
} TramReach;

/* The states within `depth` transitions of `start`, nearest first, that match the pattern so that the condition
 * reduces to true. For no bound give SIZE_MAX, and for no condition the term `true`. A host that observes states,
 * transitions or solutions is told of them as tram_next finds them, which is ahead of the solution at hand. It may be
 * told of some twice. */
TramSolutions *tram_search(const TramModule *module, const TramTerm *start, TramReach reach, size_t depth,
                           const TramTerm *pattern, const TramTerm *condition);

/* Moves to the first solution, or to the next. After false, the status is TRAM_OK if there are no more;
 * otherwise the call may be made again, with a larger budget. */
bool tram_next(TramSolutions *solutions);
/* The pattern's variables, and their values in the solution at hand, from index 0 until the result is NULL. */
TramTerm *tram_solution_variable(const TramSolutions *solutions, size_t index);
TramTerm *tram_solution_value(const TramSolutions *solutions, size_t index);
/* The state that was reached, or the subject of a match. */
TramTerm *tram_solution_state(const TramSolutions *solutions);

/* Operators that the host computes */

/* Called with reduced arguments, where no equation applies. Returns a term, which the engine reduces and releases,
 * or NULL to leave the application as it is. The module and the arguments are only lent: see tram_keep.
 * It may make terms and look at them, but only another engine can load or rewrite for it. It must return, and its
 * result must depend on its arguments alone, for the engine may share or repeat a call. */
typedef TramTerm *TramFunction(void *context, const TramModule *module, size_t count, TramTerm *const *arguments);

/* Has `function` compute the operators of that name in that module. Call it before the module is loaded. */
bool tram_define(Tram *tram, const char *module, const char *name, TramFunction *function, void *context);
/* From a TramFunction: makes the reduction fail with this error, once the function has returned. Returns NULL. */
TramTerm *tram_fail(const TramModule *module, const char *message);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
