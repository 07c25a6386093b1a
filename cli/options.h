/* The command line. */
#pragma once
#include "worker/worker.h"

typedef enum { REQUEST_RUN, REQUEST_HELP, REQUEST_VERSION, REQUEST_INVALID } Request;

typedef struct {
    Request request;
    Job job;
    bool interpret, statistics;
} Options;

/* With `speak`, says on standard error what makes a request invalid. The job's paths point into `arguments`. */
Options options_read(int count, char **arguments, bool speak);
void options_show_help(void);
