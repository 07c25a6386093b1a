#include "tests/tram/machine/theories.h"

#include "tests/fixture/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { FUNCTIONS = 10, GOALS_EACH = 4 };

/* The variables are E0 to E2, N0 to N2, B0, B1, and L0 to L2. */
typedef enum { ELEMENT, NUMBER, BAG, LIST, TYPE_COUNT } Type;

static const char letters[] = "ENBL";

typedef struct {
    Random random;
    FILE *out;
    bool bag_identity, list_identity;
    bool bound[TYPE_COUNT][3]; /* by the rule so far */
} Writer;

#define WRITE(...) ((void)fprintf(writer->out, __VA_ARGS__))

static unsigned below(Writer *writer, unsigned bound)
{
    return random_below(&writer->random, bound);
}

static bool chance(Writer *writer, unsigned percent)
{
    return random_chance(&writer->random, percent);
}

/* Terms. A pattern may bind new variables, a right side uses those that are bound, and a subject has none. */

typedef enum { PATTERN, RIGHT_SIDE, SUBJECT } Use;

static bool write_variable(Writer *writer, Type type, Use use)
{
    unsigned number = below(writer, type == BAG ? 2 : 3);
    if (use == SUBJECT || (use == RIGHT_SIDE && !writer->bound[type][number]))
        return false;
    writer->bound[type][number] = true;
    WRITE("%c%u", letters[type], number);
    return true;
}

static void write_number(Writer *writer, Use use)
{
    if (!(chance(writer, 85) && write_variable(writer, NUMBER, use)))
        WRITE("%u", below(writer, chance(writer, 70) ? 4 : 40));
}

static void write_sequence(Writer *writer, Type type, Use use, unsigned singles, unsigned variadics, unsigned depth);

static void write_element(Writer *writer, Use use, unsigned depth)
{
    if (chance(writer, 25) && write_variable(writer, ELEMENT, use))
        return;
    unsigned form = below(writer, depth ? 13 : 8);
    if (form == 0) {
        WRITE("%c", "abo"[below(writer, use == PATTERN ? 2 : 3)]);
    } else if (form < 3) {
        write_number(writer, use);
    } else if (form < 8) {
        WRITE(form < 5 ? "key(" : "row(");
        write_number(writer, use);
        if (form >= 5) {
            WRITE(", ");
            write_number(writer, use);
        }
        WRITE(")");
    } else if (form < 11) {
        WRITE("%s(", (const char *[]){"twins", "cap", "link"}[form - 8]);
        write_element(writer, use, 0);
        WRITE(", ");
        write_element(writer, use, 0);
        WRITE(")");
    } else {
        WRITE(form == 11 ? "box(" : "seq(");
        write_sequence(writer, form == 11 ? BAG : LIST, use, 1 + below(writer, use == PATTERN ? 2 : 4),
                       chance(writer, 80), 0);
        WRITE(")");
    }
}

/* The variadic variables stand anywhere among the single elements. There is at least one of either. */
static void write_sequence(Writer *writer, Type type, Use use, unsigned singles, unsigned variadics, unsigned depth)
{
    WRITE("(");
    for (unsigned left = singles + variadics; left; left--) {
        bool variadic = below(writer, left) < variadics;
        variadics -= variadic;
        if (!(variadic && write_variable(writer, type, use)))
            write_element(writer, use, depth);
        if (left > 1)
            WRITE(type == BAG ? " & " : " ; ");
    }
    WRITE(")");
}

/* Rules. */

static void begin_rule(Writer *writer, const char *keyword, bool conditional)
{
    for (int type = 0; type < TYPE_COUNT; type++)
        for (int i = 0; i < 3; i++)
            writer->bound[type][i] = false;
    WRITE("  %s%s ", conditional ? "c" : "", keyword);
}

static void write_condition(Writer *writer, bool sees_sequences)
{
    WRITE(" if ");
    unsigned form = below(writer, sees_sequences ? 5 : 3);
    if (form < 2) {
        write_number(writer, RIGHT_SIDE);
        WRITE(form ? " + 1 < " : " >= ");
        write_number(writer, RIGHT_SIDE);
    } else if (form == 2) {
        write_element(writer, RIGHT_SIDE, 0);
        WRITE(" =/= ");
        write_element(writer, RIGHT_SIDE, 0);
    } else {
        Type type = form == 3 ? BAG : LIST;
        Writer before = *writer;
        WRITE("(");
        write_sequence(writer, type, PATTERN, 1, 1, 0);
        WRITE(" := ");
        before.random = writer->random;
        write_sequence(&before, type, RIGHT_SIDE, 1, 2, 0);
        writer->random = before.random;
        WRITE(")");
    }
}

static void end_rule(Writer *writer, bool conditional, bool sees_sequences)
{
    if (conditional)
        write_condition(writer, sees_sequences);
    WRITE(" .\n");
}

/* Shows each variable that is bound. */
static void write_values(Writer *writer)
{
    unsigned count = 0;
    for (int type = 0; type < TYPE_COUNT; type++) {
        for (int i = 0; i < 3; i++) {
            if (writer->bound[type][i])
                WRITE("then(show(%c%d), ", letters[type], i);
            count += writer->bound[type][i];
        }
    }
    WRITE("then(show(");
    write_sequence(writer, BAG, RIGHT_SIDE, 1 + below(writer, 3), 1, 0);
    WRITE("), show(");
    write_sequence(writer, LIST, RIGHT_SIDE, 1, 1, 0);
    WRITE("))");
    while (count--)
        WRITE(")");
}

static void write_list_pattern(Writer *writer)
{
    unsigned singles = below(writer, 3);
    write_sequence(writer, LIST, PATTERN, singles, singles ? below(writer, 3) : 2, 1);
}

static void write_function(Writer *writer, unsigned number)
{
    bool conditional = chance(writer, 50);
    begin_rule(writer, "eq", conditional);
    WRITE("f%u(", number);
    /* Two variadic variables in a bag match in exponentially many ways, so nothing after them may fail. */
    if (!conditional && chance(writer, 10)) {
        WRITE("E0, B0 & B1, L0");
        writer->bound[BAG][0] = writer->bound[BAG][1] = true;
    } else {
        if (!(chance(writer, 70) && write_variable(writer, ELEMENT, PATTERN)))
            write_element(writer, PATTERN, 1);
        WRITE(", ");
        unsigned singles = below(writer, 4);
        write_sequence(writer, BAG, PATTERN, singles, !singles || chance(writer, 90), 1);
        WRITE(", ");
        if (!(chance(writer, 50) && write_variable(writer, LIST, PATTERN)))
            write_list_pattern(writer);
    }
    WRITE(") = ");
    write_values(writer);
    end_rule(writer, conditional, true);
}

/* A rule on `_|_` or `_~_` themselves, which may apply to any part of such a term. It gives back fewer elements. */
static void write_partial_rule(Writer *writer, const char *keyword, const char *arrow, Type type)
{
    const char *join = type == BAG ? " | " : " ~ ";
    bool conditional = chance(writer, 60), has_rest = type == BAG && *keyword == 'e' && chance(writer, 25);
    unsigned singles = 2 + chance(writer, 20);
    begin_rule(writer, keyword, conditional);
    bool absorbs = !has_rest && chance(writer, 20);
    if (absorbs) {
        WRITE("key(N0)%s", join);
        writer->bound[NUMBER][0] = true;
    }
    for (unsigned i = absorbs; i < singles; i++) {
        write_element(writer, PATTERN, chance(writer, 30));
        WRITE("%s", i + 1 < singles ? join : "");
    }
    WRITE("%s %s ", has_rest ? " | REST" : "", arrow);
    if (absorbs)
        WRITE("key(N0)");
    for (unsigned left = absorbs ? 0 : 1 + below(writer, singles - 1); left; left--) {
        write_element(writer, RIGHT_SIDE, 0);
        WRITE("%s", left > 1 ? join : "");
    }
    WRITE("%s", has_rest ? " | REST" : "");
    end_rule(writer, conditional, false);
}

static void write_move(Writer *writer)
{
    bool conditional = chance(writer, 40);
    begin_rule(writer, "trans", conditional);
    WRITE("state(FUEL, ");
    write_sequence(writer, BAG, PATTERN, 1 + below(writer, 2), 1, 1);
    WRITE(", ");
    write_list_pattern(writer);
    WRITE(") => state(p FUEL, ");
    write_sequence(writer, BAG, RIGHT_SIDE, 1 + below(writer, 3), 1, 0);
    WRITE(", ");
    write_sequence(writer, LIST, RIGHT_SIDE, 1, 1, 0);
    WRITE(")");
    end_rule(writer, conditional, true);
}

/* Goals. */

static unsigned draw_length(Writer *writer)
{
    return 1 + below(writer, chance(writer, 70) ? 7 : 90);
}

/* Grouped at random, so that long normal forms are joined to one another, and not only to single elements. */
static void write_subject(Writer *writer, const char *join, unsigned length)
{
    if (length == 1) {
        write_element(writer, SUBJECT, 1);
        return;
    }
    unsigned left = chance(writer, 50) ? 1 : 1 + below(writer, length - 1);
    WRITE("(");
    write_subject(writer, join, left);
    WRITE("%s", join);
    write_subject(writer, join, length - left);
    WRITE(")");
}

static void write_argument(Writer *writer, Type type, unsigned length)
{
    const char *join = type == BAG ? " & " : " ; ";
    if (chance(writer, 5) && (type == BAG ? writer->bag_identity : writer->list_identity))
        WRITE(type == BAG ? "empty" : "nil");
    else
        write_subject(writer, join, length);
}

static void write_call(Writer *writer, unsigned function)
{
    WRITE("f%u(", function);
    write_element(writer, SUBJECT, 1);
    WRITE(", ");
    write_argument(writer, BAG, draw_length(writer));
    WRITE(", ");
    write_argument(writer, LIST, draw_length(writer));
    WRITE(")");
}

static void write_search(Writer *writer)
{
    WRITE("truth(");
    if (chance(writer, 50)) {
        WRITE("state(2, ");
        write_argument(writer, BAG, draw_length(writer));
        WRITE(", ");
        write_argument(writer, LIST, 1 + below(writer, 7));
        WRITE(") =(25,2)=>+ X:Out)");
    } else {
        WRITE("show(");
        write_subject(writer, chance(writer, 60) ? " | " : " ~ ", draw_length(writer));
        WRITE(") =(25,2)=>+ X:Out)");
    }
}

static void write_goals(Writer *writer)
{
    enum { KINDS = FUNCTIONS + 3 };
    WRITE("%s in THEORIES :\n", chance(writer, 30) ? "exec" : "red");
    for (unsigned i = 0; i < KINDS * GOALS_EACH; i++) {
        WRITE("  then(");
        if (i % KINDS < FUNCTIONS) {
            write_call(writer, i % KINDS);
        } else if (i % KINDS == FUNCTIONS) {
            write_search(writer);
        } else {
            WRITE(i % KINDS == FUNCTIONS + 1 ? "normal(" : "show(");
            write_subject(writer, i % KINDS == FUNCTIONS + 1 ? " | " : " ~ ",
                          draw_length(writer) + 40 * chance(writer, 50));
            WRITE(")");
        }
        WRITE(",\n");
    }
    WRITE("  show(a)");
    for (unsigned i = 0; i < KINDS * GOALS_EACH; i++)
        WRITE(")");
    WRITE(" .\n");
}

static void write_signature(Writer *writer)
{
    writer->bag_identity = chance(writer, 70);
    writer->list_identity = chance(writer, 70);
    WRITE("mod! THEORIES {\n  pr(NAT)\n  [Nat < Elt < Full Bag List Soup Word < Any, Full < Bag, Out]\n"
          "  ops a b o : -> Elt\n  op empty : -> Bag\n  op nil : -> List\n  op none : -> Soup\n"
          "  op key : Nat -> Elt\n  op row : Nat Nat -> Elt\n  op box : Bag -> Elt\n  op seq : List -> Elt\n"
          "  op link : Elt Elt -> Elt\n  op twins : Elt Elt -> Elt {comm}\n  op cap : Elt Elt -> Elt {id: o %s}\n",
          chance(writer, 30) ? "comm" : "");
    const char *bag_identity = writer->bag_identity ? "id: empty" : "";
    WRITE("  op _&_ : Bag Bag -> Bag {assoc comm prec: 45 %s}\n", bag_identity);
    if (chance(writer, 20))
        WRITE("  op _&_ : Full Bag -> Full {assoc comm prec: 45 %s}\n", bag_identity);
    WRITE("  op _;_ : List List -> List {assoc prec: 45 %s}\n", writer->list_identity ? "id: nil" : "");
    WRITE("  op _|_ : Soup Soup -> Soup {assoc comm prec: 45 %s}\n", chance(writer, 50) ? "id: none" : "");
    WRITE("  op _~_ : Word Word -> Word {assoc prec: 45}\n"
          "  op state : Nat Bag List -> Out\n  op show : Any -> Out\n  op truth : Bool -> Out\n  op then : Out Out -> "
          "Out\n"
          "  vars E0 E1 E2 : Elt\n  vars N0 N1 N2 : Nat\n  var B0 : Bag\n  var B1 : %s\n  vars L0 L1 L2 : List\n"
          "  var REST : Soup\n  var FUEL : NzNat\n",
          chance(writer, 20) ? "Full" : "Bag");
    for (unsigned i = 0; i < FUNCTIONS; i++)
        WRITE("  op f%u : Elt Bag List -> Out%s\n", i, chance(writer, 70) ? " {strat: (1 2 3 0)}" : "");
}

char *theories_specification(uint64_t seed)
{
    char *text;
    size_t size;
    Writer *writer = &(Writer){.random = {seed}, .out = open_memstream(&text, &size)};
    write_signature(writer);
    for (unsigned i = 0; i < 3 * FUNCTIONS; i++)
        write_function(writer, i % FUNCTIONS);
    for (unsigned i = 0; i < 5; i++)
        write_partial_rule(writer, "eq", "=", i < 3 ? BAG : LIST);
    for (unsigned i = 0; i < 3; i++) {
        write_partial_rule(writer, "trans", "=>", i < 2 ? BAG : LIST);
        write_move(writer);
    }
    WRITE("  op normal : Soup -> Out {strat: (1 0)}\n  op rebuilt : Soup -> Soup\n  op " UNFINISHED " : -> Out\n"
          "  eq rebuilt(E0 | E1 | REST) = E0 | rebuilt(E1 | REST) .\n  eq rebuilt(REST) = REST .\n"
          "  eq normal(REST) = if rebuilt(REST) == REST then show(REST) else " UNFINISHED " fi .\n}\n");
    write_goals(writer);
    (void)fclose(writer->out);
    return text;
}
