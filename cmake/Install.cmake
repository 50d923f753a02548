# What is installed. The program finds the rest from its own place, so a prefix can be moved.
#
#   component `program`   bin/strand, lib/strand and share/doc/strand
#   component `full`      share/strand: the course, and the sources that bundles are made from
#   component `student`   share/strand again, as a student's bundle with prebuilt target rungs
set(CMAKE_INSTALL_MESSAGE NEVER)
# Libraries from conda or a module are found where they were at the build.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(claim_data [[
    get_filename_component(data "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/strand" ABSOLUTE)
    file(GLOB present "${data}/*")
    if(present AND NOT EXISTS "${data}/.installed")
        message(FATAL_ERROR "${data} is in use, and not by an installed Strand. "
            "Choose another PREFIX.")
    endif()
]])
# An earlier installation goes whole, or its references would outlive a change of edition.
set(clear_data [[file(REMOVE_RECURSE "${data}")]])
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/install/.installed
    CONTENT "Installing Strand again replaces this folder. Work in a copy: strand init DIR\n")

install(CODE "${claim_data}" CODE "${clear_data}" COMPONENT full)
install(FILES ${PROJECT_BINARY_DIR}/install/.installed
    .clang-format .gitignore CMakeLists.txt LICENSE Makefile README.md environment.yml
    DESTINATION share/strand COMPONENT full)
install(DIRECTORY assignments cmake datasets docs grader reference targets tools
    DESTINATION share/strand COMPONENT full OPTIONAL
    REGEX "(_test\\.[a-z]+|~|/test_formats|/test_corpus\\.tar\\.xz|/bench\\.html|/\\.[^/]*)$" EXCLUDE)
install(DIRECTORY skeletons DESTINATION share/strand COMPONENT full
    FILES_MATCHING REGEX "/(Makefile|solution\\.(cpp|cu))$")

string(CONFIGURE [[
    message(STATUS "Building and timing the target rungs")
    execute_process(COMMAND "@PROJECT_BINARY_DIR@/strand" release --prebuilt --out "${data}.draft"
        WORKING_DIRECTORY "@PROJECT_SOURCE_DIR@" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
]] draft_bundle @ONLY)
install(CODE "${claim_data}" CODE "${draft_bundle}" CODE "${clear_data}"
    CODE [[file(RENAME "${data}.draft" "${data}")]]
    COMPONENT student EXCLUDE_FROM_ALL)
install(FILES ${PROJECT_BINARY_DIR}/install/.installed
    DESTINATION share/strand COMPONENT student EXCLUDE_FROM_ALL)

# The programs themselves are installed where they are declared.
install(DIRECTORY ${STRAND_RUNTIME}/include ${STRAND_RUNTIME}/lib
    DESTINATION lib/strand/runtime COMPONENT program PATTERN libisal.so* EXCLUDE)
file(CREATE_LINK ../lib/strand/strand ${PROJECT_BINARY_DIR}/install/strand SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/install/strand DESTINATION bin COMPONENT program)

# strand_licence(VARIABLE FILE): a licence's text, as a field of Debian's copyright format.
function(strand_licence variable file)
    file(READ ${PROJECT_SOURCE_DIR}/${file} text)
    string(STRIP "${text}" text)
    string(REPLACE "\n\n" "\n.\n" text "${text}")
    string(REPLACE "\n" "\n " text " ${text}")
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()
strand_licence(own_licence LICENSE)
strand_licence(illumina_licence datasets/samples/licenses/MIT.txt)
strand_licence(ecoli_licence datasets/samples/licenses/BSD-3-Clause.txt)
configure_file(cmake/copyright.in install/copyright @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/install/copyright
    DESTINATION share/doc/strand COMPONENT program)
file(CREATE_LINK ../../strand/docs ${PROJECT_BINARY_DIR}/install/manual SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/install/manual DESTINATION share/doc/strand COMPONENT program)
# These libraries are compiled into the program, so their notices go along.
foreach(library
        libabsl-dev libarchive-dev libboost-context-dev libcli11-dev libcmark-gfm-dev
        libkainjow-mustache-dev libtomlplusplus-dev libyaml-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${library}/copyright RENAME ${library}.copyright
        DESTINATION share/doc/strand/libraries COMPONENT program OPTIONAL)
endforeach()

install(CODE [[message(STATUS "Installing $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/strand")]]
    COMPONENT program)
