/* A long string is a slice of a buffer, so that a loop which takes one apart, or builds one up, does not copy it each
 * time.
 *
 * A large part of a string is another slice of the same buffer. A join that must copy leaves room at both ends, and a
 * later join writes there if its longer operand reaches that end of what is in use:
 *
 *     buffer      . . . a b c d e . .      S is "abcd", and T = S ++ "e" wrote one byte.
 *     S                 -------            T ++ "f" can do the same, and so can "z" ++ S.
 *     T                 ---------          S ++ "x" must copy, since T has the byte after S.
 *
 * The characters of a buffer are numbered in order, from a number that leaves room for those that may be put in front.
 * To find one in a text that is not all ASCII, the buffer keeps the offset of every 64th that a search has passed.
 *
 * Invariant: a byte that is in use never changes. */
#include "tram/term/string.h"

#include <assert.h>
#include <unistr.h>

enum {
    MARK_SPACING = 64,
    ROOM_DIVISOR = 4,   /* a join leaves this part of its length free at each end */
    SHARING_DIVISOR = 4 /* a slice of less than this part of a buffer is copied, lest it keep the rest alive */
};

typedef struct {
    char *bytes; /* followed by a zero */
    size_t capacity;
    char *start, *end;  /* of what is in use */
    const char **marks; /* where the character numbered i * MARK_SPACING is, or NULL; made when first needed */
} Buffer;

typedef struct {
    Literal literal;
    Buffer *buffer;
    size_t first; /* the buffer's number for its first character */
    size_t characters;
} Slice;

/* NULL unless it is a long string. */
static const Slice *as_slice(Term term)
{
    return term_symbol(term) == SYMBOL_STRING && term_literal(term)->length > SHORT_STRING_LIMIT ? (Slice *)term : NULL;
}

static const char *end_of(const Literal *literal)
{
    return literal->bytes + literal->length;
}

static const char *skip_characters(const char *next, const char *end, size_t count)
{
    for (ucs4_t code; count; count--)
        next += u8_mbtouc(&code, (const uint8_t *)next, (size_t)(end - next));
    return next;
}

static size_t count_characters(const char *next, size_t length)
{
    char all = 0;
    for (size_t i = 0; i < length; i++)
        all = (char)(all | next[i]);
    if (!(all & 0x80))
        return length;
    size_t count = 0;
    for (const char *end = next + length; next < end; count++)
        next = skip_characters(next, end, 1);
    return count;
}

/* A slice of a new buffer, which has `room` free at each end. The caller fills in the bytes from the buffer's start. */
static Slice *blank_slice(size_t length, size_t characters, size_t room)
{
    assert(length > SHORT_STRING_LIMIT);
    size_t capacity = length + 2 * room;
    char *bytes = allocate_bytes(capacity + 1);
    bytes[capacity] = '\0';
    Buffer *buffer =
        NEW(Buffer, .bytes = bytes, .capacity = capacity, .start = bytes + room, .end = bytes + room + length);
    return NEW(Slice,
               .literal = {.symbol = SYMBOL_STRING, .sort = SORT_STRING, .length = length, .bytes = buffer->start},
               .buffer = buffer, .first = room, .characters = characters);
}

static Slice *copied_slice(const char *bytes, size_t length, size_t characters)
{
    Slice *slice = blank_slice(length, characters, 0);
    memcpy(slice->buffer->start, bytes, length);
    return slice;
}

Term string_new_long(SortId sort, const char *bytes, size_t length)
{
    Slice *slice = copied_slice(bytes, length, count_characters(bytes, length));
    slice->literal.sort = sort;
    return (Term)slice;
}

Term string_terminated(Term literal)
{
    const Slice *slice = as_slice(literal);
    if (!slice || end_of(&slice->literal) == slice->buffer->bytes + slice->buffer->capacity)
        return literal;
    return (Term)copied_slice(slice->literal.bytes, slice->literal.length, slice->characters);
}

size_t string_characters(Term string)
{
    const Slice *slice = as_slice(string);
    return slice ? slice->characters : count_characters(term_literal(string)->bytes, term_literal(string)->length);
}

/* Goes back to the nearest mark that is known, or to the slice's start, and then forward, setting marks on the way. */
static const char *find_character(const Slice *slice, size_t index)
{
    Buffer *buffer = slice->buffer;
    if (!buffer->marks) {
        size_t size = (buffer->capacity / MARK_SPACING + 1) * sizeof *buffer->marks;
        buffer->marks = memset(allocate_bytes(size), 0, size);
    }
    size_t wanted = slice->first + index, mark = wanted / MARK_SPACING, number = slice->first;
    const char *place = slice->literal.bytes, *end = end_of(&slice->literal);
    while (mark * MARK_SPACING > slice->first && !buffer->marks[mark])
        mark--;
    if (mark * MARK_SPACING > slice->first) {
        number = mark * MARK_SPACING;
        place = buffer->marks[mark];
    }
    for (mark++; mark * MARK_SPACING <= wanted; mark++) {
        place = buffer->marks[mark] = skip_characters(place, end, mark * MARK_SPACING - number);
        number = mark * MARK_SPACING;
    }
    return skip_characters(place, end, wanted - number);
}

size_t string_offset(Term string, size_t index)
{
    const Literal *literal = term_literal(string);
    const Slice *slice = as_slice(string);
    if (!slice)
        return (size_t)(skip_characters(literal->bytes, end_of(literal), index) - literal->bytes);
    assert(index <= slice->characters);
    if (slice->characters == literal->length)
        return index;
    return index == slice->characters ? literal->length : (size_t)(find_character(slice, index) - literal->bytes);
}

uint32_t string_next(Term string, size_t *offset)
{
    const Literal *literal = term_literal(string);
    ucs4_t code;
    *offset += (size_t)u8_mbtouc(&code, (const uint8_t *)literal->bytes + *offset, literal->length - *offset);
    return code;
}

Term string_slice(Term string, size_t from, size_t to)
{
    assert(from <= to);
    size_t offset = string_offset(string, from), length = string_offset(string, to) - offset;
    const char *bytes = term_literal(string)->bytes + offset;
    const Slice *whole = as_slice(string);
    if (!whole || length <= SHORT_STRING_LIMIT)
        return literal_of_string(bytes, length);
    if (length < whole->buffer->capacity / SHARING_DIVISOR)
        return (Term)copied_slice(bytes, length, to - from);
    Slice *part = duplicate(whole, sizeof *whole);
    part->literal.bytes = bytes;
    part->literal.length = length;
    part->first += from;
    part->characters = to - from;
    return (Term)part;
}

/* A copy of the slice that counts `more` as a part of itself. */
static Slice *widened(const Slice *slice, Term more)
{
    Slice *wider = duplicate(slice, sizeof *slice);
    wider->literal.length += term_literal(more)->length;
    wider->characters += string_characters(more);
    return wider;
}

/* These two give NULL unless there is room just beside the long string. */

static Slice *append_in_place(Term string, Term more)
{
    const Slice *slice = as_slice(string);
    size_t length = term_literal(more)->length;
    Buffer *buffer = slice ? slice->buffer : NULL;
    if (!buffer || end_of(&slice->literal) != buffer->end ||
        length > (size_t)(buffer->bytes + buffer->capacity - buffer->end))
        return NULL;
    Slice *wider = widened(slice, more);
    memcpy(buffer->end, term_literal(more)->bytes, length);
    buffer->end += length;
    return wider;
}

static Slice *prepend_in_place(Term more, Term string)
{
    const Slice *slice = as_slice(string);
    size_t length = term_literal(more)->length;
    Buffer *buffer = slice ? slice->buffer : NULL;
    if (!buffer || slice->literal.bytes != buffer->start || length > (size_t)(buffer->start - buffer->bytes))
        return NULL;
    Slice *wider = widened(slice, more);
    buffer->start -= length;
    wider->literal.bytes = memcpy(buffer->start, term_literal(more)->bytes, length);
    wider->first -= wider->characters - slice->characters;
    return wider;
}

Term string_join(Term left, Term right)
{
    const Literal *one = term_literal(left), *other = term_literal(right);
    size_t length = one->length + other->length;
    if (length <= SHORT_STRING_LIMIT) {
        char bytes[SHORT_STRING_LIMIT];
        memcpy(mempcpy(bytes, one->bytes, one->length), other->bytes, other->length);
        return literal_of_string(bytes, length);
    }
    /* In text that is not UTF-8, a continuation byte at the start of `right` may complete a character of `left`. */
    bool recounts = other->length && (other->bytes[0] & 0xc0) == 0x80;
    Slice *joined = NULL;
    if (!recounts)
        joined = one->length >= other->length ? append_in_place(left, right) : prepend_in_place(left, right);
    if (joined)
        return (Term)joined;

    joined = blank_slice(length, string_characters(left) + string_characters(right), length / ROOM_DIVISOR);
    memcpy(mempcpy(joined->buffer->start, one->bytes, one->length), other->bytes, other->length);
    if (recounts)
        joined->characters = count_characters(joined->literal.bytes, length);
    return (Term)joined;
}
