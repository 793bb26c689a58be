# Finds the optional compilers and packages, and sets the flags that all targets share.
include(CheckCCompilerFlag)
include(CheckLanguage)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# check_language caches a failure, and so would miss a compiler that is installed later. A
# -DCMAKE_CUDA_COMPILER=NOTFOUND of the user's own is kept.
function(_upsweep_find_compiler language)
  if(NOT DEFINED CMAKE_${language}_COMPILER)
    check_language(${language})
    if(NOT CMAKE_${language}_COMPILER)
      unset(CMAKE_${language}_COMPILER CACHE)
    endif()
  endif()
endfunction()

_upsweep_find_compiler(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  # The toolkit's installer does not put nvcc on the PATH.
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
  _upsweep_find_compiler(CUDA)
else()
  message(STATUS "No C++ compiler: building without CUDA, the emulator and the std:: peers")
  set(UPSWEEP_EMULATOR OFF)
endif()

# This machine's cards, as the CUDA runtime reported them to enable_language, if nvcc can compile for
# them. nvidia-smi also lists cards that are hidden, or whose driver is too old for the toolkit.
function(_upsweep_use_own_cards)
  set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
  set(usable OFF)
  if(CMAKE_CUDA_ARCHITECTURES MATCHES "^[0-9]")
    try_compile(usable SOURCE_FROM_CONTENT card.cu "int main() {}" NO_CACHE)
  endif()
  if(usable)
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} PARENT_SCOPE)
  else()
    message(STATUS "No GPU that this CUDA Toolkit can use: building for sm_90")
  endif()
endfunction()

set(UPSWEEP_CUDA OFF)
if(CMAKE_CXX_COMPILER AND CMAKE_CUDA_COMPILER)
  if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
    enable_language(CUDA)
  else()
    set(CMAKE_CUDA_ARCHITECTURES 90)
    enable_language(CUDA)
    _upsweep_use_own_cards()
  endif()
  find_package(CUDAToolkit 12 QUIET)
  set(UPSWEEP_CUDA ${CUDAToolkit_FOUND})
endif()
if(UPSWEEP_CUDA)
  message(STATUS "CUDA ${CUDAToolkit_VERSION}, for architecture ${CMAKE_CUDA_ARCHITECTURES}")
elseif(CMAKE_CXX_COMPILER)
  message(STATUS "No CUDA Toolkit 12 or later: building the CPU backend only")
endif()

find_package(Threads REQUIRED)
find_package(OpenMP QUIET COMPONENTS C)
if(NOT OpenMP_C_FOUND)
  message(STATUS "No OpenMP: the CPU backend uses one thread")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${UPSWEEP_WARNINGS_AS_ERRORS})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(warnings -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
             -Wno-unknown-pragmas)
list(JOIN warnings "," warnings_for_nvcc)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xcompiler=${warnings_for_nvcc}>")
# On Skylake and its kin, a short loop whose jump crosses a 32-byte boundary loses a quarter of its speed.
check_c_compiler_flag(-Wa,-mbranches-within-32B-boundaries UPSWEEP_CAN_ALIGN_JUMPS)
if(UPSWEEP_CAN_ALIGN_JUMPS)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wa,-mbranches-within-32B-boundaries>")
endif()
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
if(UPSWEEP_CAP_SHARED_MEMORY)
  add_compile_definitions(UPSW_SHARED_CAP=65536)
endif()
link_libraries(m Threads::Threads $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
