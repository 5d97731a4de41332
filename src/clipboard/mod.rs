//! Gets text onto the user's clipboard.

/// Lets a background copy of azx hold the clipboard. `main` calls it before anything else.
pub fn serve_if_asked() -> Option<std::process::ExitCode> {
    None
}
