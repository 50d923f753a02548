# All that Strand needs, for machines on which you are not root. See docs/installing.md.
#
#   conda env create --file environment.yml
#   conda activate strand
name: strand
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To build. nvcc 13 refuses a g++ newer than 15.
  - gxx=14
  - gxx_linux-64=14
  - binutils
  - make
  - cmake>=3.22
  - ninja
  - bubblewrap
  - cccl=2
  - cli11
  - fmt>=9,<13
  - libarchive
  - libboost-devel
  - nlohmann_json
  - openmpi>=4.1
  - openssl
  - tomlplusplus
  - zlib
  # To test.
  - gmock
  - gtest
  - rapidcheck
  # For the site.
  - doxygen
  # To lint. Another version of clang-format would format differently.
  - clang-format-19
  - clang-tools=22
  - clang-22  # The built-in headers that clang-tidy and clangd need, in their own version.
  - shellcheck
