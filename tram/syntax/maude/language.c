/* Maude's record: each way in which it differs from the other languages. */

#include "tram/syntax/maude/axiom.h"
#include "tram/syntax/maude/maude.h"
#include "tram/syntax/maude/printer.h"
#include "tram/theory/maude/literal.h"

static const Advice foreign_keywords[] = {
    {"mod! mod* module module! module* open close", "for CafeOBJ, give the file the suffix .cafe"},
    {"obj endo jbo", "for OBJ3, give the file the suffix .obj"},
    {0},
};

static const Advice missing_modules[] = {
    {"META-LEVEL META-TERM META-CONDITION META-STRATEGY META-MODULE META-VIEW META-INTERPRETER LEXICAL", "reflection"},
    {"LOOP-MODE FILE STD-STREAM SOCKET PROCESS TIME DIRECTORY", "external objects"},
    {"FULL-MAUDE", "Full Maude"},
    {"BOOLEAN INTEGER REAL REAL-INTEGER", "SMT"},
    {"SAT-SOLVER", "the satisfiability of formulas"},
    {"MACHINE-INT DIOPHANTINE INT-VECTOR INT-MATRIX MATRIX VECTOR TERM-ORDER", "this part of Maude's library"},
    {0},
};

const Language maude_language = {
    .name = "maude",
    .suffix = ".maude",
    .module_language = &maude_language,
    .read_command = maude_read_command,
    .read_declaration = maude_read_declaration,
    .parse_axiom = maude_parse_axiom,
    .read_literal = maude_literal_read,
    .print_term = maude_print_term,
    .print_axiom = maude_print_axiom,
    .body_closers = MAUDE_CLOSERS,
    .keywords = MAUDE_STATEMENTS " " MAUDE_CLOSERS " fmod mod fth th view is reduce rewrite search match load "
                                 "assoc comm id: ctor memo prec gather strat frozen owise nonexec",
    .foreign_keywords = foreign_keywords,
    .missing_modules = missing_modules,
    .selects_subject = true,
    .looks_beside_first = true,
    .lexis = {.has_strings = true, .has_bracketed_comments = true, .has_backquotes = true, .comment_mark_length = 3},
    .terms = {.qualifies_with_period = true,
              .declares_variables = true,
              .tolerates_ambiguity = true,
              .has_structured_sorts = true,
              .has_flat_calls = true,
              .call_bound = 95,
              .groups_to_the_left = true,
              .postfix_binds_tightly = true,
              .groups_by_sorts = true},
    .modules = {.common_import = "*CORE*",
                .default_subject = "CONVERSION",
                .rebuilds_importers = true,
                .has_strict_views = true,
                .identifies_by_name = true,
                .names_instances = true},
    .rewriting = {.is_innermost = true,
                  .collapses_freely = true,
                  .keeps_order_of_imports = true,
                  .orders_by_arity = true,
                  .finds_every_solution = true},
    .spelling = {.omits_parentheses = true,
                 .sort_comes_first = true,
                 .defines_silently = true,
                 .heading = "==========================================\n",
                 .map_arrow = "to",
                 .renaming = "(...)",
                 .attribute_mark = "",
                 .arguments = {"{", "}"},
                 .attributes = {"[", "] ."},
                 .sort = {"sort ", " ."},
                 .subsort = {"subsort ", " ."},
                 .import = {"protecting ", " ."},
                 .body_start = "is",
                 .module_end = "endm",
                 .theory_end = "endth",
                 .comment_advice = "a comment starts with '***' or '---'",
                 .binding_advice = "use it on the left side, or bind it with ':=' in a condition"},
};
