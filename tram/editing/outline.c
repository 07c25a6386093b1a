/* A text's outline, and the run of one of its passages or reductions. */
#include "tram/command/command.h"
#include "tram/command/session.h"
#include "tram/editing/walk.h"
#include "tram/elaborate/library.h"
#include "tram/support/stack.h"
#include "tram/syntax/hocl/element.h"
#include "tram/syntax/printer.h"

enum { TITLE_BYTES_MOST = 80 };

typedef struct {
    Walk walk;
    ItemTaker *take;
    VECTOR(Item) items;
    size_t outer; /* the latest item that is not nested */
} Outline;

/* A request to generate proofs is one command, though each of its obligations is a span. */
static bool can_run(const Command *command)
{
    return command_info(command)->begins_span || command->kind == COMMAND_GENERATE;
}

/* The start of the text, on one line. */
static const char *title_of(Place place)
{
    Text text = {0};
    const char *source = place.source->text;
    for (size_t i = place.offset; i < place.end && text.length <= TITLE_BYTES_MOST; i++) {
        if ((unsigned char)source[i] > ' ')
            text_append(&text, source + i, 1);
        else if (text.length && (unsigned char)source[i - 1] > ' ' && i + 1 < place.end)
            text_add(&text, " ");
    }
    return text_abridged(&text, TITLE_BYTES_MOST);
}

static void add(Outline *outline, Item item)
{
    if (!item.nested)
        outline->outer = outline->items.count;
    PUSH(outline->items, item);
}

/* What a reader made up, or took from another file, is left out. */
static void add_named(Outline *outline, ItemKind kind, Word name, const char *detail, bool nested)
{
    if (walk_is_home(&outline->walk, name.place) && narrow_to_name(&name.place, name.name))
        add(outline, (Item){kind, name.name, detail, name.place, name.place, .nested = nested});
}

static void add_operator(Outline *outline, const OperatorDraft *draft, bool nested)
{
    Place place = draft->place;
    EACH (part, draft->notation.parts)
        if (part && !narrow_to_name(&(Place){place.source, place.offset, place.end}, part))
            return;
    Text sorts = {0};
    EACH (argument, draft->arguments)
        text_format(&sorts, "%s ", argument.name);
    if (draft->result.name)
        text_format(&sorts, "-> %s", draft->result.name);
    if (walk_is_home(&outline->walk, place))
        add(outline, (Item){draft->arguments.count ? ITEM_OPERATOR : ITEM_CONSTANT, notation_spelling(&draft->notation),
                            text_string(&sorts), place, place, .nested = nested});
}

static void add_declarations(Outline *outline, const ModuleDraft *draft, bool nested)
{
    stack_check();
    if (draft->earlier)
        add_declarations(outline, draft->earlier, nested);
    Map seen = {0};
    EACH (sort, draft->sorts) {
        if (!map_get(&seen, sort.name.name))
            add_named(outline, ITEM_SORT, sort.name, "", nested);
        map_put(&seen, sort.name.name, sort.name.name);
    }
    for (size_t i = 0; i < draft->operators.count; i++)
        add_operator(outline, &draft->operators.items[i], nested);
    EACH (clause, draft->clauses)
        if (clause.kind == CLAUSE_AXIOM || clause.kind == CLAUSE_LET)
            add_named(outline, clause.kind == CLAUSE_LET ? ITEM_CONSTANT : ITEM_AXIOM, clause.name, "", nested);
}

/* The rules and values that its outermost `let`s name. */
static void add_lets(Outline *outline, const Element *element)
{
    for (; element->kind == ELEMENT_LET; element = LAST(element->parts))
        add_named(outline, element_is_rule(element->parts.items[0]) ? ITEM_AXIOM : ITEM_CONSTANT,
                  (Word){element->name, element_name_place(element)}, "", true);
}

static void add_definition(Outline *outline, const Command *command, Place whole)
{
    size_t count = outline->items.count;
    if (command->kind == COMMAND_MODULE)
        add_named(outline, ITEM_MODULE, command->module.name, "", false);
    else
        add_named(outline, ITEM_VIEW, command->name, "", false);
    if (outline->items.count > count)
        LAST(outline->items).whole = whole;
    add_declarations(outline, &command->module, outline->items.count > count);
}

static bool add_command(Walk *walk, const Command *command, Place whole)
{
    Outline *outline = (Outline *)walk;
    const CommandInfo *info = command_info(command);
    if (!walk_is_home(walk, whole) || !command->keyword.name)
        return true;
    bool nested = walk->analysis->passage && !info->selects && outline->items.count &&
                  outline->items.items[outline->outer].kind == ITEM_PASSAGE;
    if (info->defines)
        add_definition(outline, command, whole);
    else if (can_run(command))
        add(outline, (Item){command->kind == COMMAND_OPEN ? ITEM_PASSAGE : ITEM_REDUCTION, title_of(whole), "",
                            command->keyword.place, whole, .nested = nested});
    else if (command->kind == COMMAND_DECLARE)
        add_declarations(outline, &command->module, nested);
    if (info->begins_span && command->element)
        add_lets(outline, command->element);
    if (nested && !info->defines)
        outline->items.items[outline->outer].whole.end = whole.end;
    return true;
}

static void give_items(Walk *walk)
{
    const Outline *outline = (const Outline *)walk;
    EACH (item, outline->items)
        outline->take(walk->analysis->context, &item);
}

void editing_outline(Analysis *analysis, ItemTaker *take)
{
    Outline outline = {{.analysis = analysis, .command = add_command, .finish = give_items}, .take = take};
    walk_text(&outline.walk, sizeof outline);
}

/* Runs. */

typedef struct {
    Walk walk;
    size_t offset;
    bool is_passage;
    bool may_need_last_result;
} Run;

static bool run_if_chosen(Walk *walk, const Command *command, Place whole)
{
    Run *run = (Run *)walk;
    Analysis *analysis = walk->analysis;
    Tram *tram = analysis->tram;
    const CommandInfo *info = command_info(command);
    if (analysis->running)
        return run->is_passage && tram->session->passage.open && !(info->selects && walk_is_home(walk, whole));
    if (!walk_is_home(walk, whole) || whole.offset != run->offset || !can_run(command)) {
        /* A step by hand changes `$$term`. */
        tram->library->checking = !(run->may_need_last_result && command->kind == COMMAND_STEP);
        return true;
    }
    if (tram->session->selection_lost && !command->subject)
        return false;
    analysis->running = true;
    run->is_passage = command->kind == COMMAND_OPEN;
    tram->library->checking = false;
    return true;
}

bool editing_run(Analysis *analysis, size_t offset)
{
    Run run = {{.analysis = analysis, .command = run_if_chosen}, .offset = offset};
    run.may_need_last_result = offset < analysis->length && strstr(analysis->text + offset, "$$");
    analysis->tram->library->derives_in_check = true;
    walk_text(&run.walk, sizeof run);
    return analysis->running;
}
