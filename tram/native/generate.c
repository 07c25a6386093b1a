/* Writes a piece out as C: a function for each routine, a statement for each instruction.
 *
 * A routine's registers are C variables. The copying collector cannot see those, so the ones that are live across a
 * safe point are pushed on the roots before it, and read back after it. For `eq copy(c(X, L)) = c(X, copy(L))` this
 * gives, in outline:
 *
 *     static Term f9 TAKES(Term r0) {
 *     enter: if (--fuel < 0) { top[0] = r0; top += 1; SAFE_POINT(0); top -= 1; r0 = top[0]; }
 *         switch (term_node(r0)->symbol) { case 46: goto i3; ... }
 *     i3: r1 = ARGUMENT(r0, 0); r2 = ARGUMENT(r0, 1);
 *         top[0] = r1; top += 1; r3 = f9 WITH(r2); if (FULL) r3 = SAFE_POINT(r3); r1 = top[-1]; top -= 1;
 *         next[0] = HEADER(46, ...); next[1] = r1; next[2] = r3; r4 = (Term)next; next += 3;
 *         return r4;
 *     }
 *
 * Such a stack of roots beside C's own is known as a shadow stack: see Henderson, "Accurate garbage collection in an
 * uncooperative environment", ISMM 2002.
 *
 * A routine's tail call of itself is a goto. Any other is `return f(...)`, which a C compiler turns into a jump
 * provided that no argument goes on the C stack. So only the first few are parameters, and the rest are passed above
 * the roots.
 *
 * No name or other text of the user's appears in the source, only numbers. */
#include "tram/machine/matching/seek.h"
#include "tram/native/flow.h"
#include "tram/support/embedded.h"
#include "tram/theory/sequence.h"

#include <assert.h>
#include <inttypes.h>

/* A small recursive routine is inlined into itself once, or twice, up to so many instructions. */
enum { ONCE_UNROLLED_SIZE = 90, TWICE_UNROLLED_SIZE = 150 };
/* x86-64 passes six arguments in registers, and one of them may be the machine. */
enum { PARAMETER_LIMIT = 5 };

typedef struct {
    const Partition *partition;
    const Signature *signature;
    Text *text;
    const Unit *unit;
    Flow flow;
    size_t index;          /* of the instruction */
    unsigned copy, copies; /* which of the routine's copies this is; 0 is the routine itself */
} Writer;

#define WRITE(...) text_format(writer->text, __VA_ARGS__)

static unsigned address_here(const Writer *writer)
{
    return writer->unit->first_address + UNIT_INSTRUCTIONS + (unsigned)writer->index;
}

/* Writes `format` for each number below `count`, or for so many of `numbers`, with commas between. */
static void write_list(Writer *writer, const char *format, unsigned count, const Register *numbers)
{
    for (unsigned i = 0; i < count; i++) {
        text_add(writer->text, i ? ", " : "");
        WRITE(format, numbers ? numbers[i] : i);
    }
}

static unsigned parameters_for(unsigned arity)
{
    return arity < PARAMETER_LIMIT ? arity : PARAMETER_LIMIT;
}

static void write_name(Writer *writer, const Unit *unit, unsigned copy)
{
    WRITE(copy ? "f%u_%u" : "f%u", unit->first_address, copy);
}

static void write_prototype(Writer *writer, const Unit *unit, unsigned copy)
{
    WRITE("%s Term ", copy ? "TERM_INLINE" : "static");
    write_name(writer, unit, copy);
    WRITE(" TAKES(");
    write_list(writer, "Term r%u", parameters_for(unit->routine->arity), NULL);
    WRITE(")");
}

/* Puts the operands from `first` on above the roots, each at its own index. */
static void write_operands(Writer *writer, const Instruction *at, uint32_t first)
{
    for (uint32_t i = first; i < at->count; i++)
        WRITE("top[%u] = r%u; ", i, at->operands[i]);
}

/* Most of a large piece is moves to and from the roots, and `printf` would take longer over them than many a run. */
static void write_numbered(Writer *writer, const char *before, unsigned number)
{
    char digits[10], *end = digits + sizeof digits, *first = end;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    text_add(writer->text, before);
    text_append(writer->text, first, (size_t)(end - first));
}

/* Pushes the registers that are still to be read after this instruction. */
static void write_spill(Writer *writer)
{
    unsigned pushed = 0;
    for (Register holder = 0; holder < writer->unit->routine->registers; holder++) {
        if (!is_live(writer->flow.liveness, writer->index, holder))
            continue;
        write_numbered(writer, "top[", pushed++);
        write_numbered(writer, "] = r", holder);
        text_add(writer->text, "; ");
    }
    if (pushed)
        WRITE("top += %u; ", pushed);
}

static void write_reload(Writer *writer)
{
    unsigned pushed = 0;
    for (Register holder = writer->unit->routine->registers; holder-- > 0;) {
        if (!is_live(writer->flow.liveness, writer->index, holder))
            continue;
        write_numbered(writer, " r", holder);
        write_numbered(writer, " = top[-", ++pushed);
        text_add(writer->text, "];");
    }
    if (pushed)
        WRITE(" top -= %u;", pushed);
}

static void write_fits(Writer *writer, Register subject, SortId sort)
{
    const Signature *signature = writer->signature;
    size_t count = signature->sorts.count;
    if (count <= 64) {
        WRITE("(0x%" PRIx64 "u >> SORT_OF(r%u) & 1)", signature->below[sort * signature->row_words], subject);
        return;
    }
    WRITE("(t = SORT_OF(r%u), 0", subject);
    for (size_t first = 0; first < count; first++) {
        if (!sort_at_most(signature, (SortId)first, sort))
            continue;
        uint64_t bits = 0;
        for (size_t i = 0; i < 64 && first + i < count; i++)
            bits |= (uint64_t)sort_at_most(signature, (SortId)(first + i), sort) << i;
        WRITE(bits == 1 ? " || t == %zu" : " || sort_among(t, %zu, 0x%" PRIx64 "u)", first, bits);
        first += 63;
    }
    WRITE(")");
}

static void write_sort_test(Writer *writer, const Instruction *at)
{
    const Signature *signature = writer->signature;
    WRITE("r%u = term_of_truth(", at->target);
    /* The sort of a small integer follows from its sign, and its word is 1 for zero. */
    if (sort_at_most(signature, SORT_POSITIVE, at->sort))
        WRITE("OFTEN(term_is_small(r%u)) ? (int64_t)r%u > 1 || (r%u == 1 ? %d : %d) : ", at->a, at->a, at->a,
              sort_at_most(signature, SORT_ZERO, at->sort), sort_at_most(signature, SORT_NEGATIVE, at->sort));
    write_fits(writer, at->a, at->sort);
    WRITE(");");
}

/* Whether the first declaration that fits always has the least sort. */
static bool resolves_in_order(const Signature *signature, const Symbol *symbol)
{
    for (size_t i = 0; i < symbol->overloads.count; i++)
        for (size_t later = i + 1; later < symbol->overloads.count; later++) {
            SortId first = symbol->overloads.items[i].result, other = symbol->overloads.items[later].result;
            if (first != other && sort_at_most(signature, other, first))
                return false;
        }
    return symbol->kind && symbol->overloads.count <= 3 && !(symbol->theory & THEORY_COMM);
}

static void write_build(Writer *writer, const Instruction *at)
{
    const Symbol *symbol = at->symbol;
    if (!at->sort && (at->opcode != OP_BUILD || !resolves_in_order(writer->signature, symbol))) {
        write_operands(writer, at, 0);
        WRITE("r%u = CALL_OUT(ADDRESS_BUILD, ADDRESS(%u));", at->target, address_here(writer));
        return;
    }
    WRITE("next[0] = HEADER(%u, ", symbol->id);
    for (size_t overload = 0; !at->sort && overload < symbol->overloads.count; overload++) {
        for (uint32_t i = 0; i < at->count; i++) {
            text_add(writer->text, i ? " && " : "");
            write_fits(writer, at->operands[i], symbol->overloads.items[overload].arguments[i]);
        }
        WRITE(" ? %u : ", symbol->overloads.items[overload].result);
    }
    WRITE("%u, %u, %u); ", at->sort ? at->sort : symbol->kind, at->flags, at->count);
    for (uint32_t i = 0; i < at->count; i++)
        WRITE("next[%u] = r%u; ", i + 1, at->operands[i]);
    WRITE("r%u = (Term)next; next += %zu;", at->target, node_words(at->count));
}

static void write_shortcut(Writer *writer, const Instruction *at)
{
    static const char *const functions[] = {
#define X(name, function) [SHORTCUT_##name] = #function,
        SHORTCUTS(X)
#undef X
    };
    WRITE("if (RARELY(!%s(r%u, r%u, &t))) { ", functions[at->symbol->primitive->shortcut], at->a, at->b);
    if (at->flags) {
        write_build(writer, at);
    } else {
        write_spill(writer);
        WRITE("r%u = APPLY_SLOWLY(%u, r%u, r%u);", at->target, address_here(writer), at->a, at->b);
        write_reload(writer);
    }
    WRITE(" } else r%u = t;", at->target);
}

static void write_application(Writer *writer, const Unit *callee, const Instruction *at)
{
    bool unrolled = callee == writer->unit && at->opcode == OP_CALL && writer->copy < writer->copies;
    write_name(writer, callee, unrolled ? writer->copy + 1 : 0);
    WRITE(" WITH(");
    write_list(writer, "r%u", parameters_for(at->count), at->operands);
    WRITE(");");
}

static void write_call(Writer *writer, const Instruction *at)
{
    const Unit *callee = partition_callee(writer->partition, at);
    bool safe_point = !unit_calls_leaf(writer->unit, callee);
    if (safe_point)
        write_spill(writer);
    write_operands(writer, at, PARAMETER_LIMIT);
    WRITE("r%u = ", at->target);
    write_application(writer, callee, at);
    if (safe_point && writer->flow.allocates[writer->index])
        WRITE(" if (FULL) r%u = SAFE_POINT(r%u);", at->target, at->target);
    if (safe_point)
        write_reload(writer);
}

static void write_tail_call(Writer *writer, const Instruction *at)
{
    const Unit *callee = partition_callee(writer->partition, at);
    if (callee != writer->unit || writer->copy) {
        write_operands(writer, at, PARAMETER_LIMIT);
        WRITE("return ");
        write_application(writer, callee, at);
        return;
    }
    WRITE("{ ");
    for (uint32_t i = 0; i < at->count; i++)
        WRITE("Term a%u = r%u; ", i, at->operands[i]);
    for (uint32_t i = 0; i < at->count; i++)
        WRITE("r%u = a%u; ", i, i);
    WRITE("goto enter; }");
}

/* Whether a node may have this key. A constant is a node only while it is unreduced, which the flags allow for. */
static bool is_key_of_node(const Writer *writer, const Instruction *at, Term key)
{
    return !term_is_small(key) && (writer->signature->symbols[term_symbol(key)]->arity || at->flags);
}

/* Whether a term may be this very word. */
static bool is_key_of_word(const Writer *writer, Term key)
{
    return term_is_small(key) || !writer->signature->symbols[term_symbol(key)]->arity;
}

/* One C switch for the cases that are nodes, or one for those that are words. Nothing if there are none. */
static void write_cases(Writer *writer, const Instruction *at, bool nodes)
{
    bool any = false;
    for (const Case *each = at->cases; each < at->cases + at->width; each++) {
        if (!(nodes ? is_key_of_node(writer, at, each->key) : is_key_of_word(writer, each->key)))
            continue;
        if (!any && nodes)
            WRITE("if (OFTEN(term_is_node(r%u))) switch (term_node(r%u)->symbol) { ", at->a, at->a);
        else if (!any)
            WRITE("switch (r%u) { ", at->a);
        any = true;
        WRITE("case %" PRIu64 "u: goto i%u; ", nodes ? term_symbol(each->key) : each->key, each->jump);
    }
    if (any)
        WRITE("default: goto i%u; } ", at->jump);
}

/* The same where the plan knows all the `count` constructors that the term may have, as a node or as a word. The others
 * need no case, and if each of these has one, the last needs no test. */
static void write_known_cases(Writer *writer, const Instruction *at, bool nodes, unsigned count)
{
    uint32_t otherwise = at->jump;
    WRITE(nodes ? "switch (term_node(r%u)->symbol) { " : "switch (r%u) { ", at->a);
    for (const Case *each = at->cases; each < at->cases + at->width; each++) {
        const Symbol *symbol = writer->signature->symbols[term_symbol(each->key)];
        if ((symbol->arity > 0) != nodes || !plan_constructs(writer->partition->plan, symbol))
            continue;
        if (--count)
            WRITE("case %" PRIu64 "u: goto i%u; ", nodes ? symbol->id : each->key, each->jump);
        else
            otherwise = each->jump;
    }
    WRITE("default: goto i%u; } ", otherwise);
}

static void write_known_switch(Writer *writer, const Instruction *at)
{
    const KindFacts *kind = &writer->partition->plan->kinds[at->sort];
    if (kind->node_constructors && kind->constant_constructors)
        WRITE("if (OFTEN(term_is_node(r%u))) ", at->a);
    if (kind->node_constructors)
        write_known_cases(writer, at, true, kind->node_constructors);
    if (kind->constant_constructors || !kind->node_constructors)
        write_known_cases(writer, at, false, kind->constant_constructors);
}

static void write_switch(Writer *writer, const Instruction *at)
{
    if (at->sort) {
        write_known_switch(writer, at);
        return;
    }
    write_cases(writer, at, true);
    write_cases(writer, at, false);
    WRITE("goto i%u;", at->jump);
}

static void write_force(Writer *writer, const Instruction *at)
{
    WRITE("r%u = r%u; if (term_is_unreduced(r%u)) { ", at->target, at->a, at->a);
    write_spill(writer);
    WRITE("r%u = FORCE(r%u);", at->target, at->a);
    write_reload(writer);
    WRITE(" }");
}

/* Leaves the service's result in `t`. */
static void write_service(Writer *writer, const Instruction *at)
{
    bool safe_point = at->opcode == OP_PERFORM || at->opcode == OP_SEEK;
    if (safe_point)
        write_spill(writer);
    write_operands(writer, at, 0);
    WRITE(safe_point ? "t = PERFORM(%u, %u);" : "t = COMPUTE(%u, %u);", address_here(writer), at->count);
    if (safe_point)
        write_reload(writer);
}

/* Puts the length of the first operand in `t`. */
static void write_length(Writer *writer, const Instruction *at, const Symbol *symbol)
{
    Term empty = empty_sequence(symbol);
    WRITE("t = flat_length(r%u, %u, %" PRIu64 "u); ", at->a, symbol->id, term_is_node(empty) ? TERM_NONE : empty);
}

/* The test that `e` has the key. For `pc(P, L)` it is `HAS_TOP(e, 31) && HAS_VALUE(ARGUMENT(e, 0), r4)`. */
static void write_key_test(Writer *writer, const Key *key, const Register *values)
{
    WRITE("1");
    for (const char *term = "e"; key; key = key->inner) {
        if (key->top)
            WRITE(key->top->arity ? " && HAS_TOP(%s, %u)" : " && %s == TERM_CONSTANT(%u)", term, key->top->id);
        for (size_t i = 0; i < key->value_count; i++)
            WRITE(" && HAS_VALUE(%s, r%u)", key->top ? format_string("ARGUMENT(%s, %zu)", term, i) : term, *values++);
        term = key->inner ? format_string("ARGUMENT(%s, %zu)", term, key->value_count) : NULL;
    }
}

static void write_seek(Writer *writer, const Instruction *at)
{
    const Seek *seek = at->data;
    write_length(writer, at, seek->symbol);
    WRITE("if (USUALLY(MAY_SCAN(t)");
    for (uint32_t i = 1; !seek->by_index && i < at->count; i++)
        WRITE(" && t <= scan_limit(r%u)", at->operands[i]);
    WRITE(")) { if (t < %zuu || t > %zuu) goto i%u; ", seek->least, seek->most, at->jump);
    WRITE("SCAN(r%u, t, r%u, r%u, r%u, r%u, i%u, ", at->a, at->target + CURSOR_LEAF, at->target + CURSOR_AHEAD,
          at->target + CURSOR_INDEX, at->target + CURSOR_ELEMENT, at->jump);
    if (seek->by_index)
        WRITE("term_small(r%u) + ", at->b);
    WRITE("%zu, ", seek->offset);
    write_key_test(writer, &seek->key, at->operands + 1);
    WRITE("); } else { ");
    write_service(writer, at);
    WRITE(" if (!t) goto i%u; ", at->jump);
    for (uint32_t i = 0; i < CURSOR_SIZE; i++)
        WRITE("r%u = ARGUMENT(t, %u); ", at->target + i, i);
    WRITE("}");
}

static void write_element(Writer *writer, const Instruction *at)
{
    const Spot *spot = at->data;
    write_length(writer, at, spot->symbol);
    WRITE("if (t != NOT_FLAT) t = flat_element(r%u, t, term_small(r%u) + %zu, %zu); ", at->a, at->b, spot->offset,
          spot->from_end);
    if (!spot->offset && !spot->from_end)
        WRITE("else if (r%u == term_of_small(0)) t = ARGUMENT(r%u, %d); ", at->b, at->a, TREE_FIRST);
    WRITE("else { ");
    write_service(writer, at);
    WRITE(" } r%u = t;", at->target);
}

static void write_instruction(Writer *writer, const Instruction *at)
{
    switch ((Opcode)at->opcode) {
    case OP_CONSTANT:
        if (at->constant && term_is_node(at->constant))
            WRITE("r%u = (Term)ADDRESS(%u);", at->target, address_here(writer));
        else
            WRITE("r%u = %" PRIu64 "u;", at->target, at->constant);
        break;
    case OP_MOVE: WRITE("r%u = r%u;", at->target, at->a); break;
    case OP_FOLLOW: WRITE("r%u = term_follow(r%u);", at->target, at->a); break;
    case OP_UNPACK:
        for (uint32_t i = 0; i < at->width; i++)
            WRITE("r%u = ARGUMENT(r%u, %u); ", at->target + i, at->a, i);
        break;
    case OP_BUILD: write_build(writer, at); break;
    case OP_SAME: WRITE("r%u = term_of_truth(r%u == r%u);", at->target, at->a, at->b); break;
    case OP_EQUAL: WRITE("r%u = term_of_truth(EQUAL(r%u, r%u));", at->target, at->a, at->b); break;
    case OP_FITS: write_sort_test(writer, at); break;
    case OP_SHORTCUT: write_shortcut(writer, at); break;
    case OP_CALL: write_call(writer, at); break;
    case OP_FORCE: write_force(writer, at); break;
    case OP_PERFORM:
    case OP_COMPUTE:
        write_service(writer, at);
        WRITE(" r%u = t;", at->target);
        break;
    case OP_ELEMENT: write_element(writer, at); break;
    case OP_SEEK: write_seek(writer, at); break;
    case OP_REFUND: WRITE("REFUND();"); break;
    case OP_FORKING:
    case OP_FORK:
    case OP_JOIN: assert(!"a forking routine is never made native"); break;
    case OP_IF:
    case OP_UNLESS:
        WRITE("if (r%u %s %" PRIu64 "u) goto i%u;", at->a, at->opcode == OP_IF ? "==" : "!=", at->constant, at->jump);
        break;
    case OP_NEXT:
        WRITE("NEXT(r%u, r%u, r%u, r%u, i%u);", at->a + CURSOR_LEAF, at->a + CURSOR_AHEAD, at->a + CURSOR_INDEX,
              at->a + CURSOR_ELEMENT, at->jump);
        break;
    case OP_SWITCH: write_switch(writer, at); break;
    case OP_ABANDON: WRITE("abandon WITH();"); break;
    case OP_JUMP: WRITE("goto i%u;", at->jump); break;
    case OP_TAIL: write_tail_call(writer, at); break;
    case OP_RETURN: WRITE("return r%u;", at->a); break;
    }
}

static void write_poll(Writer *writer, const Unit *unit)
{
    unsigned arity = unit->routine->arity;
    if (!unit->polls || (writer->copy && unit->words <= UNCHECKED_WORDS)) {
        WRITE("enter: fuel--;\n");
        return;
    }
    WRITE("enter: if (RARELY(--fuel < 0)%s) { ", unit->words > UNCHECKED_WORDS ? " || FULL" : "");
    for (unsigned i = 0; i < arity; i++)
        WRITE("top[%u] = r%u; ", i, i);
    WRITE("top += %u; SAFE_POINT(0); top -= %u; ", arity, arity);
    for (unsigned i = 0; i < arity; i++)
        WRITE("r%u = top[%u]; ", i, i);
    WRITE("}\n");
}

/* Whether this is where an application goes when no equation applies to it. */
static bool is_stuck(const Instruction *at)
{
    return at->opcode == OP_BUILD && at[1].opcode == OP_REFUND;
}

static void write_function(Writer *writer, const Unit *unit)
{
    const Routine *routine = unit->routine;
    write_prototype(writer, unit, writer->copy);
    WRITE("\n{\nTerm t");
    for (Register holder = parameters_for(routine->arity); holder < routine->registers; holder++)
        WRITE(holder < routine->arity ? ", r%u = top[%u]" : ", r%u", holder, holder);
    WRITE(";\n");
    write_poll(writer, unit);
    for (writer->index = 0; writer->index < routine->length; writer->index++) {
        if (writer->flow.targeted[writer->index])
            WRITE("i%zu: %s", writer->index, is_stuck(&routine->code[writer->index]) ? "COLD; " : "");
        write_instruction(writer, &routine->code[writer->index]);
        WRITE("\n");
    }
    WRITE("}\n");
}

/* How many levels of itself are inlined into the routine. A second repays its compilation only in a tree of calls,
 * where most of them return at once. */
static unsigned copies_of(const Routine *routine)
{
    size_t sites = 0, length = routine->length;
    for (const Instruction *at = routine->code; at < routine->code + length; at++)
        sites += at->opcode == OP_CALL && at->symbol == routine->symbol;
    if (!sites || (1 + sites) * length > ONCE_UNROLLED_SIZE)
        return 0;
    return sites > 1 && (1 + sites + sites * sites) * length <= TWICE_UNROLLED_SIZE ? 2 : 1;
}

static void write_unit(Writer *writer, const Unit *unit)
{
    writer->unit = unit;
    writer->flow = flow_of(writer->partition, unit);
    writer->copies = copies_of(unit->routine);
    for (writer->copy = writer->copies + 1; writer->copy-- > 0;)
        write_function(writer, unit);
}

/* A routine of another piece is called directly once that is loaded, and through the interpreter until then.
 * The latter also serves if the two were built under different conventions. */
static void write_stub(Writer *writer, const Unit *unit)
{
    unsigned parameters = parameters_for(unit->routine->arity);
    write_prototype(writer, unit, 0);
    WRITE("\n{\n__typeof__(&f%u) direct = ADDRESS(%u + CONVENTION);\n", unit->first_address,
          unit->first_address + UNIT_FUNCTIONS);
    WRITE("if (direct) return direct WITH(");
    write_list(writer, "r%u", parameters, NULL);
    WRITE(");\n");
    for (unsigned i = 0; i < parameters; i++)
        WRITE("top[%u] = r%u; ", i, i);
    WRITE("return CALL_OUT(ADDRESS_RUN, ADDRESS(%u));\n}\n", unit->first_address + UNIT_ROUTINE);
}

static void write_preamble(Writer *writer)
{
    WRITE("#define OFFSET_NEXT %zu\n", offsetof(Machine, store.heap.next));
    WRITE("#define OFFSET_LIMIT %zu\n", offsetof(Machine, store.heap.limit));
    WRITE("#define OFFSET_TOP %zu\n", offsetof(Machine, store.heap.top));
    WRITE("#define OFFSET_FUEL %zu\n", offsetof(Machine, fuel));
    WRITE("#define OFFSET_REFUNDS %zu\n", offsetof(Machine, refunds));
    WRITE("#define OFFSET_ADDRESSES %zu\n", offsetof(Machine, addresses));
    WRITE("#define OFFSET_SERVICE %zu\n", offsetof(Instruction, service));
    for (const EmbeddedFile *file = native_preamble; file->name; file++)
        text_add(writer->text, file->text);
}

void generate_piece(const Partition *partition, const Piece *piece, Text *source)
{
    Writer *writer = &(Writer){partition, partition->plan->program->module->signature, .text = source};
    write_preamble(writer);
    Map stubs = {0};
    EACH (unit, piece->units) {
        write_prototype(writer, unit, 0);
        WRITE(";\n");
        for (const Instruction *at = unit->routine->code; at < unit->routine->code + unit->routine->length; at++) {
            const Unit *callee = instruction_calls(at) ? partition_callee(partition, at) : NULL;
            if (callee && callee->piece != piece && !map_get(&stubs, callee)) {
                map_put(&stubs, callee, callee);
                write_stub(writer, callee);
            }
        }
    }
    EACH (unit, piece->units)
        write_unit(writer, unit);
    WRITE("void *const tram_exports[] = {(void *)CONVENTION, enter,\n");
    EACH (unit, piece->units)
        WRITE("f%u,\n", unit->first_address);
    WRITE("0};\n");
}
