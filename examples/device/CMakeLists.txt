cmake_minimum_required(VERSION 3.25)
project(Mine LANGUAGES CUDA)

find_package(Upsweep 0.1 REQUIRED)

add_executable(with_shared ../released/device_api.cu)
target_link_libraries(with_shared PRIVATE Upsweep::upsweep)

add_executable(with_static ../released/device_api.cu)
target_link_libraries(with_static PRIVATE Upsweep::upsweep_static)
