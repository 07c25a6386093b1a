#include "tram/command/session.h"

#include "tram/command/citp/citp.h"
#include "tram/command/event.h"
#include "tram/command/file.h"
#include "tram/command/last_result.h"
#include "tram/command/reduce.h"
#include "tram/command/switch.h"
#include "tram/elaborate/builder.h"
#include "tram/elaborate/expression.h"
#include "tram/elaborate/opening.h"
#include "tram/support/indexer.h"
#include "tram/syntax/reader.h"

#include <assert.h>

static bool declares_anything(const ModuleDraft *draft)
{
    return draft->hides_variables || draft->imports.count || draft->sorts.count || draft->subsorts.count ||
           draft->principal_sort.name || draft->operators.count || draft->clauses.count || draft->lost.count ||
           draft->lost_import;
}

/* A layer whose signature stands alone has no more use for the tables of the passage's earlier layers. */
static void drop_earlier_tables(const Passage *passage, const Module *layer)
{
    if (!passage->open || layer->signature->base)
        return;
    for (Module *earlier = layer->base; earlier != passage->opened && earlier->signature; earlier = earlier->base)
        module_drop_tables(earlier);
}

/* A proof has thousands of passages, and to grow these arrays for each would be much of what it allocates. */
static void keep_arrays(Session *session, const ModuleDraft *draft)
{
    enum { KEPT_MOST = 256 };
    if (draft->operators.capacity > KEPT_MOST || draft->clauses.capacity > KEPT_MOST)
        return;
    session->spare = (ModuleDraft){.operators = draft->operators, .clauses = draft->clauses};
    session->spare.operators.count = session->spare.clauses.count = 0;
}

bool flush_passage(Tram *tram)
{
    if (!declares_anything(&tram->session->passage.pending))
        return true;
    ModuleDraft draft = tram->session->passage.pending;
    tram->session->passage.pending = (ModuleDraft){0};
    const Passage *passage = &tram->session->passage;
    Selection current = tram->session->current;
    bool is_first = passage->open && !passage->lasting && current.module == passage->opened;
    Module *layer = is_first ? build_passage(tram->library, current.module, current.title, &draft)
                             : build_layer(tram->library, current.module, current.title, &draft);
    keep_arrays(tram->session, &draft);
    if (!layer) {
        tram->session->selection_lost = true;
        return false;
    }
    tram->session->current.module = layer;
    drop_earlier_tables(passage, layer);
    return true;
}

bool names_passage(const Tram *tram, const ModuleExpression *expression)
{
    return expression->kind == EXPRESSION_NAME && tram->session->passage.open &&
           (spells(expression->word.name, "%") || spells(expression->word.name, tram->session->current.title));
}

bool refresh_selection(Tram *tram)
{
    Selection *current = &tram->session->current;
    if (!current->stale)
        return true;
    Module *module = evaluate_expression(tram->library, current->expression, current->module);
    if (module)
        *current = (Selection){module, module->title, .expression = current->expression};
    return module;
}

static const ModuleExpression *default_subject(Tram *tram, const Command *command)
{
    const Source *source = command->keyword.place.source;
    const char *name = source && source->language ? source->language->modules.default_subject : NULL;
    if (!name || tram->session->current.module)
        return NULL;
    return NEW(ModuleExpression, EXPRESSION_NAME,
               .word = {name_of(&tram->library->names, name), command->keyword.place});
}

bool choose_subject(Tram *tram, const Command *command, Selection *subject)
{
    if (!flush_passage(tram))
        return false;
    assert(!declares_anything(&tram->session->passage.pending));
    const ModuleExpression *expression = command->subject ? command->subject : default_subject(tram, command);
    if (expression && !names_passage(tram, expression)) {
        Module *module = evaluate_expression(tram->library, expression, tram->session->current.module);
        *subject = (Selection){module, module ? module->title : NULL, .expression = expression};
        if (module)
            library_touch(tram->library, module, tram->session->current.module);
        if (subject->module && tram->switches->auto_context && !tram->session->passage.open &&
            command->kind != COMMAND_OPEN)
            tram->session->current = *subject;
        return subject->module;
    }
    if (!refresh_selection(tram))
        return false;
    *subject = tram->session->current;
    return subject->module ||
           report_error(&tram->host, command->keyword.place, "no module is selected: use 'select', 'open' or 'in M :'");
}

Selection *outer_selection(Tram *tram)
{
    Session *session = tram->session;
    return session->passage.open ? &session->passage.before : &session->current;
}

static bool close_passage(Tram *tram)
{
    bool flushed = flush_passage(tram);
    if (tram->session->passage.open) {
        tram->session->current = tram->session->passage.before;
        event_passage(tram);
    }
    tram->session->passage = (Passage){0};
    return flushed;
}

static bool close_unclosed(Tram *tram, const Command *command)
{
    if (tram->session->passage.open)
        report_warning(&tram->host, command->keyword.place, "closing the passage %s, which was left open",
                       tram->session->current.title);
    return close_passage(tram);
}

bool run_select(Tram *tram, const Command *command)
{
    Selection subject;
    if (!close_unclosed(tram, command) || !choose_subject(tram, command, &subject))
        return false;
    tram->session->current = subject;
    return true;
}

bool run_open(Tram *tram, const Command *command)
{
    Selection subject;
    if (!close_unclosed(tram, command) || !choose_subject(tram, command, &subject))
        return false;
    tram->session->passage = (Passage){.open = true,
                                       .lasting = command->lasting,
                                       .before = tram->session->current,
                                       .opened = subject.module,
                                       .pending = tram->session->spare};
    tram->session->spare = (ModuleDraft){0};
    tram->session->current = (Selection){subject.module, .title = format_string("%%%s", subject.title)};
    return true;
}

bool run_close(Tram *tram, const Command *command)
{
    if (!tram->session->passage.open)
        report_warning(&tram->host, command->keyword.place, "there is no open passage to close");
    return close_passage(tram);
}

/* The name stays with the selected module. */
static bool run_let(Tram *tram, const Command *command)
{
    const Clause *clause = command->module.clauses.items;
    Selection subject;
    const Pattern *value = read_input(tram, &(Command){.keyword = command->keyword, .term = clause->phrase}, &subject);
    library_forget_openings(tram->library);
    if (!value)
        return false;
    map_put(&subject.module->lets, clause->name.name, value);
    index_declaration(clause->name.place, (Entity){ENTITY_LET, clause->name.name, value});
    return true;
}

bool run_declaration(Tram *tram, const Command *command)
{
    bool is_let = is_one_of(command->keyword.name, "let call call-that");
    if (is_let && !tram->session->passage.open && !language_at(command->keyword.place)->selects_subject)
        return run_let(tram, command);
    if (!tram->session->passage.open && !(is_let && tram->session->current.module)) {
        report_warning(&tram->host, command->keyword.place,
                       "skipping this '%s': it stands in no module or open passage", command->keyword.name);
        return true;
    }
    ModuleDraft *pending = &tram->session->passage.pending;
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
        if (!bind_last_result(tram, tram->session->current, &clause.phrase))
            return false;
        PUSH(pending->clauses, clause);
    }
    EACH (name, command->module.lost)
        PUSH(pending->lost, name);
    pending->lost_import |= command->module.lost_import;
    return true;
}

/* A module that is defined again stays selected, in its new form. So does, in CafeOBJ, one that uses it. */
bool run_module(Tram *tram, const Command *command)
{
    Name name = command->module.name.name;
    const Module *old = map_get(&tram->library->modules, name);
    if (!flush_passage(tram) || !library_define(tram->library, &command->module))
        return false;
    if (old && tram->citp->proof && module_uses(tram->citp->subject.module, name))
        citp_forget(tram);
    Module *module = map_get(&tram->library->modules, name);
    library_touch(tram->library, module, tram->session->current.module);
    Selection *selection = outer_selection(tram);
    if (tram->switches->auto_context || (old && selection->module == old))
        *selection = (Selection){module, module->title,
                                 .expression = NEW(ModuleExpression, EXPRESSION_NAME, .word = command->module.name)};
    else if (old && selection->expression && selection->module->language->modules.rebuilds_importers)
        selection->stale |= module_uses(selection->module, name);
    return true;
}

bool run_view(Tram *tram, const Command *command)
{
    return library_define_view(tram->library, command->name, &command->view);
}

/* `reset` restores the standard modules, which never change here. `full reset` forgets the user's too. */
bool run_reset(Tram *tram, const Command *command)
{
    if (spells(command->keyword.name, "reset"))
        return true;
    if (spells(command->keyword.name, "full") && !(command->words.count && spells(LAST(command->words).name, "reset")))
        return report_error(&tram->host, command->keyword.place, "expected 'full reset'");
    citp_forget(tram);
    library_forget(tram->library);
    tram->files->features = (Map){0};
    tram->session->current = (Selection){0};
    tram->session->passage = (Passage){0};
    return true;
}
