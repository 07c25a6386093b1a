#include "cli/backend/datum.h"

#include "cli/json_text.h"
#include "cli/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unistr.h>

static int skip_space(FILE *input)
{
    int byte;
    while (isspace(byte = getc(input))) {
    }
    return byte;
}

static void copy_folded(int first, FILE *input, FILE *output)
{
    uint8_t bytes[4] = {(uint8_t)first};
    size_t count = 1;
    ucs4_t character;
    for (int byte; u8_mbtoucr(&character, bytes, count) == -2 && (byte = getc(input)) != EOF;)
        bytes[count++] = (uint8_t)byte;
    fwrite(bytes, 1, (size_t)u8_uctomb(bytes, uc_toupper(character), sizeof bytes), output);
}

/* Each of these returns false if the input ends first. */

static bool copy_string(FILE *input, FILE *output)
{
    fputc('"', output);
    for (int byte; (byte = getc(input)) != EOF;) {
        fputc(byte, output);
        if (byte == '"')
            return true;
        if (byte == '\\' && (byte = getc(input)) != EOF)
            fputc(byte, output);
    }
    return false;
}

static bool copy_token(FILE *input, FILE *output)
{
    bool barred = false;
    for (int byte; (byte = getc(input)) != EOF;) {
        if (!barred && (isspace(byte) || byte == '(' || byte == ')' || byte == '"'))
            return ungetc(byte, input) != EOF;
        if (byte == '|')
            barred = !barred;
        else if (byte == '\\')
            fputc(getc(input), output);
        else if (barred)
            fputc(byte, output);
        else
            copy_folded(byte, input, output);
    }
    return false;
}

static bool copy_character(FILE *input, FILE *output)
{
    fputc(getc(input), output);
    for (int byte; (byte = getc(input)) != EOF; fputc(byte, output))
        if (isspace(byte) || byte == ')')
            return ungetc(byte, input) != EOF;
    return false;
}

static json_t *read_atom(int first, FILE *input)
{
    Buffer buffer;
    FILE *copy = buffer_open(&buffer);
    int second = first == '#' ? getc(input) : EOF;
    const char *kind = first == '"' ? "string" : second == '\\' ? "character" : NULL;
    if (!kind && first == '#')
        fputc(first, copy);
    if (!kind)
        ungetc(first == '#' ? second : first, input);
    bool whole = (first == '"' ? copy_string : kind ? copy_character : copy_token)(input, copy);
    char *text = buffer_close(&buffer, true);

    json_t *atom = NULL;
    if (whole && kind)
        atom = json_pack("{so}", kind, json_text(text));
    else if (whole)
        atom = strcmp(text, "NIL") == 0 ? json_array() : json_text(text);
    free(text);
    return atom;
}

/* After its opening parenthesis. */
static json_t *skip_list(FILE *input)
{
    for (size_t depth = 1; depth;) {
        int byte = skip_space(input);
        if (byte == EOF)
            return NULL;
        if (byte == '(' || byte == ')')
            depth += byte == '(' ? 1 : -1;
        else
            json_decref(read_atom(byte, input));
    }
    return json_null();
}

static json_t *read_from(int first, FILE *input, unsigned depth)
{
    if (first != '(')
        return first == EOF ? NULL : read_atom(first, input);
    if (depth > DEPTH_LIMIT)
        return skip_list(input);
    json_t *list = need(json_array());
    for (int byte; (byte = skip_space(input)) != ')';) {
        if (json_array_append_new(list, read_from(byte, input, depth + 1)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *datum_read(FILE *input)
{
    int byte;
    while ((byte = skip_space(input)) == ')') {
    }
    return read_from(byte, input, 0);
}

const char *datum_symbol(const json_t *list, size_t index)
{
    const char *name = json_string_value(json_array_get(list, index));
    return name ? name : "";
}

bool datum_starts(const json_t *datum, const char *symbol)
{
    return strcmp(datum_symbol(datum, 0), symbol) == 0;
}

void datum_write_quoted(FILE *output, char quote, const char *text)
{
    fputc(quote, output);
    for (; *text; text++) {
        if (*text == quote || *text == '\\')
            fputc('\\', output);
        fputc(*text, output);
    }
    fputc(quote, output);
}
