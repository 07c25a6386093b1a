#include "tram/command/last_result.h"

#include "tram/command/event.h"
#include "tram/command/meter.h"
#include "tram/command/processes.h"
#include "tram/command/session.h"
#include "tram/elaborate/library.h"
#include "tram/stepper/step.h"

typedef struct LastResult {
    Calculation held;
    bool awaits_reduction;
    Mode mode;
} LastResult;

/* A passage has one of its own, which outlasts each of its layers. */
static LastResult **last_result_in(Tram *tram, Selection subject)
{
    bool in_passage = tram->session->passage.open && subject.title == tram->session->current.title;
    return in_passage ? &tram->session->passage.last_result : &subject.module->last_result;
}

void remember_reduction(Tram *tram, Selection subject, const Pattern *input, Mode mode)
{
    /* To a check, the input serves as well as its result. */
    bool needs_result = !tram->library->checking || tram->library->derives_in_check;
    *last_result_in(tram, subject) =
        NEW(LastResult, {subject.module, .term = input}, .awaits_reduction = needs_result, .mode = mode);
}

void remember_term(Tram *tram, Selection subject, const Pattern *term)
{
    *last_result_in(tram, subject) = NEW(LastResult, .held = {subject.module, .term = term});
}

static bool reduce_again(Tram *tram, LastResult *last)
{
    const Signature *signature = signature_of(last->held.module, &tram->host);
    if (!signature)
        return false;
    machine_enter(tram->machine, last->held.module, last->mode);
    tram->events->replaying = true;
    const Pattern *input = signature_import(signature, last->held.term);
    last->held.term = runs_processes(last->held.module, last->mode, input)
                          ? run_processes(tram, last->held.module, input, NULL)
                          : step_reduce(tram->machine, &tram->library->names, input);
    last->awaits_reduction = false;
    tram->events->replaying = false;
    /* This work is not the work of the command that asked for it. */
    meter_start(tram);
    return true;
}

Calculation *last_calculation(Tram *tram, Selection subject)
{
    LastResult *last = *last_result_in(tram, subject);
    return last && (!last->awaits_reduction || reduce_again(tram, last)) ? &last->held : NULL;
}

bool bind_last_result(Tram *tram, Selection subject, Phrase *phrase)
{
    EACH (token, phrase->tokens) {
        if (!names_last_result(token.name) || !phrase->source->language->terms.has_last_result ||
            map_get(&tram->library->declared, token.name))
            continue;
        LastResult *last = *last_result_in(tram, subject);
        if (!last)
            return report_error(&tram->host, phrase_place(phrase, token_index),
                                "'%s' has no value: nothing has been reduced in this module or passage yet",
                                token.name);
        if (last->awaits_reduction && !reduce_again(tram, last))
            return false;
        const Pattern *meant = spells(token.name, "$$term") ? last->held.term : chosen_subterm(&last->held);
        if (phrase->last_result && phrase->last_result != meant)
            return report_error(&tram->host, phrase_place(phrase, token_index),
                                "after 'choose', a term can have '$$term' or '$$subterm', but not both");
        phrase->last_result = meant;
    }
    return true;
}
