# Linking warploops_sim_runtime into an executable is all that it takes to run it without a GPU.

# Every call of the installed runtime is wrapped, so that none can reach a driver that is absent.
get_target_property(cudart CUDA::cudart_static IMPORTED_LOCATION)
execute_process(COMMAND ${CMAKE_NM} --extern-only --defined-only ${cudart}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T (cuda|__cuda(Push|Pop|Launch|GetKernel))[A-Za-z0-9_]*" calls "${symbols}")
list(TRANSFORM calls REPLACE "^ T " "")
# These need no device.
list(REMOVE_ITEM calls cudaCreateChannelDesc cudaGetErrorName cudaGetErrorString
     cudaRuntimeGetVersion)

# The versions of a call for per-thread default streams share the plain one's simulation.
list(TRANSFORM calls REPLACE "(.+)" "ENTRY_POINT(\\1, \\1)" OUTPUT_VARIABLE entry_points)
list(TRANSFORM entry_points REPLACE "_pt(sz|ds)\\)" ")")
list(JOIN entry_points "\n" entry_points)
file(CONFIGURE OUTPUT entry_points.inc CONTENT "@entry_points@\n")

list(APPEND calls __cudaRegisterFatBinary __cudaRegisterFunction __cudaRegisterVar
     __cudaRegisterManagedVar __cudaInitModule)
file(STRINGS c_library.cpp library_calls REGEX "^WRAP")
list(TRANSFORM library_calls REPLACE "^WRAP.([^,]+).*" "\\1")
list(APPEND calls ${library_calls})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS c_library.cpp)
list(JOIN calls "\n--wrap=" wrap_options)
file(CONFIGURE OUTPUT wrap_options.txt CONTENT "--wrap=@wrap_options@\n")

# Object files, since the linker would take from an archive only what it had missed so far.
add_library(warploops_sim_calls OBJECT
  arguments.cpp c_library.cpp choice.cpp context.cpp entry_points.cpp failed_calls.cpp
  fat_binary.cpp findings.cpp host_access.cpp output.cpp progress.cpp registry.cpp session.cpp
  signals.cpp work.cpp
  api/copies.cpp api/device.cpp api/events.cpp api/graphs.cpp api/hints.cpp api/launches.cpp
  api/limits.cpp api/memory.cpp api/memory_pool.cpp api/memsets.cpp api/rows.cpp api/streams.cpp
  host/allocations.cpp host/call_site.cpp host/causes.cpp host/page_guard.cpp host/timeline.cpp)
target_include_directories(warploops_sim_calls PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warploops_sim_calls PUBLIC
  warploops_sim_explain warploops_sim_machine CUDA::cudart_static)
# Every chapter has to compile this first, and only the way to a GPU has to be fast.
target_compile_options(warploops_sim_calls PRIVATE -Og)
set_source_files_properties(choice.cpp entry_points.cpp PROPERTIES COMPILE_OPTIONS -O2)

# Apart, so that the grader's sandbox needs no libdw.
warploops_add_module(sim_host_lines SOURCES host/host_lines.cpp LIBRARIES libdw)

add_library(warploops_sim_runtime INTERFACE)
target_link_libraries(warploops_sim_runtime INTERFACE
  warploops_sim_calls $<TARGET_OBJECTS:warploops_sim_calls> warploops_sim_host_lines)
target_link_options(warploops_sim_runtime INTERFACE
  LINKER:@${CMAKE_CURRENT_BINARY_DIR}/wrap_options.txt)
