add_executable(warploops_lab commands.cpp main.cpp work_folder.cpp)
target_link_libraries(warploops_lab PRIVATE warploops_labs warploops_gpu warploops_sim_runtime CLI11::CLI11)
target_compile_options(warploops_lab PRIVATE -O0)  # No time is spent here.
