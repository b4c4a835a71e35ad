cmake_minimum_required(VERSION 3.21)
project(own CXX)

find_package(Parlour REQUIRED)
parlour_add_program(own study.cpp)
