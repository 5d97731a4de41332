fn main() -> std::process::ExitCode {
    azx::cli::main()
}
