# All that Strand needs, for machines on which you are not root. See docs/students/installing.md.
#
#   conda env create --file environment.yml
#   conda activate strand
#
# tools/setup.sh takes only the groups that it is asked for.
name: strand
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Group build. nvcc 13 refuses a g++ newer than 15.
  - gxx=14
  - binutils
  - make
  - cmake>=3.22
  - ninja>=1.10
  - bubblewrap
  - cccl=2
  - cli11>=2.1
  - fmt>=9,<13
  - isa-l>=2.30
  - libabseil
  - libarchive
  - libboost-devel
  - llvm-openmp  # It brings Archer, which finds OpenMP's races.
  - nlohmann_json>=3.11
  - openmpi>=4.1
  - openssl
  - tomlplusplus>=3.3
  - zlib
  # Group staff.
  - curl
  - libmicrohttpd
  - sqlite
  - yaml
  # Group test.
  - gmock
  - gtest
  - rapidcheck
  # Group docs.
  - doxygen
  # Group lint. Another version of clang-format would format differently.
  - clang-format-19
  - clang-tools=22
  - clang-22  # The built-in headers that clang-tidy and clangd need, in their own version.
  - shellcheck
