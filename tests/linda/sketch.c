/* Draws a program, and writes it out. */
#include "tests/linda/sketch.h"

#include "tests/fixture/random.h"

#include <stdio.h>

/* What a seed allows. A template without a key keeps a partition on one rank, and a probe makes its `out`s wait, so
 * each is left out of some programs. */
typedef struct {
    Random random;
    Sketch sketch;
    bool has_formal_keys, has_any, has_halt;
} Drawing;

static int below(Drawing *drawing, int bound)
{
    return (int)random_below(&drawing->random, (unsigned)bound);
}

static Tuple draw_tuple(Drawing *drawing)
{
    Sketch *sketch = &drawing->sketch;
    int choice = below(drawing, 6);
    if (!choice || sketch->value_count == VALUES_MOST)
        return sketch->tuples[VALUE_OF_TOKEN];
    int value = sketch->value_count++;
    return sketch->tuples[value] =
               choice < 4 ? (Tuple){SHAPE_KEYED, below(drawing, KEY_COUNT), value} : (Tuple){SHAPE_PLAIN, 0, value};
}

/* It resembles a tuple that some process adds. */
static Tuple draw_template(Drawing *drawing, MoveKind kind)
{
    const Sketch *sketch = &drawing->sketch;
    Tuple template = sketch->tuples[1 + below(drawing, sketch->value_count - 1)];
    if (sketch->keeps_plain && template.shape == SHAPE_PLAIN &&
        (kind == MOVE_IN || kind == MOVE_INP || kind == MOVE_COLLECT))
        template = sketch->tuples[VALUE_OF_TOKEN];
    bool may_be_vague = sketch->probes || kind == MOVE_RD;
    if (may_be_vague && drawing->has_any && !below(drawing, 3))
        return (Tuple){SHAPE_ANY, KEY_FORMAL, VALUE_FORMAL};
    if (may_be_vague && drawing->has_formal_keys && !below(drawing, 3))
        template.key = KEY_FORMAL;
    if (below(drawing, 5))
        template.value = VALUE_FORMAL;
    return template;
}

static MoveKind draw_kind(Drawing *drawing)
{
    static const MoveKind waiting[] = {MOVE_OUT, MOVE_OUT, MOVE_OUT, MOVE_OUT, MOVE_IN, MOVE_IN, MOVE_RD, MOVE_WORK};
    static const MoveKind probing[] = {MOVE_OUT, MOVE_INP, MOVE_INP,     MOVE_RDP,
                                       MOVE_RDP, MOVE_RDP, MOVE_COLLECT, MOVE_COPY};
    return (drawing->sketch.probes && below(drawing, 2) ? probing : waiting)[below(drawing, 8)];
}

static void add_move(Drawing *drawing, int process, Move move)
{
    drawing->sketch.moves[process][drawing->sketch.lengths[process]++] = move;
}

static void draw_moves(Drawing *drawing, int process, int count)
{
    while (count-- > 0) {
        Move move = {draw_kind(drawing), .space = !below(drawing, 6), .target = below(drawing, SPACE_COUNT)};
        if (move.kind == MOVE_OUT)
            move.tuple = draw_tuple(drawing);
        add_move(drawing, process, move);
    }
}

/* Each process adds a tuple, and then looks for those of the others. In no interleaving do two miss each other's, but
 * they would if an `out` could still be on its way. */
static Sketch draw_race(Drawing *drawing)
{
    Sketch *sketch = &drawing->sketch;
    Tuple own[PROCESSES_MOST];
    sketch->probes = true;
    for (int process = 0; process < sketch->process_count; process++) {
        own[process] = draw_tuple(drawing);
        if (process)
            add_move(drawing, 0, (Move){MOVE_EVAL, .target = process});
    }
    for (int process = 0; process < sketch->process_count; process++) {
        if (process && below(drawing, 2))
            add_move(drawing, process, (Move){.kind = MOVE_WORK});
        add_move(drawing, process, (Move){MOVE_OUT, .tuple = own[process]});
        for (int other = 0; other < sketch->process_count; other++)
            if (other != process)
                add_move(drawing, process, (Move){below(drawing, 6) ? MOVE_RDP : MOVE_COPY, 0, 1, own[other]});
    }
    return *sketch;
}

Sketch sketch_of_seed(uint64_t seed)
{
    Drawing drawing = {
        {seed}, {.value_count = 2, .tuples[VALUE_OF_TOKEN] = {SHAPE_TOKEN, 0, VALUE_OF_TOKEN}}, false, false, false};
    Sketch *sketch = &drawing.sketch;
    sketch->process_count = 3 + below(&drawing, 2);
    if (!below(&drawing, 4))
        return draw_race(&drawing);
    sketch->probes = below(&drawing, 3);
    drawing.has_formal_keys = !below(&drawing, 3);
    drawing.has_any = !below(&drawing, 8);
    sketch->keeps_plain = !drawing.has_any && !below(&drawing, 3);
    drawing.has_halt = !below(&drawing, 8);

    for (int process = 0; process < sketch->process_count; process++)
        draw_moves(&drawing, process, below(&drawing, 2));
    for (int child = 1; child < sketch->process_count; child++)
        add_move(&drawing, below(&drawing, 3) ? 0 : below(&drawing, child), (Move){MOVE_EVAL, .target = child});
    for (int process = 0; process < sketch->process_count; process++) {
        draw_moves(&drawing, process, process ? 2 + below(&drawing, 2) : below(&drawing, 3));
        if (drawing.has_halt && below(&drawing, 2))
            add_move(&drawing, process, (Move){.kind = MOVE_HALT});
    }
    for (int process = 0; process < sketch->process_count; process++)
        for (Move *move = sketch->moves[process]; move < sketch->moves[process] + sketch->lengths[process]; move++)
            if (move->kind >= MOVE_IN && move->kind <= MOVE_COPY)
                move->tuple = draw_template(&drawing, move->kind);
    return *sketch;
}

/* The text. Each move is an operator of the log so far, and of the second space. */

static const char *const spaces[SPACE_COUNT] = {"global", "S"};

static void write_tuple(FILE *text, Tuple tuple)
{
    if (tuple.shape == SHAPE_ANY || tuple.shape == SHAPE_TOKEN) {
        fputs(tuple.shape == SHAPE_ANY ? "T" : "token", text);
        return;
    }
    fputs(tuple.shape == SHAPE_KEYED ? "keyed(" : "plain(", text);
    if (tuple.shape == SHAPE_KEYED)
        fprintf(text, tuple.key == KEY_FORMAL ? "K, " : "%d, ", tuple.key);
    fprintf(text, tuple.value == VALUE_FORMAL ? "V)" : "%d)", tuple.value);
}

static void write_value_found(FILE *text, Tuple template)
{
    if (template.shape == SHAPE_ANY)
        fputs("value(T)", text);
    else if (template.shape == SHAPE_TOKEN || template.value != VALUE_FORMAL)
        fprintf(text, "%d", template.shape == SHAPE_TOKEN ? VALUE_OF_TOKEN : template.value);
    else
        fputs("V", text);
}

static void write_move(FILE *text, const Move *move, int process, int index)
{
    static const char *const verbs[] = {"out", "in", "rd", "inp", "rdp", "collect", "copy-collect"};
    char next[32];
    snprintf(next, sizeof next, "p%d-%d(S, ", process, index + 1);
    bool probes = move->kind == MOVE_INP || move->kind == MOVE_RDP,
         collects = move->kind == MOVE_COLLECT || move->kind == MOVE_COPY;
    if (move->kind <= MOVE_COPY) {
        fprintf(text, "%s%s(%s, %s%s", probes ? "if " : "", verbs[move->kind], spaces[move->space],
                collects ? spaces[move->target] : "", collects ? ", " : "");
        write_tuple(text, move->tuple);
        fprintf(text, "%s) %s %s", collects ? ", N" : "", probes ? "then" : ";", next);
    }
    if (move->kind == MOVE_OUT) {
        fputs("L)", text);
    } else if (collects) {
        fputs("log(L, N))", text);
    } else if (move->kind < MOVE_COLLECT) {
        fputs("log(L, ", text);
        write_value_found(text, move->tuple);
        fprintf(text, probes ? ")) else %slog(L, 0)) fi" : "))", next);
    } else if (move->kind == MOVE_EVAL) {
        fprintf(text, "eval(p%d-0(S, 0)) ; %sL)", move->target, next);
    } else if (move->kind == MOVE_WORK) {
        fprintf(text, "if leaves(3) == 8 then %sL) else stop fi", next);
    } else {
        fprintf(text, "halt(halted(%d, L))", process);
    }
}

/* With no probe, the program itself shows how many tuples of one key are left. */
static int count_left(const Sketch *sketch, int space, Tuple kind)
{
    int count = 0;
    for (int process = 0; process < sketch->process_count; process++)
        for (const Move *move = sketch->moves[process]; move < sketch->moves[process] + sketch->lengths[process];
             move++)
            if (move->space == space && move->tuple.shape == kind.shape && move->tuple.key == kind.key)
                count += (move->kind == MOVE_OUT) - (move->kind == MOVE_IN);
    return count;
}

static void write_census(FILE *text, const Sketch *sketch)
{
    static const Tuple kinds[] = {{SHAPE_KEYED, 0, 0}, {SHAPE_KEYED, 1, 0}, {SHAPE_PLAIN, 0, 0}, {SHAPE_TOKEN, 0, 0}};
    int stage = 0;
    for (int space = 0; space < SPACE_COUNT; space++) {
        for (const Tuple *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
            if (sketch->keeps_plain && kind->shape == SHAPE_PLAIN)
                continue;
            for (int left = sketch->probes ? 1 : count_left(sketch, space, *kind); left > 0; left--, stage++) {
                fprintf(text, "  eq weigh(%d, S, A, B, C, D, W) = %s(%s, ", stage, sketch->probes ? "if inp" : "in",
                        spaces[space]);
                write_tuple(text, *kind);
                fprintf(text, ") %s weigh(%d, S, A, B, C, D, W + weight(%d + ", sketch->probes ? "then" : ";",
                        stage + !sketch->probes, space * VALUES_MOST);
                write_value_found(text, *kind);
                fprintf(text, sketch->probes ? ")) else weigh(%d, S, A, B, C, D, W) fi .\n" : ")) .\n", stage + 1);
            }
        }
    }
    fprintf(text, "  eq weigh(%d, S, A, B, C, D, W) = ended(A, B, C, D, W) .\n", stage);
}

static void write_process(FILE *text, const Sketch *sketch, int process)
{
    int length = sketch->lengths[process];
    for (int index = 0; index <= length; index++)
        fprintf(text, "  op p%d-%d : Space Int -> Process\n", process, index);
    for (int index = 0; index < length; index++) {
        fprintf(text, "  eq p%d-%d(S, L) = ", process, index);
        write_move(text, &sketch->moves[process][index], process, index);
        fputs(" .\n", text);
    }
    if (process)
        fprintf(text, "  eq p%d-%d(S, L) = out(logs, done(%d, L)) ; stop .\n", process, length, process);
    else
        fprintf(
            text, "  eq p0-%d(S, L) = in(logs, done(1, B)) ; in(logs, done(2, C)) ; %s weigh(0, S, L, B, C, %s, 0) .\n",
            length, sketch->process_count > 3 ? "in(logs, done(3, D)) ;" : "", sketch->process_count > 3 ? "D" : "0");
}

char *sketch_text(const Sketch *sketch)
{
    char *bytes;
    size_t length;
    FILE *text = open_memstream(&bytes, &length);
    fprintf(text,
            "mod! SKETCH {\n"
            "  pr(LINDA + INT)\n"
            "  ops keyed done halted : Int Int -> Tuple {constr}\n"
            "  op plain : Int -> Tuple {constr}\n"
            "  op token : -> Tuple {constr}\n"
            "  op ended : Int Int Int Int Int -> Tuple {constr}\n"
            "  op logs : -> Space\n"
            "  op value : Tuple -> Int\n"
            "  op log : Int Int -> Int\n"
            "  ops weight leaves : Int -> Int\n"
            "  op weigh : Int Space Int Int Int Int Int -> Process\n"
            "  vars A B C D K L V W : Int\n"
            "  var N : Nat\n"
            "  var S : Space\n"
            "  var T : Tuple\n"
            "  eq value(keyed(K, V)) = V .\n"
            "  eq value(plain(V)) = V .\n"
            "  eq value(token) = %d .\n"
            "  eq log(L, V) = (L * %d) + V + 1 .\n"
            "  eq weight(V) = if V == 0 then 1 else 5 * weight(V - 1) fi .\n"
            "  eq leaves(V) = if V == 0 then 1 else leaves(V - 1) + leaves(V + -1) fi .\n",
            VALUE_OF_TOKEN, LOG_BASE);
    for (int process = 0; process < sketch->process_count; process++)
        write_process(text, sketch, process);
    write_census(text, sketch);
    fputs("}\nexec in SKETCH : new(S:Space) ; p0-0(S, 0) .\n", text);
    fclose(text);
    return bytes;
}
