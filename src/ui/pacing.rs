//! Keeps the window answering while shaders are slow to compile or to draw.
