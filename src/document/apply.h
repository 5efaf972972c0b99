/*
 * Applying edits to a view, in order.
 *
 * A cast or layout is only noted at first, and later edits of that input are translated through it. Its nodes
 * are built once the repairs are made (document/finish.h), so that the search for repairs sees the graph and
 * the axes that the model was exported with.
 */
#ifndef ONNXED_DOCUMENT_APPLY_H
#define ONNXED_DOCUMENT_APPLY_H

#include "document/interface.h"
#include "document/names.h"
#include "repair/repair.h"

/* What the edits have come to. All of it is in the view's arena. */
typedef struct {
    View *view;
    RepairRequest request;    /* The caller sets its options. */
    Notes *notes;             /* What the user should be told. */
    VECTOR(Adapter) adapters; /* By tensor, as far as any has one. */
    Interface interface;      /* Its lists of endpoints are filled in last. */
    VECTOR(TensorId) starts;  /* The inputs that cuts have made. */
    /* The nodes that were seen to hold an old size while the graph before the starts was still there. */
    VECTOR(NodeId) before_cut;

    /* While the edits are applied. */
    const Edit *edits, *edit; /* All of them, and the present one. */
    int count;
    Names *names;
    bool
        batch_is_chosen; /* Since the first --batch, until an input has got another rank or a cut made one. */
    bool retyped;        /* An input has got another element type. */
    VECTOR(Renamed) renamed; /* Each name that the present edit took off an axis. */
} Applying;

/* Runs under a guard, which an edit that does not fit leaves. The view is left settled. */
void edits_apply(Applying *applying, const Edit *edits, int count);

/* The rest is for the files that apply one kind of edit each. */

Adapter *adapter_of(Applying *applying, TensorId id);
/* An input's or output's declaration, as a caller sees it. May be NULL. */
const Type *outer_type(Applying *applying, TensorId id);
/* The inputs that the present edit names. */
Ids matched_inputs(const Applying *applying);
/* Declares an axis of an inner tensor. */
void set_input_axis(Applying *applying, TensorId id, int axis, DeclaredDim dim);
/* To be called when inputs have come or gone. */
void note_inputs_changed(Applying *applying);

void apply_rename(Applying *applying);
void apply_cast(Applying *applying);
void apply_layout(Applying *applying);
void apply_bind(Applying *applying);
void apply_add_output(Applying *applying);
void apply_drop_output(Applying *applying);
/* Makes the whole cut at the first edit of a run of from and to, and does nothing at the others. */
void apply_cut(Applying *applying);

/* Turns an input into a constant, and back. */
void bind_input(View *view, BoundInput bound);
void unbind_input(View *view, BoundInput bound);

#endif
