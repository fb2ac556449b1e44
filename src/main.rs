fn main() -> std::process::ExitCode {
    suitesmith::main()
}
