#include "tram/native/library.h"

#include "tram/native/links.h"

enum {
    PIECE_SIZE = 1500, /* instructions, which take the compiler about a second */
    ROUTINE_SIZE_LIMIT = 20000,
    REGISTER_LIMIT = 400, /* a quantum of such frames fits in the slack above the roots */
    LEAF_WORDS_LIMIT = 64
};

typedef struct {
    Library *library;
    VECTOR(Unit *) all, pending;
    unsigned links;
} Cut;

static void measure(const Library *library, Unit *unit)
{
    const Routine *routine = unit->routine;
    bool leaf = true;
    for (const Instruction *at = routine->code; at < routine->code + routine->length; at++) {
        const Unit *callee = instruction_calls(at) ? library_callee(library, at) : NULL;
        if (at->opcode == OP_BUILD || (at->opcode == OP_SHORTCUT && at->flags))
            unit->words += node_words(at->count);
        else if (callee && unit_calls_leaf(unit, callee))
            unit->words += callee->words;
        else if (callee || at->opcode == OP_FORCE || at->opcode == OP_PERFORM || at->opcode == OP_SHORTCUT)
            leaf = false;
    }
    unit->leaf = leaf && unit->words <= LEAF_WORDS_LIMIT && unit->piece;
}

/* Puts the units from `first` on, which call one another, into one piece. */
static void place_cycle(Cut *cut, size_t first)
{
    Library *library = cut->library;
    if (!library->pieces.count || LAST(library->pieces)->size >= PIECE_SIZE)
        PUSH(library->pieces, NEW_ARRAY(Piece, 1));
    Piece *piece = LAST(library->pieces);
    for (; cut->pending.count > first; cut->pending.count--) {
        Unit *unit = LAST(cut->pending);
        unit->placed = true;
        if (unit->routine->length <= ROUTINE_SIZE_LIMIT && unit->routine->registers <= REGISTER_LIMIT) {
            unit->piece = piece;
            piece->size += unit->routine->length;
            PUSH(piece->units, unit);
        }
        measure(library, unit);
    }
}

/* Tarjan's algorithm. Returns the earliest pending unit that the routine reaches. */
static unsigned visit(Cut *cut, Routine *routine)
{
    Unit *unit = map_get(&cut->library->units, routine);
    if (unit)
        return unit->placed ? UINT32_MAX : unit->order;
    stack_check();
    unsigned order = (unsigned)cut->all.count, low = order;
    unit = NEW(Unit, routine, .link = cut->links, .order = order);
    cut->links += UNIT_INSTRUCTIONS + routine->length;
    map_put(&cut->library->units, routine, unit);
    size_t first = cut->pending.count;
    PUSH(cut->all, unit);
    PUSH(cut->pending, unit);

    for (const Instruction *at = routine->code; at < routine->code + routine->length; at++) {
        unsigned reached = instruction_calls(at) ? visit(cut, plan_compile(cut->library->plan, at->symbol)) : low;
        low = reached < low ? reached : low;
    }
    EACH (part, routine->parts) {
        unsigned reached = visit(cut, part);
        low = reached < low ? reached : low;
    }
    if (low == order)
        place_cycle(cut, first);
    return low;
}

Library *library_of(Plan *plan)
{
    Cut cut = {NEW(Library, .plan = plan), .links = LINK_FIRST_FREE};
    EACH (callee, plan->reached)
        if (callee->rules.count && !callee->inlined)
            visit(&cut, plan_compile(plan, callee->symbol));

    plan->links = NEW_ARRAY(void *, cut.links);
    link_runtime(plan->links, plan->program->module->signature);
    EACH (unit, cut.all) {
        void **links = plan->links + unit->link;
        links[UNIT_ROUTINE] = unit->routine;
        for (uint32_t i = 0; i < unit->routine->length; i++) {
            const Instruction *at = &unit->routine->code[i];
            links[UNIT_INSTRUCTIONS + i] = at->opcode == OP_CONSTANT ? (void *)at->constant : (void *)at;
        }
    }
    cut.library->unfinished = cut.library->pieces.count;
    return cut.library;
}
