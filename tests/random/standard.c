/* The sorts and operators that BOOL, NAT and INT declare. */
#include "tests/random/specification.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define TYPINGS(...) .typings = {__VA_ARGS__}, .typing_count = sizeof((Typing[]){__VA_ARGS__}) / sizeof(Typing)
#define PREFIX(spelling, ...) .name = spelling, .arity = 1, .mixfix = true, TYPINGS(__VA_ARGS__)
#define INFIX(spelling, ...) .name = spelling, .arity = 2, .mixfix = true, TYPINGS(__VA_ARGS__)
#define AC .assoc = true, .comm = true
#define LEFT_FIRST .steps = {1, 0, 2, 0}, .step_count = 4

enum { BOOL = TRUTH_SORT, NZNAT = POSITIVE_SORT, NAT = NATURAL_SORT, NZINT = NONZERO_SORT, INT = INTEGER_SORT };

static const Function built_in[OPERATOR_FIRST_FREE] = {
    [OPERATOR_FALSE] = {.name = "false", .typing_count = 1},
    [OPERATOR_TRUE] = {.name = "true", .typing_count = 1},
    [OPERATOR_IF] = {.name = "if", .arity = 3, .mixfix = true, .steps = {1, 0}, .step_count = 2},
    [OPERATOR_HAS_SORT] = {PREFIX(":is", {{ANY_SORT}, BOOL})},
    [OPERATOR_EQUAL] = {INFIX("==", {{ANY_SORT, ANY_SORT}, BOOL})},
    [OPERATOR_UNEQUAL] = {INFIX("=/=", {{ANY_SORT, ANY_SORT}, BOOL})},
    [OPERATOR_SURELY_EQUAL] = {INFIX("=", {{ANY_SORT, ANY_SORT}, BOOL}), .comm = true},

    [OPERATOR_NOT] = {PREFIX("not", {{BOOL}, BOOL})},
    [OPERATOR_AND] = {INFIX("and", {{BOOL, BOOL}, BOOL}), AC},
    [OPERATOR_OR] = {INFIX("or", {{BOOL, BOOL}, BOOL}), AC},
    [OPERATOR_XOR] = {INFIX("xor", {{BOOL, BOOL}, BOOL}), AC},
    [OPERATOR_IMPLIES] = {INFIX("implies", {{BOOL, BOOL}, BOOL})},
    [OPERATOR_IFF] = {INFIX("iff", {{BOOL, BOOL}, BOOL})},
    [OPERATOR_AND_ALSO] = {INFIX("and-also", {{BOOL, BOOL}, BOOL}), LEFT_FIRST},
    [OPERATOR_OR_ELSE] = {INFIX("or-else", {{BOOL, BOOL}, BOOL}), LEFT_FIRST},

    [OPERATOR_LESS] = {INFIX("<", {{INT, INT}, BOOL}, {{NAT, NAT}, BOOL})},
    [OPERATOR_AT_MOST] = {INFIX("<=", {{INT, INT}, BOOL}, {{NAT, NAT}, BOOL})},
    [OPERATOR_GREATER] = {INFIX(">", {{INT, INT}, BOOL}, {{NAT, NAT}, BOOL})},
    [OPERATOR_AT_LEAST] = {INFIX(">=", {{INT, INT}, BOOL}, {{NAT, NAT}, BOOL})},
    [OPERATOR_DIVIDES] = {INFIX("divides", {{NZINT, INT}, BOOL}, {{NZNAT, NAT}, BOOL})},

    [OPERATOR_SUCCESSOR] = {PREFIX("s", {{INT}, INT}, {{NAT}, NZNAT})},
    [OPERATOR_PREDECESSOR] = {PREFIX("p", {{NZNAT}, NAT})},
    [OPERATOR_NEGATE] = {PREFIX("-", {{INT}, INT}, {{NZINT}, NZINT})},
    [OPERATOR_PLUS] = {INFIX("+", {{INT, INT}, INT}, {{NAT, NAT}, NAT}, {{NZNAT, NZNAT}, NZNAT}), AC},
    [OPERATOR_MINUS] = {INFIX("-", {{INT, INT}, INT})},
    [OPERATOR_TIMES] = {INFIX("*", {{INT, INT}, INT}, {{NAT, NAT}, NAT}, {{NZNAT, NZNAT}, NZNAT}), AC},
    [OPERATOR_QUOTIENT] = {INFIX("quo", {{INT, NZINT}, INT}, {{NAT, NZNAT}, NAT})},
    [OPERATOR_REMAINDER] = {INFIX("rem", {{INT, NZINT}, INT}, {{NAT, NZNAT}, NAT})},
    [OPERATOR_DISTANCE] = {.name = "sd", .arity = 2, TYPINGS({{NAT, NAT}, NAT}), .comm = true},
};

static void add_numbers(Specification *specification)
{
    sort_add(specification, specification->number_sort, specification->number_sort);
    sort_add(specification, NAT, specification->number_sort);
    sort_add(specification, ZERO_SORT, NAT);
    sort_add(specification, NZNAT, NAT);
    if (specification->number_sort == INT) {
        sort_add(specification, NZINT, INT);
        sort_add(specification, NZNAT, NZINT);
    }
}

Specification *specification_new(uint64_t seed, int number_sort)
{
    Specification *specification = malloc(sizeof *specification);
    if (!specification)
        abort();
    /* Most of the trees are never used, and to clear them would take longer than to run the goals. */
    memset(specification, 0, offsetof(Specification, trees));
    specification->seed = seed;
    specification->number_sort = number_sort;
    sort_add(specification, BOOL, BOOL);
    sort_add(specification, TOP_SORT, TOP_SORT);
    if (number_sort)
        add_numbers(specification);

    specification->operator_count = OPERATOR_FIRST_FREE;
    memcpy(specification->operators, built_in, sizeof built_in);
    /* A declaration on sorts that were not imported is not there either. */
    for (int i = OPERATOR_LESS; i < OPERATOR_FIRST_FREE; i++) {
        Function *head = &specification->operators[i];
        while (head->typing_count && !specification->uppers[head->typings[0].arguments[0]])
            memmove(head->typings, head->typings + 1, --head->typing_count * sizeof(Typing));
    }
    return specification;
}
