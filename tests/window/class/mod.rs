//! A live class. Everything listens on loopback, and connects to nothing else.

#[cfg(target_os = "linux")]
mod browser;
#[cfg(target_os = "linux")]
mod chromium;
mod following;
mod network;
#[cfg(target_os = "linux")]
mod proxy;
#[cfg(target_os = "linux")]
mod real;
mod serving;
mod support;
mod wall;
