//! Keeps a spreadsheet from running a name or a label as a formula, in a way that can be undone.

use std::borrow::Cow;

/// Puts an apostrophe before text that begins like a formula. A plain number needs none.
pub fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`guard`].
pub(super) fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

/// Text that only looks guarded gets one more apostrophe, so that it too comes back as it was.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !text.parse().is_ok_and(f64::is_finite)
}
