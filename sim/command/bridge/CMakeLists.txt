# How a program that this project does not link still runs on the simulator: it carries the bridge,
# which loads the library.

# The calls that cross: all that the runtime has, and those of the C library that it watches.
set(wrap_options ${PROJECT_BINARY_DIR}/sim/runtime/wrap_options.txt)
file(STRINGS ${wrap_options} calls)
list(TRANSFORM calls REPLACE "^--wrap=" "")
function(append_functions list pattern library)
  execute_process(COMMAND ${CMAKE_NM} --extern-only --defined-only ${ARGN} ${library}
                  OUTPUT_VARIABLE symbols ERROR_QUIET)
  string(REGEX MATCHALL " T (${pattern})[A-Za-z0-9_]*" names "${symbols}")
  list(TRANSFORM names REPLACE "^ T " "")
  list(APPEND names ${${list}})
  list(REMOVE_DUPLICATES names)
  set(${list} ${names} PARENT_SCOPE)
endfunction()
get_target_property(cudart CUDA::cudart_static IMPORTED_LOCATION)
append_functions(calls "cuda|__cuda" ${cudart})

# The calls that stop the program: those of NVIDIA's other libraries, as far as they are installed.
set(vendor_calls)
foreach(name IN LISTS vendor_libraries)
  unset(library)
  find_library(library ${name} HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_LIBRARY_DIR}/stubs
               NO_CACHE)
  if(CUDA_${name}_LIBRARY)
    set(library ${CUDA_${name}_LIBRARY})
  endif()
  if(library)
    append_functions(vendor_calls "${name}|cu[A-Z]" ${library} --dynamic)
  endif()
endforeach()
list(REMOVE_ITEM vendor_calls ${calls})

foreach(list calls vendor_calls)
  list(TRANSFORM ${list} REPLACE "(.+)" "CALL(\\1)\n")
  list(JOIN ${list} "" text)
  file(CONFIGURE OUTPUT ${list}.inc CONTENT "@text@")
endforeach()

add_library(warploops_simulator MODULE journal_writer.cpp library.cpp)
target_link_libraries(warploops_simulator PRIVATE warploops_sim_runtime warploops_sim_journal)
target_compile_options(warploops_simulator PRIVATE -Og)
# With a C++ library of its own, since the program's may be older than the course's compiler.
# It exports none of that, so the two never mix.
file(CONFIGURE OUTPUT exports.txt CONTENT "{ global: warploops_*; local: *; };\n")
target_link_options(warploops_simulator PRIVATE -static-libstdc++ LINKER:--no-undefined
  LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.txt LINKER:--wrap=_Exit)

add_library(warploops_bridge OBJECT bridge.cpp)
target_compile_definitions(warploops_bridge PRIVATE SIMULATOR="$<TARGET_FILE:warploops_simulator>")
# Each object file gets a copy, so it should be small. It must need no C++ library.
target_compile_options(warploops_bridge PRIVATE
  -O2 -g0 -fno-exceptions -fno-asynchronous-unwind-tables -fno-function-sections)

foreach(target warploops_simulator warploops_bridge)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
