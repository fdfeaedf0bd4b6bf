heddle_add_program(heddle-info SOURCES main.cpp)
install(TARGETS heddle-info)
add_test(NAME info.version COMMAND heddle-info --version)
set_tests_properties(info.version PROPERTIES PASS_REGULAR_EXPRESSION "^heddle ${PROJECT_VERSION}\n")
