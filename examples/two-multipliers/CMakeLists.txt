cmake_minimum_required(VERSION 3.21)
project(two-multipliers CXX)

find_package(Parlour REQUIRED)
parlour_add_program(two-multipliers study.cpp)
