#include "tram/program/patch.h"

enum {
    PATCH_LIMIT = 64,  /* rules; a sieve of its own is the better way to try more */
    OUTLINE_LIMIT = 32 /* for one operator, which keeps them all */
};

static bool is_among(const Rule *rule, Rules rules)
{
    EACH (other, rules)
        if (other == rule)
            return true;
    return false;
}

/* Moves each run of added rules to the patches, and leaves NULL in its place. */
static Operator cut_out_patches(Operator *callee, Rules added)
{
    Operator outline = *callee;
    outline.transitions = (Rules){0};
    outline.rules = (Rules){NEW_ARRAY(const Rule *, callee->rules.count), .capacity = callee->rules.count};
    EACH (rule, callee->rules) {
        if (!is_among(rule, added)) {
            PUSH(outline.rules, rule);
            continue;
        }
        if (!outline.rules.count || LAST(outline.rules))
            PUSH(outline.rules, NULL);
        PUSH(callee->patches, (Patch){rule, outline.rules.count - 1});
    }
    /* Only standard rules and `owise` equations come after the primitive, and those are in no patch. */
    outline.primitive_place = outline.rules.count - (callee->rules.count - callee->primitive_place);
    return outline;
}

static bool outlines_equal(const Operator *one, const Operator *other)
{
    if (one->rules.count != other->rules.count || one->primitive != other->primitive ||
        one->primitive_place != other->primitive_place || one->observes != other->observes ||
        one->inlined != other->inlined ||
        memcmp(one->rules.items, other->rules.items, one->rules.count * sizeof(Rule *)) != 0)
        return false;
    for (size_t i = 0; i < one->symbol->overloads.count; i++)
        if (!strategy_equal(one->strategies[i], other->strategies[i]))
            return false;
    return true;
}

void patch_operator(Operator *callee, const Operator *original, Rules added)
{
    if (!callee->rules.count || added.count > PATCH_LIMIT || !operator_suits_a_sieve(callee))
        return;
    EACH (rule, added)
        if (rule->axiom->otherwise || (callee->primitive && !callee->primitive_place))
            return;
    Operator outline = cut_out_patches(callee, added);
    EACH (known, original->outlines) {
        if (outlines_equal(known, &outline)) {
            callee->outline = known;
            return;
        }
    }
    callee->outline = duplicate(&outline, sizeof outline);
    if (original->outlines.count < OUTLINE_LIMIT)
        PUSH(((Operator *)original)->outlines, callee->outline);
}
