include(Catalog.cmake)

warploops_add_labs(public_labs ${CMAKE_CURRENT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/chapters/<name>/lab.cu ${PROJECT_SOURCE_DIR}/solutions/<name>/lab.cu)

set(WARPLOOPS_PRIVATE_LABS ${PROJECT_SOURCE_DIR}/private CACHE PATH
    "A folder of an instructor's own labs, each in a folder of its own")
warploops_add_catalog(labs ${WARPLOOPS_PRIVATE_LABS})
