/* Files that the build compiles into the library, with scripts/embed. Each table ends with a NULL name. */
#pragma once

typedef struct {
    const char *name; /* without its folder */
    const char *text;
} EmbeddedFile;

extern const EmbeddedFile standard_modules[];
/* What generated C starts with. */
extern const EmbeddedFile native_preamble[];
/* The style sheet of the page that `tram bench` writes. It is in the command, not the library. */
extern const EmbeddedFile page_style[];
