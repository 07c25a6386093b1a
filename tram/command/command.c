/* Runs one command, and keeps the selection and the open passage. */
#include "tram/command/last_result.h"
#include "tram/command/state.h"
#include "tram/syntax/reader.h"

static size_t declaration_count(const ModuleDraft *draft)
{
    return draft->hides_variables + draft->imports.count + draft->sorts.count + draft->subsorts.count +
           !!draft->principal_sort.name + draft->operators.count + draft->clauses.count + draft->lost.count +
           draft->lost_import;
}

/* A layer whose signature stands alone has no more use for the tables of the passage's earlier layers. */
static void drop_earlier_tables(const Passage *passage, const Module *layer)
{
    if (!passage->open || passage->lasting || layer->signature->base)
        return;
    for (Module *earlier = layer->base; earlier != passage->opened && earlier->signature; earlier = earlier->base)
        module_drop_tables(earlier);
}

bool flush_passage(Tram *tram)
{
    ModuleDraft draft = tram->passage.pending;
    if (!declaration_count(&draft))
        return true;
    tram->passage.pending = (ModuleDraft){0};
    Module *layer = build_layer(&tram->library, tram->current.module, tram->current.title, &draft);
    if (!layer) {
        tram->selection_lost = true;
        return false;
    }
    tram->current.module = layer;
    drop_earlier_tables(&tram->passage, layer);
    return true;
}

bool names_passage(const Tram *tram, const ModuleExpression *expression)
{
    return expression->kind == EXPRESSION_NAME && tram->passage.open &&
           (spells(expression->word.name, "%") || spells(expression->word.name, tram->current.title));
}

bool refresh_selection(Tram *tram)
{
    Selection *current = &tram->current;
    if (!current->stale)
        return true;
    Module *module = evaluate_expression(&tram->library, current->expression, current->module);
    if (module)
        *current = (Selection){module, module->title, .expression = current->expression};
    return module;
}

bool choose_subject(Tram *tram, const Command *command, Selection *subject)
{
    if (!flush_passage(tram))
        return false;
    const ModuleExpression *expression = command->subject;
    if (expression && !names_passage(tram, expression)) {
        Module *module = evaluate_expression(&tram->library, expression, tram->current.module);
        *subject = (Selection){module, module ? module->title : NULL, .expression = expression};
        if (module)
            library_touch(&tram->library, module, tram->current.module);
        if (subject->module && tram->auto_context && !tram->passage.open && command->kind != COMMAND_OPEN)
            tram->current = *subject;
        return subject->module;
    }
    if (!refresh_selection(tram))
        return false;
    *subject = tram->current;
    return subject->module ||
           report_error(&tram->host, command->keyword.place, "no module is selected: use 'select', 'open' or 'in M :'");
}

static bool close_passage(Tram *tram)
{
    bool flushed = flush_passage(tram);
    if (tram->passage.open) {
        tram->current = tram->passage.before;
        event_passage(tram);
    }
    tram->passage = (Passage){0};
    return flushed;
}

static bool close_unclosed(Tram *tram, const Command *command)
{
    if (tram->passage.open)
        report_warning(&tram->host, command->keyword.place, "closing the passage %s, which was left open",
                       tram->current.title);
    return close_passage(tram);
}

static bool run_select(Tram *tram, const Command *command)
{
    Selection subject;
    if (!close_unclosed(tram, command) || !choose_subject(tram, command, &subject))
        return false;
    tram->current = subject;
    return true;
}

static bool run_open(Tram *tram, const Command *command)
{
    Selection subject;
    if (!close_unclosed(tram, command) || !choose_subject(tram, command, &subject))
        return false;
    tram->passage =
        (Passage){.open = true, .lasting = command->lasting, .before = tram->current, .opened = subject.module};
    tram->current = (Selection){subject.module, .title = format_string("%%%s", subject.title)};
    return true;
}

static bool run_close(Tram *tram, const Command *command)
{
    if (!tram->passage.open)
        report_warning(&tram->host, command->keyword.place, "there is no open passage to close");
    return close_passage(tram);
}

/* The name stays with the selected module. */
static bool run_let(Tram *tram, const Command *command)
{
    const Clause *clause = command->module.clauses.items;
    Selection subject;
    const Pattern *value = read_input(tram, &(Command){.keyword = command->keyword, .term = clause->phrase}, &subject);
    if (value)
        map_put(&subject.module->lets, clause->name.name, value);
    return value;
}

static bool run_declaration(Tram *tram, const Command *command)
{
    bool is_let = is_one_of(command->keyword.name, "let call call-that");
    if (is_let && !tram->passage.open && !language_at(command->keyword.place)->selects_subject)
        return run_let(tram, command);
    if (!tram->passage.open && !(is_let && tram->current.module)) {
        report_warning(&tram->host, command->keyword.place,
                       "skipping this '%s': it stands in no module or open passage", command->keyword.name);
        return true;
    }
    ModuleDraft *pending = &tram->passage.pending;
    if (is_one_of(command->keyword.name, "psort principal-sort"))
        pending->principal_sort = command->module.principal_sort;
    EACH (import, command->module.imports)
        PUSH(pending->imports, import);
    EACH (sort, command->module.sorts)
        PUSH(pending->sorts, sort);
    EACH (subsort, command->module.subsorts)
        PUSH(pending->subsorts, subsort);
    EACH (draft, command->module.operators)
        PUSH(pending->operators, draft);
    EACH (clause, command->module.clauses) {
        if (!bind_last_result(tram, tram->current, &clause.phrase))
            return false;
        PUSH(pending->clauses, clause);
    }
    EACH (name, command->module.lost)
        PUSH(pending->lost, name);
    pending->lost_import |= command->module.lost_import;
    return true;
}

/* A module that is defined again stays selected, in its new form. So does, in CafeOBJ, one that uses it. */
static bool run_module(Tram *tram, const Command *command)
{
    Name name = command->module.name.name;
    const Module *old = map_get(&tram->library.modules, name);
    if (!flush_passage(tram) || !library_define(&tram->library, &command->module))
        return false;
    Module *module = map_get(&tram->library.modules, name);
    library_touch(&tram->library, module, tram->current.module);
    Selection *selection = tram->passage.open ? &tram->passage.before : &tram->current;
    if (tram->auto_context || (old && selection->module == old))
        *selection = (Selection){module, module->title,
                                 .expression = NEW(ModuleExpression, EXPRESSION_NAME, .word = command->module.name)};
    else if (old && selection->expression && selection->module->language->modules.rebuilds_importers)
        selection->stale |= module_uses(selection->module, name);
    return true;
}

static bool run_view(Tram *tram, const Command *command)
{
    return library_define_view(&tram->library, command->name, &command->view);
}

/* `reset` restores the standard modules, which never change here. `full reset` forgets the user's too. */
static bool run_reset(Tram *tram, const Command *command)
{
    if (spells(command->keyword.name, "reset"))
        return true;
    if (spells(command->keyword.name, "full") && !(command->words.count && spells(LAST(command->words).name, "reset")))
        return report_error(&tram->host, command->keyword.place, "expected 'full reset'");
    library_forget(&tram->library);
    tram->features = (Map){0};
    tram->current = (Selection){0};
    tram->passage = (Passage){0};
    return true;
}

static bool dispatch(Tram *tram, const Command *command)
{
    switch (command->kind) {
    case COMMAND_END:
    case COMMAND_NOTHING: return true;
    case COMMAND_QUIT: return tram->quit = true;
    case COMMAND_MODULE: return run_module(tram, command);
    case COMMAND_DECLARE: return run_declaration(tram, command);
    case COMMAND_VIEW: return run_view(tram, command);
    case COMMAND_SELECT: return run_select(tram, command);
    case COMMAND_OPEN: return run_open(tram, command);
    case COMMAND_CLOSE: return run_close(tram, command);
    case COMMAND_REDUCE:
    case COMMAND_EXECUTE:
    case COMMAND_REDUCE_BEHAVIOURALLY: return run_reduction(tram, command);
    case COMMAND_WHY: return run_why(tram, command);
    case COMMAND_START: return run_start(tram, command);
    case COMMAND_APPLY: return run_apply(tram, command);
    case COMMAND_PARSE: return run_parse(tram, command);
    case COMMAND_INPUT: return run_file(tram, command->name.name, command->name.place);
    case COMMAND_REQUIRE: return run_require(tram, command);
    case COMMAND_CHANGE_DIRECTORY: return run_change_directory(tram, command);
    case COMMAND_PROVIDE: map_put(&tram->features, command->name.name, command->name.name); return true;
    case COMMAND_SHOW: return run_show(tram, command);
    case COMMAND_SET: return run_set(tram, command);
    case COMMAND_RESET: return run_reset(tram, command);
    }
    return false;
}

bool run_command(Tram *tram, const Command *command)
{
    /* Each command of a file has a budget of its own. */
    if (command->kind != COMMAND_INPUT && command->kind != COMMAND_REQUIRE)
        meter_start(tram);
    bool good = (tram->library.checking && is_query(command) ? check_query : dispatch)(tram, command);
    meter_stop(tram);
    return good;
}
