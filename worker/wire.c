#include "worker/wire.h"

#include "tram/term/literal.h"

#include <stdlib.h>

enum { WORD = sizeof(Term), TAG_BITS = 3 };

static size_t literal_words(size_t length)
{
    return (length + WORD - 1) / WORD;
}

/* While a term is being encoded, each node found so far is marked NODE_FORWARDED and holds its
 * number in place of its symbol. That is several times faster than a hash table. */
typedef struct {
    Node *node;
    SymbolId symbol;
} Found;

typedef struct {
    Term term;
    WireBounds bounds;
    VECTOR(Found) found;
    size_t words, scanned;
    bool fits;
} Survey;

static void find(Survey *survey, Term term)
{
    term = term_follow(term);
    Node *node = term_node(term);
    if (!term_is_node(term) || node->flags & NODE_FORWARDED)
        return;
    if (survey->found.count == UINT32_MAX)
        fault_raise(FAULT_MEMORY);

    PUSH(survey->found, (Found){node, node->symbol});
    survey->words += symbol_is_literal(node->symbol) ? 2 + literal_words(term_literal(term)->length) : 1U + node->size;
    node->symbol = (SymbolId)survey->found.count;
    node->flags |= NODE_FORWARDED;
}

/* Numbers all that the nodes found so far reach. */
static bool find_the_rest(Survey *survey, uint8_t forbidden_flags)
{
    for (; survey->scanned < survey->found.count; survey->scanned++) {
        const Node *node = survey->found.items[survey->scanned].node;
        if (node->flags & forbidden_flags || survey->words > survey->bounds.words)
            return false;
        for (unsigned i = 0; i < node->size; i++)
            find(survey, node->arguments[i]);
    }
    return true;
}

static void number_nodes(void *argument)
{
    Survey *survey = argument;
    for (size_t i = 0; i < survey->bounds.shared_count; i++)
        find(survey, survey->bounds.shared[i]);
    if (!find_the_rest(survey, NODE_UNREDUCED))
        return;
    find(survey, survey->term);
    survey->fits = find_the_rest(survey, 0);
}

static void unmark(Node *header, SymbolId symbol)
{
    header->symbol = symbol;
    header->flags &= ~NODE_FORWARDED;
}

static uint64_t word_of(Term term)
{
    term = term_follow(term);
    return term_is_node(term) ? (uint64_t)term_node(term)->symbol << TAG_BITS : term;
}

static uint64_t *write_node(uint64_t *next, Found found)
{
    Node header = *found.node;
    unmark(&header, found.symbol);
    memcpy(next++, &header, WORD);
    for (unsigned i = 0; i < header.size; i++)
        *next++ = word_of(found.node->arguments[i]);
    if (!symbol_is_literal(header.symbol))
        return next;

    const Literal *literal = term_literal((Term)found.node);
    uint64_t *end = next + 1 + literal_words(literal->length);
    end[-1] = 0;
    *next = literal->length;
    memcpy(next + 1, literal->bytes, literal->length);
    return end;
}

static Parcel *write_term(Message message, const Survey *survey)
{
    Parcel *parcel = parcel_new(message, NULL, survey->words * WORD);
    uint64_t *next = parcel->words;
    *next++ = word_of(survey->term);
    EACH (found, survey->found)
        next = write_node(next, found);
    return parcel;
}

Parcel *wire_encode_within(Message message, Term term, WireBounds bounds)
{
    /* The marks must come off even after a fault, for compiled code holds nodes that outlive the reduction. */
    Survey survey = {term, bounds, .words = 1};
    Fault fault = fault_catch(number_nodes, &survey);
    Parcel *parcel = survey.fits ? write_term(message, &survey) : NULL;
    EACH (found, survey.found)
        unmark(found.node, found.symbol);
    if (fault)
        fault_raise(fault);
    return parcel;
}

Parcel *wire_encode(Message message, Term term)
{
    return wire_encode_within(message, term, (WireBounds){.words = SIZE_MAX});
}

typedef struct {
    const uint64_t *next, *end;
    VECTOR(Term) nodes;
} Reader;

static Term read_literal(Reader *reader, const Node *header)
{
    if (reader->next == reader->end)
        return TERM_NONE;
    size_t length = *reader->next++;
    if (length > (size_t)(reader->end - reader->next) * WORD)
        return TERM_NONE;
    Term literal = literal_new(header->symbol, header->sort, reader->next, length);
    reader->next += literal_words(length);
    return literal;
}

/* An indirection is never sent, only a heap marks a node as forwarded, and a literal has no arguments.
 * A reduced constant is no node: with neither flags nor size, the heap would take its header for an address. */
static bool is_sendable(Node header)
{
    return header.symbol != SYMBOL_INDIRECTION && !(header.flags & NODE_FORWARDED) &&
           (symbol_is_literal(header.symbol) ? !header.size : header.size || header.flags);
}

/* Its arguments are left as they were written. */
static Term read_node(Reader *reader, Heap *heap)
{
    Node header;
    memcpy(&header, reader->next++, WORD);
    if (!is_sendable(header))
        return TERM_NONE;
    if (symbol_is_literal(header.symbol))
        return read_literal(reader, &header);
    if (header.size > reader->end - reader->next)
        return TERM_NONE;

    Node *node = heap_node(heap, header.symbol, header.sort, header.size);
    node->flags = header.flags;
    for (unsigned i = 0; i < header.size; i++)
        node->arguments[i] = *reader->next++;
    return (Term)node;
}

static Term term_of(const Reader *reader, uint64_t word)
{
    if (!term_is_node(word))
        return word;
    size_t index = (word >> TAG_BITS) - 1;
    return index < reader->nodes.count ? reader->nodes.items[index] : TERM_NONE;
}

Term wire_decode(Heap *heap, const Parcel *parcel)
{
    if (parcel->length < WORD)
        return TERM_NONE;
    Reader reader = {.next = parcel->words + 1, .end = parcel->words + parcel->length / WORD};
    while (reader.next < reader.end) {
        PUSH(reader.nodes, read_node(&reader, heap));
        if (!LAST(reader.nodes))
            return TERM_NONE;
    }
    EACH (term, reader.nodes) {
        Node *node = term_node(term);
        for (unsigned i = 0; i < node->size; i++) {
            node->arguments[i] = term_of(&reader, node->arguments[i]);
            if (!node->arguments[i])
                return TERM_NONE;
        }
    }
    return term_of(&reader, parcel->words[0]);
}
