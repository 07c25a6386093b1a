/* A walk that is about one offset. It ends after the command there, and finds the modules that are in sight. */
#pragma once
#include "tram/editing/walk.h"

typedef struct {
    Walk walk;
    Place command;   /* the last that starts at the offset or before it */
    Module *defined; /* by that command */
    bool passed;
    Modules in_sight; /* once focus_settle has been called; the likeliest first */
} Focus;

Focus focus_at(Analysis *analysis, size_t offset);
/* The question's own `mention` and `finish` each call one of these first. */
void focus_notice(Focus *focus, const Mention *mention);
void focus_settle(Focus *focus);
