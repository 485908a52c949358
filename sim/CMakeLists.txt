add_subdirectory(machine)
add_subdirectory(explain)
add_subdirectory(runtime)
add_subdirectory(command)
