#include "tram/machine/watch.h"

#include "tram/machine/probe.h"
#include "tram/theory/value.h"

/* A suspension lets go of its arguments while it is under way, so the whole term needs a copy of each such. */
typedef struct {
    Term suspension; /* TERM_NONE while the machine reduces terms with no frames, as in a search */
    Term view;
} Frame;

struct Watch {
    Watcher watcher;
    VECTOR(Frame *) frames; /* each is two root slots; outermost first */
    size_t first_frame;     /* that of the input, or of the innermost condition */
    unsigned depth;
};

void machine_watch(Machine *machine, Watcher watcher)
{
    Watch *watch = watcher.see ? NEW(Watch, .watcher = watcher) : NULL;
    machine->watch = watcher.sees_only_rewriter ? NULL : watch;
    machine->rewriter_watch = watcher.sees_only_rewriter ? watch : NULL;
}

static void assign(const Pattern *pattern, const Term *slots, bool *seen, Assignments *assignments)
{
    stack_check();
    if (pattern->kind == PATTERN_VARIABLE && pattern->slot != SLOT_NONE && slots[pattern->slot] &&
        !seen[pattern->slot]) {
        seen[pattern->slot] = true;
        PUSH(*assignments, (Assignment){store_leaf(pattern), slots[pattern->slot]});
    }
    for (size_t i = 0; i < pattern->count; i++)
        assign(pattern->arguments[i], slots, seen, assignments);
}

Assignments rule_assignments(const Rule *rule, const Term *slots)
{
    Assignments assignments = {0};
    bool seen[RULE_SLOT_LIMIT] = {false};
    assign(rule->left, slots, seen, &assignments);
    EACH (conjunct, rule->conjuncts)
        if (conjunct.pattern)
            assign(conjunct.pattern, slots, seen, &assignments);
    return assignments;
}

/* Frames. */

static Frame *push_frame(Machine *machine, Term suspension, Term view)
{
    Frame *frame = (Frame *)heap_root(&machine->store.heap, suspension);
    heap_root(&machine->store.heap, view);
    PUSH(machine->watch->frames, frame);
    return frame;
}

static void pop_frame(Machine *machine)
{
    machine->store.heap.top = (Term *)machine->watch->frames.items[--machine->watch->frames.count];
}

static Node *copy_node(Machine *machine, const Node *node)
{
    Node *copy = heap_node(&machine->store.heap, node->symbol, node->sort, node->size);
    return memcpy(copy, node, (1 + node->size) * sizeof(Term));
}

/* Gives the operand a frame while `service` reduces it. */
static Term framed(Machine *machine, Service *service, const Instruction *instruction, Term *operand)
{
    Term term = term_follow(*operand);
    stack_check();
    if (term_is_unreduced(term))
        push_frame(machine, term, (Term)copy_node(machine, term_node(term)));
    else
        push_frame(machine, TERM_NONE, TERM_NONE);
    Term value = service(machine, instruction, operand);
    pop_frame(machine);
    return value;
}

static Term unframed(Machine *machine, Service *service, const Instruction *instruction, Term *operands)
{
    push_frame(machine, TERM_NONE, TERM_NONE);
    Term value = service(machine, instruction, operands);
    pop_frame(machine);
    return value;
}

static Term service_force(Machine *machine, const Instruction *instruction, Term *operands)
{
    (void)instruction;
    return machine_value(machine, *operands);
}

Term watch_force(Machine *machine, Term term)
{
    return framed(machine, service_force, NULL, &term);
}

/* The term with each suspension that is under way as it now stands. Their frames are from `first` on. */
static Term resolve(Machine *machine, Term term, size_t first)
{
    const Watch *watch = machine->watch;
    stack_check();
    term = term_follow(term);
    for (size_t i = first; term_is_unreduced(term) && i < watch->frames.count; i++)
        if (watch->frames.items[i]->suspension == term)
            return resolve(machine, watch->frames.items[i]->view, i + 1);
    if (!term_is_node(term) || symbol_is_literal(term_symbol(term)))
        return term;
    Node *copy = copy_node(machine, term_node(term));
    for (unsigned i = 0; i < copy->size; i++)
        copy->arguments[i] = resolve(machine, copy->arguments[i], first);
    return (Term)copy;
}

/* Steps. */

static void tell(const Machine *machine, TraceEvent event)
{
    const Watch *watch = machine->watch;
    event.depth = watch->depth;
    watch->watcher.see(watch->watcher.context, &event);
}

void watch_transition(Machine *machine, const Rule *rule, const Term *slots, Term before, Term after)
{
    const Watch *watch = machine->watch ? machine->watch : machine->rewriter_watch;
    /* Unless it is watched in full, a reduction may begin again under a better plan. */
    if (!watch || !watch->watcher.sees_transitions || (!machine->watch && !machine_report_is_new(machine)))
        return;
    bool is_wrapped = rule->left->symbol->internal;
    watch->watcher.see(watch->watcher.context,
                       &(TraceEvent){TRACE_TRANSITION, watch->depth, rule->axiom, rule_assignments(rule, slots),
                                     is_wrapped ? term_node(before)->arguments[0] : before, .after = after});
}

/* Puts the right side in place of the term being reduced, and reduces it. */
static Term rewrite(Machine *machine, TraceEvent event)
{
    const Watch *watch = machine->watch;
    size_t first = watch->frames.count;
    if (first > watch->first_frame && LAST(watch->frames)->suspension) {
        LAST(watch->frames)->view = event.after;
        while (first > watch->first_frame && watch->frames.items[first - 1]->suspension)
            first--;
    }
    if (watch->watcher.whole && first < watch->frames.count)
        event.whole = resolve(machine, watch->frames.items[first]->view, first + 1);
    tell(machine, event);
    return watch_force(machine, event.after);
}

typedef struct {
    const Rule *rule;
    size_t index;
} ConjunctPlace;

/* The operands are the rule's slots. */
static Term service_conjunct(Machine *machine, const Instruction *instruction, Term *operands)
{
    const ConjunctPlace *place = instruction->data;
    const Rule *rule = place->rule;
    Conjunct conjunct = rule->conjuncts.items[place->index];
    if (!place->index)
        tell(machine, (TraceEvent){TRACE_MATCH, .axiom = rule->axiom, .assignments = rule_assignments(rule, operands)});

    Watch *watch = machine->watch;
    size_t outer = watch->first_frame;
    watch->first_frame = watch->frames.count;
    watch->depth++;
    Term value = watch_force(machine, machine_instantiate(machine, conjunct.term, operands));
    watch->depth--;
    watch->first_frame = outer;

    if (conjunct.pattern)
        tell(machine, (TraceEvent){TRACE_BINDING, .before = term_of_pattern(conjunct.pattern), .after = value});
    else if (value != TERM_TRUE)
        tell(machine, (TraceEvent){TRACE_REFUSAL, .after = value});
    return value;
}

/* The result of a rule, or TERM_NONE. It is given what service_match is. */
static Term service_rule(Machine *machine, const Instruction *instruction, Term *operands)
{
    Term found = unframed(machine, service_match, instruction, operands);
    if (!found)
        return TERM_NONE;
    const Rule *rule = ((const CompiledRule *)instruction->data)->rule;
    const Symbol *symbol = rule->left->symbol;
    Store *store = &machine->store;
    const Term *slots = term_node(found)->arguments;
    Term before = symbol_combines(symbol) ? operands[2] : store_node(store, symbol, operands, NODE_RAW);
    return rewrite(machine,
                   (TraceEvent){TRACE_REWRITE, .axiom = rule->axiom, .assignments = rule_assignments(rule, slots),
                                .before = before, .after = machine_instantiate_rule(machine, rule, slots)});
}

static Term choose_branch(Machine *machine, Role role, const Term *operands)
{
    Term test = term_follow(operands[0]);
    if (!term_is_truth(test))
        return service_undecided(machine, NULL, NULL);
    return operands[branch_taken(role, test == TERM_TRUE)];
}

static Term service_primitive(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Symbol *symbol = instruction->data;
    Role role = symbol->primitive->role;
    Term result = operator_branches(plan_operator(machine->plan, symbol))
                      ? choose_branch(machine, role, operands)
                      : unframed(machine, service_for(role), instruction, operands);
    if (!result)
        return TERM_NONE;
    /* No user wrote such an operator, so its step would mean nothing to one. */
    if (symbol->internal)
        return watch_force(machine, result);
    Term before = store_node(&machine->store, symbol, operands, NODE_RAW);
    /* A connective also answers when it has only put its arguments in order. */
    if (term_symbol(result) == symbol->id && term_equal(&machine->store, before, result))
        return result;
    return rewrite(machine, (TraceEvent){TRACE_REWRITE, .before = before, .after = result});
}

static Term service_argument(Machine *machine, const Instruction *instruction, Term *operands)
{
    return framed(machine, instruction->data ? service_observe : service_force, instruction, operands);
}

/* Code. */

Plan *plan_watched(Machine *machine)
{
    return NEW(Plan, machine->program, &machine->store, .watched = true,
               .routines = NEW_ARRAY(Routine *, machine->store.signature->symbol_count));
}

Register emit_watched_argument(Compiler *compiler, Register argument, const Symbol *observer)
{
    return emit_perform(compiler, service_argument, observer, &argument, 1);
}

void emit_watched_primitive(Compiler *compiler, const Operator *callee, Expression *const *arguments)
{
    const Symbol *symbol = callee->symbol;
    const Register *operands = emit_operands(compiler, arguments, symbol->arity);
    emit_return_if_any(compiler, emit_perform(compiler, service_primitive, symbol, operands, symbol->arity));
}

void emit_watched_try(Compiler *compiler, const Operator *callee, Expression *const *arguments, Expression *combined)
{
    const Symbol *symbol = callee->symbol;
    Register *operands = emit_operands(compiler, arguments, symbol->arity);
    operands[symbol->arity] = combined ? combined->value : REGISTER_NONE;
    for (size_t i = 0; i <= callee->rules.count; i++) {
        if (callee->primitive && !combined && i == callee->primitive_place)
            emit_watched_primitive(compiler, callee, arguments);
        for (int swapped = 0; i < callee->rules.count && swapped <= symbol_only_commutes(symbol); swapped++) {
            const CompiledRule *compiled_rule = compile_watched_rule(compiler->plan, callee->rules.items[i], i);
            Register reversed[] = {operands[swapped], operands[0]};
            emit_return_if_any(compiler, emit_perform(compiler, service_rule, compiled_rule,
                                                      swapped ? reversed : operands, symbol->arity + !!combined));
        }
    }
}

const CompiledRule *compile_watched_rule(Plan *plan, const Rule *rule, size_t number)
{
    CompiledRule *compiled_rule =
        NEW(CompiledRule, .rule = rule, .conjuncts = NEW_ARRAY(const Routine *, rule->conjuncts.count + 1),
            .number = number);
    Register slots[RULE_SLOT_LIMIT];
    for (Register i = 0; i < RULE_SLOT_LIMIT; i++)
        slots[i] = i;
    for (size_t i = 0; i < rule->conjuncts.count; i++) {
        Compiler compiler = compiler_open(plan, NULL, rule->slot_count, NULL);
        emit(&compiler, (Instruction){.opcode = OP_REFUND});
        Register value =
            emit_perform(&compiler, service_conjunct, NEW(ConjunctPlace, rule, i), slots, rule->slot_count);
        emit(&compiler, (Instruction){OP_RETURN, OPERANDS(value)});
        compiled_rule->conjuncts[i] = compiler_close(&compiler);
    }
    return compiled_rule;
}
