#include "tram/command/explore/match.h"

#include "tram/command/last_result.h"
#include "tram/command/reduce.h"
#include "tram/elaborate/library.h"
#include "tram/stepper/describe.h"
#include "tram/stepper/step.h"
#include "tram/syntax/printer.h"
#include "tram/syntax/reader.h"
#include "tram/syntax/step_draft.h"

enum { MATCHES_SHOWN = 100 };

static bool is_word(const Phrase *phrase, const char *words)
{
    return phrase->tokens.count == 1 && is_one_of(phrase->tokens.items[0].name, words);
}

/* `find` has no phrase, and means `it`. NULL, after a warning, if there is no term. */
static const Pattern *term_to_match(Tram *tram, const Command *command, Selection subject)
{
    const Phrase *phrase = &command->term;
    if (phrase->tokens.count && !is_word(phrase, "term top subterm it"))
        return read_mildly(tram, subject, *phrase);
    const Calculation *calculation = last_calculation(tram, subject);
    if (!calculation) {
        report_warning(&tram->host, command->keyword.place,
                       "skipping this '%s': there is no term, until 'start' sets one", command->keyword.name);
        return NULL;
    }
    return is_word(phrase, "term top") ? calculation->term : chosen_subterm(calculation);
}

static size_t show_matches(Tram *tram, const Pattern *pattern, const Pattern *term, size_t most)
{
    const Signature *signature = machine_store(tram->machine)->signature;
    Matches matches = step_matches(tram->machine, &tram->library->names, pattern, term, most + 1);
    EACH (match, matches) {
        text_add(&tram->transcript, match_index < most ? "  " : "  and more");
        if (match_index < most)
            print_assignments(&tram->transcript, signature, match.items, match.count);
        text_add(&tram->transcript, "\n");
    }
    return matches.count;
}

static size_t show_if_it_matches(Tram *tram, const Axiom *axiom, bool backwards, const Pattern *term)
{
    const Signature *signature = machine_store(tram->machine)->signature;
    const Pattern *side = signature_import(signature, backwards ? axiom->right : axiom->left);
    if (!step_rewrite(tram->machine, &tram->library->names, &(Equation){side, .right = side}, term).result)
        return 0;
    text_format(&tram->transcript, "%s %s\n", backwards ? "-" : "+", describe_axiom(signature, axiom));
    show_matches(tram, side, term, 1);
    return 1;
}

/* `rules` is `+rule`, `-rule` or `rule`, perhaps in the plural. */
static size_t show_rules(Tram *tram, const Module *module, Name rules, bool all, const Pattern *term)
{
    size_t count = 0;
    EACH (member, module->closure) {
        for (size_t i = 0; (all || !member->standard) && i < member->axioms.count; i++) {
            const Axiom *axiom = member->axioms.items[i];
            if (axiom->place.source && rules[0] != '-')
                count += show_if_it_matches(tram, axiom, false, term);
            if (axiom->place.source && rules[0] != '+')
                count += show_if_it_matches(tram, axiom, true, term);
        }
    }
    return count;
}

bool run_match(Tram *tram, const Command *command)
{
    Selection subject;
    if (!tram->session->current.module) {
        report_warning(&tram->host, command->keyword.place, "skipping this '%s': no module is selected",
                       command->keyword.name);
        return true;
    }
    if (!choose_subject(tram, command, &subject) || !signature_of(subject.module, &tram->host))
        return false;
    const Phrase *wanted = &command->expected;
    bool all = wanted->tokens.count == 2 && spells(wanted->tokens.items[0].name, "all");
    Name last = LAST(wanted->tokens).name;
    bool of_rules = (all || wanted->tokens.count == 1) && is_one_of(last, RULE_WORDS);
    const Pattern *term = term_to_match(tram, command, subject);
    const Pattern *pattern = term && !of_rules ? read_mildly(tram, subject, *wanted) : NULL;
    if (!term || (!of_rules && !pattern))
        return true;
    machine_enter(tram->machine, subject.module, MODE_REDUCE);
    term = signature_import(subject.module->signature, term);
    text_format(&tram->transcript, "-- matches of %s\n",
                describe_term(subject.module->signature, term_of_pattern(term)));
    if (!(of_rules ? show_rules(tram, subject.module, last, all, term)
                   : show_matches(tram, pattern, term, MATCHES_SHOWN)))
        text_add(&tram->transcript, "  there are none\n");
    return true;
}
