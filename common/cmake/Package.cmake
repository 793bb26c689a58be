# The files for find_package(Upsweep), and CPack's archive of all that is installed.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(UpsweepConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/UpsweepConfig.cmake
              ${PROJECT_BINARY_DIR}/UpsweepConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Upsweep)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME upsweep-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
