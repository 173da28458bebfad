# A game that fetches Thud. tools/check-install brings first.c, and names the repository and the commit.
cmake_minimum_required(VERSION 3.22)
project(game C)

include(FetchContent)
FetchContent_Declare(thud GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(thud)

add_executable(first first.c)
target_link_libraries(first PRIVATE thud::thud)
