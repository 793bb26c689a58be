# The graders, which `./run exercise` links with a learner's file, and the settings that it needs.
if(NOT UPSWEEP_EMULATOR OR NOT upsweep_check_flags)
  message(STATUS "No exercises: they need the emulator, GCC 11 or later, and no sanitizer")
  return()
endif()

add_library(grader_emulated STATIC trial.cpp on_emulator.cpp ../reference/flock.c
                                   ../lib/context/backend_cpu.c)
target_link_libraries(grader_emulated PRIVATE common_lib_emulated)
if(UPSWEEP_CUDA)
  add_library(grader STATIC trial.cpp on_gpu.cpp)
  target_link_libraries(grader PRIVATE common_harness common_lib)
endif()

# The standard headers are half of an exercise's compiling, so that is done beforehand.
set(flags -std=c++17 -O1 -fno-strict-aliasing ${upsweep_check_flags})
set(standard ${CMAKE_CURRENT_BINARY_DIR}/standard.h)
file(CONFIGURE OUTPUT ${standard}
     CONTENT "#include <functional>\n#include <math.h>\n#include <vector>\n")
add_custom_command(OUTPUT ${standard}.gch DEPENDS ${standard} ${CMAKE_CXX_COMPILER}
                   COMMAND ${CMAKE_CXX_COMPILER} ${flags} -x c++-header ${standard} VERBATIM)
target_sources(grader_emulated PRIVATE ${standard}.gch)

file(GENERATE OUTPUT settings.bash CONTENT "cxx='${CMAKE_CXX_COMPILER}'
nvcc='$<$<BOOL:${UPSWEEP_CUDA}>:${CMAKE_CUDA_COMPILER}>'
emulator_flags=($<JOIN:${flags}, > -include '${standard}')
openmp=(${OpenMP_C_FLAGS})
emulator_libraries=('$<TARGET_FILE:grader_emulated>' '$<TARGET_FILE:upsweep_emulator>')
gpu_library='${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/libgrader.a'
")

_upsweep_glob(scripts tests/*.sh)
foreach(script ${scripts})
  get_filename_component(topic ${script} NAME_WE)
  add_test(NAME exercises.${topic} COMMAND bash ${script})
  set_tests_properties(exercises.${topic} PROPERTIES
    ENVIRONMENT UPSWEEP_BUILD=${PROJECT_BINARY_DIR})
endforeach()
set_tests_properties(exercises.course exercises.commands PROPERTIES RESOURCE_LOCK gpu)
