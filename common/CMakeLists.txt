add_subdirectory(gpu)
add_subdirectory(formats)
add_subdirectory(problems)
add_subdirectory(harness)
