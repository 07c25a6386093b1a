#include "tram/api/call.h"

#include "tram/command/handles.h"
#include "tram/command/meter.h"
#include "tram/command/runtime.h"
#include "tram/elaborate/library.h"
#include "tram/syntax/languages.h"

typedef struct {
    const Call *call;
    const void *(*body)(const Call *call);
} Making;

static bool make(Tram *tram, void *argument)
{
    const Making *making = argument;
    if (tram->runtime->activity == ACTIVITY_CALL)
        meter_start(tram);
    const void *made = making->body(making->call);
    tram->handles->latest = made;
    return made;
}

const void *call_engine(const TramModule *module, Call call, const void *(*body)(const Call *call))
{
    if (module) {
        call.tram = module->handle.tram;
        call.module = module->handle.module;
    }
    for (size_t i = 0; call.terms && i < call.count; i++)
        if (!call.terms[i]) {
            if (call.tram && call.tram->runtime->status == TRAM_OK)
                call.tram->runtime->status = TRAM_FAILED;
            return NULL;
        }
    return call.tram && engine_call(call.tram, make, &(Making){&call, body}) ? call.tram->handles->latest : NULL;
}

TramTerm *call_for_term(const TramModule *module, Call call, const void *(*body)(const Call *call))
{
    const Pattern *pattern = call_engine(module, call, body);
    return pattern ? handle_new(module->handle.tram, module->handle.module, pattern) : NULL;
}

void *call_fail(const Call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_error_list(&call->tram->host, (Place){0}, format, arguments);
    va_end(arguments);
    return NULL;
}

const Pattern *call_pattern(const Call *call, size_t index)
{
    const Handle *term = &call->terms[index]->handle;
    if (term->module == call->module)
        return term->object;
    if (term->tram != call->tram)
        return call_fail(call, "this term belongs to another engine");
    if (!module_includes(call->module, term->module))
        return call_fail(call, "this term belongs to %s, which %s does not import", term->module->title,
                         call->module->title);
    return signature_import(call->module->signature, term->object);
}

Reader call_reader_in(const Call *call, const Language *language, const char *name, const char *text)
{
    size_t length = strlen(text);
    const Source *source =
        NEW(Source, name, memcpy(allocate_bytes(length + 1), text, length + 1), length, .language = language);
    return (Reader){.host = &call->tram->host, .lexer = lexer_open(&call->tram->library->names, source)};
}

Reader call_reader(const Call *call, const char *name, const char *text)
{
    return call_reader_in(call, call->module ? call->module->language : languages[0], name, text);
}

static bool never_ends(const Reader *reader, const Phrase *phrase, Name next)
{
    (void)reader, (void)phrase, (void)next;
    return false;
}

Phrase call_read_rest(Reader *reader)
{
    return reader_phrase(reader, never_ends);
}

Name call_operator_name(const Call *call, const char *spelling)
{
    Names *names = &call->tram->library->names;
    Name key = name_of(names, spelling), name = map_get(&call->tram->handles->operator_names, key);
    if (name)
        return name;
    Lexer lexer = call_reader(call, "name", spelling).lexer;
    VECTOR(Name) words = {0};
    for (Token token; (token = lexer_next(&lexer)).name;)
        PUSH(words, token.name);
    if (!words.count || lexer.error)
        return call_fail(call, "'%s' cannot name an operator", spelling);
    name = notation_of(names, words.items, words.count).name;
    map_put(&call->tram->handles->operator_names, key, name);
    return name;
}
