/* What the name at an offset means, and where all names are declared. */
#include "tram/command/state.h"
#include "tram/editing/declaration.h"
#include "tram/editing/focus.h"
#include "tram/elaborate/library.h"

enum { TERM_BYTES_MOST = 200 };

static Reference reference_of(const Walk *walk, const Mention *mention)
{
    bool in_passage = mention->declarations.count == 1 && mention->declarations.items[0]->owner->base &&
                      !mention->declarations.items[0]->owner->language->selects_subject;
    return (Reference){mention->place, walk_definitions(walk, mention), mention->declares,
                       .local = mention->is_inline || in_passage};
}

typedef struct {
    Walk walk;
    ReferenceTaker *take;
} Listing;

static void list_reference(Walk *walk, const Mention *mention)
{
    Reference reference = reference_of(walk, mention);
    if (reference.definitions.count && !mention->continues)
        ((Listing *)walk)->take(walk->analysis->context, &reference);
}

void editing_references(Analysis *analysis, ReferenceTaker *take)
{
    Listing listing = {{.analysis = analysis, .mention = list_reference}, take};
    walk_text(&listing.walk, sizeof listing);
}

/* Descriptions. */

static void describe_sort(Text *text, const Sort *sort)
{
    text_format(text, "sort %s, from %s\n", sort->name, sort->owner->title);
    const Spelling *spelling = &sort->owner->language->spelling;
    EACH (subsort, sort->owner->subsorts)
        if (subsort.lower == sort || subsort.upper == sort)
            text_format(text, "%s%s < %s%s\n", spelling->subsort.open, subsort.lower->name, subsort.upper->name,
                        spelling->subsort.close);
}

static void describe_operators(Text *text, const Tram *tram, const Mention *mention)
{
    Declarations declarations = mention->declarations;
    if (mention->declares)
        declarations = module_find_declarations(LAST(declarations)->owner, LAST(declarations)->notation.name);
    EACH (declaration, declarations)
        text_format(text, "%s, from %s\n", describe_operator(tram, declaration), declaration->owner->title);
}

static void describe_entity(Text *text, const Tram *tram, const Mention *mention)
{
    Entity entity = mention->entity;
    const Module *module = entity.object;
    if (mention->description)
        text_format(text, "%s\n", mention->description);
    else if (entity.kind == ENTITY_OPERATOR)
        describe_operators(text, tram, mention);
    else if (entity.kind == ENTITY_VARIABLE)
        text_format(text, "var %s : %s\n", entity.name, ((const Variable *)entity.object)->sort->name);
    else if (entity.kind == ENTITY_SORT && entity.object)
        describe_sort(text, entity.object);
    else if (entity.kind == ENTITY_MODULE && module && module->parameter)
        text_format(text, "%s :: %s\n", entity.name, module->theory->title);
    else if (entity.kind == ENTITY_MODULE && module)
        text_format(text, "%s %s%s\n", module->keyword, module->title, module->standard ? ", which is standard" : "");
    else if (entity.kind == ENTITY_VIEW || entity.kind == ENTITY_LET)
        text_format(text, "%s %s\n", entity.kind == ENTITY_VIEW ? "view" : "let", entity.name);
}

static const char *describe(const Tram *tram, const Mention *mention)
{
    Text text = {0}, term = {0};
    if (!mention->is_silent)
        describe_entity(&text, tram, mention);
    if (mention->sort && (mention->is_silent || mention->entity.kind == ENTITY_OPERATOR)) {
        text_append(&term, mention->term.source->text + mention->term.offset, mention->term.end - mention->term.offset);
        text_format(&text, "%s%s : %s\n", text.length ? "\n" : "", text_abridged(&term, TERM_BYTES_MOST),
                    mention->sort);
    }
    return text_string(&text);
}

/* The name at an offset. */

typedef struct {
    Focus focus;
    ReferenceTaker *take;
    Mention best;
    Reference reference;
} Explanation;

/* In `f(a)`, a cursor before the `a` is on it, and one after it is still nearer to it than to the bracket. */
static int merit(const Walk *walk, const Mention *mention)
{
    if (!walk_has_focus_in(walk, mention->place))
        return 0;
    return 1 + 2 * !mention->is_silent + (walk->focus < mention->place.end);
}

static void weigh(Walk *walk, const Mention *mention)
{
    Explanation *explanation = (Explanation *)walk;
    focus_notice(&explanation->focus, mention);
    if (merit(walk, mention) <= merit(walk, &explanation->best))
        return;
    explanation->best = *mention;
    explanation->reference = reference_of(walk, mention);
}

/* For a statement that could not be read, and for names that nothing looks up. */
static void explain_by_name(Explanation *explanation)
{
    Focus *focus = &explanation->focus;
    Walk *walk = &focus->walk;
    if (!walk_has_focus_in(walk, focus->command) || !focus->in_sight.count)
        return;
    Lexer lexer = lexer_open(&walk->analysis->tram->library->names, walk->home);
    lexer.offset = focus->command.offset;
    Token token;
    while (lexer_skip_comments(&lexer, NULL), (token = lexer_next(&lexer)).name && token.offset <= walk->focus) {
        Word word = word_of_token(walk->home, token);
        if (token.end < walk->focus || strchr("(),[]{}:=.", token.name[0]))
            continue;
        EACH (module, focus->in_sight)
            if (walk_by_name(walk, module, word))
                return;
    }
}

static void explain(Walk *walk)
{
    Explanation *explanation = (Explanation *)walk;
    focus_settle(&explanation->focus);
    if (!explanation->best.place.source)
        explain_by_name(explanation);
    if (!explanation->best.place.source)
        return;
    explanation->reference.description = describe(walk->analysis->tram, &explanation->best);
    explanation->take(walk->analysis->context, &explanation->reference);
}

void editing_explain(Analysis *analysis, size_t offset, ReferenceTaker *take)
{
    Explanation explanation = {focus_at(analysis, offset), .take = take};
    explanation.focus.walk.mention = weigh;
    explanation.focus.walk.finish = explain;
    walk_text(&explanation.focus.walk, sizeof explanation);
}
