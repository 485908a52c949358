find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
find_library(SECCOMP_LIBRARY seccomp REQUIRED)

warploops_add_module(sandbox
  SOURCES compiler_files.cpp filter.cpp jail.cpp keeper.cpp landlock.cpp sandbox.cpp
  LIBRARIES warploops_support ${SECCOMP_LIBRARY})
target_include_directories(warploops_sandbox SYSTEM PUBLIC ${SECCOMP_INCLUDE_DIR})
