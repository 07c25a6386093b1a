/* The interpreter: a register machine, with one turn of a switch for each instruction.
 *
 * A routine's registers are root slots, so the collector needs no map of them. A caller writes the arguments just above
 * its own registers, and there they become the callee's first ones, as in Lua 5 (Ierusalimschy and others, 2005):
 *
 *     | r0 r1 r2 of the caller | r0 r1 of the callee, its arguments | its other registers |  <- top
 *
 * A tail call moves the arguments down and starts again, so a loop takes no stack. */
#include "tram/machine/liveness.h"
#include "tram/machine/state.h"

#include <stdatomic.h>

static inline void pass(Term *arguments, const Term *registers, const Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->count; i++)
        arguments[i] = registers[instruction->operands[i]];
}

static inline Term build(Store *store, const Instruction *instruction, const Term *registers)
{
    if (instruction->sort == SORT_UNIVERSAL) {
        pass(store->heap.top, registers, instruction);
        return store_node(store, instruction->symbol, store->heap.top, instruction->flags);
    }
    Node *node = heap_marked_node(&store->heap, instruction->symbol->id, instruction->sort, instruction->flags,
                                  instruction->count);
    pass(node->arguments, registers, instruction);
    return (Term)node;
}

static inline Term call(Machine *machine, const Instruction *instruction, const Term *registers)
{
    const Routine *callee = machine_routine(machine, instruction->symbol);
    pass(machine->store.heap.top, registers, instruction);
    return machine_run(machine, callee);
}

/* A forking routine's frame lasts long, and would keep alive large terms that native code lets go of. */
static void clear_dead_registers(const Routine *forking, const Instruction *instruction, Term *registers)
{
    for (Register holder = 0; holder < forking->registers; holder++)
        if (!is_live(forking->liveness, (size_t)(instruction - forking->code), holder))
            registers[holder] = TERM_NONE;
}

static inline Term perform(Machine *machine, const Routine *routine, const Instruction *instruction, Term *registers)
{
    Heap *heap = &machine->store.heap;
    Term *operands = heap->top;
    pass(operands, registers, instruction);
    heap->top += instruction->count;
    if (routine->liveness)
        clear_dead_registers(routine, instruction, registers);
    Term result = instruction->service(machine, instruction, operands);
    heap->top = operands;
    return result;
}

static inline uint32_t choose(const Instruction *instruction, Term key)
{
    const Case *cases = instruction->cases;
    uint32_t count = instruction->width;
    for (; count > 4; count -= count / 2)
        if (cases[count / 2].key <= key)
            cases += count / 2;
    for (uint32_t i = 0; i < count; i++)
        if (cases[i].key == key)
            return cases[i].jump;
    return instruction->jump;
}

static inline bool advance(const Routine *routine, Term *cursor)
{
    int64_t ahead = term_small(cursor[CURSOR_AHEAD]);
    if (!ahead)
        return false;
    /* A turn of a loop makes a routine hot, as a call does. */
    ((Routine *)routine)->calls++;
    const Node *leaf = term_node(cursor[CURSOR_LEAF]);
    cursor[CURSOR_AHEAD] = term_of_small(ahead - 1);
    cursor[CURSOR_INDEX] = term_of_small(term_small(cursor[CURSOR_INDEX]) + 1);
    cursor[CURSOR_ELEMENT] = leaf->arguments[leaf->size - ahead];
    return true;
}

/* Puts the slots that service_lookup found in the registers, and returns the routine of the right side. */
static const Routine *pass_match(Machine *machine, Term *registers, const Node *match)
{
    unsigned count = match->size - 2U;
    const Routine *routine =
        plan_compile_fragment(machine->plan, (const Fragment *)term_small(match->arguments[count]));
    for (unsigned i = 0; i < count; i++)
        registers[i] = match->arguments[i];
    return routine;
}

/* One case for each instruction, and nothing else. */
Term machine_run(Machine *machine, const Routine *routine) // NOLINT(readability-function-cognitive-complexity)
{
    Heap *heap = &machine->store.heap;
    Term *const r = heap->top;
enter:
    if (routine->native) {
        /* A native function may leave polling to its callers. */
        heap->top = r + routine->arity;
        if (machine->fuel < 0 || heap->next > heap->limit)
            machine_poll(machine);
        heap->top = r;
        return routine->enter(machine, routine->native);
    }
    ((Routine *)routine)->calls++;
    heap->top = r + routine->registers;
    if (heap->top > heap->roots_end)
        fault_raise(FAULT_DEPTH);
    /* Two at a time, which the compiler will not turn into a slower call of memset. */
    for (Term *slot = r + routine->arity; slot < heap->top; slot += 2)
        slot[0] = slot[1] = TERM_NONE;
    if (--machine->fuel < 0 || heap->next > heap->limit)
        machine_poll(machine);

    for (const Instruction *code = routine->code, *next = code;;) {
        const Instruction *at = next++;
        Term result;
        switch ((Opcode)at->opcode) {
        case OP_CONSTANT: r[at->target] = at->constant; continue;
        case OP_MOVE: r[at->target] = r[at->a]; continue;
        case OP_FOLLOW: r[at->target] = term_follow(r[at->a]); continue;
        case OP_UNPACK:
            for (uint32_t i = 0; i < at->width; i++)
                r[at->target + i] = term_node(r[at->a])->arguments[i];
            continue;
        case OP_BUILD: r[at->target] = build(&machine->store, at, r); continue;
        case OP_SAME: r[at->target] = term_of_truth(r[at->a] == r[at->b]); continue;
        case OP_EQUAL: r[at->target] = term_of_truth(term_equal(&machine->store, r[at->a], r[at->b])); continue;
        case OP_FITS: r[at->target] = term_of_truth(store_fits(&machine->store, r[at->a], at->sort)); continue;
        case OP_SHORTCUT:
            if (!take_shortcut(at->symbol->primitive->shortcut, r[at->a], r[at->b], &result))
                result = at->flags ? build(&machine->store, at, r) : call(machine, at, r);
            r[at->target] = result;
            continue;
        case OP_REFUND: machine->refunds++; continue;
        case OP_FORKING:
            if (forks_allow(&machine->deque))
                continue;
            heap->top = r;
            return forks_hand_over(machine, routine->symbol);
        case OP_FORK:
            pass(r + at->target, r, at);
            forks_push(machine, (Site *)at->data, r + at->target);
            continue;
        case OP_IF: next = r[at->a] == at->constant ? code + at->jump : next; continue;
        case OP_UNLESS: next = r[at->a] != at->constant ? code + at->jump : next; continue;
        case OP_NEXT: next = advance(routine, r + at->a) ? code + at->jump : next; continue;
        case OP_SWITCH: next = code + choose(at, term_key(r[at->a])); continue;
        case OP_ABANDON: machine_abandon(machine);
        case OP_JUMP: next = code + at->jump; continue;
        case OP_TAIL:
            if (!at->symbol) {
                routine = pass_match(machine, r, term_node(r[at->a]));
                goto enter;
            }
            routine = machine_routine(machine, at->symbol);
            pass(heap->top, r, at);
            for (uint32_t i = 0; i < at->count; i++)
                r[i] = heap->top[i];
            goto enter;
        case OP_RETURN:
            /* Read it while it is still a root, for another thread may collect at any instruction. */
            result = r[at->a];
            atomic_signal_fence(memory_order_seq_cst);
            heap->top = r;
            return result;

        /* The rest may take long, so a safe point follows. */
        case OP_JOIN:
            if (!(result = forks_join(machine)))
                continue;
            next = code + at->jump;
            break;
        case OP_FORCE: result = machine_value(machine, r[at->a]); break;
        case OP_CALL: result = call(machine, at, r); break;
        case OP_SEEK:
            /* The start of a loop makes a routine hot, as each turn does. */
            ((Routine *)routine)->calls++;
            if ((result = perform(machine, routine, at, r)))
                memcpy(r + at->target, term_node(result)->arguments, CURSOR_SIZE * sizeof(Term));
            else
                next = code + at->jump;
            continue;
        case OP_COMPUTE:
        case OP_ELEMENT:
        case OP_PERFORM: result = perform(machine, routine, at, r); break;
        default: __builtin_unreachable();
        }
        r[at->target] = result;
        if (heap->next > heap->limit)
            heap_make_room(heap);
    }
}

Term machine_call(Machine *machine, const Routine *routine, const Term *arguments)
{
    for (uint32_t i = 0; i < routine->arity; i++)
        machine->store.heap.top[i] = arguments[i];
    if (routine->native && machine->fuel >= 0 && machine->store.heap.next <= machine->store.heap.limit)
        return routine->enter(machine, routine->native);
    return machine_run(machine, routine);
}
