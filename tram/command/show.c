#include "tram/command/show.h"

#include "tram/command/citp/citp.h"
#include "tram/command/explore/apply.h"
#include "tram/command/session.h"
#include "tram/elaborate/library.h"
#include "tram/program/program.h"
#include "tram/search/predicate.h"
#include "tram/stepper/describe.h"
#include "tram/support/spelling.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"

#include <stdlib.h>

/* The one that the machine follows: the declared one, or the default that the equations in sight give. */
static Strategy strategy_in(Machine *machine, const Declaration *declaration)
{
    Store *store = machine_store(machine);
    const Symbol *symbol = signature_symbol(store->signature, declaration);
    const Operator *definition =
        program_operator(program_of((Module *)store->signature->module, MODE_REDUCE), store, symbol);
    EACH (overload, symbol->overloads)
        if (overload.declaration == declaration)
            return definition->strategies[overload_index];
    return declaration->attributes.strategy;
}

static void print_attributes(Text *text, const Signature *signature, const Declaration *declaration, Strategy strategy)
{
    const Spelling *spelling = &signature->module->language->spelling;
    static const char *const groupings[] = {"", " l-assoc", " r-assoc"};
    const Attributes *attributes = &declaration->attributes;
    unsigned theory = attributes->theory;
    text_format(text, " %s%s%s%s", spelling->attributes.open, theory & THEORY_ASSOC ? " assoc" : "",
                theory & THEORY_COMM ? " comm" : "", theory & THEORY_IDEM ? " idem" : "");
    if (attributes->identity) {
        text_add(text, theory & THEORY_MATCHES_IDENTITY ? " id: " : " idr: ");
        print_term(text, signature, term_of_pattern(signature_import(signature, attributes->identity)));
    }
    text_format(text, " strat%s ", spelling->attribute_mark);
    print_strategy(text, strategy);
    text_format(text, "%s%s%s prec%s %d%s", attributes->constructor ? " constr" : "", attributes->memo ? " memo" : "",
                attributes->coherent ? " coherent" : "", spelling->attribute_mark, declaration_precedence(declaration),
                groupings[attributes->grouping]);
    for (unsigned i = 0; attributes->gather && i < declaration->arity; i++)
        text_format(text, "%s%c%s", i ? " " : " gather (", attributes->gather[i],
                    i + 1 < declaration->arity ? "" : ")");
    text_format(text, " %s", spelling->attributes.close);
}

static const char *sort_spelling(const Signature *signature, const Sort *sort)
{
    return sort->universal || sort->proper ? sort->name : signature->sorts.items[signature_sort(signature, sort)].name;
}

/* Here and below, the machine has entered the module that is being shown. */
static void print_declaration(Text *text, Machine *machine, const Declaration *declaration)
{
    const Signature *signature = machine_store(machine)->signature;
    text_format(text, "  %s %s :", declaration->attributes.behavioural ? "bop" : "op",
                notation_spelling(&declaration->notation));
    for (unsigned i = 0; i < declaration->arity; i++)
        text_format(text, " %s", sort_spelling(signature, declaration->arguments[i]));
    text_format(text, " -> %s", sort_spelling(signature, declaration->result));
    print_attributes(text, signature, declaration, strategy_in(machine, declaration));
    text_add(text, "\n");
}

static int compare_variables(const void *left, const void *right)
{
    return strcmp(((const Variable *)left)->name, ((const Variable *)right)->name);
}

/* In OBJ3 an equation does not show the sorts of its variables. */
static void print_variables(Text *text, const Signature *signature, const Module *module)
{
    VECTOR(Variable) variables = {0};
    for (size_t i = 0; i < module->variables.capacity; i++)
        if (module->variables.entries[i].key)
            PUSH(variables, *(const Variable *)module->variables.entries[i].value);
    if (variables.count)
        qsort(variables.items, variables.count, sizeof(Variable), compare_variables);
    EACH (variable, variables)
        text_format(text, "  var %s : %s .\n", variable.name, sort_spelling(signature, variable.sort));
}

enum { PART_SORTS = 1, PART_OPERATORS = 2, PART_AXIOMS = 4, PART_VARIABLES = 8, PART_ALL = 15 };

static void print_sorts(Text *text, const Signature *signature, const Module *module)
{
    const Spelling *spelling = &module->language->spelling;
    EACH (sort, module->sorts) {
        const char *star = sort->hidden ? "*" : "";
        text_format(text, "  %s%s%s%s%s\n", star, spelling->sort.open, sort->name, spelling->sort.close, star);
    }
    EACH (subsort, module->subsorts)
        text_format(text, "  %s%s < %s%s\n", spelling->subsort.open, sort_spelling(signature, subsort.lower),
                    sort_spelling(signature, subsort.upper), spelling->subsort.close);
}

static void print_parts(Text *text, Machine *machine, const Module *module, unsigned parts)
{
    const Signature *signature = machine_store(machine)->signature;
    if (parts & PART_SORTS)
        print_sorts(text, signature, module);
    if (parts & PART_OPERATORS)
        EACH (declaration, module->declarations)
            print_declaration(text, machine, declaration);
    if (parts & PART_VARIABLES && !module->language->terms.declares_variables)
        print_variables(text, signature, module);
    if (parts & PART_AXIOMS) {
        EACH (axiom, module->axioms) {
            text_add(text, "  ");
            print_axiom(text, signature, axiom);
            text_add(text, " .\n");
        }
    }
}

/* With `imported`, what the user's other modules contribute is shown too. */
static void print_contents(Text *text, Machine *machine, const Module *module, unsigned parts, bool imported)
{
    EACH (member, module->closure)
        if (module_is_layer_of(member, module) || (imported && !member->standard))
            print_parts(text, machine, member, parts);
}

static void print_parameters(Text *text, const Module *module)
{
    const Language *language = module->language;
    Modules parameters = {0};
    EACH (member, module->closure)
        EACH (parameter, member->parameters)
            if (member == module || (language->modules.layers_are_the_module && module_is_layer_of(member, module)))
                PUSH(parameters, parameter);
    if (!parameters.count)
        return;
    text_format(text, " %s", language->spelling.arguments.open);
    EACH (parameter, parameters)
        text_format(text, "%s%s :: %s", parameter_index ? ", " : "", parameter->name, parameter->theory->title);
    text_add(text, language->spelling.arguments.close);
}

static void print_imports(Text *text, const Module *layer)
{
    const char *common = layer->language->modules.common_import;
    Brackets around = layer->language->spelling.import;
    EACH (import, layer->imports)
        if (!import->parameter && import != layer->base && !(common && spells(import->name, common)))
            text_format(text, "  %s%s%s\n", around.open, import->title, around.close);
}

static void print_module(Text *text, Machine *machine, Selection subject, bool imported)
{
    const Module *module = subject.module;
    const Spelling *spelling = &module->language->spelling;
    text_format(text, "%s %s", module->keyword, subject.title);
    print_parameters(text, module);
    text_format(text, " %s\n", spelling->body_start);
    EACH (member, module->closure)
        if (module_is_layer_of(member, module))
            print_imports(text, member);
    print_contents(text, machine, module, PART_ALL, imported);
    text_format(text, "%s\n", module_is_theory(module) ? spelling->theory_end : spelling->module_end);
}

bool is_show_path(const Command *command)
{
    return (command->kind == COMMAND_SHOW || command->kind == COMMAND_DISPLAY) && command->words.count &&
           spells(command->words.items[0].name, "path");
}

/* A state is `2`, or `0-2` as the search printed it. */
bool find_shown_path(Tram *tram, const Command *command, Path *path)
{
    Word state = LAST(command->words);
    const char *digits = strchr(state.name, '-') ? strchr(state.name, '-') + 1 : state.name;
    char *end;
    size_t number = strtoul(digits, &end, 10);
    *path = (Path){0};
    if (*end || end == digits)
        return report_error(&tram->host, state.place, "'show path' needs the number of a state");
    *path = search_path(tram->machine, number);
    return path->steps.count || report_error(&tram->host, state.place, "the latest search has no state %s", state.name);
}

bool shows_only_labels(const Command *command)
{
    return command->words.count > 2 && spells(command->words.items[1].name, "labels");
}

static bool show_path(Tram *tram, const Command *command)
{
    Path path;
    if (!find_shown_path(tram, command, &path))
        return false;
    bool labels = shows_only_labels(command);
    Text *text = &tram->transcript;
    EACH (step, path.steps) {
        if (labels) {
            if (step.transition)
                text_format(text, "[%s]\n", step.transition->label ? step.transition->label : "");
            continue;
        }
        if (step.transition) {
            text_add(text, "  ");
            print_axiom(text, path.signature, step.transition);
            text_add(text, "\n");
        }
        text_format(text, "[state 0-%zu] ", step.state);
        print_sorted(text, path.signature, step.term);
        text_add(text, "\n");
    }
    return true;
}

/* One word of a mixfix name is near to all of it. */
static const char *near_operators(const Module *module, Name name)
{
    Speller speller = {.word = name};
    EACH (member, module->closure) {
        EACH (declaration, member->declarations) {
            const char *spelling = notation_spelling(&declaration->notation);
            EACH (part, declaration->notation.parts)
                if (part == name)
                    return speller_advice(&(Speller){.nearest = {spelling}, .count = 1});
            speller_offer(&speller, spelling);
        }
    }
    return speller_advice(&speller);
}

static void show_operator(Tram *tram, const Module *module, const Words *words)
{
    Phrase name = {0};
    for (size_t i = 1; i < words->count; i++)
        PUSH(name.tokens, (Token){.name = words->items[i].name});
    Name wanted = phrase_notation(&tram->library->names, name).name;
    Declarations found = module_find_declarations(module, wanted);
    if (!found.count)
        report_warning(&tram->host, LAST(*words).place, "%s has no such operator to show%s", module->title,
                       near_operators(module, wanted));
    EACH (declaration, found)
        print_declaration(&tram->transcript, tram->machine, declaration);
    EACH (member, module->closure)
        EACH (axiom, member->axioms)
            if (found.count && axiom->left->kind == PATTERN_APPLICATION &&
                axiom->left->declaration->notation.name == found.items[0]->notation.name)
                text_format(&tram->transcript, "    %s\n", describe_axiom(module->signature, axiom));
}

static void print_relatives(Text *text, const Signature *signature, SortId sort, bool above)
{
    const char *lead = above ? "    supersorts:" : "    subsorts:";
    EACH (other, signature->sorts) {
        SortId id = (SortId)other_index;
        if (other.sort && id != sort && id != SORT_UNIVERSAL &&
            sort_at_most(signature, above ? sort : id, above ? id : sort)) {
            text_format(text, "%s %s", lead, other.name);
            lead = "";
        }
    }
    text_add(text, *lead ? "" : "\n");
}

/* Its place in the order, and the operators that give it. */
static void show_sort(Tram *tram, Module *module, Word name)
{
    Text *text = &tram->transcript;
    Scope scope = {&tram->host, &tram->library->names, .module = module};
    Sorts found = scope_sorts(&scope, name.name);
    if (!found.count)
        report_warning(&tram->host, name.place, "%s has no such sort to show%s", module->title,
                       scope_sort_advice(&scope, name.name));
    EACH (sort, found) {
        text_format(text, "  sort %s, of %s\n", sort->name, sort->owner->title);
        print_relatives(text, module->signature, signature_sort(module->signature, sort), false);
        print_relatives(text, module->signature, signature_sort(module->signature, sort), true);
        EACH (member, module->closure)
            EACH (declaration, member->declarations)
                if (declaration->result == sort)
                    print_declaration(text, tram->machine, declaration);
    }
}

static unsigned parts_named(Name name)
{
    return (is_one_of(name, "sorts sort sign signature") ? PART_SORTS : 0) |
           (is_one_of(name, "ops sign signature") ? PART_OPERATORS : 0) |
           (is_one_of(name, "vars") ? PART_VARIABLES : 0) |
           (is_one_of(name, "axioms axs eqs rule rules") ? PART_AXIOMS : 0);
}

static bool show_fact(Text *text, Name fact, Selection subject)
{
    const Sort *principal = module_principal_sort(subject.module);
    if (is_one_of(fact, "name select"))
        text_format(text, "%s\n", subject.title);
    else if (is_one_of(fact, "principal-sort psort") && principal)
        text_format(text, "%s\n", principal->name);
    else
        return false;
    return true;
}

bool run_show(Tram *tram, const Command *command)
{
    const Words *words = &command->words;
    Name first = words->count ? words->items[0].name : NULL;
    if (is_show_path(command))
        return show_path(tram, command);
    if (citp_shows(tram, command) || calculation_shows(tram, command))
        return true;
    if (is_one_of(first, "modules")) {
        EACH (module, tram->library->defined)
            text_format(&tram->transcript, "%s\n", module->name);
        return true;
    }
    if (!flush_passage(tram))
        return false;

    bool one_sort = is_one_of(first, "sort") && words->count > 1;
    Module *named = first && command->may_end_with_module && !one_sort && !spells(first, "op")
                        ? library_find(tram->library, LAST(*words).name, language_at(command->keyword.place))
                        : NULL;
    if (!named && !command->subject && !refresh_selection(tram))
        return false;
    Selection subject = named ? (Selection){named, .title = named->title} : tram->session->current;
    if (command->subject && !choose_subject(tram, command, &subject))
        return false;
    if (subject.module && !command->may_end_with_module && show_fact(&tram->transcript, first, subject))
        return true;
    bool whole = !first || is_one_of(LAST(*words).name, "all abbrev params subs verbose") ||
                 is_one_of(first, "module mod") || (named && words->count == 1);
    unsigned parts = 0;
    EACH (word, *words)
        parts |= parts_named(word.name);
    if (!subject.module || !(whole || parts || is_one_of(first, "op"))) {
        report_warning(&tram->host, command->keyword.place,
                       "skipping this '%s': there is nothing of the kind to display", command->keyword.name);
        return true;
    }
    if (!signature_of(subject.module, &tram->host))
        return false;
    machine_enter(tram->machine, subject.module, MODE_REDUCE);
    if (whole)
        print_module(&tram->transcript, tram->machine, subject, command->keyword.name[0] == 'd');
    else if (one_sort)
        show_sort(tram, subject.module, words->items[1]);
    else if (is_one_of(first, "op"))
        show_operator(tram, subject.module, words);
    else
        print_contents(&tram->transcript, tram->machine, subject.module, parts, true);
    return true;
}
