/* Reads the answers out of a transcript, and compares them with the lines of a NAME.expected. */
#pragma once
#include "cli/bench/batch.h"

uint64_t transcript_rewrites(const char *transcript);
/* If the answers are not the expected ones, `message` says where they part. */
bool transcript_agrees(const char *transcript, const char *expected, char message[MESSAGE_SIZE]);
