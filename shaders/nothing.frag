#version 300 es

// Depth is written without being asked for.
void main() {}
