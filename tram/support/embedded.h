/* Files that the build compiles into the program, with scripts/embed. Each table ends with a NULL name. */
#pragma once

typedef struct {
    const char *name; /* without its folder */
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile standard_modules[];
/* What generated C starts with. */
extern const EmbeddedFile native_preamble[];
