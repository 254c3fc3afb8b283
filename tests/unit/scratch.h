/* cmocka fixtures that run a test in an empty folder of its own. */
#ifndef HL_TESTS_SCRATCH_H
#define HL_TESTS_SCRATCH_H

int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

#define SCRATCH_TEST(test)                                                                         \
    cmocka_unit_test_setup_teardown(test, enter_scratch_folder, leave_scratch_folder)

#endif
