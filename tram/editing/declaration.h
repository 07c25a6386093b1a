/* An operator's declaration, as an editor shows it. */
#pragma once
#include "tram/module/module.h"

/* As it would be declared, on one line. */
const char *describe_operator(const Tram *tram, const Declaration *declaration);
