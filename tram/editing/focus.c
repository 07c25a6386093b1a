#include "tram/editing/focus.h"

#include "tram/command/session.h"
#include "tram/elaborate/library.h"
#include "tram/elaborate/standard.h"
#include "tram/syntax/reader.h"

/* A passage's declarations are built together, so those after the focus are read too. */
static bool reaches_command(Walk *walk, const Command *command, Place whole)
{
    Focus *focus = (Focus *)walk;
    if (!walk_is_home(walk, whole))
        return !focus->passed;
    if (command->keyword.name && whole.offset <= walk->focus) {
        focus->command = whole;
        focus->defined = NULL;
        return true;
    }
    focus->passed = true;
    return command->kind == COMMAND_DECLARE;
}

Focus focus_at(Analysis *analysis, size_t offset)
{
    return (Focus){.walk = {.analysis = analysis, .command = reaches_command, .has_focus = true, .focus = offset}};
}

void focus_notice(Focus *focus, const Mention *mention)
{
    if (mention->declares && mention->entity.kind == ENTITY_MODULE && mention->entity.object &&
        walk_is_home(&focus->walk, mention->place) && mention->place.offset >= focus->command.offset)
        focus->defined = (Module *)mention->entity.object;
}

static void add_module(Modules *modules, Module *module)
{
    if (module && module->closure.count)
        PUSH(*modules, module);
}

/* A command that is half typed has no draft, so any word of it may be the module that it is about. */
static void add_named_modules(Focus *focus)
{
    Library *library = focus->walk.analysis->tram->library;
    Lexer lexer = lexer_open(&library->names, focus->command.source);
    lexer.offset = focus->command.offset;
    for (Token token; lexer_skip_comments(&lexer, NULL), (token = lexer_next(&lexer)).name;) {
        if (token.offset > focus->walk.focus)
            break;
        Module *own = map_get(&library->modules, token.name);
        add_module(&focus->in_sight, own ? own : library_standard(library, token.name, language_at(focus->command)));
    }
}

void focus_settle(Focus *focus)
{
    const Walk *walk = &focus->walk;
    flush_passage(walk->analysis->tram);
    bool inside = walk_has_focus_in(walk, focus->command);
    add_module(&focus->in_sight, walk->focused);
    /* Without a prompt, a language has nothing outside its modules. */
    if (focus->defined && (inside || !walk->home->language->read_command))
        add_module(&focus->in_sight, focus->defined);
    /* A language that is translated to another has no selection. */
    if (focus->in_sight.count || !walk->home || walk->home->language->module_language != walk->home->language)
        return;
    if (inside)
        add_named_modules(focus);
    add_module(&focus->in_sight, walk->analysis->tram->session->current.module);
}
