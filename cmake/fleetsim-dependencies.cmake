# Finds what fleet::io links, for this build and for those that use an installed copy.
# Lists what is absent in `fleetsim_missing`.
set(fleetsim_missing "")
foreach(fleetsim_needs BZip2 fmt LibLZMA simdjson Threads yaml-cpp ZLIB)
  find_package(${fleetsim_needs} QUIET)
  if(NOT ${fleetsim_needs}_FOUND)
    list(APPEND fleetsim_missing ${fleetsim_needs})
  endif()
endforeach()
find_package(ICU QUIET COMPONENTS i18n uc)
if(NOT ICU_FOUND)
  list(APPEND fleetsim_missing ICU)
endif()

# Not every distribution ships CMake files for these.
foreach(fleetsim_needs cctz zstd)
  find_library(FLEETSIM_${fleetsim_needs}_LIBRARY ${fleetsim_needs})
  if(NOT FLEETSIM_${fleetsim_needs}_LIBRARY)
    list(APPEND fleetsim_missing ${fleetsim_needs})
  elseif(NOT TARGET fleetsim::${fleetsim_needs})
    add_library(fleetsim::${fleetsim_needs} UNKNOWN IMPORTED)
    set_target_properties(fleetsim::${fleetsim_needs} PROPERTIES IMPORTED_LOCATION
                          ${FLEETSIM_${fleetsim_needs}_LIBRARY})
  endif()
endforeach()
list(JOIN fleetsim_missing ", " fleetsim_missing)
