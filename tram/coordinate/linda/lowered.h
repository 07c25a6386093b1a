/* A lowered program: what its hidden operators mean, and how its tuples are partitioned. lower.c has an example.
 *
 * Invariant: it never changes once it is made. All the tuples that a template can match are in one partition, and
 * within that they have one key. */
#pragma once
#include "tram/coordinate/linda/form.h"
#include "tram/coordinate/linda/linda.h"
#include "tram/theory/match.h"

/* One way to find the tuples of a partition: by their space and a key. */
typedef struct {
    SymbolId constructor; /* of the tuples that it holds, or 0 for all */
    uint64_t fields;      /* a bit for each that is in the key */
    bool whole;           /* the key is the whole tuple */
} TupleIndex;

enum { FIELD_NONE = -1 };

/* The tuples of one constructor or, in the mixed partition, of all that a template such as `T:Tuple` could match. */
typedef struct {
    unsigned number;
    const char *name, *structure;
    VECTOR(TupleIndex) indexes;
    int placing_field; /* which every template gives; if there is none, the partition stays together on one rank */
    bool shrinks;      /* some action may remove a tuple from it */
    bool probed;       /* an action that does not wait may look at it, and so see that a tuple is absent */
} TuplePartition;

/* An action that may bind, at one place in the text. Its hidden constructor takes its spaces, and then its actuals. */
typedef struct {
    unsigned number;
    Verb verb;
    const ProcessText *origin;
    const Pattern *written;
    const Declaration *constructor;
    unsigned space_count, actual_count;

    /* The template, with a variable for each actual. Those have the first slots, and the formals the rest. */
    const Pattern *pattern;
    Slots slots;
    const CompiledPattern *compiled;
    bool is_flat; /* each field is an actual or a formal of its own, as in `cell(I + 1, V)`, so it needs no matcher */

    /* NULL if the template is one actual. That tuple then tells the partition, and is found by the whole of it. */
    const TuplePartition *partition;
    unsigned index;
} ActionSite;

/* What a symbol of the lowered module is to a run. */
typedef struct {
    Verb verb; /* VERB_THEN too for the constructor of a binding form */
    const ActionSite *site;
    const TuplePartition *partition;

    /* Of a binding form. Both take the arguments after its action, and the first also what the action has bound. */
    const Symbol *then, *otherwise;

    /* Of any hidden operator: the text that it stands for, and the variables there that are its arguments. */
    const Pattern *source;
    Slots parameters;
} Meaning;

typedef struct {
    Linda linda; /* first, so that a pointer to it is one to the whole */
    Module *original;
    LindaAudience audience;
    Meaning *meanings; /* by symbol */
    VECTOR(ActionSite *) sites;
    VECTOR(TuplePartition *) partitions;
    const Symbol *verbs[VERB_COUNT]; /* the one that takes a space, if there are two */
    SortId tuple_sort;
    bool spawns;            /* it can reach an `eval` */
    bool matches_sequences; /* an equation's left side has `A ; P` */
    bool keeps_processes;   /* a tuple, a table of `memo` or a pattern may hold a part of one */
} Lowered;

static inline const Meaning *meaning_of(const Lowered *program, Term term)
{
    return &program->meanings[term_symbol(term)];
}

static inline bool site_is_whole(const ActionSite *site)
{
    return !site->partition;
}

/* In partition.c. Gives each symbol its partition, and each site its index. */
void partition_tuples(Lowered *program);

/* In restore.c. The term as the user would write it, cut short if it is long. */
const char *show_term(const Lowered *program, Store *store, Term term);
/* The same, for a pattern of the original module. */
const char *show_pattern(const Lowered *program, const Pattern *pattern);

/* In run.c. The lowered module's Conductor. */
Term run_conduct(const void *context, Machine *machine);
