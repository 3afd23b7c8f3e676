# Collects a licence text for each library and data set that the program links or embeds, into
# OUTPUT/NAME.txt. Installing runs this script. The texts come from the packages that the build used,
# so they are those of the very versions that are shipped.
cmake_minimum_required(VERSION 3.25)

# Sets `files` to the licence files of the conda package that holds `path`.
function(conda_licences path)
  set(prefix "${path}")
  while(NOT IS_DIRECTORY "${prefix}/conda-meta")
    if(prefix STREQUAL "/")
      return()
    endif()
    cmake_path(GET prefix PARENT_PATH prefix)
  endwhile()
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${prefix}")
  execute_process(COMMAND grep -rlF "\"${path}" "${prefix}/conda-meta" OUTPUT_VARIABLE records)
  if(records MATCHES "^[^\n]+\\.json")
    file(READ "${CMAKE_MATCH_0}" record)
    string(JSON package GET "${record}" extracted_package_dir)
    file(GLOB_RECURSE files "${package}/info/licenses/*")
    # GCC's libraries install their licence instead.
    if(record MATCHES "\"(share/licenses/[^\"]+)\"")
      list(APPEND files "${prefix}/${CMAKE_MATCH_1}")
    endif()
    return(PROPAGATE files)
  endif()
endfunction()

# The same for a Debian package. It may know /usr/lib as /lib.
function(debian_licences path)
  string(REGEX REPLACE "^/usr" "" path "${path}")
  execute_process(COMMAND dpkg-query --search "/usr${path}" "${path}" OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^[^:, ]+")
    file(GLOB files "/usr/share/doc/${CMAKE_MATCH_0}/copyright")
    return(PROPAGATE files)
  endif()
endfunction()

# The same for a package that pip installed.
function(pip_licences path)
  if(path MATCHES "^(.*/(site|dist)-packages/[^/]+)/")
    file(GLOB_RECURSE files "${CMAKE_MATCH_1}-*.dist-info/LICENSE*")
    return(PROPAGATE files)
  endif()
endfunction()

# Joins the given files into NAME.txt, with the standard licences that Debian's only refer to.
function(write_licence name)
  foreach(file IN LISTS ARGN)
    file(READ "${file}" part)
    string(APPEND text "${part}\n")
  endforeach()
  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" standard "${text}")
  list(REMOVE_DUPLICATES standard)
  foreach(file IN LISTS standard)
    if(EXISTS "${file}")
      file(READ "${file}" part)
      string(APPEND text "\n==== ${file} ====\n\n${part}")
    endif()
  endforeach()
  file(WRITE "${OUTPUT}/${name}.txt" "${text}")
endfunction()

function(write_licence_of_owner name path)
  file(REAL_PATH "${path}" path)
  foreach(source conda debian pip)
    cmake_language(CALL ${source}_licences "${path}")
    if(files)
      write_licence(${name} ${files})
      return()
    endif()
  endforeach()
  # Building for one's own use, on any system, needs no licence.
  message(WARNING "Found no licence for ${name} (${path}). Add it before you pass this build on.")
endfunction()

file(REMOVE_RECURSE "${OUTPUT}")

# The shared libraries include those that auditwheel copies into a wheel.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${PROGRAM}" RESOLVED_DEPENDENCIES_VAR libraries
     UNRESOLVED_DEPENDENCIES_VAR unresolved CONFLICTING_DEPENDENCIES_PREFIX conflicts
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.")
foreach(library IN LISTS libraries)
  cmake_path(GET library STEM name)
  write_licence_of_owner(${name} "${library}")
endforeach()

foreach(name_and_path IN LISTS HEADER_ONLY)
  string(REGEX MATCH "^([^=]+)=(.*)" _ "${name_and_path}")
  write_licence_of_owner(${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
endforeach()

# d3 is a bundle of packages, which lie beside it.
cmake_path(GET D3_LICENCE PARENT_PATH d3)
cmake_path(GET D3_LICENCE FILENAME name)
file(GLOB parts "${d3}-*/${name}")
write_licence(d3 "${D3_LICENCE}" ${parts})
write_licence(Fashion-MNIST "${CMAKE_CURRENT_LIST_DIR}/../lib/data/README.md")
