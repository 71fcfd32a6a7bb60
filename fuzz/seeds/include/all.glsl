#version 300 es
#include "a"
#ifdef B
#include "./x/../b"
#endif
void main() { float x, y[2]; for (int i; ; ) {} }
@@
#pragma once
#include "b"
struct S { int i; };
@@
#ifndef B
#define B
#include <a>
void f(out vec2 p) { S s; }
#endif
@@
#pragma zero_variables
#include <shader>
