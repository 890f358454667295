find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

pybind11_add_module(fleet_python NO_EXTRAS)
fleet_sources(fleet_python native)
target_compile_definitions(fleet_python PRIVATE FLEETSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(fleet_python PRIVATE fleet::study fleet_internal)
# Quick to compile. At -O0, its copies of inline functions would replace the libraries' fast ones.
target_compile_options(fleet_python PRIVATE -O1)
set(package ${CMAKE_CURRENT_BINARY_DIR}/fleetsim)
set_target_properties(fleet_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS fleet_python DESTINATION fleetsim)
  install(TARGETS fleetsim DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()

# With this folder on PYTHONPATH the package can be imported, and edits need no build.
file(GLOB files CONFIGURE_DEPENDS fleetsim/*.py fleetsim/*.pyi fleetsim/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
