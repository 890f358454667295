include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/fleetsim)

function(fleet_install name export)
  set_target_properties(fleet_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS fleet_${name} EXPORT ${export} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# Two exports, so that the core can be found where the others' dependencies are absent.
fleet_install(core fleetsim-core)
install(DIRECTORY libfleet/include/fleet TYPE INCLUDE PATTERN io EXCLUDE PATTERN study EXCLUDE)
install(EXPORT fleetsim-core NAMESPACE fleet:: DESTINATION ${config_folder})
if(NOT FLEETSIM_CORE_ONLY)
  fleet_install(io fleetsim-compiled)
  fleet_install(study fleetsim-compiled)
  install(DIRECTORY libfleet/include/fleet TYPE INCLUDE)
  install(EXPORT fleetsim-compiled NAMESPACE fleet:: DESTINATION ${config_folder})
  install(TARGETS fleetsim)
  install(DIRECTORY policies scenarios schemas traces DESTINATION ${CMAKE_INSTALL_DATADIR}/fleetsim
          PATTERN downloads EXCLUDE)
  install(DIRECTORY docs/ TYPE DOC)
endif()

write_basic_package_version_file(fleetsim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/fleetsim-config.cmake cmake/fleetsim-dependencies.cmake
              ${PROJECT_BINARY_DIR}/fleetsim-config-version.cmake DESTINATION ${config_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The fleetsim maintainers" CACHE STRING "The .deb's Maintainer")
  set(CPACK_PACKAGE_DESCRIPTION "The fleetsim command, and the C++ headers and static libraries.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS curl)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "libbz2-dev, libcctz-dev, libfmt-dev, libicu-dev, liblzma-dev, libsimdjson-dev, libyaml-cpp-dev, libzstd-dev, zlib1g-dev")
  include(CPack)
endif()
