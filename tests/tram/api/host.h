/* An engine for each test, with a module that has something of everything. */
#pragma once
#include "tram/tram.h"

#include <criterion/criterion.h>

typedef struct {
    Tram *tram;
    TramModule *module;
    char message[1024]; /* of the latest error */
    unsigned line, column;
} Host;

extern const char shop[];

/* An engine with nothing loaded. `settings` needs no callbacks. */
void host_open(Host *host, TramHost settings);
/* Loads `text`, and makes its module `name` the host's. */
void host_load(Host *host, const char *text, const char *name);
void host_open_shop(Host *host);

void expect_text(const TramTerm *term, const char *wanted);
void expect_reduces(const TramModule *module, const char *input, const char *wanted);
/* `made` is what a call returned. */
void expect_failure(const Host *host, const void *made, TramStatus status, const char *part);
