/* An engine: what every command may use, and a pointer to each part that has an owner.
 *
 * The parts are only named here. Each is defined in its owner's header, so a file's includes show what it may touch.
 * Invariant: the pointers are set by tram_new, and never change. */
#pragma once
#include "tram/support/diagnostic.h"

struct Tram {
    TramHost host;
    struct Machine *machine;
    Text transcript;
    Place place; /* of the command under way */

    /* What the host's calls need. */
    struct Runtime *runtime; /* runtime.h */
    struct Meter *meter;     /* meter.h */
    struct Handles *handles; /* handles.h */
    struct Events *events;   /* event.h */

    /* What the commands so far have left. */
    struct Library *library;         /* elaborate/library.h */
    struct Session *session;         /* session.h */
    struct Files *files;             /* file.h */
    struct Switches *switches;       /* switch.h */
    struct Calculation *calculation; /* explore/apply.h */
    struct Citp *citp;               /* citp/citp.h */
    struct Generation *generation;   /* generate/generate.h */
    struct Audit *audit;             /* generate/audit.h */

    /* How the work is shared among ranks. */
    struct Spans *spans; /* span.h */
};
