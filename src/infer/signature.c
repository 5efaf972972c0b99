/* The signatures of infer/rule.h: arity and element types. */
#include <string.h>

#include "infer/internal.h"

enum { LETTERS = 4 };

typedef struct {
    enum { SLOT_TENSOR, SLOT_LETTER, SLOT_EXACT, SLOT_INDEX, SLOT_ANYTHING } kind;
    int letter; /* From T. */
    ElementType element;
    bool optional, repeats;
} Slot;

typedef VECTOR(Slot) Slots;

struct Signature {
    Slots inputs, outputs;
};

static Slot parse_slot(char *word)
{
    Slot slot = {.optional = strchr(word, '?'), .repeats = strchr(word, '.')};
    word[strcspn(word, "?.")] = '\0';
    if (word[0] >= 'T' && word[0] < 'T' + LETTERS && !word[1]) {
        slot.kind = SLOT_LETTER;
        slot.letter = word[0] - 'T';
    } else if (strcmp(word, "index") == 0) {
        slot.kind = SLOT_INDEX;
    } else if (word[0] == '*') {
        slot.kind = SLOT_ANYTHING;
    } else if (word[0] != '_') {
        slot.kind = SLOT_EXACT;
        slot.element = element_from_name(word);
        if (!slot.element)
            guard_fail("a rule's signature has the unknown type '%s'; this is a fault of the program", word);
    }
    return slot;
}

const Signature *signature_parse(Arena *arena, const char *text)
{
    Signature *signature = NEW(arena, Signature);
    Slots *slots = &signature->inputs;
    char *rest = NULL;
    for (char *word = strtok_r(arena_string(arena, text), " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        if (word[0] == '>')
            slots = &signature->outputs;
        else
            PUSH(arena, *slots, parse_slot(word));
    }
    return signature;
}

/* NULL if the operator has no such operand. */
static const Slot *slot_at(const Slots *slots, int index)
{
    if (!slots->items)
        return NULL;
    if (index < slots->count)
        return &slots->items[index];
    return slots->items[slots->count - 1].repeats ? &slots->items[slots->count - 1] : NULL;
}

static void check_arity(Op *op, const Signature *signature)
{
    for (int i = 0; signature->inputs.items && i < signature->inputs.count; i++)
        if (!signature->inputs.items[i].optional && !has_input(op, i))
            malformed(op, "operand %d is missing", i);
    for (int i = signature->inputs.count; i < input_count(op); i++)
        if (has_input(op, i) && !slot_at(&signature->inputs, i))
            malformed(op, "it has %d operands, but takes at most %d at opset %d", input_count(op),
                      signature->inputs.count, op->opset);
    for (int i = signature->outputs.count; i < output_count(op); i++)
        if (has_output(op, i) && !slot_at(&signature->outputs, i))
            malformed(op, "it has %d outputs, but makes at most %d", output_count(op),
                      signature->outputs.count);
}

void require_equal_types(Op *op, int first, int second)
{
    if (input_type(op, first) != input_type(op, second))
        type_conflict(op, "the types must be equal, but %s is %s and %s is %s", input_name(op, first),
                      element_name(input_type(op, first)), input_name(op, second),
                      element_name(input_type(op, second)));
}

/* The first operand of a letter whose element type is known. */
typedef struct {
    int index;
    ElementType element;
} Letter;

static void check_input(Op *op, int index, const Slot *slot, Letter *letter)
{
    const Fact *fact = engine_operand(op->engine, op->node->inputs[index]);
    const char *type = element_name(fact->element);
    if (fact->contents)
        type_conflict(op, "%s must be a tensor", input_name(op, index));
    if (!type)
        return;
    if (slot->kind == SLOT_EXACT && fact->element != slot->element)
        type_conflict(op, "%s must be %s, but is %s", input_name(op, index), element_name(slot->element),
                      type);
    if (slot->kind == SLOT_INDEX && fact->element != ELEMENT_INT32 && fact->element != ELEMENT_INT64)
        type_conflict(op, "%s must be int32 or int64, but is %s", input_name(op, index), type);
    if (slot->kind == SLOT_LETTER && !letter->element)
        *letter = (Letter){index, fact->element};
    else if (slot->kind == SLOT_LETTER && letter->element != fact->element)
        require_equal_types(op, letter->index, index);
}

void signature_apply(Op *op, const Signature *signature)
{
    Letter letters[LETTERS] = {0};
    check_arity(op, signature);
    for (int i = 0; i < op->node->input_count; i++) {
        const Slot *slot = slot_at(&signature->inputs, i);
        if (slot && slot->kind != SLOT_ANYTHING)
            check_input(op, i, slot, &letters[slot->letter]);
    }
    for (int i = 0; i < output_count(op); i++) {
        const Slot *slot = slot_at(&signature->outputs, i);
        if (!slot || slot->kind == SLOT_ANYTHING)
            continue;
        op->outputs[i].kind = TYPE_TENSOR;
        op->outputs[i].element = slot->kind == SLOT_LETTER ? letters[slot->letter].element : slot->element;
    }
}
