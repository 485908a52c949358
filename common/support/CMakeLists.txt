# The lowest layer: it includes nothing else of the course.
warploops_add_module(support
  SOURCES process.cpp temporary_folder.cpp text.cpp text_file.cpp work_folder.cpp
  LIBRARIES fmt::fmt)
set_property(SOURCE work_folder.cpp PROPERTY COMPILE_DEFINITIONS
  WARPLOOPS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# It is part of the simulator's shared library.
set_property(TARGET warploops_support PROPERTY POSITION_INDEPENDENT_CODE ON)
# No time is spent here, and every chapter has to compile it first.
target_compile_options(warploops_support PRIVATE -Og)
