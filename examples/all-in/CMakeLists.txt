cmake_minimum_required(VERSION 3.21)
project(all-in CXX)

find_package(Parlour REQUIRED)
parlour_add_program(all-in study.cpp)
