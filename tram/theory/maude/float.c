/* Maude's FLOAT, and the conversions between floats and rationals. Unlike CafeOBJ's, these floats may be infinite. */
#include "tram/theory/maude/literal.h"
#include "tram/theory/number.h"
#include <math.h>

#define X literal_float(x)
#define Y literal_float(y)
#define IS_FLOAT(term) (term_symbol(term) == SYMBOL_FLOAT)

#define OF_ONE(name, value) UNARY(float_##name, IS_FLOAT(x) ? maude_float(value) : TERM_NONE)
#define OF_TWO(name, value) BINARY(float_##name, IS_FLOAT(x) && IS_FLOAT(y) ? maude_float(value) : TERM_NONE)

OF_ONE(negate, -X)
OF_ONE(abs, fabs(X))
OF_ONE(floor, floor(X))
OF_ONE(ceiling, ceil(X))
OF_ONE(sqrt, sqrt(X))
OF_ONE(exp, exp(X))
OF_ONE(log, log(X))
OF_ONE(sin, sin(X))
OF_ONE(cos, cos(X))
OF_ONE(tan, tan(X))
OF_ONE(asin, asin(X))
OF_ONE(acos, acos(X))
OF_ONE(atan, atan(X))
OF_TWO(add, X + Y)
OF_TWO(subtract, X - Y)
OF_TWO(multiply, (X) * (Y))
OF_TWO(divide, Y == 0 ? NAN : X / Y)
OF_TWO(remainder, fmod(X, Y))
OF_TWO(power, X == 0 && Y < 0 ? NAN : pow(X, Y))
OF_TWO(minimum, fmin(X, Y))
OF_TWO(maximum, fmax(X, Y))
OF_TWO(angle, atan2(X, Y))

static Term float_to_rational(Store *store, const Term *arguments)
{
    (void)store;
    if (!IS_FLOAT(arguments[0]) || isinf(literal_float(arguments[0])))
        return TERM_NONE;
    mpq_t value;
    mpq_init(value);
    mpq_set_d(value, literal_float(arguments[0]));
    return maude_rational(literal_take_rational(value));
}

/* GMP rounds towards zero, as Maude does. */
UNARY(rational_to_float,
      term_is_rational(x) ? maude_float(mpq_get_d(literal_rational(x, &(RationalView){0}))) : TERM_NONE)

const Primitive float_primitives[] = {
    {"float-negate", .apply = float_negate},
    {"float-abs", .apply = float_abs},
    {"float-floor", .apply = float_floor},
    {"float-ceiling", .apply = float_ceiling},
    {"float-sqrt", .apply = float_sqrt},
    {"float-exp", .apply = float_exp},
    {"float-log", .apply = float_log},
    {"float-sin", .apply = float_sin},
    {"float-cos", .apply = float_cos},
    {"float-tan", .apply = float_tan},
    {"float-asin", .apply = float_asin},
    {"float-acos", .apply = float_acos},
    {"float-atan", .apply = float_atan},
    {"float-add", .apply = float_add},
    {"float-subtract", .apply = float_subtract},
    {"float-multiply", .apply = float_multiply},
    {"float-divide", .apply = float_divide},
    {"float-remainder", .apply = float_remainder},
    {"float-power", .apply = float_power},
    {"float-minimum", .apply = float_minimum},
    {"float-maximum", .apply = float_maximum},
    {"float-angle", .apply = float_angle},
    {"float-to-rational", .apply = float_to_rational},
    {"rational-to-float", .apply = rational_to_float},
    {0},
};
