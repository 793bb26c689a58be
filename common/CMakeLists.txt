# The public headers of every part; each subproject adds its own.
add_library(upsweep_headers INTERFACE)

# A target links one of the next two, which decides where its kernels run.
add_library(upsweep_real INTERFACE)
target_link_libraries(upsweep_real INTERFACE upsweep_headers)
target_include_directories(upsweep_real INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(upsweep_real INTERFACE
  UPSW_WITH_CUDA=$<BOOL:${UPSWEEP_CUDA}> UPSW_EMULATED=0
  UPSW_WITH_CXX=$<BOOL:${CMAKE_CXX_COMPILER}>)

if(UPSWEEP_EMULATOR)
  _upsweep_glob(emulator_sources emulator/*.cpp emulator/checks/*.cpp)
  add_library(upsweep_emulator STATIC ${emulator_sources})
  target_link_libraries(upsweep_emulator PUBLIC upsweep_headers)
  target_include_directories(upsweep_emulator PUBLIC emulator/include ${PROJECT_SOURCE_DIR})
  target_compile_definitions(upsweep_emulator PUBLIC
    UPSW_WITH_CUDA=1 UPSW_EMULATED=1 UPSW_WITH_CXX=1)
  # Kernels read memory as whatever type suits them, which nvcc allows.
  target_compile_options(upsweep_emulator PUBLIC -O1 -fno-strict-aliasing)
  set_target_properties(upsweep_emulator PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

upsweep_library(common)
if(NOT UPSWEEP_PROGRAMS)
  return()
endif()

upsweep_objects(common_harness cli/*.c test/*.c test/*.cu bench/*.c peers/*.cu io/*.c
  reference/*.c)
upsweep_peers()
if(TARGET hwy::hwy_contrib)
  set_property(SOURCE bench/results.c PROPERTY COMPILE_DEFINITIONS UPSW_HIGHWAY="${hwy_VERSION}")
endif()

find_path(STB_INCLUDE_DIR stb/stb_image_write.h)
if(STB_INCLUDE_DIR)
  set_source_files_properties(io/png.c PROPERTIES
    COMPILE_DEFINITIONS UPSW_WITH_STB=1 INCLUDE_DIRECTORIES ${STB_INCLUDE_DIR})
else()
  message(STATUS "No stb_image_write: building without PNG output")
endif()

upsweep_objects(common_tests tests/*.c tests/*.cu)
upsweep_program(common common common_tests)
set_target_properties(common PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME common.profile COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tests/profile.sh)
add_test(NAME common.early_start
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tests/early_start.sh $<TARGET_FILE:upsweep>)
set_tests_properties(common.early_start PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME common.demo COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tests/demo.sh)

add_subdirectory(exercises)

option(UPSWEEP_FUZZ "Build the libFuzzer targets of the file readers, with Clang" OFF)
if(UPSWEEP_FUZZ)
  add_subdirectory(fuzz)
endif()
