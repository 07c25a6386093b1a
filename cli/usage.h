/* Reads a command line by a table, in which an option and its help are one entry. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { EXIT_USAGE = 2 };

/* Stores an option's argument in its field. Returns NULL, or what the argument should have been. */
typedef const char *OptionReader(void *field, const char *argument);

OptionReader option_flag;     /* bool */
OptionReader option_text;     /* const char * */
OptionReader option_count;    /* uint64_t, at least 1 */
OptionReader option_language; /* const char * */

/* Both go by the name alone, in either case. */
bool has_suffix(const char *path, const char *suffix);

typedef struct {
    const char *name;     /* with no dashes; a single letter is a short option */
    const char *argument; /* what the help calls it, or NULL for none; "[WORD]" may be left out */
    OptionReader *read;   /* NULL to accept the option and do nothing */
    size_t field;         /* an offset into the settings */
    const char *help;
} Option;

typedef struct {
    const char *command;           /* as typed: "tram bench" */
    const char *opening, *closing; /* the help, before and after the options */
    const Option *options;         /* ends with {0}; -h, --help and --alone are implied */
    /* The names that release 0.1.0 had, with spaces between, or NULL. What was short for one of them then still is,
     * so a new option needs nothing here. */
    const char *released;
} Usage;

typedef enum { USAGE_RUN, USAGE_HELP, USAGE_INVALID } UsageOutcome;

/* Fills `settings` and leaves the operands from arguments[*first_operand] on. It shows the help if that is asked for,
 * and says on standard error what makes a command line invalid, except in a launcher's spare copy of the process. */
UsageOutcome usage_read(const Usage *usage, void *settings, int count, char **arguments, int *first_operand);
/* For a fault that the table cannot see. Returns USAGE_INVALID. */
UsageOutcome usage_refuse(const Usage *usage, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The exit status after an outcome that is not USAGE_RUN. */
int usage_status(UsageOutcome outcome);
