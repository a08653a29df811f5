# cmake -B build -DCMAKE_PREFIX_PATH=WHERE_CANJU_IS && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(canju_examples C)

find_path(CANJU_INCLUDE canju.h REQUIRED)
# The first name is that of the DLL's import library under MSVC. The others find the shared library.
find_library(CANJU_LIBRARY NAMES canju_capi.dll canju_capi REQUIRED)

foreach(example probe search)
  add_executable(${example} ${example}.c)
  target_include_directories(${example} PRIVATE ${CANJU_INCLUDE})
  target_link_libraries(${example} PRIVATE ${CANJU_LIBRARY})
endforeach()
