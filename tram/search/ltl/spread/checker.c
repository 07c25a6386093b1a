#include "tram/search/ltl/spread/checker.h"

#include "tram/machine/state.h"
#include "tram/search/ltl/spread/pruning.h"
#include "tram/search/ltl/spread/witness.h"

/* The lone product doubles when each member has this many times as many vertices. */
enum { LONE_SHARE = 32 };

typedef struct {
    Builder builder;
    BuilderTotals totals;
    size_t checked;       /* the vertices at the last pruning */
    const uint64_t *left; /* by that */
    size_t depth;
} Checker;

static Checker *checker_new(Machine *machine, Post post, const Formulas *formulas, const Symbol *satisfies, Term start)
{
    Checker *checker = NEW(Checker, .builder.router = router_of(machine, NEW_ARRAY(Packer, 1), post.exchange));
    checker->builder.router.post = post;
    router_regroup(&checker->builder.router, MEMBER_LEADER, post.exchange->count);
    builder_start(&checker->builder, formulas, satisfies, start);
    return checker;
}

/* Every member calls it, and gets the same verdict. */
static Verdict step(Checker *checker)
{
    Builder *builder = &checker->builder;
    BuilderTotals totals = checker->totals = builder_step(builder);
    if (totals.unexpanded && totals.vertices < 2 * checker->checked)
        return VERDICT_OPEN;
    checker->checked = totals.vertices;
    checker->left = prune(builder);
    if (!checker->left && totals.unexpanded)
        return VERDICT_OPEN;
    checker->depth = graph_depth(&builder->system, &builder->router.post, builder->has_start ? 0 : NUMBER_NONE);
    return checker->left ? VERDICT_FAILS : VERDICT_HOLDS;
}

/* The leader. */

/* The letter has the symbol, and then the formula. */
static Post welcome(Exchange *exchange, const Symbol *symbol, Term formula)
{
    Post post = {.exchange = exchange};
    for (Member member = MEMBER_LEADER + 1; member < exchange->count; member++) {
        Bytes letter = {0};
        bytes_add(&letter, &(uint64_t){symbol->id}, sizeof(uint64_t));
        letter_add_term(&letter, exchange, formula);
        post_send_letter(&post, member, &letter);
    }
    return post;
}

static Verdict lead(Checker *checker, Mustering *mustering, Product *lone, Lasso *lasso, SearchTotals *totals)
{
    Exchange *exchange = mustering->exchange;
    for (;;) {
        Verdict verdict = step(checker);
        totals->states = checker->totals.states;
        totals->transitions = checker->totals.transitions;
        if (verdict == VERDICT_FAILS)
            *lasso = witness_find(&checker->builder, checker->left, lone->system);
        if (verdict != VERDICT_OPEN) {
            totals->depth = checker->depth;
            return verdict;
        }
        if (checker->totals.vertices > lone->vertices.count * LONE_SHARE * exchange->count &&
            (verdict = product_check_further(lone, lasso)) != VERDICT_OPEN) {
            totals->depth = lone->system->totals->depth;
            return verdict;
        }
        if (muster_is_due(mustering, checker->totals.vertices, checker->totals.unexpanded) &&
            exchange_muster(exchange).volunteers >= exchange->count)
            return VERDICT_OPEN;
    }
}

Verdict check_on_ranks(Mustering *mustering, const Symbol *symbol, const Term *arguments, Product *lone, Lasso *lasso)
{
    Machine *machine = mustering->machine;
    System *system = lone->system;
    if (muster_admit(mustering, 1, 0) > UINT16_MAX)
        muster_give_up(machine);
    machine->search.is_spread = true;
    Post post = welcome(mustering->exchange, symbol, arguments[1]);
    Checker *checker = checker_new(machine, post, lone->automaton->formulas, system->labelling.satisfies,
                                   space_term(system->space, 0));

    /* The lone system goes on counting, but the totals that are shown are those of the ranks. */
    SearchTotals *totals = system->totals;
    system->totals = duplicate(totals, sizeof *totals);
    Verdict verdict = lead(checker, mustering, lone, lasso, totals);
    if (verdict == VERDICT_OPEN)
        *totals = *system->totals;
    system->totals = totals;
    machine->search.is_spread = false;
    muster_close(mustering);
    return verdict;
}

/* The other members. */

void check_take_part(Machine *machine, Exchange *exchange)
{
    Store *store = &machine->store;
    Post post = {.exchange = exchange};
    const uint8_t *cursor = post_await_letter(&post, MEMBER_LEADER).bytes;
    uint64_t symbol;
    bytes_read(&cursor, &symbol, sizeof symbol);
    Vocabulary vocabulary = vocabulary_of(store->signature, store->signature->symbols[symbol]);
    Formulas formulas = formulas_of_negation(store, &vocabulary, letter_read_term(&cursor, exchange));
    post_drop_letter(&post, MEMBER_LEADER);

    Checker *checker = checker_new(machine, post, &formulas, vocabulary.symbols[KNOWN_SATISFIES], TERM_NONE);
    Verdict verdict = VERDICT_OPEN;
    while (verdict == VERDICT_OPEN)
        verdict = step(checker);
    if (verdict == VERDICT_FAILS)
        witness_serve(&checker->builder, checker->left);
}
