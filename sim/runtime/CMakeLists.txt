# Linking warploops_sim_runtime into an executable is all that it takes to run it without a GPU.

# Every call of the installed runtime is wrapped, so that none can reach a driver that is absent.
get_target_property(cudart CUDA::cudart_static IMPORTED_LOCATION)
execute_process(COMMAND ${CMAKE_NM} --extern-only --defined-only ${cudart}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T (cuda|__cuda(Push|Pop|Launch|GetKernel))[A-Za-z0-9_]*" calls "${symbols}")
list(TRANSFORM calls REPLACE "^ T " "")
# These need no device.
list(REMOVE_ITEM calls cudaCreateChannelDesc cudaGetErrorName cudaGetErrorString
     cudaProfilerStart cudaProfilerStop cudaRuntimeGetVersion)

# The versions of a call for per-thread default streams share the plain one's simulation.
list(TRANSFORM calls REPLACE "(.+)" "ENTRY_POINT(\\1, \\1)" OUTPUT_VARIABLE entry_points)
list(TRANSFORM entry_points REPLACE "_pt(sz|ds)\\)" ")")
list(JOIN entry_points "\n" entry_points)
file(CONFIGURE OUTPUT entry_points.inc CONTENT "@entry_points@\n")

list(APPEND calls __cudaRegisterFatBinary __cudaRegisterFunction __cudaRegisterVar
     __cudaRegisterManagedVar __cudaInitModule)
list(JOIN calls "\n--wrap=" wrap_options)
file(CONFIGURE OUTPUT wrap_options.txt CONTENT "--wrap=@wrap_options@\n")

# Object files, since the linker would take from an archive only what it had missed so far.
add_library(warploops_sim_calls OBJECT
  choice.cpp context.cpp entry_points.cpp fat_binary.cpp registry.cpp progress.cpp session.cpp
  api/copies.cpp api/device.cpp api/graphs.cpp api/launches.cpp api/memory.cpp
  api/memory_pool.cpp api/streams.cpp)
target_include_directories(warploops_sim_calls PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warploops_sim_calls PUBLIC
  warploops_sim_explain warploops_sim_machine CUDA::cudart_static)
# Every chapter has to compile this first, and only the way to a GPU has to be fast.
target_compile_options(warploops_sim_calls PRIVATE -Og)
set_source_files_properties(choice.cpp entry_points.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_library(warploops_sim_runtime INTERFACE)
target_link_libraries(warploops_sim_runtime INTERFACE
  warploops_sim_calls $<TARGET_OBJECTS:warploops_sim_calls>)
target_link_options(warploops_sim_runtime INTERFACE
  LINKER:@${CMAKE_CURRENT_BINARY_DIR}/wrap_options.txt)
