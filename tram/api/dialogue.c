/* The calls of tram/dialogue.h, which the prompt needs beyond those of tram.h. */
#include "tram/dialogue.h"

#include "tram/command/file.h"
#include "tram/command/runtime.h"
#include "tram/command/session.h"
#include "tram/command/source.h"
#include "tram/elaborate/library.h"
#include "tram/elaborate/standard.h"
#include "tram/syntax/languages.h"
#include "tram/syntax/reader.h"

typedef struct {
    Tram *tram;
    const char *name, *text;
    NameTaker *take;
    void *context;
    bool awaits_more;
} Question;

const char *dialogue_language_at(size_t index)
{
    return languages[index] ? languages[index]->name : NULL;
}

const char *dialogue_language_of(const char *path)
{
    const Language *language = language_of_suffix(path);
    return language ? language->name : NULL;
}

bool dialogue_has_commands(const char *language)
{
    return language_named(language)->read_command;
}

bool dialogue_is_specification(const char *path)
{
    return has_language_suffix(path);
}

const char *dialogue_title(const Tram *tram)
{
    return tram->session->current.module ? tram->session->current.title : NULL;
}

bool dialogue_has_ended(const Tram *tram)
{
    return tram->files->quit;
}

static Lexer lexer_for(const Question *question)
{
    Source *source = NEW(Source, question->name, question->text, strlen(question->text),
                         .language = language_of(question->tram, question->name, NULL));
    return lexer_open(&question->tram->library->names, source);
}

static void ignore(void *context, const TramDiagnostic *diagnostic)
{
    (void)context, (void)diagnostic;
}

/* The rest of a module that has a mistake must not be taken for commands. */
static bool is_unfinished_module(Lexer lexer, Word keyword)
{
    const Language *language = lexer.source->language;
    size_t depth = language->body_opener ? 0 : 1;
    lexer.offset = keyword.place.offset;
    for (Name name; lexer_skip_comments(&lexer, NULL), (name = lexer_next(&lexer).name);) {
        depth += language->body_opener && spells(name, language->body_opener);
        if (depth && is_one_of(name, language->body_closers))
            depth--;
    }
    return depth && !lexer.error;
}

/* An empty line, or a period that touches the last word, shows that the writer takes the command to be over. */
static bool is_given_up(const Source *source)
{
    const char *last = source->text + source->length;
    size_t line_ends = 0;
    while (last > source->text && strchr(" \t\n", last[-1]))
        line_ends += *--last == '\n';
    return line_ends > 1 || (last > source->text && last[-1] == '.');
}

static void read_through(void *argument)
{
    Question *question = argument;
    Reader reader = {.host = &(TramHost){.diagnose = ignore}, .lexer = lexer_for(question)};
    const Source *source = reader.lexer.source;
    const Language *language = source->language;
    Command command = {.kind = COMMAND_NOTHING};
    while (language->read_command && !reader.failed && command.kind != COMMAND_END)
        command = language->read_command(&reader);
    if (!reader.failed)
        question->awaits_more = reader.looping;
    else if (command.kind == COMMAND_MODULE || command.kind == COMMAND_VIEW)
        question->awaits_more =
            (reader.starved && !reader.run_on.run_on) || is_unfinished_module(reader.lexer, command.keyword);
    else if (command.kind == COMMAND_CITP && is_unfinished_module(reader.lexer, command.keyword))
        question->awaits_more = true;
    else if (command.kind == COMMAND_GENERATE)
        question->awaits_more = reader.starved;
    else
        question->awaits_more = reader.starved && (reader.lexer.error || !is_given_up(source));
}

bool dialogue_awaits_more(Tram *tram, const char *name, const char *text)
{
    Question question = {tram, name, .text = text};
    stack_run(tram->runtime->stack, read_through, &question);
    return question.awaits_more;
}

static void list_keys(const Question *question, const Map *map)
{
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            question->take(question->context, map->entries[i].key);
}

static void list_modules(void *argument)
{
    const Question *question = argument;
    Library *library = question->tram->library;
    ModuleNames names = library_names(library, language_of(question->tram, question->name, NULL)->module_language);
    EACH (name, names)
        question->take(question->context, name);
    list_keys(question, &library->views);
}

void dialogue_list_modules(Tram *tram, const char *name, NameTaker *take, void *context)
{
    stack_run(tram->runtime->stack, list_modules, &(Question){tram, name, .take = take, .context = context});
}

static void list_words_of(const Question *question, const Module *module)
{
    if (!module)
        return;
    for (const Module *layer = module; layer; layer = layer->base)
        list_keys(question, &layer->variables);
    EACH (member, module->closure) {
        list_keys(question, &member->sorts_by_name);
        list_keys(question, &member->lets);
        EACH (declaration, member->declarations)
            EACH (part, declaration->notation.parts)
                if (part && !declaration->attributes.internal)
                    question->take(question->context, part);
    }
}

static void list_words(void *argument)
{
    const Question *question = argument;
    Library *library = question->tram->library;
    list_words_of(question, question->tram->session->current.module);
    Lexer lexer = lexer_for(question);
    for (Name name; lexer_skip_comments(&lexer, NULL), (name = lexer_next(&lexer).name);) {
        const Module *own = map_get(&library->modules, name);
        list_words_of(question, own ? own : library_standard(library, name, lexer.source->language->module_language));
        question->take(question->context, name);
    }
}

void dialogue_list_words(Tram *tram, const char *name, const char *text, NameTaker *take, void *context)
{
    stack_run(tram->runtime->stack, list_words, &(Question){tram, name, text, take, .context = context});
}
