fn main() -> std::process::ExitCode {
    vertexlab::gpu::with_deep_stack(vertexlab::cli::main)
}
