/* Partitions the tuples by how the program uses them, after Carriero and Gelernter ("Tuple analysis and partial
 * evaluation strategies in the Linda precompiler", 1990).
 *
 * Each constructor is a partition, and each set of fields that some template gives is the key of an index there:
 *
 *     in(lock)                       no field: a counter
 *     in(task(I))                    no key: a queue
 *     rd(cell(X + 1, Y, V))          a hash table on fields 1 and 2
 *     collect(.., cell(X, J, V), N)  and another on field 1, which both give, and so may place a cell on a rank
 *
 * All that one action can match lies on one rank, which is why each action is atomic with no lock. */
#include "tram/coordinate/linda/lowered.h"

#include "tram/program/program.h"
#include "tram/syntax/printer.h"

enum { KEY_FIELDS_MOST = 64 };

static const Signature *signature_in(const Lowered *program)
{
    return program->linda.module->signature;
}

static TuplePartition *add_partition(Lowered *program, const char *name)
{
    PUSH(program->partitions,
         NEW(TuplePartition, (unsigned)program->partitions.count, name, .placing_field = FIELD_NONE));
    return LAST(program->partitions);
}

static TuplePartition *partition_of_symbol(const Lowered *program, const Symbol *symbol)
{
    return program->partitions.items[program->meanings[symbol->id].partition->number];
}

static bool is_one_actual(const ActionSite *site)
{
    return site->pattern->slot < site->actual_count;
}

/* Whether the tuples that the template matches may have several constructors. */
static bool is_mixed(const ActionSite *site)
{
    const Symbol *top = site->pattern->symbol;
    return !is_one_actual(site) && (!top || top->theory & THEORY_MATCHES_IDENTITY);
}

static bool may_have_sort(const Signature *signature, const Symbol *symbol, SortId sort)
{
    EACH (overload, symbol->overloads)
        if (sort_at_most(signature, overload.result, sort))
            return true;
    return false;
}

static bool is_matched_by_mixed_site(const Lowered *program, const Symbol *symbol)
{
    EACH (site, program->sites) {
        if (!site->pattern || !is_mixed(site))
            continue;
        if (may_have_sort(signature_in(program), symbol,
                          site->pattern->symbol ? program->tuple_sort : site->pattern->sort))
            return true;
    }
    return false;
}

/* The mixed partition is the first. It also takes literals, where a user has made their sort a subsort of Tuple. */
static void assign_symbols(Lowered *program)
{
    const Signature *signature = signature_in(program);
    const TuplePartition *mixed = add_partition(program, "(mixed)");
    for (SymbolId id = 0; id < signature->symbol_count; id++) {
        const Symbol *symbol = signature->symbols[id];
        bool is_apart = symbol && may_have_sort(signature, symbol, program->tuple_sort) &&
                        !is_matched_by_mixed_site(program, symbol);
        program->meanings[id].partition =
            is_apart ? add_partition(program, notation_spelling(symbol->notation)) : mixed;
    }
}

static unsigned add_index(TuplePartition *partition, TupleIndex index)
{
    EACH (known, partition->indexes)
        if (known.constructor == index.constructor && known.fields == index.fields && known.whole == index.whole)
            return (unsigned)known_index;
    PUSH(partition->indexes, index);
    return (unsigned)partition->indexes.count - 1;
}

static void note_use(TuplePartition *partition, Verb verb)
{
    partition->shrinks |= verb_removes(verb);
    partition->probed |= verb_probes(verb) || verb_collects(verb);
}

static void index_by_fields(Lowered *program, ActionSite *site)
{
    const Symbol *top = is_mixed(site) ? NULL : site->pattern->symbol;
    TuplePartition *partition = top ? partition_of_symbol(program, top) : program->partitions.items[0];
    TupleIndex index = {.constructor = top ? top->id : 0};
    for (unsigned i = 0; top && !symbol_has_theory(top) && i < top->arity && i < KEY_FIELDS_MOST; i++)
        index.fields |= (uint64_t)(site->pattern->arguments[i]->slot < site->actual_count) << i;
    site->partition = partition;
    site->index = add_index(partition, index);
    note_use(partition, site->verb);
}

/* The constructor that a template with no formals is certain to have once it is reduced, or NULL. */
static const Symbol *certain_constructor(const Lowered *program, const ActionSite *site)
{
    const Signature *signature = signature_in(program);
    const Pattern *template = action_parts(site->written).template;
    if (template->kind != PATTERN_APPLICATION || template->symbol->theory || template->symbol->primitive)
        return NULL;
    const Symbol *symbol = signature_symbol(signature, template->declaration);
    return map_get(&program->linda.module->programs[MODE_EXECUTE]->axioms, symbol) ? NULL : symbol;
}

static void index_by_whole(Lowered *program, const ActionSite *site)
{
    const Symbol *certain = certain_constructor(program, site);
    EACH (partition, program->partitions) {
        if (certain && partition != partition_of_symbol(program, certain))
            continue;
        add_index(partition, (TupleIndex){.whole = true});
        note_use(partition, site->verb);
    }
}

/* Only the first field of a key places a tuple. So in `cell(I, Step)`, all the steps of one cell move together. */
static void choose_placing_field(TuplePartition *partition, const Symbol *constructor)
{
    uint64_t common = constructor->arity && !symbol_has_theory(constructor) ? UINT64_MAX : 0;
    EACH (index, partition->indexes)
        common &= index.whole ? UINT64_MAX : index.fields;
    partition->placing_field = common ? __builtin_ctzll(common) : FIELD_NONE;
}

static const char *describe_index(TupleIndex index)
{
    if (!index.fields)
        return index.whole ? "table(all)" : "queue";
    Text text = {0};
    for (unsigned i = 0; i < KEY_FIELDS_MOST; i++)
        if (index.fields >> i & 1)
            text_format(&text, "%s%u", text.length ? "," : "table(", i + 1);
    text_add(&text, ")");
    return text_string(&text);
}

static void complete(TuplePartition *partition, const Symbol *constructor)
{
    if (!partition->indexes.count)
        add_index(partition, (TupleIndex){0});
    Text text = {0};
    EACH (index, partition->indexes)
        text_format(&text, "%s%s", text.length ? "+" : "", describe_index(index));
    partition->structure = constructor && !constructor->arity ? "counter" : text_string(&text);
    if (constructor)
        choose_placing_field(partition, constructor);
}

void partition_tuples(Lowered *program)
{
    const Signature *signature = signature_in(program);
    assign_symbols(program);
    /* An index by the whole tuple is the first of its partition, so an action finds it with no search. */
    EACH (site, program->sites)
        if (site->pattern && is_one_actual(site))
            index_by_whole(program, site);
    EACH (site, program->sites)
        if (site->pattern && !is_one_actual(site))
            index_by_fields(program, site);

    /* The mixed partition must hold a tuple that no template could match, too. */
    TuplePartition *mixed = program->partitions.items[0];
    if (!mixed->indexes.count || !mixed->indexes.items[0].whole)
        add_index(mixed, (TupleIndex){0});
    complete(mixed, NULL);
    for (SymbolId id = 0; id < signature->symbol_count; id++)
        if (program->meanings[id].partition != mixed)
            complete(partition_of_symbol(program, signature->symbols[id]), signature->symbols[id]);
}
