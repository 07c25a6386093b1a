/* `search`, `show path` and `show search graph`. A search is a reduction of one of the search predicates. */
#include "tram/command/event.h"
#include "tram/command/least_sort.h"
#include "tram/command/maude/commands.h"
#include "tram/command/meter.h"
#include "tram/command/span.h"
#include "tram/command/switch.h"
#include "tram/elaborate/library.h"
#include "tram/module/pattern.h"
#include "tram/search/predicate.h"
#include "tram/support/clock.h"
#include "tram/syntax/maude/printer.h"
#include "tram/theory/value.h"

static void print_progress(Tram *tram)
{
    if (tram->switches->hides_statistics)
        return;
    text_format(&tram->transcript, "states: %zu%s", search_running_totals(tram->machine).states,
                tram->host.quiet ? "\n" : "  ");
    if (!tram->host.quiet)
        print_rewrites(tram, machine_rewrites(tram->machine) - tram->meter->rewrites_before,
                       clock_seconds() - tram->session->resumable->start);
}

static void print_solution(void *context, const Solution *solution)
{
    Tram *tram = context;
    Resumable *search = tram->session->resumable;
    search->solutions = solution->number + 1;
    if (solution->number < search->shown)
        return;
    event_solution(tram, solution);
    text_format(&tram->transcript, "\nSolution %zu (state %zu)\n", search->solutions, solution->state);
    print_progress(tram);
    print_substitution(tram, solution->assignments, solution->assignment_count);
}

static void print_end(void *context, SearchEnd end, size_t bound)
{
    (void)bound;
    Tram *tram = context;
    spans_notice_search(tram);
    if (end == SEARCH_FOUND_ENOUGH)
        return;
    text_add(&tram->transcript, tram->session->resumable->solutions ? "\nNo more solutions.\n" : "\nNo solution.\n");
    print_progress(tram);
}

/* `=>1` is `=>+` to a depth of one. */
static const Pattern *predicate_of(const Command *command, const Problem *problem)
{
    const Signature *signature = problem->subject.module->signature;
    bool one_step = spells(problem->arrow, "=>1");
    const char *name = format_string("_ = ( _ , _ ) %s _ suchThat _", one_step ? "=>+" : problem->arrow);
    const Pattern *arguments[] = {problem->term, pattern_of_bound(command->bounds[0]),
                                  pattern_of_bound(one_step ? 1 : command->bounds[1]), problem->pattern,
                                  problem->condition ? problem->condition
                                                     : pattern_apply(signature, signature->symbols[SYMBOL_TRUE], NULL)};
    return pattern_apply(signature, signature_internal(signature, name), arguments);
}

static void search(Tram *tram, const Problem *problem, SearchListener listener)
{
    Resumable *resumable = tram->session->resumable;
    resumable->start = clock_seconds();
    resumable->solutions = 0;
    search_listen(tram->machine, listener);
    reduce_input(tram, problem->subject, predicate_of(&resumable->command, problem), problem->term);
    search_listen(tram->machine, search_reporter(tram));
}

static bool search_for_solutions(Tram *tram, const Command *command, bool echoes)
{
    Problem problem;
    if (!read_problem(tram, command, &problem))
        return false;
    if (echoes)
        echo_problem(tram, command, &problem);
    SearchListener listener = search_reporter(tram);
    listener.found = print_solution;
    listener.ended = print_end;
    search(tram, &problem, listener);
    return true;
}

bool run_search(Tram *tram, const Command *command)
{
    return search_for_solutions(tram, command, true);
}

bool continue_search(Tram *tram, Resumable *resumable)
{
    return search_for_solutions(tram, &resumable->command, false);
}

/* States are kept as patterns until they are printed, since to find the sort of one may move the others. */
static const Pattern *kept_state(Tram *tram, Term term)
{
    return value_export(machine_store(tram->machine), &tram->library->names, term);
}

static void print_state(Tram *tram, Module *module, size_t number, const Pattern *state)
{
    SortId sort = least_sort(tram->machine, module, state);
    text_format(&tram->transcript, "state %zu, %s: ", number, module->signature->sorts.items[sort].name);
    maude_print_pattern(&tram->transcript, module->signature, state);
    text_add(&tram->transcript, "\n");
}

void print_path(Tram *tram, Path path)
{
    Module *module = (Module *)path.signature->module;
    machine_enter(tram->machine, module, MODE_REDUCE);
    Patterns states = {0};
    EACH (step, path.steps)
        PUSH(states, kept_state(tram, step.term));
    EACH (step, path.steps) {
        if (step.transition) {
            text_add(&tram->transcript, "===[ ");
            maude_print_axiom(&tram->transcript, path.signature, step.transition);
            text_add(&tram->transcript, " . ]===>\n");
        }
        print_state(tram, module, step.state, states.items[step_index]);
    }
}

void print_path_labels(Tram *tram, Path path)
{
    if (path.steps.count == 1)
        text_add(&tram->transcript, "Empty path.\n");
    EACH (step, path.steps)
        if (step.transition)
            text_format(&tram->transcript, "%s\n",
                        step.transition->label ? step.transition->label : "(unlabeled rule)");
}

/* The graph. */

typedef struct {
    size_t target;
    VECTOR(const Axiom *) transitions;
} Arc;

typedef struct {
    const Pattern *state;
    VECTOR(Arc *) arcs;
} Vertex;

typedef struct Graph {
    VECTOR(Vertex) vertices;
} Graph;

static void add_arc(Vertex *origin, size_t target, const Axiom *transition)
{
    size_t index = 0;
    while (index < origin->arcs.count && origin->arcs.items[index]->target != target)
        index++;
    if (index == origin->arcs.count)
        PUSH(origin->arcs, NEW(Arc, .target = target));
    Arc *arc = origin->arcs.items[index];
    EACH (known, arc->transitions)
        if (known == transition)
            return;
    PUSH(arc->transitions, transition);
}

static void add_move(void *context, const SearchMove *move)
{
    Tram *tram = context;
    Graph *graph = tram->session->resumable->graph;
    if (move->step.state == graph->vertices.count)
        PUSH(graph->vertices, (Vertex){.state = kept_state(tram, move->step.term)});
    if (move->step.transition)
        add_arc(&graph->vertices.items[move->origin], move->step.state, move->step.transition);
}

static void ignore_solution(void *context, const Solution *solution)
{
    (void)context, (void)solution;
}

static void ignore_end(void *context, SearchEnd end, size_t bound)
{
    (void)context, (void)end, (void)bound;
}

bool run_search_graph(Tram *tram, const Command *command)
{
    (void)command;
    Resumable *resumable = tram->session->resumable;
    Problem problem;
    if (!read_problem(tram, &resumable->command, &problem))
        return false;
    Graph *graph = resumable->graph = NEW_ARRAY(Graph, 1);
    search(tram, &problem, (SearchListener){tram, ignore_solution, ignore_end, .moved = add_move});
    resumable->graph = NULL;
    Text *text = &tram->transcript;
    EACH (vertex, graph->vertices) {
        text_add(text, vertex_index ? "\n" : "");
        print_state(tram, problem.subject.module, vertex_index, vertex.state);
        EACH (arc, vertex.arcs) {
            text_format(text, "arc %zu ===> state %zu", arc_index, arc->target);
            EACH (transition, arc->transitions) {
                text_add(text, " (");
                maude_print_axiom(text, problem.subject.module->signature, transition);
                text_add(text, " .)");
            }
            text_add(text, "\n");
        }
    }
    return true;
}
