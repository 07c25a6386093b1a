/* The line editor: libedit, with completion, pasting and history. An entry is the lines of one command. */
#pragma once
#include "tram/tram.h"

typedef struct Editor Editor;

typedef enum {
    LINE_READ,
    LINE_ABANDONED, /* by Ctrl-C */
    LINE_LAST       /* the input has ended */
} LineEnd;

/* It completes the names that this engine knows. */
Editor *editor_open(Tram *tram);
void editor_close(Editor *editor);

void editor_begin_entry(Editor *editor);
/* Adds a line, with its line end, to the entry. What is pasted counts as one line. */
LineEnd editor_read_line(Editor *editor, const char *prompt);
/* Valid until the entry changes. */
const char *editor_entry(const Editor *editor);
/* Adds the entry to the history, of this prompt and of later ones. */
void editor_remember_entry(Editor *editor);
