/* The prompt: reads commands from a person, and outlives their errors and interruptions. */
#pragma once
#include "worker/worker.h"

/* The name of what is typed, in messages. */
#define PROMPT_PATH "<prompt>"

/* Runs the job's files, and then what is typed, until `quit` or the end of input. */
void prompt_run(const TramHost *host, const Job *job);
