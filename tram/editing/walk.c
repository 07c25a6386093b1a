#include "tram/editing/walk.h"

#include "tram/command/file.h"
#include "tram/command/runtime.h"
#include "tram/command/session.h"
#include "tram/dialogue.h"
#include "tram/elaborate/library.h"

bool narrow_to_name(Place *place, const char *name)
{
    if (!place->source || !name || place->end <= place->offset)
        return false;
    const char *text = place->source->text + place->offset;
    size_t room = place->end - place->offset, length = strlen(name);
    const char *found = length <= room && memcmp(text + room - length, name, length) == 0
                            ? text + room - length
                            : memmem(text, room, name, length);
    if (found) {
        place->offset += (size_t)(found - text);
        place->end = place->offset + length;
    }
    /* A name's accents may be typed apart from their letters. */
    for (size_t i = 0; !found && i < room; i++)
        if (text[i] & 0x80)
            return true;
    return found;
}

/* Where things are declared. */

/* An instance has copies of its original's sorts, under the same names, and in a module of the same name. Only
 * what is in braces may differ, as in Maude's `List{X}` and `List{Nat}`. */
static Name full_name(const Walk *walk, const Sort *sort)
{
    Name name = sort->name, owner = sort->owner->name;
    return name_of(&walk->analysis->tram->library->names,
                   format_string("%.*s.%.*s", (int)strcspn(name, "{"), name, (int)strcspn(owner, "{"), owner));
}

static void note_declaration(Walk *walk, const Mention *mention)
{
    Entity entity = mention->entity;
    const Place *place = duplicate(&mention->place, sizeof *place);
    if (entity.kind == ENTITY_MODULE || entity.kind == ENTITY_VIEW)
        map_put(&walk->modules, entity.name, place);
    else
        map_put(&walk->places, entity.object ? entity.object : entity.name, place);
    if (entity.kind == ENTITY_SORT && entity.object)
        map_put(&walk->places, full_name(walk, entity.object), place);
}

static const Place *place_of_sort(const Walk *walk, const Sort *sort)
{
    sort = sort->proper ? sort->proper : sort;
    const Place *place = map_get(&walk->places, sort);
    if (!place && !sort->universal)
        place = map_get(&walk->places, full_name(walk, sort));
    return place ? place : map_get(&walk->places, sort->name);
}

static const Place *place_of_entity(const Walk *walk, Entity entity)
{
    if (entity.kind == ENTITY_SORT)
        return place_of_sort(walk, entity.object);
    if (entity.kind == ENTITY_MODULE || entity.kind == ENTITY_VIEW)
        return map_get(&walk->modules, entity.name);
    return map_get(&walk->places, entity.object);
}

Places walk_definitions(const Walk *walk, const Mention *mention)
{
    Places places = {0};
    Entity entity = mention->entity;
    if (mention->is_silent)
        return places;
    if (mention->declares) {
        PUSH(places, mention->place);
    } else if (entity.kind == ENTITY_OPERATOR) {
        EACH (declaration, mention->declarations)
            if (declaration->place.source && !declaration->place.source->standard)
                PUSH(places, declaration->place);
    } else {
        const Place *place = place_of_entity(walk, entity);
        if (place)
            PUSH(places, *place);
    }
    return places;
}

/* Mentions. */

void walk_mention(Walk *walk, Mention mention)
{
    if (mention.declares && mention.entity.kind != ENTITY_OPERATOR)
        note_declaration(walk, &mention);
    walk->mention(walk, &mention);
}

static void index_name(Indexer *indexer, Place place, Entity entity, bool declares)
{
    Walk *walk = (Walk *)indexer;
    if (!walk->mention || (entity.kind != ENTITY_OPERATOR && !narrow_to_name(&place, entity.name)))
        return;
    Mention mention = {place, entity, .declares = declares};
    if (entity.kind == ENTITY_OPERATOR) {
        PUSH(mention.declarations, entity.object);
        mention.entity.object = NULL;
    }
    walk_mention(walk, mention);
}

static Declarations operators_with_word(const Module *module, Name word)
{
    Declarations found = {0};
    EACH (member, module->closure)
        EACH (declaration, member->declarations)
            EACH (part, declaration->notation.parts)
                if (part == word && (!found.count || LAST(found) != declaration))
                    PUSH(found, declaration);
    return found;
}

bool walk_by_name(Walk *walk, Module *module, Word word)
{
    Library *library = walk->analysis->tram->library;
    /* A qualifier, such as `:Nat` or `.Nat`, is one word with its mark. */
    Name sort = word.name[1] && strchr(":.", word.name[0]) ? word.name + 1 : word.name;
    Sorts sorts = scope_sorts(&(Scope){library->host, &library->names, .module = module}, sort);
    const Variable *variable = module_find_variable(module, word.name);
    const Pattern *value = module_find_let(module, word.name);
    Mention mention = {
        word.place, {ENTITY_OPERATOR, .name = word.name}, .declarations = operators_with_word(module, word.name)};
    if (variable)
        mention.entity = (Entity){ENTITY_VARIABLE, word.name, variable};
    else if (value)
        mention.entity = (Entity){ENTITY_LET, word.name, value};
    else if (!mention.declarations.count && sorts.count && narrow_to_name(&mention.place, LAST(sorts)->name))
        mention.entity = (Entity){ENTITY_SORT, LAST(sorts)->name, LAST(sorts)};
    else if (!mention.declarations.count)
        return false;
    walk_mention(walk, mention);
    return true;
}

static bool wants_terms(Indexer *indexer, Place phrase)
{
    const Walk *walk = (const Walk *)indexer;
    return walk->mention && (!walk->has_focus || walk_has_focus_in(walk, phrase));
}

/* Commands. */

static void cover(Place *whole, Place part)
{
    if (part.source == whole->source && part.end > whole->end)
        whole->end = part.end;
}

static void cover_phrase(Place *whole, const Phrase *phrase)
{
    if (phrase->tokens.count)
        cover(whole, phrase_place(phrase, phrase->tokens.count - 1));
}

/* A reader of whole texts does not say where a command ends, but its draft shows about where. */
static Place extent_of(const Command *command, size_t end)
{
    Place whole = command->keyword.place;
    cover(&whole, place_at(whole.source, end));
    cover(&whole, command->name.place);
    cover_phrase(&whole, &command->term);
    EACH (sort, command->module.sorts)
        cover(&whole, sort.name.place);
    EACH (draft, command->module.operators)
        cover(&whole, draft.result.place);
    EACH (clause, command->module.clauses) {
        cover(&whole, clause.sort.place);
        cover_phrase(&whole, &clause.phrase);
    }
    return whole;
}

static bool index_command(Indexer *indexer, const Command *command, size_t end)
{
    Walk *walk = (Walk *)indexer;
    Analysis *analysis = walk->analysis;
    const Tram *tram = analysis->tram;
    if (walk->in_text)
        walk->home = tram->files->reading.items[0];
    walk->passages += command->kind == COMMAND_OPEN;
    if (!analysis->running)
        analysis->passage = tram->session->passage.open && command->kind != COMMAND_OPEN ? walk->passages : 0;
    Place whole = extent_of(command, end);
    if (walk_is_home(walk, whole)) {
        analysis->command = whole.offset;
        analysis->command_end = whole.end;
    }
    if (command->kind == COMMAND_VIEW)
        index_declaration(command->name.place, (Entity){ENTITY_VIEW, .name = command->name.name});
    if (command->element && wants_terms(indexer, whole))
        index_element(walk, command->element);
    return !walk->command || walk->command(walk, command, whole);
}

typedef struct {
    const Walk *walk;
    size_t size;
} Original;

static void read_all(void *argument)
{
    const Original *original = argument;
    Walk *walk = duplicate(original->walk, original->size);
    Analysis *analysis = walk->analysis;
    Tram *tram = analysis->tram;
    walk->indexer = (Indexer){index_name, index_phrase, wants_terms, .command = index_command};
    analysis->reported = &walk->indexer.reported;
    tram->files->indexer = &walk->indexer;
    tram_only_check(tram);
    for (size_t i = 0; i < analysis->earlier_count; i++)
        tram_run_file(tram, analysis->earlier[i]);
    walk->in_text = true;
    tram_run_text(tram, analysis->path, analysis->text, analysis->length);
    if (walk->finish)
        walk->finish(walk);
}

void walk_text(const Walk *walk, size_t size)
{
    stack_run(walk->analysis->tram->runtime->stack, read_all, &(Original){walk, size});
}

void editing_check(Analysis *analysis)
{
    walk_text(&(Walk){.analysis = analysis}, sizeof(Walk));
}
