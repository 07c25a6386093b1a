#include "worker/wire.h"

#include "tram/term/literal.h"

#include <stdlib.h>

enum { WORD = sizeof(Term), TAG_BITS = 3 };

static size_t literal_words(size_t length)
{
    return (length + WORD - 1) / WORD;
}

/* Makes room in a block from malloc. Boehm's heap would answer a large term with a collection of everything. */
static void *with_room(void *block, size_t *capacity, size_t words)
{
    if (words <= *capacity)
        return block;
    *capacity = 2 * words;
    return resize(block, *capacity, WORD);
}

/* While a term is written, each node that has been copied is marked NODE_FORWARDED and holds its number in place of its
 * symbol, which is several times faster than a hash table. Its header is put back from the copy at the end. */
typedef struct {
    Packet *packet;
    size_t used, scanned, capacity; /* in words */
    Node **originals;
    size_t count, room;
} Writer;

static uint64_t *append(Writer *writer, size_t words)
{
    writer->used += words;
    writer->packet = with_room(writer->packet, &writer->capacity, sizeof(Packet) / WORD + writer->used);
    return writer->packet->words + writer->used - words;
}

static void write_literal(Writer *writer, const Literal *literal)
{
    size_t words = 1 + literal_words(literal->length);
    uint64_t *copy = append(writer, words);
    copy[words - 1] = 0;
    copy[0] = literal->length;
    memcpy(copy + 1, literal->bytes, literal->length);
}

/* Copies a node when it is first met, with its arguments as they are. */
static inline uint64_t word_of(Writer *writer, Term term)
{
    term = term_follow(term);
    if (!term_is_node(term))
        return term;
    Node *node = term_node(term);
    if (!(node->flags & NODE_FORWARDED)) {
        uint64_t *copy = append(writer, 1U + node->size);
        memcpy(copy, node, WORD);
        for (unsigned i = 0; i < node->size; i++)
            copy[1 + i] = node->arguments[i];
        if (symbol_is_literal(node->symbol))
            write_literal(writer, term_literal(term));
        writer->originals = with_room(writer->originals, &writer->room, writer->count + 1);
        writer->originals[writer->count++] = node;
        node->symbol = (SymbolId)writer->count;
        node->flags |= NODE_FORWARDED;
    }
    return (uint64_t)node->symbol << TAG_BITS;
}

/* Reads the header of the copy at `*place`, and moves past that copy. */
static inline Node pass_copy(const Writer *writer, size_t *place)
{
    const uint64_t *copy = writer->packet->words + *place;
    Node header;
    memcpy(&header, copy, WORD);
    *place += symbol_is_literal(header.symbol) ? 2 + literal_words(copy[1]) : 1U + header.size;
    return header;
}

/* Copies all that the copies so far reach, unless that breaks a bound. */
static bool write_the_rest(Writer *writer, uint8_t forbidden_flags, size_t most_words)
{
    while (writer->scanned < writer->used) {
        size_t first = writer->scanned + 1;
        Node header = pass_copy(writer, &writer->scanned);
        if (header.flags & forbidden_flags || writer->used > most_words)
            return false;
        for (size_t i = first; i < first + header.size; i++) {
            uint64_t word = word_of(writer, writer->packet->words[i]);
            writer->packet->words[i] = word;
        }
    }
    return true;
}

static bool write_term(Writer *writer, Term term, WireBounds bounds)
{
    size_t most_words = bounds.words < PACKET_WORDS_MOST ? bounds.words : PACKET_WORDS_MOST;
    for (size_t i = 0; i < bounds.shared_count; i++)
        word_of(writer, bounds.shared[i]);
    if (!write_the_rest(writer, NODE_UNREDUCED, most_words))
        return false;
    uint64_t word = word_of(writer, term);
    writer->packet->words[0] = word;
    return write_the_rest(writer, 0, most_words);
}

Packet *wire_encode_within(Message message, Term term, WireBounds bounds)
{
    Writer writer = {.scanned = 1};
    append(&writer, 1);
    bool fits = write_term(&writer, term, bounds);
    for (size_t i = 0, place = 1; i < writer.count; i++)
        *writer.originals[i] = pass_copy(&writer, &place);
    free(writer.originals);
    if (!fits) {
        free(writer.packet);
        return NULL;
    }
    *writer.packet = (Packet){.message = message, .length = writer.used * WORD};
    return writer.packet;
}

Packet *wire_encode(Message message, Term term)
{
    Packet *packet = wire_encode_within(message, term, (WireBounds){.words = SIZE_MAX});
    if (!packet)
        fault_raise(FAULT_MEMORY);
    return packet;
}

typedef struct {
    Heap *heap;
    const uint64_t *next, *end;
    Term term;
    RootRange nodes; /* by number; a literal has no other holder yet */
    Term *top;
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
static Term read_node(Reader *reader)
{
    Node header;
    memcpy(&header, reader->next++, WORD);
    if (!is_sendable(header))
        return TERM_NONE;
    if (symbol_is_literal(header.symbol))
        return read_literal(reader, &header);
    if (header.size > reader->end - reader->next)
        return TERM_NONE;

    Node *node = heap_node(reader->heap, header.symbol, header.sort, header.size);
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
    const Term *nodes = reader->nodes.base;
    return index < (size_t)(reader->top - nodes) ? nodes[index] : TERM_NONE;
}

static void read_term(void *argument)
{
    Reader *reader = argument;
    uint64_t first = *reader->next++;
    for (Term node; reader->next < reader->end; *reader->top++ = node)
        if (!(node = read_node(reader)))
            return;
    for (const Term *term = reader->nodes.base; term < reader->top; term++) {
        Node *node = term_node(*term);
        for (unsigned i = 0; i < node->size; i++)
            if (!(node->arguments[i] = term_of(reader, node->arguments[i])))
                return;
    }
    reader->term = term_of(reader, first);
}

Term wire_decode_words(Heap *heap, const uint64_t *words, size_t count)
{
    if (!count)
        return TERM_NONE;
    Reader reader = {heap, words, words + count, .top = resize(NULL, count, WORD)};
    reader.nodes = (RootRange){.base = reader.top, .top = (void **)&reader.top};
    collector_add_roots(&reader.nodes);
    Fault fault = fault_catch(read_term, &reader);
    collector_remove_roots(&reader.nodes);
    free(reader.nodes.base);
    if (fault)
        fault_raise(fault);
    return reader.term;
}
