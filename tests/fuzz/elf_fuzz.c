#include "support/symbols.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 4 || memcmp(bytes, "\177ELF", 4) != 0) return 0;
    check_symbol_file("binary", (pd_bytes){bytes, size});
    return 0;
}
