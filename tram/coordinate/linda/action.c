/* What becomes of a process once a step has reduced it: it ends, or takes an action and gets a term to go on with. */
#include "tram/coordinate/linda/network.h"

/* Each rank numbers its processes and spaces from its own multiple of this, so no two get the same. */
#define NUMBERS_PER_MEMBER UINT64_C(1000000000000)

Process *process_new(LindaRun *run, ProcessKind kind, uint64_t number, Term term, Term space)
{
    Process *process = NEW(Process, holder_new(), .number = number, .kind = kind);
    hold(&run->store->heap, &process->held, term, space);
    return process;
}

static uint64_t new_number(LindaRun *run)
{
    return (run->network ? run->network->exchange->self : 0) * NUMBERS_PER_MEMBER + ++run->made;
}

static bool is_tuple(const LindaRun *run, Term term)
{
    const Symbol *symbol = store_symbol(run->store, term);
    return store_fits(run->store, term, run->program->tuple_sort) && !(symbol && symbol->kind == SORT_UNIVERSAL);
}

/* Going on. */

/* A suspension of the hidden operator, on what the binding form has kept. The caller adds what its action has bound. */
static Node *continuation(LindaRun *run, const Symbol *rest, const Node *form)
{
    Node *call =
        heap_marked_node(&run->store->heap, rest->id, rest->overloads.items[0].result, NODE_UNREDUCED, rest->arity);
    for (unsigned i = 1; i < form->size; i++)
        call->arguments[i - 1] = form->arguments[i];
    return call;
}

static Term sequel(LindaRun *run, Term term, Term answer)
{
    const Meaning *meaning = meaning_of(run->program, term);
    const Node *form = term_node(term);
    if (!meaning->then)
        return form->arguments[1];
    if (answer == run->stop)
        return (Term)continuation(run, meaning->otherwise, form);

    const ActionSite *site = meaning_of(run->program, form->arguments[0])->site;
    Node *call = continuation(run, meaning->then, form);
    Term *bound = call->arguments + form->size - 1;
    if (site->verb == VERB_NEW || verb_collects(site->verb))
        *bound = answer;
    else if (!site_is_whole(site))
        template_bind(run->store, site, form->arguments[0], answer, bound);
    return (Term)call;
}

static void proceed(LindaRun *run, Process *process, Term answer)
{
    hold(&run->store->heap, &process->held, sequel(run, process->held.term, answer), process->held.space);
}

void process_wake(LindaRun *run, Process *process, Term answer)
{
    if (process->kind == PROCESS_PROXY) {
        placement_answer(run, process->client, answer);
        return;
    }
    const ActionSite *site = meaning_of(run->program, process_action(process))->site;
    if (run->program->audience.trace)
        trace_action(run, process, process_action(process), answer);
    if (run->is_timed && site)
        timeline_add(run, process, process->waits_since, (int32_t)site->number);
    proceed(run, process, answer);
    turns_add(run, process);
}

/* Actions. */

/* Whether it is plain at a glance that no suspension can be reached from the value. */
static bool is_plain_data(const LindaRun *run, Term value)
{
    if (!term_is_node(value))
        return true;
    return !run->tuples_may_be_lazy && !term_is_unreduced(value) && meaning_of(run->program, value)->verb < VERB_HALT;
}

/* A copy that shares no suspension with the original. */
static Term detached(LindaRun *run, Term term)
{
    term = term_follow(term);
    if (is_plain_data(run, term))
        return term;
    const Node *node = term_node(term);
    bool is_shallow = term_is_unreduced(term);
    for (unsigned i = 0; is_shallow && i < node->size; i++)
        is_shallow = is_plain_data(run, term_follow(node->arguments[i]));
    return is_shallow ? store_node(run->store, store_symbol(run->store, term), node->arguments, node->flags)
                      : term_snapshot(run->store, term);
}

static Term spawn(LindaRun *run, Term action)
{
    Term child = detached(run, term_node(action)->arguments[term_node(action)->size - 1]);
    uint64_t number = new_number(run);
    turns_add(run, process_new(run, PROCESS_LIVE, number, child, detached(run, action_space(run, action))));
    return term_of_small((int64_t)number);
}

static Term make_space(LindaRun *run)
{
    if (!run->network && run->next_sweep == SIZE_MAX)
        run->next_sweep = run->stored + run->tuning.sweep;
    return store_node(run->store, run->program->verbs[VERB_SPACE], (Term[]){term_of_small((int64_t)new_number(run))},
                      0);
}

/* `process` is NULL for the tuple that one leaves as it ends. */
static Term request(LindaRun *run, Term action, Process *process)
{
    if (run->network)
        return placement_request(run, action, process);
    return shard_serve(run, run_shard(run, action_partition(run, action), 0), action, process);
}

/* TERM_NONE if the process must wait. */
static Term perform(LindaRun *run, Process *process, Verb verb, Term action)
{
    if (verb == VERB_EVAL)
        return spawn(run, action);
    return verb == VERB_NEW ? make_space(run) : request(run, action, process);
}

static bool take_action(LindaRun *run, Process *process, Term action)
{
    Verb verb = meaning_of(run->program, action)->verb;
    bool is_action = verb == VERB_EVAL || (verb == VERB_OUT && is_tuple(run, action_tuple(action))) ||
                     meaning_of(run->program, action)->site;
    if (!is_action) {
        run_conclude(run, ENDING_STUCK, process->held.term);
        return false;
    }
    /* An `out` may wake others, and is shown before they are. */
    bool is_traced = run->program->audience.trace;
    if (is_traced && verb == VERB_OUT)
        trace_action(run, process, action, run->stop);
    Term answer = perform(run, process, verb, action);
    if (is_traced && verb != VERB_OUT)
        trace_action(run, process, action, answer);
    if (!answer)
        return false;
    proceed(run, process, answer);
    /* A process that has looked in vain is likely to look again, which is of no use until another has moved. */
    if (verb_probes(verb) && answer == run->stop) {
        turns_add(run, process);
        return false;
    }
    return true;
}

static void end(LindaRun *run, Process *process, Term value)
{
    Term space = process->held.space;
    process->held.term = process->held.space = TERM_NONE;
    bool halts = meaning_of(run->program, value)->verb == VERB_HALT;
    Term answer = halts ? term_node(value)->arguments[0] : value;
    if (value != run->stop && !is_tuple(run, answer)) {
        run_conclude(run, ENDING_STUCK, value);
        return;
    }
    if (run->program->audience.trace)
        trace_ending(run, process, value);
    if (halts || process->number == PROCESS_FIRST)
        run_conclude(run, halts ? ENDING_HALT : ENDING_NONE, answer);
    else if (value != run->stop)
        request(run, store_node(run->store, run->program->verbs[VERB_OUT], (Term[]){space, value}, 0), NULL);
}

bool process_act(LindaRun *run, Process *process, Term value)
{
    if (meaning_of(run->program, value)->verb != VERB_THEN) {
        end(run, process, value);
        return false;
    }
    hold(&run->store->heap, &process->held, value, process->held.space);
    if (run->stored >= run->next_sweep)
        sweep_spaces(run);
    return take_action(run, process, process_action(process));
}
