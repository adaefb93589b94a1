fn main() -> std::process::ExitCode {
    specbake::cli::main()
}
