/* The languages that tram reads, and which of them a file is in. */
#include "tram/command/state.h"
#include "tram/syntax/cafeobj/cafeobj.h"
#include "tram/syntax/obj3/obj3.h"
#include "tram/syntax/rec/rec.h"

#include <strings.h>

static bool obey(Tram *tram, const Command *command, CommandRunner *run)
{
    if (!tram->library.checking)
        return run(tram, command);
    check_command(tram, command, run);
    return true;
}

static bool run_text(Tram *tram, const Source *source, Command (*read)(Reader *), CommandRunner *run)
{
    Library *library = &tram->library;
    Reader reader = {.host = &tram->host,
                     .lexer = lexer_open(&library->names, source),
                     .recovers = library->checking,
                     .declared = &library->declared};
    bool good = true;
    for (bool ended = false; good && !ended && !tram->quit;) {
        tram->place = (Place){source, reader.lexer.offset};
        reader.run_on.run_on = 0;
        reader.skims = spans_skip_passage(tram);
        Command command = read(&reader);
        tram->place = command.keyword.place;
        if (command.echo.length && !tram->host.quiet)
            text_append(&tram->transcript, command.echo.bytes, command.echo.length);
        good = (!reader.failed || check_recover(tram, &reader, &command)) && obey(tram, &command, run);
        text_flush(&tram->transcript);
        ended = command.kind == COMMAND_END;
    }
    return good;
}

static bool run_cafeobj(Tram *tram, const Source *source)
{
    return run_text(tram, source, cafeobj_read_command, run_command_in_section);
}

static bool run_obj3(Tram *tram, const Source *source)
{
    return run_text(tram, source, obj3_read_command, run_obj3_command);
}

static const Source *load_for_rec(void *tram, Word name)
{
    return load_file(tram, name.name, name.place);
}

static bool run_for_rec(void *context, const Command *command)
{
    Tram *tram = context;
    tram->place = command->keyword.place;
    bool good = obey(tram, command, run_command_in_section);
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
    {"cafeobj", ".cafe", DIALECT_CAFEOBJ, run_cafeobj, cafeobj_read_command},
    {"obj3", ".obj", DIALECT_OBJ3, run_obj3, obj3_read_command},
    {"rec", ".rec", DIALECT_CAFEOBJ, run_rec, NULL},
};

static const Language *language_named(const char *name)
{
    for (size_t i = 0; name && i < LENGTH(languages); i++)
        if (strcasecmp(name, languages[i].name) == 0)
            return &languages[i];
    return NULL;
}

bool tram_reads_language(const char *name)
{
    return language_named(name);
}

const Language *language_of(const Tram *tram, const char *path, const Source *reader)
{
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < LENGTH(languages); i++)
        if (strcasecmp(suffix, languages[i].suffix) == 0)
            return &languages[i];
    const Language *language = language_named(!reader                           ? tram->host.language
                                              : reader->dialect == DIALECT_OBJ3 ? "obj3"
                                                                                : NULL);
    return language ? language : &languages[0];
}
