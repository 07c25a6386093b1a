#include "tram/support/spelling.h"

#include <ctype.h>

/* A change of case costs 1. */
enum { LENGTH_MOST = 48, EDIT_COST = 4 };

static unsigned least(unsigned one, unsigned other)
{
    return one < other ? one : other;
}

static unsigned change_cost(char from, char to)
{
    return from == to ? 0 : tolower((unsigned char)from) == tolower((unsigned char)to) ? 1 : EDIT_COST;
}

/* An edit adds, drops or changes a letter, or swaps two. */
static unsigned distance_between(const char *left, size_t rows, const char *right, size_t columns)
{
    unsigned costs[LENGTH_MOST + 1][LENGTH_MOST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            unsigned cost = (unsigned)(i + j) * EDIT_COST;
            if (i && j)
                cost = least(least(costs[i - 1][j], costs[i][j - 1]) + EDIT_COST,
                             costs[i - 1][j - 1] + change_cost(left[i - 1], right[j - 1]));
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                cost = least(cost, costs[i - 2][j - 2] + EDIT_COST);
            costs[i][j] = cost;
        }
    }
    return costs[rows][columns];
}

void speller_offer(Speller *speller, const char *name)
{
    size_t length = strlen(speller->word), other = strlen(name), longer = length > other ? length : other;
    if (longer > LENGTH_MOST)
        return;
    /* One edit in three letters, so that a name of one or two is near only to itself in another case. */
    unsigned distance = distance_between(speller->word, length, name, other);
    if (!distance || distance > longer / 3 * EDIT_COST + least((unsigned)longer, EDIT_COST - 1) ||
        (speller->count && distance > speller->distance))
        return;
    if (distance < speller->distance)
        speller->count = 0;
    speller->distance = distance;
    for (size_t i = 0; i < speller->count; i++)
        if (spells(speller->nearest[i], name))
            return;
    if (speller->count < SUGGESTIONS_MOST)
        speller->nearest[speller->count++] = name;
}

void speller_offer_list(Speller *speller, const char *list)
{
    for (; *list; list += strspn(list, " ")) {
        size_t length = strcspn(list, " ");
        speller_offer(speller, format_string("%.*s", (int)length, list));
        list += length;
    }
}

const char *speller_advice(const Speller *speller)
{
    Text text = {0};
    for (size_t i = 0; i < speller->count; i++)
        text_format(&text, "%s'%s'%s", i ? " or " : ": did you mean ", speller->nearest[i],
                    i + 1 == speller->count ? "?" : "");
    return text_string(&text);
}
