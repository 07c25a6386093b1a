#include "tram/support/text.h"

#include "tram/tram.h"

#include <limits.h>
#include <stdio.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    DRAIN_SIZE = 1 << 16,
    NORMAL_FORM_GROWTH = 3, /* the most, by Unicode's stability policy */
    BYTE_ORDER_MARK = 0xfeff
};

void text_flush(Text *text)
{
    if (text->length)
        text->drain(text->context, text->bytes, text->length);
    text->length = 0;
}

void text_reserve(Text *text, size_t more)
{
    if (text->drain && text->capacity >= DRAIN_SIZE && text->length + more >= text->capacity)
        text_flush(text);
    if (text->length + more < text->capacity)
        return;
    size_t capacity = 2 * (text->length + more) + 32;
    char *bytes = allocate_bytes(capacity);
    if (text->length)
        memcpy(bytes, text->bytes, text->length);
    text->bytes = bytes;
    text->capacity = capacity;
}

const char *text_string(Text *text)
{
    text_reserve(text, 0);
    text->bytes[text->length] = '\0';
    return text->bytes;
}

const char *text_for_host(Text *text)
{
    const char *string = text_string(text);
    if (strlen(string) == text->length)
        return string;
    Text copy = {0};
    for (size_t i = 0; i < text->length; i++) {
        if (string[i])
            text_append(&copy, &string[i], 1);
        else
            text_add(&copy, TRAM_NUL);
    }
    return text_string(&copy);
}

const char *text_abridged(Text *text, size_t limit)
{
    const char *string = text_string(text);
    size_t length = text->length < limit ? text->length : limit;
    while (length && (string[length] & 0xc0) == 0x80)
        length--;
    return format_string("%.*s%s", (int)length, string, length < text->length ? "..." : "");
}

void text_format_list(Text *text, const char *format, va_list arguments)
{
    text_reserve(text, 64);
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(text->bytes + text->length, text->capacity - text->length, format, arguments);
    if (text->length + length >= text->capacity) {
        text_reserve(text, length);
        vsnprintf(text->bytes + text->length, length + 1, format, again);
    }
    va_end(again);
    text->length += length;
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

const char *format_string(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

typedef struct NameBucket {
    Name name;
    uint32_t hash, length;
} NameBucket;

static NameBucket *find(const Names *names, NameBucket wanted)
{
    for (size_t index = wanted.hash;; index++) {
        NameBucket *bucket = &names->buckets[index & (names->capacity - 1)];
        if (!bucket->name || (bucket->hash == wanted.hash && bucket->length == wanted.length &&
                              memcmp(bucket->name, wanted.name, wanted.length) == 0))
            return bucket;
    }
}

static void grow(Names *names)
{
    Names larger = {.count = names->count,
                    .characters = names->characters,
                    .sparing = names->sparing,
                    .capacity = names->capacity ? 2 * names->capacity : 1024};
    larger.buckets = NEW_ARRAY(NameBucket, larger.capacity);
    for (size_t i = 0; i < names->capacity; i++)
        if (names->buckets[i].name)
            *find(&larger, names->buckets[i]) = names->buckets[i];
    *names = larger;
}

static bool is_literal(const char *token)
{
    return *token == '"' || *token == '\'' ||
           (!token[strspn(token, "0123456789-./de")] && strpbrk(token, "0123456789"));
}

static Name intern(Names *names, const char *bytes, size_t length)
{
    if (2 * names->count >= names->capacity)
        grow(names);
    NameBucket wanted = {bytes, (uint32_t)XXH3_64bits(bytes, length), (uint32_t)length};
    NameBucket *bucket = find(names, wanted);
    if (!bucket->name) {
        char *copy = memcpy(allocate_bytes(length + 1), bytes, length);
        copy[length] = '\0';
        if (names->sparing && is_literal(copy))
            return copy;
        wanted.name = copy;
        *bucket = wanted;
        names->count++;
    }
    return bucket->name;
}

/* More than half of the tokens of a term are one character, and these need no hash. */
Name name_of_bytes(Names *names, const char *bytes, size_t length)
{
    if (length != 1)
        return intern(names, bytes, length);
    if (!names->characters)
        names->characters = NEW_ARRAY(Name, UCHAR_MAX + 1);
    Name *name = &names->characters[(unsigned char)*bytes];
    if (*name)
        return *name;
    Name found = intern(names, bytes, length);
    return is_literal(found) ? found : (*name = found);
}

Name name_of(Names *names, const char *string)
{
    return name_of_bytes(names, string, strlen(string));
}

Name name_of_word(Names *names, const char *bytes, size_t length)
{
    size_t ascii = 0;
    while (ascii < length && !(bytes[ascii] & 0x80))
        ascii++;
    if (ascii == length || u8_check((const uint8_t *)bytes, length))
        return name_of_bytes(names, bytes, length);
    size_t size = NORMAL_FORM_GROWTH * length;
    uint8_t *normal = u8_normalize(UNINORM_NFC, (const uint8_t *)bytes, length, allocate_bytes(size), &size);
    return normal ? name_of_bytes(names, (const char *)normal, size) : name_of_bytes(names, bytes, length);
}

size_t wide_space_length(const char *text)
{
    ucs4_t character;
    int length = *text & 0x80 ? u8_strmbtouc(&character, (const uint8_t *)text) : 0;
    return length > 0 && (uc_is_property_white_space(character) || character == BYTE_ORDER_MARK) ? (size_t)length : 0;
}
