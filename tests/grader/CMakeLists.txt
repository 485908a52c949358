add_subdirectory(sandbox)
add_subdirectory(grade)
add_subdirectory(engine)
