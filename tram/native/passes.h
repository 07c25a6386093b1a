/* Which of GCC's passes are run on generated C, which starts with this. The library does not include it.
 *
 * A first run waits for the compiler. Generated code has few loops, no arrays and nothing to learn from aliases, so
 * most of -O2 only takes time. The choice is made here, since another compiler would refuse such options on its command
 * line.
 */
#pragma once

#ifndef __clang__
#pragma GCC optimize("O1")

/* A pragma may drop the options of the command line. Without these the code would be wrong, or would not load. */
#pragma GCC optimize("optimize-sibling-calls,no-strict-aliasing,no-stack-protector,omit-frame-pointer")

/* What pays of -O2: calls, and the layout of branches. */
#pragma GCC optimize(                                                                                                  \
    "inline-small-functions,inline-functions,ipa-ra,caller-saves,peephole2,reorder-blocks-algorithm=stc")
#pragma GCC optimize("align-functions=32,align-loops=32,align-jumps")

/* What does not pay of -O1: the analysis of memory, of loops and of arithmetic. */
#pragma GCC optimize("no-tree-pta,no-ipa-modref,no-ipa-pure-const,no-ipa-reference,no-tree-dse,no-dse,no-tree-sra")
#pragma GCC optimize("no-tree-loop-optimize,no-tree-ch,no-move-loop-invariants,no-branch-count-reg,no-tree-phiprop")
#pragma GCC optimize("no-tree-reassoc,no-tree-slsr,no-tree-bit-ccp,no-split-wide-types,no-ssa-backprop")
#endif
