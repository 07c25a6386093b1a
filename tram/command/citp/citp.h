/* CITP's commands: the proof under way, and the lemmas that earlier ones have left.
 *
 * Invariant: each proof is told to the host as one result, `true` when it is over or `open` when it is left. Every
 * rank runs these commands, since later ones depend on them: see span.c. */
#pragma once
#include "tram/command/session.h"
#include "tram/prove/citp/tree.h"
#include "tram/syntax/citp_draft.h"

/* A sentence of a proof that is over. */
typedef struct {
    Axiom axiom;
    const Module *module;
    Trusts trusts;
} Lemma;

typedef enum { TOLD_NOTHING, TOLD_OPEN, TOLD_PROVED } Told;

typedef struct Citp {
    ProofSwitches switches;
    VECTOR(Lemma) lemmas;  /* oldest first */
    Module *with_integers; /* the latest layer that added INT to a module */

    Proof *proof; /* NULL if there is none; the rest describes it */
    Selection subject;
    Place goal_place;
    Told told;
    Axioms pairs; /* what `:cp` found in `paired` */
    Subgoal *paired;
} Citp;

bool run_citp(Tram *tram, const Command *command);
/* Reads the sentences of a `:goal`. What follows it may name constants that only its tactics make. */
bool check_citp(Tram *tram, const Command *command);
/* Answers `show proof` and its kin, if that is what the command is. */
bool citp_shows(Tram *tram, const Command *command);
/* At the end of the host's text: tells the host of a proof that is still open. The proof can go on. */
void citp_conclude(Tram *tram);
/* That, and forgets the proof and the lemmas. */
void citp_forget(Tram *tram);

/* The subgoal of that name or, without one, the target. NULL, after a report, if there is none. */
Subgoal *citp_subgoal(Tram *tram, Word keyword, Word name);

/* The rest is for this folder. */
typedef bool CitpRunner(Tram *tram, const CitpDraft *draft);
CitpRunner citp_use, citp_embed, citp_theory, citp_pair, citp_assume_pair; /* lemma.c */
CitpRunner citp_show, citp_set, citp_reduce;                               /* display.c */
