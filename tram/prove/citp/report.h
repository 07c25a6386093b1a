/* A proof as text. The verdicts and the tree are worded as CafeOBJ's are, so that what reads those reads these. */
#pragma once
#include "tram/prove/citp/tree.h"

/* That the proof is over and what it took on trust, or else the next target. */
void print_verdict(Text *text, const Proof *proof);
void print_trusts(Text *text, Trusts trusts);
/* A line for each subgoal. */
void print_tree(Text *text, const Proof *proof);
/* Each subgoal with what it adds to its parent. */
void print_full_tree(Text *text, const Proof *proof);
/* Its assumptions, oldest first, and its sentences. */
void print_subgoal(Text *text, const Subgoal *subgoal);
