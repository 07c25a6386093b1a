#include "cli/usage.h"

#include "cli/terminal.h"
#include "tram/dialogue.h"
#include "worker/launcher.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { KNOWN_MOST = 128, NAME_SIZE = 32, ALONE_CODE = 256, FIRST_CODE, HELP_COLUMN = 26 };

const char *option_flag(void *field, const char *argument)
{
    (void)argument;
    *(bool *)field = true;
    return NULL;
}

const char *option_text(void *field, const char *argument)
{
    *(const char **)field = argument;
    return NULL;
}

const char *option_count(void *field, const char *argument)
{
    char *end;
    errno = 0;
    uint64_t count = strtoumax(argument, &end, 10);
    if (!isdigit((unsigned char)*argument) || *end || errno || count == 0)
        return "a positive whole number";
    *(uint64_t *)field = count;
    return NULL;
}

const char *option_language(void *field, const char *argument)
{
    if (tram_reads_language(argument))
        return option_text(field, argument);
    static char choices[128];
    choices[0] = '\0';
    for (size_t i = 0; dialogue_language_at(i); i++) {
        const char *separator = dialogue_language_at(i + 1) ? ", " : " or ";
        size_t length = strlen(choices);
        snprintf(choices + length, sizeof choices - length, "%s%s", i ? separator : "", dialogue_language_at(i));
    }
    return choices;
}

bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

static const char *dashes(const Option *option)
{
    return option->name[1] ? "--" : "-";
}

static int argument_rule(const Option *option)
{
    if (!option->argument)
        return no_argument;
    return option->argument[0] == '[' ? optional_argument : required_argument;
}

static void show_option(const Option *option)
{
    int width = printf("  %s%s", dashes(option), option->name);
    if (argument_rule(option) == optional_argument)
        width += printf("[=%s", option->argument + 1);
    else if (option->argument)
        width += printf(" %s", option->argument);
    printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
}

static void show_help(const Usage *usage)
{
    printf("%s\n", usage->opening);
    for (const Option *option = usage->options; option->name; option++)
        show_option(option);
    show_option(&(Option){.name = "alone", .help = "ignore the variables of an MPI launcher, and run on one rank"});
    show_option(&(Option){.name = "help", .help = "show this help; also -h"});
    printf("\n%s", usage->closing);
    terminal_flush();
}

static UsageOutcome suggest_help(const Usage *usage)
{
    if (!launcher_made_spare_copy())
        fprintf(stderr, "Try '%s --help'.\n", usage->command);
    return USAGE_INVALID;
}

UsageOutcome usage_refuse(const Usage *usage, const char *format, ...)
{
    if (!launcher_made_spare_copy()) {
        va_list values;
        va_start(values, format);
        fprintf(stderr, "%s: error: ", usage->command);
        vfprintf(stderr, format, values);
        fputc('\n', stderr);
        va_end(values);
    }
    return suggest_help(usage);
}

/* What getopt is given. */
typedef struct {
    struct option all[KNOWN_MOST + 1];
    char names[KNOWN_MOST][NAME_SIZE];
    int count;
} Known;

/* Under the first `length` letters of its name. */
static void add_known(Known *known, struct option option, size_t length)
{
    assert(known->count < KNOWN_MOST && length < NAME_SIZE);
    option.name = memcpy(known->names[known->count], option.name, length);
    known->all[known->count++] = option;
}

static bool is_released(const Usage *usage, const char *name)
{
    size_t length = strlen(name);
    for (const char *word = usage->released; word && (word = strstr(word, name)); word++)
        if ((word == usage->released || word[-1] == ' ') && (word[length] == ' ' || !word[length]))
            return true;
    return false;
}

/* Whether the first `length` letters of `name` begin no other released option, but do begin a newer one. */
static bool is_contested(const Usage *usage, const Known *known, int options, const char *name, size_t length)
{
    bool contested = false;
    for (const struct option *other = known->all; other < known->all + options; other++) {
        if (other->name == name || strncmp(other->name, name, length) != 0)
            continue;
        if (is_released(usage, other->name))
            return false;
        assert(other->name[length] && "a new option must not be named by an abbreviation of a released one");
        contested = true;
    }
    return contested;
}

/* getopt prefers a whole name to an abbreviation. So "po", which --pool would take from --policy, is made a name. */
static void list_known(const Usage *usage, Known *known)
{
    add_known(known, (struct option){"help", no_argument, NULL, 'h'}, strlen("help"));
    add_known(known, (struct option){"alone", no_argument, NULL, ALONE_CODE}, strlen("alone"));
    for (int i = 0; usage->options[i].name; i++) {
        const Option *option = &usage->options[i];
        add_known(known, (struct option){option->name, argument_rule(option), NULL, FIRST_CODE + i},
                  strlen(option->name));
    }
    int options = known->count;
    for (const struct option *option = known->all; option < known->all + options; option++) {
        if (!is_released(usage, option->name))
            continue;
        for (size_t length = 1; option->name[length]; length++)
            if (is_contested(usage, known, options, option->name, length))
                add_known(known, *option, length);
    }
}

/* --alone decides who shows the help or an error, so it is looked for first, in a pass that changes nothing else. */
static void notice_alone(int count, char **arguments, const struct option *known)
{
    opterr = 0;
    optind = 0;
    for (int code; (code = getopt_long_only(count, arguments, "-h", known, NULL)) != -1;)
        if (code == ALONE_CODE)
            setenv(ALONE_VARIABLE, "1", true);
}

UsageOutcome usage_read(const Usage *usage, void *settings, int count, char **arguments, int *first_operand)
{
    Known known = {0};
    list_known(usage, &known);
    arguments[0] = (char *)usage->command; /* getopt starts its messages with it */
    notice_alone(count, arguments, known.all);
    opterr = !launcher_made_spare_copy();
    optind = 0;
    /* CafeOBJ writes its long options with one dash. */
    for (int code; (code = getopt_long_only(count, arguments, "h", known.all, NULL)) != -1;) {
        if (code == 'h') {
            if (!launcher_made_spare_copy())
                show_help(usage);
            return USAGE_HELP;
        }
        if (code == ALONE_CODE)
            continue;
        if (code < FIRST_CODE)
            return suggest_help(usage);

        const Option *option = &usage->options[code - FIRST_CODE];
        const char *expected = option->read ? option->read((char *)settings + option->field, optarg) : NULL;
        if (expected)
            return usage_refuse(usage, "%s%s takes %s, not '%s'", dashes(option), option->name, expected, optarg);
    }
    *first_operand = optind;
    return USAGE_RUN;
}

int usage_status(UsageOutcome outcome)
{
    return outcome == USAGE_INVALID ? EXIT_USAGE : EXIT_SUCCESS;
}
