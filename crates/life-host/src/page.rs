//! The web page that holds the program. Its services are in `crates/life-web/site/`.

/// The largest file that a page takes in or writes. It is held whole, and more than once.
pub const MAX_FILE_BYTES: usize = 128 << 20;

/// Asks a service of the page, and gives its answer if it has one. On a desktop there is no page to answer.
pub fn call(service: &str, text: &str, bytes: &[u8]) -> Option<Vec<u8>> {
    #[cfg(target_family = "wasm")]
    return crate::browser::call(service, text, bytes);
    #[cfg(not(target_family = "wasm"))]
    {
        let _ = (service, text, bytes);
        None
    }
}

/// Likewise for a service that takes and gives only text. No answer is an empty one.
pub fn ask(service: &str, text: &str) -> String {
    call(service, text, &[]).and_then(|answer| String::from_utf8(answer).ok()).unwrap_or_default()
}

/// Says whether some work would be lost with the page. While any would, the browser asks before it leaves.
pub fn set_at_risk(work: &str, is_at_risk: bool) {
    ask(if is_at_risk { "atRisk" } else { "safe" }, work);
}
