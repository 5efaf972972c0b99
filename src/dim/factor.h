/* Finding the factors of a sum of products, for printing. It makes no dims. Only for src/dim. */
#ifndef ONNXED_DIM_FACTOR_H
#define ONNXED_DIM_FACTOR_H

#include "dim/polynomial.h"

enum { MOST_PIECES = 32 };

/* A number times some of a monomial's atoms. */
typedef struct {
    int64_t coefficient;
    const Dim *monomial;
    uint32_t atoms; /* Bit i stands for factor_at(monomial, i). */
} Piece;

/* A sum of pieces, the leading one first. */
typedef struct {
    int count;
    Piece items[MOST_PIECES];
} Pieces;

/* False if the sum is too long. */
bool pieces_of_sum(const Dim *sum, Pieces *pieces);
/* Takes out the factor that holds all atoms of one symbol, if there is one and it leaves more than a number.
 */
bool pieces_take_factor(Pieces *rest, Pieces *factor);

#endif
