/* `set-output` and `:save-proof`. The engine writes no file itself: the host decides whether and where it may. */
#include "tram/command/generate/generate.h"

#include "tram/command/file.h"
#include "tram/command/session.h"
#include "tram/command/span.h"

bool run_set_output(Tram *tram, const Command *command)
{
    if (command->words.count > 1)
        return report_error(&tram->host, command->words.items[1].place, "'set-output' takes the name of one file");
    tram->generation->output = path_from_directory(tram, command->words.items[0].name);
    return true;
}

bool run_save_proof(Tram *tram, const Command *command)
{
    Generation *generation = tram->generation;
    const TramHost *host = &tram->host;
    Place place = command->keyword.place;
    if (tram->session->passage.open)
        return report_error(host, place, "the passage must be closed before ':save-proof'");
    if (!generation->output)
        return report_error(host, place, "there is no file to save the proof in: name one with 'set-output FILE .'");
    spans_notice_save(tram);
    if (tram->spans->hooks.action != SECTION_RUN)
        return true;
    if (!generation->unsaved.length) {
        report_warning(host, place, "nothing has been generated since the last save, so '%s' is left as it is",
                       generation->output);
        return true;
    }
    text_flush(&tram->transcript);
    const char *refusal = host->save ? host->save(host->context, generation->output, generation->unsaved.bytes,
                                                  generation->unsaved.length)
                                     : "this program writes no files";
    if (refusal)
        return report_error(host, place, "cannot write '%s': %s", generation->output, refusal);
    generation->unsaved = (Text){0};
    return true;
}
