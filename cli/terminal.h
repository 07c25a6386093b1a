/* The terminal as an engine's host: transcript on standard output, diagnostics on standard error, files from disk.
 *
 * A failed write to standard output is reported and ends the run, since the answers are being lost. */
#pragma once
#include "cli/usage.h"
#include "tram/tram.h"

/* Reading this path gives standard input. */
#define STANDARD_INPUT_PATH "<stdin>"

TramHost terminal_host(void);
void terminal_flush(void);
/* The cause of the latest error that was shown. */
TramStatus terminal_failure(void);
/* A line of standard output that is no part of the transcript. */
void terminal_write_line(const char *line);
/* Ends the line of a transcript that was cut short. */
void terminal_finish_line(void);

typedef enum { WHEN_AUTOMATIC, WHEN_ALWAYS, WHEN_NEVER } When;
OptionReader option_when; /* When */

/* Whether a person is there, at a terminal that can move its cursor. */
bool terminal_is_at(int descriptor);
/* Until this is called nothing is coloured. A launcher makes any output look like a terminal. */
void terminal_choose_colour(When when);

typedef enum { COLOUR_PLAIN, COLOUR_STRONG, COLOUR_FAINT, COLOUR_BAD, COLOUR_DOUBTFUL, COLOUR_GOOD } Colour;
/* What to write to standard error to change to the colour; perhaps nothing. */
const char *terminal_colour(Colour colour);

/* Shows one line on standard error until anything else is written. NULL takes it away. */
void terminal_show_status(const char *line);
/* How many bytes of the text, in whole characters, are within the limit. */
int terminal_fitting(const char *text, size_t limit);
/* Divides the rate by thousands, and returns its unit: "", "k", "M" or "G". */
const char *scale_rate(double *rate);
/* "error", "warning" or "note". */
const char *severity_name(TramSeverity severity);
