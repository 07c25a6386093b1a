/* The words that could be written at an offset. */
#include "tram/command/source.h"
#include "tram/editing/declaration.h"
#include "tram/editing/focus.h"
#include "tram/elaborate/library.h"
#include "tram/elaborate/standard.h"
#include "tram/syntax/reader.h"

typedef struct {
    Focus focus;
    ItemTaker *take;
    Map offered; /* for each name, a bit for each kind */
} Completion;

static void offer(Completion *completion, ItemKind kind, Name name, const char *detail, bool standard)
{
    size_t kinds = map_get_number(&completion->offered, name);
    map_put_number(&completion->offered, name, kinds | 1U << kind);
    /* A name that a reader made up has a space, so that no user's can be the same. */
    if (!(kinds & 1U << kind) && !strchr(name, ' ') && !is_one_of(name, "( ) , [ ] { }"))
        completion->take(completion->focus.walk.analysis->context, &(Item){kind, name, detail, .standard = standard});
}

static void offer_keys(Completion *completion, const Map *map, ItemKind kind)
{
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            offer(completion, kind, map->entries[i].key, "", false);
}

static void offer_sorts(Completion *completion, const Module *member)
{
    EACH (sort, member->sorts)
        if (!sort->universal)
            offer(completion, ITEM_SORT, sort->name, format_string("sort, from %s", member->title), member->standard);
}

static void offer_operator(Completion *completion, const Declaration *declaration)
{
    const char *detail = describe_operator(completion->focus.walk.analysis->tram, declaration);
    ItemKind kind = declaration->arity ? ITEM_OPERATOR : ITEM_CONSTANT;
    EACH (part, declaration->notation.parts)
        if (part)
            offer(completion, kind, part, detail, declaration->owner->standard);
}

static void offer_declared(Completion *completion, const Module *member)
{
    offer_sorts(completion, member);
    EACH (declaration, member->declarations)
        if (!declaration->attributes.internal)
            offer_operator(completion, declaration);
    offer_keys(completion, &member->lets, ITEM_CONSTANT);
}

/* A chemical program has the sorts of a module that it uses, but only its own prefix operators. */
static void offer_used(Completion *completion, const Module *module)
{
    EACH (member, module->closure)
        offer_sorts(completion, member);
    EACH (declaration, module->declarations)
        if (!declaration->notation.holes)
            offer_operator(completion, declaration);
}

static void offer_words(Completion *completion, const char *text, ItemKind kind)
{
    static const char separators[] = " \t\r\n(),";
    Names *names = &completion->focus.walk.analysis->tram->library->names;
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        offer(completion, kind, name_of_bytes(names, text, length), "", kind == ITEM_KEYWORD);
        text += length;
    }
}

/* The nearest declaration of a name is the one that describes it. */
static void offer_module(Completion *completion, const Module *module)
{
    for (const Module *layer = module; layer; layer = layer->hides_variables ? NULL : layer->base)
        for (size_t i = 0; i < layer->variables.capacity; i++) {
            const Variable *variable = layer->variables.entries[i].value;
            if (variable)
                offer(completion, ITEM_VARIABLE, variable->name, variable->sort->name, false);
        }
    for (size_t i = module->closure.count; i-- > 0;)
        offer_declared(completion, module->closure.items[i]);
}

static void offer_all(Walk *walk)
{
    Completion *completion = (Completion *)walk;
    const Tram *tram = walk->analysis->tram;
    Library *library = tram->library;
    focus_settle(&completion->focus);
    EACH (module, completion->focus.in_sight)
        offer_module(completion, module);

    const Language *language = language_of(tram, walk->analysis->path, NULL);
    offer_words(completion, language->keywords, ITEM_KEYWORD);
    if (!language->read_command) {
        /* A reader of whole texts hands over nothing after a mistake. */
        if (!completion->focus.in_sight.count)
            offer_words(completion, walk->analysis->text, ITEM_WORD);
        return;
    }
    EACH (module, library->used)
        offer_used(completion, module);
    ModuleNames names = library_names(library, language->module_language);
    EACH (name, names)
        offer(completion, ITEM_MODULE, name, "", !map_get(&library->modules, name));
    offer_keys(completion, &library->views, ITEM_VIEW);
}

/* A phrase may declare variables of its own. */
static void notice(Walk *walk, const Mention *mention)
{
    Completion *completion = (Completion *)walk;
    focus_notice(&completion->focus, mention);
    if (mention->is_inline)
        offer(completion, ITEM_VARIABLE, mention->entity.name, mention->sort ? mention->sort : mention->description,
              false);
}

void editing_complete(Analysis *analysis, size_t offset, ItemTaker *take)
{
    Completion completion = {focus_at(analysis, offset), .take = take};
    completion.focus.walk.mention = notice;
    completion.focus.walk.finish = offer_all;
    walk_text(&completion.focus.walk, sizeof completion);
}
