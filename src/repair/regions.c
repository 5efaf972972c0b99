/* RoiAlign is told the image of each region, by numbers that may have been worked out for the old batch. */
#include "repair/node_edit.h"
#include "repair/repairs.h"

bool refuse_region_images(Visit *visit)
{
    Search *search = visit->search;
    Shape images = operand_shape(&visit->site, 0);
    if (images.rank < 1 || !dim_holds_batch(search->changes, images.sizes[0].dim))
        return false;
    int operand = operand_with_role(visit->site.meaning, ROLE_INDICES);
    TensorNotes notes = tensor_notes(search, site_operand(&visit->site, operand));
    if (site_operand(&visit->site, operand) != NO_ID && !notes.counts &&
        (notes.repeated || !notes.from_inputs))
        refuse(search, fix_for(visit, images.sizes[0].dim, "batch index", operand_name(visit, operand)),
               "the regions name the images of the old batch, and only a new export can redo them");
    return true;
}
