/* Specifications for the tests that run on shuffled ranks. */
#pragma once

#define WORK                                                                                                           \
    "mod! WORK { pr(INT) [List]\n"                                                                                     \
    "  op nil : -> List  op cons : Int List -> List\n"                                                                 \
    "  ops fib deep endless : Int -> Int {strat: (1 0)}\n"                                                             \
    "  op both : Int Int -> Int {strat: ({1 2} 0)}\n"                                                                  \
    "  op tree : Int Int -> List {strat: (1 2 0)}\n"                                                                   \
    "  op glue : List List -> List {strat: ({1 2} 0)}\n"                                                               \
    "  op append : List List -> List {strat: (1 2 0)}\n"                                                               \
    "  op sum : List -> Int {strat: (1 0)}\n"                                                                          \
    "  vars M N : Int  vars K L : List\n"                                                                              \
    "  eq both(M, N) = M + N .\n"                                                                                      \
    "  eq fib(N) = if N < 2 then N else both(fib(N - 1), fib(N - 2)) fi .\n"                                           \
    "  eq deep(N) = 1 + deep(N + 1) .\n"                                                                               \
    "  eq endless(N) = endless(1 - N) .\n"                                                                             \
    "  eq append(nil, L) = L .  eq append(cons(N, K), L) = cons(N, append(K, L)) .\n"                                  \
    "  eq glue(K, L) = append(K, L) .\n"                                                                               \
    "  eq tree(N, M) = if N == 0 then cons(fib(15) * 100000000000000000000 + M, nil)\n"                                \
    "               else glue(tree(N - 1, 2 * M), tree(N - 1, 2 * M + 1)) fi .\n"                                      \
    "  eq sum(nil) = 0 .  eq sum(cons(N, L)) = N + sum(L) .\n"                                                         \
    "}\nselect WORK .\n"

#define SEARCH                                                                                                         \
    "mod! STEPS { [S] ops a b c : -> S  trans [ab] : a => b .  trans [bc] : b => c . }\n"                              \
    "select STEPS .\nred a .\nred a =(1,*)=>* c .\nred b .\n"

#define TIMES_4(text) text text text text
