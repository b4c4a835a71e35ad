cmake_minimum_required(VERSION 3.21)
project(own-moves CXX)

find_package(Parlour REQUIRED)
parlour_add_program(own-moves study.cpp)
