#include "tram/command/source.h"

#include "tram/command/auto_select.h"
#include "tram/command/check.h"
#include "tram/command/engine.h"
#include "tram/command/file.h"
#include "tram/command/span.h"
#include "tram/elaborate/library.h"
#include "tram/search/predicate.h"
#include "tram/support/indexer.h"
#include "tram/syntax/languages.h"

/* `end` is as for an Indexer. */
static bool obey(Tram *tram, const Command *command, size_t end, CommandRunner *run)
{
    Indexer *indexer = tram->files->indexer;
    if (indexer && !indexer->command(indexer, command, end)) {
        tram->files->quit = true;
        return true;
    }
    if (!tram->library->checking)
        return run(tram, command);
    check_command(tram, command, run);
    return true;
}

static bool run_commands(Tram *tram, const Source *source)
{
    CommandRunner *run = source->language->selects_subject ? run_command_and_select : run_command_in_section;
    Library *library = tram->library;
    Reader reader = {.host = &tram->host,
                     .lexer = lexer_open(&library->names, source),
                     .recovers = library->checking,
                     .declared = &library->declared};
    bool good = true;
    for (bool ended = false; good && !ended && !tram->files->quit;) {
        tram->place = place_at(source, reader.lexer.offset);
        reader.run_on.run_on = 0;
        reader.skims = spans_skip_passage(tram);
        Command command = source->language->read_command(&reader);
        tram->place = command.keyword.place;
        if (command.echo.length && !tram->host.quiet)
            text_append(&tram->transcript, command.echo.bytes, command.echo.length);
        good = (!reader.failed || check_recover(tram, &reader, &command)) &&
               obey(tram, &command, reader.lexer.offset, run);
        text_flush(&tram->transcript);
        ended = command.kind == COMMAND_END;
    }
    return good;
}

static const Source *load_for_reader(void *tram, Word name)
{
    return load_file(tram, name.name, name.place);
}

static bool run_for_reader(void *context, const Command *command)
{
    Tram *tram = context;
    tram->place = command->keyword.place;
    bool good = obey(tram, command, 0, run_command_in_section);
    text_flush(&tram->transcript);
    return good && !tram->files->quit;
}

void tram_set_checkpoint_folder(Tram *tram, const char *path)
{
    search_save_in(tram->machine, (CheckpointFolder){path, &tram->host, .place = &tram->place});
}

bool run_source(Tram *tram, const Source *source)
{
    search_notice_source(tram->machine, source);
    spans_notice_source(tram, source);
    if (source->language->read_command)
        return run_commands(tram, source);
    tram->place = place_at(source, 0);
    TextClient client = {&tram->host, &tram->library->names, tram, load_for_reader, run_for_reader};
    return source->language->read_text(&client, source);
}

bool tram_reads_language(const char *name)
{
    return language_named(name);
}

const Language *language_of(const Tram *tram, const char *path, const Source *asker)
{
    const Language *language = language_of_suffix(path);
    if (!language)
        language = asker ? asker->language : language_named(tram->host.language);
    return language ? language : languages[0];
}
