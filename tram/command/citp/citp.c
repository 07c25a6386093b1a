#include "tram/command/citp/citp.h"

#include "tram/command/event.h"
#include "tram/command/span.h"
#include "tram/elaborate/standard.h"
#include "tram/prove/citp/induction.h"
#include "tram/prove/citp/report.h"
#include "tram/prove/citp/sentence.h"
#include "tram/prove/citp/tactic.h"

/* Beginning and ending. */

static void tell_outcome(Tram *tram, Told outcome)
{
    Citp *citp = tram->citp;
    if (citp->told == outcome || citp->told == TOLD_PROVED)
        return;
    citp->told = outcome;
    Text claims = {0};
    EACH (claim, citp->proof->claims)
        text_format(&claims, "%s%s .", claim_index ? " " : "", spell_axiom(citp->proof->root->goal, claim));
    /* The host hears nothing while searches are hidden. */
    bool hides_searches = tram->events->replaying;
    tram->events->replaying = false;
    event_proof(tram, citp->subject.title, text_for_host(&claims), outcome == TOLD_PROVED, citp->goal_place);
    tram->events->replaying = hides_searches;
}

void citp_conclude(Tram *tram)
{
    if (tram->citp->proof)
        tell_outcome(tram, TOLD_OPEN);
}

static void drop_proof(Tram *tram)
{
    citp_conclude(tram);
    tram->citp->proof = NULL;
    tram->citp->paired = NULL;
}

void citp_forget(Tram *tram)
{
    drop_proof(tram);
    *tram->citp = (Citp){.switches = tram->citp->switches};
}

static bool declares_numeral(const Module *module)
{
    EACH (member, module->closure)
        EACH (declaration, member->declarations)
            if (!member->standard && !declaration->notation.name[strspn(declaration->notation.name, "0123456789")])
                return true;
    return false;
}

/* A goal imports INT, unless that would make the user's own `0` ambiguous. */
static Module *with_integers(Tram *tram, Module *module)
{
    Module **layer = &tram->citp->with_integers;
    if (*layer && (*layer)->base == module)
        return *layer;
    Module *integers = library_standard(tram->library, "INT", module->language);
    if (module_includes(module, integers) || declares_numeral(module))
        return module;
    *layer = module_new_layer(module, module->title);
    module_import(*layer, integers);
    return *layer;
}

/* NULL, after a report, if the sentences cannot be read. */
static Proof *read_goal(Tram *tram, const CitpDraft *draft, Selection *subject)
{
    if (!choose_subject(tram, &(Command){.keyword = draft->keyword}, subject))
        return NULL;
    Module *module = with_integers(tram, subject->module);
    if (!signature_of(module, &tram->host))
        return NULL;
    /* The proof may outlast the selection. */
    for (Module *layer = module; layer; layer = layer->base)
        layer->keeps_tables = true;
    Subgoal root = {.goal = goal_of(tram->library, module)};
    if (!subgoal_parse_axioms(&root, draft->axioms, &root.sentences))
        return NULL;
    return proof_new(root.goal, root.sentences, draft->keyword.place);
}

static bool begin_proof(Tram *tram, const CitpDraft *draft)
{
    Citp *citp = tram->citp;
    drop_proof(tram);
    citp->proof = read_goal(tram, draft, &citp->subject);
    if (!citp->proof)
        return false;
    citp->goal_place = draft->keyword.place;
    citp->told = TOLD_NOTHING;
    if (!tram->host.quiet) {
        text_format(&tram->transcript, "-- a new proof in %s\n", citp->subject.title);
        print_subgoal(&tram->transcript, citp->proof->root);
    }
    return true;
}

static bool reset(Tram *tram, const CitpDraft *draft)
{
    (void)draft;
    citp_forget(tram);
    return true;
}

static void give_verdict(Tram *tram)
{
    Citp *citp = tram->citp;
    citp->proof->selected = NULL;
    print_verdict(&tram->transcript, citp->proof);
    if (proof_target(citp->proof) || citp->told == TOLD_PROVED)
        return;
    tell_outcome(tram, TOLD_PROVED);
    Trusts trusts = proof_trusts(citp->proof);
    EACH (claim, citp->proof->claims)
        PUSH(citp->lemmas, (Lemma){claim, citp->subject.module, trusts});
}

/* Tactics. */

static bool has_proof(Tram *tram, Word keyword)
{
    return tram->citp->proof ||
           report_error(&tram->host, keyword.place, "there is no proof for '%s' to work on: begin one with ':goal'",
                        keyword.name);
}

Subgoal *citp_subgoal(Tram *tram, Word keyword, Word name)
{
    if (!has_proof(tram, keyword))
        return NULL;
    const Proof *proof = tram->citp->proof;
    if (!name.name)
        return proof_target(proof) ? proof_target(proof) : proof->root;
    Subgoal *subgoal = proof_find(proof, name.name);
    if (!subgoal)
        report_error(&tram->host, name.place, "the proof has no goal '%s': see ':show proof'", name.name);
    return subgoal;
}

static bool apply(Tram *tram, const CitpDraft *draft)
{
    Subgoal *subgoal = citp_subgoal(tram, draft->keyword, draft->kind == CITP_APPLY ? draft->name : (Word){0});
    Tactics tactics = {0};
    if (!subgoal || !tactics_of_draft(tram->citp->proof, subgoal, draft, false, &tactics))
        return false;
    if (!subgoal->discharged && !apply_tactics(tram->citp->proof, subgoal, tactics.items, tactics.count))
        return false;
    if (draft->kind == CITP_SCHEME)
        tram->citp->proof->selected = NULL;
    else
        give_verdict(tram);
    return true;
}

/* An inner goal keeps its children, which still prove it. */
static bool add_lemma(Tram *tram, const CitpDraft *draft)
{
    Proof *proof = tram->citp->proof;
    Subgoal *subgoal = proof_target(proof);
    Tactics tactics = {0};
    return tactics_of_draft(proof, subgoal, draft, false, &tactics) &&
           tactics.items[0]->run(proof, subgoal, tactics.items[0]);
}

static bool apply_automatically(Tram *tram, const CitpDraft *draft)
{
    static const char *const names[] = {"si", "ca", "tc", "ip", "rd"};
    CitpDraft list = {CITP_APPLY, .keyword = draft->keyword};
    for (size_t i = 0; i < LENGTH(names); i++)
        PUSH(list.words, (Word){names[i], draft->keyword.place});
    tram->citp->proof->switches.spoiler = true;
    return apply(tram, &list);
}

static bool choose_variables(Tram *tram, const CitpDraft *draft)
{
    Subgoal *subgoal = proof_target(tram->citp->proof);
    Patterns variables = {0};
    if (!induction_variables(subgoal, draft->words, &variables))
        return false;
    subgoal->induction_variables = variables;
    return true;
}

static bool define(Tram *tram, const CitpDraft *draft)
{
    Subgoal *subgoal = proof_target(tram->citp->proof);
    Definition *definition = NEW(Definition, draft->name.name, .earlier = subgoal->definitions);
    if (subgoal_definition(subgoal, draft->name.name)) {
        report_warning(&tram->host, draft->name.place, "skipping this definition: '%s' is a tactic already",
                       draft->name.name);
        return true;
    }
    if (!tactics_of_draft(tram->citp->proof, subgoal, draft->definition, true, &definition->tactics))
        return false;
    subgoal->definitions = definition;
    return true;
}

static bool order_constructors(Tram *tram, const CitpDraft *draft)
{
    Proof *proof = tram->citp->proof;
    proof->order.count = 0;
    EACH (word, draft->words) {
        if (!spells(word.name, "*") && !module_find_declarations(proof->root->goal.module, word.name).count)
            return report_error(&tram->host, word.place, "%s has no such operator", tram->citp->subject.title);
        PUSH(proof->order, word.name);
    }
    return true;
}

/* Moving about. */

static bool select_subgoal(Tram *tram, const CitpDraft *draft)
{
    Subgoal *subgoal = draft->name.name ? citp_subgoal(tram, draft->keyword, draft->name) : NULL;
    tram->citp->proof->selected = subgoal;
    if (subgoal)
        subgoal->discharged = false;
    return subgoal || !draft->name.name;
}

static bool roll_back(Tram *tram, const CitpDraft *draft)
{
    Proof *proof = tram->citp->proof;
    Subgoal *parent = proof_target(proof)->parent;
    if (parent)
        subgoal_split(parent, (Subgoals){0});
    else
        report_warning(&tram->host, draft->keyword.place, "there is nothing to roll back: the target is the root");
    proof->selected = NULL;
    return true;
}

typedef enum { NEEDS_NOTHING, NEEDS_PROOF, NEEDS_TARGET } Needs;

static const struct {
    CitpRunner *run;
    Needs needs;
} runners[CITP_KIND_COUNT] = {
    [CITP_GOAL] = {begin_proof, NEEDS_NOTHING},
    [CITP_APPLY] = {apply, NEEDS_TARGET},
    [CITP_AUTO] = {apply_automatically, NEEDS_TARGET},
    [CITP_INDUCTION_ON] = {choose_variables, NEEDS_TARGET},
    [CITP_SCHEME] = {apply, NEEDS_TARGET},
    [CITP_CASES] = {apply, NEEDS_TARGET},
    [CITP_TRUE_FALSE] = {apply, NEEDS_TARGET},
    [CITP_CONSTRUCTORS] = {apply, NEEDS_TARGET},
    [CITP_INSTANCE] = {add_lemma, NEEDS_TARGET},
    [CITP_IMPLY] = {add_lemma, NEEDS_TARGET},
    [CITP_DEFINE] = {define, NEEDS_TARGET},
    [CITP_SELECT] = {select_subgoal, NEEDS_PROOF},
    [CITP_ROLL_BACK] = {roll_back, NEEDS_TARGET},
    [CITP_ORDER] = {order_constructors, NEEDS_PROOF},
    [CITP_USE] = {citp_use, NEEDS_TARGET},
    [CITP_EMBED] = {citp_embed, NEEDS_PROOF},
    [CITP_THEORY] = {citp_theory, NEEDS_TARGET},
    [CITP_PAIR] = {citp_pair, NEEDS_TARGET},
    [CITP_ASSUME_PAIR] = {citp_assume_pair, NEEDS_TARGET},
    [CITP_SET] = {citp_set, NEEDS_NOTHING},
    [CITP_RESET] = {reset, NEEDS_NOTHING},
    [CITP_SHOW] = {citp_show, NEEDS_NOTHING},
    [CITP_REDUCE] = {citp_reduce, NEEDS_PROOF},
};

bool run_citp(Tram *tram, const Command *command)
{
    const CitpDraft *draft = command->citp;
    Needs needs = runners[draft->kind].needs;
    if (draft->kind != CITP_SET && spans_skip_passage(tram))
        return true;
    if (needs != NEEDS_NOTHING && !has_proof(tram, draft->keyword))
        return false;
    Proof *proof = tram->citp->proof;
    bool names_goal = draft->kind == CITP_APPLY && draft->name.name;
    if (needs == NEEDS_TARGET && !names_goal && !proof_target(proof)) {
        report_warning(&tram->host, draft->keyword.place, "skipping this '%s': the proof is over", draft->keyword.name);
        return true;
    }
    if (proof) {
        proof->place = draft->keyword.place;
        *proof->doubts = 0;
        proof->switches = tram->citp->switches;
    }
    /* A tactic may search a thousand times, so its searches are not shown. */
    tram->events->replaying = draft->kind != CITP_REDUCE;
    bool good = runners[draft->kind].run(tram, draft);
    tram->events->replaying = false;
    return good;
}

bool check_citp(Tram *tram, const Command *command)
{
    return command->citp->kind != CITP_GOAL || tram->session->selection_lost ||
           read_goal(tram, command->citp, &(Selection){0});
}
