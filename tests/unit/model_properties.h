/* What holds for any bytes that are given to the loader. The fuzzer and the tests share this. */
#ifndef HL_TESTS_MODEL_PROPERTIES_H
#define HL_TESTS_MODEL_PROPERTIES_H

#include "analysis/model.h"

/* Each returns the first promise that is broken, or nullptr. */
const char *broken_model_property(const struct hl_model *model);

/* Loads BYTES in several ways, and again as a file without a checksum. *LOADED counts the models.
 */
const char *broken_loading_property(const void *bytes, size_t size, unsigned *loaded);

#endif
