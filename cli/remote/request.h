/* A request: a job, as the words that a client gives the ranks. It is the client's own command line, so that the ranks
 * know each option that it knows. Before that come the release, the events to observe, the milestone to start from, and
 * the client's folder:
 *
 *     0.1.0 192 7 3 /home/proofs tram --timeout 5 proof.cafe */
#pragma once
#include "cli/options.h"

enum { WORD_RELEASE, WORD_EVENTS, WORD_SECTION, WORD_SEARCHED, WORD_FOLDER, WORD_COMMAND };

/* An array that ends with NULL. It and each word are from malloc. Zeroed, it is empty. */
typedef struct {
    char **items;
    int count;
    char **read; /* the command line among them, as request_read left it */
} Words;

__attribute__((format(printf, 2, 3))) void words_add(Words *words, const char *format, ...);
/* Each word in the bytes has a zero after it. */
Words words_split(const char *bytes, size_t length);
void words_free(Words *words);

Words request_write(const Options *options, Milestone start);
/* Returns NULL, or why these words are no request. The options point into them. */
const char *request_read(Options *options, Words *request);
