#include "tram/machine/matching/recall.h"

#include "tram/machine/yield.h"
#include "tram/theory/hash.h"

enum {
    INPUTS_MOST = 15,
    APPLICATIONS_MOST = 200, /* that are examined in one expression */
    CAPACITY_LEAST = 16,
    CAPACITY_MOST = 16384
};

typedef struct Recollection {
    const void *site; /* the place in the code */
    Term value;
    uint64_t rewrites;
    Term inputs[INPUTS_MOST];
} Recollection;

/* A new entry takes the place of whatever had the same hash. */
static Recollection *entry_for(const Recall *recall, const void *site, const Term *inputs, size_t count)
{
    uint64_t hash = (uintptr_t)site;
    for (size_t i = 0; i < count; i++)
        hash = hash * HASH_BASE + inputs[i];
    return &recall->entries[hash_finish(hash_finish(hash)) & (recall->capacity - 1)];
}

/* The value, or TERM_NONE. The operands are the Yield and the inputs. */
static Term service_recall(Machine *machine, const Instruction *instruction, Term *operands)
{
    Recall *recall = yield_in(operands[0])->recall;
    size_t count = instruction->count - 1, same = 0;
    if (recall->capacity) {
        const Recollection *entry = entry_for(recall, instruction->data, operands + 1, count);
        while (same < count && entry->inputs[same] == operands[1 + same])
            same++;
        if (same == count && entry->site == instruction->data) {
            machine->credit += entry->rewrites;
            return entry->value;
        }
    }
    recall->rewrites_at_miss = machine_rewrites(machine);
    return TERM_NONE;
}

/* Returns the value, or its shared copy. The operands are the Yield, the inputs and the value. */
static Term service_remember(Machine *machine, const Instruction *instruction, Term *operands)
{
    Yield *yield = yield_in(operands[0]);
    Recall *recall = yield->recall;
    size_t count = instruction->count - 2;
    const Term *inputs = operands + 1;
    Term value = inputs[count];
    /* With `memo`, the same work takes fewer rewrites the second time. */
    bool lasts = !machine->memo.count;
    for (size_t i = 0; lasts && i < count; i++)
        lasts = !heap_moves(&machine->store.heap, inputs[i]);
    Term copy = !lasts ? TERM_NONE : term_is_node(value) ? yield->share(yield, value) : value;
    if (!copy)
        return value;

    if (++recall->misses > recall->capacity / 2 && recall->capacity < CAPACITY_MOST) {
        size_t capacity = recall->capacity ? 4 * recall->capacity : CAPACITY_LEAST;
        recall->entries = NEW_ARRAY(Recollection, capacity);
        recall->capacity = capacity;
        recall->misses = 0;
    }
    Recollection *entry = entry_for(recall, instruction->data, inputs, count);
    entry->site = instruction->data;
    entry->value = copy;
    entry->rewrites = machine_rewrites(machine) - recall->rewrites_at_miss;
    memcpy(entry->inputs, inputs, count * sizeof(Term));
    return copy;
}

/* What an expression depends on, and what it would take to compute. */
typedef struct {
    Register operands[1 + INPUTS_MOST + 1]; /* the Yield, the inputs, and room for the value */
    uint32_t count;
    size_t applications;
    bool calls;     /* an operator that does more than build a term or a small number */
    bool has_parts; /* of a sequence, which are yet to be built */
    bool unsuitable;
} Inputs;

static void add_input(Inputs *inputs, Register input)
{
    for (uint32_t i = 1; i < inputs->count; i++)
        if (inputs->operands[i] == input)
            return;
    if (inputs->count > INPUTS_MOST)
        inputs->unsuitable = true;
    else
        inputs->operands[inputs->count++] = input;
}

static void find_inputs(Compiler *compiler, const Expression *expression, Inputs *inputs)
{
    if (expression->constant || inputs->unsuitable)
        return;
    /* Where laziness shows, an application may be built again as a suspension although its value is known. */
    if (expression->value != REGISTER_NONE && (!expression->symbol || plan_hides_suspensions(compiler->plan))) {
        add_input(inputs, expression->value);
    } else if (expression->recipe) {
        inputs->has_parts = true;
        for (uint32_t i = 0; i < expression->recipe->count; i++)
            add_input(inputs, expression->recipe->operands[i]);
    } else if (expression->held != REGISTER_NONE || ++inputs->applications > APPLICATIONS_MOST) {
        inputs->unsuitable = true;
    } else {
        const Operator *callee = consult(compiler, expression->symbol);
        inputs->calls |= !operator_only_builds(callee) && !callee->inlined;
        for (uint32_t i = 0; i < expression->count; i++)
            find_inputs(compiler, expression->arguments[i], inputs);
    }
}

static Inputs inputs_of(Compiler *compiler, Register yield, const Expression *expression)
{
    /* A profile is to show the work. Under behavioural axioms, a value depends on where it stands too. */
    const Plan *plan = compiler->plan;
    Inputs inputs = {
        {yield}, 1, .unsuitable = !plan_shares_values(plan, false) || plan->profiled || plan->program->behavioural};
    if (expression->value == REGISTER_NONE)
        find_inputs(compiler, expression, &inputs);
    return inputs;
}

static void emit_recall(Compiler *compiler, Expression *expression, Inputs inputs)
{
    const void *site = allocate_bytes(1);
    Label done = new_label(compiler);
    Register value = emit_compute(compiler, service_recall, site, inputs.operands, inputs.count);
    emit_test(compiler, OP_UNLESS, value, TERM_NONE, done);
    inputs.operands[inputs.count] = emit_reduced(compiler, expression);
    emit_move(compiler, value, emit_compute(compiler, service_remember, site, inputs.operands, inputs.count + 1));
    place_label(compiler, done);
    know(compiler, &expression->value, value);
}

void emit_recall_of_elements(Compiler *compiler, Register yield, Expression *right)
{
    stack_check();
    const Symbol *symbol = right->symbol;
    if (!symbol || right->constant || right->value != REGISTER_NONE)
        return;
    for (uint32_t i = 0; i < right->count; i++) {
        Expression *argument = right->arguments[i];
        if (!operator_reduces_first(consult(compiler, symbol), i))
            continue;
        Inputs inputs = {.unsuitable = true};
        if (symbol->theory & THEORY_ASSOC && argument->symbol != symbol)
            inputs = inputs_of(compiler, yield, argument);
        if (!inputs.unsuitable && (inputs.calls || inputs.applications > 1))
            emit_recall(compiler, argument, inputs);
        else
            emit_recall_of_elements(compiler, yield, argument);
    }
}

/* A condition that looks at the rest of a state seldom meets the same rest twice. */
void emit_recall_of_condition(Compiler *compiler, Register yield, Expression *condition)
{
    Inputs inputs = inputs_of(compiler, yield, condition);
    if (!inputs.unsuitable && inputs.calls && !inputs.has_parts)
        emit_recall(compiler, condition, inputs);
}
