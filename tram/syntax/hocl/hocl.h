/* The reader of HOCL, the Higher-Order Chemical Language. docs/hocl.md has its grammar. */
#pragma once
#include "tram/support/language.h"

extern const Language hocl_language;
