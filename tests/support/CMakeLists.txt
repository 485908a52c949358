warploops_add_test(support SOURCES process_test.cpp text_file_test.cpp text_test.cpp
                   LIBRARIES warploops_support Threads::Threads)
target_compile_options(test_support PRIVATE -O0)
