# g++, CMake and the C++ libraries
# Download: 220 MB
channels: [conda-forge, nodefaults]
dependencies:
  - gxx=14
  - sysroot_linux-64=2.28  # On Arm: sysroot_linux-aarch64.
  - binutils
  - cmake=4
  - ninja=1
  - catch2=3
  - benchmark=1.9
  - fmt=12
  - cli11=2
  - nlohmann_json=3
  - libarchive=3
  - libseccomp=2
  - yaml-cpp=0.8
  - elfutils=0.194
