fn main() -> std::process::ExitCode {
    verdikt::run()
}
