#include "tram/search/spread/transfer.h"

#include "tram/term/literal.h"

typedef uint16_t Token;

enum {
    TOKEN_END,
    TOKEN_SPELT,      /* a symbol, a sort and a count follow, as in a packed state */
    TOKEN_DEFINITION, /* a slot follows, and then the part that goes in it */
    TOKEN_WORD,       /* a term that is no node follows */
    TOKEN_LITERAL,    /* a header follows, and then a length and the bytes */
    TOKEN_NODE,       /* a header follows, and then the arguments */
    TOKEN_FIRST_SLOT
};

enum { SPELT_NUMBERS = 3 };

typedef struct {
    Dictionary *dictionary;
    Parts *parts;
    Store *store;
    Bytes *output;
} Transfer;

static PartNumber *slot_at(Dictionary *dictionary, size_t slot)
{
    while (dictionary->parts.count <= slot)
        PUSH_PLAIN(dictionary->parts, PART_NONE);
    return &dictionary->parts.items[slot];
}

/* Writing. */

static void write_token(Bytes *output, size_t token)
{
    bytes_add(output, &(Token){(Token)token}, sizeof(Token));
}

static void write_part(const Transfer *transfer, PartNumber number);

static void write_contents(const Transfer *transfer, Term term)
{
    Bytes *output = transfer->output;
    if (!term_is_node(term)) {
        write_token(output, TOKEN_WORD);
        bytes_add(output, &term, sizeof term);
        return;
    }
    const Node *node = term_node(term);
    write_token(output, symbol_is_literal(node->symbol) ? TOKEN_LITERAL : TOKEN_NODE);
    bytes_add(output, node, sizeof *node);
    if (symbol_is_literal(node->symbol)) {
        const Literal *literal = term_literal(term);
        bytes_add(output, &literal->length, sizeof literal->length);
        bytes_add(output, literal->bytes, literal->length);
    }
    store_check_stack(transfer->store);
    for (unsigned i = 0; i < node->size; i++) {
        if (term_is_node(node->arguments[i]))
            write_part(transfer, parts_number(transfer->parts, transfer->store, node->arguments[i]));
        else
            write_contents(transfer, node->arguments[i]);
    }
}

/* A part below may take the same slot, so both ends fill a slot only after the contents. */
static void write_part(const Transfer *transfer, PartNumber number)
{
    size_t slot = number & (transfer->dictionary->slot_count - 1);
    if (*slot_at(transfer->dictionary, slot) == number) {
        write_token(transfer->output, TOKEN_FIRST_SLOT + slot);
        return;
    }
    write_token(transfer->output, TOKEN_DEFINITION);
    write_token(transfer->output, slot);
    write_contents(transfer, parts_term(transfer->parts, number));
    *slot_at(transfer->dictionary, slot) = number;
}

/* Nearly all of a state is such a run, so this is write_part without its tests for room. */
static const uint8_t *write_known_parts(const Dictionary *dictionary, const uint8_t *next, const uint8_t *end,
                                        Bytes *output)
{
    RESERVE_PLAIN(*output, (size_t)(end - next) * sizeof(Token));
    uint8_t *written = output->items + output->count;
    const PartNumber *parts = dictionary->parts.items;
    size_t mask = dictionary->slot_count - 1, slots_used = dictionary->parts.count;
    for (const uint8_t *after = next; next < end; next = after) {
        PartNumber number = number_read(&after);
        size_t slot = number & mask;
        if (number == PART_NONE || slot >= slots_used || parts[slot] != number)
            break;
        memcpy(written, &(Token){(Token)(TOKEN_FIRST_SLOT + slot)}, sizeof(Token));
        written += sizeof(Token);
    }
    output->count = (size_t)(written - output->items);
    return next;
}

void transfer_write(Dictionary *dictionary, Packer *packer, Store *store, Packed state, Bytes *output)
{
    const uint8_t *next = state.bytes, *end = state.bytes + state.length;
    while (next < end) {
        PartNumber number = number_read(&next);
        if (number != PART_NONE) {
            write_part(&(Transfer){dictionary, &packer->parts, store, output}, number);
            next = write_known_parts(dictionary, next, end, output);
            continue;
        }
        write_token(output, TOKEN_SPELT);
        for (int i = 0; i < SPELT_NUMBERS; i++)
            bytes_add(output, &(uint32_t){number_read(&next)}, sizeof(uint32_t));
    }
    write_token(output, TOKEN_END);
}

/* Reading. */

static Token read_token(const uint8_t **cursor)
{
    Token token;
    bytes_read(cursor, &token, sizeof token);
    return token;
}

static PartNumber read_definition(const Transfer *transfer, const uint8_t **cursor);

static Term read_term(const Transfer *transfer, const uint8_t **cursor)
{
    Token token = read_token(cursor);
    if (token >= TOKEN_FIRST_SLOT)
        return parts_term(transfer->parts, transfer->dictionary->parts.items[token - TOKEN_FIRST_SLOT]);
    if (token == TOKEN_DEFINITION)
        return parts_term(transfer->parts, read_definition(transfer, cursor));
    if (token == TOKEN_WORD) {
        Term word;
        bytes_read(cursor, &word, sizeof word);
        return word;
    }
    Node header;
    bytes_read(cursor, &header, sizeof header);
    if (token == TOKEN_LITERAL) {
        size_t length;
        bytes_read(cursor, &length, sizeof length);
        *cursor += length;
        return literal_new(header.symbol, header.sort, *cursor - length, length);
    }
    store_check_stack(transfer->store);
    Heap *heap = &transfer->store->heap;
    Term *arguments = heap->top;
    for (unsigned i = 0; i < header.size; i++)
        heap_root(heap, read_term(transfer, cursor));
    Node *node = heap_marked_node(heap, header.symbol, header.sort, header.flags, header.size);
    memcpy(node->arguments, arguments, header.size * sizeof(Term));
    heap->top = arguments;
    return (Term)node;
}

static PartNumber read_definition(const Transfer *transfer, const uint8_t **cursor)
{
    size_t slot = read_token(cursor);
    PartNumber number = parts_number(transfer->parts, transfer->store, read_term(transfer, cursor));
    *slot_at(transfer->dictionary, slot) = number;
    return number;
}

Packed transfer_read(Dictionary *dictionary, Packer *packer, Store *store, const uint8_t **cursor)
{
    uint8_t *start = packer_bytes(packer), *end = start;
    const uint8_t *next = *cursor;
    for (Token token; (token = read_token(&next)) != TOKEN_END;) {
        if (token >= TOKEN_FIRST_SLOT) {
            end = number_write(end, dictionary->parts.items[token - TOKEN_FIRST_SLOT]);
        } else if (token == TOKEN_DEFINITION) {
            *cursor = next;
            end = number_write(end, read_definition(&(Transfer){dictionary, &packer->parts, .store = store}, cursor));
            next = *cursor;
        } else {
            uint32_t numbers[SPELT_NUMBERS];
            bytes_read(&next, numbers, sizeof numbers);
            end = number_write(end, PART_NONE);
            for (int i = 0; i < SPELT_NUMBERS; i++)
                end = number_write(end, numbers[i]);
        }
    }
    *cursor = next;
    return (Packed){start, .length = (size_t)(end - start)};
}
