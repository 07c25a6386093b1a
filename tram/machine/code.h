/* The instruction set, which the interpreter runs and which native code is made from.
 *
 * A routine works on numbered registers, its arguments first. A jump goes back
 * only to try a pattern on the next element; any other loop is a tail call. Each entry to a routine counts as a rewrite
 * and is a safe point, and so is any instruction that may call one. */
#pragma once
#include "tram/machine/machine.h"
#include "tram/program/program.h"

typedef uint32_t Register;
typedef struct Instruction Instruction;

#define REGISTER_NONE UINT32_MAX

/* Work that C does for both tiers. The operands are in root slots, which the caller pops. */
typedef Term Service(Machine *machine, const Instruction *instruction, Term *operands);

/* `a` and `b` are the first two operands. */
typedef enum {
    OP_CONSTANT, /* target = constant */
    OP_MOVE,     /* target = a */
    OP_FOLLOW,   /* target = a as it stands */
    OP_FORCE,    /* target = a, reduced */
    OP_UNPACK,   /* target and the `width` - 1 registers after it = the arguments of a */
    OP_BUILD,    /* target = symbol(operands), with `flags`; its sort is computed if `sort` is SORT_UNIVERSAL */
    OP_SAME,     /* target = whether a and b are one word */
    OP_EQUAL,    /* target = whether a and b are equal terms */
    OP_FITS,     /* target = whether a has `sort` */
    OP_SHORTCUT, /* target = symbol(operands) by its shortcut, else by a call or, with `flags`, as a suspension */
    OP_CALL,     /* target = symbol(operands), reduced */
    OP_PERFORM,  /* target = service(operands) */
    OP_COMPUTE,  /* the same, for a service that reaches no safe point, so that no term moves meanwhile */
    OP_ELEMENT,  /* the same, for service_element: see matching/seek.h */
    OP_SEEK,     /* target and the registers after it = the cursor that service_seek finds; if there is none, jump */
    OP_REFUND,   /* this entry was no rewrite after all */
    OP_FORKING,  /* opens a forking routine, which the next two are only found in: see fork.h */
    OP_FORK,     /* target and the registers after it = operands, which a fork at the site in `data` holds */
    OP_JOIN,     /* if the fork whose registers are the operands has left: target = its result, and jump */
    OP_IF,       /* jump if a is `constant` */
    OP_UNLESS,   /* jump if it is not */
    OP_NEXT,     /* if the cursor in the operands has more in its leaf: move it on, and jump */
    OP_SWITCH,   /* jump to the case for the key of a, if there is one, else to `jump`; a `sort` is a's kind,
                    if the plan knows its constructors */
    OP_ABANDON,  /* no equation applies, against the plan's speculation: start the reduction again */
    OP_JUMP,
    OP_TAIL,  /* return symbol(operands), reduced; with no symbol, the right side that service_lookup found in a */
    OP_RETURN /* return a */
} Opcode;

/* A cursor is four registers in a row. The element has that index in the whole sequence. It is an argument of the node
 * `leaf`, which has so many more `ahead` of it, or else it is the leaf. Both numbers are small integers. */
enum { CURSOR_LEAF, CURSOR_AHEAD, CURSOR_INDEX, CURSOR_ELEMENT, CURSOR_SIZE };

typedef struct {
    Term key;
    uint32_t jump;
} Case;

struct Instruction {
    uint8_t opcode; /* an Opcode */
    uint8_t flags;
    SortId sort;
    Register target, a, b;
    uint32_t jump;
    uint32_t count; /* of operands */
    const Register *operands;
    uint32_t width; /* also the number of cases */
    union {
        Term constant;
        const Symbol *symbol;
        const Case *cases; /* in the order of their keys */
        Service *service;
    };
    const void *data; /* for the service */
};

static inline bool instruction_calls(const Instruction *instruction)
{
    return instruction->opcode == OP_CALL || instruction->opcode == OP_TAIL;
}

/* How many registers, from its target on. A fork, a join and a cursor see to their own. */
static inline uint32_t instruction_writes(const Instruction *at)
{
    switch ((Opcode)at->opcode) {
    case OP_UNPACK: return at->width;
    case OP_SEEK: return CURSOR_SIZE;
    case OP_REFUND:
    case OP_FORKING:
    case OP_FORK:
    case OP_JOIN:
    case OP_IF:
    case OP_UNLESS:
    case OP_NEXT:
    case OP_SWITCH:
    case OP_ABANDON:
    case OP_JUMP:
    case OP_TAIL:
    case OP_RETURN: return 0;
    default: return 1;
    }
}

/* Whether control may pass to the instruction after it. */
static inline bool instruction_goes_on(const Instruction *at)
{
    return at->opcode != OP_SWITCH && at->opcode != OP_JUMP && at->opcode != OP_TAIL && at->opcode != OP_RETURN &&
           at->opcode != OP_ABANDON;
}

/* How many places it may jump to. */
static inline uint32_t instruction_jumps(const Instruction *at)
{
    if (at->opcode == OP_SWITCH)
        return 1 + at->width;
    return at->opcode == OP_JOIN || at->opcode == OP_IF || at->opcode == OP_UNLESS || at->opcode == OP_NEXT ||
           at->opcode == OP_SEEK || at->opcode == OP_JUMP;
}

static inline uint32_t instruction_jump(const Instruction *at, uint32_t index)
{
    return index ? at->cases[index - 1].jump : at->jump;
}

typedef struct Routine {
    /* Both are set once there is native code: the function, and what calls it on the arguments above the roots. */
    void *native;
    Term (*enter)(Machine *machine, void *native);
    const Instruction *code;
    uint32_t length, arity, registers;
    uint64_t calls;                       /* in the interpreter */
    const Symbol *symbol;                 /* NULL for a part of another routine */
    const struct Liveness *liveness;      /* of a forking routine only */
    VECTOR(struct Routine *) parts;       /* those that its services call */
    VECTOR(const Operator *) assumptions; /* the operators as they were when it was compiled */
} Routine;
