/* The commands that assume more of a goal, or export what was proved: `:use`, `:embed`, `:theory` and `:cp`. */
#include "tram/command/citp/citp.h"
#include "tram/elaborate/builder.h"
#include "tram/prove/citp/instance.h"
#include "tram/prove/citp/pair.h"
#include "tram/prove/citp/report.h"
#include "tram/prove/citp/sentence.h"
#include "tram/prove/extension.h"
#include "tram/syntax/printer.h"

/* A module that merely imports the lemma's may have more values, of which nothing was proved. */
static const Lemma *lemma_labelled(Tram *tram, Word label)
{
    const Citp *citp = tram->citp;
    for (size_t i = citp->lemmas.count; i-- > 0;) {
        const Lemma *lemma = &citp->lemmas.items[i];
        if (axiom_has_label(&lemma->axiom, label.name) && module_is_layer_of(lemma->module, citp->subject.module))
            return lemma;
    }
    report_error(&tram->host, label.place, "no sentence labelled '%s' has been proved in %s", label.name,
                 citp->subject.title);
    return NULL;
}

/* Adds what the lemma took on trust, and that it holds in `module`, if that adds something that may undo its proof. */
static void add_trusts(const Lemma *lemma, Word label, const Module *module, Trusts *trusts)
{
    EACH (trust, lemma->trusts)
        PUSH(*trusts, trust);
    if (extension_adds_values(module, lemma->module, NULL) ||
        extension_sways_tests(module, lemma->module, &lemma->axiom))
        PUSH(*trusts,
             (Trust){label.place, format_string("that '%s' still holds with what %s adds", label.name, module->title)});
}

/* Attributes. */

/* An attribute goes to every declaration of its operator, so a law must have been proved for all their arguments. */
static bool is_any_argument(const Signature *signature, const Symbol *symbol, const Pattern *term)
{
    if (term->kind != PATTERN_VARIABLE)
        return false;
    EACH (overload, symbol->overloads)
        for (unsigned i = 0; i < symbol->arity; i++)
            if (!sort_at_most(signature, overload.arguments[i], term->sort))
                return false;
    return true;
}

/* `f(X, Y) = f(Y, X)` */
static bool states_commutativity(const Signature *signature, const Pattern *left, const Pattern *right)
{
    const Pattern *const *sides = left->arguments;
    return right->symbol == left->symbol && is_any_argument(signature, left->symbol, sides[0]) &&
           is_any_argument(signature, left->symbol, sides[1]) && !pattern_equal(sides[0], sides[1]) &&
           pattern_equal(sides[0], right->arguments[1]) && pattern_equal(sides[1], right->arguments[0]);
}

/* `f(f(X, Y), Z) = f(X, f(Y, Z))` */
static bool states_associativity(const Signature *signature, const Pattern *left, const Pattern *right)
{
    if (right->symbol != left->symbol || left->arguments[0]->symbol != left->symbol ||
        right->arguments[1]->symbol != left->symbol)
        return false;
    const Pattern *before[] = {left->arguments[0]->arguments[0], left->arguments[0]->arguments[1], left->arguments[1]};
    const Pattern *after[] = {right->arguments[0], right->arguments[1]->arguments[0],
                              right->arguments[1]->arguments[1]};
    for (size_t i = 0; i < 3; i++)
        if (!is_any_argument(signature, left->symbol, before[i]) || !pattern_equal(before[i], after[i]) ||
            pattern_equal(before[i], before[(i + 1) % 3]))
            return false;
    return true;
}

static bool states_theory(const Signature *signature, Axiom lemma, unsigned theory)
{
    if (lemma.condition || lemma.transition || lemma.behavioural)
        return false;
    const Pattern *left = signature_import(signature, lemma.left), *right = signature_import(signature, lemma.right);
    if (theory == THEORY_COMM)
        return states_commutativity(signature, left, right);
    return theory == THEORY_ASSOC &&
           (states_associativity(signature, left, right) || states_associativity(signature, right, left));
}

static Word sort_word(Tram *tram, const Sort *sort, Place place)
{
    return (Word){name_of(&tram->library->names, sort->name), place};
}

/* Declares the lemma's top operator again, with the draft's attributes. `trusts` gets what that rests on. */
static bool operator_of_lemma(Tram *tram, const CitpDraft *draft, const Module *module, OperatorDraft *operation,
                              Trusts *trusts)
{
    Word label = draft->words.items[0];
    const Lemma *lemma = lemma_labelled(tram, label);
    if (!lemma)
        return false;
    if (lemma->axiom.left->count != 2)
        return report_error(&tram->host, label.place, "'%s' has no binary operator on top of its left side",
                            label.name);
    const Declaration *declaration = lemma->axiom.left->declaration;
    *operation = *draft->operation;
    operation->notation = declaration->notation;
    operation->result = sort_word(tram, declaration->result, label.place);
    for (unsigned i = 0; i < declaration->arity; i++)
        PUSH(operation->arguments, sort_word(tram, declaration->arguments[i], label.place));
    operation->attributes.precedence = declaration->attributes.precedence;
    operation->attributes.grouping = declaration->attributes.grouping;
    add_trusts(lemma, label, module, trusts);
    if (!states_theory(module->signature, lemma->axiom, operation->attributes.theory))
        PUSH(*trusts, (Trust){label.place, format_string("that '%s' gives '%s' these attributes", label.name,
                                                         notation_spelling(&declaration->notation))});
    return true;
}

static Module *layer_with_operator(Tram *tram, Module *base, OperatorDraft operation)
{
    ModuleDraft draft = {0};
    PUSH(draft.operators, operation);
    return build_layer(tram->library, base, base->name, &draft);
}

static bool assume_attributes(Tram *tram, OperatorDraft operation, Trusts trusts)
{
    Subgoal *subgoal = proof_target(tram->citp->proof);
    Goal goal = subgoal->goal;
    if (!module_find_declarations(goal.module, operation.notation.name).count)
        return report_error(&tram->host, operation.place, "%s has no operator '%s'", tram->citp->subject.title,
                            notation_spelling(&operation.notation));
    goal.constants = layer_with_operator(tram, goal.constants, operation);
    if (!goal.constants)
        return false;
    EACH (trust, trusts)
        subgoal_trust(subgoal, trust);
    subgoal->goal = goal_assume_only(goal, goal.assumptions);
    return true;
}

bool citp_theory(Tram *tram, const CitpDraft *draft)
{
    Trusts trusts = {0};
    PUSH(trusts, (Trust){draft->keyword.place, format_string("that '%s' has these attributes",
                                                             notation_spelling(&draft->operation->notation))});
    return assume_attributes(tram, *draft->operation, trusts);
}

/* Proved sentences. */

bool citp_use(Tram *tram, const CitpDraft *draft)
{
    if (draft->operation) {
        OperatorDraft operation;
        Trusts trusts = {0};
        return operator_of_lemma(tram, draft, tram->citp->proof->root->goal.origin, &operation, &trusts) &&
               assume_attributes(tram, operation, trusts);
    }
    const Proof *proof = tram->citp->proof;
    Subgoal *subgoal = proof_target(proof);
    EACH (label, draft->words) {
        const Lemma *lemma = lemma_labelled(tram, label);
        if (!lemma)
            return false;
        add_trusts(lemma, label, tram->citp->subject.module, &subgoal->trusts);
        assume(proof, subgoal, lemma->axiom);
    }
    return true;
}

static bool add_lemmas(Tram *tram, Words labels, Module *module, Trusts *trusts)
{
    Goal goal = {tram->library, .module = module};
    VECTOR(const Axiom *) proved = {0};
    EACH (label, labels) {
        const Lemma *lemma = lemma_labelled(tram, label);
        if (!lemma)
            return false;
        Axiom axiom = lemma->axiom;
        axiom.executable = true;
        PUSH(proved, assumption_of(goal, axiom));
        add_trusts(lemma, label, module, trusts);
    }
    EACH (axiom, proved)
        PUSH(module->axioms, axiom);
    return true;
}

/* The new module imports the proof's as it is now, so its lemmas stay true whatever is defined later. */
bool citp_embed(Tram *tram, const CitpDraft *draft)
{
    Module *proved = tram->citp->proof->root->goal.origin, *subject = tram->citp->subject.module;
    Module *earlier = library_find(tram->library, draft->name.name, subject->language);
    if (draft->adds_to_module && !earlier)
        return report_error(&tram->host, draft->name.place, "there is no module %s to add to: make one with 'as'",
                            draft->name.name);
    Module *module = draft->adds_to_module ? module_new_layer(earlier, draft->name.name)
                                           : module_new(draft->name.name, subject->language);
    if (!module_includes(module, proved))
        module_import(module, proved);
    if (!signature_of(module, &tram->host))
        return false;
    OperatorDraft operation;
    Trusts trusts = {0};
    if (draft->operation && operator_of_lemma(tram, draft, module, &operation, &trusts))
        module = layer_with_operator(tram, module, operation);
    else if (draft->operation || !add_lemmas(tram, draft->words, module, &trusts))
        return false;
    if (!module)
        return false;
    if (earlier && !draft->adds_to_module)
        report_warning(&tram->host, draft->name.place, "redefining module %s", module->name);
    library_adopt(tram->library, module);
    if (trusts.count)
        text_format(&tram->transcript, "-- %s takes on trust:\n", module->name);
    print_trusts(&tram->transcript, trusts);
    return true;
}

/* Critical pairs. */

bool citp_pair(Tram *tram, const CitpDraft *draft)
{
    Citp *citp = tram->citp;
    Subgoal *subgoal = proof_target(citp->proof);
    Axiom axioms[2];
    for (size_t i = 0; i < LENGTH(axioms); i++) {
        const Clause *clause = &draft->axioms.items[i];
        Trust trust = {0};
        if (!find_lemma(citp->proof, subgoal, clause, &axioms[i], &trust))
            return false;
        if (axioms[i].transition || axioms[i].behavioural)
            return report_error(&tram->host, draft->keyword.place, "':cp' works on plain equations only");
        subgoal_trust(subgoal, trust);
    }
    citp->pairs = critical_pairs(subgoal->goal, axioms[0], axioms[1]);
    citp->paired = subgoal;
    text_format(&tram->transcript, "-- %zu critical pair%s\n", citp->pairs.count, citp->pairs.count == 1 ? "" : "s");
    EACH (pair, citp->pairs)
        text_format(&tram->transcript, "  %s .\n", spell_axiom(subgoal->goal, pair));
    return true;
}

bool citp_assume_pair(Tram *tram, const CitpDraft *draft)
{
    const Citp *citp = tram->citp;
    Subgoal *subgoal = proof_target(citp->proof);
    if (subgoal != citp->paired)
        return report_error(&tram->host, draft->keyword.place, "goal %s has no critical pairs: find them with ':cp'",
                            subgoal_name(subgoal));
    EACH (pair, citp->pairs)
        assume(citp->proof, subgoal,
               (Axiom){draft->backwards ? pair.right : pair.left, draft->backwards ? pair.left : pair.right,
                       pair.condition, .transition = draft->transition});
    return true;
}
