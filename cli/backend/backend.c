/* The exchange of messages. */
#include "cli/backend/backend.h"

#include "cli/backend/translation.h"
#include "cli/json_text.h"
#include "cli/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_SIZE = 1024 };

typedef struct {
    Translation translation;
    FILE *output;
    bool statistics;
} Backend;

bool complain(Translation *translation, const char *format, ...)
{
    if (translation->error)
        return false;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    translation->error = json_text(message);
    return false;
}

static void diagnose(void *context, const TramDiagnostic *diagnostic)
{
    if (diagnostic->severity == TRAM_ERROR)
        complain(context, "%s", diagnostic->message);
}

static char *read_nothing(void *context, const char *path, size_t *length)
{
    (void)context, (void)path;
    *length = 0;
    errno = ENOENT;
    return NULL;
}

static TramTerm *refuse(void *context, const TramModule *module, size_t count, TramTerm *const *arguments)
{
    (void)context, (void)count, (void)arguments;
    return tram_fail(module, "this needs an axiom that the protocol cannot express; use CafeOBJ's own 'red'");
}

static void forget_compiled(Translation *translation)
{
    tram_release(translation->module);
    json_t **tables[] = {TABLES_OF(translation)};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        json_decref(*tables[i]);
    *translation = (Translation){translation->tram, .messages = translation->messages};
}

static bool compile(Translation *translation)
{
    forget_compiled(translation);
    TramModule *signature = translate_signature(translation);
    translation->module = signature ? translate_rules(translation, signature) : NULL;
    tram_release(signature);
    return translation->module;
}

static void answer_error(Backend *backend)
{
    Translation *translation = &backend->translation;
    complain(translation, "out of memory");
    json_t *message = need(json_sprintf("error : %s", json_string_value(translation->error)));
    datum_write_quoted(backend->output, '"', json_string_value(message));
    fputc('\n', backend->output);
    json_decref(message);
    json_decref(translation->error);
    translation->error = NULL;
}

static void answer(Backend *backend, const char *datum, uint64_t count, const char *unit)
{
    fprintf(backend->output, "%s\n", datum);
    if (backend->statistics)
        fprintf(backend->output, "\"(%" PRIu64 " %s)\"\n", count, unit);
}

static void answer_reduce(Backend *backend, const json_t *term)
{
    Translation *translation = &backend->translation;
    char *text = translation->module || compile(translation) ? translate_term(translation, term, NULL) : NULL;
    TramTerm *input = text ? tram_parse(translation->module, text) : NULL;
    uint64_t before = tram_rewrites(translation->tram);
    TramTerm *result = tram_reduce(translation->module, input);
    char *datum = result ? translate_answer(translation, result) : NULL;
    if (datum)
        answer(backend, datum, tram_rewrites(translation->tram) - before, "rewrites");
    else
        answer_error(backend);
    free(datum);
    free(text);
    tram_release(result);
    tram_release(input);
}

/* Only `compile` and `reduce` are answered, so they are also where a fault in any other message is reported. */
static void obey(Backend *backend, json_t *message)
{
    Translation *translation = &backend->translation;
    if (datum_starts(message, "REDUCE")) {
        answer_reduce(backend, json_array_get(message, 1));
    } else if (datum_starts(message, "COMPILE")) {
        if (compile(translation))
            answer(backend, "\"compiled\"", translation->rule_count, "rules");
        else
            answer_error(backend);
    } else if (datum_starts(message, "STAT")) {
        backend->statistics = strcmp(datum_symbol(message, 1), "ON") == 0;
    } else {
        forget_compiled(translation);
        if (datum_starts(message, "INIT"))
            json_array_clear(translation->messages);
        else
            json_array_append(translation->messages, message);
    }
}

bool backend_serve(const TramHost *settings, FILE *input, FILE *output)
{
    static const char prelude[] = "set include BOOL off\n"
                                  "mod! " REFUSAL_MODULE " { pr(EQL) op " REFUSAL " : -> Bool }";
    Backend backend = {.translation.messages = need(json_array()), .output = output};
    Tram *tram = backend.translation.tram = tram_new(&(TramHost){.context = &backend.translation,
                                                                 .diagnose = diagnose,
                                                                 .read = read_nothing,
                                                                 .interpret = settings->interpret,
                                                                 .memory_limit = settings->memory_limit});
    bool ready = tram && tram_define(tram, REFUSAL_MODULE, REFUSAL, refuse, NULL) &&
                 tram_run_text(tram, NULL, prelude, strlen(prelude));
    if (ready)
        tram_set_budget(tram, settings->budget);
    for (json_t *message; ready && fflush(output) == 0 && (message = datum_read(input)); json_decref(message))
        obey(&backend, message);
    json_decref(backend.translation.error);
    forget_compiled(&backend.translation);
    json_decref(backend.translation.messages);
    tram_free(tram);
    return ready;
}
