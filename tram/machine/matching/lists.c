/* Compiles assoc patterns. An argument that takes one element is found by its distance from an end, or from a cursor.
 *
 * In `F ; L ; X ; M ; E`, with L and M variadic, F is the first element and E the last. A cursor moves
 * over the places for X, and L and M are the slices on either side, which are cut only if they are used. */
#include "tram/machine/matching/matching.h"

/* An index: the value of a register, which is an operand, and so much more. */
typedef struct {
    Register base;
    size_t offset;
} Position;

/* From the position up to a third operand or, with none, to `from_end` before the end. */
static Term service_slice(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Spot *spot = instruction->data;
    Term list = as_sequence(spot->symbol, operands[0]);
    size_t end = instruction->count == 3 ? (size_t)term_small(operands[2])
                                         : sequence_length(spot->symbol, list) - spot->from_end;
    Term part =
        sequence_slice(&machine->store, spot->symbol, list, (size_t)term_small(operands[1]) + spot->offset, end);
    return part ? part : spot->symbol->identity;
}

typedef struct {
    Matching *matching;
    const CompiledPattern *pattern;
    Register subject;
    Position position; /* of the next element */
    size_t argument;   /* that is to take it */
} List;

static Register emit_element_at(const List *list, size_t further, size_t from_end)
{
    const Spot *spot = NEW(Spot, list->pattern->symbol, list->position.offset + further, from_end);
    Register operands[] = {list->subject, list->position.base};
    return emit_value(list->matching->compiler, serving(OP_ELEMENT, service_element, spot, operands, 2));
}

static void emit_single(List *list, Register element)
{
    Compiler *compiler = list->matching->compiler;
    emit_test(compiler, OP_IF, element, TERM_NONE, list->matching->failure);
    emit_match(list->matching, list->pattern->arguments[list->argument++], expression_in(compiler, element, true));
}

/* The elements that the arguments from the current one on must have between them. */
static size_t least_length(const List *list)
{
    size_t least = 0;
    for (size_t i = list->argument; i < list->pattern->count; i++)
        least += !list->pattern->arguments[i]->takes_none;
    return least;
}

static void emit_room_test(const List *list)
{
    size_t least = least_length(list);
    if (least)
        emit_test(list->matching->compiler, OP_IF, emit_element_at(list, least - 1, 0), TERM_NONE,
                  list->matching->failure);
}

/* It takes all but what the arguments after it need, and they are found from the end. */
static void emit_last_variadic(List *list)
{
    Compiler *compiler = list->matching->compiler;
    const CompiledPattern *pattern = list->pattern, *variable = pattern->arguments[list->argument];
    size_t after = pattern->count - list->argument - 1;
    if (!after)
        emit_room_test(list);
    Register last = after ? emit_element_at(list, !variable->takes_none, after) : REGISTER_NONE;
    if (after)
        emit_test(compiler, OP_IF, last, TERM_NONE, list->matching->failure);
    const Spot *spot = NEW(Spot, pattern->symbol, list->position.offset, after);
    Expression *part =
        expression_by_recipe(compiler, service_slice, spot, (Register[]){list->subject, list->position.base}, 2);
    emit_match_part(list->matching, variable, pattern->symbol, list->subject, part);
    list->argument++;
    for (size_t left = after; left && compiler->reachable; left--)
        emit_single(list, left == after ? last : emit_element_at(list, 0, left));
}

/* It ends wherever the single argument after it matches. */
static void emit_searching_variadic(List *list)
{
    Compiler *compiler = list->matching->compiler;
    const Symbol *symbol = list->pattern->symbol;
    const CompiledPattern *variable = list->pattern->arguments[list->argument++];
    Position start = list->position;
    Register cursor =
        emit_loop_from(list->matching, symbol, list->subject, start.base, start.offset + !variable->takes_none);
    Register operands[] = {list->subject, start.base, cursor + CURSOR_INDEX};
    Expression *part =
        expression_by_recipe(compiler, service_slice, NEW(Spot, symbol, .offset = start.offset), operands, 3);
    emit_match_part(list->matching, variable, symbol, list->subject, part);
    list->position = (Position){cursor + CURSOR_INDEX, 1};
    if (compiler->reachable)
        emit_single(list, cursor + CURSOR_ELEMENT);
}

/* Before another variadic argument it first takes as little as it can. The general matcher has the other ways. */
static void emit_shortest_variadic(List *list)
{
    Compiler *compiler = list->matching->compiler;
    emit_room_test(list);
    list->matching->failure = list->matching->general;
    if (list->pattern->arguments[list->argument]->takes_none) {
        emit_single(list, emit_constant(compiler, list->pattern->symbol->identity));
    } else {
        emit_single(list, emit_element_at(list, 0, 0));
        list->position.offset++;
    }
}

static void emit_variadic(List *list)
{
    const CompiledPattern *pattern = list->pattern, *variable = pattern->arguments[list->argument];
    size_t next = list->argument + 1;
    while (next < pattern->count && !is_variadic(pattern->arguments[next]))
        next++;
    bool is_variable = variable->kind == COMPILED_VARIABLE;
    if (is_variable && next == pattern->count)
        emit_last_variadic(list);
    else if (!is_variable || !variable->takes_several || list->matching->slots.items[variable->slot])
        emit_jump(list->matching->compiler, list->matching->general);
    else if (next == list->argument + 1)
        emit_shortest_variadic(list);
    else
        emit_searching_variadic(list);
}

static void emit_rest_of_list(List *list)
{
    while (list->argument < list->pattern->count && list->matching->compiler->reachable) {
        if (is_variadic(list->pattern->arguments[list->argument])) {
            emit_variadic(list);
        } else {
            emit_single(list, emit_element_at(list, 0, 0));
            list->position.offset++;
        }
    }
}

void emit_match_list(Matching *matching, const CompiledPattern *pattern, Register subject)
{
    Compiler *compiler = matching->compiler;
    List list = {matching, pattern, subject, .position = {emit_constant(compiler, term_of_small(0)), 0}};
    if (!has_variadic(pattern))
        emit_test(compiler, OP_UNLESS, emit_element_at(&list, pattern->count, 0), TERM_NONE, matching->failure);
    emit_rest_of_list(&list);
}

/* A part of a longer list. */

enum { WINDOW_FIRST, WINDOW_END, WINDOW_STAGE, WINDOW_SIZE };

/* The places at which a match may start. The operands are the list, and perhaps the two that it was joined from. */
static Term service_window(Machine *machine, const Instruction *instruction, Term *operands)
{
    const CompiledPattern *pattern = instruction->data;
    Extension junction = {.normal = instruction->count == 1};
    if (!junction.normal)
        junction.left = operands[1], junction.right = operands[2];
    Window window = match_window(pattern, operands[0], &junction, junction.normal ? STAGE_NORMAL : STAGE_UNTRIED);
    Term terms[WINDOW_SIZE] = {[WINDOW_FIRST] = term_of_small((int64_t)window.first),
                               [WINDOW_END] = term_of_small((int64_t)window.end),
                               [WINDOW_STAGE] = term_of_small(window.rest_stage)};
    return tuple_of(&machine->store, terms, WINDOW_SIZE);
}

/* The operands of these two are the list, the index at which the match starts, and the stage of what is left. */

static Term leave(Store *store, const Symbol *symbol, const Term *operands, size_t start, size_t end)
{
    Term left;
    match_leave(store, symbol, sequence_slice(store, symbol, operands[0], start, end), (Stage)term_small(operands[2]),
                &left);
    return left;
}

static Term service_before(Machine *machine, const Instruction *instruction, Term *operands)
{
    const CompiledPattern *pattern = instruction->data;
    return leave(&machine->store, pattern->symbol, operands, 0, (size_t)term_small(operands[1]));
}

static Term service_after(Machine *machine, const Instruction *instruction, Term *operands)
{
    const CompiledPattern *pattern = instruction->data;
    size_t end = (size_t)term_small(operands[1]) + pattern->count;
    return leave(&machine->store, pattern->symbol, operands, end, sequence_length(pattern->symbol, operands[0]));
}

void emit_match_stretch(Matching *matching, const CompiledPattern *pattern, Register subject, const Register *junction,
                        Expression **rest)
{
    Compiler *compiler = matching->compiler;
    if (has_variadic(pattern) || pattern->count < 2) {
        emit_jump(compiler, matching->general);
        return;
    }
    Register operands[] = {subject, junction ? junction[0] : subject, junction ? junction[1] : subject};
    Register window =
        emit_unpack(compiler, emit_compute(compiler, service_window, pattern, operands, junction ? 3 : 1), WINDOW_SIZE);
    Label exit = matching->failure;
    Register cursor = emit_loop_from(matching, pattern->symbol, subject, window + WINDOW_FIRST, 0);
    Register past = emit_value(compiler, (Instruction){OP_SAME, OPERANDS(cursor + CURSOR_INDEX, window + WINDOW_END)});
    emit_test(compiler, OP_IF, past, TERM_TRUE, exit);

    List list = {matching, pattern, subject, .position = {cursor + CURSOR_INDEX, 1}};
    emit_single(&list, cursor + CURSOR_ELEMENT);
    emit_rest_of_list(&list);
    Register place[] = {subject, cursor + CURSOR_INDEX, window + WINDOW_STAGE};
    rest[0] = expression_by_recipe(compiler, service_before, pattern, place, 3);
    rest[1] = expression_by_recipe(compiler, service_after, pattern, place, 3);
}
