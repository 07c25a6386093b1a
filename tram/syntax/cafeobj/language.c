/* CafeOBJ's record: each way in which it differs from the other languages. */
#include "tram/syntax/cafeobj/cafeobj.h"

static const Advice foreign_keywords[] = {
    {"obj th endo jbo endth", "for OBJ3, give the file the suffix .obj, or use --language obj3"},
    {"sort sorts subsort subsorts", "CafeOBJ declares sorts in brackets, as in [Small < Large]"},
    {0},
};

const Language cafeobj_language = {
    .name = "cafeobj",
    .suffix = ".cafe",
    .other_suffix = ".mod",
    .module_language = &cafeobj_language,
    .read_command = cafeobj_read_command,
    .read_declaration = cafeobj_read_declaration,
    .body_closers = "}",
    .body_opener = "{",
    .keywords = "module mod! mod* view select open close reduce execute input require show protecting extending "
                "including using op ops bop bops pred var vars eq ceq trans ctrans let assoc comm idem id: constr "
                "memo prec: strat: l-assoc r-assoc",
    .foreign_keywords = foreign_keywords,
    .lexis = {.semicolon_is_token = true, .has_strings = true, .has_block_comments = true, .comment_mark_length = 2},
    .terms = {.declares_variables = true, .has_last_result = true},
    .modules = {.rebuilds_importers = true},
    .rewriting = {.narrower_equations_first = true, .retries_top = true},
    .spelling = {.has_lisp_floats = true,
                 .names_parameters = true,
                 .heading = "-- ",
                 .map_arrow = "->",
                 .renaming = "{ ... }",
                 .attribute_mark = ":",
                 .arguments = {"(", ")"},
                 .attributes = {"{", "}"},
                 .sort = {"[ ", " ]"},
                 .subsort = {"[ ", " ]"},
                 .import = {"protecting (", ")"},
                 .body_start = "{",
                 .module_end = "}",
                 .theory_end = "}",
                 .comment_advice = "a comment starts with '--' and a space",
                 .binding_advice = "use it on the left side, or bind it with ':=' in a condition"},
};
