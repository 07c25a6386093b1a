/* The languages that tram reads, and which of them a file is in. */
#include "tram/command/state.h"
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/rec/rec.h"

#include <strings.h>

static bool run_cafeobj(Tram *tram, const Source *source)
{
    Reader reader = {.host = &tram->host, .lexer = lexer_open(&tram->library.names, source)};
    bool good = true;
    for (bool ended = false; good && !ended && !tram->quit;) {
        tram->place = (Place){source, reader.lexer.offset};
        Command command = cafeobj_read_command(&reader);
        tram->place = command.keyword.place;
        if (command.echo.length && !tram->host.quiet)
            text_append(&tram->transcript, command.echo.bytes, command.echo.length);
        good = !reader.failed && run_command_in_role(tram, &command);
        text_flush(&tram->transcript);
        ended = command.kind == COMMAND_END;
    }
    return good;
}

static const Source *load_for_rec(void *tram, Word name)
{
    return load_file(tram, name.name, name.place);
}

static bool run_for_rec(void *context, const Command *command)
{
    Tram *tram = context;
    tram->place = command->keyword.place;
    bool good = run_command_in_role(tram, command);
    text_flush(&tram->transcript);
    return good;
}

static bool run_rec(Tram *tram, const Source *source)
{
    tram->place = (Place){source, 0};
    return rec_read(&(RecClient){&tram->host, &tram->library.names, tram, load_for_rec, run_for_rec}, source);
}

/* The first is the default. */
static const Language languages[] = {
    {"cafeobj", ".cafe", run_cafeobj},
    {"rec", ".rec", run_rec},
};

const Language *language_of(const char *path)
{
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < LENGTH(languages); i++)
        if (strcasecmp(suffix, languages[i].suffix) == 0)
            return &languages[i];
    return &languages[0];
}
