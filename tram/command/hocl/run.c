#include "tram/command/hocl/run.h"

#include "tram/command/event.h"
#include "tram/command/file.h"
#include "tram/command/meter.h"
#include "tram/command/reduce.h"
#include "tram/command/session.h"
#include "tram/command/span.h"
#include "tram/command/switch.h"
#include "tram/coordinate/chemical/chemistry.h"
#include "tram/elaborate/library.h"
#include "tram/elaborate/standard.h"
#include "tram/machine/profile.h"
#include "tram/support/clock.h"
#include "tram/support/indexer.h"
#include "tram/support/spelling.h"

#include <inttypes.h>

/* `use`. */

static void add_used(Tram *tram, Module *module)
{
    Modules *used = &tram->library->used;
    size_t kept = 0;
    EACH (other, *used)
        if (other->name != module->name)
            used->items[kept++] = other;
    used->count = kept;
    PUSH(*used, module);
    /* The scanner takes `char-code` for one name only if it knows of it. */
    EACH (declaration, module->declarations)
        map_put(&tram->library->declared, declaration->notation.name, declaration->notation.name);
}

/* A module with parameters has no terms to compute with, though its instances have. */
static bool is_usable(const Module *module)
{
    return !module_is_theory(module) && !module_free_parameters(module).count;
}

static bool use_file(Tram *tram, Word file)
{
    Map known = {0};
    EACH (module, tram->library->defined)
        map_put(&known, module, module);
    if (!run_file(tram, file.name, file.place) || !flush_passage(tram))
        return false;
    tram->files->quit = false; /* a file that ends with `quit` has only ended itself */
    EACH (module, tram->library->defined)
        if (!map_get(&known, module) && is_usable(module))
            add_used(tram, module);
    return true;
}

/* A standard module is that of the language whose modules are used already. */
static bool use_module(Tram *tram, Word name)
{
    Library *library = tram->library;
    Modules used = tram->library->used;
    const Module *own = map_get(&library->modules, name.name);
    const Language *language = own ? own->language : used.count ? used.items[0]->language : language_at(name.place);
    Module *module = library_find(library, name.name, language);
    if (!module)
        module = library_find(library, name.name, language_at(name.place));
    if (module && !is_usable(module))
        return report_error(&tram->host, name.place,
                            "%s is a theory or has parameters: use a module that instantiates it", name.name);
    if (module) {
        index_use(name.place, (Entity){ENTITY_MODULE, name.name, module});
        add_used(tram, module);
        return true;
    }
    Speller speller = {.word = name.name};
    ModuleNames names = library_names(library, language);
    EACH (known, names)
        speller_offer(&speller, known);
    const char *advice = speller_advice(&speller);
    return report_error(&tram->host, name.place, "there is no module '%s'%s", name.name,
                        *advice ? advice : ": the name of a file goes in quotes");
}

bool run_use(Tram *tram, const Command *command)
{
    return command->subject ? use_module(tram, command->subject->word) : use_file(tram, command->name);
}

/* Elements. */

static bool is_profiled(const Tram *tram)
{
    return tram->host.events & (TRAM_EVENT_EQUATION_COST | TRAM_EVENT_OPERATOR_COST);
}

static Chemistry *lower_element(Tram *tram, const Command *command)
{
    bool traces = tram->switches->trace || tram->switches->trace_whole;
    ChemistryOptions options = {
        &tram->host, .truth = library_standard(tram->library, "TRUTH-VALUE", language_at(command->keyword.place)),
        .spreads = tram->spans->hooks.next_section && !traces && !is_profiled(tram),
        .trace = traces ? &tram->transcript : NULL};
    /* A module may have been defined again since it was used. */
    EACH (module, tram->library->used) {
        Module *current = module->standard ? module : library_find(tram->library, module->name, module->language);
        if (current)
            PUSH(options.used, current);
    }
    return chemistry_of(command->element, options);
}

bool check_element(Tram *tram, const Command *command)
{
    return lower_element(tram, command);
}

static const char *rule_text(const ChemicalRule *rule)
{
    const char *text = element_text(rule->source);
    return rule->is_named ? format_string("%s = %s", rule->name, text) : text;
}

/* What the lowering's own operators cost is charged to the rules that they came from. */
static void tell_costs(Tram *tram, const Chemistry *chemistry)
{
    double *seconds = NEW_ARRAY(double, chemistry->rules.count + 1);
    Costs costs = machine_take_costs(tram->machine);
    EACH (cost, costs) {
        const Generated *generated = generated_of(chemistry, cost.declaration);
        if (!generated)
            event_cost(tram, &cost);
        else if (generated->rule && !cost.axiom)
            seconds[generated->rule->number] += cost.seconds;
    }
    EACH (rule, chemistry->rules) {
        TramEvent event = {TRAM_EVENT_EQUATION_COST, .subject = rule_text(rule), .count = rule->reactions,
                           .seconds = seconds[rule_index]};
        event_tell(tram, event, rule->source->place);
        event.kind = TRAM_EVENT_OPERATOR_COST;
        event.subject = rule->name;
        event_tell(tram, event, rule->source->place);
    }
}

/* NULL if none has reacted. */
static const char *describe_busiest(const Chemistry *chemistry)
{
    const ChemicalRule *busiest = NULL;
    EACH (rule, chemistry->rules)
        busiest = rule->reactions > (busiest ? busiest->reactions : 0) ? rule : busiest;
    if (!busiest)
        return NULL;
    return format_string("the busiest rule was %s on line %u, with %" PRIu64 " reaction%s",
                         busiest->is_named ? format_string("'%s'", busiest->name) : "the one",
                         place_locate(busiest->source->place).line, busiest->reactions,
                         busiest->reactions == 1 ? "" : "s");
}

typedef struct {
    Tram *tram;
    Chemistry *chemistry;
    Term result;
} Experiment;

static void reduce(void *argument)
{
    Experiment *experiment = argument;
    Tram *tram = experiment->tram;
    experiment->result =
        tram->spans->reducer.reduce(tram->spans->reducer.context, tram->machine, experiment->chemistry->input);
    if (experiment->result)
        meter_check_rewrites(tram);
}

/* TERM_NONE on a rank that only helps. */
static Term react_to_rest(Tram *tram, Chemistry *chemistry)
{
    Experiment experiment = {tram, chemistry, TERM_NONE};
    chemistry_enter(chemistry, tram->machine);
    Fault fault = fault_catch(reduce, &experiment);
    if (fault) {
        chemistry->grid = NULL;
        meter_stop(tram);
        tram->meter->remark = describe_busiest(chemistry);
    }
    if (is_profiled(tram))
        tell_costs(tram, chemistry);
    if (fault)
        fault_raise(fault);
    return experiment.result;
}

static void show_result(Tram *tram, const Chemistry *chemistry, TramEvent event, Term result)
{
    event.sort = molecule_sort_name(chemistry, result);
    if (tram->host.events & TRAM_EVENT_RESULT) {
        Text text = {0};
        print_molecule(&text, chemistry, result);
        event.term = text_for_host(&text);
        event_tell(tram, event, tram->place);
    }
    text_add(&tram->transcript, "(");
    print_molecule(&tram->transcript, chemistry, result);
    text_format(&tram->transcript, "):%s\n", event.sort);
}

bool run_element(Tram *tram, const Command *command)
{
    double start = clock_seconds();
    Chemistry *chemistry = lower_element(tram, command);
    if (!chemistry)
        return false;
    double parsing = clock_seconds() - start;
    TramEvent event = {TRAM_EVENT_RESULT, .module = chemistry->module->title,
                       .subject = element_text(command->element)};
    if (!tram->host.quiet)
        text_format(&tram->transcript, "-- execute in %s : %s\n", event.module, event.subject);
    show_now(tram);

    start = clock_seconds();
    uint64_t rewrites = machine_rewrites(tram->machine);
    Term result = react_to_rest(tram, chemistry);
    event.seconds = clock_seconds() - start;
    event.count = machine_rewrites(tram->machine) - rewrites;
    if (result == TERM_NONE)
        return true;
    if (chemistry_has_failed(chemistry, result)) {
        Failure failure = chemistry->failure;
        text_flush(&tram->transcript);
        return report_error(&tram->host, (failure.rule ? failure.rule->source : command->element)->place, "%s",
                            failure.message);
    }
    show_result(tram, chemistry, event, result);
    if (!tram->host.quiet)
        print_statistics(tram, parsing, event.seconds, event.count);
    return true;
}
