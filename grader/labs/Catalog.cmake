# A lab is a folder NAME with lab.cpp, which defines lab_NAME(), and budgets.json.

# warploops_add_labs(NAME FOLDER STARTER SOLUTION [EARLIER]) makes warploops_NAME of the labs in
# FOLDER. STARTER and SOLUTION are paths in which <name> stands for a lab's name. The labs of the
# target EARLIER come first, and the new ones may be variants of them.
function(warploops_add_labs name folder starter solution)
  set(labs "")
  set(entries "")
  if(ARGN)
    get_property(labs TARGET ${ARGN} PROPERTY LABS)
    get_property(entries TARGET ${ARGN} PROPERTY ENTRIES)
  endif()

  file(GLOB definitions CONFIGURE_DEPENDS ${folder}/*/lab.cpp)
  foreach(definition IN LISTS definitions)
    cmake_path(GET definition PARENT_PATH home)
    cmake_path(GET home FILENAME lab)
    if(NOT lab MATCHES "^[A-Za-z0-9_]+$" OR lab IN_LIST labs)
      message(FATAL_ERROR "${home}: a lab needs a name of its own, of letters, digits and _")
    endif()
    list(APPEND labs ${lab})
    string(REPLACE "<name>" ${lab} files "\"${starter}\", \"${solution}\", \"${home}/budgets.json\"")
    string(APPEND entries "{\"${lab}\", lab_${lab}, ${files}},\n")
  endforeach()

  list(JOIN labs "();\nLab lab_" declarations)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/catalog.hpp.in ${name}/labs/catalog.hpp @ONLY)
  # A stored private lab may name it as the public labs of format version 1 did.
  file(CONFIGURE OUTPUT ${name}/labs/engine/lab.hpp CONTENT "#include \"labs/catalog.hpp\"\n")
  file(CONFIGURE OUTPUT ${name}/labs/entries.inc CONTENT "@entries@" @ONLY)

  warploops_add_module(${name} SOURCES ${definitions} LIBRARIES ${ARGN} warploops_lab_engine)
  set_target_properties(warploops_${name} PROPERTIES LABS "${labs}" ENTRIES "${entries}")
  target_include_directories(warploops_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name})
  # Marking spends its time in the compiler and the simulator. References must round as written.
  target_compile_options(warploops_${name} PRIVATE -O1 -ffp-contract=off)
endfunction()

# warploops_add_catalog(NAME FOLDER) makes warploops_NAME, whose all_labs() lists the public labs
# and then the private ones in FOLDER.
function(warploops_add_catalog name folder)
  warploops_add_labs(${name} ${folder} ${folder}/<name>/lab.cu ${folder}/<name>/solution.cu
                     warploops_public_labs)
  target_sources(warploops_${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/catalog.cpp)
endfunction()
