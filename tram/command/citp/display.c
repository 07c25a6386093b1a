/* The commands of CITP that leave the proof as it is: `:show`, `:describe`, `:red` and the switches. */
#include "tram/command/citp/citp.h"
#include "tram/command/reduce.h"
#include "tram/command/span.h"
#include "tram/prove/citp/report.h"
#include "tram/prove/citp/sentence.h"
#include "tram/prove/citp/tactic.h"
#include "tram/support/clock.h"
#include "tram/syntax/reader.h"

static void show_switches(Tram *tram)
{
    ProofSwitches switches = tram->citp->switches;
    text_format(&tram->transcript, "spoiler %s\nnormalize-init %s\nnormalize-lhs %s\n", switches.spoiler ? "on" : "off",
                switches.leaves_values ? "off" : "on", switches.leaves_left_side ? "off" : "on");
}

bool citp_set(Tram *tram, const CitpDraft *draft)
{
    if (draft->words.count != 2)
        return report_error(&tram->host, draft->keyword.place, "expected ':set(SWITCH, on)' or ':set(SWITCH, off)'");
    Word name = draft->words.items[0], value = draft->words.items[1];
    ProofSwitches *switches = &tram->citp->switches;
    bool on = spells(value.name, "on"), all = spells(name.name, "all");
    if (is_one_of(value.name, "show ?")) {
        show_switches(tram);
        return true;
    }
    if (!on && !spells(value.name, "off"))
        return report_error(&tram->host, value.place, "this switch must be set 'on' or 'off'");
    if (!is_one_of(name.name, "all spoiler normalize-init normalize-lhs verbose show-rwl print-message"))
        report_warning(&tram->host, name.place, "skipping '%s': CITP has no such switch", name.name);
    if (all || spells(name.name, "spoiler"))
        switches->spoiler = on;
    if (all || spells(name.name, "normalize-init"))
        switches->leaves_values = !on;
    if (all || spells(name.name, "normalize-lhs"))
        switches->leaves_left_side = !on;
    return true;
}

static void show_lemmas(Tram *tram)
{
    const Citp *citp = tram->citp;
    EACH (lemma, citp->lemmas)
        if (module_is_layer_of(lemma.module, citp->subject.module))
            text_format(&tram->transcript, "proved %s .\n", spell_axiom(citp->proof->root->goal, lemma.axiom));
}

static void show_definitions(Text *text, const Subgoal *subgoal)
{
    for (const Definition *definition = subgoal->definitions; definition; definition = definition->earlier) {
        text_format(text, "%s = (", definition->name);
        EACH (tactic, definition->tactics)
            text_format(text, "%s%s", tactic_index ? " " : "", tactic->name);
        text_add(text, ")\n");
    }
}

static bool show(Tram *tram, Word keyword, Words words)
{
    const Proof *proof = tram->citp->proof;
    Text *text = &tram->transcript;
    Name what = words.count ? words.items[0].name : "goal";
    if (spells(what, "flags")) {
        show_switches(tram);
    } else if (!proof) {
        report_warning(&tram->host, keyword.place, "skipping this '%s': there is no proof", keyword.name);
    } else if (spells(what, "proof")) {
        bool describes = is_one_of(keyword.name, ":describe :desc describe desc");
        (describes ? print_full_tree : print_tree)(text, proof);
    } else if (spells(what, "unproved")) {
        Subgoals open = proof_open_subgoals(proof);
        EACH (subgoal, open)
            print_subgoal(text, subgoal);
    } else if (is_one_of(what, "discharged proved")) {
        show_lemmas(tram);
    } else if (is_one_of(what, "goal def defs")) {
        const Subgoal *subgoal = citp_subgoal(tram, keyword, words.count > 1 ? words.items[1] : (Word){0});
        if (subgoal)
            (spells(what, "goal") ? print_subgoal : show_definitions)(text, subgoal);
        return subgoal;
    } else {
        report_warning(&tram->host, words.items[0].place,
                       "skipping this '%s': it shows proof, goal, unproved, discharged, def or flags", keyword.name);
    }
    return true;
}

bool citp_show(Tram *tram, const CitpDraft *draft)
{
    return show(tram, draft->keyword, draft->words);
}

bool citp_shows(Tram *tram, const Command *command)
{
    return tram->citp->proof && command->words.count == 1 &&
           is_one_of(command->words.items[0].name, "proof unproved goal discharged") &&
           show(tram, command->keyword, command->words);
}

/* It is no span, so the rank that writes this part of the transcript reduces alone. */
bool citp_reduce(Tram *tram, const CitpDraft *draft)
{
    if (tram->spans->hooks.action != SECTION_RUN)
        return true;
    double start = clock_seconds();
    const Subgoal *subgoal = citp_subgoal(tram, draft->keyword, draft->name);
    const Pattern *input = subgoal ? subgoal_parse_term(subgoal, draft->terms.items, NULL) : NULL;
    if (!input)
        return false;
    Mode mode = MODE_REDUCE;
    if (is_one_of(draft->keyword.name, ":exec :execute"))
        mode = MODE_EXECUTE;
    else if (is_one_of(draft->keyword.name, ":bred :breduce"))
        mode = MODE_BEHAVIOURAL;
    Selection subject = {subgoal->goal.module, .title = format_string("goal %s", subgoal_name(subgoal))};
    show_reduction(tram, subject, input, mode, (Reducer){.reduce = reduce_here}, clock_seconds() - start);
    return true;
}
