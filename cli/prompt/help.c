#include "cli/prompt/help.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *command, *alias, *operands, *summary, *details;
} topics[] = {
    {"module", "mod", "NAME { ... }", "define a module",
     "  mod! PEANO {\n"
     "    [Nat]\n"
     "    op 0 : -> Nat {constr}\n"
     "    op s_ : Nat -> Nat {constr}\n"
     "    op _+_ : Nat Nat -> Nat\n"
     "    vars M N : Nat\n"
     "    eq 0 + N = N .\n"
     "    eq s M + N = s (M + N) .\n"
     "  }\n"
     "pr(NAT) imports a module, 'ceq L = R if C .' has a condition, and 'trans L => R .' is a transition.\n"
     "OBJ3 writes 'obj NAME is ... endo', and ends each declaration with a period.\n"},
    {"view", NULL, "NAME from T to M { ... }", "say how a module meets a theory",
     "  view NUMBER from TRIV to NAT { sort Elt -> Nat }\n"},
    {"select", NULL, "MODULE .", "make a module the current one", "The prompt shows the current module.\n"},
    {"open", NULL, "MODULE .", "start a passage, for declarations that last until 'close'",
     "  open NAT .\n"
     "    op n : -> Nat .\n"
     "    eq n = 7 .\n"
     "    red n * n .\n"
     "  close\n"},
    {"close", NULL, "", "end the passage, and forget what it declared", ""},
    {"reduce", "red", "[in MODULE :] TERM .", "rewrite a term by the equations",
     "  red in NAT : 6 * 7 .\n"
     "With transitions, 'red T =(*,*)=>* PATTERN .' searches the states that T can reach.\n"},
    {"execute", "exec", "[in MODULE :] TERM .", "rewrite by the transitions too", ""},
    {"why", NULL, "[in MODULE :] TERM .", "reduce, and say why the result goes no further",
     "For each part that is stuck, it lists the equations that came closest, and where each failed.\n"
     "Of a Boolean, it also says what it means, what to split on, and what makes it false.\n"},
    {":goal", NULL, "{ eq L = R . }", "begin a proof by tactics",
     "  :ind on (N:Nat)      choose the variables for induction\n"
     "  :apply (si tc rd)    induction, constants for variables, and reduction\n"
     "  :ctf { eq A = B . }  split into two cases\n"
     "  :show proof          the tree of goals; ':show goal' is the next one\n"},
    {"start", NULL, "TERM .", "set a term to rewrite by hand",
     "  apply .LABEL at (2 1) .   one equation, on the first argument of the second\n"
     "  apply red at term .\n"},
    {"parse", NULL, "[in MODULE :] TERM .", "show how a term is grouped, and its sort", ""},
    {"show", "sh", "WHAT", "show a module, sort or operator",
     "  show MODULE        its declarations, with each operator's strategy; alone, the current module\n"
     "  show modules       the names of those that you have defined\n"
     "  show sorts         or 'ops' or 'eqs': those of the current module\n"
     "  show sort NAME     its subsorts and supersorts, and the operators that give it\n"
     "  show op NAME       its declarations, strategy and equations\n"
     "  show path STATE    the way to a state of the latest search\n"},
    {"describe", "desc", "MODULE", "show a module with all that it imports from yours", ""},
    {"set", NULL, "trace [whole] on|off", "show each step of a reduction",
     "A step gives its equation's label and place, and the substitution. 'whole' adds the whole term.\n"},
    {"replace", NULL, "P by Q [if C]", "a rule of a chemical program, with --language hocl",
     "  use NAT\n"
     "  let gap = replace x::int, y::int by sd(x, y) if x > y in <gap, 1 .. 9>\n"
     "A solution, between '<' and '>', reacts until it is inert. 'replace-one' reacts once.\n"},
    {"input", "in", "FILE", "run a file",
     "The suffix may be left out. A module that is read again replaces the old one.\n"},
    {"help", "?", "[COMMAND]", "show this list, or more on one command", ""},
    {"quit", "exit", "", "leave; so does Ctrl-D", ""},
};

enum { TOPIC_COUNT = sizeof topics / sizeof *topics, SUMMARY_COLUMN = 34 };

static void show_summary(size_t topic)
{
    int width = printf("%s %s", topics[topic].command, topics[topic].operands);
    printf("%*s%s\n", SUMMARY_COLUMN - width, "", topics[topic].summary);
}

void help_show(const char *command)
{
    for (size_t i = 0; i < TOPIC_COUNT; i++) {
        if (!command) {
            show_summary(i);
        } else if (strcmp(command, topics[i].command) == 0 ||
                   (topics[i].alias && strcmp(command, topics[i].alias) == 0)) {
            show_summary(i);
            if (topics[i].alias)
                printf("Also '%s'.\n", topics[i].alias);
            fputs(topics[i].details, stdout);
            return;
        }
    }
    if (command)
        printf("There is no help on '%s'. 'help' lists the commands.\n", command);
    else
        puts("\nA command may take several lines, and a period needs a space before it.\n"
             "Tab completes a name, Up and Ctrl-R recall a command, and Ctrl-C stops one.");
}

void help_list_commands(NameTaker *take, void *context)
{
    for (size_t i = 0; i < TOPIC_COUNT; i++)
        take(context, topics[i].command);
}
