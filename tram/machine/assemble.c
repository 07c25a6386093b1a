/* The assembler: instructions, labels, registers and the trail of facts. */
#include "tram/machine/compiler.h"

#include <assert.h>

struct LabelState {
    uint32_t position;
    bool used;
    size_t facts; /* as many of these, and of the registers, as every jump to it has */
    Register registers;
};

struct Fact {
    Register *place, before;
};

/* Passages compile all the time, so one compiler leaves its arrays to the next. */
static Compiler *spare_of(const Plan *plan)
{
    Program *program = program_root(plan->program);
    if (!program->spare)
        program->spare = NEW_ARRAY(Compiler, 1);
    return program->spare;
}

Compiler compiler_open(Plan *plan, const Symbol *symbol, unsigned arity, Routine *whole)
{
    Routine *routine = NEW(Routine, .arity = arity, .registers = arity, .symbol = symbol);
    if (whole)
        PUSH(whole->parts, routine);
    Compiler compiler = {plan, routine, whole ? whole : routine, .registers = arity, .reachable = true};
    Compiler *spare = spare_of(plan);
    compiler.code = spare->code;
    compiler.labels = spare->labels;
    *spare = (Compiler){0};
    /* An instruction that does not jump names this label. */
    new_label(&compiler);
    return compiler;
}

Routine *compiler_close(Compiler *compiler)
{
    Routine *routine = compiler->routine;
    Instruction *code = duplicate(compiler->code.items, compiler->code.count * sizeof *code);
    routine->code = code;
    routine->length = (uint32_t)compiler->code.count;
    for (Instruction *at = code; at < code + routine->length; at++) {
        at->jump = compiler->labels.items[at->jump].position;
        assert(!instruction_jumps(at) || at->jump > (uint32_t)(at - code) || at->opcode == OP_NEXT ||
               at->opcode == OP_JUMP);
        for (uint32_t i = 0; at->opcode == OP_SWITCH && i < at->width; i++)
            ((Case *)at->cases)[i].jump = compiler->labels.items[at->cases[i].jump].position;
    }
    compiler->code.count = compiler->labels.count = 0;
    *spare_of(compiler->plan) = (Compiler){.code = compiler->code, .labels = compiler->labels};
    return routine;
}

const Operator *consult(Compiler *compiler, const Symbol *symbol)
{
    const Operator *callee = plan_operator(compiler->plan, symbol);
    if (!map_get(&compiler->expressions, callee)) {
        map_put(&compiler->expressions, callee, callee);
        /* An outline is called in the same way, and keeps no passage alive. */
        PUSH(compiler->whole->assumptions, callee->outline ? callee->outline : callee);
    }
    return callee;
}

Register new_registers(Compiler *compiler, unsigned count)
{
    compiler->registers += count;
    if (compiler->registers > compiler->routine->registers)
        compiler->routine->registers = compiler->registers;
    return compiler->registers - count;
}

void emit(Compiler *compiler, Instruction instruction)
{
    if (instruction.count) {
        instruction.a = instruction.operands[0];
        instruction.b = instruction.operands[instruction.count > 1];
    }
    PUSH(compiler->code, instruction);
    compiler->reachable = instruction_goes_on(&instruction);
}

Register emit_value(Compiler *compiler, Instruction instruction)
{
    instruction.target = new_registers(compiler, 1);
    emit(compiler, instruction);
    return instruction.target;
}

Instruction serving(Opcode opcode, Service *service, const void *data, const Register *operands, uint32_t count)
{
    return (Instruction){opcode, .service = service, .data = data, .count = count,
                         .operands = count ? duplicate(operands, count * sizeof(Register)) : NULL};
}

Register emit_perform(Compiler *compiler, Service *service, const void *data, const Register *operands, uint32_t count)
{
    return emit_value(compiler, serving(OP_PERFORM, service, data, operands, count));
}

Register emit_compute(Compiler *compiler, Service *service, const void *data, const Register *operands, uint32_t count)
{
    return emit_value(compiler, serving(OP_COMPUTE, service, data, operands, count));
}

Register emit_unpack(Compiler *compiler, Register node, unsigned width)
{
    Register first = new_registers(compiler, width);
    if (width)
        emit(compiler, (Instruction){OP_UNPACK, .target = first, OPERANDS(node), .width = width});
    return first;
}

void emit_move(Compiler *compiler, Register target, Register source)
{
    emit(compiler, (Instruction){OP_MOVE, .target = target, OPERANDS(source)});
}

Register emit_constant(Compiler *compiler, Term constant)
{
    return emit_value(compiler, (Instruction){OP_CONSTANT, .constant = constant});
}

Label new_label(Compiler *compiler)
{
    PUSH(compiler->labels, (struct LabelState){0});
    return (Label)compiler->labels.count - 1;
}

Label jump_to(Compiler *compiler, Label label)
{
    struct LabelState *state = &compiler->labels.items[label];
    if (!state->used || compiler->trail.count < state->facts)
        state->facts = compiler->trail.count;
    if (!state->used || compiler->registers < state->registers)
        state->registers = compiler->registers;
    state->used = true;
    return label;
}

void emit_test(Compiler *compiler, Opcode opcode, Register subject, Term constant, Label label)
{
    emit(compiler, (Instruction){opcode, OPERANDS(subject), .constant = constant, .jump = jump_to(compiler, label)});
}

void emit_requirement(Compiler *compiler, Instruction test, Label failure)
{
    emit_test(compiler, OP_UNLESS, emit_value(compiler, test), TERM_TRUE, failure);
}

void emit_key_test(Compiler *compiler, Register subject, Term key, Label failure)
{
    Case *found = NEW(Case, key, jump_to(compiler, new_label(compiler)));
    emit(compiler,
         (Instruction){OP_SWITCH, OPERANDS(subject), .cases = found, .width = 1, .jump = jump_to(compiler, failure)});
    place_label(compiler, found->jump);
}

void emit_jump(Compiler *compiler, Label label)
{
    if (compiler->reachable)
        emit(compiler, (Instruction){OP_JUMP, .jump = jump_to(compiler, label)});
}

void emit_return_if_any(Compiler *compiler, Register result)
{
    Label none = new_label(compiler);
    emit_test(compiler, OP_IF, result, TERM_NONE, none);
    emit(compiler, (Instruction){OP_RETURN, OPERANDS(result)});
    place_label(compiler, none);
}

bool label_is_used(const Compiler *compiler, Label label)
{
    return compiler->labels.items[label].used;
}

bool place_label(Compiler *compiler, Label label)
{
    if (compiler->reachable)
        jump_to(compiler, label);
    struct LabelState *state = &compiler->labels.items[label];
    state->position = (uint32_t)compiler->code.count;
    if (state->used) {
        for (; compiler->trail.count > state->facts; compiler->trail.count--)
            *LAST(compiler->trail).place = LAST(compiler->trail).before;
        compiler->registers = state->registers;
    }
    return compiler->reachable = state->used;
}

Register know(Compiler *compiler, Register *fact, Register holder)
{
    PUSH(compiler->trail, (struct Fact){fact, *fact});
    return *fact = holder;
}
