//! `#include "file"`
