# The programs that come with heddle.
add_subdirectory(clusters)
add_subdirectory(heat)
add_subdirectory(info)
