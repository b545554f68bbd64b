#include "base/number.h"

#include <math.h>

/* This is Neumaier's compensated summation. */
void pd_sum_add_float(pd_sum *sum, double term) {
    double total = sum->real + term;
    bool is_smaller = fabs(term) <= fabs(sum->real);
    double lost = is_smaller ? sum->real - total + term : term - total + sum->real;
    if (isfinite(total)) sum->rounding += lost;
    sum->real = total;
}

double pd_sum_as_float(const pd_sum *sum) {
    /* Taking the low half as signed keeps a small negative sum exact. */
    int64_t low = (int64_t)sum->low;
    double integers = (double)(sum->high + (low < 0)) * 0x1p64 + (double)low;
    return integers + sum->real + sum->rounding;
}
