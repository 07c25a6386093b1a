/* Memo: remembers the results of the operators that have the attribute, for as long as one program is in use.
 *
 * Invariant: a hit leaves all as a call would have, so no answer depends on what the table holds. It has
 * to, since the table differs from rank to rank, and keeps what an abandoned attempt at a reduction put in. */
#include "tram/machine/scheduler.h"
#include "tram/machine/service.h"

/* An entry records the lazy arguments that its call reduced, as the bits of a small integer. */
enum { ARGUMENTS_RECORDED = 62, NODES_EXAMINED = 1000 };

/* Whether every operator in the value reduces all its arguments. If so, nothing but its own reduction has touched it.
 */
static bool is_all_eager(const Plan *plan, Term value, size_t *nodes_left)
{
    if (!term_is_node(value) || symbol_is_literal(term_symbol(value)))
        return true;
    if (!*nodes_left)
        return false;
    --*nodes_left;
    const Symbol *symbol = store_symbol(plan->store, value);
    for (unsigned i = 0; i < symbol->arity; i++)
        if (!operator_reduces(plan_operator(plan, symbol), i))
            return false;
    const Node *node = term_node(value);
    for (unsigned i = 0; i < (node->flags & NODE_TREE ? 2 : node->size); i++)
        if (!is_all_eager(plan, term_follow(node->arguments[i]), nodes_left))
            return false;
    return true;
}

/* Whether a hit could repeat what the call did to its arguments, which `key` has as they were before. */
static bool find_reduced(const Plan *plan, const Node *key, const Term *arguments, int64_t *reduced)
{
    for (unsigned i = 0; i < key->size; i++) {
        Term before = key->arguments[i], after = term_follow(arguments[i]);
        if (!term_is_unreduced(before) || term_is_unreduced(after)) {
            if (!term_equal(plan->store, before, after))
                return false;
            continue;
        }
        if (i >= ARGUMENTS_RECORDED ||
            (plan_keeps_suspensions(plan) && !is_all_eager(plan, after, &(size_t){NODES_EXAMINED})))
            return false;
        *reduced |= (int64_t)1 << i;
    }
    return true;
}

static Term recall(Machine *machine, const Cell *cell, const Term *arguments)
{
    int64_t reduced = plan_hides_suspensions(machine->plan) ? 0 : term_small(cell->arguments[CELL_EXTRA]);
    for (; reduced; reduced &= reduced - 1)
        machine_value(machine, arguments[__builtin_ctzll((uint64_t)reduced)]);
    return cell->arguments[CELL_VALUE];
}

Term service_memo(Machine *machine, const Instruction *instruction, Term *operands)
{
    const Routine *body = instruction->data;
    Store *store = &machine->store;
    /* A result that another plan found may be one that this plan has speculated cannot be. */
    if (machine->plan != machine->memo_plan && machine->plan->optimised)
        machine_clear_memo(machine);
    machine->memo_plan = machine->plan;
    size_t suspensions = store->suspensions_seen;
    Term application = store_node(store, body->symbol, operands, symbol_has_theory(body->symbol) ? NODE_RAW : 0);
    uint64_t hash = term_hash(store, application);
    bool lazy = store->suspensions_seen != suspensions;
    const Cell *cell = table_find(&machine->memo, store, application, hash);
    if (cell)
        return recall(machine, cell, operands);

    const Term *key = heap_root(&store->heap, lazy ? term_snapshot(store, application) : application);
    Term value = machine_call(machine, body, operands);
    int64_t reduced = 0;
    if (lazy && !find_reduced(machine->plan, term_node(*key), operands, &reduced))
        return value;
    /* A suspension in the value would be shared by callers that should each have their own. */
    if (plan_hides_suspensions(machine->plan) || term_is_settled(store, value))
        table_add(&machine->memo, store, *key, hash, value)->arguments[CELL_EXTRA] = term_of_small(reduced);
    return value;
}

/* A function that recurs over a sorted list asks at each step whether the rest is sorted. Maude keeps the answer in the
 * term. Here a costly one is noted by the term's address, which keeps no garbage for long. */
Term service_member(Machine *machine, const Instruction *instruction, Term *operands)
{
    enum { VERDICT_NO = 1, VERDICT_YES, STEPS_WORTH_A_NOTE = 8 };
    const MemberTest *test = instruction->data;
    const Heap *heap = &machine->store.heap;
    if (!term_is_node(operands[0]) || term_is_unreduced(operands[0]))
        return machine_call(machine, test->body, operands);
    Notes *verdicts = &test->verdicts[store_sort(&machine->store, operands[1])];
    uint64_t known = notes_on(verdicts, heap, operands[0]);
    if (known)
        return term_of_truth(known == VERDICT_YES);

    uint64_t steps = machine_steps(machine);
    bool holds = machine_call(machine, test->body, operands) == TERM_TRUE;
    if (machine_steps(machine) - steps >= STEPS_WORTH_A_NOTE)
        notes_add(verdicts, heap, operands[0], holds ? VERDICT_YES : VERDICT_NO, TERM_NONE);
    return term_of_truth(holds);
}

void machine_clear_memo(Machine *machine)
{
    machine->memo = (TermTable){0};
    machine->memo_plan = NULL;
}
