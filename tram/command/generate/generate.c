/* Each obligation of a `generate` is a span, so ranks share them as they share passages. Its owner hands the attempt in
 * to the front rank, which alone keeps the ledger and gives verdicts.
 *
 * An attempt depends only on the request. That a lemma leads back to the claim shows only in the ledger, so the front
 * rank checks each attempt there, and makes it again without such a lemma. A lone engine does just the same, and so the
 * proof does not depend on the number of ranks. */
#include "tram/command/generate/generate.h"

#include "tram/command/event.h"
#include "tram/command/meter.h"
#include "tram/command/session.h"
#include "tram/command/span.h"
#include "tram/prove/audit/observers.h"
#include "tram/prove/values.h"
#include "tram/syntax/generation_draft.h"
#include "tram/syntax/parser.h"
#include "tram/syntax/printer.h"

/* What the requests of one `ipsgopen` share. */
typedef struct {
    Selection subject;
    Invariants lemmas;
    Patterns claims; /* those of the lemmas too */
    Caution *caution;
    Map checked; /* the sorts of inductions, once they have had their warnings */
} Block;

struct Order {
    Block *block;
    Place place;
    Request request;
    Obligations obligations;
    bool *wanted;       /* by obligation */
    Attempt **attempts; /* by obligation; NULL until it is made */
    Theorem *theorem;
};

typedef VECTOR(Order *) Orders;

/* Reading. Each function that fails has reported why. */

static bool read_invariant(Tram *tram, Block *block, const Phrase *phrase, Invariant *invariant)
{
    Module *module = block->subject.module;
    Scope scope;
    const Pattern *term = library_scope(tram->library, module, &scope) ? parse_term(&scope, phrase, NULL) : NULL;
    if (!term)
        return false;
    const Signature *signature = module->signature;
    if (term->kind != PATTERN_APPLICATION ||
        !sort_at_most(signature, term->sort, signature->constant_sorts[SYMBOL_TRUE]))
        return report_error(&tram->host, phrase_range(phrase, 0, phrase->tokens.count),
                            "an invariant is an application of the sort Bool, and this %s",
                            term->kind == PATTERN_VARIABLE
                                ? "is a variable"
                                : format_string("has the sort %s", signature->sorts.items[term->sort].name));
    *invariant = invariant_of(module, term);
    PUSH(block->claims, term);
    return true;
}

static bool find_induction(Tram *tram, const RequestDraft *draft, Request *request)
{
    Word wanted = draft->variable;
    EACH (variable, request->claim.variables)
        if (variable->variable->name == wanted.name)
            request->induction = variable;
    if (!request->induction)
        return report_error(&tram->host, wanted.place, "'%s' is not a variable of %s", wanted.name,
                            request->claim.spelling);
    if (is_existential(request->induction))
        return report_error(&tram->host, wanted.place, "'%s' stands for some value, so there is no induction on it",
                            wanted.name);
    const Sort *sort = request->induction->variable->sort;
    const char *qualified = request->module->signature->sorts.items[request->induction->sort].name;
    if (draft->sort.name && draft->sort.name != sort->name && !spells(draft->sort.name, qualified))
        return report_error(&tram->host, draft->sort.place, "'%s' has the sort %s in the invariant, not %s",
                            wanted.name, sort->name, draft->sort.name);
    return true;
}

static bool has_own_equation(const Module *module, const Declaration *declaration)
{
    EACH (member, module->closure)
        EACH (axiom, member->axioms)
            if (axiom->left->symbol && axiom->left->declaration == declaration && !axiom->condition)
                return true;
    return false;
}

static bool is_obligation(const Order *order, const Declaration *declaration)
{
    EACH (obligation, order->obligations)
        if (obligation.constructor == declaration)
            return true;
    return false;
}

/* Whether an observer's equation has the term as its state, though nothing rewrites that and no goal covers it. */
static bool is_unmarked_state(const Order *order, const Pattern *observation, const Pattern *state)
{
    const Module *module = order->request.module;
    if (state->kind != PATTERN_APPLICATION || state->declaration->result != order->request.induction->variable->sort)
        return false;
    return !is_obligation(order, state->declaration) && is_observer(module, observation->declaration) &&
           !has_own_equation(module, state->declaration);
}

/* The user's word is taken for which operators make states, but this is more likely a slip. */
static void warn_of_unmarked_steps(Tram *tram, const Order *order)
{
    const Sort *sort = order->request.induction->variable->sort;
    if (map_get(&order->block->checked, sort))
        return;
    map_put(&order->block->checked, sort, sort);
    Map warned = {0};
    EACH (member, order->request.module->closure) {
        EACH (axiom, member->axioms) {
            for (size_t i = 0; i < axiom->left->count; i++) {
                const Pattern *state = axiom->left->arguments[i];
                if (!is_unmarked_state(order, axiom->left, state) || map_get(&warned, state->declaration))
                    continue;
                map_put(&warned, state->declaration, state);
                report_warning(
                    &tram->host, order->place, "the induction leaves out '%s', which looks like %s but is not 'constr'",
                    notation_spelling(&state->declaration->notation), state->count ? "a step" : "an initial state");
            }
        }
    }
}

static bool choose_obligations(Tram *tram, const RequestDraft *draft, Order *order)
{
    Goal goal = goal_of(tram->library, order->request.module);
    order->obligations = obligations_of(&order->request, goal);
    const char *sort = order->request.induction ? order->request.induction->variable->sort->name : NULL;
    if (!order->obligations.count)
        return report_error(&tram->host, draft->variable.place,
                            "there is no induction on %s: no operator of that sort has the attribute 'constr'", sort);
    if (sort && !has_base(goal, order->request.induction->variable->sort))
        return report_error(&tram->host, draft->variable.place,
                            "the induction on %s has no base: give its first value the attribute 'constr' too", sort);
    if (sort)
        warn_of_unmarked_steps(tram, order);
    order->wanted = allocate_bytes(order->obligations.count * sizeof(bool));
    order->attempts = NEW_ARRAY(Attempt *, order->obligations.count);
    memset(order->wanted, draft->excludes || !draft->constructors.count, order->obligations.count);
    EACH (word, draft->constructors) {
        bool known = false;
        EACH (obligation, order->obligations) {
            if (spells(obligation.name, word.name)) {
                order->wanted[obligation_index] = !draft->excludes;
                known = true;
            }
        }
        if (!known)
            return report_error(&tram->host, word.place, "'%s' is not a constructor of %s", word.name, sort);
    }
    return true;
}

static bool read_order(Tram *tram, Block *block, const RequestDraft *draft, Orders *orders)
{
    Order *order = NEW(Order, block, draft->keyword.place,
                       .request = {block->subject.module, block->subject.title, .lemmas = block->lemmas});
    PUSH(*orders, order);
    return read_invariant(tram, block, &draft->claim, &order->request.claim) &&
           (!draft->variable.name || find_induction(tram, draft, &order->request)) &&
           choose_obligations(tram, draft, order);
}

static bool read_orders(Tram *tram, const Command *command, Orders *orders)
{
    Block *block = NEW_ARRAY(Block, 1);
    if (tram->session->passage.open)
        return report_error(&tram->host, command->keyword.place, "the passage %s must be closed before 'ipsgopen'",
                            tram->session->current.title);
    if (!choose_subject(tram, command, &block->subject))
        return false;
    const Declaration *implies =
        module_find_standard(block->subject.module, name_of(&tram->library->names, "_ implies _"));
    if (!implies || !implies->attributes.primitive)
        return report_error(&tram->host, command->keyword.place, "a proof needs BOOL, which %s does not import",
                            block->subject.title);
    EACH (phrase, command->generation->lemmas) {
        PUSH(block->lemmas, (Invariant){0});
        if (!read_invariant(tram, block, &phrase, &LAST(block->lemmas)))
            return false;
    }
    EACH (draft, command->generation->requests)
        if (!read_order(tram, block, &draft, orders))
            return false;
    return true;
}

bool check_generation(Tram *tram, const Command *command)
{
    return read_orders(tram, command, &(Orders){0});
}

/* Proving. */

static bool writes_transcript(const Tram *tram)
{
    return tram->spans->hooks.action == SECTION_RUN;
}

static Attempt *attempt_part(Tram *tram, Order *order, size_t number, const bool *barred)
{
    Block *block = order->block;
    tram->place = order->place;
    meter_start(tram);
    if (!block->caution)
        block->caution = caution_new(tram->library, block->subject.module, block->claims);
    /* A proof may search a thousand times, so its searches are not shown. */
    tram->events->replaying = true;
    Attempt attempt = attempt_obligation(&order->request, block->caution, order->obligations.items[number], barred);
    tram->events->replaying = false;
    return duplicate(&attempt, sizeof attempt);
}

static void share_out(Tram *tram, Order *order)
{
    size_t *spans = NEW_ARRAY(size_t, order->obligations.count);
    for (size_t i = 0; i < order->obligations.count; i++) {
        if (!order->wanted[i])
            continue;
        spans[i] = spans_begin(tram);
        if (writes_transcript(tram)) {
            order->attempts[i] = attempt_part(tram, order, i, NULL);
            spans_hand_in(tram, attempt_packed(order->attempts[i]));
        }
        spans_end(tram);
    }
    for (size_t i = 0; writes_transcript(tram) && i < order->obligations.count; i++) {
        Text packed = order->wanted[i] && !order->attempts[i] ? spans_collect(tram, spans[i]) : (Text){0};
        if (packed.length) {
            Attempt attempt = attempt_unpacked(packed.bytes);
            order->attempts[i] = duplicate(&attempt, sizeof attempt);
        }
    }
}

static void enter_attempt(Tram *tram, Order *order, size_t number)
{
    Attempt **attempt = &order->attempts[number];
    const Request *request = &order->request;
    bool *barred = NEW_ARRAY(bool, request->lemmas.count + 1);
    if (!*attempt)
        *attempt = attempt_part(tram, order, number, NULL);
    while (ledger_bars(&tram->generation->ledger, request, *attempt, barred))
        *attempt = attempt_part(tram, order, number, barred);
    EACH (lemma, request->lemmas)
        if (barred[lemma_index] && (*attempt)->verdict == VERDICT_OPEN)
            text_format(&(*attempt)->report, "  -- %s may not be used here, since its own proof leads back to %s.\n",
                        lemma.name, request->claim.name);
    theorem_record(order->theorem, request, number, *attempt);
    text_append(&tram->generation->unsaved, (*attempt)->score.bytes, (*attempt)->score.length);
}

static void enter_order(Tram *tram, Order *order)
{
    order->theorem = ledger_theorem(&tram->generation->ledger, &order->request, order->obligations);
    for (size_t i = 0; i < order->obligations.count; i++)
        if (order->wanted[i])
            enter_attempt(tram, order, i);
    tram->generation->has_news = true;
}

/* Verdicts. */

static void announce(Tram *tram, const Request *request)
{
    if (tram->host.quiet || !writes_transcript(tram))
        return;
    text_format(&tram->transcript, "-- generate in %s : %s", request->title, request->claim.spelling);
    if (request->induction)
        text_format(&tram->transcript, " by induction on %s", request->induction->variable->name);
    text_add(&tram->transcript, "\n");
    text_flush(&tram->transcript);
    if (tram->host.flush)
        tram->host.flush(tram->host.context);
}

static void write_lemmas_used(Text *text, const Order *order)
{
    const char *before = "; by ";
    EACH (lemma, order->request.lemmas) {
        bool used = false;
        for (size_t i = 0; i < order->obligations.count; i++)
            used |= order->attempts[i] && order->attempts[i]->uses.bytes[lemma_index] != USE_NONE;
        if (used) {
            text_format(text, "%s%s", before, lemma.name);
            before = ", ";
        }
    }
}

static void tell_verdict(Tram *tram, const Order *order, bool proved)
{
    event_proof(tram, order->request.title, order->request.claim.spelling, proved, order->place);
}

static void give_verdict(Tram *tram, Order *order)
{
    Text *transcript = &tram->transcript;
    size_t cases = 0, open = 0;
    bool closed = true;
    for (size_t i = 0; i < order->obligations.count; i++) {
        Attempt *attempt = order->attempts[i];
        if (!attempt)
            continue;
        cases += attempt->cases;
        open += attempt->open;
        closed &= attempt->verdict == VERDICT_CLOSED;
        text_add(transcript, text_string(&attempt->report));
    }
    const char *untried = theorem_untried(order->theorem);
    if (closed && theorem_is_closed(order->theorem))
        text_add(transcript, "** All goals are successfully discharged.\n");
    else if (closed && untried[0])
        text_format(transcript, "** The proof is partial, until these are done: %s.\n", untried);
    else
        text_format(transcript, "** %s is not proved.\n", order->request.claim.name);
    text_format(transcript, "(%zu case%s", cases, cases == 1 ? "" : "s");
    if (open)
        text_format(transcript, ", %zu open", open);
    write_lemmas_used(transcript, order);
    text_add(transcript, ")\n");
    if (closed && untried[0])
        PUSH(tram->generation->partial, order);
    else
        tell_verdict(tram, order, closed && theorem_is_closed(order->theorem));
}

bool run_generation(Tram *tram, const Command *command)
{
    Orders orders = {0};
    if (!read_orders(tram, command, &orders))
        return false;
    EACH (order, orders) {
        announce(tram, &order->request);
        share_out(tram, order);
        if (writes_transcript(tram)) {
            enter_order(tram, order);
            give_verdict(tram, order);
        }
    }
    return true;
}

void summarise_generation(Tram *tram)
{
    Generation *generation = tram->generation;
    /* The text has ended within a passage, which another rank may own. */
    if (!writes_transcript(tram))
        return;
    EACH (order, generation->partial)
        tell_verdict(tram, order, theorem_is_closed(order->theorem));
    generation->partial.count = 0;
    if (generation->has_news)
        ledger_summarise(&generation->ledger, &tram->transcript);
    generation->has_news = false;
}
