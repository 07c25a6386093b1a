#include "tram/theory/agenda.h"

#include "tram/theory/theory.h"

#include <string.h>

/* An agenda keeps elements that are long gone. Once it is this many times as long as its term, it begins afresh. */
enum { GROWTH_LIMIT = 4 };

static Term with_agenda(Store *store, Term tree, const Agenda *agenda)
{
    const Node *root = term_node(tree);
    Node *copy = heap_node(&store->heap, root->symbol, root->sort, agenda ? TREE_SIZE + 1 : TREE_SIZE);
    copy->flags = root->flags;
    memcpy(copy->arguments, root->arguments, TREE_SIZE * sizeof(Term));
    if (agenda)
        copy->arguments[TREE_SIZE] = (Term)agenda;
    return (Term)copy;
}

/* Each rule keeps the place that it has in `earlier`, or with NULL starts at the first element. */
static Agenda *agenda_new(Store *store, size_t rule_count, Term elements, const Agenda *earlier)
{
    Agenda *agenda = heap_node(&store->heap, SYMBOL_UNDER_WAY, SORT_UNIVERSAL, AGENDA_PLACES + rule_count);
    agenda->arguments[AGENDA_ELEMENTS] = elements;
    for (size_t i = AGENDA_PLACES; i < agenda->size; i++)
        agenda->arguments[i] = earlier ? earlier->arguments[i] : term_of_small(0);
    return agenda;
}

static bool is_untried(Term tree)
{
    return term_node(tree)->flags & NODE_UNTRIED;
}

Term agenda_open(Store *store, const Symbol *symbol, size_t rule_count, Term left, Term right, Term combined)
{
    /* Whether a rule matches a part of an ill-sorted or provisional term may change when the rest does. */
    if (!sequence_is_tree(symbol, combined) || term_is_provisional(combined) ||
        term_node(combined)->sort == symbol->kind || AGENDA_PLACES + rule_count > ARITY_LIMIT)
        return combined;
    bool left_is_larger = sequence_length(symbol, left) > sequence_length(symbol, right);
    Term larger = left_is_larger ? left : right, smaller = left_is_larger ? right : left;
    Term everything = agenda_close(store, symbol, combined);
    if (!sequence_is_tree(symbol, larger) || term_is_provisional(larger))
        return with_agenda(store, combined, agenda_new(store, rule_count, everything, NULL));

    /* If the union is no longer than the larger part, the smaller was the identity. */
    size_t length = sequence_length(symbol, combined);
    Term added = length > sequence_length(symbol, larger) ? agenda_close(store, symbol, smaller) : TERM_NONE;
    if (!is_untried(larger)) {
        /* A lone newcomer needs no agenda: the matcher starts from it. */
        bool several = term_has_top(added, symbol);
        return several ? with_agenda(store, combined, agenda_new(store, rule_count, added, NULL)) : combined;
    }
    const Agenda *earlier = agenda_of(symbol, larger);
    if (!earlier || sequence_length(symbol, earlier->arguments[AGENDA_ELEMENTS]) > GROWTH_LIMIT * length)
        return with_agenda(store, combined, agenda_new(store, rule_count, everything, NULL));
    Term elements = sequence_join(store, symbol, earlier->arguments[AGENDA_ELEMENTS], added);
    return with_agenda(store, combined, agenda_new(store, rule_count, elements, earlier));
}

Term agenda_pass_on(Store *store, const Symbol *symbol, Term whole, Term part)
{
    const Agenda *agenda = agenda_of(symbol, whole);
    return agenda && sequence_is_tree(symbol, part) ? with_agenda(store, part, agenda) : part;
}

Term agenda_close(Store *store, const Symbol *symbol, Term term)
{
    return agenda_of(symbol, term) ? with_agenda(store, term, NULL) : term;
}
