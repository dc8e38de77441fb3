/* libFuzzer's entry point. The build names the target. */
#include "fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_target(find_target(TARGET_NAME), bytes_of(data, size));
    writer_free_all();
    return 0;
}
