/* The first argument of an object is its name, and that of a message is the name of the object that it is for. A
 * transition *receives* a message if its left side is only that and an object, with the same name:
 *
 *     rl < A : Account | balance: N > credit(A, M) => < A : Account | balance: N + M > .
 *
 * In a round, each object in order of name is offered each message that was waiting for it. What it sends waits for the
 * next round. Then the other transitions have one turn on the whole. See Clavel and others, "All About Maude" (2007),
 * chapter 11. */
#include "tram/search/delivery.h"
#include "tram/machine/service.h"
#include "tram/module/pattern.h"
#include "tram/theory/sequence.h"
#include <stdlib.h>

static PostalRole role_of(const Symbol *symbol)
{
    for (size_t i = 0; symbol && symbol->arity && i < symbol->overloads.count; i++)
        if (symbol->overloads.items[i].declaration->attributes.postal_role)
            return symbol->overloads.items[i].declaration->attributes.postal_role;
    return POSTAL_NONE;
}

static PostalRole role_of_term(const Store *store, Term term)
{
    return term_is_node(term) && !symbol_is_literal(term_symbol(term)) ? role_of(store_symbol(store, term))
                                                                       : POSTAL_NONE;
}

bool is_configuration(const Store *store, Term term)
{
    unsigned bag = THEORY_ASSOC | THEORY_COMM;
    return role_of_term(store, term) == POSTAL_CONFIGURATION && (store_symbol(store, term)->theory & bag) == bag;
}

/* Transitions. */

/* The operator of the message that the transition receives, or NULL. */
static const Symbol *message_received(const Rule *transition)
{
    const Pattern *left = transition->left;
    if (left->count != 2)
        return NULL;
    bool object_is_first = role_of(left->arguments[0]->symbol) == POSTAL_OBJECT;
    const Pattern *object = left->arguments[object_is_first ? 0 : 1],
                  *message = left->arguments[object_is_first ? 1 : 0];
    bool receives = role_of(object->symbol) == POSTAL_OBJECT && role_of(message->symbol) == POSTAL_MESSAGE &&
                    pattern_equal(object->arguments[0], message->arguments[0]);
    return receives ? message->symbol : NULL;
}

/* Of the transitions that receive such a message or, for NULL, that receive none. */
static Rota *rota_for(Rewriter *rewriter, const Symbol *configuration, const Symbol *message)
{
    Map *rotas = map_get(&rewriter->routes, configuration);
    if (!rotas)
        map_put(&rewriter->routes, configuration, rotas = NEW_ARRAY(Map, 1));
    const Symbol *key = message ? message : configuration;
    Rota *rota = map_get(rotas, key);
    if (rota)
        return rota;
    Rules transitions = plan_operator(rewriter->machine->plan, configuration)->transitions;
    bool *members = NEW_ARRAY(bool, transitions.count + 1);
    EACH (transition, transitions)
        members[transition_index] = message_received(transition) == message;
    map_put(rotas, key, rota = NEW(Rota, .members = members));
    return rota;
}

/* A round. */

static Term name_in(Term element)
{
    return term_follow(term_node(element)->arguments[0]);
}

/* An object or a message. */
typedef struct {
    Term *slot;
    bool is_message;
    bool has_new_name; /* the one before it in the order has another */
} Party;

typedef VECTOR(Party) Parties;

/* By name, then objects before messages, and then as they stand in the configuration. */
static int compare_parties(const void *one, const void *other, void *store)
{
    const Party *left = one, *right = other;
    int order = term_compare(store, name_in(*left->slot), name_in(*right->slot));
    if (!order)
        order = ORDER(left->is_message, right->is_message);
    return order ? order : ORDER(left->slot, right->slot);
}

static Parties parties_among(Store *store, Term *elements, size_t count)
{
    Parties parties = {0};
    for (size_t i = 0; i < count; i++) {
        PostalRole role = role_of_term(store, elements[i]);
        if (role == POSTAL_OBJECT || role == POSTAL_MESSAGE)
            PUSH(parties, (Party){&elements[i], .is_message = role == POSTAL_MESSAGE});
    }
    if (parties.count)
        qsort_r(parties.items, parties.count, sizeof(Party), compare_parties, store);
    EACH (party, parties)
        parties.items[party_index].has_new_name =
            !party_index || !term_equal(store, name_in(*party.slot), name_in(*parties.items[party_index - 1].slot));
    return parties;
}

/* Takes the object with this name out of the elements in a root slot. TERM_NONE if there is none. */
static Term take_object(Store *store, const Symbol *configuration, Term *elements, Term name)
{
    for (size_t i = 0; i < sequence_length(configuration, *elements); i++) {
        Term element = sequence_at(configuration, *elements, i);
        if (role_of_term(store, element) == POSTAL_OBJECT && term_equal(store, name_in(element), name)) {
            *elements = sequence_remove(store, configuration, *elements, i);
            return element;
        }
    }
    return TERM_NONE;
}

/* If a transition receives the message, the object's slot gets what the object has become, and the message's slot gets
 * the rest of the right side. Either may then be TERM_NONE. */
static bool deliver(Rewriter *rewriter, const Symbol *configuration, Term *object, Term *message)
{
    Store *store = &rewriter->machine->store;
    Rota *rota = rota_for(rewriter, configuration, store_symbol(store, *message));
    Term *pair = heap_root(&store->heap, sequence_merge(store, configuration, *object, *message, false));
    bool received = rewrite_in_turn(rewriter, rota, pair);
    if (received) {
        *message = machine_value(rewriter->machine, *pair);
        *object = take_object(store, configuration, message, name_in(*object));
    }
    store->heap.top = pair;
    return received;
}

bool deliver_messages(Rewriter *rewriter, Term *configuration)
{
    Store *store = &rewriter->machine->store;
    const Symbol *symbol = store_symbol(store, *configuration);
    size_t count = sequence_length(symbol, *configuration);
    Term *elements = sequence_spread(store, symbol, *configuration), *object = NULL;
    Parties parties = parties_among(store, elements, count);
    bool delivered = false;
    EACH (party, parties) {
        if (party.has_new_name)
            object = party.is_message ? NULL : party.slot;
        if (party.is_message && object && *object)
            delivered |= deliver(rewriter, symbol, object, party.slot);
    }
    if (delivered)
        *configuration = machine_value(rewriter->machine, suspend_elements(store, symbol, elements, count));
    store->heap.top = elements;
    if (term_has_top(*configuration, symbol) &&
        rewrite_in_turn(rewriter, rota_for(rewriter, symbol, NULL), configuration))
        return true;
    return rewrite_anywhere(rewriter, configuration) || delivered;
}
