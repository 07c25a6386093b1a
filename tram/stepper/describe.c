#include "tram/stepper/describe.h"

#include "tram/syntax/printer.h"

enum { DESCRIPTION_LIMIT = 300 };

const char *describe_axiom(const Signature *signature, const Axiom *axiom)
{
    Text text = {0};
    text_format(&text, "%s:%u: ", axiom->place.source->path, place_locate(axiom->place).line);
    print_axiom(&text, signature, axiom);
    return text_string(&text);
}

const char *describe_term(const Signature *signature, Term term)
{
    Text text = {0};
    print_term(&text, signature, term);
    return text_abridged(&text, DESCRIPTION_LIMIT);
}

void print_assignments(Text *text, const Signature *signature, const Assignment *assignments, size_t count)
{
    text_add(text, "{");
    for (size_t i = 0; i < count; i++) {
        text_add(text, i ? ", " : " ");
        print_term(text, signature, assignments[i].variable);
        text_add(text, " |-> ");
        print_term(text, signature, assignments[i].value);
    }
    text_add(text, count ? " }" : "}");
}

void print_strategy(Text *text, Strategy strategy)
{
    text_add(text, "(");
    for (size_t i = 0; i < strategy.count; i++) {
        Step step = strategy.steps[i];
        bool opens = step.group && (!i || strategy.steps[i - 1].group != step.group);
        bool closes = step.group && strategy_group_end(strategy, i) == i + 1;
        text_format(text, "%s%s%s%u%s", i ? " " : "", opens ? "{" : "", step.kind == STEP_ON_DEMAND ? "-" : "",
                    step.kind == STEP_TOP ? 0 : step.argument + 1, closes ? "}" : "");
    }
    text_add(text, ")");
}
