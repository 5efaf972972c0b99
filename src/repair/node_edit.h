/* What a repair reads and changes of the node under visit, and how it reports that. */
#ifndef ONNXED_REPAIR_NODE_EDIT_H
#define ONNXED_REPAIR_NODE_EDIT_H

#include "repair/search.h"

/* A list of integers, which older opsets keep in an attribute and newer ones in an operand. */
typedef struct {
    const char *attribute; /* NULL for an operand. */
    int operand;
    int count; /* -1 if absent or not known. */
    const Dim **entries;
} List;

/* The attribute if the node has it, and else the operand. `name` may be NULL, and `operand` -1. */
List read_list(const Visit *visit, const char *name, int operand);
/* In these, `changed` has the new entries, and NULL for each that stays. */
bool can_write_list(const Visit *visit, List list, const Dim *const *changed);
/* Returns the new list as text; or NULL, with nothing changed, if it cannot be written here. */
const char *write_list(Visit *visit, List list, const Dim *const *changed);

/* For building helpers before the node. */
SizeBuilder helpers_of(const Visit *visit);
/* "x/suffix" for the operand that the model calls x. */
const char *helper_name(const Visit *visit, int operand, const char *suffix);
const char *operand_name(const Visit *visit, int operand);

void set_operand(Visit *visit, int operand, TensorId tensor);
/* Drops the operands from `count` on. */
void keep_operands(Visit *visit, int count);
void set_attribute(Visit *visit, Attribute attribute);
void set_integer(Visit *visit, const char *name, int64_t value);
void drop_attribute(Visit *visit, const char *name);
/* Makes it another operator, with no attributes and its first operands. */
void become(Visit *visit, const char *op_type, int operand_count);

/* Dims are shown at the new sizes. The texts last until the next node of the main graph. */
const char *list_text(const Visit *visit, int count, const Dim *const *entries);
const char *shape_text(const Visit *visit, Shape shape);

/* "H"; or "x[2]" for an axis that has no name. */
void print_change(Text *out, const Search *search, const Change *change);
/* The dim in those terms, also where the axes were given as numbers. */
void print_in_changes(Text *out, Search *search, const Dim *dim);

/* Starts a fix: the node's `part`, written `before`, holds the old size of what `dim` depends on. */
Fix fix_for(const Visit *visit, const Dim *dim, const char *part, const char *before);
Fix list_fix(const Visit *visit, const Dim *dim, const char *part, List list);
Fix operand_fix(const Visit *visit, int operand, const Dim *dim);
/* Infers the repaired node, and reports the fix if that changed anything. `after` says what it is now. */
void finish_repair(Visit *visit, Fix fix, const char *after);
void report_fix(Search *search, Fix fix);
/* Reports that the old size cannot be repaired. In a trial that is a fault of the candidate. */
void refuse(Search *search, Fix fix, const char *obstacle);
/* The same because the new size cannot be written into the node. */
void refuse_unwritable(const Visit *visit, Fix fix, List list);

#endif
