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

enum { SPELT_NUMBERS = 3, CODE_LENGTH_SHIFT = 56 };

/* Writing. */

typedef struct {
    SendingDictionary *dictionary;
    Parts *parts;
    Store *store;
    Bytes *output;
} Writer;

static PartNumber *slot_at(SendingDictionary *dictionary, size_t slot)
{
    while (dictionary->parts.count <= slot)
        PUSH_PLAIN(dictionary->parts, PART_NONE);
    return &dictionary->parts.items[slot];
}

static void write_token(Bytes *output, size_t token)
{
    bytes_add(output, &(Token){(Token)token}, sizeof(Token));
}

static void write_part(const Writer *writer, PartNumber number);

static void write_contents(const Writer *writer, Term term)
{
    Bytes *output = writer->output;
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
    store_check_stack(writer->store);
    for (unsigned i = 0; i < node->size; i++) {
        if (term_is_node(node->arguments[i]))
            write_part(writer, parts_number(writer->parts, writer->store, node->arguments[i]));
        else
            write_contents(writer, node->arguments[i]);
    }
}

/* A part below may take the same slot, so both ends fill a slot only after the contents. */
static void write_part(const Writer *writer, PartNumber number)
{
    size_t slot = number & (writer->dictionary->slot_count - 1);
    if (*slot_at(writer->dictionary, slot) == number) {
        write_token(writer->output, TOKEN_FIRST_SLOT + slot);
        return;
    }
    write_token(writer->output, TOKEN_DEFINITION);
    write_token(writer->output, slot);
    write_contents(writer, parts_term(writer->parts, number));
    *slot_at(writer->dictionary, slot) = number;
}

/* Nearly all of a state is such a run, so this is write_part without its tests for room. */
static const uint32_t *write_known_parts(const SendingDictionary *dictionary, const uint32_t *next, const uint32_t *end,
                                         Bytes *output)
{
    RESERVE_PLAIN(*output, (size_t)(end - next) * sizeof(Token));
    uint8_t *written = output->items + output->count;
    const PartNumber *parts = dictionary->parts.items;
    size_t mask = dictionary->slot_count - 1, slots_used = dictionary->parts.count;
    for (; next < end; next++) {
        size_t slot = *next & mask;
        if (*next == PART_NONE || slot >= slots_used || parts[slot] != *next)
            break;
        memcpy(written, &(Token){(Token)(TOKEN_FIRST_SLOT + slot)}, sizeof(Token));
        written += sizeof(Token);
    }
    output->count = (size_t)(written - output->items);
    return next;
}

void transfer_write(SendingDictionary *dictionary, Packer *packer, Store *store, Bytes *output)
{
    const uint32_t *next = packer->numbers, *end = next + packer->number_count;
    while (next < end) {
        PartNumber number = *next++;
        if (number == PART_NONE) {
            write_token(output, TOKEN_SPELT);
            bytes_add(output, next, SPELT_NUMBERS * sizeof *next);
            next += SPELT_NUMBERS;
        } else {
            write_part(&(Writer){dictionary, &packer->parts, store, output}, number);
        }
        next = write_known_parts(dictionary, next, end, output);
    }
    write_token(output, TOKEN_END);
}

void transfer_write_part(SendingDictionary *dictionary, Packer *packer, Store *store, PartNumber number, Bytes *output)
{
    write_part(&(Writer){dictionary, &packer->parts, store, output}, number);
}

/* Reading. */

typedef struct {
    ReceivingDictionary *dictionary;
    Parts *parts;
    Store *store;
} Reader;

static Term term_of_code(const Reader *reader, uint64_t code)
{
    return parts_term(reader->parts, number_read(&(const uint8_t *){(const uint8_t *)&code}));
}

static uint8_t *write_code(uint8_t *bytes, uint64_t code)
{
    memcpy(bytes, &code, sizeof code);
    return bytes + (code >> CODE_LENGTH_SHIFT);
}

static Token read_token(const uint8_t **cursor)
{
    Token token;
    bytes_read(cursor, &token, sizeof token);
    return token;
}

static uint64_t read_definition(const Reader *reader, const uint8_t **cursor);

static Term read_term(const Reader *reader, const uint8_t **cursor)
{
    Token token = read_token(cursor);
    if (token >= TOKEN_FIRST_SLOT)
        return term_of_code(reader, reader->dictionary->codes.items[token - TOKEN_FIRST_SLOT]);
    if (token == TOKEN_DEFINITION)
        return term_of_code(reader, read_definition(reader, cursor));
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
    store_check_stack(reader->store);
    Heap *heap = &reader->store->heap;
    Term *arguments = heap->top;
    for (unsigned i = 0; i < header.size; i++)
        heap_root(heap, read_term(reader, cursor));
    Node *node = heap_marked_node(heap, header.symbol, header.sort, header.flags, header.size);
    memcpy(node->arguments, arguments, header.size * sizeof(Term));
    heap->top = arguments;
    return (Term)node;
}

static uint64_t read_definition(const Reader *reader, const uint8_t **cursor)
{
    size_t slot = read_token(cursor);
    PartNumber number = parts_number(reader->parts, reader->store, read_term(reader, cursor));
    uint64_t code;
    uint64_t length = (uint64_t)(number_write((uint8_t *)&code, number) - (uint8_t *)&code);
    code |= length << CODE_LENGTH_SHIFT;
    Words *codes = &reader->dictionary->codes;
    while (codes->count <= slot)
        PUSH_PLAIN(*codes, 0);
    codes->items[slot] = code;
    return code;
}

Packed transfer_read(ReceivingDictionary *dictionary, Packer *packer, Store *store, const uint8_t **cursor)
{
    uint8_t *start = packer_bytes(packer), *end = start;
    const uint8_t *next = *cursor;
    const uint64_t *codes = dictionary->codes.items;
    for (Token token; (token = read_token(&next)) != TOKEN_END;) {
        if (token >= TOKEN_FIRST_SLOT) {
            end = write_code(end, codes[token - TOKEN_FIRST_SLOT]);
        } else if (token == TOKEN_DEFINITION) {
            *cursor = next;
            end = write_code(end, read_definition(&(Reader){dictionary, &packer->parts, store}, cursor));
            next = *cursor;
            codes = dictionary->codes.items;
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

Term transfer_read_part(ReceivingDictionary *dictionary, Packer *packer, Store *store, const uint8_t **cursor)
{
    return read_term(&(Reader){dictionary, &packer->parts, store}, cursor);
}
