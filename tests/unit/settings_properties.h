/* What must hold for any text in any variable. The fuzzer and the seeded test share it. */
#ifndef HL_TESTS_SETTINGS_PROPERTIES_H
#define HL_TESTS_SETTINGS_PROPERTIES_H

/* Gives VALUE to every variable in turn. Returns the property that it breaks, or nullptr. */
const char *broken_settings_property(const char *value);

#endif
