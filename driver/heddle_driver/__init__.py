"""heddle-c++: runs clang with heddle's headers, plug-in and libraries. `main` picks a front, one module for each."""
