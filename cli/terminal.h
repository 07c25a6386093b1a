/* The terminal as an engine's host: transcript on standard output, diagnostics on standard error, files from disk.
 *
 * A failed write to standard output is reported and ends the run, since the answers are being lost. */
#pragma once
#include "tram/tram.h"

/* Reading this path gives standard input. */
#define STANDARD_INPUT_PATH "<stdin>"

TramHost terminal_host(void);
void terminal_flush(void);
/* The cause of the latest error that was shown. */
TramStatus terminal_failure(void);
