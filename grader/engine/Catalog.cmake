# A lab is a C++ file that defines lab_NAME(), a starter, a solution, and the solution's costs.
macro(warploops_list_lab name starter solution recorded)
  string(APPEND declarations "Lab lab_${name}();\n")
  string(APPEND entries
         "    {\"${name}\", lab_${name}, \"${starter}\", \"${solution}\", \"${recorded}\"},\n")
endmacro()

# warploops_add_catalog(NAME FOLDER) makes warploops_NAME: the marking engine with a list of the
# public labs and of the private ones in FOLDER.
function(warploops_add_catalog target private_folder)
  set(declarations "")
  set(entries "")
  set(catalog ${PROJECT_SOURCE_DIR}/grader/catalog)
  file(GLOB public_labs ${catalog}/*.cpp)
  foreach(definition IN LISTS public_labs)
    cmake_path(GET definition STEM name)
    warploops_list_lab(${name} ${PROJECT_SOURCE_DIR}/chapters/${name}/lab.cu
                       ${PROJECT_SOURCE_DIR}/solutions/${name}/lab.cu ${catalog}/${name}.json)
  endforeach()

  file(GLOB private_labs CONFIGURE_DEPENDS ${private_folder}/*/lab.cpp)
  foreach(definition IN LISTS private_labs)
    cmake_path(GET definition PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    if(NOT name MATCHES "^[A-Za-z0-9_]+$" OR EXISTS ${catalog}/${name}.cpp)
      message(FATAL_ERROR "${folder}: a lab needs a name of its own, of letters, digits and _")
    endif()
    warploops_list_lab(${name} ${folder}/lab.cu ${folder}/solution.cu ${folder}/budgets.json)
  endforeach()

  set(engine ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  configure_file(${engine}/catalog.hpp.in ${target}/labs/catalog.hpp @ONLY)
  warploops_add_module(${target} SOURCES ${engine}/catalog.cpp ${private_labs}
                       LIBRARIES warploops_lab_engine)
  target_include_directories(warploops_${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target})
  target_compile_options(warploops_${target} PRIVATE -O1 -ffp-contract=off)
endfunction()
